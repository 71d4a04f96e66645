"""`calibrate`: comparing difficulty with play results, and adopting weights that fit better."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.api.call import Call
from pipeline.api.planning import carry_out, plan
from pipeline.api.results import Calibrated, Calibration, Played
from pipeline.api.status import LOW_SUPPLY, stock
from pipeline.calendar.history import Change
from pipeline.config.documents import with_setting
from pipeline.io.dates import YEAR
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import shown
from pipeline.kinds import KINDS, weeks_slots
from pipeline.kinds.base import Slot
from pipeline.kinds.calibration.fit import Floats, fit_weights
from pipeline.kinds.calibration.plays import times_of
from pipeline.schedule.planner import Plan
from pipeline.schedule.supply import Plantings
from pipeline.stages.tables import Tables

MISPLACED = 10
TRIED_WORDS = 200  # Of each slot that plants them, to see what share new weights let fit.
NO_ROWS = pl.DataFrame(
    schema={"id": pl.String, "slots": pl.List(pl.String), "difficulty": pl.Int16}
)
BASE = "base"  # The one weight that belongs to no term.


def _known(planned: Plan, kind: str) -> pl.DataFrame:
    """The kind's scheduled, practice and pooled puzzles, with the difficulty that players saw."""
    books, pool = planned.books, planned.seating.pool
    placed = [(slot, entry.puzzle) for _, slot, entry in books.calendar.entries()]
    placed = [(slot, puzzle) for slot, puzzle in (*placed, *books.practice) if puzzle.kind == kind]
    seen = pl.DataFrame(
        [(puzzle.id, slot, puzzle.difficulty) for slot, puzzle in placed],
        {"id": pl.String, "slot": pl.String, "given": pl.Int16},
        orient="row",
    )
    others = pool.unpooled(kind, [puzzle for _, puzzle in placed], ())
    parts = [pool.table(kind) if pool.tables.has_pool(kind) else NO_ROWS, others]
    rows = pl.concat([part for part in parts if part is not None], how="diagonal_relaxed")
    return (
        rows.join(seen, "id", "left")
        .unique("id")
        .sort("id")
        .with_columns(
            slot=pl.coalesce("slot", pl.col("slots").list.first(), pl.lit("")),
            difficulty=pl.coalesce("given", "difficulty"),
            kind=pl.lit(kind),
            fewest_moves=pool.maker(kind).fewest_moves.cast(pl.Int32),
        )
    )


def _played(kind: str, rows: pl.DataFrame, predicted: Floats) -> list[Played]:
    """The played puzzles, starting with those whose difficulty was furthest off."""
    took, given = pl.col("took"), pl.col("difficulty")
    as_played = given.mean() + ((took - took.mean()) * given.std() / took.std()).fill_nan(0)
    # A puzzle that few have played may be far off by chance.
    gap = (pl.col("as_played") - given).abs() * pl.col("timed") / (pl.col("timed") + 3)
    rows = rows.with_columns(as_played=as_played.fill_null(given).clip(0, 100), predicted=predicted)
    return [
        Played(
            id=row["id"],
            words=tuple(row[column] for column in KINDS[kind].wish.named_by),
            slot=row["slot"],
            plays=row["plays"],
            solve_rate=round(row["solve_rate"], 3),
            seconds=round(float(np.exp(row["took"])), 1),
            difficulty=row["difficulty"],
            as_played=round(row["as_played"]),
            predicted=round(row["predicted"]),
        )
        for row in rows.sort(-gap, "id").iter_rows(named=True)
    ]


def _calibrated(tables: Tables, kind: str, rows: pl.DataFrame) -> Calibrated:
    maker, timed = tables.maker(kind), rows.drop_nulls("took")
    weights, names = maker.weights, [name for name in maker.weights if name != BASE]
    terms = maker.terms(timed)[names].cast(pl.Float64).to_numpy()
    # A ladder that today's words no longer connect has no terms.
    is_measured = np.isfinite(terms.sum(axis=1))
    timed, terms = timed.filter(pl.Series(is_measured)), terms[is_measured]
    old = np.array([weights[name] for name in names], np.float64)
    fit = fit_weights(terms, timed["took"].to_numpy(), timed["timed"].to_numpy(), old)
    puzzles = _played(kind, timed, weights[BASE] + fit.predicted)
    if fit.before is not None:
        base = weights[BASE] + (terms @ (old - fit.weights)).mean()
        fitted = zip((BASE, *names), (base, *fit.weights), strict=True)
        weights = {name: round(float(value), 2) for name, value in fitted}
    return Calibrated(
        plays=int(rows["plays"].sum()),
        before=fit.before and round(fit.before, 3),
        after=fit.after and round(fit.after, 3),
        better=fit.better,
        needs=fit.needs,
        weights=weights,
        misplaced=tuple([p for p in puzzles if p.as_played != p.difficulty][:MISPLACED]),
        puzzles=tuple(puzzles),
    )


def _with_weights(call: Call, code: str, better: Mapping[str, Calibrated]) -> Call:
    """The call, with the new weights drafted into its settings. Refused if a slot would run low."""
    before, _ = stock(call.books(code), call.tables(code))
    text = call.draft.read(path := call.folders.config(code))
    for kind, its in better.items():
        text = with_setting(text, ("day", kind, "weights"), its.weights)
    call.draft.edited[path] = text.encode()
    planned = plan(call := call.reloaded(), code)
    after, _ = stock(planned.books, planned.tables)

    def is_low(slot: Slot) -> bool:
        if KINDS[slot.kind].is_planted:
            next_words = Plantings(planned.seating, slot, planned.books.salt, TRIED_WORDS)
            # A year's words can take turns for good. A short list must keep a fifth.
            return next_words.share_that_fits() < min(YEAR / max(after[slot.name], 1), 1 / 5)
        return after[slot.name] < LOW_SUPPLY <= before[slot.name]

    slots = (slot for slot in weeks_slots(planned.books.edition.rules) if slot.kind in better)
    if low := next(filter(is_low, slots), None):
        raise PuzzleError(
            f"The better weights would leave {low.name} too few puzzles, so nothing is changed. "
            "Widen its par or difficulty in configs/day.yaml, and calibrate again."
        )
    return call


def calibrate(call: Call, code: str, path: Path) -> Calibration:
    if not path.is_file():
        raise InputError(f"There is no file {shown(path)}.")
    if not call.books(code).calendar.days:
        raise InputError(f"Nothing is scheduled in {code} yet. Run `puzzles run` first.")
    planned = plan(call, code)
    weighted = (name for name, kind in KINDS.items() if "weights" in kind.settings.model_fields)
    known = {kind: _known(planned, kind) for kind in weighted}
    times = times_of(path, pl.concat(its["id", "kind", "fewest_moves"] for its in known.values()))
    played = times.played.drop("kind", "fewest_moves")
    kinds = {
        kind: _calibrated(planned.tables, kind, rows.join(played, "id", maintain_order="left"))
        for kind, rows in known.items()
    }
    better = {kind: found for kind, found in kinds.items() if found.better}
    changes: tuple[Change, ...] = ()
    if applies := call.applies and bool(better):
        subject = f"{' and '.join(better)} by {path.name}"
        changes = carry_out(_with_weights(call, code, better), code, "calibrate", subject).changes
    return Calibration(
        edition=code,
        ladders=kinds["ladders"],
        grids=kinds["grids"],
        unknown=times.verdicts["unknown"],
        impossible=times.verdicts["impossible"],
        left_open=times.verdicts["left open"],
        applied=applies and call.writes,
        changes=changes,
    )
