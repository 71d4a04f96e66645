"""A finished ladder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

from pydantic import Field

from pipeline.kinds.base import (
    Count,
    PackedPuzzle,
    PackedWord,
    Par,
    Picture,
    Puzzle,
    Record,
    Use,
    puzzle_id,
)
from pipeline.words.lexicon import Lexicon
from pipeline.words.tiers import Word


def ladder_id(language: str, start: Word, end: Word) -> str:
    return puzzle_id("ladder", language, *sorted([start, end]))


class PackedLadder(PackedPuzzle):
    level: Count
    start: PackedWord
    end: PackedWord
    solution: list[PackedWord] = Field(min_length=2)
    lexicon: str = Field(pattern=r"^lexicons/[0-9a-f]+\.json$")


@dataclass(frozen=True)
class Ladder(Puzzle):
    kind: ClassVar[str] = "ladders"

    language: str
    solution: tuple[Word, ...]
    difficulty: int
    obscurity: int

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self:
        solution = tuple(record["solution"].split())
        return cls(language, solution, record["difficulty"], record["obscurity"])

    def record(self) -> Record:
        solution = " ".join(self.solution)
        return {"solution": solution, "difficulty": self.difficulty, "obscurity": self.obscurity}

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
        }

    def picture(self) -> Picture:
        changed = (
            (row, column)
            for row, (above, word) in enumerate(pairwise(self.solution), 1)
            for column in range(len(word))
            if word[column] != above[column]
        )
        return Picture(self.solution, tuple(changed), blank=tuple(range(1, self.par)))

    def facts(self) -> Record:
        return {"start": self.solution[0], "end": self.solution[-1]}

    @cached_property
    def id(self) -> str:
        return ladder_id(self.language, *self.headwords)

    @property
    def par(self) -> Par:
        return len(self.solution) - 1

    @property
    def headwords(self) -> tuple[Word, ...]:
        return self.solution[0], self.solution[-1]

    @property
    def printed(self) -> tuple[Word, ...]:
        return self.solution

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        return (len(self.solution[0]),)

    def uses(self) -> Iterator[Use]:
        yield from (("endpoint-rest", word) for word in self.headwords)
        yield from (("middle-rest", word) for word in self.solution[1:-1])
        yield from (("once-a-day", word) for word in self.solution)
        for first in range(len(self.solution) - 2):
            passage = self.solution[first : first + 3]
            yield "passage-rest", " ".join(min(passage, passage[::-1]))
