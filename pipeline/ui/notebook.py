"""What the notebooks call: the workspace, its puzzles and tables, and charts of them."""

import os
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from pipeline import api
from pipeline.api import Workspace
from pipeline.ui import charts
from pipeline.ui.charts import by_group as by_group

pl.Config.set_tbl_rows(250).set_tbl_cols(-1).set_fmt_str_lengths(80)

SIMULATED_PLAYERS, PLAYS_A_PUZZLE, GIVES_UP_AFTER = 200, 12, 400  # The last is in seconds.


def workspace() -> Workspace:
    """The one in $PUZZLES_WORKSPACE, or else the folder above the notebooks."""
    return Workspace(os.environ.get("PUZZLES_WORKSPACE") or Path.cwd().parent)


def sql(query: str, **values: object) -> pl.DataFrame:
    """The query's rows. `$name` takes a keyword's value, and `$today` is today's date."""
    values |= {"today": workspace().today} if "$today" in query else {}
    with api.connect(workspace().root) as connection:
        result = connection.sql(query, params=values)
        return pl.DataFrame(
            result.fetchall(), result.columns, orient="row", infer_schema_length=None
        )


def coming_days(edition: api.Edition, count: int) -> list[api.Day]:
    """So many days from today, or from the calendar's first day if that is later."""
    if not (days := edition.days(workspace().today)):
        raise api.PuzzleError("No coming day is scheduled. Run `puzzles run` first.")
    return [day for day in days if day.date < days[0].date + timedelta(count)]


def listing(puzzles: Iterable[api.Puzzle]) -> pl.DataFrame:
    """A row a puzzle."""
    return pl.DataFrame(
        {
            "date": puzzle.date,
            "slot": puzzle.slot,
            "solution": " ".join(puzzle.solution),
            "letters": "/".join(puzzle.details.get("rows", ())),
            "link": puzzle.link,
            "par": puzzle.par,
            "difficulty": puzzle.difficulty,
            "obscurity": puzzle.obscurity,
            "id": puzzle.id,
        }
        for puzzle in puzzles
    )


def bars(table: pl.DataFrame, title: str) -> charts.Chart:
    """One bar a row: the first column names it, and the last gives its length."""
    return charts.bars(((row[0], row[-1]) for row in table.rows()), title, table.columns[-1])


def simulated_plays(edition: api.Edition) -> pl.DataFrame:
    """Made-up plays of the scheduled puzzles, with the columns that `calibrate` reads.

    The players differ in skill, and give up after a while. They find a ladder's switches and a
    grid's turns harder than the score does, which gives `calibrate` something to find.
    """
    puzzles = sql(
        """
        WITH bias AS (
            SELECT id, 6 * switches AS points FROM ladders WHERE language = $lang
            UNION ALL SELECT id, 4 * turns FROM grids WHERE language = $lang
        )
        SELECT DISTINCT id, par, difficulty + coalesce(points, 0) AS felt
        FROM calendar LEFT JOIN bias USING (id) WHERE language = $lang ORDER BY id
        """,
        lang=edition.code,
    )
    plays, luck = pl.concat([puzzles] * PLAYS_A_PUZZLE), np.random.default_rng(0)
    player = luck.integers(SIMULATED_PLAYERS, size=plays.height)
    slowness = luck.normal(0, 0.5, SIMULATED_PLAYERS)[player] + luck.normal(0, 0.5, plays.height)
    seconds = 30 * np.exp(plays["felt"].to_numpy() / 35 + slowness)
    return plays.select(
        "id",
        player=player,
        solved=seconds < GIVES_UP_AFTER,
        moves="par",
        seconds=seconds.clip(1, GIVES_UP_AFTER).round(1),
    )


def calibration(edition: api.Edition, file: str) -> api.Calibration:
    """What `calibrate` makes of the file of plays, or of simulated plays if `file` is empty.

    The file's path counts from the workspace. No setting is changed.
    """
    if file:
        return edition.calibrate(edition.root / Path(file).expanduser())
    with TemporaryDirectory() as folder:
        simulated_plays(edition).write_csv(path := Path(folder) / "simulated.csv")
        return edition.calibrate(path)


def solve_rates(puzzles: Iterable[api.Played]) -> list[tuple[str, float]]:
    """For each slot, the percentage of its plays that ended in a win."""
    plays, wins = defaultdict[str, int](int), defaultdict[str, float](float)
    for puzzle in puzzles:
        plays[puzzle.slot] += puzzle.plays
        wins[puzzle.slot] += puzzle.plays * puzzle.solve_rate
    return [(slot or "no slot", 100 * wins[slot] / plays[slot]) for slot in sorted(plays)]
