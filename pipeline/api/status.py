"""Where an edition stands: its days, its supply and its warnings."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from pipeline.api.notices import (
    clock_notices,
    decision_notices,
    exposure_notices,
    notice,
    word_notices,
)
from pipeline.api.results import Day, Notice, Puzzle, Skipped, Status
from pipeline.calendar.books import Books
from pipeline.kinds import KINDS
from pipeline.publish.guard import departures, published
from pipeline.schedule.slots import configured_slots
from pipeline.stages.work import Work

SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
LOW_SUPPLY = 60


def day_of(books: Books, when: date) -> Day:
    day = books.calendar.days[when]
    return Day(
        date=when,
        number=(when - (books.calendar.first or when)).days + 1,
        revision=day.revision,
        released=books.is_released(when),
        puzzles=tuple(Puzzle.of(when, slot, entry) for slot, entry in day.entries.items()),
    )


def _as_last_run(work: Work, table: str, columns: str = "*") -> list[tuple[Any, ...]]:
    """A stage's table as the last run left it; empty if no run has got that far."""
    if "score" in work.state and work.store.is_open():
        return work.store.rows(f'SELECT {columns} FROM "{work.edition.code}".{table}')
    return []


def _supply(work: Work) -> dict[str, int]:
    used = {entry.puzzle.id for _, _, entry in work.books.calendar.entries()} | set(
        work.books.vetoes
    )
    candidates = [row for kind in KINDS for row in _as_last_run(work, kind, "id, slots")]
    return {
        name: sum(name in slots and id_ not in used for id_, slots in candidates)
        for name in (configured_slots(work.edition) if candidates else ())
    }


def _warnings(work: Work, days_ahead: int, supply: dict[str, int]) -> Iterator[Notice]:
    books = work.books
    if departed := departures(books.calendar, published(books)):
        yield notice(work, "departed", date=departed[0], days=len(departed))
    yield from clock_notices(work)
    yield from word_notices(work)
    yield from exposure_notices(work, work.table("words"))
    yield from decision_notices(work)
    if not work.is_fresh("score") or work.state.get("decisions") != work.decisions_stamp():
        yield notice(work, "behind")
    if books.calendar.days and days_ahead < SHORT_REACH:
        yield notice(work, "short-reach", days=days_ahead)
    for slot in configured_slots(work.edition).values():
        if not KINDS[slot.kind].grows and supply.get(slot.name, LOW_SUPPLY) < LOW_SUPPLY:
            yield notice(
                work, "low-supply", slot=slot.name, days=supply[slot.name], setting=slot.setting
            )


def status(work: Work) -> Status:
    books, calendar, supply = work.books, work.books.calendar, _supply(work)
    days_ahead = max((calendar.last - books.today).days, 0) if calendar.last else 0
    skipped = _as_last_run(work, "skipped_lines") + _as_last_run(work, "skipped_words", "'', *")
    return Status(
        edition=work.edition.code,
        name=work.edition.language.name or work.edition.code,
        first=calendar.first,
        released_through=max(filter(books.is_released, calendar.days), default=None),
        scheduled_through=calendar.last,
        days_ahead=days_ahead,
        supply=supply,
        funnel=tuple(_as_last_run(work, "funnel")),
        skipped=tuple(Skipped(source=s, reason=r, lines=n, examples=e) for s, r, n, e in skipped),
        history=tuple(books.history),
        warnings=tuple(_warnings(work, days_ahead, supply)),
    )
