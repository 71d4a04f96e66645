"""The ingest stage: every source's words in one table, with frequencies and lemmas."""

from collections.abc import Callable

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import MIB
from pipeline.words.frequencies import frequencies, frequency_key, from_wordfreq
from pipeline.words.lists import MAX_ENTRIES, WordList, read_list
from pipeline.words.tiers import Word

# Rarer words get no lemma looked up: that is slow, and no rule could make them familiar. A mark on
# their lemma still reaches them, through the regular endings.
LEMMATIZED_ZIPF = 2.0
MAX_WORD_BYTES = 32 * MIB  # The trie takes up to 24 bytes a letter.


def english_lemmas(word: Word) -> list[Word]:
    from lemminflect import getAllLemmas

    return sorted({lemma for found in getAllLemmas(word).values() for lemma in found})


def _lemmatizer(edition: EditionConfig) -> Callable[[Word], list[Word]]:
    if edition.language.lemmatizer == "lemminflect":
        return english_lemmas
    from simplemma import lemmatize

    def lemmas(word: Word) -> list[Word]:
        try:
            return [lemmatize(word, edition.locale).lower()]
        except ValueError as error:
            raise InputError(
                f'configs/{edition.code}.yaml: simplemma has no "{edition.locale}". '
                "Set lemmatizer: none."
            ) from error

    return lemmas


def _with_lemmas(edition: EditionConfig, entries: pl.DataFrame) -> pl.DataFrame:
    lacking = entries.filter(pl.col("lemma").is_null(), pl.col("zipf") >= LEMMATIZED_ZIPF)["word"]
    if edition.language.lemmatizer == "none" or lacking.is_empty():
        return entries
    lemmas_of = _lemmatizer(edition)
    found = pl.Series("lemma", ["|".join(lemmas_of(word)) or None for word in lacking], pl.String)
    return entries.update(pl.DataFrame([lacking, found]), on="word")


def _merged(lists: list[pl.DataFrame]) -> pl.DataFrame:
    """The sources' entries as one table, with a row for each word."""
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


def _lists(edition: EditionConfig) -> list[WordList]:
    lists: list[WordList] = []
    for source in edition.language.sources:
        path, alphabet = edition.raw(source.file), edition.language.alphabet
        names = source.capitals_are_names
        lists.append(read_list(path, alphabet, capitals_are_names=names, draft=edition.draft))
        words = pl.concat(listed.words["word"] for listed in lists)
        if len(words) > MAX_ENTRIES or words.str.len_bytes().sum() > MAX_WORD_BYTES:
            raise InputError(
                f"configs/{edition.code}.yaml: its sources together are over the limit of "
                f"{MAX_ENTRIES:,} words, or {MAX_WORD_BYTES // MIB} MiB of letters."
            )
    return lists


def read_sources(edition: EditionConfig) -> dict[str, pl.DataFrame]:
    """Read the edition's word lists into four tables.

    `entries` has their words, and `unlisted` the frequent words that no list has. `skipped_lines`
    and `sources` count the lines that were left out, and those that were read.
    """
    named = dict(zip((s.file for s in edition.language.sources), _lists(edition), strict=True))
    lists = [v.words.drop("count").with_columns(sources=pl.lit(k)) for k, v in named.items()]
    skipped = [v.skipped.select(pl.lit(k).alias("source"), pl.all()) for k, v in named.items()]
    sources = [(name, listed.lines, listed.flagged) for name, listed in named.items()]
    ranked = frequencies(edition).with_columns(rank=pl.col("zipf").rank("min", descending=True))
    entries = _merged(lists).with_columns(key=frequency_key(edition))
    entries = entries.join(
        ranked.rename({"word": "key"}), on="key", how="left", maintain_order="left"
    )
    entries = entries.with_columns(pl.col("zipf").fill_null(0), loan=False)
    if lender := edition.language.tiers.borrows_from:
        abroad = from_wordfreq(lender, f"configs/{edition.code}.yaml: tiers.borrows_from")
        entries = (
            entries.join(abroad, on="word", how="left", suffix="_abroad", maintain_order="left")
            .with_columns(loan=(pl.col("zipf_abroad") >= pl.col("zipf")).fill_null(False))
            .drop("zipf_abroad")
        )
    # Kept for the words that an editor adds, which no source has.
    is_frequent = pl.col("zipf") >= LEMMATIZED_ZIPF
    unlisted = ranked.filter(is_frequent).join(
        entries.filter(is_frequent), left_on="word", right_on="key", how="anti"
    )
    return {
        "entries": _with_lemmas(edition, entries.drop("key")).sort("word"),
        "unlisted": unlisted.sort("word"),
        "skipped_lines": pl.concat(skipped),
        "sources": pl.DataFrame(sources, ["source", "lines", "flagged"], orient="row"),
    }
