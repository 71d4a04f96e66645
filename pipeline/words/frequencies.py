"""How often each word is written, on the Zipf scale: log10 of its uses in a billion words."""

from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.words.lists import WordList, read_list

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
