"""Making grids: plant a word, repair the grid until it is fair, then adjust its difficulty."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds.base import BasePuzzle, Pin, Slot
from pipeline.kinds.grids import search
from pipeline.kinds.grids.puzzle import Planting, grid_id, path_text
from pipeline.kinds.grids.rules import GridSettings, parse_size, plantable_lengths
from pipeline.kinds.grids.search import Codes, Ints, Points
from pipeline.kinds.maker import Maker, by_group
from pipeline.kinds.rules import NO_WORD
from pipeline.words.families import rows_of
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word

BAG_SIZE = 2000
USUAL_TRACES = 200  # Room for each grid's traces. If they need more, the search is repeated.


@cache
def board_of(height: int, width: int) -> Ints:
    """For each cell, its four neighbours and bit masks of its goal, row, column and those four."""
    cells = np.arange(height * width, dtype=np.int64).reshape(height, width)
    padded = np.pad(cells, 1, mode="edge")
    sides = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    rows, columns = (np.bitwise_or.reduce(1 << cells, axis, keepdims=True) for axis in (1, 0))
    goals = np.zeros_like(cells)
    for near, far in ((0, -1), (-1, 0)):
        goals[near] |= rows[far]
        goals[:, near] |= columns[:, far]
    masks = goals, rows, columns, np.bitwise_or.reduce(1 << np.array(sides))
    return np.stack(np.broadcast_arrays(*sides, *masks), -1).reshape(cells.size, -1)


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
    digits = _points("".join(written).replace(" ", "")) - np.int64(ord("0"))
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
        facts = np.empty((len(grids), len(search.FACTS)), np.int64)
        needed = USUAL_TRACES * len(grids)
        while True:
            tags = np.empty(needed, np.int64)
            search.solve(self.trie, board, search.new_room(), grids, paths, limits, facts, tags)
            if (needed := facts[:, 1].clip(0).sum()) <= len(tags):
                return facts, tags[:needed]


STEERING_ROUNDS = 2
DESIGNS_PER_PIN, DESIGNS_PER_WORD, FEW_DESIGNS = 48, 12, 1
DESIGNS = dict.fromkeys(("word", "size", "rows", "path"), pl.String)


def _turns(paths: Ints) -> Ints:
    """How many times each path changes direction."""
    bends = np.diff(paths, 2) != 0
    return np.array((bends & (paths[:, 2:] >= 0)).sum(axis=1), np.int64)


def _listed(words: pl.Series, grids: Ints, tags: Ints) -> pl.DataFrame:
    """Each grid's traced words, as the columns `words`, `offensive` and `inside`.

    `inside` has the offensive words that can be traced only along the planted path.
    """
    tag, word = pl.col("tag"), pl.col("word")
    offensive, inside = tag & search.OFFENSIVE > 0, tag & search.INSIDE > 0
    # A word's first tag is kept. Sorted, that is one without INSIDE if the word has such a trace.
    found = pl.DataFrame({"grid": grids, "tag": tags}).sort("grid", "tag")
    number = tag // 2**search.FLAG_BITS
    found = found.filter((number.diff() != 0).fill_null(True) | (pl.col("grid").diff() != 0))
    return (
        found.with_columns(word=words[found.select(number).to_series()])
        .group_by("grid")
        .agg(
            words=word.filter(tag & search.ACCEPTED > 0, ~offensive).str.join(" "),
            offensive=word.filter(offensive, ~inside).str.join(" and "),
            inside=word.filter(offensive, inside).str.join(" and "),
        )
    )


class GridMaker(Maker):
    script = Path(__file__).with_name("score.sql")

    def __init__(self, edition: EditionConfig, words: pl.DataFrame) -> None:
        super().__init__(edition, words)
        self.weights = GridSettings.of(edition.rules).weights.model_dump()

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.words, self.edition.language.alphabet)

    def _with_word_facts(self, designs: pl.DataFrame) -> pl.DataFrame:
        known = rows_of(self.words["word", "tier", "obscurity", "picture"], designs["word"])
        known = known.rename({"obscurity": "word_obscurity"})
        return designs.join(known, "word", "left", maintain_order="left").with_columns(
            pl.col("tier").fill_null(NO_WORD),
            pl.col("picture").fill_null(0),
            pl.col("word_obscurity").fill_null(100),
        )

    def _measured(
        self, designs: pl.DataFrame, board: Ints, grids: Ints, paths: Ints
    ) -> tuple[pl.DataFrame, Ints]:
        """The designs with all that their scores need, and the tags of their traces."""
        lengths: Ints = designs["word"].str.len_chars().to_numpy().astype(np.int64)
        facts, tags = self.speller.solve(board, grids, paths, lengths)
        counts = pl.DataFrame(facts, search.FACTS, orient="row")
        return designs.with_columns(*counts, length=lengths, turns=_turns(paths)), tags

    def _designed(self, slot: Slot, plans: Sequence[tuple[Word, int]]) -> pl.DataFrame:
        """A grid for each word and seed. One outside the slot's difficulty gets other letters."""
        speller, (low, high), (height, width) = self.speller, slot.difficulty, parse_size(slot.size)
        words = pl.Series("word", [word for word, _ in plans])
        seeds, board = np.array([seed for _, seed in plans]), board_of(height, width)
        grids, paths = speller.design(board, words, seeds)
        # Aiming at a point of its own inside the band keeps grids from piling up at the edge.
        aims = low + (high - low) * (1 + seeds % 7) // 8
        designs, at = self._with_word_facts(words.to_frame()), np.arange(len(plans))
        for turn in range(1, STEERING_ROUNDS + 1):
            measured, _ = self._measured(designs[at], board, grids[at], paths[at])
            difficulty = self.scored(measured)["difficulty"].to_numpy()
            is_astray = (difficulty < low) | (difficulty > high)
            at, wanted = at[is_astray], (aims[at] - difficulty)[is_astray]
            if not len(at):
                break
            grids[at] = speller.steered(board, grids[at], paths[at], wanted, seeds[at] ^ turn)
        rows, written = pl.Series(speller.rows(grids, width)), written_paths(paths, width)
        return words.to_frame().with_columns(size=pl.lit(slot.size), rows=rows, path=written)

    def planted(self, slot: Slot, plans: Sequence[tuple[Word, int]]) -> pl.DataFrame:
        return self.score(self.solve(self._designed(slot, plans)))

    def _solve_size(self, size: str, designs: pl.DataFrame) -> pl.DataFrame:
        speller, (height, width) = self.speller, parse_size(size)
        grids = speller.grids(designs["rows"]) if designs.height else np.empty((0, 0), np.int64)
        paths = paths_of(designs["path"], width)
        solved, tags = self._measured(designs, board_of(height, width), grids, paths)
        owners = np.repeat(np.arange(designs.height), solved["traces"].clip(0))
        planted = speller.words.search_sorted(designs["word"]).to_numpy()
        retraces = owners[tags >> search.FLAG_BITS == planted[owners]]
        rival = pl.col("rival")
        return (
            solved.with_columns(
                grid=np.arange(designs.height),
                par=pl.when(rival > 0).then(rival).otherwise("length"),
                own_traces=np.bincount(retraces, minlength=designs.height),
            )
            .join(_listed(speller.words, owners, tags), "grid", "left", maintain_order="left")
            .with_columns(pl.col("words", "offensive", "inside").fill_null(""))
            .drop("grid")
        )

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return by_group(self._with_word_facts(candidates), "size", self._solve_size, "3x3")

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        ids = [grid_id(self.edition.code, rows.split("/")) for rows in solved["rows"].to_list()]
        return self.scored(solved).with_columns(id=pl.Series(ids, dtype=pl.String))

    def _several(
        self, slot: Slot, words: Sequence[Word], count: int, *name: object
    ) -> pl.DataFrame:
        """Design `count` grids for each word. `name` seeds them."""
        plans = [(w, seed_of(*name, slot.name, w, n)) for w in words for n in range(count)]
        return self._designed(slot, plans)

    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        if isinstance(wish := pin.wish, Planting) and wish.rows:
            designs = pl.DataFrame([wish.cells() | {"size": slot.size, "path": wish.path}])
        else:
            # No secret seeds these, so a pin that was taken stays possible after a restart.
            designs = self._several(slot, wish.headwords, DESIGNS_PER_PIN, "pin", pin.day)
        return self.score(self.solve(designs))

    def around(
        self, words: Sequence[Word], slots: Sequence[Slot], salt: str, is_thorough: bool
    ) -> pl.DataFrame:
        designs = [pl.DataFrame(schema=DESIGNS)]
        count = DESIGNS_PER_WORD if is_thorough else FEW_DESIGNS
        for slot in slots:
            fewest, most = plantable_lengths(slot.size)
            if fitting := [word for word in words if fewest <= len(word) <= most]:
                designs.append(self._several(slot, fitting, count, salt))
        return self.score(self.solve(pl.concat(designs)))

    def recheck(self, puzzles: Sequence[BasePuzzle]) -> pl.DataFrame:
        stored = pl.DataFrame([puzzle.record() for puzzle in puzzles]).drop("words")
        rows = pl.col("rows").str.split("/").list
        size = pl.format("{}x{}", rows.len(), rows.first().str.len_chars())
        foreign = ~pl.col("rows").str.contains(f"^[{self.edition.language.alphabet}/]+$")
        tier = pl.when(foreign).then(pl.lit("in a grid with letters outside the alphabet"))
        scored = self.score(self.solve(stored.with_columns(size=size)))
        return scored.with_columns(*stored["difficulty", "obscurity"], tier=tier.otherwise("tier"))
