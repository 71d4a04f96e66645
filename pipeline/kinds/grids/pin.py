"""The part of a pin that is particular to grids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import BasePuzzle, Use, Wish
from pipeline.kinds.grids.plain import goal, traces
from pipeline.kinds.grids.puzzle import Grid, path_text, planted_uses
from pipeline.kinds.grids.settings import plain_size, plantable_lengths, size_slot
from pipeline.words.marks import spelt
from pipeline.words.tiers import Word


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
    may_return: ClassVar[bool] = True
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

    @classmethod
    def rested(cls, headwords: Sequence[Word]) -> Iterator[Use]:
        return planted_uses(*headwords)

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
