"""Clues: the shipped ones and an editor's own, each checked so that it gives nothing away."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.words.families import WORD, among
from pipeline.words.marks import (
    CLUES,
    MAX_TEXT,
    MORE_CLUES,
    SHIPPED_CLUES,
    read_spellings,
    respelt,
    spelling_files,
)
from pipeline.words.tiers import FAMILIAR_TIERS, NO_WORD, Word, as_word

Clues = Mapping[Word, Sequence[str]]  # Each word's plain clue, and then any livelier ones.

CLUE_FILES = SHIPPED_CLUES, MORE_CLUES, CLUES.name
LIVELY_FROM = 4  # The level from which a ladder gets the livelier clues.
SHORTEST_STEM = 4  # A shorter word is too often inside another by chance.
SHORTEST_FIRST_HALF = 3  # Of a compound.
DERIVING = ("er", "ers", "ing", "ings", "ful", "less", "like", "ness")
LETTERS = re.compile(r"[^\W\d_]+")


def clue_files(edition: EditionConfig) -> list[Path]:
    return [*edition.inherited(*CLUE_FILES), *spelling_files(edition)]


def words_in(clue: str) -> list[Word]:
    return LETTERS.findall(as_word(clue))


def _is_derived(word: Word, stem: Word) -> bool:
    """Whether the word is built on a stem too short to count by chance, as runner is on run."""
    is_short = len(stem) == SHORTEST_STEM - 1 and word.startswith(stem)
    return is_short and word.removeprefix(stem).removeprefix(stem[-1]) in DERIVING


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
            or _is_derived(other, word)
            or _is_derived(word, other)
        )

    def fault(self, word: Word, clue: str, used: Iterable[Word]) -> str:
        """Why the clue cannot be given; "" if it can. `used` has the words of the clue."""
        if word not in self.lemmas:
            return NO_WORD.format(word)
        if len(clue) > MAX_TEXT:
            return f"The clue for {word} has {len(clue)} characters, and {MAX_TEXT} is the limit."
        related = next((other for other in used if self._are_related(word, other)), None)
        return f'The clue for {word} holds "{related}", which gives it away.' if related else ""


def _clues_in(edition: EditionConfig, path: Path, table: pl.DataFrame) -> list[tuple[Word, str]]:
    """A sheet's words and clues. One that may not be shown becomes "", and cancels any earlier."""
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

    return sheet.parsed(parse) if path.name == MORE_CLUES else list(sheet.keyed(parse).items())


def clue_table(edition: EditionConfig, words: pl.DataFrame) -> pl.DataFrame:
    """For each word that can be shown, the `clue` in force and any `more`."""
    clues: dict[Word, list[str]] = {}
    for path in filter(edition.draft.has, edition.inherited(*CLUE_FILES)):
        # Livelier clues are sorted, so that the order of a sheet's rows changes no puzzle's clue.
        for word, clue in sorted(_clues_in(edition, path, words)):
            if path.name != MORE_CLUES:
                clues[word] = [clue]
            elif clue and word in clues:
                clues[word].append(clue)
    if spellings := read_spellings(edition):
        clues = {spellings[word]: its for word, its in clues.items() if word in spellings} | clues
        clues = {word: [respelt(each, spellings) for each in its] for word, its in clues.items()}
    rows = [(word, plain, more) for word, (plain, *more) in clues.items() if plain]
    schema: dict[str, Any] = {"word": pl.String, "clue": pl.String, "more": pl.List(pl.String)}
    shown = words.filter(pl.col("tier").is_in(FAMILIAR_TIERS))["word", "length"]
    columns = [list(column) for column in zip(*rows, strict=True)] or None
    return shown.join(pl.DataFrame(columns, schema, orient="col"), "word", maintain_order="left")


def plain_and_further(clues: Clues) -> tuple[dict[Word, str], dict[Word, Sequence[str]]]:
    """Each word's plain clue, and the further ones of the words that have any."""
    plain = {word: its[0] for word, its in clues.items()}
    return plain, {word: its[1:] for word, its in clues.items() if its[1:]}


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
