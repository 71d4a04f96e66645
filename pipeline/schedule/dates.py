"""Today, released days, and dates as people type them."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from pipeline.errors import InputError

RELEASED_AHEAD = timedelta(days=2)  # Far enough to cover every time zone.
YEARS = range(1970, 2200)


def parse_date(typed: str) -> date:
    """A date with the year first, or as 24.12.2027, which always has the day first."""
    text = re.sub(r"[ T]00:00(:00)?$", "", typed.strip())
    if iso := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", text):
        year, month, day = map(int, iso.groups())
    elif dotted := re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d{4})", text):
        day, month, year = map(int, dotted.groups())
    else:
        raise InputError(f'"{typed}" is not a clear date. Write it as YYYY-MM-DD.')
    if year not in YEARS:
        raise InputError(f'"{typed}" is outside the years {YEARS[0]} to {YEARS[-1]}.')
    try:
        return date(year, month, day)
    except ValueError as error:
        raise InputError(f'"{typed}" is not a date: {error}.') from error


def today() -> date:
    if not (override := os.environ.get("PUZZLES_TODAY")):
        return datetime.now(UTC).date()
    try:
        return parse_date(override)
    except InputError as error:
        raise InputError(f"PUZZLES_TODAY: {error}") from error


def last_released() -> date:
    return today() + RELEASED_AHEAD


def dates(first: date, last: date) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
