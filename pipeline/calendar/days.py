"""The calendar in memory: every scheduled day, with all that its pack needs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from pipeline.kinds import KINDS
from pipeline.kinds.base import ALWAYS_LISTED, PACK_FORMAT, BasePuzzle, Record, Slot
from pipeline.words.tiers import Lexicon, compact_json

Place = tuple[date, str]  # A day and a slot.


class Rest(NamedTuple):
    """A word is used at most `times` times in any `days` days in a row."""

    times: int
    days: int


Rests = Mapping[str, Rest]


@dataclass(frozen=True)
class Entry:
    """A puzzle in its slot."""

    puzzle: BasePuzzle
    pinned: bool = False
    theme: str = ""
    waived: tuple[str, ...] = ()
    themed: bool = False  # Whether the day's theme chose it.


@dataclass(frozen=True)
class Terms:
    """The lexicons, rests and slots that a day was filled under.

    A released day is verified against these, so a later change of settings cannot make it fail.
    """

    lexicons: Mapping[int, str]  # The name of the lexicon for each word length.
    rests: Rests
    slots: Mapping[str, Slot]  # Empty where they are not on record.


@dataclass(frozen=True)
class StoredDay:
    entries: Mapping[str, Entry]  # By slot, in the order of the pack.
    terms: Terms
    revision: int = 1
    title: str = ""
    is_salted: bool = field(default=True, compare=False)  # Whether it was dealt under a secret.
    # After a merge these tell which of two lines is the newer. See releases.py.
    era: int = field(default=0, compare=False)  # How many restarts came before it was filled.
    edits: int = field(default=0, compare=False)  # How often its puzzles have changed since.
    # The line that it was read from, which saving can use again. No changed copy has it.
    line: str = field(default="", init=False, compare=False, repr=False)


@dataclass
class Calendar:
    language: str
    days: dict[date, StoredDay] = field(default_factory=dict)  # In order, with no gap.
    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    # An editor's own lines, by the date that they stand above: "" is the top, "end" the bottom.
    comments: dict[str, list[str]] = field(default_factory=dict)
    first_number: int = 1
    # The released days whose puzzles in the file differed from the record of releases, which won.
    overruled: tuple[date, ...] = field(default=(), compare=False)

    def number(self, day: date) -> int:
        return self.first_number + (day - (self.first or day)).days

    @property
    def first(self) -> date | None:
        return next(iter(self.days), None)

    @property
    def last(self) -> date | None:
        return next(reversed(self.days), None)

    def entry(self, day: date, slot: str) -> Entry | None:
        return self.days[day].entries.get(slot) if day in self.days else None

    def entries(self) -> Iterator[tuple[date, str, Entry]]:
        for when, day in self.days.items():
            for slot, entry in day.entries.items():
                yield when, slot, entry

    def lexicons_of(self, day: StoredDay) -> dict[int, Lexicon]:
        return {length: self.lexicons[name] for length, name in day.terms.lexicons.items()}

    def pack(self, when: date) -> bytes:
        """A day's pack. Released days depend on these bytes, so they must never change."""
        day = self.days[when]
        about = {"date": str(when), "number": self.number(when), "revision": day.revision}
        about |= {"title": day.title} if day.title else {}
        return pack_of(self.language, about, day.entries.items(), self.lexicons_of(day))


class Exercise(NamedTuple):
    """An undated puzzle, as of the practice set, and the slot that it was dealt for."""

    slot: str
    puzzle: BasePuzzle


def easy_to_hard(exercises: Iterable[Exercise]) -> list[Exercise]:
    """The order of their numbers: by kind, then by level or size, then by difficulty."""

    def place(exercise: Exercise) -> tuple[int, list[int], int]:
        numbers = [int(each) for each in re.findall(r"\d+", exercise.slot.split("-")[1])]
        return list(KINDS).index(exercise.puzzle.kind), numbers, exercise.puzzle.difficulty

    return sorted(exercises, key=place)


def pack_of(
    language: str,
    about: Record,
    entries: Iterable[tuple[str, Entry]],
    lexicons: Mapping[int, Lexicon],
) -> bytes:
    packed: Record = {"format": PACK_FORMAT, "language": language, **about}
    packed |= {kind: [] for kind in ALWAYS_LISTED}
    for slot, entry in entries:
        theme = {"theme": entry.theme} if entry.theme else {}
        packed.setdefault(entry.puzzle.kind, []).append(entry.puzzle.packed(slot, lexicons) | theme)
    return compact_json(packed)
