"""Sheets: the small CSV files that editors change by hand, in a spreadsheet or by commands."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pipeline.io.cells import PADDING, cells_of, delimiter_of, line_of
from pipeline.io.dates import MONTHS, order_shown_by, parse_date
from pipeline.io.errors import InputError, suggest
from pipeline.io.files import MIB, Draft, at, shown
from pipeline.io.removals import key_of, note_text, notes_in, removed_rows, shared_lines
from pipeline.io.text import one_line

Value = TypeVar("Value")
FORMAT = 1
FORMAT_LINE = re.compile(r"#\s*format:?\s*(\d+)")
MAX_BYTES, MAX_LINES, SHOWN_ERRORS = 16 * MIB, 200_000, 50
DELIMITERS = "\t;,"
TEXT_COLUMNS = ("reason", "theme", "title", "clue", "why")
DATE_COLUMNS = ("date", "first", "last")
# A leading apostrophe keeps a spreadsheet from running a formula, or reformatting a number or date.
FORMULA = re.compile(r"'*[=+\-@]")
NUMBER_OR_DATE = re.compile(
    rf"'*((?=.*\d)([\d\s.,:/%$£€()e-]|[ap]m|kr|({'|'.join(MONTHS)})[a-z]{{0,6}})++|true|false|u?sann)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    """One row of a sheet, with the lines that it came from. A missing cell reads as ""."""

    path: Path
    lines: range
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def origin(self) -> str:
        """The row's file and line, for messages."""
        return at(self.path, self.lines.start + 1)

    def says(self, column: str, default: bool) -> bool:
        """Read a yes-or-no cell, which a spreadsheet may have saved as true or false."""
        answers = {"": default, "yes": True, "true": True, "no": False, "false": False}
        if (answer := answers.get(self[column].lower())) is None:
            raise InputError(f'"{self[column]}" under {column} is neither yes nor no.')
        return answer


def _needs_guard(cell: str, is_text: bool) -> bool:
    return bool(FORMULA.match(cell) or is_text and NUMBER_OR_DATE.fullmatch(cell))


def guarded(cell: str, is_text: bool = True) -> str:
    """The cell on one line, with an apostrophe in front if a spreadsheet would alter it."""
    cell = one_line(cell)
    return f"'{cell}" if _needs_guard(cell, is_text) else cell


def _unguarded(cell: str, is_text: bool) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell, is_text) else cell


def _unwrapped(line: str, delimiter: str, padding: str) -> str:
    """Restore a line that a spreadsheet, expecting another delimiter, saved as a single cell.

    `padding` is that other delimiter, if the spreadsheet left it at the end of the header.
    """
    if padding:
        return padding.join(cells_of(line, padding)).rstrip(padding)
    quoted = line.startswith('"') and line.endswith('"')
    return cells[0] if quoted and len(cells := cells_of(line, delimiter)) == 1 else line


def report_bad_rows(errors: list[str], faults: list[str] | None) -> None:
    """Raise one error that names the bad rows, or else add them to `faults` if that is a list."""
    if faults is not None:
        known = set(faults)
        faults += [error for error in errors if error not in known]
    elif errors:
        more = [f"There are {len(errors):,} bad rows in all."] if errors[SHOWN_ERRORS:] else []
        raise InputError("\n".join([*errors[:SHOWN_ERRORS], *more]))


class Sheet:
    """One CSV file, held line by line so that an edit keeps the editor's comments and order."""

    def __init__(
        self,
        path: Path,
        columns: tuple[str, ...],
        required: int,
        draft: Draft,
        synonyms: Mapping[str, str] | None = None,
    ) -> None:
        """The first `required` columns must be in the header; a missing file reads as empty.

        `synonyms` has other headings that stand for some of the columns.
        """
        self.path, self.columns, self.draft = path, columns, draft
        self.synonyms = synonyms or {}
        # An empty file is refused like any without a header: a failed save must not unhide words.
        blank = f"# format {FORMAT}\n{','.join(columns)}\n"
        text = draft.read(path, MAX_BYTES) if draft.has(path) else blank
        if text.count("\n") > MAX_LINES:
            raise InputError(f"{shown(path)} is over the limit of {MAX_LINES:,} lines.")
        self.lines = [line.lstrip("\ufeff") for line in text.removesuffix("\n").split("\n")]
        self._check_lines()
        self._find_header(columns[:required])
        self._read_rows()

    def _error(self, index: int, problem: str) -> InputError:
        return InputError(f"{at(self.path, index + 1)}: {problem}")

    def _check_lines(self) -> None:
        for index, line in enumerate(self.lines):
            if line.startswith(("<<<<<<<", ">>>>>>>")):
                raise self._error(index, "a git conflict marker. Keep the rows of both sides.")
            if (stated := FORMAT_LINE.match(line.lstrip('" '))) and int(stated[1]) > FORMAT:
                raise self._error(index, f"format {stated[1]} needs a newer release. Upgrade.")
            if len(line) > csv.field_size_limit():
                raise self._error(index, f"over the limit of {csv.field_size_limit():,} letters.")

    def _find_header(self, required: tuple[str, ...]) -> None:
        for index, line in enumerate(self.lines):
            bare = line.replace('"', "").rstrip(DELIMITERS + " ")
            last = line[-1:] if line.endswith(tuple(DELIMITERS)) else ""
            delimiter = delimiter_of([bare], DELIMITERS) or last or ","
            padding = last.replace(delimiter, "")
            cells = cells_of(_unwrapped(line, delimiter, padding), delimiter)
            names = [cell.strip(PADDING).lower() for cell in cells]
            if set(required) <= set(names) and not bare.startswith("#"):
                meant = {name: its for name, its in self.synonyms.items() if its not in names}
                self.header = [meant.get(name, name) for name in names]
                self.header_index, self.delimiter = index, delimiter
                self.lines = [_unwrapped(each, delimiter, padding) for each in self.lines]
                self._check_header()
                return
        raise self._error(0, f'no header. Start the table with "{",".join(self.columns)}".')

    def _check_header(self) -> None:
        missing = [column for column in self.columns if column not in self.header]
        for name in self.header:
            if name in self.columns and self.header.count(name) > 1:
                raise self._error(self.header_index, f'the column "{name}" comes twice.')
            # An editor may add columns of notes, but a misspelt one would silently do nothing.
            if missing and name not in self.columns and "mean" in (hint := suggest(name, missing)):
                raise self._error(self.header_index, f'"{name}" is not a column. {hint}')

    def _records(self) -> Iterable[tuple[range, list[str]]]:
        """Each row's lines and raw cells, without comments, blank rows and removed rows."""
        start = self.header_index + 1
        body = ["\n" if line.lstrip().startswith("#") else f"{line}\n" for line in self.lines]
        for index in removed_rows(self.lines):
            body[index] = "\n"
        reader = csv.reader(body[start:], delimiter=self.delimiter, skipinitialspace=True)
        try:
            for record in reader:
                lines = range(start, start := self.header_index + 1 + reader.line_num)
                if len(lines) > 1 and "".join(body[lines.start : lines.stop]).count('"') % 2:
                    raise self._error(lines.start, "a quotation mark is never closed.")
                cells = [one_line(cell) for cell in record]
                # Where git has kept both sides of a merge, the header may come again.
                is_header = len(cells) > 1 and cells[:2] == self.header[:2]
                if any(cells) and not cells[0].startswith("#") and not is_header:
                    yield lines, cells
        except csv.Error as error:
            raise self._error(start, f"{error}.") from error

    def _read_rows(self) -> None:
        self.written = dict(self._records())
        named = [dict(zip(self.header, cells, strict=False)) for cells in self.written.values()]
        dated = [name for name in DATE_COLUMNS if name in self.columns]
        order = order_shown_by(cells[name] for cells in named for name in dated if name in cells)
        self.rows = []
        for lines, cells in zip(self.written, named, strict=True):
            cells = {name: _unguarded(cell, name in TEXT_COLUMNS) for name, cell in cells.items()}
            for name in cells.keys() & dated:
                with suppress(InputError):  # Whoever parses the row reports it.
                    cells[name] = str(parse_date(cells[name], order))
            self.rows.append(Row(self.path, lines, cells))

    def parsed(self, parse: Callable[[Row], Value], faults: list[str] | None = None) -> list[Value]:
        """Parse every row, or raise one error that names all the bad ones.

        Given a list of `faults`, it adds the bad rows' errors there and returns the good rows.
        """
        values, errors = [], []
        for row in self.rows:
            try:
                if any(self.written[row.lines][len(self.header) :]):
                    raise InputError(
                        f'too many cells. Put text that holds "{self.delimiter}" in quotes.'
                    )
                values.append(parse(row))
            except InputError as error:
                errors.append(f"{row.origin}: {error}")
        report_bad_rows(errors, faults)
        return values

    def _written(self, cells: Mapping[str, str]) -> list[str]:
        return [guarded(cells.get(name, ""), name in TEXT_COLUMNS) for name in self.header]

    def _settle(self) -> None:
        """Rewrite the rows with ISO dates and guarded text, before any is removed.

        A date such as 03/04/2027 may be readable only thanks to the row that is about to go.
        """
        for row in reversed(self.rows):
            old, new = self.written[row.lines], self._written(row.cells)
            ours = [i for i, name in enumerate(self.header[: len(old)]) if name in self.columns]
            settled = [new[i] if i in ours else cell for i, cell in enumerate(old)]
            if settled != old:
                self.lines[row.lines.start : row.lines.stop] = [line_of(settled, self.delimiter)]
        self._read_rows()

    def _save(self) -> None:
        """Put the sheet's text into the draft. Nothing is written to the disk."""
        self._read_rows()
        # Without the byte-order mark, Excel shows æ, ø and å as two characters each.
        text = "\n".join([*self.lines, ""])
        self.draft.edited[self.path] = text.encode("utf-8" if text.isascii() else "utf-8-sig")

    def remove(self, matches: Callable[[Row], bool]) -> list[Row]:
        """Take the matching rows out of the draft, and return them."""
        self._settle()
        if not (gone := [row for row in self.rows if matches(row)]):
            return []
        shared, notes = shared_lines(self.path), notes_in(self.lines)
        for row in reversed(gone):
            key = key_of(line := self.lines[row.lines.start])
            turn = notes[key].turn + 1 if key in notes else 1
            self.lines[row.lines.start : row.lines.stop] = (
                [note_text(key, turn)] if line in shared else []
            )
        self._save()
        return gone

    def extend(self, rows: Iterable[Mapping[str, str]]) -> None:
        """Append rows, in the draft."""
        first = len(self.lines)
        for cells in rows:
            self._widen(cells)
            self.lines.append(line_of(self._written(cells), self.delimiter))
        self._note_returns(self.lines[first:])
        self._save()

    def _note_returns(self, added: list[str]) -> None:
        """Make these new lines count, even if the same were once removed."""
        notes = notes_in(self.lines)
        for key in notes.keys() & map(key_of, added):
            if notes[key].turn % 2:
                self.lines[notes[key].line_index] = note_text(key, notes[key].turn + 1)

    def _widen(self, cells: Mapping[str, str]) -> None:
        """Add to the header any column that these cells fill and the file lacks."""
        if added := [name for name, value in cells.items() if value and name not in self.header]:
            self.header += added
            self.lines[self.header_index] += self.delimiter + self.delimiter.join(added)

    def put(self, cells: Mapping[str, str], replaces: Callable[[Row], bool]) -> None:
        """Add a row in the draft, in place of the rows that `replaces` matches, or else last."""
        old = self.remove(replaces)
        self._widen(cells)
        merged = {**old[0].cells, **cells} if old else cells
        line = line_of(self._written(merged), self.delimiter)
        self.lines.insert(old[0].lines.start if old else len(self.lines), line)
        self._note_returns([line])
        self._save()
