"""The bridge to the compiled grid searches: words, grids and paths to arrays, and back."""

from functools import cache

import numpy as np
import polars as pl

from pipeline.kinds.grids import search
from pipeline.kinds.grids.puzzle import path_text
from pipeline.kinds.grids.search import Codes, Ints, Points
from pipeline.words.tiers import FAMILIAR_TIERS, Tier

BAG_SIZE = 2000
USUAL_TRACES = 200  # Room for each grid's traces. If they need more, the search is repeated.


@cache
def board_of(height: int, width: int) -> Ints:
    """For each cell, its four neighbours and the bit masks of its goal, row and column."""
    cells = np.arange(height * width, dtype=np.int64).reshape(height, width)
    padded = np.pad(cells, 1, mode="edge")
    sides = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    rows, columns = (np.bitwise_or.reduce(1 << cells, axis, keepdims=True) for axis in (1, 0))
    goals = np.zeros_like(cells)
    for near, far in ((0, -1), (-1, 0)):
        goals[near] |= rows[far]
        goals[:, near] |= columns[:, far]
    return np.stack(np.broadcast_arrays(*sides, goals, rows, columns), -1).reshape(cells.size, -1)


def _dice(seeds: Ints) -> Ints:
    """The starting state of the searches' random number generator, one for each seed."""
    return np.array(seeds % (search.PRIME - 1) + 1, np.int64).reshape(-1, 1)


def _points(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _padded(values: Codes | Ints, lengths: pl.Series) -> Ints:
    """Cut the values into rows of these lengths, and pad the rows with -1."""
    is_used = np.arange(max(lengths, default=0)) < lengths.to_numpy()[:, None]
    rows = np.full(is_used.shape, -1, np.int64)
    rows[is_used] = values
    return rows


def paths_of(written: pl.Series, width: int) -> Ints:
    """Stored paths, such as "01 11", as rows of cells."""
    digits = np.frombuffer("".join(written).replace(" ", "").encode(), np.uint8) - np.int64(
        ord("0")
    )
    return _padded(digits[::2] * width + digits[1::2], (written.str.len_bytes() + 1) // 3)


def written_paths(paths: Ints, width: int) -> pl.Series:
    names = [path_text([divmod(cell, width)]) for cell in range(search.MAX_CELLS)]
    return pl.Series([" ".join(names[c] for c in path if c >= 0) for path in paths.tolist()])


class Speller:
    """An edition's words in a flat trie, and the compiled searches that use it.

    The trie holds the slurs too, so that they can be kept out of grids.
    """

    def __init__(self, words: pl.DataFrame, alphabet: str) -> None:
        # Letters are numbered in code point order, which is the order of the sorted words.
        self.points = np.array(sorted(map(ord, alphabet)), "<u4")
        self.numbers = np.zeros(self.points[-1] + 1, np.uint8)
        self.numbers[self.points] = range(len(alphabet))
        tier, self.words = pl.col("tier"), words["word"]
        tags = words.select(
            pl.int_range(pl.len()) * 2**search.FLAG_BITS
            + (tier != Tier.BLOCKED) * search.ACCEPTED
            + tier.is_in(FAMILIAR_TIERS) * search.FAMILIAR
            + pl.col("offensive") * search.OFFENSIVE
        ).to_series()
        text = _points(self.words.str.join("")[0])
        offsets = np.concatenate([[0], np.cumsum(words["length"].to_numpy(), dtype=np.int64)])
        nodes = np.empty((len(text) + 1, 3), np.int64)
        self.trie = nodes[: search.build_trie(text, self.numbers, offsets, np.array(tags), nodes)]
        familiar = self.words.filter(words["tier"].is_in(FAMILIAR_TIERS)).str.join("")[0]
        counts = np.bincount(self.encode(familiar), minlength=len(alphabet)) + 1
        # Letters in the proportions of the familiar words, to draw from as from a bag of tiles.
        self.bag = np.repeat(
            np.arange(len(alphabet), dtype=np.int64), counts * BAG_SIZE // counts.sum()
        )

    def encode(self, text: str) -> Codes:
        return self.numbers.take(_points(text), mode="clip")

    def grids(self, rows: pl.Series) -> Ints:
        """Encode grids of one size, written as "abc/def/ghi", as rows of letter numbers."""
        letters = self.encode("".join(rows).replace("/", ""))
        return letters.reshape(len(rows), -1).astype(np.int64)

    def rows(self, grids: Ints, width: int) -> list[str]:
        """Decode grids back into "abc/def/ghi"."""
        lines = self.points[grids].reshape(len(grids), -1, width).view(f"<U{width}")[..., 0]
        return ["/".join(grid) for grid in lines.tolist()]

    def design(self, board: Ints, words: pl.Series, seeds: Ints) -> tuple[Ints, Ints]:
        """A grid for each word, and the word's path in it: all -1s if it could not be planted."""
        spelt = _padded(self.encode("".join(words)), words.str.len_chars())
        grids, paths = np.zeros((len(words), len(board)), np.int64), np.full_like(spelt, -1)
        room, dice = search.new_room(), _dice(seeds)
        search.design(self.trie, board, room, self.bag, spelt, dice, grids, paths)
        return grids, paths

    def steered(self, board: Ints, grids: Ints, paths: Ints, wanted: Ints, seeds: Ints) -> Ints:
        """Change the grids' letters in place, to gain or lose the `wanted` number of lures."""
        room, dice = search.new_room(), _dice(seeds)
        search.steer(self.trie, board, room, self.bag, wanted, dice, grids, paths)
        return grids

    def solve(self, board: Ints, grids: Ints, paths: Ints, limits: Ints) -> tuple[Ints, Ints]:
        """Solve the grids. Returns a row of FACTS for each, and the tags of all their traces."""
        facts, needed = (
            np.empty((len(grids), len(search.FACTS)), np.int64),
            USUAL_TRACES * len(grids),
        )
        while True:
            tags = np.empty(needed, np.int64)
            search.solve(self.trie, board, search.new_room(), grids, paths, limits, facts, tags)
            if (needed := facts[:, 1].clip(0).sum()) <= len(tags):
                return facts, tags[:needed]
