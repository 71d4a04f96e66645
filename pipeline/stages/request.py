"""What a command asks of the stages, and the days that this covers."""

from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.calendar.books import Books
from pipeline.io.dates import DAY, dates
from pipeline.io.errors import InputError
from pipeline.publish.horizon import Horizon

MAX_DAYS = 7400  # Twenty years.


@dataclass(frozen=True)
class Request:
    """What a command asks for. The defaults only apply the waiting decisions."""

    start: date | None = None
    days: int = 0  # How many days from the start must be filled.
    through: date | None = None  # The last day to export, whatever the settings say.
    horizon: Horizon = Horizon.KEEP
    only: str = ""  # The one stage to run, whether it is out of date or not.
    reissue: tuple[date, ...] = ()
    redeal: tuple[date, ...] = ()
    practice: int | None = None  # How many exercises to have, if not as many as now.
    releases: bool = False  # Whether to release the exported days through the day after tomorrow.
    # For the history's event.
    action: str = "run"
    subject: str = ""
    reason: str = ""


def practice_count(books: Books, request: Request) -> int:
    return len(books.practice) if request.practice is None else request.practice


def start_of(books: Books, request: Request) -> date:
    return request.start or max(books.clock, books.calendar.first or date.min)


def days_of(books: Books, request: Request) -> list[date]:
    """Every day of the calendar as it will be. There are none before the first run."""
    calendar, start, code = books.calendar, start_of(books, request), books.edition.code
    if calendar.first and start < calendar.first:
        raise InputError(
            f"{start} is before the first date of the {code} calendar, {calendar.first}. Days "
            f"are numbered from that date, so start on it or later, or give the calendar up with "
            f"`puzzles restart --lang {code}`."
        )
    ends = [calendar.last, *request.reissue]
    ends.append(start + timedelta(request.days - 1) if request.days else None)
    if not (last := max(filter(None, ends), default=None)):
        return []
    if (last - (calendar.last + DAY if calendar.last else start)).days >= MAX_DAYS:
        raise InputError(f"That is over the limit of {MAX_DAYS:,} new days in one run.")
    return list(dates(calendar.first or start, last))
