"""What a command asks of the stages, and the days that this covers."""

from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.calendar.books import Books
from pipeline.io.dates import DAY, YEAR, dates
from pipeline.io.errors import InputError
from pipeline.publish.horizon import Horizon
from pipeline.schedule.slots import weeks_slots

MAX_DAYS = 7400  # Twenty years.
SPARE_ROUNDS = 60  # To replace some puzzles, and to offer others in their place.
# Most designs are of the few vivid words. Once those are turned down, or taken by a related
# edition, it takes this many rounds to give a day enough of the others.
ROUNDS_WITHOUT_VIVID = 4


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


def rounds_of(books: Books, request: Request, days: list[date], relatives: int) -> range:
    """Which rounds of grids to design. A round is one day's worth, numbered by date ordinal.

    They end at the calendar's last day, so a calendar that grows gets new designs. They reach a
    year back even where no day is asked for, so that an edit can reuse the designs of the last run.
    """
    new = len(days) - len(books.calendar.days)
    wanted = max(new, request.days, len(request.redeal), min(len(days), YEAR))
    slots = len(weeks_slots(books.edition))
    turned_down = sum(day > books.released for _, day in books.turned_down)
    rejected = turned_down // slots + len(request.redeal)
    set_aside = practice_count(books, request) // slots + rejected * ROUNDS_WITHOUT_VIVID
    # Rounded to a multiple of SPARE_ROUNDS, or every pin would change the range and redo the grids.
    spare = SPARE_ROUNDS * (1 + (set_aside + SPARE_ROUNDS // 2) // SPARE_ROUNDS)
    stop = max(days, default=books.clock).toordinal() + 1
    return range(stop - wanted * (ROUNDS_WITHOUT_VIVID if relatives else 1) - spare, stop)
