"""Warnings about an edition's lists and marks, such as many skipped lines."""

from collections.abc import Iterator, Mapping

import polars as pl

from pipeline.config.language import Language
from pipeline.words.lists import UNUSABLE, tally
from pipeline.words.marks import Mark
from pipeline.words.table import OUTSIDE
from pipeline.words.tiers import Word

LARGE_PERCENT = 20
COLUMNS = {"note": str, "source": str, "percent": int, "reason": str, "examples": str}
Note = tuple[str, str, int, str, str]


def _source_notes(
    source: str, lines: int, flagged: int, skipped: pl.DataFrame, foreign: pl.DataFrame
) -> Iterator[Note]:
    if flagged:
        yield "affixes", source, 100 * flagged // lines, "", ""
    unusable = skipped.filter(pl.col("reason").is_in(UNUSABLE), source=source).drop("source")
    its_foreign = foreign.filter(pl.col("sources").str.split(", ").list.contains(source))
    lost = pl.concat([unusable, tally(its_foreign)]).sort("lines", descending=True)
    if (percent := 100 * int(lost["lines"].sum()) // lines) >= LARGE_PERCENT:
        yield "lost-lines", source, percent, lost["reason"][0], lost["examples"][0]


def word_notes(
    language: Language,
    marks: Mapping[Word, Mark],
    misfits: pl.DataFrame,
    sources: pl.DataFrame,
    skipped: pl.DataFrame,
) -> pl.DataFrame:
    foreign = misfits.filter(reason=OUTSIDE)
    notes = [
        note
        for source, lines, flagged in sources.rows()
        for note in _source_notes(source, lines, flagged, skipped, foreign)
    ]
    # hidden_patterns do not count: a copied language file brings another language's.
    if language.needs_offensive_marks and not any(mark.offensive for mark in marks.values()):
        notes.append(("unscreened", "", 0, "", ""))
    return pl.DataFrame(notes, COLUMNS, orient="row")
