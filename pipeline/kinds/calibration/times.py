"""How long each puzzle takes an average player, worked out in DuckDB from a file of plays."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import polars as pl

from pipeline.io.cells import PADDING
from pipeline.io.sql import Stream, fetch
from pipeline.kinds.calibration.plays import load_cells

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
