"""What the stages up to `score` compute. Each reads the tables of the one before."""

from collections.abc import Callable

import polars as pl

from pipeline.io.threads import side_by_side
from pipeline.kinds import KINDS
from pipeline.kinds.maker import Maker, Tables
from pipeline.kinds.rules import On, passes, rejections, rules_of
from pipeline.schedule.supply import is_linked, on_offer
from pipeline.stages.work import Work
from pipeline.words.ingest import read_sources
from pipeline.words.lists import read_list, tally
from pipeline.words.marks import read_marks
from pipeline.words.notes import word_notes
from pipeline.words.table import only_showing, word_table

KEPT = "kept"


def ingest(work: Work) -> Tables:
    return read_sources(work.edition)


def words(work: Work) -> Tables:
    language, marks = work.edition.language, read_marks(work.edition)
    table, misfits = word_table(work.table("entries"), work.table("unlisted"), language, marks)
    if language.only_words:
        listed = read_list(work.edition.raw(language.only_words), language.alphabet)
        table = only_showing(table, listed.words["word"])
    notes = word_notes(language, marks, misfits, work.table("sources"), work.table("skipped_lines"))
    return {"words": table, "skipped_words": tally(misfits), "word_notes": notes}


def _each_kind(work: Work, make: Callable[[str, Maker], Tables]) -> Tables:
    """The kinds side by side, so that a run for one edition also uses two cores."""
    makers = {kind: work.maker(kind) for kind in KINDS}
    results = side_by_side(lambda kind: make(kind, makers[kind]), KINDS)
    return {name: table for tables in results for name, table in tables.items()}


def _judged(work: Work, kind: str, candidates: pl.DataFrame, on: On) -> pl.DataFrame:
    rules = [rules_of(slot, work.edition, on) for slot in work.slots(kind)]
    return candidates.with_columns(rejections(rules, candidates))


def graph(work: Work) -> Tables:
    return _each_kind(work, lambda _, maker: maker.graph())


def sample(work: Work) -> Tables:
    def sampled(kind: str, maker: Maker) -> Tables:
        return {f"sampled_{kind}": maker.sample(work.slots(kind), work.pool_batches)}

    return _each_kind(work, sampled)


def solve(work: Work) -> Tables:
    drawn = {kind: work.table(f"sampled_{kind}") for kind in KINDS}

    def solved(kind: str, maker: Maker) -> Tables:
        return {f"solved_{kind}": _judged(work, kind, maker.solve(drawn[kind]), On.SOLVED)}

    return _each_kind(work, solved)


def _funnel(kind: str, solved: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    outcomes = pl.concat([solved["rejection"].drop_nulls(), scored["rejection"].fill_null(KEPT)])
    counts = outcomes.rename("outcome").value_counts(name="candidates").sort("outcome")
    return counts.select(pl.lit(kind).alias("kind"), pl.all())


def score(work: Work) -> Tables:
    solved = {kind: work.table(f"solved_{kind}") for kind in KINDS}

    def scored(kind: str, maker: Maker) -> Tables:
        fair = solved[kind].filter(pl.col("rejection").is_null()).drop("rejection")
        fits = (
            pl.when(passes(rules_of(slot, work.edition, On.SCORED))).then(pl.lit(slot.name))
            for slot in work.slots(kind)
        )
        slots = pl.concat_list(*fits, pl.lit(None, pl.String)).list.drop_nulls()
        judged = _judged(work, kind, on_offer(maker.score(fair), work.pool_batches), On.SCORED)
        return {kind: judged.with_columns(slots=slots, linked=is_linked(judged))}

    tables = _each_kind(work, scored)
    return tables | {"funnel": pl.concat(_funnel(k, solved[k], tables[k]) for k in KINDS)}
