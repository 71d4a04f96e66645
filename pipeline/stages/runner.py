"""Running the stages that are out of date, one thread an edition."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from threading import Lock

from pipeline.io.errors import PuzzleError
from pipeline.io.threads import side_by_side
from pipeline.publish.guard import refuse_lost_calendar
from pipeline.stages.stage import Stage
from pipeline.stages.work import Work

Progress = Callable[[str, str], None]  # Told the edition and the stage, as each stage starts.
Ran = dict[str, dict[str, int]]  # For each stage that ran, the rows of each table that it made.

# The stages that write are plain Python. Two at once would only fight over the interpreter.
_PLAIN_PYTHON = Lock()


def _refuse_unready(work: Work, alone: Stage[Work]) -> None:
    for stage in () if alone.stands_alone else work.stages[: work.stages.index(alone)]:
        if not work.is_fresh(stage.name):
            same = " with the same --start and --days" if stage.takes == "span" else ""
            raise PuzzleError(
                f"{alone.name} needs the {stage.name} stage, which is missing or out of date for "
                f"{work.edition.code}. Run `puzzles {stage.name}` first{same}, or `puzzles run`."
            )


def _compute(work: Work, alone: Stage[Work] | None, progress: Progress) -> Ran:
    ran: Ran = {}
    for stage in [alone] if alone else work.stages:
        if alone or not work.is_fresh(stage.name):
            progress(work.edition.code, stage.name)
            with _PLAIN_PYTHON if stage.write else nullcontext():
                tables = work.run(stage)
            work.store.write(work.edition.code, tables)
            work.release_before(stage)
            if work.is_large:  # Storing takes room too, so the next stage waits for it.
                work.store.flush()
            ran[stage.name] = {name: table.height for name, table in tables.items()}
    return ran


def _compute_all(works: Sequence[Work], alone: Stage[Work] | None, progress: Progress) -> list[Ran]:
    each = map if any(work.is_large for work in works) else side_by_side
    compute = partial(_compute, alone=alone, progress=progress)
    done: dict[str, Ran] = {}
    # An edition's puzzles must differ from those of the one it extends, so that one goes first.
    for depth in sorted({len(work.edition.lineage) for work in works}):
        wave = {work.edition.code: work for work in works if len(work.edition.lineage) == depth}
        made = each(compute, wave.values())
        done |= dict(zip(wave, made, strict=True))
    return [done[work.edition.code] for work in works]


def _write(work: Work, ran: Ran) -> None:
    for stage in work.stages:
        if stage.write and stage.name in ran:
            stage.write(work)


def _stamp(work: Work, ran: Ran) -> None:
    """Record what was built. A stage that writes has changed its own inputs, so read them anew."""
    for stage in work.stages:
        if stage.write:
            work.forget_stamp(stage.name)
        if stage.name in ran:
            work.state[stage.name] = work.stamp(stage.name)
    if "sample" in ran:
        work.state["batches"] = work.pool_batches.start, work.pool_batches.stop
        work.state["sampled_words"] = work.stamp("filter")
    if "filter" in ran:
        work.state["word_notes"] = work.table("word_notes").rows()


def build(works: Sequence[Work], alone: Stage[Work] | None, progress: Progress) -> list[Ran]:
    """Run the stages that are out of date, or one stage in any case. The caller holds the lock.

    No calendar or pack is touched until every edition has a plan, nor at all in a dry run.
    """
    store = works[0].store
    for work in works:
        refuse_lost_calendar(work.books)
        if alone:
            _refuse_unready(work, alone)
    results = _compute_all(works, alone, progress)
    if store.is_kept:
        store.finish()
        for step in (_write, _stamp):
            for work, ran in zip(works, results, strict=True):
                step(work, ran)
        store.commit()
    return results
