"""What each stage computes for one language."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import polars as pl

from pipeline.build.store import Store
from pipeline.kinds import KINDS, makers_for
from pipeline.maker import Maker, Tables, first_broken
from pipeline.schedule.calendar import Calendar
from pipeline.words.ingest import ingest
from pipeline.words.marks import read_marks
from pipeline.words.table import word_table
from pipeline.workspace import Edition

KEPT = "kept"


class Stages:
    def __init__(self, edition: Edition, store: Store, batches: range) -> None:
        self.edition, self.store, self.batches = edition, store, batches

    def table(self, name: str) -> pl.DataFrame:
        return self.store.read(self.edition.code, name)

    @cached_property
    def words(self) -> pl.DataFrame:
        return self.table("words")

    @cached_property
    def makers(self) -> dict[str, Maker]:
        return makers_for(self.edition, self.words)

    def _judged(self, kind: str, candidates: pl.DataFrame) -> pl.DataFrame:
        slots = KINDS[kind].slots(self.edition.rules)
        return candidates.with_columns(self.makers[kind].rejections(candidates, slots))

    def ingest(self) -> Tables:
        return ingest(self.edition)

    def filter(self) -> Tables:
        marks = read_marks(self.edition)
        return word_table(
            self.table("entries"), self.table("unlisted"), self.edition.language, marks
        )

    def _each_kind(self, work: Callable[[str, Maker], Tables]) -> list[Tables]:
        """The kinds side by side, so that a run for one language also uses two cores."""
        with ThreadPoolExecutor() as threads:
            return list(threads.map(work, self.makers, self.makers.values()))

    def _tables(self, work: Callable[[str, Maker], Tables]) -> Tables:
        return {name: table for tables in self._each_kind(work) for name, table in tables.items()}

    def graph(self) -> Tables:
        return self._tables(lambda _, maker: maker.statistics())

    def sample(self) -> Tables:
        return self._tables(lambda kind, maker: {f"sampled_{kind}": maker.sample(self.batches)})

    def _solve(self, kind: str, maker: Maker) -> Tables:
        return {f"solved_{kind}": self._judged(kind, maker.solve(self.table(f"sampled_{kind}")))}

    def solve(self) -> Tables:
        return self._tables(self._solve)

    def _score(self, kind: str, maker: Maker) -> Tables:
        solved = self.table(f"solved_{kind}")
        scored = self._judged(kind, maker.score(solved.filter(pl.col("rejection").is_null())))
        fits = [
            pl.when(first_broken(maker.rules(slot), scored).is_null()).then(pl.lit(slot.name))
            for slot in KINDS[kind].slots(self.edition.rules)
        ]
        scored = scored.with_columns(
            id=pl.Series(maker.ids(scored), dtype=pl.String),
            slots=pl.concat_list(*fits, pl.lit(None, pl.String)).list.drop_nulls(),
        )
        outcomes = pl.concat(
            [solved["rejection"].drop_nulls(), scored["rejection"].fill_null(KEPT)]
        )
        counts = outcomes.rename("outcome").value_counts(name="candidates").sort("outcome")
        return {kind: scored, "funnel": counts.select(pl.lit(kind).alias("kind"), pl.all())}

    def score(self) -> Tables:
        results = self._each_kind(self._score)
        funnel = pl.concat([tables.pop("funnel") for tables in results])
        return {name: t for tables in results for name, t in tables.items()} | {"funnel": funnel}


def calendar_table(calendar: Calendar) -> pl.DataFrame:
    """The calendar as a table, for reviewers' queries."""
    rows = [
        (
            when,
            slot,
            p.kind,
            p.id,
            str(p),
            " ".join(p.solution),
            p.par,
            p.difficulty,
            p.obscurity,
            entry.theme,
        )
        for when, slot, entry in calendar.entries()
        for p in [entry.puzzle]
    ]
    names = "date slot kind id puzzle solution par difficulty obscurity theme"
    return pl.DataFrame(rows, names.split(), orient="row")
