"""The interface for making a kind of puzzle: a method for each stage, and some for editors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io import sql
from pipeline.io.threads import side_by_side
from pipeline.kinds.base import BasePuzzle, Pin, Slot
from pipeline.words.tiers import Word

Tables = dict[str, pl.DataFrame]
Weights = Mapping[str, float]


def by_group(
    rows: pl.DataFrame, column: str, work: Callable[[Any, pl.DataFrame], pl.DataFrame], default: Any
) -> pl.DataFrame:
    """Apply `work` to each value of the column and its rows, and keep the rows' order.

    With no rows it gets the `default` value, so that the result has its columns.
    """
    if len(values := rows[column].unique()) <= 1:
        return work(next(iter(values), default), rows)
    groups = rows.with_row_index("position").partition_by(column)
    done = side_by_side(lambda group: work(group[column][0], group), groups)
    return pl.concat(done).sort("position").drop("position")


def warm_up() -> None:
    """Start numba and DuckDB, which every maker needs."""
    from pipeline.kinds.compiled import start_up

    start_up()
    sql.engine()


class Maker(ABC):
    """Makes one kind of puzzle from one edition's words. Candidates are rows of a table."""

    script: Path  # The SQL that scores its candidates.
    weights: Weights = {}  # The script's parameters.
    fewest_moves = pl.lit(1)  # `calibrate` rejects a solved play with fewer moves.

    def __init__(self, edition: EditionConfig, words: pl.DataFrame) -> None:
        self.edition, self.words = edition, words

    def scored(self, measured: pl.DataFrame, weights: Weights | None = None) -> pl.DataFrame:
        """The rows with `points`, which is the difficulty before rounding, and the other scores."""
        return sql.scored(self.script, measured, weights or self.weights)

    def terms(self, measured: pl.DataFrame) -> pl.DataFrame:
        """What each weight multiplies. A score is linear in them, so a weight of 1 alone tells."""
        alone = {name: dict.fromkeys(self.weights, 0.0) | {name: 1.0} for name in self.weights}
        return pl.DataFrame(
            {name: self.scored(measured, its)["points"] for name, its in alone.items()}
        )

    def graph(self, length: int) -> Tables:
        """Build the graph that the searches run on, and return tables that describe it."""
        return {}

    def sample(self, slots: Sequence[Slot], length: int) -> pl.DataFrame:
        """One pool's candidates, for a kind that has pools."""
        raise NotImplementedError

    def planted(self, slot: Slot, plans: Sequence[tuple[Word, int]]) -> pl.DataFrame:
        """A solved and scored design for each word and seed, for a kind that is planted."""
        raise NotImplementedError

    @abstractmethod
    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """The candidates with their true `par` and all else that the promises depend on."""

    @abstractmethod
    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        """The fair candidates with their `id`, `difficulty` and `obscurity`."""

    @abstractmethod
    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        """Solved and scored candidates that would fulfil the pin, best first."""

    def around(
        self, words: Sequence[Word], slots: Sequence[Slot], salt: str, is_thorough: bool
    ) -> pl.DataFrame | None:
        """Make and score candidates with one of the words as a headword, for `find` and themes.

        Unless it `is_thorough`, it makes only the likeliest few. None if the kind cannot.
        """
        return None

    def imported(self, headwords: Sequence[Sequence[Word]]) -> pl.DataFrame | None:
        """Rows for imported puzzles; None if headwords alone do not define one of this kind."""
        return None

    @abstractmethod
    def recheck(self, puzzles: Sequence[BasePuzzle]) -> pl.DataFrame:
        """Solve scheduled puzzles again with today's words. They keep their stored scores."""
