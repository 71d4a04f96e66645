"""A finished grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from pipeline.config.day import DayRules
from pipeline.grids.plain import Cell, traces
from pipeline.puzzle import Lexicons, Par, Record, Slot, Use, puzzle_id, record_words
from pipeline.words.tiers import Word


def grid_id(language: str, rows: Sequence[str]) -> str:
    return puzzle_id("grid", language, *rows)


def size_slot(size: str) -> str:
    return f"grid-{size}"


def cells_of(path: str) -> tuple[Cell, ...]:
    """The cells of a stored path, in which "01 11" is row 0, column 1 and then row 1, column 1."""
    return tuple((int(row), int(column)) for row, column in map(tuple, path.split()))


@dataclass(frozen=True)
class Grid:
    kind: ClassVar[str] = "grids"

    language: str
    rows: tuple[str, ...]
    word: Word
    cells: tuple[Cell, ...]
    traceable: tuple[Word, ...]
    difficulty: int
    obscurity: int

    @staticmethod
    def slots(rules: DayRules) -> list[Slot]:
        slots: list[Slot] = []
        for index, grid in enumerate(rules.grids.slots):
            earlier = sum(slot.size == grid.size for slot in slots)
            name = size_slot(grid.size) + (f"-{earlier + 1}" if earlier else "")
            setting = f"grids.slots[{index}]"
            slots.append(Slot(name, Grid.kind, setting, grid.par, grid.difficulty, size=grid.size))
        return slots

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self:
        return cls(
            language,
            tuple(record["rows"].split("/")),
            record["word"],
            cells_of(record["path"]),
            record_words(record, "words"),
            record["difficulty"],
            record["obscurity"],
        )

    @cached_property
    def id(self) -> str:
        return grid_id(self.language, self.rows)

    @property
    def par(self) -> Par:
        return len(self.word)

    @property
    def headwords(self) -> tuple[Word, ...]:
        return (self.word,)

    @property
    def solution(self) -> tuple[Word, ...]:
        return (self.word,)

    @property
    def lexicon_lengths(self) -> tuple[int, ...]:
        return ()

    def shows(self, words: Sequence[Word]) -> set[Word]:
        return {trace.word for trace in traces(self.rows, words)}

    def uses(self) -> Iterator[Use]:
        yield "planted-rest", self.word

    def record(self) -> Record:
        return {
            "word": self.word,
            "rows": "/".join(self.rows),
            "path": " ".join(f"{row}{column}" for row, column in self.cells),
            "difficulty": self.difficulty,
            "obscurity": self.obscurity,
            "words": " ".join(self.traceable),
        }

    def packed(self, slot: str, lexicons: Lexicons) -> Record:
        return {
            "id": self.id,
            "size": f"{len(self.rows)}x{len(self.rows[0])}",
            "rows": list(self.rows),
            "par": self.par,
            "solution": {"words": [self.word], "cells": [list(cell) for cell in self.cells]},
            "words": list(self.traceable),
            "difficulty": self.difficulty,
            "obscurity": self.obscurity,
        }

    def __str__(self) -> str:
        return self.word
