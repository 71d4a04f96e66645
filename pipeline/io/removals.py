"""Notes of the rows that commands have taken out of a sheet, so that no merge brings one back.

Where two editors have changed neighbouring lines, git keeps the lines of both, and with them a row
that one had removed. So a comment takes the row's place, and names it by a hash of its text.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.io.files import read_text
from pipeline.io.seeds import digest

NOTE = re.compile(r'[" ]*# row ([0-9a-f]{8}) was (?:removed|put back) \((\d{1,9})\)')


class Note(NamedTuple):
    """What last happened to a row. Of two notes for one row, that of the later turn counts."""

    turn: int  # Odd for a removal, and even for a return.
    line_index: int


def key_of(line: str) -> str:
    """A hash of the row's text, without the quotes and padding that a spreadsheet may add."""
    return digest(line.replace('"', "").rstrip("; \t"))[:8]


def note_text(key: str, turn: int) -> str:
    return f"# row {key} was {'removed' if turn % 2 else 'put back'} ({turn})"


def notes_in(lines: Sequence[str]) -> dict[str, Note]:
    """The note that counts for each row, by the row's key."""
    matches = ((NOTE.match(line), index) for index, line in enumerate(lines))
    return dict(sorted((found[1], Note(int(found[2]), i)) for found, i in matches if found))


def removed_rows(lines: Sequence[str]) -> dict[int, int]:
    """The index of each line that is there although it was removed, with that of its note."""
    gone = {key: note.line_index for key, note in notes_in(lines).items() if note.turn % 2}
    keys = map(key_of, lines) if gone else ()
    return {index: gone[key] for index, key in enumerate(keys) if key in gone}


def shared_lines(path: Path) -> set[str]:
    """The lines that another clone may have: those of the saved file, if it is in a repository."""
    if path.exists() and any((folder / ".git").exists() for folder in path.absolute().parents):
        return set(read_text(path).lstrip("\ufeff").split("\n"))
    return set()
