"""A file of plays, read in DuckDB, and how long each puzzle takes an average player."""

import json
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import polars as pl

from pipeline.io.cells import PADDING, Header, header_among
from pipeline.io.errors import InputError
from pipeline.io.files import MIB, at, read_text, shown
from pipeline.io.sql import Stream, fetch

REQUIRED = ("id", "player", "solved", "moves", "seconds")
COLUMNS = (*REQUIRED, "hints")
MAX_BYTES = 256 * MIB
DELIMITERS = ",;\t| "
HEADER_WITHIN = 20  # Lines. A title or comments may stand above the header.
BLANK_LINES = re.compile(r"\n[\s\ufeff]*(?=\n)|(?<=\n)\ufeff")


def _require_columns(origin: str, names: list[str]) -> None:
    if missing := [name for name in REQUIRED if name not in names]:
        raise InputError(
            f'{origin}: the column "{missing[0]}" is missing. A file of plays has '
            f"{', '.join(REQUIRED)}, and may have hints."
        )
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise InputError(f'{origin}: the column "{twice[0]}" comes twice. Keep one.')


def _json_query(path: Path, lines: list[str]) -> str:
    for number, line in enumerate(lines, 1):
        try:
            names = list(json.loads(line.lower()).keys())
        except (ValueError, AttributeError, RecursionError):
            continue
        _require_columns(at(path, number), names)
        break
    else:
        raise InputError(f"{at(path, 1)}: this is not JSON Lines. Put one whole play on each line.")
    cells = ", ".join(f"play ->> '{name}' AS {name}" for name in COLUMNS)
    # Keys may be in any case. Nothing is lost by lowering the values with them.
    return f"""
        SELECT {cells} FROM (
            SELECT try_cast(lower(line) AS JSON) AS play
            FROM read_csv($file, columns = {{line: 'VARCHAR'}}, delim = '\x01', quote = '',
                          header = false, auto_detect = false, ignore_errors = true))
        WHERE (play ->> 'id') IS NOT NULL"""


def _csv_query(path: Path, lines: list[str]) -> tuple[str, int]:
    """Build the SQL that reads a CSV file of plays. Also returns the header's line number."""
    index, names, delimiter, _ = header_among(lines, COLUMNS, DELIMITERS) or Header(0, [], "", "")
    _require_columns(at(path, number := index + 1), names)
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(len(names)))
    cells = ", ".join(
        f"c{names.index(name)} AS {name}" if name in names else f"NULL::VARCHAR AS {name}"
        for name in COLUMNS
    )
    query = f"""
        SELECT {cells}
        FROM read_csv($file, columns = {{{columns}}}, delim = '{delimiter}', quote = '"',
                      escape = '"', header = false, skip = {number}, auto_detect = false,
                      null_padding = true, ignore_errors = true, parallel = false)"""
    return query, number


def load_cells(connection: duckdb.DuckDBPyConnection, path: Path, scratch: Path) -> int:
    """Make the table `cells`. Returns how many of the file's rows could not be split into cells."""
    text = BLANK_LINES.sub("", read_text(path, MAX_BYTES).strip() + "\n")
    if "\0" in text:
        raise InputError(f"{shown(path)} is not text. Save the plays as CSV or JSON Lines.")
    if not text.strip():
        raise InputError(f"{shown(path)} holds no plays. Save them as CSV or JSON Lines.")
    lines = [line[:10_000] for line in text[:MIB].split("\n")[:HEADER_WITHIN]]
    is_json = text.startswith(("{", "["))
    query, above = (_json_query(path, lines), 0) if is_json else _csv_query(path, lines)
    # DuckDB reads UTF-8 alone, and people save files in other ways too.
    (copy := scratch / "plays.txt").write_text(text, "utf-8", newline="\n")
    try:
        connection.execute(f"CREATE TABLE cells AS {query}", {"file": str(copy)})
    except duckdb.Error as error:
        raise InputError(f"Cannot read {shown(path)}: check its quotation marks.") from error
    return text.count("\n") - above - connection.table("cells").shape[0]


LONGEST_PLAY = 3600  # Seconds. A longer one was left open, and its time says nothing.
MOST_ROUNDS, SETTLED = 30, 0.003


class Times(NamedTuple):
    played: pl.DataFrame  # The known puzzles that were played, with `took`, a log of seconds.
    verdicts: Counter[str]  # How many rows were timed, left open, unknown or impossible.


def _script(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


def times_of(path: Path, known: pl.DataFrame) -> Times:
    """Read a file of plays, and estimate each puzzle's time for an average player.

    `known` has each puzzle's `id`, `kind` and `fewest_moves`.
    """
    known = known.with_row_index("puzzle")
    with TemporaryDirectory() as scratch:
        # One thread adds the same numbers in the same order each time.
        config = {"threads": "1", "memory_limit": "400MB", "temp_directory": scratch}
        with duckdb.connect(config={**config}) as connection:
            unread = load_cells(connection, path, Path(scratch))
            connection.register("stream", Stream(known["puzzle", "id", "kind", "fewest_moves"]))
            connection.execute("CREATE TABLE known AS FROM stream")
            values = {"padding": PADDING, "longest": LONGEST_PLAY}
            connection.execute(_script("plays"), values).execute("DROP TABLE cells")
            connection.execute(_script("first_guess"))
            for _ in range(MOST_ROUNDS):
                if connection.execute(_script("round")).fetchall()[0][0] < SETTLED:
                    break
            counts = connection.execute("SELECT verdict, count(*) FROM plays GROUP BY 1").fetchall()
            played = fetch(connection, _script("played"))
    played = known.join(played, "puzzle", maintain_order="left")
    return Times(played.drop("puzzle"), Counter(dict(counts)) + Counter(impossible=unread))
