"""The one record of edits: each decision as typed values, with its reason and what it changed.

Undo and taking back stand on it. Approvals have a journal of their own, which it refers to.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from pipeline import upgrade
from pipeline.calendar.days import Entry, StoredDay
from pipeline.io.journal import Journal, parser_of
from pipeline.io.seeds import digest
from pipeline.kinds.base import Record

# The reasons for a change that mean an editor turned the puzzle down. It stays away for a year.
REDEALT, PINNED = "redealt", "pinned"
UNDO = "undo"
DECIDING = "veto", "mark", "clue", "pin", "swap", "theme", "import", "approve"


@dataclass(frozen=True)
class Mention:
    """A short description of a puzzle, enough to tell it from another in the history."""

    id: str
    name: str  # Its headwords, to show.
    letters: str  # Its solution, or its rows.
    theme: str = ""
    words: tuple[str, ...] = field(default=(), repr=False)  # Its headwords.

    @classmethod
    def of(cls, entry: Entry) -> Self:
        puzzle, letters = entry.puzzle, " ".join(entry.puzzle.picture().rows)
        return cls(puzzle.id, str(puzzle), letters, entry.theme, puzzle.headwords)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Change:
    """A scheduled puzzle that is replaced, and why. `after` is None if nothing replaces it."""

    date: date
    slot: str
    before: Mention
    after: Mention | None
    why: str
    edition: str = ""


@dataclass(frozen=True)
class Approval:
    """Who signed a day off, and when. It lapses if the day's puzzles change."""

    day: date
    by: str
    on: date
    content: str = field(compare=False)  # The fingerprint of the day as it was signed.


@dataclass(frozen=True)
class Withdrawal:
    withdrawn: Approval


@dataclass(frozen=True)
class SheetEdit:
    """The rows that a command added to one sheet, and those that it removed."""

    name: str
    added: tuple[Mapping[str, str], ...] = ()
    removed: tuple[Mapping[str, str], ...] = ()


@dataclass(frozen=True)
class Decision:
    sheets: tuple[SheetEdit, ...] = ()
    signed: tuple[Approval, ...] = ()
    withdrawn: tuple[Approval, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.sheets or self.signed or self.withdrawn)


@dataclass(frozen=True)
class Before:
    """What an edit replaced, as the records had it, so that it can be put back."""

    days: tuple[Record, ...] = ()  # Each with only the puzzles that changed.
    practice: Record | None = None


@dataclass(frozen=True)
class Event:
    """One line of the history: an edit or a run, and its effects."""

    on: date
    action: str  # The command, or "run" for whatever changed the calendar.
    subject: str = ""  # To show. Programs read `decision`.
    reason: str = ""
    added: int = 0  # New days.
    reworded: int = 0  # Days whose lexicons or grid word lists changed.
    changes: tuple[Change, ...] = ()
    undone: bool = False  # Whether a later event has undone it, or taken it back.
    decision: Decision = field(default=Decision(), repr=False)
    before: Before | None = field(default=None, repr=False)  # None if it cannot be put back.
    step: int = field(default=0, repr=False)  # Its place in a transaction, from 1; 0 outside one.
    reverses: tuple[str, ...] = field(default=(), repr=False)  # The ids of earlier events.
    id: str = field(default="", repr=False)  # A hash of its line.

    @property
    def can_be_taken_back(self) -> bool:
        """Whether it holds a decision that was added, and has not been lifted from the history."""
        is_added = self.decision.signed or any(edit.added for edit in self.decision.sheets)
        return bool(is_added) and self.action in DECIDING and not self.undone


def history_journal(folder: Path) -> Journal:
    return Journal(folder / "history.jsonl", 2)


def read_history(folder: Path) -> list[Event]:
    """The events, oldest first."""

    def parse(record: Record) -> Event:
        hashed = digest(*(record.get(key) for key in ("on", "action", "subject", "decision")))[:12]
        event: Event = parser_of(Event)(upgrade.history_line(record, folder.name) | {"id": hashed})
        return event

    events, reversing = [], list[str]()
    for event in reversed(history_journal(folder).read(parse)):
        if event.id in reversing:
            reversing.remove(event.id)
            event = replace(event, undone=True)
        else:
            reversing += event.reverses
        events.append(event)
    return events[::-1]


def record_event(folder: Path, event: Event) -> None:
    """Append the event. Call it before the change is saved: a repeat after a kill adds nothing."""
    stored = TypeAdapter(Event).dump_python(event, mode="json", exclude_defaults=True)
    history_journal(folder).extend([stored])


# Approvals


def fingerprint(day: StoredDay) -> str:
    """A hash of what a reviewer reads. It leaves out the lexicons, which most marks change."""
    parts = []
    for slot, entry in day.entries.items():
        seen = Mention.of(entry)
        parts += [slot, seen.id, seen.name, seen.letters, seen.theme, entry.puzzle.link]
    return digest(day.title, *parts)[:16]


def approvals_journal(folder: Path) -> Journal:
    return Journal(folder / "approvals.jsonl", 2)


def read_approvals(folder: Path) -> list[Approval]:
    """The approvals that have not been withdrawn."""
    standing: list[Approval] = []
    for line in approvals_journal(folder).read(parser_of(Approval | Withdrawal)):
        if isinstance(line, Withdrawal):
            standing = [each for each in standing if each != line.withdrawn]
        else:
            standing.append(line)
    return standing


def record_approvals(folder: Path, signed: Iterable[Approval], gone: Iterable[Approval]) -> None:
    """Lines are only ever added, so that no merge can bring a withdrawn approval back."""
    lines: list[Approval | Withdrawal] = [*map(Withdrawal, gone), *signed]
    approvals_journal(folder).extend(map(asdict, lines))
