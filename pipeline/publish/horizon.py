"""How far ahead the packs reach."""

from datetime import date, timedelta
from enum import Enum, auto

from pipeline.calendar.books import Books

DEFAULT_AHEAD = timedelta(days=14)


class Horizon(Enum):
    """When a command may move the last exported day."""

    KEEP = auto()  # Never, as for an edit.
    FOLLOW_SETTING = auto()  # Only if publish_ahead_days has changed since the last export.
    ADVANCE = auto()  # With the clock, as for a run.


def moves(books: Books, horizon: Horizon) -> bool:
    """Whether this command may change the last exported day."""
    last = books.log.last_export
    has_changed = not last or last.setting != books.ahead_setting
    return horizon is Horizon.ADVANCE or (horizon is Horizon.FOLLOW_SETTING and has_changed)


def cut_off(books: Books, horizon: Horizon) -> date:
    """The last day to export. It moves back only if publish_ahead_days is set."""
    if not moves(books, horizon):
        return books.log.exported
    ahead = books.edition.rules.publish_ahead_days
    if ahead is None:
        return max(books.today + DEFAULT_AHEAD, books.log.exported)
    return date.max if ahead == "all" else books.today + timedelta(ahead)
