"""How long each puzzle takes an average player, worked out in DuckDB from a file of plays."""

from collections import Counter
from math import pi, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import polars as pl

from pipeline.io.cells import PADDING
from pipeline.io.sql import Stream, fetch
from pipeline.kinds.calibration.plays import load_cells

TYPED, SURPRISES = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("plays.sql", "times.sql")
)
LONGEST_PLAY = 3600  # Seconds. A longer one was left open, and its time says nothing.
FARTHEST = 5  # In units of the noise's scale, which is nearly three standard deviations.
MOST_ROUNDS, SETTLED = 30, 0.003
LEAST_SCALE = 0.1

START = """
    CREATE TABLE timed AS SELECT puzzle, player, time, is_lower_bound FROM plays
        WHERE verdict = 'timed';
    CREATE TABLE puzzle_times AS SELECT puzzle, avg(time) AS took FROM timed GROUP BY puzzle;
    CREATE TABLE players AS SELECT DISTINCT player, 0::DOUBLE AS slowness FROM timed
"""
# Dividing by one play more keeps a player with few plays near the average.
NEXT_PLAYERS = f"""
    CREATE OR REPLACE TABLE players AS
    SELECT player, sum(slowness + surprise) / (count(*) + 1) AS slowness
    FROM ({SURPRISES}) GROUP BY player
"""
NEXT_PUZZLES = f"""
    CREATE OR REPLACE TABLE puzzle_times AS
    SELECT puzzle, avg(took + surprise) AS took, avg(surprise) AS moved, count(*) AS timed,
           sum(surprise * surprise) AS squares
    FROM ({SURPRISES}) GROUP BY puzzle
"""
FIT = """
    SELECT sqrt(sum(squares) / greatest(1, sum(timed) - count(*))), stddev_pop(moved)
    FROM puzzle_times
"""
BY_PUZZLE = """
    SELECT puzzle, count(*) AS plays, avg(solved::INT) AS solve_rate, any_value(took) AS took,
           any_value(timed) AS timed
    FROM plays LEFT JOIN puzzle_times USING (puzzle)
    WHERE verdict IN ('timed', 'left open') GROUP BY puzzle ORDER BY puzzle
"""


class Times(NamedTuple):
    played: pl.DataFrame  # The known puzzles that were played, with `took`, a log of seconds.
    verdicts: Counter[str]  # How many rows were timed, left open, unknown or impossible.


def _settle(connection: duckdb.DuckDBPyConnection) -> None:
    """Estimate players' slowness and puzzles' times by turns, until the times stop moving."""
    connection.execute(START)
    values = {"scale": 0.5, "farthest": FARTHEST}
    for _ in range(MOST_ROUNDS):
        connection.execute(NEXT_PLAYERS, values).execute(NEXT_PUZZLES, values)
        ((deviation, moved),) = connection.execute(FIT).fetchall()
        if (moved or 0) < SETTLED:
            return
        values["scale"] = max(LEAST_SCALE, deviation * sqrt(3) / pi)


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
            connection.execute(TYPED, values).execute("DROP TABLE cells")
            _settle(connection)
            counts = connection.execute("SELECT verdict, count(*) FROM plays GROUP BY 1").fetchall()
            played = known.join(fetch(connection, BY_PUZZLE), "puzzle", maintain_order="left")
    return Times(played.drop("puzzle"), Counter(dict(counts)) + Counter(impossible=unread))
