"""The ingest stage: every source's words in one table, with frequencies and lemmas.

A frequency is on the Zipf scale: log10 of a word's uses in a billion words.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import MIB, shown
from pipeline.words.lists import MAX_ENTRIES, WordList, read_list
from pipeline.words.tiers import Word

SORTED_BY_CHANCE = 20  # A longer list in alphabetical order is a dictionary, not a ranking.


@lru_cache(2)
def _wordfreq_table(file: str) -> pl.DataFrame:
    """Read a wordfreq data file, once for all editions.

    wordfreq's own cache would hold it at many times the size.
    """
    from wordfreq import read_cBpack

    bands = read_cBpack(file)  # Band i holds the words at -i centibels.
    zipfs = chain.from_iterable([(900 - i) / 100] * len(band) for i, band in enumerate(bands))
    return pl.DataFrame({"word": list(chain.from_iterable(bands)), "zipf": list(zipfs)})


def from_wordfreq(code: str, setting: str) -> pl.DataFrame:
    """The table of word and zipf for exactly this language."""
    import wordfreq

    # Asked for a language that it lacks, wordfreq answers with the nearest one that it has.
    if code not in (known := wordfreq.available_languages()):
        raise InputError(
            f'{setting}: wordfreq has no "{code}". Set frequencies.file to a list with counts or '
            f"in rank order. wordfreq has: {' '.join(sorted(known))}."
        )
    return _wordfreq_table(known[code])


def from_counts(listed: WordList) -> pl.DataFrame:
    count = pl.col("count")
    counted = listed.words.filter(count > 0)
    return counted.select("word", zipf=(count / count.sum() * 1e9).log10().round(2))


def _from_file(path: Path, alphabet: str) -> pl.DataFrame:
    listed = read_list(path, alphabet)
    if (counted := from_counts(listed)).height:
        return counted
    if listed.words.height > SORTED_BY_CHANCE and listed.words["word"].is_sorted():
        raise InputError(
            f"{shown(path)} is in alphabetical order and has no counts, so it gives no "
            "frequencies. Use a list with counts, or with the most frequent word first."
        )
    # Zipf's law, with the slope that puts the familiar threshold near rank 35,000.
    rank = pl.int_range(1, pl.len() + 1)
    return listed.words.select("word", zipf=(8 - 1.1 * rank.log10()).round(2))


def frequencies(edition: EditionConfig) -> pl.DataFrame:
    """The language's table of word and zipf."""
    settings = edition.language.frequencies
    if settings.file:
        return _from_file(edition.raw(settings.file), edition.language.alphabet)
    return from_wordfreq(settings.wordfreq or edition.locale, f"configs/{edition.code}.yaml")


def frequency_key(edition: EditionConfig) -> pl.Expr:
    """An expression for a word's spelling in the frequency table: wordfreq has ß as ss."""
    settings = edition.language.frequencies
    if settings.file:
        return pl.col("word")
    from wordfreq.preprocess import preprocess_text

    # `preprocess_text` accepts a language code, though its annotation says otherwise.
    code: Any = settings.wordfreq or edition.locale
    keys = {letter: preprocess_text(letter, code) for letter in edition.language.alphabet}
    folded = {letter: key for letter, key in keys.items() if key != letter}
    return pl.col("word").str.replace_many(folded) if folded else pl.col("word")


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
