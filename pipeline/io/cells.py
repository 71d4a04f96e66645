"""The cells of a line of CSV: finding the delimiter and the header, and keeping text as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipeline.io.dates import MONTHS
from pipeline.io.text import one_line

PADDING = '" \t\xa0\ufeff\u200b'
NUMBER = re.compile(r"\d[\d\s.,'’_]*([eE][-+]?\d+)?")

# A leading apostrophe keeps a spreadsheet from running a formula, or reformatting a number or date.
FORMULA = re.compile(r"'*[=+\-@]")
NUMBER_OR_DATE = re.compile(
    rf"'*((?=.*\d)([\d\s.,:/%$£€()e-]|[ap]m|kr|({'|'.join(MONTHS)})[a-z]{{0,6}})++|true|false|u?sann)",
    re.IGNORECASE,
)


def cells_of(line: str, delimiter: str) -> list[str]:
    """Split one line as CSV. Reading it alone keeps a stray quote from swallowing later lines."""
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def line_of(cells: Iterable[str], delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="").writerow(cells)
    return line.getvalue()


def delimiter_of(lines: Sequence[str], choices: str) -> str | None:
    """Guess the delimiter among the choices; None if none splits at least half the lines.

    The winner is the one that most often leaves a word as a line's first cell of text.
    """

    def leading_word(cells: list[str]) -> bool:
        texts = (text for cell in cells if (text := cell.strip(PADDING)))
        entry = next((text for text in texts if not NUMBER.fullmatch(text)), "")
        return entry.replace(" ", "", 1).isalpha()  # A phrase of two words counts too.

    merits = {}
    for delimiter in choices:
        parted = [cells for line in lines if len(cells := cells_of(line, delimiter)) > 1]
        if parted and 2 * len(parted) >= len(lines):
            merits[delimiter] = sum(map(leading_word, parted))
    return max(merits, key=merits.__getitem__, default=None)


class Header(NamedTuple):
    line_index: int
    names: list[str]  # In lower case.
    delimiter: str
    padding: str  # Another delimiter, which a spreadsheet has left at the end of each line.


def unwrapped(line: str, delimiter: str, padding: str) -> str:
    """Restore a line that a spreadsheet, expecting another delimiter, saved as a single cell."""
    if padding:
        return padding.join(cells_of(line, padding)).rstrip(padding)
    quoted = line.startswith('"') and line.endswith('"')
    return cells[0] if quoted and len(cells := cells_of(line, delimiter)) == 1 else line


def header_among(lines: Sequence[str], columns: Sequence[str], choices: str) -> Header | None:
    """The line that names most of the columns, wherever a sort has put it. It has the first one."""
    headers, as_cell = [], re.compile(rf"(?:^|[{choices}])\W*{columns[0]}\W*(?:[{choices}]|$)")
    for index, line in enumerate(map(str.lower, lines)):
        if columns[0] in line and as_cell.search(line) and not line.lstrip('"').startswith("#"):
            bare = line.replace('"', "").rstrip(choices + " ")
            last = line[-1:] if line.endswith(tuple(choices.strip(" "))) else ""
            delimiter = delimiter_of([bare], choices) or last or ","
            padding = last.replace(delimiter, "")
            cells = cells_of(unwrapped(line, delimiter, padding), delimiter)
            names = [cell.strip(PADDING) for cell in cells]
            headers += [Header(index, names, delimiter, padding)] if columns[0] in names else []
    return max(headers, key=lambda header: len(set(header.names) & set(columns)), default=None)


def _needs_guard(cell: str, is_text: bool) -> bool:
    return bool(FORMULA.match(cell) or is_text and NUMBER_OR_DATE.fullmatch(cell))


def guarded(cell: str, is_text: bool = True) -> str:
    """The cell on one line, with an apostrophe in front if a spreadsheet would alter it."""
    cell = one_line(cell)
    return f"'{cell}" if _needs_guard(cell, is_text) else cell


def unguarded(cell: str, is_text: bool) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell, is_text) else cell
