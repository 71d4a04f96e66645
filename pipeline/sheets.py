"""The small CSV files that editors keep, in a text editor, a spreadsheet or through commands."""

import csv
import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError, suggest
from pipeline.files import at, read_text, write_whole

FORMAT = 1
FORMAT_LINE = re.compile(r"#\s*format:?\s*(\d+)")
# A spreadsheet runs a cell that starts with one of these; an apostrophe in front keeps it text.
FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True)
class Row:
    path: Path
    lines: range
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def place(self) -> str:
        return at(self.path, self.lines.start + 1)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")


def _guard(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


class Sheet:
    """One file, held line by line so that an edit keeps the editor's comments and order."""

    def __init__(self, path: Path, columns: tuple[str, ...], required: int) -> None:
        """The first `required` columns must be in the header; a missing file reads as empty."""
        self.path, self.columns = path, columns
        # An empty file is refused like any without a header: a failed save must not unhide words.
        text = read_text(path) if path.exists() else f"# format {FORMAT}\n{','.join(columns)}\n"
        self.lines = text.removesuffix("\n").split("\n")
        self._check_lines()
        self._find_header(columns[:required])
        self.rows = self._read_rows()

    def _error(self, index: int, problem: str) -> InputError:
        return InputError(f"{at(self.path, index + 1)}: {problem}")

    def _check_lines(self) -> None:
        for index, line in enumerate(self.lines):
            if line.startswith(("<<<<<<<", ">>>>>>>")):
                raise self._error(index, "a git conflict marker. Finish the merge first.")
            if (stated := FORMAT_LINE.match(line.lstrip('" '))) and int(stated[1]) > FORMAT:
                raise self._error(index, f"format {stated[1]} needs a newer release. Upgrade.")

    def _find_header(self, required: tuple[str, ...]) -> None:
        for index, line in enumerate(self.lines):
            for delimiter in ",;\t":
                names = [cell.strip('" \xa0').lower() for cell in line.split(delimiter)]
                if set(required) <= set(names) and not line.startswith("#"):
                    self.header, self.header_index, self.delimiter = names, index, delimiter
                    self._check_header()
                    return
        raise self._error(0, f'no header. Start the table with "{",".join(self.columns)}".')

    def _check_header(self) -> None:
        for name in self.header:
            if name in self.columns and self.header.count(name) > 1:
                raise self._error(self.header_index, f'the column "{name}" comes twice.')
            # An editor may add columns of notes, but a misspelt one would silently do nothing.
            missing = [column for column in self.columns if column not in self.header]
            if missing and name not in self.columns and "mean" in (hint := suggest(name, missing)):
                raise self._error(self.header_index, f'"{name}" is not a column. {hint}')

    def _read_rows(self) -> list[Row]:
        rows, start = [], self.header_index + 1
        body = ["\n" if line.lstrip().startswith("#") else f"{line}\n" for line in self.lines]
        reader = csv.reader(body[start:], delimiter=self.delimiter, skipinitialspace=True)
        try:
            for record in reader:
                lines = range(start, start := self.header_index + 1 + reader.line_num)
                if len(lines) > 1 and "".join(body[lines.start : lines.stop]).count('"') % 2:
                    raise self._error(lines.start, "a quotation mark is never closed.")
                cells = [_unguard(cell.strip()) for cell in record]
                if not any(cells) or cells[0].startswith("#"):
                    continue
                if any(cells[len(self.header) :]):
                    problem = f'too many cells. Put text that holds "{self.delimiter}" in quotes.'
                    raise self._error(lines.start, problem)
                rows.append(Row(self.path, lines, dict(zip(self.header, cells, strict=False))))
        except csv.Error as error:
            raise self._error(start, f"{error}.") from error
        return rows

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        flat = (_guard(" ".join(cell.split())) for cell in cells)
        csv.writer(line, delimiter=self.delimiter, lineterminator="").writerow(flat)
        return line.getvalue()

    def remove(self, matches: Callable[[Row], bool]) -> list[Row]:
        """Take out the matching rows, and return them."""
        gone = [row for row in self.rows if matches(row)]
        for row in reversed(gone):
            del self.lines[row.lines.start : row.lines.stop]
        self.rows = self._read_rows()
        return gone

    def put(self, cells: Mapping[str, str], replaces: Callable[[Row], bool]) -> None:
        """Write a row where the one that it replaces stood, or else last."""
        if added := [name for name, value in cells.items() if value and name not in self.header]:
            self.header += added
            self.lines[self.header_index] += self.delimiter + self.delimiter.join(added)
        old = self.remove(replaces)
        merged = {**old[0].cells, **cells} if old else cells
        line = self._line([merged.get(name, "") for name in self.header])
        self.lines.insert(old[0].lines.start if old else len(self.lines), line)
        self.rows = self._read_rows()

    def save(self) -> None:
        # Without the byte-order mark, Excel shows æ, ø and å as two characters each.
        text = "\n".join([*self.lines, ""])
        write_whole(self.path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))
