"""Marks: the tiers that an editor gives to single words, overruling the rules."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.io.sheets import Form, Row
from pipeline.words.tiers import Tier, Word, as_tier, as_word

# A later file overrules an earlier one. Commands write to the last.
SHIPPED_MARKS = "familiarity.csv", "offensive.csv"
MARKS = Form("words.csv", ("word", "tier", "reason", "forms", "slur"), required=2)
SHIPPED_CLUES, CLUES = "clues.csv", Form("my-clues.csv", ("word", "clue"), required=2)
MORE_CLUES, SHIPPED_PICTURES = "more-clues.csv", "pictures.csv"
PICTURES = Form("my-pictures.csv", ("word", "picture", "scenes"), required=2)
SPELLINGS = Form("spellings.csv", ("word", "spelling"), required=2)
MAX_TEXT = 60  # The characters of a clue, or of a link's why.


class Mark(NamedTuple):
    word: Word
    tier: Tier
    reason: str
    covers_forms: bool
    slur: bool
    layer: int
    origin: str

    @property
    def offensive(self) -> bool:
        """Whether the word must be kept out of grids, even as a chance trace."""
        return self.tier == Tier.HIDDEN or (self.tier == Tier.BLOCKED and self.slur)


def mark_files(edition: EditionConfig) -> list[Path]:
    """The files of marks, each overruling those before it.

    Those that the `marks` setting names come before the offensive list, so they unhide no word.
    """
    first, *later = edition.inherited(*SHIPPED_MARKS, MARKS.name)
    return [first, *map(edition.raw, edition.language.marks), *later]


def word_files(edition: EditionConfig) -> list[Path]:
    """The files that decide a word's tier and picture."""
    listed = [edition.raw(name) for name in [edition.language.only_words] if name]
    return [*mark_files(edition), *edition.inherited(SHIPPED_PICTURES, PICTURES.name), *listed]


def spelt(edition: EditionConfig, typed: str) -> Word:
    """Normalize a typed word, and refuse it if it has a letter outside the edition's alphabet."""
    alphabet = edition.language.alphabet
    word = as_word(typed, alphabet)
    if stray := [letter for letter in word if letter not in alphabet]:
        raise InputError(
            f'"{word}" holds "{stray[0]}", which is not in the {edition.code} alphabet.'
        )
    if not word:
        raise InputError("a word is missing.")
    return word


def markable(edition: EditionConfig, typed: str) -> Word:
    """As `spelt`, but also refuse a word that is too short or too long for the edition."""
    word, language = spelt(edition, typed), edition.language
    if not language.min_length <= len(word) <= language.max_length:
        raise InputError(
            f'"{word}" has {len(word)} letters, and words have {language.min_length} to '
            f"{language.max_length}."
        )
    return word


def _caution(mark: Mark) -> tuple[bool, int, bool]:
    """A sort key that puts the stricter of two marks first."""
    return not mark.offensive, list(Tier).index(mark.tier), not mark.covers_forms


def _layer(edition: EditionConfig, path: Path, layer: int) -> dict[Word, Mark]:
    """The marks of one file. `layer` is the file's position in `mark_files`."""
    marks: dict[Word, Mark] = {}
    name = path.relative_to(edition.folders.root).as_posix()

    def take(row: Row) -> None:
        # The length is not checked: a mark outside it waits, in case the setting changes.
        word, tier = spelt(edition, row["word"]), as_tier(row["tier"])
        origin = f"{name}, line {row.lines.start + 1}"
        forms, slur = row.says("forms", default=True), row.says("slur", default=True)
        mark = Mark(word, tier, row["reason"], forms, slur, layer, origin)
        if (other := marks.setdefault(word, mark)) is mark:
            return
        marks[word] = min(mark, other, key=_caution)
        if other.tier != tier:
            raise InputError(
                f'"{word}" is {tier} here but {other.tier} at {other.origin}. '
                "Delete one of the rows."
            )
        if _caution(other) != _caution(mark):
            both = f"{row.origin}: {word} is marked at {other.origin} too"
            edition.remarks.add(warnings=[f"{both}, and only the stricter counts. Delete one."])

    edition.sheet(MARKS, path).parsed(take)
    return marks


def read_marks(edition: EditionConfig) -> dict[Word, Mark]:
    """The mark in force for each marked word.

    Where one file gives a word two tiers, as after a merge, the stricter counts, and the other
    row is a bad one.
    """
    for name in edition.language.marks:
        if not edition.raw(name).is_file():
            raise InputError(f"configs/{edition.code}.yaml: there is no raw_wordlists/{name}.")
    marks: dict[Word, Mark] = {}
    for layer, path in enumerate(mark_files(edition)):
        marks |= _layer(edition, path, layer)
    return marks


def spelling_files(edition: EditionConfig) -> list[Path]:
    return [edition.raw(name) for name in [edition.language.spellings] if name]


def read_spellings(edition: EditionConfig) -> dict[Word, Word]:
    """How the edition spells the words that its parent's clues and links spell otherwise."""
    for path in spelling_files(edition):
        if not edition.draft.has(path):
            raise InputError(f"configs/{edition.code}.yaml: there is no {shown(path)}.")
        sheet = edition.sheet(SPELLINGS, path)
        return sheet.keyed(
            lambda row: (spelt(edition, row["word"]), spelt(edition, row["spelling"]))
        )
    return {}


def respelt(text: str, spellings: Mapping[Word, Word]) -> str:
    """The text in the edition's spelling, unless that makes it too long."""

    def respell(found: re.Match[str]) -> str:
        new = spellings.get(found[0].lower(), found[0])
        return new[0].upper() + new[1:] if found[0][0].isupper() else new

    return new if spellings and len(new := re.sub(r"\w+", respell, text)) <= MAX_TEXT else text
