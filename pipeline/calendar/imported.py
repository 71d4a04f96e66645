"""Imported puzzles: those that a game published before this calendar began.

They count for repeats and rests. They need not be fair, nor their words be known.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Form, Row
from pipeline.io.text import label
from pipeline.kinds import KINDS
from pipeline.kinds.base import Subject, Use, subject_of
from pipeline.words.tiers import Word, as_word

SYNONYMS = {"from": "start", "to": "end", "fra": "start", "til": "end"}


class ImportedPuzzle(NamedTuple):
    """An imported puzzle, known only by its date, kind and headwords."""

    day: date
    kind: str
    words: tuple[Word, ...]

    @property
    def subject(self) -> Subject:
        return subject_of(self.kind, self.words)

    def uses(self) -> Iterator[Use]:
        return KINDS[self.kind].wish.rested(self.words)


def imported_form() -> Form:
    columns = (name for kind in KINDS.values() for name in kind.wish.named_by)
    return Form("imported.csv", ("date", *columns), 1, SYNONYMS)


def _parse(edition: EditionConfig, row: Row) -> list[ImportedPuzzle]:
    named = {
        name: tuple(
            as_word(label(row[column], "word"), edition.language.alphabet)
            for column in kind.wish.named_by
        )
        for name, kind in KINDS.items()
    }
    given = {kind: words for kind, words in named.items() if any(words)}
    if not given or not all(map(all, given.values())):
        needs = (" and ".join(kind.wish.named_by) for kind in KINDS.values() if kind.wish.named_by)
        raise InputError(f"A row takes a date, with {one_of(needs)}.")
    return [ImportedPuzzle(parse_date(row["date"]), kind, words) for kind, words in given.items()]


def _non_words(puzzles: Iterable[ImportedPuzzle]) -> Iterator[str]:
    odd = (word for past in puzzles for word in past.words if not word.isalpha())
    return (f'"{word}" is not a word. Write only its letters.' for word in odd)


def _once_each(rows: Iterable[list[ImportedPuzzle]]) -> list[ImportedPuzzle]:
    return sorted({(past.day, past.subject): past for row in rows for past in row}.values())


def read_imported(edition: EditionConfig) -> list[ImportedPuzzle]:
    """The imported puzzles on record, each once and in date order."""

    def parse(row: Row) -> list[ImportedPuzzle]:
        # Only a warning, since an earlier release may have stored such a row.
        puzzles = _parse(edition, row)
        edition.remarks.add(warnings=(f"{row.origin}: {each}" for each in _non_words(puzzles)))
        return puzzles

    return _once_each(edition.sheet(imported_form()).parsed(parse))


def read_archive(edition: EditionConfig, path: Path) -> tuple[list[ImportedPuzzle], list[str]]:
    """The puzzles in an older game's file, and the headings of the columns that were not used."""

    def parse(row: Row) -> list[ImportedPuzzle]:
        puzzles = _parse(edition, row)
        for problem in _non_words(puzzles):
            raise InputError(problem)
        return puzzles

    sheet = edition.sheet(imported_form(), path)
    unused = [name for name in sheet.header if name and name not in sheet.form.columns]
    return _once_each(sheet.parsed(parse)), unused


def add_imported(edition: EditionConfig, new: Iterable[ImportedPuzzle]) -> None:
    """Append the puzzles to imported.csv, in the draft."""
    edition.sheet(imported_form()).change(
        new=(
            {"date": str(day)} | dict(zip(KINDS[kind].wish.named_by, words, strict=True))
            for day, kind, words in new
        )
    )
