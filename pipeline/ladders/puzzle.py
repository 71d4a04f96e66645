"""A finished ladder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from pipeline.config.day import DayRules
from pipeline.puzzle import Lexicons, Par, Record, Slot, Use, puzzle_id, record_words
from pipeline.words.tiers import Word


def ladder_id(language: str, start: Word, end: Word) -> str:
    return puzzle_id("ladder", language, *sorted([start, end]))


def level_slot(level: int) -> str:
    return f"ladder-{level}"


@dataclass(frozen=True)
class Ladder:
    kind: ClassVar[str] = "ladders"

    language: str
    solution: tuple[Word, ...]
    difficulty: int
    obscurity: int

    @staticmethod
    def slots(rules: DayRules) -> list[Slot]:
        slots = [
            Slot(
                level_slot(level.level),
                Ladder.kind,
                f"ladders.levels[{index}]",
                level.par,
                level.difficulty,
                level=level.level,
                detour=level.detour,
            )
            for index, level in enumerate(rules.ladders.levels)
        ]
        return sorted(slots, key=lambda slot: slot.level)

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self:
        solution = record_words(record, "solution")
        return cls(language, solution, record["difficulty"], record["obscurity"])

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
    def traceable(self) -> tuple[Word, ...]:
        return self.solution

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        return (len(self.solution[0]),)

    def shows(self, words: Sequence[Word]) -> set[Word]:
        return set(self.solution).intersection(words)

    def uses(self) -> Iterator[Use]:
        yield from (("endpoint-rest", word) for word in self.headwords)
        yield from (("middle-rest", word) for word in self.solution[1:-1])
        yield from (("once-a-day", word) for word in self.solution)
        for first in range(len(self.solution) - 2):
            passage = self.solution[first : first + 3]
            yield "passage-rest", " ".join(min(passage, passage[::-1]))

    def record(self) -> Record:
        solution = " ".join(self.solution)
        return {"solution": solution, "difficulty": self.difficulty, "obscurity": self.obscurity}

    def packed(self, slot: str, lexicons: Lexicons) -> Record:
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
            "lexicon": f"lexicons/{lexicons[len(start)]}.json",
        }

    def __str__(self) -> str:
        return " → ".join(self.headwords)
