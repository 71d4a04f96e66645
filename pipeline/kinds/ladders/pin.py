"""The part of a pin that is particular to ladders."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import BasePuzzle, Use, Wish
from pipeline.kinds.ladders.puzzle import Ladder, end_uses
from pipeline.words.marks import spelt
from pipeline.words.tiers import Word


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

    @classmethod
    def rested(cls, headwords: Sequence[Word]) -> Iterator[Use]:
        return end_uses(headwords)

    def cells(self) -> dict[str, str]:
        bars = "yes" if self.bars_shortcuts else ""
        return {"start": self.start, "end": self.end, "bar_shortcuts": bars}

    def is_met_by(self, puzzle: BasePuzzle) -> bool:
        has_bars = isinstance(puzzle, Ladder) and bool(puzzle.barred)
        return puzzle.headwords == self.headwords and (self.bars_shortcuts or not has_bars)

    @property
    def headwords(self) -> tuple[Word, ...]:
        return self.start, self.end
