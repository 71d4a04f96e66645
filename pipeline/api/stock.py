"""How long an edition's candidates and links last, by the tables of the last run."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from pipeline.api.notices import notice
from pipeline.api.results import Notice
from pipeline.calendar.books import Books
from pipeline.kinds import KINDS
from pipeline.kinds.ladders.links import read_links
from pipeline.kinds.ladders.puzzle import Ladder, ladder_id
from pipeline.schedule.slots import weeks_slots
from pipeline.stages.work import Work

LOW_SUPPLY, LOW_LINKS = 60, 120


def as_last_run(work: Work, table: str, columns: str = "*") -> list[tuple[Any, ...]]:
    """A stage's table as the last run left it; empty if no run has got that far."""
    if "score" in work.state and work.store.is_open():
        return work.store.rows(f'SELECT {columns} FROM "{work.edition.code}".{table}')
    return []


def stock(work: Work) -> tuple[dict[str, int], int]:
    """About how many days each slot's plain candidates can fill, and how many links are left."""
    books = work.books
    rows = [row for kind in KINDS for row in as_last_run(work, kind, "id, slots, linked, weight")]
    scheduled = {entry.puzzle.id: (slot, entry) for _, slot, entry in books.calendar.entries()}
    gone = {*scheduled, *books.vetoes, *(puzzle.id for _, puzzle in books.practice)}
    links = {id_ for id_, slots, linked, _ in rows if linked and slots} - gone
    days: dict[str, float] = defaultdict(float)
    for id_, slots, linked, weight in rows:
        for slot in () if linked else set(slots):
            days[slot] += weight - (id_ in gone)
    # The weights stand for the parts of a pool outside the table, and some of those are used.
    for slot, entry in map(scheduled.__getitem__, scheduled.keys() - {row[0] for row in rows}):
        days[slot] -= not (entry.pinned or KINDS[entry.puzzle.kind].grows)
    names = (slot.name for slot in weeks_slots(work.edition) if rows)
    return {name: max(round(days[name]), 0) for name in names}, len(links)


def supply_notices(work: Work, supply: dict[str, int]) -> Iterator[Notice]:
    for name, slot in {slot.name: slot for slot in weeks_slots(work.edition)}.items():
        if not KINDS[slot.kind].grows and supply.get(name, LOW_SUPPLY) < LOW_SUPPLY:
            yield notice(work, "low-supply", slot=name, days=supply[name], setting=slot.setting)


def is_linked(books: Books, day: date) -> bool:
    return any(entry.puzzle.link for entry in books.calendar.days[day].entries.values())


def link_notices(work: Work, left: int) -> Iterator[Notice]:
    books = work.books
    coming = [day for day in books.calendar.days if not books.is_released(day)]
    ahead = sum(is_linked(books, day) for day in coming)
    if coming and left and not ahead:
        yield notice(work, "unlinked", date=coming[0], links=left)
    elif ahead and ahead + left < LOW_LINKS:
        yield notice(work, "low-links", days=ahead + left)
    if work.is_fresh("score") and (own := [x for x in read_links(work.edition) if x.place]):
        usable = {id_ for id_, slots in as_last_run(work, Ladder.kind, "id, slots") if slots}
        for start, end, _, place in own:
            if ladder_id(work.edition.code, start, end) not in usable:
                yield notice(work, "unfit-link", place=place, start=start, end=end)
