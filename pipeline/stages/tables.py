"""The stages from `ingest` to `score`. The runner calls each function by its stage's name."""

from dataclasses import astuple, replace

import polars as pl

from pipeline.calendar.themes import own_theme_words
from pipeline.io.sheets import Remarks
from pipeline.kinds.maker import Tables
from pipeline.kinds.rules import On, passes, rejections, rules_of
from pipeline.schedule.supply import is_linked
from pipeline.stages.definitions import Step
from pipeline.stages.work import Work
from pipeline.words.clues import clue_table
from pipeline.words.ingest import read_sources
from pipeline.words.lists import read_list, tally
from pipeline.words.marks import read_marks
from pipeline.words.notes import word_notes
from pipeline.words.pictures import with_pictures
from pipeline.words.table import only_showing, word_table

KEPT = "kept"
UNREAD_BY_POOLS = ("zipf", "rank", "rule", "sources")  # Columns of `words`.


def ingest(work: Work, step: Step) -> None:
    work.put(step, read_sources(work.edition))


def _digests(words: pl.DataFrame) -> dict[str, int]:
    """A hash of the words of each length."""
    rows = words.select("length", row=words.drop(UNREAD_BY_POOLS).hash_rows())
    return {str(n): its for n, its in rows.group_by("length").agg(pl.col("row").sum()).rows()}


def filter(work: Work, step: Step) -> None:
    edition, language = replace(work.edition, remarks=Remarks(True)), work.edition.language
    marks = read_marks(edition)
    entries, unlisted = work.table("entries"), work.table("unlisted")
    words, misfits = word_table(entries, unlisted, language, marks, own_theme_words(edition))
    words = with_pictures(edition, words)
    if language.only_words:
        listed = read_list(edition.raw(language.only_words), language.alphabet)
        words = only_showing(words, listed.words["word"])
    notes = word_notes(language, marks, misfits, work.table("sources"), work.table("skipped_lines"))
    tables = {"words": words, "skipped_words": tally(misfits), "word_notes": notes}
    work.put(
        step,
        tables,
        {
            "notes": notes.rows(),
            "digests": _digests(words),
            "remarks": astuple(edition.remarks)[1:],
        },
    )


def clues(work: Work, step: Step) -> None:
    table = clue_table(edition := replace(work.edition, remarks=Remarks(True)), work.table("words"))
    work.put(step, {"clues": table}, {"remarks": astuple(edition.remarks)[1:]})


def graph(work: Work, step: Step) -> None:
    work.put(step, work.maker(step.kind).graph(step.length))


def sample(work: Work, step: Step) -> None:
    sampled = work.maker(step.kind).sample(work.slots(step.kind), step.length)
    work.put(step, {f"sampled_{step.kind}": sampled})


def _with_rejections(work: Work, kind: str, candidates: pl.DataFrame, on: On) -> pl.DataFrame:
    rules = [rules_of(slot, work.edition, on) for slot in work.slots(kind)]
    return candidates.with_columns(rejections(rules, candidates))


def solve(work: Work, step: Step) -> None:
    solved = work.maker(step.kind).solve(work.table(f"sampled_{step.kind}", step.length))
    work.put(step, {f"solved_{step.kind}": _with_rejections(work, step.kind, solved, On.SOLVED)})


def _funnel(step: Step, solved: pl.DataFrame, scored: pl.DataFrame) -> Tables:
    """The table `funnel`: how many candidates each rule rejected, and how many were kept."""
    outcomes = pl.concat([solved["rejection"].drop_nulls(), scored["rejection"].fill_null(KEPT)])
    counts = outcomes.rename("outcome").value_counts(name="candidates").sort("outcome")
    pool = pl.lit(step.kind).alias("kind"), pl.lit(step.length or None, pl.Int8).alias("length")
    return {"funnel": counts.select(*pool, pl.all())}


def score(work: Work, step: Step) -> None:
    kind, solved = step.kind, work.table(f"solved_{step.kind}", step.length)
    fair = solved.filter(pl.col("rejection").is_null()).drop("rejection")
    judged = _with_rejections(work, kind, work.maker(kind).score(fair), On.SCORED)
    fits = (
        pl.when(passes(rules_of(slot, work.edition, On.SCORED))).then(pl.lit(slot.name))
        for slot in work.slots(kind)
    )
    slots = pl.concat_list(*fits, pl.lit(None, pl.String)).list.drop_nulls()
    scored = judged.with_columns(slots=slots, linked=is_linked(judged))
    work.put(step, {kind: scored} | _funnel(step, solved, scored))
