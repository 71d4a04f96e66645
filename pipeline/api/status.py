"""Where an edition stands: its days, its supply and its warnings."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from functools import partial
from itertools import takewhile

import polars as pl

from pipeline.api import notices
from pipeline.api.call import Call
from pipeline.api.notices import notice
from pipeline.api.planning import keep_tables, plan, relatives_of
from pipeline.api.results import Notice, Skipped, Status
from pipeline.api.shipped import newer_word_data
from pipeline.calendar.books import Books
from pipeline.calendar.history import Change
from pipeline.calendar.releases import RELEASED_AHEAD
from pipeline.io.errors import PuzzleError
from pipeline.kinds import KINDS, weeks_slots
from pipeline.kinds.base import Slot
from pipeline.kinds.ladders.links import LINKS, read_links
from pipeline.kinds.ladders.puzzle import Ladder, ladder_id
from pipeline.publish.packs import moves
from pipeline.schedule.planner import Horizon, Request, standing
from pipeline.schedule.pool import Pool
from pipeline.stages.tables import CLUES, FILTER, INGEST, Tables
from pipeline.words.marks import SHIPPED_CLUES
from pipeline.words.tiers import Tier

LOW_SUPPLY, LOW_LINKS = 60, 120
SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
WEEK = timedelta(days=7)
NO_LOSS = ("title or header", "comment", "blank")  # Skipped lines that were never meant as words.


def _words_to_plant(books: Books, tables: Tables, slot: Slot) -> int:
    """The featured words that the slot could plant, and that the calendar has not had."""
    entries = (e for _, _, e in books.calendar.entries() if e.puzzle.kind == slot.kind)
    used = [word for entry in entries for word in entry.puzzle.headwords]
    lengths = tables.settings(slot.kind).headword_lengths(slot)
    words = tables.words.filter(pl.col("length").is_in(lengths), tier=Tier.FEATURED)
    return words.filter(~pl.col("word").is_in(used)).height


def stock(books: Books, tables: Tables) -> tuple[dict[str, int], int]:
    """Each slot's unused candidates, or words to plant, and the number of unused links."""
    gone = [entry.puzzle.id for _, _, entry in books.calendar.entries()]
    gone += [*books.vetoes, *(puzzle.id for _, puzzle in books.practice)]
    is_unused = ~pl.col("id").is_in(gone) & (pl.col("slots").list.len() > 0)
    unused = {
        name: tables.table("score", name, name)["id", "slots", "linked"].filter(is_unused)
        for name, kind in KINDS.items()
        if not kind.is_planted
    }
    supply = {
        slot.name: unused[slot.kind]
        .filter(pl.col("slots").list.contains(slot.name), linked=False)
        .height
        if slot.kind in unused
        else _words_to_plant(books, tables, slot)
        for slot in weeks_slots(books.edition.rules)
    }
    return supply, sum(table.filter("linked")["id"].n_unique() for table in unused.values())


def _has_link(books: Books, day: date) -> bool:
    return any(entry.puzzle.link for entry in books.calendar.days[day].entries.values())


def _link_notices(books: Books, tables: Tables, left: int) -> Iterator[Notice]:
    coming = [day for day in books.calendar.days if not books.is_released(day)]
    ahead = sum(_has_link(books, day) for day in coming)
    if coming and left and not ahead:
        yield notice(books, "unlinked", date=coming[0], links=left)
    elif ahead and ahead + left < LOW_LINKS:
        yield notice(books, "low-links", days=ahead + left)
    own_sheets = (books.edition.sheet(LINKS, path) for path in books.edition.inherited(LINKS.name))
    if any(sheet.rows for sheet in own_sheets):
        pool = tables.table("score", Ladder.kind, Ladder.kind)
        usable = set(pool.filter(pl.col("slots").list.len() > 0, linked=True)["id"])
        for link in read_links(books.edition):
            if link.origin and ladder_id(books.code, link.start, link.end) not in usable:
                yield notice(books, "unfit-link", place=link.origin, start=link.start, end=link.end)


def _through(days: Iterable[date], holds: Callable[[date], bool]) -> date | None:
    """The last day before the first for which `holds` is false; None if there is no such day."""
    return max(takewhile(holds, days), default=None)


def _approval_notices(books: Books) -> Iterator[Notice]:
    soon = (day for day in books.calendar.days if books.released < day <= books.released + WEEK)
    waiting = [day for day in soon if day not in books.approvals]
    if waiting and (books.approvals or any(e.action == "approve" for e in books.history)):
        yield notice(books, "unapproved", days=len(waiting), first=waiting[0], last=waiting[-1])


def _waiting(call: Call, books: Books) -> tuple[tuple[Change, ...], list[Notice]]:
    """The changes that a run would make, and notices of them and of whatever would stop it."""
    is_behind = bool(books.calendar.days) and moves(
        books, Horizon.FOLLOW_SETTING, books.ahead_setting
    )
    try:
        planned = plan(call, books.code, may_skip=True)
    except PuzzleError as error:
        return (), [notice(books, "trouble", text=str(error))]
    is_same = planned.calendar == books.calendar and planned.practice == books.practice
    if is_same and not books.calendar.overruled:
        keep_tables(call, planned)  # So that the next call need not plan.
    told = [notice(books, "trouble", text=str(trouble)) for trouble in planned.troubles]
    told += [notice(books, "behind")] if is_behind or planned.is_news else []
    return planned.changes, told


def _warnings(
    call: Call, books: Books, tables: Tables, days_ahead: int, supply: dict[str, int]
) -> Iterator[Notice]:
    calendar = books.calendar
    if departed := books.departures(calendar):
        yield notice(books, "departed", date=departed[0], days=len(departed))
    yield from notices.clock_notices(books, calendar)
    yield from notices.word_notices(books, tables)
    yield from notices.exposure_notices(books, calendar, tables)
    relatives = list(relatives_of(call, books.code, {}))
    yield from notices.decision_notices(standing(books, Pool(tables), Request(), relatives))
    yield from _approval_notices(books)
    own = books.folder / SHIPPED_CLUES
    if not own.exists() and own.relative_to(call.folders.root) in newer_word_data(books.edition):
        yield notice(books, "no-clues")
    if calendar.days and days_ahead < SHORT_REACH:
        yield notice(books, "short-reach", days=days_ahead)
    for name, slot in {slot.name: slot for slot in weeks_slots(books.edition.rules)}.items():
        if not KINDS[slot.kind].is_planted and supply[name] < LOW_SUPPLY:
            yield notice(books, "low-supply", slot=name, days=supply[name], setting=slot.setting)


def _first_notices(books: Books) -> Iterator[Notice]:
    """What must be done before all else: renewing guessable days, and publishing edits."""
    calendar, log = books.calendar, books.log
    unseen = (when for when in calendar.days if when > max(log.exported, books.released))
    if guessable := [when for when in unseen if not calendar.days[when].is_salted]:
        yield notice(books, "guessable", date=guessable[0], last=guessable[-1])
    if edited := books.unpublished():
        by = edited[0] - RELEASED_AHEAD
        yield notice(books, "unpublished", date=edited[0], days=len(edited), by=by)


def status(call: Call, code: str) -> Status:
    books, tables = call.books(code), call.tables(code)
    calendar, (supply, links) = books.calendar, stock(books, tables)
    waiting, pressing = _waiting(call, books)
    from_today = [day for day in calendar.days if day >= books.today]
    unreleased = [day for day in from_today if not books.is_released(day)]
    days_ahead = max((calendar.last - books.today).days, 0) if calendar.last else 0
    coming = (e.puzzle for day, _, e in calendar.entries() if day >= books.today)
    shown = {word for puzzle in coming for word in puzzle.printed}
    skipped = tables.get(INGEST)["skipped_lines"].filter(~pl.col("reason").is_in(NO_LOSS)).rows()
    skipped += [("", *row) for row in tables.get(FILTER)["skipped_words"].rows()]
    funnel = (
        tables.table("score", "funnel").group_by("kind", "outcome").sum().sort("kind", "outcome")
    )
    return Status(
        edition=code,
        name=books.edition.name,
        first=calendar.first,
        released_through=max(filter(books.is_released, calendar.days), default=None),
        exported_through=books.log.exported if books.log.exported in calendar.days else None,
        waiting=waiting,
        scheduled_through=calendar.last,
        approved_through=_through(unreleased, books.approvals.__contains__),
        linked_through=_through(from_today, partial(_has_link, books)),
        links_left=links,
        unclued=tuple(sorted(shown.difference(tables.get(CLUES)["clues"]["word"].to_list()))),
        days_ahead=days_ahead,
        supply=supply,
        funnel=tuple(funnel["kind", "outcome", "candidates"].rows()),
        skipped=tuple(Skipped(source=s, reason=r, lines=n, examples=e) for s, r, n, e in skipped),
        history=tuple(books.history),
        warnings=(
            *_first_notices(books),
            *pressing,
            *_warnings(call, books, tables, days_ahead, supply),
            *_link_notices(books, tables, links),
        ),
    )
