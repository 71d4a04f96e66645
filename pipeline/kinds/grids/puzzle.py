"""A grid: as the calendar stores it, as a pack gives it, and as a pin asks for it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Annotated, ClassVar, Self

from pydantic import Field

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import (
    TAKEN,
    UNLISTED,
    BasePuzzle,
    Cell,
    PackedPuzzle,
    PackedWord,
    Part,
    Picture,
    Record,
    Slot,
    Use,
    Wish,
    puzzle_id,
)
from pipeline.kinds.grids.plain import goal, runs_along, traces
from pipeline.kinds.grids.rules import plain_size, plantable_lengths, size_slot
from pipeline.words.marks import spelt
from pipeline.words.tiers import Lexicon, Word

Side = Annotated[int, Field(ge=0, le=7)]
CELLS = {f"{row}{column}": (row, column) for row in range(8) for column in range(8)}


def grid_id(language: str, rows: Sequence[str]) -> str:
    return puzzle_id("grid", language, *rows)


def parse_path(path: str) -> tuple[Cell, ...]:
    """The cells of a stored path, in which "01 11" is row 0, column 1 and then row 1, column 1."""
    return tuple(map(CELLS.__getitem__, path.split()))


def path_text(cells: Sequence[Cell]) -> str:
    return " ".join(f"{row}{column}" for row, column in cells)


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
    columns: ClassVar[tuple[str, ...]] = "rows", "word", "path", "words", "difficulty", "obscurity"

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
    def par(self) -> int:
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
        return product(Planting.rests, self.headwords)


def parse_size_slot(typed: str) -> tuple[str, str]:
    """The size and the slot of "5x5", or of "5x5-2" for a day's second grid of that size."""
    turn = re.search(r"-(\d\d?)\s*$", typed)
    try:
        size = plain_size(typed[: turn.start()] if turn else typed)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    return size, size_slot(size, int(turn[1]) if turn else 1)


def _parse_rows(
    edition: EditionConfig, typed: str, size: str, word: Word
) -> tuple[tuple[str, ...], str]:
    """A grid's rows, and the winning path that spells the word in them."""
    rows = tuple(spelt(edition, row) for row in typed.strip("/").split("/"))
    if {f"{len(rows)}x{len(row)}" for row in rows} != {size}:
        raise InputError(f"{typed} is not a {size} grid.")
    for _, cells in traces(rows, [word]):
        if not goal(rows, cells[0]).isdisjoint(cells):
            return rows, path_text(cells)
    raise InputError(f"{word} does not cross the grid {typed}.")


@dataclass(frozen=True)
class Planting(Wish):
    """A pin's wish for a grid: a word to plant, and perhaps the exact rows."""

    columns: ClassVar[tuple[str, ...]] = ("size", "word", "rows")
    named_by: ClassVar[tuple[str, ...]] = ("word",)
    rests: ClassVar[tuple[str, ...]] = ("planted-rest", "headword-rest")
    needs: ClassVar[str] = "a word and a size"

    word: Word
    rows: tuple[str, ...] = ()  # Empty if any grid with the word will do.
    path: str = field(default="", compare=False)

    @classmethod
    def parse(cls, edition: EditionConfig, row: Row) -> tuple[Self, str]:
        word = spelt(edition, row["word"])
        if not row["size"]:
            return cls(word), ""
        size, slot = parse_size_slot(row["size"])
        return cls.of(edition, word, size, row["rows"]), slot

    @classmethod
    def of(cls, edition: EditionConfig, typed: str, size: str, rows: str = "") -> Self:
        """The wish for a word in a grid of this size, and in these very rows if they are given."""
        word, (fewest, most) = spelt(edition, typed), plantable_lengths(size)
        if not fewest <= len(word) <= most:
            raise InputError(
                f"{word} has {len(word)} letters; a {size} grid plants {fewest} to {most}."
            )
        return cls(word, *_parse_rows(edition, rows, size, word)) if rows else cls(word)

    @classmethod
    def exactly(cls, puzzle: Grid) -> Self:
        return cls(puzzle.word, puzzle.rows, path_text(puzzle.cells))

    def cells(self) -> dict[str, str]:
        return {"word": self.word, "rows": "/".join(self.rows)}

    @property
    def is_whole_puzzle(self) -> bool:
        return bool(self.rows)

    def is_met_by(self, puzzle: BasePuzzle) -> bool:
        return puzzle.headwords == self.headwords and self.rows in ((), puzzle.picture().rows)

    @property
    def headwords(self) -> tuple[Word, ...]:
        return (self.word,)
