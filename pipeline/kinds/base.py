"""The interface of a kind of puzzle: all that the calendar, the packs and the pages need."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from pipeline.config.edition import EditionConfig
from pipeline.config.settings import DaySettings, Settings
from pipeline.io.seeds import digest
from pipeline.io.sheets import Row
from pipeline.words.tiers import Lexicon, Word

Cell = tuple[int, int]
Use = tuple[str, Word]  # The name of a rest rule, and the word that the rule counts.
Subject = tuple[str, ...]  # A kind and its headwords in either order: a pair, or a planted word.
Record = dict[str, Any]
PACK_FORMAT = 1
# Every pack has these lists. Any later kind is listed only where it has a puzzle, so that adding
# one changes no byte of a released day.
ALWAYS_LISTED = ("ladders", "grids")
ANY_SCORE = (0, 100)
TAKEN, UNLISTED, BARRED = "taken", "not among its words", "barred, to keep its par"


@dataclass(frozen=True)
class Slot:
    """A position in a day, such as the level 3 ladder, and the ranges that its puzzle must fit."""

    name: str
    kind: str
    par: tuple[int, int] = ANY_SCORE
    difficulty: tuple[int, int] = ANY_SCORE
    detour: bool = False
    size: str = ""
    setting: str = field(default="the slot", compare=False)  # Where day.yaml defines it.
    aim: tuple[int, int] = field(default=ANY_SCORE, compare=False)  # Difficulty for new deals.


class KindSettings(Settings):
    """A kind's part of configs/day.yaml."""

    key: ClassVar[str]
    slots_key: ClassVar[str] = "slots"  # The one setting that a weekday may have of its own.

    @classmethod
    def of(cls, rules: DaySettings) -> Self:
        settings: Self = getattr(rules, cls.key)
        return settings

    @abstractmethod
    def day_slots(self) -> list[Slot]:
        """The kind's slots, in the order of the pack."""

    def pool_lengths(self) -> list[int]:
        """The word lengths that each have a pool. [0] means a single pool from all words."""
        return [0]

    def rare(self) -> Sequence[int]:
        """The lengths of headwords that are dealt only now and then."""
        return ()

    def headword_lengths(self, slot: Slot) -> range:
        """For a planted kind: the lengths of the words that the slot can plant."""
        return range(0)

    def files(self, edition: EditionConfig) -> list[Path]:
        """The files that the kind's maker reads."""
        return []

    def read_by(
        self, stage: str, edition: EditionConfig, slots: Sequence[Slot]
    ) -> Sequence[object]:
        """The settings and files that a stage reads. Naming fewer lets more runs skip it."""
        return self, slots, *self.files(edition)


@dataclass(frozen=True)
class Picture:
    """A puzzle as rows of letter tiles, for pages to draw."""

    rows: tuple[str, ...]
    lit: tuple[Cell, ...]  # The tiles that the solution stresses.
    is_path: bool = False  # Whether those are a path, in order.
    blank: tuple[int, ...] = ()  # The rows that a player fills in.


def subject_of(kind: str, headwords: Sequence[Word]) -> Subject:
    return kind, *sorted(headwords)


def puzzle_id(kind: str, language: str, *identity: str) -> str:
    # The letter in front keeps a spreadsheet from reading "12e345" as a number.
    return "f" + digest(kind, language, *identity)[:11]


class BasePuzzle(ABC):
    """A finished puzzle, as the calendar stores it. Using one does not load numba."""

    kind: ClassVar[str]  # Also its key in a pack and in configs/day.yaml.
    columns: ClassVar[tuple[str, ...]]  # Those that `from_record` reads, where a row has them.
    difficulty: int
    obscurity: int
    link: str = ""  # How its words belong together, where they do.

    @classmethod
    @abstractmethod
    def from_record(cls, language: str, record: Record) -> Self:
        """Build the puzzle from its record in the calendar, or from a scored candidate's row."""

    @abstractmethod
    def record(self) -> Record:
        """The puzzle as the calendar stores it."""

    @abstractmethod
    def packed(self, slot: str, lexicons: Mapping[int, Lexicon]) -> Record:
        """The puzzle as a pack gives it."""

    @abstractmethod
    def picture(self) -> Picture: ...

    @property
    @abstractmethod
    def id(self) -> str: ...

    @property
    @abstractmethod
    def par(self) -> int: ...

    @property
    @abstractmethod
    def headwords(self) -> tuple[Word, ...]:
        """The words that name the puzzle: a ladder's ends, or a grid's planted word."""

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.kind, self.headwords)

    @property
    def printed(self) -> tuple[Word, ...]:
        """The words that the printed solution shows."""
        return self.headwords

    @property
    def to_find(self) -> tuple[Word, ...]:
        """The printed words that a player must find, and so may want a clue to."""
        return self.printed

    @property
    def traceable(self) -> tuple[Word, ...]:
        """All the words that a player can see in the puzzle or its solution."""
        return self.printed

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        """The word lengths whose lexicons a game needs to play it."""
        return ()

    def lexicons(self, by_length: Mapping[int, Lexicon]) -> list[Lexicon]:
        """The lexicons that the puzzle refers to in a pack."""
        return [by_length[length] for length in self.lexicon_lengths]

    def shows(self, words: Sequence[Word], waived: Sequence[str] = ()) -> set[Word]:
        """Which of these words, which must be sorted, a player could see in the puzzle."""
        return set(self.traceable).intersection(words)

    def verdict_on(self, word: Word, lexicons: Mapping[int, Lexicon]) -> str:
        """What a player who plays the word is told: "" if it cannot be played here at all."""
        return ""

    def uses(self) -> Iterator[Use]:
        """Each rest that applies to the puzzle, with the word that it counts."""
        return iter(())

    def facts(self) -> Record:
        """The fields that only this kind has, for the API's `details`."""
        return {}

    def slot_like(self, name: str) -> Slot:
        """A slot that takes puzzles like this one, for a day whose own slot is not on record."""
        return Slot(name, self.kind, (self.par, self.par))

    def __str__(self) -> str:
        return " → ".join(self.headwords)


class Wish(ABC):
    """The puzzle that a pin asks for: a ladder's ends, or a word to plant."""

    columns: ClassVar[tuple[str, ...]]  # Its columns in pins.csv. The first names the slot.
    needs: ClassVar[str]  # What a pin of this kind must give, as a phrase for errors.
    named_by: ClassVar[tuple[str, ...]] = ()  # The columns with its words, in an imported file.
    rests: ClassVar[tuple[str, ...]] = ()  # Those that count its headwords.

    @classmethod
    @abstractmethod
    def parse(cls, edition: EditionConfig, row: Row) -> tuple[Self, str]:
        """The wish in a row's cells, and the slot that they name."""

    @classmethod
    @abstractmethod
    def exactly(cls, puzzle: Any) -> Self:
        """The wish for exactly this puzzle."""

    @abstractmethod
    def cells(self) -> dict[str, str]:
        """The wish as cells of pins.csv, without the one that names the slot."""

    @property
    @abstractmethod
    def headwords(self) -> tuple[Word, ...]: ...

    @property
    def is_whole_puzzle(self) -> bool:
        """Whether the wish names one exact puzzle. If not, another can meet it after a veto."""
        return True

    def is_met_by(self, puzzle: BasePuzzle) -> bool:
        return puzzle.headwords == self.headwords

    def __str__(self) -> str:
        return " → ".join(self.headwords)


@dataclass(frozen=True)
class Pin:
    """An editor's choice for one slot of one day."""

    day: date
    slot: str
    wish: Wish
    theme: str = ""
    waived: tuple[str, ...] = ()
    title: str = ""  # The whole day's.
    reason: str = field(default="", compare=False)
    origin: str = field(default="", compare=False)  # Its file and line.

    @property
    def at(self) -> tuple[date, str]:
        return self.day, self.slot


PackedWord = Annotated[str, Field(pattern=r"^[^A-Z\s]+$", description="Lower case and NFC.")]
Count = Annotated[int, Field(ge=1)]
Score = Annotated[int, Field(ge=0, le=100)]


class Part(BaseModel):
    # Later releases may add fields, so a reader passes over those that it does not know.
    model_config = ConfigDict(strict=True, defer_build=True)


class PackedPuzzle(Part):
    id: str
    par: Count
    difficulty: Score
    obscurity: Score
    theme: str = Field("", description="An editor's text. Show it as text, never as HTML.")


@dataclass(frozen=True)
class Kind:
    """One kind of puzzle. Its maker is loaded only when used, since numba is slow to start."""

    noun: str  # Its slots are named noun-something.
    settings: type[KindSettings]
    puzzle: type[BasePuzzle]
    wish: type[Wish]
    packed: type[PackedPuzzle]
    rules: Callable[[Slot, EditionConfig], list[Any]]  # A slot's `Rule`s.
    maker: Callable[[], type[Any]]  # Loads its `Maker`.
    is_planted: bool = False  # Whether it has no pool, and each puzzle is designed for a word.

    @property
    def name(self) -> str:
        return self.settings.key
