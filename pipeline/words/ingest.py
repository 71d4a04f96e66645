"""The ingest stage: every source's words in one table, with frequencies and lemmas."""

from collections.abc import Callable

import polars as pl

from pipeline.errors import InputError
from pipeline.words.frequencies import frequencies, from_wordfreq
from pipeline.words.lists import read_list
from pipeline.words.tiers import Word
from pipeline.workspace import Edition

# Looking up lemmas is slow, and no rule lifts a word this rare. Marks reach them through endings.
LEMMATIZED_ZIPF = 2.0


def english_lemmas(word: Word) -> list[Word]:
    from lemminflect import getAllLemmas

    return sorted({lemma for found in getAllLemmas(word).values() for lemma in found})


def _lemmatizer(edition: Edition) -> Callable[[Word], list[Word]]:
    if edition.language.lemmatizer == "lemminflect":
        return english_lemmas
    from simplemma import lemmatize

    def lemmas(word: Word) -> list[Word]:
        try:
            return [lemmatize(word, edition.code).lower()]
        except ValueError as error:
            raise InputError(
                f'configs/{edition.code}.yaml: simplemma has no "{edition.code}". '
                "Set lemmatizer: none."
            ) from error

    return lemmas


def _with_lemmas(edition: Edition, entries: pl.DataFrame) -> pl.DataFrame:
    lacking = entries.filter(pl.col("lemma").is_null(), pl.col("zipf") >= LEMMATIZED_ZIPF)["word"]
    if edition.language.lemmatizer == "none" or lacking.is_empty():
        return entries
    lemmas_of = _lemmatizer(edition)
    found = pl.Series("lemma", ["|".join(lemmas_of(word)) or None for word in lacking], pl.String)
    return entries.update(pl.DataFrame([lacking, found]), on="word")


def _merged(lists: list[pl.DataFrame]) -> pl.DataFrame:
    if len(lists) == 1:
        return lists[0]
    return (
        pl.concat(lists)
        .group_by("word")
        .agg(
            # A source without sizes vouches for its words, whatever size another gives them.
            pl.when(pl.col("size").null_count() == 0).then(pl.col("size").min()),
            pl.col("lemma").drop_nulls().first(),
            pl.col("also_name").any(),
            pl.col("sources").str.join(", "),
        )
    )


def ingest(edition: Edition) -> dict[str, pl.DataFrame]:
    """The tables `entries`, `unlisted` and `skipped_lines`."""
    lists, skipped = [], []
    for source in edition.language.sources:
        listed = read_list(edition.raw(source.file), capitals_are_names=source.capitals_are_names)
        lists.append(listed.words.drop("count").with_columns(sources=pl.lit(source.file)))
        skipped.append(listed.skipped.select(pl.lit(source.file).alias("source"), pl.all()))
    ranked = frequencies(edition).with_columns(rank=pl.col("zipf").rank("min", descending=True))
    entries = _merged(lists).join(ranked, on="word", how="left")
    entries = entries.with_columns(pl.col("zipf").fill_null(0), loan=False)
    if lender := edition.language.tiers.borrows_from:
        abroad = from_wordfreq(lender, f"configs/{edition.code}.yaml: tiers.borrows_from")
        entries = (
            entries.join(abroad, on="word", how="left", suffix="_abroad")
            .with_columns(loan=(pl.col("zipf_abroad") >= pl.col("zipf")).fill_null(False))
            .drop("zipf_abroad")
        )
    # Kept for the words that an editor adds, which no source has.
    unlisted = ranked.filter(pl.col("zipf") >= LEMMATIZED_ZIPF).join(entries, "word", how="anti")
    return {
        "entries": _with_lemmas(edition, entries).sort("word"),
        "unlisted": unlisted.sort("word"),
        "skipped_lines": pl.concat(skipped),
    }
