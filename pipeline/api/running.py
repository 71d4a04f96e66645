"""Runs: the request that each command makes, carrying it out, and its result."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from pipeline.api.call import Call
from pipeline.api.notices import (
    clock_notices,
    cut_off_notices,
    decision_notices,
    exposure_notices,
    leap_notices,
    notice,
    word_notices,
)
from pipeline.api.planning import refuse_troubles
from pipeline.api.results import Run
from pipeline.calendar.books import Books
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.text import one_line
from pipeline.publish.guard import refuse_departures, refuse_lost_calendar, released_versions
from pipeline.publish.horizon import Horizon
from pipeline.stages import runner
from pipeline.stages.request import MAX_DAYS, Request
from pipeline.stages.saving import save
from pipeline.stages.work import Work

MAX_PRACTICE = 2000
RECENT = timedelta(days=7)  # A run warns about released days this far back; `status` about all.
# Applying adds no day, and exposes none that the settings do not ask for.
APPLYING = Request(horizon=Horizon.FOLLOW_SETTING)


def filling(start: date | None, days: int, through: date | None = None) -> Request:
    """The request to fill so many days and export them, which is what `run` does."""
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"A run fills 1 to {MAX_DAYS:,} days, not {days:,}.")
    return Request(start, days, through, Horizon.ADVANCE, releases=True)


def one_stage(
    name: str, start: date | None = None, days: int | None = None, through: date | None = None
) -> Request:
    if name not in runner.NAMES:
        raise InputError(f'"{name}" is not a stage.')
    request = filling(start, 1 if days is None else days, through)
    return replace(request, days=days or 0, only=name)


def reissuing(books: Books, days: Sequence[date], reason: str) -> Request:
    for day in days:
        if day > books.released:
            raise InputError(f"{day} is not released yet, so an edit applies to it at once.")
        # An older calendar may end before the days that have been released.
        is_lost = day >= (books.calendar.first or date.max) and day in released_versions(books)
        if day not in books.calendar.days and not is_lost:
            raise InputError(
                f"{day} is not in the {books.edition.code} calendar, so there is nothing to "
                "reissue."
            )
    days = tuple(sorted(set(days)))
    subject = " ".join(map(str, days))
    return Request(reissue=days, action="reissue", subject=subject, reason=one_line(reason))


def redealing(books: Books, first: date, last: date | None, reason: str) -> Request:
    days = [day for day in books.stretch(first, last or date.max) if not books.is_released(day)]
    if not days:
        raise InputError(f"Those days are released, through {books.released}. Name later ones.")
    subject = f"{days[0]} to {days[-1]}"
    return Request(redeal=tuple(days), action="redeal", subject=subject, reason=one_line(reason))


def practising(count: int, reason: str) -> Request:
    if not 0 <= count <= MAX_PRACTICE:
        raise InputError(f"A practice set has 0 to {MAX_PRACTICE:,} puzzles, not {count:,}.")
    return Request(practice=count, action="practice", subject=str(count), reason=one_line(reason))


def result_of(call: Call, work: Work) -> Run:
    """The work's result. Call it before saving, which changes what is released."""
    calendar, plan, since = work.calendar, work.plan, work.books.today - RECENT
    warnings = [*clock_notices(work), *word_notices(work)] if work.request.only != "ingest" else []
    warnings += cut_off_notices(work) if work.files else ()
    if plan:
        warnings += [*leap_notices(work, call.system_date), *exposure_notices(work, since)]
        if work.request.reissue:
            warnings += (notice(work, "trouble", text=str(each)) for each in plan.troubles)
    if work.request.only in ("", "schedule", "export"):
        warnings += decision_notices(work, since)
    held_back = sum(day > work.through for day in calendar.days)
    return Run(
        edition=work.edition.code,
        first=calendar.first,
        last=calendar.last,
        days=len(calendar.days),
        puzzles=sum(len(day.entries) for day in calendar.days.values()),
        added=plan.added if plan else 0,
        reworded=plan.reworded if plan else 0,
        changes=plan.changes if plan else (),
        revisions=plan.revisions if plan else {},
        through=work.through if held_back and work.through > date.min else None,
        held_back=held_back,
        practice=len(work.practice),
        stages={stage: dict(rows) for stage, rows in work.ran.items()},
        warnings=tuple(warnings),
        dry_run=not call.store.writes,
    )


def _refuse_unscheduled(work: Work) -> None:
    request, code = work.request, work.edition.code
    if request.only == "export" and not work.days:
        raise PuzzleError(
            f"export needs the schedule stage, which is missing for {code}. "
            "Run `puzzles schedule` first, or `puzzles run`."
        )
    if not work.days and request.only in ("", "schedule"):
        raise InputError(f"Nothing is scheduled in {code} yet. Run `puzzles run` first.")


def refuse_waiting_edits(work: Work, first: date = date.min, last: date = date.max) -> None:
    """Refuse to send out days that the plan would change."""
    plan, stored = work.latest_plan, work.books.calendar.days
    changes = [change for change in plan.changes if first <= change.date <= last]
    retitled = (d for d in stored if stored[d].title != plan.calendar.days[d].title)
    if changes or any(first <= day <= last for day in retitled):
        example = next((f", such as {c.slot} of {c.date}: {c.why}" for c in changes), "")
        raise PuzzleError(
            f"The {work.edition.code} calendar is behind the latest edits{example}. "
            "Run `puzzles run`, or `puzzles schedule` first."
        )


def plan_strictly(work: Work) -> None:
    """Plan the edition and make its packs, or raise the first trouble."""
    request = work.request
    is_routine = bool(request.days) and not request.only and not work.books.is_publishing
    refuse_lost_calendar(work.books)
    _refuse_unscheduled(work)
    runner.schedule(work, may_skip=is_routine)
    refuse_troubles(work)
    if request.only == "schedule":
        refuse_departures(work.books, work.calendar, released_versions(work.books))
    elif request.only == "export":
        refuse_waiting_edits(work)
    runner.export(work, may_skip=is_routine)


def run(call: Call, codes: Sequence[str], request: Request) -> list[Run]:
    """Plan every edition, and only then save them. A dry run saves nothing."""
    works = [call.work(code, request) for code in codes]
    runner.for_each(works, plan_strictly)
    results = [result_of(call, work) for work in works]
    save(call.store, works)
    return results
