"""Clues: the shipped ones and an editor's own, each checked so that it gives nothing away."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.config.folders import DEFAULTS
from pipeline.io.errors import InputError
from pipeline.io.files import read_own_text
from pipeline.io.sheets import Row, Sheet
from pipeline.words.families import WORD, among
from pipeline.words.marks import OWN_CLUES, SHIPPED_CLUES
from pipeline.words.tiers import FAMILIAR_TIERS, Word, as_word

COLUMNS = ("word", "clue")
MAX_LENGTH = 60
SHORTEST_STEM = 4  # A shorter word is too often inside another by chance.
SHORTEST_FIRST_HALF = 3  # Of a compound.
LETTERS = re.compile(r"[^\W\d_]+")


def own_clues(edition: EditionConfig) -> Sheet:
    return edition.sheet(OWN_CLUES, COLUMNS, required=2)


def words_in(clue: str) -> list[Word]:
    return LETTERS.findall(as_word(clue))


class Checker:
    """Checks that a clue does not give its word away. Give it all the words that it will meet."""

    def __init__(self, table: pl.DataFrame, words: Iterable[Word]) -> None:
        known = table.filter(among(WORD, list(words)))
        self.lemmas: Mapping[Word, Word] = dict(known["word", "lemma"].rows())
        self.offensive: Collection[Word] = set(known.filter("offensive")["word"])

    def _are_related(self, word: Word, other: Word) -> bool:
        """Whether `other`, in a clue, would reveal the word: by its lemma, or as a part."""
        lemma, its = self.lemmas[word], self.lemmas.get(other, other)
        ends_compound = word.endswith(its) and len(word) - len(its) >= SHORTEST_FIRST_HALF
        is_stem = len(its) >= SHORTEST_STEM and (word.startswith(its) or ends_compound)
        return (
            its == lemma
            or other == word
            or is_stem
            or (len(word) >= SHORTEST_STEM and word in other)
        )

    def refuse_faults(self, word: Word, clue: str, used: Iterable[Word]) -> None:
        """Refuse a clue that is too long, is for no word, or gives its word away.

        `used` has the words of the clue.
        """
        if word not in self.lemmas:
            raise InputError(f'"{word}" is not a word. Correct it, or add it with `puzzles mark`.')
        if len(clue) > MAX_LENGTH:
            raise InputError(
                f"The clue for {word} has {len(clue)} characters, and {MAX_LENGTH} is the limit."
            )
        for other in used:
            if self._are_related(word, other):
                raise InputError(f'The clue for {word} holds "{other}", which gives it away.')


@cache
def _shipped_words(code: str, name: str) -> set[Word]:
    """The words that the packaged copy of this clue file has; none for an editor's own file.

    A workspace's lists may lack some of them, which is no error.
    """
    path = DEFAULTS / "curated" / code / SHIPPED_CLUES
    lines = read_own_text(path).splitlines() if name == SHIPPED_CLUES and path.exists() else ()
    return {line.partition(",")[0] for line in lines}


@dataclass
class Remarks:
    """What an editor must be told about the sheets of clues."""

    faults: list[str] = field(default_factory=list)  # The bad rows, which are left out.
    # For each of an editor's clues that holds an offensive word: its file and line, and that word.
    withheld: list[tuple[str, Word]] = field(default_factory=list)


def _clues_in(
    sheet: Sheet, table: pl.DataFrame, alphabet: str, remarks: Remarks
) -> dict[Word, str]:
    """The sheet's clues, by word.

    A clue that is empty or holds an offensive word becomes "", and so cancels an earlier file's.
    """
    parts = {
        row.lines: (as_word(row["word"], alphabet), words_in(row["clue"])) for row in sheet.rows
    }
    checker = Checker(table, {each for word, used in parts.values() for each in (word, *used)})

    def parse(row: Row) -> tuple[Word, str]:
        word, used = parts[row.lines]
        if word in checker.lemmas or word not in _shipped_words(
            sheet.path.parent.name, sheet.path.name
        ):
            checker.refuse_faults(word, row["clue"], used)
        offensive = next((each for each in used if each in checker.offensive), None)
        if offensive and sheet.path.name == OWN_CLUES:
            remarks.withheld.append((row.origin, offensive))
        return word, "" if offensive else row["clue"]

    return dict(sheet.parsed(parse, remarks.faults))


def clue_table(edition: EditionConfig, words: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """The clue in force for each word that can be shown."""
    clues: dict[Word, str] = {}
    for path in filter(edition.draft.has, edition.inherited(SHIPPED_CLUES, OWN_CLUES)):
        sheet = Sheet(path, COLUMNS, 2, edition.draft)
        clues |= _clues_in(sheet, words, edition.language.alphabet, remarks)
    table = pl.DataFrame(
        [list(clues), list(clues.values())], dict.fromkeys(COLUMNS, pl.String), orient="col"
    )
    shown = words.filter(pl.col("tier").is_in(FAMILIAR_TIERS))["word", "length"]
    return shown.join(table.filter(pl.col("clue") != ""), "word", maintain_order="left")
