"""Clues: the shipped ones and an editor's own, each checked so that it gives nothing away."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from pathlib import Path

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.words.families import WORD, among
from pipeline.words.marks import CLUES, SHIPPED_CLUES
from pipeline.words.tiers import FAMILIAR_TIERS, NO_WORD, Word, as_word

Clues = Mapping[Word, Sequence[str]]  # Each word's plain clue, and then any livelier ones.

MAX_LENGTH = 60
LIVELY_FROM = 4  # The level from which a ladder gets the livelier clues.
SHORTEST_STEM = 4  # A shorter word is too often inside another by chance.
SHORTEST_FIRST_HALF = 3  # Of a compound.
LETTERS = re.compile(r"[^\W\d_]+")


def clue_files(edition: EditionConfig) -> list[Path]:
    return edition.inherited(SHIPPED_CLUES, CLUES.name)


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

    def fault(self, word: Word, clue: str, used: Iterable[Word]) -> str:
        """Why the clue cannot be given; "" if it can. `used` has the words of the clue."""
        if word not in self.lemmas:
            return NO_WORD.format(word)
        if len(clue) > MAX_LENGTH:
            return f"The clue for {word} has {len(clue)} characters, and {MAX_LENGTH} is the limit."
        related = next((other for other in used if self._are_related(word, other)), None)
        return f'The clue for {word} holds "{related}", which gives it away.' if related else ""


def _clues_in(edition: EditionConfig, path: Path, table: pl.DataFrame) -> dict[Word, str]:
    """A sheet's clues, by word.

    One that is empty or holds an offensive word becomes "", and so cancels an earlier file's.
    """
    sheet, alphabet = edition.sheet(CLUES, path), edition.language.alphabet
    parts = {
        row.lines: (as_word(row["word"], alphabet), words_in(row["clue"])) for row in sheet.rows
    }
    is_typed = edition.typed_rows(CLUES, path)
    checker = Checker(table, {each for word, used in parts.values() for each in (word, *used)})

    def parse(row: Row) -> tuple[Word, str]:
        word, used = parts[row.lines]
        offensive = next((each for each in used if each in checker.offensive), None)
        if (fault := checker.fault(word, row["clue"], used)) and is_typed(row):
            raise InputError(fault)
        if offensive and is_typed(row):
            said = f'this clue holds "{offensive}", which is never shown, so neither is the clue'
            edition.remarks.add(warnings=[f"{row.origin}: {said}. Reword it."])
        return word, "" if offensive or fault else row["clue"]

    return sheet.keyed(parse)


def clue_table(edition: EditionConfig, words: pl.DataFrame) -> pl.DataFrame:
    """The clue in force for each word that can be shown."""
    clues: dict[Word, str] = {}
    for path in filter(edition.draft.has, clue_files(edition)):
        clues |= _clues_in(edition, path, words)
    table = pl.DataFrame(
        [list(clues), list(clues.values())], dict.fromkeys(CLUES.columns, pl.String), orient="col"
    )
    shown = words.filter(pl.col("tier").is_in(FAMILIAR_TIERS))["word", "length"]
    return shown.join(
        table.filter(pl.col("clue") != ""), "word", maintain_order="left"
    ).with_columns(more=pl.lit([], pl.List(pl.String)))


def chosen_clue(known: Sequence[str], id: str, slot: str, other_rungs: Set[Word]) -> str:
    """Which of a word's clues a puzzle gives, the plain one being first. `clueFor` is its twin.

    The harder levels get a livelier one. A clue that names another rung is avoided.
    """
    plain, *more = known
    turn = sum(map(ord, id)) % max(len(more), 1)
    more, (noun, _, level) = more[turn:] + more[:turn], slot.partition("-")
    if noun != "ladder":
        return plain
    options = list(filter(None, [*more, plain] if int(level) >= LIVELY_FROM else [plain, *more]))
    fair = (clue for clue in options if other_rungs.isdisjoint(words_in(clue)))
    return next(fair, options[0] if options else "")
