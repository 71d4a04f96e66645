"""Taking editions through the stages in order, and redoing only the steps that are out of date."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from threading import Lock

from pipeline.io.errors import PuzzleError
from pipeline.io.threads import side_by_side
from pipeline.publish.guard import refuse_lost_calendar
from pipeline.stages import exporting
from pipeline.stages.definitions import STAGES, WORD_STAGES, Step
from pipeline.stages.work import CLUES, EXPORT, FILTER, SCHEDULE, Work

NAMES = [stage.name for stage in STAGES]
# Scheduling is plain Python. Two at once would only fight over the interpreter.
_PLAIN_PYTHON = Lock()


def _is_wanted(work: Work, stage: str) -> bool:
    return NAMES.index(stage) <= NAMES.index(work.request.only or NAMES[-1])


def _bring_up(work: Work, steps: Sequence[Step]) -> None:
    """Make each step's tables, unless they are up to date."""
    only = work.request.only
    for index, step in enumerate(steps):
        if not _is_wanted(work, step.stage) or (step.stage != only and work.is_current(step)):
            continue
        # A lone stage needs the earlier ones done. `export` makes them itself, for a fresh clone.
        if only not in ("", "export", step.stage):
            raise PuzzleError(
                f"{only} needs the {step.stage} stage, which is missing or out of date for "
                f"{work.edition.code}. Run `puzzles {step.stage}` first, or `puzzles run`."
            )
        work.begin(step.stage)
        # Loaded only now, since a run with nothing to do needs no polars.
        resolve_name(f"pipeline.stages.tables:{step.kind if step == CLUES else step.stage}")(
            work, step
        )
        if index:
            work.unload(steps[index - 1])


def with_words(work: Work) -> Work:
    """Bring the table `words` up to date with the draft, and return the work."""
    _bring_up(work, [Step(stage.name) for stage in WORD_STAGES])
    return work


def with_clues(work: Work) -> Work:
    """As `with_words`, and the table `clues` too. It reports the bad rows of both."""
    _bring_up(with_words(work), [CLUES])
    if _is_wanted(work, CLUES.stage):
        for step in (FILTER, CLUES):
            work.edition.remarks.add(*work.facts(step)["remarks"])
    return work


def with_pools(work: Work) -> Work:
    """Bring every table up to date, as far as `score`, and return the work."""
    # The last pools take longest, so they start first.
    side_by_side(
        lambda steps: _bring_up(work, steps), [*reversed(with_words(work).pools()), [CLUES]]
    )
    return with_clues(work)


def schedule(work: Work, may_skip: bool = False) -> None:
    """Plan the next calendar. With `may_skip`, not if nothing has changed since the last plan."""
    refuse_lost_calendar(work.books)
    (with_pools if work.days or work.request.only else with_clues)(work)
    if _is_wanted(work, "schedule") and not (may_skip and work.is_stored(SCHEDULE)):
        from pipeline.stages import scheduling

        work.begin("schedule")
        with _PLAIN_PYTHON:
            scheduling.plan(work)


def export(work: Work, may_skip: bool = False) -> None:
    """Make the packs of the planned calendar, in memory."""
    if _is_wanted(work, "export") and not (may_skip and not work.plan and work.is_stored(EXPORT)):
        work.begin("export")
        exporting.pack(work)


def for_each(works: Sequence[Work], do: Callable[[Work], None]) -> None:
    """Call `do` on each work, in threads.

    An edition waits for the one that it extends, whose puzzles it must avoid.
    """
    for depth in sorted({len(work.edition.lineage) for work in works}):
        side_by_side(do, [work for work in works if len(work.edition.lineage) == depth])
