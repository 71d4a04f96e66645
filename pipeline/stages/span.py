"""What a run is asked for, and the days that it covers."""

from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.calendar.books import Books
from pipeline.io.dates import dates
from pipeline.io.errors import InputError
from pipeline.kinds.base import BATCH_DAYS, PARTS
from pipeline.schedule.slots import weeks_slots

MAX_DAYS = 7400  # Twenty years.
FEWEST_BATCHES = 4  # Enough to replace some puzzles, and to offer others in their place.


@dataclass(frozen=True)
class Request:
    start: date | None = None
    days: int = 0  # How many days from the start must be filled.
    through: date | None = None
    keeps_cut_off: bool = False  # Export the days that are exported now, and no others.
    reissue: tuple[date, ...] = ()
    redeal: tuple[date, ...] = ()
    practice: int | None = None  # How many exercises to have, if not as many as now.
    fewest_batches: int = FEWEST_BATCHES
    reason: str = ""


@dataclass(frozen=True)
class Span:
    first: date
    last: date
    batches: range  # Those of the candidates that it draws on.

    @property
    def days(self) -> list[date]:
        return list(dates(self.first, self.last))


def _batch(day: date) -> int:
    return day.toordinal() // BATCH_DAYS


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
    # The practice set draws on the same candidates, a round of it like a day.
    rounds = practice_count(books, request) // len(weeks_slots(books.edition))
    low, stop = _batch(min(unfilled, last, *request.redeal)), _batch(last + timedelta(rounds)) + 1
    return Span(first, last, range(min(low, stop - request.fewest_batches), stop))


def more_batches(books: Books, span: Span, has_more_parts: bool, grows: bool) -> int | None:
    """How many to try when a slot runs dry: one for all the coming days, and then more.

    More is a quarter and then the whole of a pool that comes in parts, or twice as many of a kind
    that grows.
    """
    counts = [coming := span.batches.stop - _batch(max(books.today, span.first))]
    if has_more_parts:
        counts += PARTS // 4, PARTS
    elif grows:
        counts.append(2 * max(coming, FEWEST_BATCHES))
    return next((count for count in counts if count > len(span.batches)), None)
