"""Which words are forms of which lemmas, by the sources and by regular endings.

Each such relation is a table with the columns `word` and `lemma`.
"""

from collections.abc import Iterable

import polars as pl

from pipeline.config.settings import Language
from pipeline.words.tiers import Word

WORD, LEMMA = pl.col("word"), pl.col("lemma")
PAIR = ["word", "lemma"]
SHORTEST_STEM = 2


def among(column: pl.Expr, words: Iterable[Word]) -> pl.Expr:
    return column.is_in(pl.Series(values=words, dtype=pl.String).implode())


def rows_of(table: pl.DataFrame, words: Iterable[Word]) -> pl.DataFrame:
    """These words' rows of a table that is sorted by `word`, found by binary search."""
    wanted = pl.Series(values=words, dtype=pl.String).unique()
    rows = table["word"].search_sorted(wanted).unique().sort()
    return table[rows.filter(rows < table.height)].filter(among(WORD, wanted))


class Endings:
    """A language's regular endings. "ed" is added; "y>ied" replaces; "+ed" doubles a consonant."""

    def __init__(self, language: Language) -> None:
        consonants = [letter for letter in language.alphabet if letter not in language.vowels]
        swaps = []
        for rule in language.endings:
            old, _, new = rule.rpartition(">")
            doubled = [(letter * 2 + new[1:], letter) for letter in consonants]
            swaps += doubled if new.startswith("+") else [(new, old)]
        self.swaps = pl.DataFrame(swaps, dict.fromkeys(PAIR, pl.String), orient="row")

    def _swapped(self, words: Iterable[Word], given: str, made: str) -> pl.DataFrame:
        """Pair each word with every result of swapping its ending, the longest ending first.

        The words go in the column `given`, and the results in `made`.
        """
        table, word = pl.DataFrame({given: words}, {given: pl.String}), pl.col(given)
        swaps = self.swaps.rename({given: "tail"})
        found = [self.swaps.clear()]
        for count in sorted(set(swaps["tail"].str.len_chars()), reverse=True):
            tails = table.with_columns(tail=word.str.tail(count))
            matched = tails.join(swaps, "tail", maintain_order="left_right").filter(
                word.str.len_chars() >= count + SHORTEST_STEM
            )
            head = word.str.head(word.str.len_chars() - count)
            found.append(matched.with_columns((head + pl.col(made)).alias(made)).select(PAIR))
        return pl.concat(found)

    def stems(self, forms: Iterable[Word]) -> pl.DataFrame:
        """The words with the lemmas that they could be regular forms of, real or not."""
        return self._swapped(forms, "word", "lemma")

    def forms(self, stems: Iterable[Word]) -> pl.DataFrame:
        """The lemmas with their regular forms, real or not."""
        return self._swapped(stems, "lemma", "word")


class Families:
    """The lemmas and forms of a set of words."""

    def __init__(self, entries: pl.DataFrame, endings: Endings) -> None:
        """`entries` has each `word`, and in `lemma` its source's lemmas, separated by "|"."""
        self.endings, self.words = endings, entries["word"]
        given = entries.filter(LEMMA != "")
        self.stated = given.select(WORD, LEMMA.str.split("|")).explode("lemma")
        self.regular = endings.stems(self.words)
        # Sources miss lemmas: Ordbank's table has "biler" under the verb "bile", not under "bil".
        unstated = self.words.filter(entries["lemma"].fill_null("") == "")
        stems = pl.concat([unstated, self.stated.filter(WORD == LEMMA)["word"]])
        only_themselves = given.filter(WORD == LEMMA)["word"]
        missed = self.regular.filter(among(LEMMA, stems), ~among(WORD, only_themselves))
        alone = unstated.to_frame().filter(~among(WORD, missed["word"])).with_columns(lemma=WORD)
        self.lemmas = pl.concat([self.stated, missed, alone]).unique(maintain_order=True)
        self.forms = self.lemmas.filter(WORD != LEMMA)

    def all_forms(self, lemmas: list[Word]) -> pl.DataFrame:
        """The forms of these lemmas that are words, whether a source or an ending gives them."""
        regular = self.endings.forms(lemmas).filter(among(WORD, self.words))
        return pl.concat([self.forms.filter(among(LEMMA, lemmas)), regular]).unique()
