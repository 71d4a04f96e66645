"""Words, grids and paths as the arrays that the compiled searches take."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from pipeline.kinds.grids import search
from pipeline.kinds.grids.search import Board, Codes, Ints
from pipeline.words.tiers import FAMILIAR_TIERS, Tier

BAG_SIZE = 2000


@cache
def board_of(height: int, width: int) -> Board:
    cells = np.arange(height * width).reshape(height, width)
    padded = np.pad(cells, 1, constant_values=-1)
    sides = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    bits = np.int64(1) << cells.astype(np.int64)
    rows, columns = np.bitwise_or.reduce(bits, axis=1), np.bitwise_or.reduce(bits, axis=0)
    goals = np.zeros((height, width), np.int64)
    for near, far in ((0, -1), (-1, 0)):
        goals[near] |= rows[far]
        goals[:, near] |= columns[far]
    around = np.stack(sides, axis=-1).reshape(-1, 4).astype(np.int64)
    return around, goals.ravel(), np.concatenate([rows, columns])


def padded_rows(rows: Sequence[Sequence[int]]) -> Ints:
    """Rows of different lengths as one array, filled out with -1."""
    array = np.full((len(rows), max(map(len, rows), default=0)), -1, np.int64)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return array


class Speller:
    """One language's words in a flat trie. It holds the slurs too, to keep them out of grids."""

    def __init__(self, words: pl.DataFrame, alphabet: str) -> None:
        # Letters are numbered in code point order, which is the order of the sorted words.
        self.points = np.array(sorted(map(ord, alphabet)), "<u4")
        self.numbers = np.zeros(self.points[-1] + 1, np.uint8)
        self.numbers[self.points] = range(len(alphabet))
        tier = pl.col("tier")
        self.words = words.select(
            "word",
            "length",
            flags=(tier != Tier.BLOCKED) * search.ACCEPTED
            + tier.is_in(FAMILIAR_TIERS) * search.FAMILIAR
            + pl.col("offensive") * search.OFFENSIVE,
        )
        offsets = np.concatenate([[0], np.cumsum(words["length"].to_numpy(), dtype=np.int64)])
        nodes = search.build_trie(self.encode(words["word"].str.join("")[0]), offsets)
        self.trie = nodes, self.words["flags"].to_numpy().astype(np.uint8)
        familiar = words.filter(tier.is_in(FAMILIAR_TIERS))["word"].str.join("")[0]
        counts = np.bincount(self.encode(familiar), minlength=len(alphabet)) + 1
        # Letters in the proportions of the familiar words, to draw from as from a bag of tiles.
        self.bag = np.repeat(
            np.arange(len(alphabet), dtype=np.int64), counts * BAG_SIZE // counts.sum()
        )

    def encode(self, text: str) -> Codes:
        return self.numbers.take(np.frombuffer(text.encode("utf-32-le"), "<u4"), mode="clip")

    def grids(self, rows: pl.Series) -> Ints:
        """Grids of one size, written as "abc/def/ghi"."""
        letters = self.encode("".join(rows).replace("/", ""))
        return letters.reshape(len(rows), -1).astype(np.int64)

    def rows(self, grids: Ints, width: int) -> list[str]:
        lines = self.points[grids].reshape(len(grids), -1, width).view(f"<U{width}")[..., 0]
        return ["/".join(grid) for grid in lines.tolist()]
