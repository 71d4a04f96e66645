"""Making grids: plant a word, repair the grid until it is fair, then adjust its difficulty."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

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
PLANS = {"word": pl.String, "seed": pl.Int64}
DESIGNS = PLANS | {
    "size": pl.String,
    "easiest": pl.Int64,  # The difficulty band of the slot that it is designed for.
    "hardest": pl.Int64,
    "rows": pl.String,
    "path": pl.String,
}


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


def _design(speller: Speller, slot: Slot, seeded: Sequence[tuple[Word, int]]) -> pl.DataFrame:
    (height, width), plans = parse_size(slot.size), pl.DataFrame(seeded, PLANS, orient="row")
    grids, paths = speller.design(board_of(height, width), plans["word"], plans["seed"])
    return plans.with_columns(
        size=pl.lit(slot.size),
        easiest=pl.lit(slot.difficulty[0], pl.Int64),
        hardest=pl.lit(slot.difficulty[1], pl.Int64),
        rows=pl.Series(speller.rows(grids, width)),
        path=written_paths(paths, width),
    )


class GridMaker(Maker):
    script = Path(__file__).with_name("score.sql")

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.words, self.edition.language.alphabet)

    @cached_property
    def settings(self) -> GridSettings:
        return GridSettings.of(self.edition.rules)

    def _word_facts(self, words: pl.Series) -> pl.DataFrame:
        known = rows_of(self.words, words)["word", "tier", "obscurity", "picture"]
        return (
            words.to_frame("word")
            .join(known, "word", "left", maintain_order="left")
            .select(
                pl.col("tier").fill_null(NO_WORD),
                pl.col("picture").fill_null(0),
                word_obscurity=pl.col("obscurity").fill_null(100),
            )
        )

    def planted(self, slot: Slot, plans: Sequence[tuple[Word, int]]) -> pl.DataFrame:
        return self.score(self.solve(_design(self.speller, slot, plans)))

    def _solve_size(self, size: str, designs: pl.DataFrame) -> pl.DataFrame:
        speller, (height, width) = self.speller, parse_size(size)
        paths = paths_of(designs["path"], width)
        lengths: Ints = designs["word"].str.len_chars().to_numpy().astype(np.int64)
        grids = speller.grids(designs["rows"]) if designs.height else np.empty((0, 0), np.int64)
        facts, tags = speller.solve(board_of(height, width), grids, paths, lengths)
        rival, traces, decoys, false_starts, crossings, chains = facts.T
        owners = np.repeat(np.arange(designs.height), traces.clip(0))
        planted = speller.words.search_sorted(designs["word"]).to_numpy()
        retraces = owners[tags >> search.FLAG_BITS == planted[owners]]
        listed = _listed(speller.words, owners, tags)
        return (
            designs.with_columns(
                grid=np.arange(designs.height),
                length=lengths,
                par=np.where(rival > 0, rival, lengths),
                rivalled=rival > 0,
                crowded=traces < 0,
                own_traces=np.bincount(retraces, minlength=designs.height),
                turns=_turns(paths),
                decoys=decoys,
                false_starts=false_starts,
                crossings=crossings + 1,
                chains=chains,
            )
            .join(listed, "grid", "left")
            .with_columns(pl.col("words", "offensive", "inside").fill_null(""))
            .drop("grid")
        )

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        facts = self._word_facts(candidates["word"])
        return by_group(candidates.with_columns(facts), "size", self._solve_size, "3x3")

    def _steer(self, size: str, designs: pl.DataFrame) -> pl.DataFrame:
        speller, (height, width) = self.speller, parse_size(size)
        grids, paths = speller.grids(designs["rows"]), paths_of(designs["path"], width)
        speller.steer(board_of(height, width), grids, paths, designs["wanted"], designs["dice"])
        return designs.with_columns(rows=pl.Series(speller.rows(grids, width)))

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        """Score the grids. One outside its slot's difficulty gets other letters and a new score."""
        weights = self.settings.weights.model_dump()
        low, high, seed = pl.col("easiest"), pl.col("hardest"), pl.col("seed")
        in_band = pl.col("difficulty").is_between(low, high)
        # Aiming at a point of its own inside the band keeps grids from piling up at the edge.
        wanted = low + (high - low) * (1 + seed % 7) // 8 - pl.col("difficulty")
        settled, latest = [], self.scored(solved.with_row_index("order"), weights)
        for turn in range(1, STEERING_ROUNDS + 1):
            if (astray := latest.filter(~in_band)).is_empty():
                break
            settled.append(latest.filter(in_band))
            aimed = astray.select("order", *DESIGNS, wanted=wanted, dice=seed ^ turn)
            steered = by_group(aimed, "size", self._steer, "").drop("wanted", "dice")
            latest = self.scored(self.solve(steered), weights)
        grids = pl.concat([*settled, latest], how="diagonal").sort("order").drop("order")
        ids = [grid_id(self.edition.code, rows.split("/")) for rows in grids["rows"]]
        return grids.with_columns(id=pl.Series(ids, dtype=pl.String))

    def _several(
        self, slot: Slot, words: Sequence[Word], count: int, *name: object
    ) -> pl.DataFrame:
        """Design `count` grids for each word. `name` seeds them."""
        plans = [(w, seed_of(*name, slot.name, w, n)) for w in words for n in range(count)]
        return _design(self.speller, slot, plans)

    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        wish = pin.wish
        if isinstance(wish, Planting) and wish.rows:
            given = {"word": wish.word, "rows": "/".join(wish.rows), "path": wish.path, "seed": 0}
            # With every difficulty in its band, no letter is steered.
            designs = pl.DataFrame(
                [given | {"size": slot.size, "easiest": 0, "hardest": 100}], DESIGNS
            )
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
        solved = self.solve(
            stored.with_columns(size=pl.format("{}x{}", rows.len(), rows.first().str.len_chars()))
        )
        foreign = ~pl.col("rows").str.contains(f"^[{self.edition.language.alphabet}/]+$")
        return self.scored(solved, self.settings.weights.model_dump()).with_columns(
            *stored["difficulty", "obscurity"],
            tier=pl.when(foreign)
            .then(pl.lit("in a grid with letters outside the alphabet"))
            .otherwise("tier"),
        )
