"""The history of an edition: each edit with its reason, and what each run changed."""

from dataclasses import asdict, dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Self

from pipeline.calendar.days import Entry
from pipeline.config.edition import EditionConfig
from pipeline.io.journal import extend_journal, read_journal
from pipeline.io.text import one_line

# Why a puzzle went, where an editor turned it down. It then stays away for a year.
REDEALT, PINNED = "redealt", "pinned"


@dataclass(frozen=True)
class Mention:
    """A puzzle, as briefly as tells it from another."""

    id: str
    name: str  # Its ends, or its planted word.
    letters: str  # Its solution, or its rows.
    theme: str = ""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        puzzle = entry.puzzle
        return cls(puzzle.id, str(puzzle), " ".join(puzzle.picture().rows), entry.theme)

    @property
    def headwords(self) -> list[str]:
        return self.name.split(" → ")

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Change:
    """A scheduled puzzle that gives way. `after` is None where no other has taken its place."""

    date: date
    slot: str
    before: Mention
    after: Mention | None
    why: str
    edition: str = ""


@dataclass(frozen=True)
class Event:
    on: date
    action: str  # The command, or "run" for whatever changed the calendar.
    subject: str = ""
    reason: str = ""
    added: int = 0  # New days.
    reworded: int = 0  # Days whose lexicons or grid word lists changed.
    changes: tuple[Change, ...] = ()

    def __post_init__(self) -> None:
        # Earlier releases stored reasons as they were typed, control characters and all.
        for name in ("subject", "reason"):
            object.__setattr__(self, name, one_line(getattr(self, name)))


def history_path(edition: EditionConfig) -> Path:
    return edition.curated / "history.jsonl"


def _change(code: str, record: dict[str, Any]) -> Change:
    after = record["after"] and Mention(**record["after"])
    when, before = date.fromisoformat(record["date"]), Mention(**record["before"])
    return Change(when, record["slot"], before, after, one_line(record["why"]), code)


def _event(code: str, record: dict[str, Any]) -> Event:
    plain = {
        k: record[k] for k in ("action", "subject", "reason", "added", "reworded") if k in record
    }
    changes = tuple(_change(code, change) for change in record.get("changes", ()))
    return Event(date.fromisoformat(record["on"]), changes=changes, **plain)


def read_history(edition: EditionConfig) -> list[Event]:
    return read_journal(history_path(edition), partial(_event, edition.code))


def record_event(edition: EditionConfig, event: Event) -> None:
    """Add the event before it is carried out. Doing it again after a kill adds nothing."""
    record = {key: value for key, value in asdict(event).items() if value}
    extend_journal(history_path(edition), [record])
