"""A finished grid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Self

from pydantic import Field

from pipeline.kinds.base import (
    TAKEN,
    UNLISTED,
    BasePuzzle,
    Cell,
    PackedPuzzle,
    PackedWord,
    Par,
    Part,
    Picture,
    Record,
    Slot,
    Use,
    puzzle_id,
)
from pipeline.kinds.grids.plain import runs_along, traces
from pipeline.words.lexicon import Lexicon
from pipeline.words.tiers import Word

Side = Annotated[int, Field(ge=0, le=7)]
CELLS = {f"{row}{column}": (row, column) for row in range(8) for column in range(8)}


def grid_id(language: str, rows: Sequence[str]) -> str:
    return puzzle_id("grid", language, *rows)


def parse_path(path: str) -> tuple[Cell, ...]:
    """The cells of a stored path, in which "01 11" is row 0, column 1 and then row 1, column 1."""
    return tuple(map(CELLS.__getitem__, path.split()))


def path_text(cells: Sequence[Cell]) -> str:
    return " ".join(f"{row}{column}" for row, column in cells)


def planted_uses(word: Word) -> Iterator[Use]:
    return ((rule, word) for rule in ("planted-rest", "headword-rest"))


class GridSolution(Part):
    words: list[PackedWord] = Field(min_length=1)
    cells: list[tuple[Side, Side]] = Field(min_length=1, description="[row, column], from 0.")


class PackedGrid(PackedPuzzle):
    size: str = Field(pattern=r"^[3-8]x[3-8]$", description="Rows by columns.")
    rows: list[PackedWord] = Field(min_length=3, max_length=8)
    solution: GridSolution
    words: list[PackedWord] = Field(
        description="The accepted words that can be traced. For checking guesses, never display."
    )


@dataclass(frozen=True)
class Grid(BasePuzzle):
    kind: ClassVar[str] = "grids"

    language: str
    rows: tuple[str, ...]
    word: Word
    cells: tuple[Cell, ...]
    listed: str  # The words that can be traced. Most of a run needs only their text.
    difficulty: int
    obscurity: int

    @classmethod
    def from_record(cls, language: str, record: Record) -> Self:
        return cls(
            language,
            tuple(record["rows"].split("/")),
            record["word"],
            parse_path(record["path"]),
            record["words"],
            record["difficulty"],
            record["obscurity"],
        )

    def record(self) -> Record:
        return {
            "word": self.word,
            "rows": "/".join(self.rows),
            "path": path_text(self.cells),
            "difficulty": self.difficulty,
            "obscurity": self.obscurity,
            "words": self.listed,
        }

    def packed(self, slot: str, lexicons: Mapping[int, Lexicon]) -> Record:
        return {
            "id": self.id,
            "size": self.size,
            "rows": list(self.rows),
            "par": self.par,
            "solution": {"words": [self.word], "cells": [list(cell) for cell in self.cells]},
            "words": self.listed.split(),
            "difficulty": self.difficulty,
            "obscurity": self.obscurity,
        }

    def picture(self) -> Picture:
        return Picture(self.rows, self.cells, is_path=True)

    def facts(self) -> Record:
        return {
            "word": self.word,
            "size": self.size,
            "rows": self.rows,
            "traceable": self.traceable,
        }

    def slot_like(self, name: str) -> Slot:
        return Slot(name, self.kind, size=self.size)

    @cached_property
    def id(self) -> str:
        return grid_id(self.language, self.rows)

    @property
    def size(self) -> str:
        return f"{len(self.rows)}x{len(self.rows[0])}"

    @property
    def par(self) -> Par:
        return len(self.word)

    @property
    def headwords(self) -> tuple[Word, ...]:
        return (self.word,)

    @property
    def traceable(self) -> tuple[Word, ...]:
        return tuple(self.listed.split())

    def shows(self, words: Sequence[Word], waived: Sequence[str] = ()) -> set[Word]:
        path = self.cells if "inside-word" in waived else ()
        return {t.word for t in traces(self.rows, words) if not runs_along(t.cells, path)}

    def verdict_on(self, word: Word, lexicons: Mapping[int, Lexicon]) -> str:
        if word in self.traceable:
            return TAKEN
        return UNLISTED if traces(self.rows, [word]) else ""

    def uses(self) -> Iterator[Use]:
        return planted_uses(self.word)
