"""What a run is asked for, and the days that it covers."""

from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.calendar.books import Books
from pipeline.io.dates import dates
from pipeline.io.errors import InputError
from pipeline.kinds.base import BATCH_DAYS, PARTS
from pipeline.schedule.slots import weeks_slots

MAX_DAYS = 7400  # Twenty years.


@dataclass(frozen=True)
class Request:
    start: date | None = None
    days: int = 0  # How many days from the start must be filled.
    through: date | None = None
    keeps_cut_off: bool = False  # Export the days that are exported now, and no others.
    reissue: tuple[date, ...] = ()
    redeal: tuple[date, ...] = ()
    practice: int | None = None  # How many exercises to have, if not as many as now.
    whole_pool: bool = False
    reason: str = ""


@dataclass(frozen=True)
class Span:
    first: date
    last: date
    batches: range  # Those of the candidates that it draws on.

    @property
    def days(self) -> list[date]:
        return list(dates(self.first, self.last))


def _wanted_last(books: Books, request: Request, start: date) -> date | None:
    first = books.calendar.first
    if first and start < first:
        raise InputError(
            f"{start} is before the first date of the {books.edition.code} calendar, {first}. Days "
            f"are numbered from that date, so start on it or later, or give the calendar up with "
            f"`puzzles restart --lang {books.edition.code}`."
        )
    ends = [books.calendar.last, *request.reissue]
    ends.append(start + timedelta(request.days - 1) if request.days else None)
    return max(filter(None, ends), default=None)


def practice_count(books: Books, request: Request) -> int:
    return len(books.practice) if request.practice is None else request.practice


def start_of(books: Books, request: Request) -> date:
    return request.start or max(books.clock, books.calendar.first or date.min)


def span_of(books: Books, request: Request) -> Span | None:
    """The whole calendar as it will be; None if there is none, and none is asked for."""
    calendar, start = books.calendar, start_of(books, request)
    if not (last := _wanted_last(books, request, start)):
        return None
    first = calendar.first or start
    unfilled = calendar.last + timedelta(1) if calendar.last else start
    if (last - unfilled).days >= MAX_DAYS:
        raise InputError(f"That is over the limit of {MAX_DAYS:,} new days in one run.")
    earliest = min(unfilled, max(books.today, first), last)
    # The practice set draws on the same candidates, a round of it like a day.
    rounds = practice_count(books, request) // len(weeks_slots(books.edition))
    low, high = earliest.toordinal() // BATCH_DAYS, (last.toordinal() + rounds) // BATCH_DAYS
    return Span(first, last, range(low, max(high + 1, low + PARTS * request.whole_pool)))
