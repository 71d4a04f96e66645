"""Lines into cells: the one place that finds a delimiter, for sheets and word lists alike."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

PADDING = '" \t\xa0\ufeff\u200b'
NUMBER = re.compile(r"\d[\d\s.,'’_]*([eE][-+]?\d+)?")


def cells_of(line: str, delimiter: str) -> list[str]:
    """One line's cells. A stray quote cannot swallow the lines below it."""
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def line_of(cells: Iterable[str], delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="").writerow(cells)
    return line.getvalue()


def delimiter_of(lines: Sequence[str], choices: str) -> str | None:
    """Of the choices that part half the lines, the first that most often sets a word apart."""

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
