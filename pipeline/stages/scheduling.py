"""The schedule stage: plan the next calendar from the pools, and store it as a table too."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import polars as pl

from pipeline.calendar.days import Calendar
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.kinds import KINDS
from pipeline.publish.guard import released_versions, revised
from pipeline.schedule.planner import Asked, Plan, plan_of
from pipeline.schedule.pool import Pool
from pipeline.schedule.seating import Relative
from pipeline.stages.definitions import Step
from pipeline.stages.request import practice_count
from pipeline.stages.work import SCHEDULE, Work

TEXTS = ("slot", "kind", "id", "puzzle", "solution")
CALENDAR_COLUMNS = (
    {"date": pl.Date}
    | dict.fromkeys(TEXTS, pl.String)
    | dict.fromkeys(("par", "difficulty", "obscurity"), pl.Int64)
    | dict.fromkeys(("theme", "link", "title"), pl.String)
)


def _calendar_table(calendar: Calendar) -> pl.DataFrame:
    rows = [
        (when, slot, p.kind, p.id, str(p), " ".join(p.printed), p.par, p.difficulty, p.obscurity)
        + (entry.theme, p.link, calendar.days[when].title)
        for when, slot, entry in calendar.entries()
        for p in [entry.puzzle]
    ]
    return pl.DataFrame(rows, CALENDAR_COLUMNS, orient="row")


def _relatives(work: Work) -> Iterator[Relative]:
    for other in work.relatives:
        with suppress(InputError):  # Its own run reports that.
            yield Relative(other.calendar, other.practice)


def _pool(work: Work) -> Pool:
    checked = {
        kind: work.table(f"checked_{kind}")
        for kind in KINDS
        if work.is_current(Step("check", kind)) and work.has_table(f"checked_{kind}")
    }
    return Pool(work.edition, work.table, work.has_table, work.maker, checked)


def _with_reissues(work: Work, plan: Plan) -> Plan:
    """The plan, with a higher revision and the reason as a comment on each day that differs."""
    request, stored = work.request, work.books.calendar.days
    calendar = revised(work.books, plan.calendar, request.reissue, released_versions(work.books))
    revisions = {
        when: calendar.days[when].revision
        for when in request.reissue
        if when not in stored or stored[when].revision != calendar.days[when].revision
    }
    for day in map(str, revisions) if request.reason else ():
        earlier = calendar.comments.get(day, [])
        calendar.comments = calendar.comments | {day: [*earlier, f"# Reissued: {request.reason}"]}
    return replace(plan, calendar=calendar, revisions=revisions)


def plan(work: Work) -> None:
    books, request = work.books, work.request
    asked = Asked(work.days, request.reissue, request.redeal, practice_count(books, request))
    planned = plan_of(books, _pool(work), asked, list(_relatives(work)))
    work.plan = _with_reissues(work, planned) if request.reissue else planned
    if planned.empty_slot:
        work.last_sound_day = planned.empty_slot.day - DAY


def store_tables(work: Work, plan: Plan) -> None:
    """Store the table `calendar`, and a row for each puzzle in use that the pool lacks."""
    seating, tables = plan.seating, {"calendar": _calendar_table(plan.calendar)}
    placed = (entry.puzzle for entry in seating.seated.values())
    puzzles = [*placed, *(puzzle for _, puzzle in plan.practice)]
    for kind in KINDS:
        imported = [past.words for past in work.books.imported if past.kind == kind]
        rows = seating.pool.unpooled(kind, [p for p in puzzles if p.kind == kind], imported)
        tables |= {} if rows is None else {kind: rows}
        checked = seating.pool.checked.get(kind)
        step, kept = Step("check", kind), {} if checked is None else {f"checked_{kind}": checked}
        work.store.put(work.edition.code, step, work.stamp(step), kept)
    work.store.put(work.edition.code, SCHEDULE, "", tables)
    work.ran["schedule"].update({name: table.height for name, table in tables.items()})
