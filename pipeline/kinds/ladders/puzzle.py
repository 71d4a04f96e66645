"""A ladder: as the calendar stores it, as a pack gives it, and as a pin asks for it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, product, repeat
from typing import ClassVar, Literal, Self

from pydantic import Field

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import (
    BARRED,
    TAKEN,
    UNLISTED,
    BasePuzzle,
    Count,
    PackedPuzzle,
    PackedWord,
    Picture,
    Record,
    Use,
    Wish,
    puzzle_id,
)
from pipeline.words.marks import spelt
from pipeline.words.tiers import Lexicon, Word

MAX_BARRED = 5  # The most words that a pin may bar.


def ladder_id(language: str, start: Word, end: Word) -> str:
    first, last = (start, end) if start < end else (end, start)
    return puzzle_id("ladder", language, first, last)


class PackedLadder(PackedPuzzle):
    level: Count
    start: PackedWord
    end: PackedWord
    solution: list[PackedWord] = Field(min_length=2)
    lexicon: str = Field(pattern=r"^lexicons/[0-9a-f]+\.json$")
    link: Literal["", "opposite", "compound", "related"] = ""
    why: str = Field("", description="Why the ends belong together. Show it as text.")
    barred: list[PackedWord] = Field([], description="Real words that this puzzle refuses.")
    barred_hidden: list[PackedWord] = Field([], description="Those of them never to display.")


@dataclass(frozen=True)
class Ladder(BasePuzzle):
    kind: ClassVar[str] = "ladders"
    columns: ClassVar[tuple[str, ...]] = (
        *("solution", "difficulty", "obscurity"),
        *("link", "why", "barred", "barred_hidden"),
    )

    language: str
    solution: tuple[Word, ...]
    difficulty: int
    obscurity: int
    link: str = ""
    barred: tuple[Word, ...] = ()
    barred_hidden: tuple[Word, ...] = ()
    why: str = ""

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self:
        solution = tuple((record["solution"] or "").split())
        barred = tuple((record.get("barred") or "").split())
        hidden = tuple((record.get("barred_hidden") or "").split())
        scores = record["difficulty"], record["obscurity"]
        link, why = record.get("link") or "", record.get("why") or ""
        return cls(language, solution, *scores, link, barred, hidden, why)

    def _extras(self, listed: Callable[[Sequence[Word]], object]) -> Record:
        """The fields that most ladders lack, and that a record or pack then leaves out."""
        bars = {"barred": listed(self.barred), "barred_hidden": listed(self.barred_hidden)}
        return {
            key: value
            for key, value in ({"link": self.link, "why": self.why} | bars).items()
            if value
        }

    def record(self) -> Record:
        scores = {"difficulty": self.difficulty, "obscurity": self.obscurity}
        return {"solution": " ".join(self.solution)} | scores | self._extras(" ".join)

    def lexicons(self, by_length: Mapping[int, Lexicon]) -> list[Lexicon]:
        return [by_length[len(self.solution[0])].without(self.barred)]

    def packed(self, slot: str, lexicons: Mapping[int, Lexicon]) -> Record:
        start, end = self.headwords
        return {
            "id": self.id,
            "level": int(slot.removeprefix("ladder-")),
            "start": start,
            "end": end,
            "par": self.par,
            "solution": list(self.solution),
            "difficulty": self.difficulty,
            "obscurity": self.obscurity,
            "lexicon": self.lexicons(lexicons)[0].file,
        } | self._extras(list)

    def picture(self) -> Picture:
        changed = (
            (row, column)
            for row, (above, word) in enumerate(pairwise(self.solution), 1)
            for column in range(len(word))
            if word[column] != above[column]
        )
        return Picture(self.solution, tuple(changed), blank=tuple(range(1, self.par)))

    def facts(self) -> Record:
        barred = tuple(word for word in self.barred if word not in self.barred_hidden)
        ends = {"start": self.solution[0], "end": self.solution[-1]}
        return ends | {
            "link": self.link,
            "why": self.why,
            "barred": barred,
            "barred_hidden": self.barred_hidden,
        }

    @cached_property
    def id(self) -> str:
        return ladder_id(self.language, *self.headwords)

    @property
    def par(self) -> int:
        return len(self.solution) - 1

    @property
    def headwords(self) -> tuple[Word, ...]:
        return self.solution[0], self.solution[-1]

    @property
    def printed(self) -> tuple[Word, ...]:
        return self.solution

    @property
    def to_find(self) -> tuple[Word, ...]:
        return self.solution[1:-1]

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        return (len(self.solution[0]),)

    def verdict_on(self, word: Word, lexicons: Mapping[int, Lexicon]) -> str:
        if len(word) not in self.lexicon_lengths:
            return ""
        if word in self.barred:
            return BARRED
        return TAKEN if word in lexicons[len(word)].accepted else UNLISTED

    def uses(self) -> Iterator[Use]:
        return iter(self._uses)

    @cached_property
    def _uses(self) -> tuple[Use, ...]:
        """Kept, since a ladder that must rest is tried again and again."""
        words = self.solution
        trios = zip(words, words[1:], words[2:], strict=False)
        passages = [f"{a} {b} {c}" if a < c else f"{c} {b} {a}" for a, b, c in trios]
        # The longest rests lead, so that a ladder is not tried again while one of them lasts.
        uses = chain(
            zip(repeat("corridor-rest"), passages),
            zip(repeat("worn-step"), words[1:-1]),
            product(Ends.rests, self.headwords),
            zip(repeat("middle-rest"), words[1:-1]),
            zip(repeat("once-a-day"), words),
            zip(repeat("passage-rest"), passages),
        )
        return tuple(uses)


def level_slot(level: int) -> str:
    return f"ladder-{level}"


def parse_ends(edition: EditionConfig, start: str, end: str) -> tuple[Word, Word]:
    start, end = spelt(edition, start), spelt(edition, end)
    if len(start) != len(end) or start == end:
        raise InputError(f"{start} and {end} must be two words of the same length.")
    return start, end


@dataclass(frozen=True)
class Ends(Wish):
    """A pin's wish for a ladder: its start and end, and whether it may bar words."""

    columns: ClassVar[tuple[str, ...]] = ("level", "start", "end", "bar_shortcuts")
    named_by: ClassVar[tuple[str, ...]] = ("start", "end")
    rests: ClassVar[tuple[str, ...]] = ("endpoint-rest", "headword-rest")
    needs: ClassVar[str] = "a ladder's start, end and level"

    start: Word
    end: Word
    bars_shortcuts: bool = False

    @classmethod
    def parse(cls, edition: EditionConfig, row: Row) -> tuple[Self, str]:
        level = re.fullmatch(r"(\d{1,2})([.,]0*)?", row["level"])
        if row["level"] and not level:
            raise InputError(f'"{row["level"]}" is not a level. Write its number.')
        ends = parse_ends(edition, row["start"], row["end"])
        wish = cls(*ends, row.says("bar_shortcuts", default=False))
        return wish, level_slot(int(level[1])) if level else ""

    @classmethod
    def exactly(cls, puzzle: Ladder) -> Self:
        return cls(puzzle.solution[0], puzzle.solution[-1], bool(puzzle.barred))

    def cells(self) -> dict[str, str]:
        bars = "yes" if self.bars_shortcuts else ""
        return {"start": self.start, "end": self.end, "bar_shortcuts": bars}

    def is_met_by(self, puzzle: BasePuzzle) -> bool:
        has_bars = isinstance(puzzle, Ladder) and bool(puzzle.barred)
        return puzzle.headwords == self.headwords and (self.bars_shortcuts or not has_bars)

    @property
    def headwords(self) -> tuple[Word, ...]:
        return self.start, self.end
