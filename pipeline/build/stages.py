"""What each stage computes for one language."""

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
    def makers(self) -> dict[str, Maker]:
        return makers_for(self.edition, self.table("words"))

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

    def graph(self) -> Tables:
        return {name: t for maker in self.makers.values() for name, t in maker.statistics().items()}

    def sample(self) -> Tables:
        return {
            f"sampled_{kind}": maker.sample(self.batches) for kind, maker in self.makers.items()
        }

    def solve(self) -> Tables:
        return {
            f"solved_{kind}": self._judged(kind, maker.solve(self.table(f"sampled_{kind}")))
            for kind, maker in self.makers.items()
        }

    def score(self) -> Tables:
        tables, funnel = {}, []
        for kind, maker in self.makers.items():
            solved = self.table(f"solved_{kind}")
            scored = self._judged(kind, maker.score(solved.filter(pl.col("rejection").is_null())))
            ids = [maker.puzzle(row).id for row in scored.iter_rows(named=True)]
            slots = KINDS[kind].slots(self.edition.rules)
            fits = [
                pl.when(first_broken(maker.rules(slot), scored).is_null()).then(pl.lit(slot.name))
                for slot in slots
            ]
            tables[kind] = scored.with_columns(
                id=pl.Series(ids, dtype=pl.String),
                slots=pl.concat_list(*fits, pl.lit(None, pl.String)).list.drop_nulls(),
            )
            outcomes = pl.concat(
                [solved["rejection"].drop_nulls(), scored["rejection"].fill_null(KEPT)]
            )
            counts = outcomes.rename("outcome").value_counts(name="candidates")
            funnel.append(counts.with_columns(kind=pl.lit(kind)).sort("outcome"))
        return tables | {"funnel": pl.concat(funnel).select("kind", "outcome", "candidates")}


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
