"""Making grids: a word is planted, the grid is repaired until fair, then steered into its band."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.config.day import parse_size, plantable_lengths
from pipeline.grids import search
from pipeline.grids.arrays import Speller, board_of, padded_rows
from pipeline.grids.puzzle import Grid, cells_of, grid_id
from pipeline.grids.rules import grid_rules
from pipeline.grids.search import Ints
from pipeline.maker import NO_WORD, Maker, Rule, Tables
from pipeline.puzzle import BATCH_DAYS, Pin, Puzzle, Record, Slot
from pipeline.seeds import seed_of
from pipeline.sql import scored
from pipeline.words.tiers import Tier, Word

STEERING_ROUNDS = 3
DESIGNS_PER_PIN = 48
PLANS = {"word": pl.String, "batch": pl.Int32, "seed": pl.Int64}
DESIGNS = {
    "size": pl.String,
    "word": pl.String,
    "batch": pl.Int32,
    "rows": pl.String,
    "path": pl.String,
}


def _turns(path: Sequence[int]) -> int:
    moves = [after - before for before, after in pairwise(path) if after >= 0]
    return sum(one != other for one, other in pairwise(moves))


class GridMaker(Maker):
    @cached_property
    def speller(self) -> Speller:
        return Speller(self.words, self.edition.language.alphabet)

    def statistics(self) -> Tables:
        nodes, flags = self.speller.trie
        return {"tries": pl.DataFrame({"words": len(flags), "nodes": len(nodes)})}

    def _word_facts(self, words: pl.Series) -> pl.DataFrame:
        known = self.words.filter(pl.col("word").is_in(words.implode()))
        return (
            words.to_frame("word")
            .join(known, "word", "left", maintain_order="left")
            .select(
                pl.col("tier").fill_null(NO_WORD),
                word_obscurity=pl.col("obscurity").fill_null(100),
            )
        )

    def _score(self, features: pl.DataFrame) -> pl.DataFrame:
        weights = self.edition.rules.grids.weights.model_dump()
        return scored(Path(__file__).with_name("score.sql"), features, weights)

    def _design(self, slot: Slot, plans: pl.DataFrame) -> pl.DataFrame:
        speller, (height, width) = self.speller, parse_size(slot.size)
        trie, board, seeds = speller.trie, board_of(height, width), np.array(plans["seed"])
        words = padded_rows([speller.encode(word).tolist() for word in plans["word"]])
        lengths = (words >= 0).sum(axis=1)
        grids, paths = search.design(trie, board, speller.bag, words, lengths, seeds)
        answers = self._word_facts(plans["word"]).with_columns(
            turns=pl.Series(map(_turns, paths.tolist()))
        )
        low, high = slot.difficulty
        for turn in range(1, STEERING_ROUNDS + 1):
            facts, _ = search.solve(trie, board, grids, paths, lengths)
            features = answers.with_columns(decoys=facts[:, 2], false_starts=facts[:, 3])
            difficulty = self._score(features)["difficulty"].to_numpy().astype(np.int64)
            if not (outside := (difficulty < low) | (difficulty > high)).any():
                break
            # Aiming at a point of its own inside the band keeps grids from piling up at the edge.
            aim = low + (high - low) * (1 + seeds % 7) // 8
            search.steer(
                trie, board, speller.bag, grids, paths, (aim - difficulty) * outside, seeds ^ turn
            )
        written = [
            " ".join(f"{c // width}{c % width}" for c in p if c >= 0) for p in paths.tolist()
        ]
        return plans.with_columns(
            size=pl.lit(slot.size),
            rows=pl.Series(speller.rows(grids, width)),
            path=pl.Series(written),
        ).select(list(DESIGNS))

    def _plans(self, slot: Slot, batches: range) -> pl.DataFrame:
        """Words for each batch: every par gets its share, and each word its turn."""
        fewest, most = plantable_lengths(slot.size)
        pars = pl.col("length").is_between(max(fewest, slot.par[0]), min(most, slot.par[1]))
        featured = self.words.filter(pars, pl.col("tier") == Tier.FEATURED)
        shelves: list[list[Word]] = (
            featured.group_by("length").agg("word").sort("length")["word"].to_list()
        )
        name = self.edition.rules.seed, self.edition.code, slot.name
        demand, plans = self.edition.rules.grids.designs_per_day * BATCH_DAYS, []
        for shelf in shelves:
            shelf.sort(key=lambda word: seed_of(*name, word))
            share = -(-demand * len(shelf) // featured.height)
            for turn in range(batches.start * share, batches.stop * share):
                word = shelf[turn % len(shelf)]
                plans.append((word, turn // share, seed_of(*name, word, turn)))
        return pl.DataFrame(plans, PLANS, orient="row").sort("batch", "seed", "word")

    def sample(self, batches: range) -> pl.DataFrame:
        plans = [(slot, self._plans(slot, batches)) for slot in Grid.slots(self.edition.rules)]
        designs = [self._design(slot, words) for slot, words in plans if words.height]
        return pl.concat([pl.DataFrame(schema=DESIGNS), *designs])

    def _solve_size(self, size: str, designs: pl.DataFrame) -> pl.DataFrame:
        speller, (height, width) = self.speller, parse_size(size)
        paths = [[r * width + c for r, c in cells_of(path)] for path in designs["path"]]
        lengths: Ints = designs["word"].str.len_chars().to_numpy().astype(np.int64)
        grids = speller.grids(designs["rows"]) if designs.height else np.empty((0, 0), np.int64)
        facts, traced = search.solve(
            speller.trie, board_of(height, width), grids, padded_rows(paths), lengths
        )
        rival, traces, decoys, false_starts = facts.T
        found = speller.words[np.array(traced, np.int64)].with_columns(
            grid=np.repeat(np.arange(designs.height), traces)
        )
        word, flags = pl.col("word"), pl.col("flags")
        listed = (
            found.unique(["grid", "word"])
            .sort("grid", "word")
            .group_by("grid")
            .agg(
                words=word.filter(flags & search.ACCEPTED > 0).str.join(" "),
                offensive=word.filter(flags & search.OFFENSIVE > 0).str.join(" and "),
            )
        )
        return (
            designs.with_columns(
                *self._word_facts(designs["word"]),
                grid=np.arange(designs.height),
                length=lengths,
                par=np.where(rival > 0, rival, lengths),
                rivalled=rival > 0,
                crowded=traces == search.MAX_TRACES,
                turns=pl.Series(map(_turns, paths), dtype=pl.Int64),
                decoys=decoys,
                false_starts=false_starts,
            )
            .join(listed, "grid", "left")
            .with_columns(pl.col("words", "offensive").fill_null(""))
            .drop("grid")
        )

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        designs = candidates.with_row_index("position")
        sizes = sorted(designs["size"].unique()) or ["3x3"]
        solved = [self._solve_size(size, designs.filter(size=size)) for size in sizes]
        return pl.concat(solved).sort("position").drop("position")

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        return self._score(solved)

    def rules(self, slot: Slot) -> list[Rule]:
        return grid_rules(slot)

    def pinned(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        # The seed of the configuration is left out, so a pin that was taken stays possible.
        seeds = [seed_of("pin", pin.day, slot.name, *pin.words, n) for n in range(DESIGNS_PER_PIN)]
        plans = pl.DataFrame({"word": pin.words[0], "batch": None, "seed": seeds}, PLANS)
        return self.score(self.solve(self._design(slot, plans)))

    def recheck(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        stored = pl.DataFrame([puzzle.record() for puzzle in puzzles]).drop("words")
        rows = pl.col("rows").str.split("/").list
        solved = self.solve(
            stored.with_columns(size=pl.format("{}x{}", rows.len(), rows.first().str.len_chars()))
        )
        foreign = ~pl.col("rows").str.contains(f"^[{self.edition.language.alphabet}/]+$")
        return solved.with_columns(
            tier=pl.when(foreign)
            .then(pl.lit("in a grid with letters outside the alphabet"))
            .otherwise("tier")
        )

    def puzzle(self, candidate: Record) -> Puzzle:
        return Grid.from_record(self.edition.code, candidate)

    def ids(self, candidates: pl.DataFrame) -> list[str]:
        return [grid_id(self.edition.code, rows.split("/")) for rows in candidates["rows"]]


MAKER = GridMaker
