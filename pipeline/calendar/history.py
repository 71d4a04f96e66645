"""The history of an edition: each edit with its reason, and what each run changed."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator

from pipeline.calendar.days import Entry
from pipeline.config.edition import EditionConfig
from pipeline.io.journal import extend_journal, read_journal
from pipeline.io.text import one_line

# The reasons for a change that mean an editor turned the puzzle down. It stays away for a year.
REDEALT, PINNED = "redealt", "pinned"
# Earlier releases stored reasons as they were typed, control characters and all.
OneLine = Annotated[str, AfterValidator(one_line)]


@dataclass(frozen=True)
class Mention:
    """A short description of a puzzle, enough to tell it from another in the history."""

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
    """A scheduled puzzle that is replaced, and why. `after` is None if nothing replaces it."""

    date: date
    slot: str
    before: Mention
    after: Mention | None
    why: OneLine
    edition: str = ""


@dataclass(frozen=True)
class Event:
    """One line of the history: an edit or a run, and its effects."""

    on: date
    action: str  # The command, or "run" for whatever changed the calendar.
    subject: OneLine = ""
    reason: OneLine = ""
    added: int = 0  # New days.
    reworded: int = 0  # Days whose lexicons or grid word lists changed.
    changes: tuple[Change, ...] = ()


def history_path(edition: EditionConfig) -> Path:
    return edition.curated / "history.jsonl"


def read_history(edition: EditionConfig) -> list[Event]:
    """The events, oldest first. Release 1.1 did not store a change's edition, so it is added."""
    return [
        replace(event, changes=tuple(replace(c, edition=edition.code) for c in event.changes))
        for event in read_journal(history_path(edition), Event)
    ]


def record_event(edition: EditionConfig, event: Event) -> None:
    """Append the event. Call it before the change is saved: a repeat after a kill adds nothing."""
    record = {key: value for key, value in asdict(event).items() if value}
    extend_journal(history_path(edition), [record])
