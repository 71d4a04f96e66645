"""An editor's decisions: vetoes, pins, themes and imports. Changes go into the draft."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from pipeline.calendar.days import Place
from pipeline.calendar.history import SheetEdit, history_journal
from pipeline.calendar.pins import parse_pin, pin_cells, pin_form, read_pins
from pipeline.calendar.themes import (
    HOLIDAYS,
    THEMES,
    Theme,
    holidays_path,
    parse_theme,
    theme_cells,
)
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import Folders
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError, one_of
from pipeline.io.files import Draft
from pipeline.io.journal import DAMAGE
from pipeline.io.merging import ATTRIBUTES, merge_files, rows_beyond
from pipeline.io.sheets import Form, Row, Sheet
from pipeline.io.text import label
from pipeline.kinds import KINDS
from pipeline.kinds.base import Pin, Subject, Use, subject_of
from pipeline.kinds.ladders.links import LINKS, SHIPPED_LINKS
from pipeline.upgrade import UNION_OF_SHEETS, themes_among, without_removed_rows
from pipeline.words.marks import (
    CLUES,
    MARKS,
    MORE_CLUES,
    PICTURES,
    SHIPPED_CLUES,
    SHIPPED_MARKS,
    SHIPPED_PICTURES,
)
from pipeline.words.tiers import Word, as_word

SYNONYMS = {"from": "start", "to": "end", "fra": "start", "til": "end"}


class ImportedPuzzle(NamedTuple):
    """One that a game published before this calendar began, known only by date and headwords.

    It counts for repeats and rests. It need not be fair, nor its words be known.
    """

    day: date
    kind: str
    words: tuple[Word, ...]

    @property
    def subject(self) -> Subject:
        return subject_of(self.kind, self.words)

    def uses(self) -> Iterator[Use]:
        return product(KINDS[self.kind].wish.rests, self.words)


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


def _read_imported(edition: EditionConfig, sheet: Sheet, is_stored: bool) -> list[ImportedPuzzle]:
    """The sheet's puzzles, each once and in date order."""

    def parse(row: Row) -> list[ImportedPuzzle]:
        puzzles = _parse(edition, row)
        for word in (word for past in puzzles for word in past.words if not word.isalpha()):
            problem = f'"{word}" is not a word. Write only its letters.'
            if not is_stored:  # An earlier release may have stored such a row.
                raise InputError(problem)
            edition.remarks.add(warnings=[f"{row.origin}: {problem}"])
        return puzzles

    rows = sheet.parsed(parse)
    return sorted({(past.day, past.subject): past for row in rows for past in row}.values())


def read_archive(edition: EditionConfig, path: Path) -> tuple[list[ImportedPuzzle], list[str]]:
    """The puzzles in an older game's file, and the headings of the columns that were not used."""
    sheet = edition.sheet(imported_form(), path)
    unused = [name for name in sheet.header if name and name not in sheet.form.columns]
    return _read_imported(edition, sheet, is_stored=False), unused


VETOES = Form("vetoes.csv", ("id", "reason", "puzzle"), required=1)


def decision_files(edition: EditionConfig) -> list[Path]:
    forms = pin_form(), THEMES, VETOES, imported_form()
    return [holidays_path(edition), *(edition.curated / form.name for form in forms)]


def own_forms() -> dict[str, Form]:
    """The editor's own sheets, by their names."""
    forms = MARKS, CLUES, PICTURES, LINKS, pin_form(), THEMES, HOLIDAYS, VETOES, imported_form()
    return {form.name: form for form in forms}


def shipped_forms() -> dict[str, Form]:
    """The shipped sheets by their names, each with the form of the sheet that overrules it."""
    others = {
        SHIPPED_LINKS: LINKS,
        SHIPPED_CLUES: CLUES,
        MORE_CLUES: CLUES,
        SHIPPED_PICTURES: PICTURES,
    }
    return dict.fromkeys(SHIPPED_MARKS, MARKS) | others


def parse_id(typed: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{12}", found := typed.strip().lower()):
        raise InputError(f'"{typed}" is not a puzzle id. Copy one from the report or the calendar.')
    return found


class Decisions:
    """Reads and edits the decisions' sheets.

    Each is read when first needed, so an error in one does not prevent mending another.
    """

    edition: EditionConfig

    # Vetoes

    @cached_property
    def vetoes(self) -> dict[str, str]:
        """The reason for each vetoed id."""
        return dict(self.edition.sheet(VETOES).parsed(lambda r: (parse_id(r["id"]), r["reason"])))

    def put_veto(self, id: str, reason: str, reminder: str) -> None:
        self.vetoes[id] = reason or self.vetoes.get(id, "")
        cells = {"id": id, "reason": self.vetoes[id], "puzzle": reminder}
        self.edition.sheet(VETOES).put(cells, lambda row: row["id"].lower() == id)

    def remove_veto(self, id: str) -> None:
        del self.vetoes[id]
        self.edition.sheet(VETOES).change(lambda row: row["id"].lower() == id)

    # Pins

    @cached_property
    def pins(self) -> dict[Place, Pin]:
        return read_pins(self.edition, self.edition.sheet(pin_form()))

    @cached_property
    def pinned_titles(self) -> dict[date, str]:
        return {pin.day: pin.title for pin in self.pins.values() if pin.title}

    def _is_at(self, pins: Iterable[Pin]) -> Callable[[Row], bool]:
        """A test of whether a row of pins.csv is for the same place as one of these pins."""
        places = {pin.at for pin in pins}
        days = {str(day) for day, _ in places}

        def matches(row: Row) -> bool:
            with suppress(InputError):  # Reading the pins has reported a bad row.
                return row["date"] in days and parse_pin(self.edition, row).at in places
            return False

        return matches

    def put_pins(self, pins: Iterable[Pin]) -> None:
        """Add pins, replacing any in their places. A new title replaces that of the day's pins."""
        new = {pin.at: pin for pin in pins}
        titles = {pin.day: pin.title for pin in new.values() if pin.title}
        for old in self.pins.values():
            if old.title not in ("", titles.get(old.day, old.title)):
                new.setdefault(old.at, replace(old, title=titles[old.day]))
        sheet = self.edition.sheet(pin_form())
        for pin in new.values():
            sheet.put(pin_cells(pin), self._is_at([pin]))
        self.pins.update(new)
        vars(self).pop("pinned_titles", None)

    def remove_pins(self, pins: Iterable[Pin]) -> None:
        self.edition.sheet(pin_form()).change(self._is_at([self.pins.pop(pin.at) for pin in pins]))
        vars(self).pop("pinned_titles", None)

    # Themes

    @cached_property
    def themes(self) -> list[Theme]:
        themes = self.edition.sheet(THEMES).parsed(lambda row: parse_theme(self.edition, row))
        first_on: dict[date, Theme] = {}
        for theme in sorted(themes, key=lambda theme: theme.precedence):
            rivals = (first_on.setdefault(day, theme) for day in theme.days if theme.has_day(day))
            if rival := next((each for each in list(rivals) if each != theme), None):
                said = f"{theme.origin}: this theme yields to {rival.origin} on the days of both."
                self.edition.remarks.add(warnings=[f"{said} Change or delete one of them."])
        return themes

    @cached_property
    def holidays(self) -> list[Theme]:
        sheet = self.edition.sheet(HOLIDAYS, holidays_path(self.edition))
        return sheet.parsed(lambda row: parse_theme(self.edition, row))

    @property
    def yearly_themes(self) -> list[Theme]:
        return [theme for theme in (*self.themes, *self.holidays) if theme.repeats]

    def put_theme(self, theme: Theme) -> None:
        """Add a theme, and take its days out of the editor's other themes."""
        for old in [each for each in self.themes if any(map(each.has_day, theme.days))]:
            is_renewed = old.repeats and theme.repeats and old.title == theme.title
            self.replace_theme(old, [] if is_renewed else old.without(theme.first, theme.last))
        self.edition.sheet(THEMES).change(new=[theme_cells(theme)])
        self.themes.append(theme)

    def replace_theme(self, old: Theme, parts: Iterable[Theme]) -> None:
        """Replace a theme or a holiday with these parts, of which there may be none."""
        themes, sheet, new = self.themes, self.edition.sheet(THEMES), list(parts)
        if old not in themes:
            # An edition that changes inherited holidays gets a copy of its own.
            draft, own = self.edition.draft, self.edition.curated / HOLIDAYS.name
            if not draft.has(own):
                draft.adopt(own, draft.read(holidays_path(self.edition)).encode("utf-8-sig"))
            themes, sheet = self.holidays, self.edition.sheet(HOLIDAYS)
        sheet.change(lambda row: parse_theme(self.edition, row) == old, map(theme_cells, new))
        themes[:] = [*(theme for theme in themes if theme != old), *new]

    # Imports

    @cached_property
    def imported(self) -> list[ImportedPuzzle]:
        return _read_imported(self.edition, self.edition.sheet(imported_form()), is_stored=True)

    def add_imported(self, new: list[ImportedPuzzle]) -> None:
        self.imported[:] = sorted([*self.imported, *new])
        rows = (
            {"date": str(day)} | dict(zip(KINDS[kind].wish.named_by, words, strict=True))
            for day, kind, words in new
        )
        self.edition.sheet(imported_form()).change(new=rows)


def draft_upgrades(folders: Folders, draft: Draft) -> None:
    """Bring the sheets and git's attributes up to date in the draft, to be saved with any edit."""
    for path in (path for name in own_forms() for path in folders.root.glob(f"curated/*/{name}")):
        _honour_removals(path, draft)
        if path.name == pin_form().name and not draft.has(path.with_name(THEMES.name)):
            _move_themes(path, draft)
    path = folders.secret.with_name(".gitattributes")
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    wanted = dict.fromkeys(line for line in (*lines, *ATTRIBUTES) if line != UNION_OF_SHEETS)
    if set(wanted) != set(lines):
        draft.adopt(path, "\n".join([*wanted, ""]).encode())


def _honour_removals(path: Path, draft: Draft) -> None:
    with suppress(InputError):  # Whoever reads the sheet reports that.
        if (kept := without_removed_rows(text := draft.read(path))) != text:
            draft.adopt(path, kept.encode("utf-8" if kept.isascii() else "utf-8-sig"))


def _move_themes(path: Path, draft: Draft) -> None:
    """Move the pins that stand for a theme to the sheet of themes."""
    with suppress(InputError, *DAMAGE):  # Whoever reads the files reports that.
        pins = Sheet(path, pin_form(), draft)
        titled = [cells for cells in pins.cells if cells.get("title")]
        if themes := titled and themes_among(titled, history_journal(path.parent).records()):
            pins.change(pins.deciding(pin for _, its in themes for pin in its))
            Sheet(new := path.with_name(THEMES.name), THEMES, draft).change(
                new=(row for row, _ in themes)
            )
            for each in (path, new):
                draft.adopt(each, draft.edited[each])


def sheet_edits(edition: EditionConfig) -> Iterator[SheetEdit]:
    """What the draft has changed in each of the editor's own sheets."""
    for path in edition.draft.decided:
        if path.parent == edition.curated and (form := own_forms().get(path.name)):
            new, old = edition.sheet(form), Sheet(path, form, edition.draft.unedited())
            added, removed = (
                tuple({name: cell for name, cell in cells.items() if cell} for cells in rows)
                for rows in (rows_beyond(new, old), rows_beyond(old, new))
            )
            yield from [SheetEdit(form.name, added, removed)] if added or removed else ()


def merge_sheet(base: Path, ours: Path, theirs: Path, name: Path) -> bool:
    """Merge three versions of the sheet of this name into ours. Returns whether that is clean."""
    draft, form = Draft(), (own_forms() | shipped_forms()).get(name.name)
    for path in (base, ours, theirs):
        _honour_removals(path, draft)
    return merge_files(form, draft, base, ours, theirs)
