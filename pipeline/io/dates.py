"""Parsing dates as people and spreadsheets write them, and reading the clock."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from pipeline.io.errors import InputError

YEAR = 365  # Days.
YEARS = range(1970, 2200)
MONTHS = "jan feb mar apr ma[iy] jun jul aug sep o[ck]t nov de[cs]".split()  # noqa: SIM905
TIME_OF_DAY = re.compile(r"[ t]\d\d?:\d\d(:\d\d(\.0+)?)?( ?[ap]m|z)?$")
ANY_DATE = re.compile(
    r"((?:\d+[-/.] ?\d+[-/.] ?\d+|\d\d?\.?[ -][a-z]+\.?[ -]\d+|[a-z]+\.? \d\d?,? \d+)"
    r"(?:[ t]\d\d?:[\d:]+(?: ?[ap]m)?)?)",
    re.IGNORECASE,
)
Order = Literal["ymd", "dmy", "mdy"]
DAY = timedelta(days=1)


def _orders(text: str) -> tuple[list[str], tuple[Order, ...]]:
    """The date's three numbers, and the orders that they may be in."""
    numbers = re.findall(r"\d+", text)
    for month, name in enumerate(MONTHS, 1):
        if len(numbers) == 2 and re.search(rf"\b{name}", text):
            day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
            return [day, str(month), year], ("dmy",)
    if re.fullmatch(r"\d{4}([-/.])\d\d?\1\d\d?", text):
        return numbers, ("ymd",)
    if re.fullmatch(r"\d\d?\. ?\d\d?\. ?(\d\d){1,2}", text):
        return numbers, ("dmy",)
    if re.fullmatch(r"\d\d?/\d\d?/(\d\d){1,2}|\d\d?-\d\d?-\d{4}", text):
        return numbers, ("dmy", "mdy")
    return numbers, ()


def _readings(typed: str) -> dict[Order, date | None]:
    """Each date that the text could mean, by its order; None where there is no such day."""
    numbers, orders = _orders(TIME_OF_DAY.sub("", typed.strip().lower()))
    readings: dict[Order, date | None] = dict.fromkeys(orders)
    for order in orders:
        part = dict(zip(order, numbers, strict=True))
        with suppress(ValueError, OverflowError):
            century = 2000 if len(part["y"]) == 2 else 0
            readings[order] = date(century + int(part["y"]), int(part["m"]), int(part["d"]))
    return readings


def order_shown_by(column: Iterable[str]) -> Order | None:
    """Whether a column's dates put the day or the month first; None if they do not tell.

    13/04/2027 can be read only one way, and so settles 03/04/2027 in the same column.
    """
    doubtful = (readings for readings in map(_readings, column) if len(readings) > 1)
    possible = ([order for order, day in readings.items() if day] for readings in doubtful)
    shown = {orders[0] for orders in possible if len(orders) == 1}
    return shown.pop() if len(shown) == 1 else None


def parse_date(typed: str, order: Order | None = None) -> date:
    """Parse a date, and refuse an ambiguous one. `order` says how to read 03/04/2027."""
    readings = _readings(typed)
    if not readings:
        raise InputError(f'"{typed}" is not a clear date. Write it as YYYY-MM-DD.')
    days = sorted({day for day in readings.values() if day})
    if not days:
        raise InputError(f'"{typed}" is not a date: there is no such day.')
    day = days[0] if len(days) == 1 else order and readings.get(order)
    if not day:
        raise InputError(
            f'"{typed}" is not a clear date: it is ambiguous between {days[0]} and {days[1]}. '
            "Write it as YYYY-MM-DD."
        )
    if day.year not in YEARS:
        raise InputError(f'"{typed}" is outside the years {YEARS[0]} to {YEARS[-1]}.')
    return day


def read_clock() -> tuple[date, date]:
    """Today, which PUZZLES_TODAY overrides, and the system's own date in UTC."""
    system = datetime.now(UTC).date()
    try:
        return parse_date(os.environ.get("PUZZLES_TODAY") or str(system)), system
    except InputError as error:
        raise InputError(f"PUZZLES_TODAY: {error}") from error


def dates(first: date, last: date) -> Iterator[date]:
    """Every date from the first to the last, both included."""
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))


def dates_typed_in(cell: str) -> list[str]:
    """Split a cell with several dates, each spelt in any way that `parse_date` takes."""
    return [part for each in ANY_DATE.split(cell) if (part := (each or "").strip(" ,;|"))]
