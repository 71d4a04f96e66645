"""Plan and apply: the one way in which any command changes the calendar.

An edit changes the draft of the decisions. `plan` works out the next calendar from that, and
`packs_of` its packs. Both only read. The difference is then shown, or `save` writes it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pipeline.api.call import Call
from pipeline.api.notices import decision_notices, practice_notices
from pipeline.api.results import Edit, Notice, Puzzle
from pipeline.calendar.days import Entry, Place
from pipeline.calendar.decisions import sheet_edits
from pipeline.calendar.history import Before, Decision, Event, record_approvals, record_event
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.seeds import digest
from pipeline.io.threads import side_by_side
from pipeline.kinds import KINDS
from pipeline.publish.commit import commit
from pipeline.publish.packs import Packs, as_published, packs_of
from pipeline.schedule.planner import Plan, Request, plan_of, standing
from pipeline.schedule.pool import Pool
from pipeline.schedule.seating import Placing, Relative, slots_as_filled
from pipeline.stages.cache import Made
from pipeline.stages.tables import CLUES

SCHEDULE = "schedule"
APPLYING = Request()


class Outcome(NamedTuple):
    """One edition's plan, and its packs if it is to export any."""

    plan: Plan
    packs: Packs | None = None


def relatives_of(call: Call, code: str, earlier: Mapping[str, Plan]) -> Iterator[Relative]:
    for books in call.relatives(code):
        with suppress(InputError):  # Its own run reports that.
            state = earlier.get(books.code, books)
            yield Relative(books, state.calendar, state.practice)


def schedule_key(plan: Plan) -> str:
    """The key of a plan's tables, which hold the puzzles that the pools lack."""
    return digest(plan.key(), *map(plan.tables.has_pool, KINDS))


def _is_settled(call: Call, unchanged: Plan) -> bool:
    """Whether all that planning reads is as a plan left it: here, or else in the last `publish`."""
    books = unchanged.books
    if made := call.cache.get(books.code, SCHEDULE, schedule_key(unchanged)):
        return bool(made.facts["released"] <= str(books.released))
    with suppress(InputError):
        is_fresh = not any(map(unchanged.tables.has_pool, KINDS))
        return is_fresh and as_published(books).get("settled") == unchanged.key()
    return False


def plan(
    call: Call,
    code: str,
    request: Request = APPLYING,
    earlier: Mapping[str, Plan] | None = None,
    may_skip: bool = False,
) -> Plan:
    """The edition's next calendar, under the draft. `earlier` has the plans of its relatives.

    With `may_skip`, a calendar is taken as it stands if nothing has changed since it was planned.
    """
    (books := call.books(code)).refuse_lost_calendar()
    reissued = (when for when in request.reissue if when in books.calendar.days)
    tables = call.tables(
        code, [s for day in reissued for s in slots_as_filled(books, day).values()]
    )
    days = request.all_days(books) if books.edition.language.publish else None
    # Reviewers read the pools, so an editor's command renews them. A night needs them only to deal.
    is_renewing = days and call.writes and not call.is_publishing
    tables.get_all([CLUES, *(tables.steps("score") if is_renewing else ())])
    arguments = books, Pool(tables), request, list(relatives_of(call, code, earlier or {}))
    unchanged = standing(*arguments)
    is_full = days is not None and len(days) == len(books.calendar.days)
    if days is None or (may_skip and is_full and _is_settled(call, unchanged)):
        return unchanged
    call.cache.begin(code, SCHEDULE)
    inputs = unchanged.inputs() if call.previews or not call.writes else ()
    known = next((placing for its, placing in list(call.previews) if its == inputs), None)
    planned = plan_of(*arguments, known)
    # A plan with remarks is made again, since it is planning that finds them.
    if planned.is_settled and not (known or call.writes or books.edition.remarks.warnings):
        seating = planned.seating
        call.previews.append((inputs, Placing(dict(seating.seated), dict(seating.reasons))))
    comments = dict(planned.calendar.comments)
    for day in map(str, planned.revisions) if call.reason else ():
        comments[day] = [*comments.get(day, ()), f"# Reissued: {call.reason}"]
    return replace(planned, calendar=replace(planned.calendar, comments=comments))


def exported(call: Call, plan: Plan, last_sound: date = date.max) -> Outcome:
    """The plan with its packs. The stage `export` counts as run if they differ from the old."""
    packs = packs_of(plan, last_sound) if plan.books.edition.language.publish else None
    paths = (
        {plan.books.edition.packs / name: its for name, its in packs.files.items()} if packs else {}
    )
    if not all(path.is_file() and path.read_bytes() == its for path, its in paths.items()):
        call.cache.begin(plan.books.code, "export")
    return Outcome(plan, packs)


def in_lineage_order(
    call: Call, codes: Iterable[str], make: Callable[..., Outcome | None]
) -> list[Outcome]:
    """Make the editions' outcomes side by side, each after the one whose puzzles it must avoid.

    `make` is given a code, and as `earlier` the plans that are made already.
    """
    depths = {code: len(call.books(code).edition.lineage) for code in codes}
    done: dict[str, Outcome] = {}
    for depth in sorted(set(depths.values())):
        plans = {code: outcome.plan for code, outcome in done.items()}
        level = [code for code, its in depths.items() if its == depth]
        made = side_by_side(partial(make, earlier=plans), level)
        done |= {outcome.plan.books.code: outcome for outcome in made if outcome}
    return [done[code] for code in depths if code in done]


def _calendar_table(plan: Plan) -> pl.DataFrame:
    texts = dict.fromkeys(("slot", "kind", "id", "puzzle", "solution"), pl.String)
    scores = dict.fromkeys(("par", "difficulty", "obscurity"), pl.Int64)
    labels = dict.fromkeys(("theme", "link", "title"), pl.String)
    rows = [
        (when, slot, p.kind, p.id, str(p), " ".join(p.printed), p.par, p.difficulty, p.obscurity)
        + (entry.theme, p.link, plan.calendar.days[when].title)
        for when, slot, entry in plan.calendar.entries()
        for p in [entry.puzzle]
    ]
    return pl.DataFrame(rows, {"date": pl.Date} | texts | scores | labels, orient="row")


def keep_tables(call: Call, plan: Plan) -> str:
    """Cache the table `calendar`, and a row for each puzzle in use that the pools lack.

    Returns their key. Call it when the records hold the plan.
    """
    books, pool, key = plan.books, plan.seating.pool, schedule_key(plan)
    if plan.calendar is books.calendar:
        return key
    tables: dict[str, pl.DataFrame | Path] = {"calendar": _calendar_table(plan)}
    puzzles = [*(e.puzzle for e in plan.seating.seated.values()), *(p for _, p in plan.practice)]
    for kind in KINDS:
        imported = [past.words for past in books.imported if past.kind == kind]
        rows = pool.unpooled(kind, [p for p in puzzles if p.kind == kind], imported)
        tables |= {} if rows is None else {kind: rows}
    pool.keep_checked()
    key = key if plan.is_settled else "unsettled"
    call.cache.put(
        books.code, SCHEDULE, key, made := Made(tables, {"released": str(books.released)})
    )
    call.cache.begin(books.code, SCHEDULE).update({name: made[name].height for name in tables})
    return key


def show_tables(call: Call, plans: Iterable[Plan]) -> None:
    """Give reviewers the tables of these saved plans."""
    keys = {}
    for each in plans:
        steps = {str(step): each.tables.key(step) for step in each.tables.all_steps()}
        keys[each.books.code] = steps | {SCHEDULE: keep_tables(call, each)}
    call.cache.show(keys)


def record(call: Call, code: str, event: Event, applied: Plan | None) -> None:
    """Add the command to the history with its decision and effects, if it has either."""
    books = call.books(code)
    decision = replace(event.decision, sheets=tuple(sheet_edits(books.edition)))
    event = replace(event, decision=decision, reason=event.reason or call.reason)
    if applied:
        event = replace(
            event, added=applied.added, reworded=applied.reworded, changes=applied.changes
        )
    if call.transaction and call.transaction[0] == code:
        event = replace(event, step=len(books.history) - call.transaction[1] + 1)
    # A swap decides where two puzzles stand, so taking it back must bring them back.
    if event.step or event.action == "swap":
        event = replace(event, before=applied.before() if applied else Before())
    # A night that only adds days leaves the history alone, so that an editor's branch merges.
    is_news = applied and (applied.changes if call.is_publishing else applied.is_news)
    own = books.folder, call.folders.config(code), books.edition.raw(code)
    is_edited = any(path.is_relative_to(each) for path in call.draft.decided for each in own)
    if is_news or decision or event.reverses or (is_edited and event.action != "run"):
        record_event(books.folder, event)
        record_approvals(books.folder, decision.signed, decision.withdrawn)


def save(call: Call, outcomes: Sequence[Outcome], event: Event, applies: bool = True) -> None:
    """Write the history and the draft, and if it `applies`, the plans, packs and tables."""
    if not call.writes:
        return
    call.cache.flush()  # A full disk shows here, before anything of an editor's is touched.
    due = [each for each in outcomes if applies and each.plan.calendar.days]
    for number, each in enumerate(outcomes):
        own = replace(event, decision=Decision(), reverses=()) if number else event
        record(call, each.plan.books.code, own, each.plan if applies else None)
    call.draft.save()
    for each in due:
        commit(*each)
    show_tables(call, [each.plan for each in due])


def trouble_text(plan: Plan, trouble: PuzzleError) -> str:
    """The trouble's message. For an empty slot on a new day, it adds how many can be filled."""
    start, last = plan.request.first_day(plan.books), plan.books.calendar.last or date.min
    if plan.empty_slot and plan.empty_slot is trouble and plan.empty_slot.day > max(last, start):
        days = (plan.empty_slot.day - start).days
        return f"{trouble} As it is, the words support {days:,} days: --days {days}."
    return str(trouble)


def refuse_broken_pins(call: Call, drafted: Plan) -> None:
    """Refuse a draft whose new pin cannot be seated, or that breaks a pin that worked before.

    A pin that was refused already is ignored, or it could block the edit that mends it.
    """
    refused, pins = drafted.seating.refused, drafted.books.pins
    if new := [place for place in refused if not pins[place].origin]:
        raise refused[new[0]]
    earlier = plan(call.without_edits(), drafted.books.code).seating.refused if refused else {}
    if broken := [place for place in refused if place not in earlier]:
        raise InputError(f"Nothing is changed, since it would undo a pin.\n{refused[broken[0]]}")


def plan_edit(call: Call, requests: Mapping[str, Request]) -> list[Outcome]:
    """Plan each edition under the draft, and make its packs if the edit applies. May refuse."""

    def make(code: str, earlier: Mapping[str, Plan]) -> Outcome:
        refuse_broken_pins(call, drafted := plan(call, code, requests[code], earlier))
        if call.applies and drafted.empty_slot:
            raise PuzzleError(f"{drafted.empty_slot} Nothing is changed.")
        return exported(call, drafted) if call.applies else Outcome(drafted)

    return in_lineage_order(call, requests, make)


def seated(plan: Plan, places: Iterable[Place]) -> tuple[Puzzle, ...]:
    """The puzzles that the plan has in these places."""
    entries = plan.seating.seated
    return tuple(Puzzle.of(*place, entries[place]) for place in places if place in entries)


def incoming(plan: Plan) -> tuple[Puzzle, ...]:
    """The puzzles that the plan puts in the place of others."""
    return seated(plan, ((change.date, change.slot) for change in plan.changes))


def carry_out(
    call: Call,
    code: str,
    action: str,
    subject: str,
    *,
    aimed_at: Iterable[date] = (),
    warnings: Iterable[Notice] = (),
    shows: Callable[[Place, Entry], bool] = lambda *_: False,
    reverts: Event | None = None,
) -> Edit:
    """Plan the draft, and save it unless this is a dry run.

    `aimed_at` has the days that the edit names, and `shows` picks the puzzles of its result.
    `reverts` is the event that it takes back.
    """
    released = tuple(sorted(set(filter(call.books(code).is_released, aimed_at))))
    restore = reverts.before if reverts and reverts.action == "swap" else None
    request = Request(reissue=released if call.reissues else (), restore=restore or Before())
    # Editions that extend this one inherit its words, and must keep clear of its pins.
    heirs = call.heirs(code) if action not in ("veto", "unveto") else ()
    outcomes = plan_edit(call, {code: request} | dict.fromkeys(heirs, APPLYING))
    plans = {each.books.code: each for each, _ in outcomes}
    told = list(warnings)
    for each in plans.values():
        told += [*practice_notices(each), *decision_notices(each, latest=plans)]
    own = plans[code]
    edit = Edit(
        edition=code,
        action=action,
        subject=subject,
        puzzles=seated(own, sorted(at for at, its in own.seating.seated.items() if shows(at, its))),
        applied=call.applies and call.writes,
        changes=tuple(change for each in plans.values() for change in each.changes),
        incoming=incoming(own),
        revisions=own.revisions,
        obstacles=tuple(str(trouble) for each in plans.values() for trouble in each.troubles),
        warnings=tuple(told),
        dry_run=not call.writes,
    )
    reverses = (reverts.id,) if reverts else ()
    save(call, outcomes, Event(call.today, action, subject, reverses=reverses), call.applies)
    return edit
