"""Making grids: plant a word, repair the grid until it is fair, then adjust its difficulty."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds.base import BasePuzzle, Pin, Slot
from pipeline.kinds.grids import search
from pipeline.kinds.grids.arrays import Speller, board_of, paths_of, written_paths
from pipeline.kinds.grids.pin import Planting
from pipeline.kinds.grids.puzzle import grid_id
from pipeline.kinds.grids.search import Ints
from pipeline.kinds.grids.settings import GridSettings, parse_size, plantable_lengths
from pipeline.kinds.maker import Maker, by_group
from pipeline.kinds.rules import NO_WORD
from pipeline.words.families import rows_of
from pipeline.words.tiers import Word

STEERING_ROUNDS = 3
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
