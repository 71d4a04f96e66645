"""Where an edition stands: its days, its supply and its warnings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from functools import partial
from itertools import takewhile
from typing import Any

from pipeline.api.notices import (
    clock_notices,
    decision_notices,
    exposure_notices,
    notice,
    word_notices,
)
from pipeline.api.results import Day, Notice, Puzzle, Skipped, Status
from pipeline.calendar.approvals import approvals_path
from pipeline.calendar.books import Books
from pipeline.kinds import KINDS
from pipeline.kinds.ladders.links import read_links
from pipeline.kinds.ladders.puzzle import Ladder, ladder_id
from pipeline.publish.guard import departures, published
from pipeline.schedule.slots import weeks_slots
from pipeline.stages.work import Work

SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
LOW_SUPPLY, LOW_LINKS = 60, 120
WEEK = timedelta(days=7)


def day_of(books: Books, when: date) -> Day:
    day = books.calendar.days[when]
    return Day(
        date=when,
        number=books.calendar.number(when),
        revision=day.revision,
        released=books.is_released(when),
        puzzles=tuple(
            Puzzle.of(when, slot, entry, vetoed=entry.puzzle.id in books.vetoes)
            for slot, entry in day.entries.items()
        ),
        title=day.title,
        approval=books.approvals.get(when),
    )


def _as_last_run(work: Work, table: str, columns: str = "*") -> list[tuple[Any, ...]]:
    """A stage's table as the last run left it; empty if no run has got that far."""
    if "score" in work.state and work.store.is_open():
        return work.store.rows(f'SELECT {columns} FROM "{work.edition.code}".{table}')
    return []


def _stock(work: Work) -> tuple[dict[str, int], int]:
    """How many more days each slot's plain candidates can fill, and how many links are left."""
    books = work.books
    used = {
        entry.puzzle.id: slot
        for _, slot, entry in books.calendar.entries()
        if not entry.puzzle.link
    }
    gone = {entry.puzzle.id for _, _, entry in books.calendar.entries()}
    gone |= {*books.vetoes, *(puzzle.id for _, puzzle in books.practice)}
    days: dict[str, float] = defaultdict(float)
    links, is_sample = set(), set()
    for kind in KINDS:
        for id_, slots, linked, weight in _as_last_run(work, kind, "id, slots, linked, weight"):
            used.pop(id_, None)
            links |= {id_} if linked and slots and id_ not in gone else set()
            for slot in () if linked else set(slots):
                days[slot] += weight - (id_ in gone)
                is_sample |= {slot} if weight > 1 else set()
    for slot in used.values():  # These came from the parts of a pool that are not in the table.
        days[slot] -= slot in is_sample
    names = (slot.name for slot in weeks_slots(work.edition) if "score" in work.state)
    return {name: max(round(days[name]), 0) for name in names}, len(links)


def _through(days: Iterable[date], holds: Callable[[date], bool]) -> date | None:
    """The last of the days up to which all of them hold."""
    return max(takewhile(holds, days), default=None)


def _is_linked(books: Books, day: date) -> bool:
    return any(entry.puzzle.link for entry in books.calendar.days[day].entries.values())


def _link_notices(work: Work, left: int) -> Iterator[Notice]:
    books = work.books
    coming = [day for day in books.calendar.days if not books.is_released(day)]
    ahead = sum(_is_linked(books, day) for day in coming)
    if coming and left and not ahead:
        yield notice(work, "unlinked", date=coming[0], links=left)
    elif ahead and ahead + left < LOW_LINKS:
        yield notice(work, "low-links", days=ahead + left)
    if own := [link for link in read_links(work.edition) if link.place]:
        usable = {id_ for id_, slots in _as_last_run(work, Ladder.kind, "id, slots") if slots}
        for start, end, _, place in own if work.is_fresh("score") else ():
            if ladder_id(work.edition.code, start, end) not in usable:
                yield notice(work, "unfit-link", place=place, start=start, end=end)


def _approval_notices(work: Work) -> Iterator[Notice]:
    books = work.books
    soon = (day for day in books.calendar.days if books.released < day <= books.released + WEEK)
    waiting = [day for day in soon if day not in books.approvals]
    if waiting and approvals_path(work.edition).exists():
        yield notice(work, "unapproved", days=len(waiting), first=waiting[0], last=waiting[-1])


def _warnings(work: Work, days_ahead: int, supply: dict[str, int]) -> Iterator[Notice]:
    books = work.books
    if departed := departures(books.calendar, published(books)):
        yield notice(work, "departed", date=departed[0], days=len(departed))
    yield from clock_notices(work)
    yield from word_notices(work)
    yield from exposure_notices(work, work.table("words"))
    yield from decision_notices(work)
    yield from _approval_notices(work)
    if not work.is_fresh("score") or work.state.get("decisions") != work.decisions_stamp():
        yield notice(work, "behind")
    if books.calendar.days and days_ahead < SHORT_REACH:
        yield notice(work, "short-reach", days=days_ahead)
    for slot in {slot.name: slot for slot in weeks_slots(work.edition)}.values():
        if not KINDS[slot.kind].grows and supply.get(slot.name, LOW_SUPPLY) < LOW_SUPPLY:
            yield notice(
                work, "low-supply", slot=slot.name, days=supply[slot.name], setting=slot.setting
            )


def status(work: Work) -> Status:
    books, calendar, (supply, links) = work.books, work.books.calendar, _stock(work)
    from_today = [day for day in calendar.days if day >= books.today]
    unreleased = [day for day in from_today if not books.is_released(day)]
    days_ahead = max((calendar.last - books.today).days, 0) if calendar.last else 0
    skipped = _as_last_run(work, "skipped_lines") + _as_last_run(work, "skipped_words", "'', *")
    return Status(
        edition=work.edition.code,
        name=work.edition.name,
        first=calendar.first,
        released_through=max(filter(books.is_released, calendar.days), default=None),
        scheduled_through=calendar.last,
        approved_through=_through(unreleased, books.approvals.__contains__),
        linked_through=_through(from_today, partial(_is_linked, books)),
        links_left=links,
        days_ahead=days_ahead,
        supply=supply,
        funnel=tuple(_as_last_run(work, "funnel")),
        skipped=tuple(Skipped(source=s, reason=r, lines=n, examples=e) for s, r, n, e in skipped),
        history=tuple(books.history),
        warnings=(*_warnings(work, days_ahead, supply), *_link_notices(work, links)),
    )
