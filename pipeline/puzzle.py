"""What every kind of puzzle shares once it is made: all that the calendar and the packs need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Protocol, Self

from pipeline.config.day import DayRules
from pipeline.seeds import digest
from pipeline.words.tiers import Word

Par = int
Use = tuple[str, Word]  # The name of a rest rule, and the word that the rule counts.
Lexicons = Mapping[int, str]  # The name of the lexicon for each word length.
Record = dict[str, Any]
BATCH_DAYS = 32  # Candidates that are made on demand come in one batch for each span this long.


@dataclass(frozen=True)
class Slot:
    """A place in the day, such as the level 3 ladder."""

    name: str
    kind: str
    setting: str
    par: tuple[int, int]
    difficulty: tuple[int, int]
    level: int = 0
    detour: bool = False
    size: str = ""


@dataclass(frozen=True)
class Pin:
    """An editor's choice for one slot of one day: a ladder's two ends, or the word to plant."""

    day: date
    slot: str
    words: tuple[Word, ...]
    theme: str
    waived: tuple[str, ...]
    place: str


def puzzle_id(kind: str, language: str, *identity: str) -> str:
    # The letter in front keeps a spreadsheet from reading "12e345" as a number.
    return "f" + digest(kind, language, *identity)[:11]


class Puzzle(Protocol):
    kind: ClassVar[str]  # Also its key in a pack and in configs/day.yaml.

    @staticmethod
    def slots(rules: DayRules) -> list[Slot]: ...

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self: ...

    @property
    def id(self) -> str: ...

    @property
    def par(self) -> Par: ...

    @property
    def difficulty(self) -> int: ...

    @property
    def obscurity(self) -> int: ...

    @property
    def headwords(self) -> tuple[Word, ...]:
        """The words that a pin names."""

    @property
    def solution(self) -> tuple[Word, ...]:
        """The words that the printed solution shows."""

    @property
    def traceable(self) -> tuple[Word, ...]:
        """All the words that a player can see in the puzzle or its solution."""

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        """The word lengths whose lexicons a game needs to play it."""

    def shows(self, words: Sequence[Word]) -> set[Word]:
        """Those of the sorted words that a player could see, whether accepted or not."""

    def uses(self) -> Iterator[Use]: ...

    def record(self) -> Record:
        """The puzzle as the calendar stores it."""

    def packed(self, slot: str, lexicons: Lexicons) -> Record:
        """The puzzle as a pack gives it."""


def record_words(record: Record, key: str) -> tuple[Word, ...]:
    """The words of a stored field, which are parted by spaces to keep the calendar small."""
    return tuple(record[key].split())
