"""Marks: an editor's decisions on single words."""

from dataclasses import dataclass

from pipeline.errors import InputError
from pipeline.sheets import Row, Sheet
from pipeline.words.tiers import Tier, Word, as_tier, as_word
from pipeline.workspace import Edition

# A later file overrules an earlier one. Commands write to the last.
MARK_FILES = ("familiarity.csv", "offensive.csv", "words.csv")
COLUMNS = ("word", "tier", "reason", "forms", "slur")


@dataclass(frozen=True)
class Mark:
    word: Word
    tier: Tier
    reason: str
    covers_forms: bool
    slur: bool
    layer: int
    place: str

    @property
    def offensive(self) -> bool:
        """Whether no grid may spell the word, even by chance."""
        return self.tier == Tier.HIDDEN or (self.tier == Tier.BLOCKED and self.slur)


def mark_sheets(edition: Edition) -> list[Sheet]:
    return [Sheet(edition.curated / name, COLUMNS, required=2) for name in MARK_FILES]


def markable(edition: Edition, typed: str) -> Word:
    """The typed word, if the language could hold it."""
    word, language = as_word(typed), edition.language
    if stray := [letter for letter in word if letter not in language.alphabet]:
        raise InputError(
            f'"{word}" holds "{stray[0]}", which is not in the {edition.code} alphabet.'
        )
    if not language.min_length <= len(word) <= language.max_length:
        raise InputError(
            f'"{word}" has {len(word)} letters, and words have {language.min_length} to '
            f"{language.max_length}."
        )
    return word


def _unless_no(row: Row, column: str) -> bool:
    answer = row[column].lower()
    if answer not in ("", "yes", "no", "true", "false"):
        raise row.error(f'"{row[column]}" under {column} is neither yes nor no.')
    return answer not in ("no", "false")


def _mark(edition: Edition, row: Row, layer: int) -> Mark:
    try:
        # The length is not checked: a mark outside it waits, in case the setting changes.
        word, tier = as_word(row["word"]), as_tier(row["tier"])
        if not word or not set(word) <= set(edition.language.alphabet):
            markable(edition, word)
    except (ValueError, InputError) as error:
        raise row.error(str(error)) from error
    place = f"curated/{edition.code}/{row.path.name}, line {row.lines.start + 1}"
    forms, slur = _unless_no(row, "forms"), _unless_no(row, "slur")
    return Mark(word, tier, row["reason"], forms, slur, layer, place)


def read_marks(edition: Edition, sheets: list[Sheet] | None = None) -> dict[Word, Mark]:
    """The mark in force for each marked word."""
    marks: dict[Word, Mark] = {}
    for layer, sheet in enumerate(sheets or mark_sheets(edition)):
        for row in sheet.rows:
            mark = _mark(edition, row, layer)
            other = marks.get(mark.word)
            if other and other.layer == layer and other.tier != mark.tier:
                raise row.error(
                    f'"{mark.word}" is {mark.tier} here but {other.tier} at {other.place}.'
                )
            marks[mark.word] = mark
    return marks
