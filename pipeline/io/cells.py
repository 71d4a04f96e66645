"""Splitting lines into cells and guessing the delimiter, for sheets and word lists alike."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

PADDING = '" \t\xa0\ufeff\u200b'
NUMBER = re.compile(r"\d[\d\s.,'’_]*([eE][-+]?\d+)?")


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
