"""Sheets: the small CSV files that editors change by hand, in a spreadsheet or by commands.

Every line is a comment, the header, a row, or a title that cannot be a row. A row counts wherever
it stands, so a sheet can be sorted.
"""

import csv
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, TypeVar

from pipeline.io.cells import cells_of, guarded, header_among, line_of, unguarded, unwrapped
from pipeline.io.dates import ANY_DATE, dates_typed_in, order_shown_by, parse_date
from pipeline.io.errors import InputError
from pipeline.io.files import MIB, Draft, at, shown
from pipeline.io.text import one_line

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Cells = Mapping[str, str]

FORMAT = 1  # That of a sheet that states none.
FORMAT_LINE = re.compile(r'[" ]*#\s*format:?\s*(\d+)')
MAX_BYTES, MAX_LINES, SHOWN_ERRORS = 16 * MIB, 200_000, 50
MAX_CELL_LINES = 50
DELIMITERS = "\t;,"
TEXT_COLUMNS = ("reason", "theme", "title", "clue", "why")
DATE_COLUMNS = ("date", "first", "last", "except")
NOTE_COLUMNS = ("reason", "puzzle")  # They remind an editor, and decide nothing.
MISSPELT = 0.75  # How like a column's name another must be to pass for a slip.


class Form(NamedTuple):
    """What a sheet holds. The first `required` columns must be in its header."""

    name: str
    columns: tuple[str, ...]
    required: int
    synonyms: Mapping[str, str] = {}  # Other headings that stand for some of the columns.

    @property
    def blank(self) -> bytes:
        return f"{line_of(self.columns)}\n".encode()


@dataclass
class Remarks:
    """What an editor must be told about rows that do not count, each with its file and line."""

    goes_on: bool = False  # Whether bad rows are left out. Otherwise they are an error.
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, faults: Iterable[str] = (), warnings: Iterable[str] = ()) -> None:
        if (bad := list(faults)) and not self.goes_on:
            more = [f"There are {len(bad):,} bad rows in all."] if bad[SHOWN_ERRORS:] else []
            raise InputError("\n".join([*bad[:SHOWN_ERRORS], *more]))
        for known, new in ((self.faults, bad), (self.warnings, list(warnings))):
            if new:
                known[:] = dict.fromkeys([*known, *new])


@dataclass(slots=True)
class Row:
    """One row of a sheet, with the lines that it came from."""

    path: Path
    lines: range
    cells: Cells
    problem: str = ""  # Why the lines cannot be split into the header's cells.

    def __getitem__(self, column: str) -> str:
        """A missing cell reads as empty."""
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


def is_comment(line: str) -> bool:
    return line.lstrip('" \t').startswith("#")


class Sheet:
    """One CSV file, held line by line so that an edit keeps the editor's comments and order."""

    def __init__(
        self, path: Path, form: Form, draft: Draft, remarks: Remarks | None = None
    ) -> None:
        """A missing file has no rows. An empty one is refused, as it may be a failed save."""
        self.path, self.form, self.draft, self.remarks = path, form, draft, remarks or Remarks()
        text = draft.read(path, MAX_BYTES) if draft.has(path) else form.blank.decode()
        if text.count("\n") > MAX_LINES:
            raise InputError(f"{shown(path)} is over the limit of {MAX_LINES:,} lines.")
        self.lines = [line.lstrip("\ufeff") for line in text.removesuffix("\n").split("\n")]
        self._check_lines()
        self._find_header()
        self._read_rows()

    @classmethod
    def of(cls, content: bytes, path: Path, form: Form) -> "Sheet":
        """The sheet that the file would be if it had this content."""
        (draft := Draft()).adopt(path, content)
        return cls(path, form, draft)

    @property
    def cells(self) -> list[Cells]:
        return [row.cells for row in self.rows]

    # Reading

    def _error(self, index: int, problem: str) -> InputError:
        return InputError(f"{at(self.path, index + 1)}: {problem}")

    def _check_lines(self) -> None:
        longest = csv.field_size_limit()
        for index, line in enumerate(self.lines):
            if line.startswith(("<<<<<<<", ">>>>>>>")):
                raise self._error(index, "a git conflict marker. Keep the rows of both sides.")
            if "#" in line and (stated := FORMAT_LINE.match(line)) and int(stated[1]) > FORMAT:
                raise self._error(index, f"format {stated[1]} needs a newer release. Upgrade.")
            if len(line) > longest:
                raise self._error(index, f"over the limit of {longest:,} letters.")

    def _find_header(self) -> None:
        columns = self.form.columns
        found = header_among(self.lines, columns, DELIMITERS)
        if not found or not set(columns[: self.form.required]) <= set(found.names):
            raise self._error(0, f'no header. Start the table with "{",".join(columns)}".')
        self.header_index, names, self.delimiter, padding = found
        meant = {name: its for name, its in self.form.synonyms.items() if its not in names}
        self.header = [meant.get(name, name) for name in names]
        self.lines = [unwrapped(line, self.delimiter, padding) for line in self.lines]
        missing = [column for column in columns if column not in self.header]
        for name in self.header:
            if name in columns and self.header.count(name) > 1:
                raise self._error(self.header_index, f'the column "{name}" comes twice.')
            # An editor may add columns of notes, but a misspelt one would silently do nothing.
            if name not in columns and (near := get_close_matches(name, missing, 1, MISSPELT)):
                problem = f'"{name}" is not a column. Did you mean "{near[0]}"?'
                raise self._error(self.header_index, problem)

    def _could_be_row(self, cells: list[str]) -> bool:
        """Whether the cells have a date, an id or a word where a row has it. A title does not."""
        key = dict(zip(self.header, cells, strict=False)).get(self.form.columns[0], "").strip()
        if sum(map(bool, cells)) > 1:
            return " " not in key or bool(ANY_DATE.match(key))
        return bool(ANY_DATE.match(key) or re.fullmatch(r"\w+", key)) and not key.istitle()

    def _quoted_record(self, start: int) -> tuple[int, list[str]] | None:
        """How many lines the record takes, and its cells; None if a quotation is never closed.

        A cell may run over several lines, but not over one that could be a row of its own.
        """
        if not (cells := cells_of(f"{self.lines[start]}\n", self.delimiter))[-1].endswith("\n"):
            return 1, cells
        lines = self.lines[start : start + MAX_CELL_LINES]
        ended = (f"{line}\n" for line in lines)
        cells = next(reader := csv.reader(ended, delimiter=self.delimiter, skipinitialspace=True))
        if reader.line_num == 1:
            return None
        text = "\n".join(lines[: reader.line_num])
        row_start = rf'(?m)^(?:[^\s"{self.delimiter}]+{self.delimiter}\S|[0-9a-f]{{12}}\b)'
        is_closed = re.search(rf'"(?:{self.delimiter}.*)?$', lines[reader.line_num - 1])
        if text.count('"') % 2 or not is_closed or re.search(row_start, text[len(lines[0]) + 1 :]):
            return None
        return reader.line_num, cells

    def _records(self) -> Iterator[tuple[range, list[str], str]]:
        """The lines, raw cells and problem of each row."""
        start, is_atop = 0, True
        while start < len(self.lines):
            line = self.lines[start]
            is_plain = '"' not in line or is_comment(line)
            record = (1, line.split(self.delimiter)) if is_plain else self._quoted_record(start)
            count, raw = record or (1, cells_of(line, self.delimiter))
            is_tidy = count == 1 and line.isprintable() and "  " not in line  # Then this is enough.
            cells = list(map(str.strip if is_tidy else one_line, raw))
            lines = range(start, start := start + count)
            # Where git has kept both sides of a merge, the header may come again.
            is_header = lines.start == self.header_index or cells[:2] == self.header[:2]
            if not any(cells) or cells[0].startswith("#"):
                continue
            is_atop = is_atop and not is_header and not self._could_be_row(cells)
            if is_atop:
                self.titles[lines] = cells
            elif not record:
                yield lines, cells, "a quotation mark is never closed."
            elif any(cells[len(self.header) :]) and not is_header:
                yield lines, cells, f'too many cells. Put text with "{self.delimiter}" in quotes.'
            elif not is_header:
                yield lines, cells, ""

    def _read_rows(self) -> None:
        self.titles: dict[range, list[str]] = {}
        records = self._raw = list(self._records())
        named = [dict(zip(self.header, cells, strict=False)) for _, cells, _ in records]
        dated = [name for name in DATE_COLUMNS if name in self.form.columns]
        typed = (dates_typed_in(cells.get(name, "")) for cells in named for name in dated)
        order = order_shown_by(each for cell in typed for each in cell)
        self.rows = []
        for (lines, raw, problem), cells in zip(records, named, strict=True):
            for name, cell in cells.items() if dated or "'" in "".join(raw) else ():
                if cell.startswith("'"):
                    cells[name] = unguarded(cell, name in TEXT_COLUMNS)
                elif name in dated:
                    with suppress(InputError):  # Whoever parses the row reports it.
                        parts = dates_typed_in(cell) if name == "except" else [cell]
                        cells[name] = " ".join(str(parse_date(each, order)) for each in parts)
            self.rows.append(Row(self.path, lines, cells, problem))

    def parsed(self, parse: Callable[[Row], Value]) -> list[Value]:
        """Parse every row. The bad ones go to the remarks, all at once."""
        values, faults = [], []
        for row in self.rows:
            try:
                if row.problem:
                    raise InputError(row.problem)
                values.append(parse(row))
            except InputError as error:
                faults.append(f"{row.origin}: {error}")
        titles = (lines.start for lines, cells in self.titles.items() if any(cells[1:]))
        said = "this is taken for a title. If it is one, start it with #. If it is a row, mend it."
        self.remarks.add(faults, (str(self._error(index, said)) for index in titles))
        return values

    def keyed(self, parse: Callable[[Row], tuple[Key, Value]]) -> dict[Key, Value]:
        """Parse every row as a key and a value. Of two that disagree the last counts, by name."""
        found: dict[Key, tuple[Value, Row]] = {}
        warnings = []
        for (key, value), row in self.parsed(lambda row: (parse(row), row)):
            if key in found and self.decision(found[key][1].cells) != self.decision(row.cells):
                warnings.append(
                    f"{found[key][1].origin}: this row does not count, since {row.origin} says "
                    "otherwise. Delete one of them."
                )
            found[key] = value, row
        self.remarks.add(warnings=warnings)
        return {key: value for key, (value, _) in found.items()}

    def decision(self, cells: Cells) -> frozenset[tuple[str, str]]:
        """What a row decides, whatever its notes and however it is spelt."""
        deciding = (n for n in self.form.columns if n not in NOTE_COLUMNS and cells.get(n))
        return frozenset((n, cells[n] if n in TEXT_COLUMNS else cells[n].lower()) for n in deciding)

    def deciding(self, rows: Iterable[Cells]) -> Callable[[Row], bool]:
        """A test of whether a row decides the same as one of these."""
        decisions = set(map(self.decision, rows))
        return lambda row: self.decision(row.cells) in decisions

    # Writing. Each change goes into the draft, and nothing to the disk.

    def _written(self, cells: Cells) -> list[str]:
        return [guarded(cells.get(name, ""), name in TEXT_COLUMNS) for name in self.header]

    def _settle(self) -> None:
        """Put the header first, and rewrite the rows with ISO dates and guarded text.

        A date such as 03/04/2027 may be readable only thanks to a row that is about to go.
        """
        lines = dict(enumerate(self.lines))
        for title in (index for each in self.titles for index in each):
            lines[title] = f"# {lines[title]}"
        for row, (_, old, problem) in zip(self.rows, self._raw, strict=True):
            if problem:
                continue
            new = self._written(row.cells)
            is_ours = [name in self.form.columns for name in self.header] + [False] * len(old)
            if (settled := [new[i] if is_ours[i] else cell for i, cell in enumerate(old)]) != old:
                lines[row.lines.start] = line_of(settled, self.delimiter)
                for index in row.lines[1:]:
                    del lines[index]
        self.lines, self.header_index = [lines.pop(self.header_index), *lines.values()], 0
        self._read_rows()

    def _widen(self, rows: Iterable[Cells]) -> None:
        """Add to the header any column that these rows fill and the file lacks."""
        filled = dict.fromkeys(name for cells in rows for name, cell in cells.items() if cell)
        if added := [name for name in filled if name not in self.header]:
            self.header += added
            self.lines[0] += self.delimiter + line_of(added, self.delimiter)

    def change(
        self,
        goes: Callable[[Row], bool] | None = None,
        new: Iterable[Cells] = (),
        comments: Iterable[str] = (),
    ) -> list[Row]:
        """Take out the rows that `goes` picks, and return them. The new ones take their place."""
        self._settle()
        gone, rows, notes = list(filter(goes, self.rows)) if goes else [], list(new), list(comments)
        self._widen(rows)
        for row in reversed(gone):
            del self.lines[row.lines.start : row.lines.stop]
        place = gone[0].lines.start if gone else len(self.lines)
        written = (line_of(self._written(cells), self.delimiter) for cells in rows)
        self.lines[place:place] = [*notes, *written]
        self._read_rows()
        if gone or rows or notes:
            # Without the byte-order mark, Excel shows æ, ø and å as two characters each.
            text = "\n".join([*self.lines, ""])
            self.draft.edited[self.path] = text.encode("utf-8" if text.isascii() else "utf-8-sig")
        return gone

    def put(self, cells: Cells, replaces: Callable[[Row], bool]) -> None:
        """Add a row in place of those that `replaces` picks. It keeps the editor's own columns."""
        old = next(filter(replaces, self.rows), None)
        self.change(replaces, [{**old.cells, **cells} if old else cells])
