"""What a pin says of a grid."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import Wish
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


@dataclass(frozen=True)
class Planting(Wish):
    columns: ClassVar[tuple[str, ...]] = ("size", "word")
    needs: ClassVar[str] = "a word and a size"
    is_whole_puzzle: ClassVar[bool] = False

    word: Word

    @classmethod
    def parse(cls, edition: EditionConfig, row: Row) -> tuple[Self, str]:
        word = spelt(edition, row["word"])
        if not row["size"]:
            return cls(word), ""
        size, slot = parse_size_slot(row["size"])
        fewest, most = plantable_lengths(size)
        if not fewest <= len(word) <= most:
            raise InputError(
                f"{word} has {len(word)} letters; a {size} grid plants {fewest} to {most}."
            )
        return cls(word), slot

    def cells(self) -> dict[str, str]:
        return {"word": self.word}

    @property
    def headwords(self) -> tuple[Word, ...]:
        return (self.word,)
