"""What earlier releases stored, turned into today's values. No other module knows those formats."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pipeline.io.seeds import digest

Record = dict[str, Any]

# Settings that no longer do anything. A file that has them still opens.
RETIRED_SETTINGS = {("rests", "barred_days_a_week"), ("grids", "designs_per_day")}


def is_retired_setting(key: tuple[str | int, ...]) -> bool:
    return key[-2:] in RETIRED_SETTINGS


# Sheets

REMOVAL_NOTE = re.compile(r'[" ]*# row ([0-9a-f]{8}) was (?:removed|put back) \((\d{1,9})\)')
UNION_OF_SHEETS = "*.csv merge=union"


def without_removed_rows(text: str) -> str:
    """A sheet without the removal notes of release 1.2, and the rows that they name by a hash.

    Their lines are left blank, so that a message names the same line before and after.
    """
    lines = text.split("\n")
    notes = sorted((found[1], int(found[2])) for found in map(REMOVAL_NOTE.match, lines) if found)
    # Of two notes for one row the later counts. An odd one is a removal, and an even one a return.
    gone = {key for key, turn in dict(notes).items() if turn % 2}

    def goes(line: str) -> bool:
        key = digest(line.replace('"', "").rstrip("; \t"))[:8]
        return key in gone or bool(REMOVAL_NOTE.match(line))

    return "\n".join("" if goes(line) else line for line in lines) if notes else text


# Shipped files

# The hashes of the rows that releases up to 1.2 shipped, which kept no record in a workspace.
SHIPPED_ROWS = Path(__file__).with_name("shipped-before.txt")
HASHED_COLUMNS = {
    "familiarity.csv": ("word", "tier"),
    "offensive.csv": ("word", "tier"),
    "links.csv": ("start", "end", "link"),
    "clues.csv": ("word", "clue"),
    "pictures.csv": ("word", "picture", "scenes"),
}
SHIPPED_WORKFLOW = "c1930921d13a07c5d94071054fd5450db5056dcea4b1f7f9a8d598bc5633830c"


@cache
def _shipped_rows() -> set[str]:
    return set(SHIPPED_ROWS.read_text("ascii").split())


def row_hash(name: Path, cells: Mapping[str, str]) -> str:
    decided = (cells.get(column, "").lower() for column in HASHED_COLUMNS.get(name.name, ()))
    return digest(name.as_posix(), *decided)[:8]


def was_shipped(name: Path, cells: Mapping[str, str]) -> bool:
    """Whether an early release had this row in the sheet with this path from the root."""
    return row_hash(name, cells) in _shipped_rows()


def is_shipped_workflow(content: bytes) -> bool:
    return sha256(content).hexdigest() == SHIPPED_WORKFLOW
