"""Runs, reissues and restarts."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

from pipeline.api.call import Call
from pipeline.api.notices import clock_notices, cut_off_notices, leap_notices, word_notices
from pipeline.api.results import Restart, Run
from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.file import calendar_files, remove_leftovers, save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.calendar.releases import release_files, save_releases
from pipeline.io.errors import InputError
from pipeline.publish.export import withdraw
from pipeline.publish.guard import last_cut_off, published
from pipeline.stages.definitions import STAGES
from pipeline.stages.runner import Progress, Ran, build
from pipeline.stages.span import MAX_DAYS, Request
from pipeline.stages.work import Work

MAX_PRACTICE = 2000


def filling(start: date | None, days: int, through: date | None = None) -> Request:
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"A run fills 1 to {MAX_DAYS:,} days, not {days:,}.")
    return Request(start, days, through)


def _result(call: Call, work: Work, ran: Ran, earlier_cut_off: date | None, alone: bool) -> Run:
    calendar, plan = work.calendar, work.plan
    warnings = [*clock_notices(work), *(leap_notices(work, call.system_date) if plan else ())]
    warnings += cut_off_notices(work, earlier_cut_off) if "export" in ran else ()
    warnings += word_notices(work) if not alone or ran.keys() & {"filter", "export"} else ()
    return Run(
        edition=work.edition.code,
        first=calendar.first,
        last=calendar.last,
        days=len(calendar.days),
        puzzles=sum(len(day.entries) for day in calendar.days.values()),
        added=plan.added if plan else 0,
        reworded=plan.reworded if plan else 0,
        changes=plan.changes if plan else (),
        revisions=work.revisions,
        through=None if work.request.keeps_cut_off else work.cut_off,
        practice=work.practice_count,
        stages=ran,
        warnings=tuple(warnings),
        dry_run=not call.store.is_kept,
    )


def run(
    call: Call, codes: Sequence[str], request: Request, progress: Progress | None, only: str = ""
) -> list[Run]:
    alone = next((stage for stage in STAGES if stage.name == only), None)
    if only and not alone:
        raise InputError(f'"{only}" is not a stage.')
    works = call.works(codes, request)
    cut_offs = [last_cut_off(work.books) for work in works]
    results = build(works, alone, progress or (lambda *_: None))
    return [
        _result(call, *each, bool(alone)) for each in zip(works, results, cut_offs, strict=True)
    ]


def reissue(
    call: Call, code: str, days: Sequence[date], reason: str, progress: Progress | None
) -> Run:
    books = call.work(code).books
    for day in days:
        if day > books.released:
            raise InputError(f"{day} is not released yet, so `puzzles run` applies edits to it.")
        # An older calendar may end before the days that have been released.
        is_lost = day >= (books.calendar.first or date.max) and day in published(books)
        if day not in books.calendar.days and not is_lost:
            raise InputError(
                f"{day} is not in the {code} calendar, so there is nothing to reissue."
            )
    request = Request(keeps_cut_off=True, reissue=tuple(sorted(set(days))), reason=reason)
    return run(call, [code], request, progress)[0]


def applying(reason: str = "") -> Request:
    """A run that adds no day and exposes none."""
    return Request(keeps_cut_off=True, reason=" ".join(reason.split()))


def redealing(books: Books, first: date, last: date | None, reason: str) -> Request:
    days = [day for day in books.stretch(first, last or date.max) if not books.is_released(day)]
    if not days:
        raise InputError(f"Those days are released, through {books.released}. Name later ones.")
    return replace(applying(reason), redeal=tuple(days))


def practising(count: int, reason: str) -> Request:
    if not 0 <= count <= MAX_PRACTICE:
        raise InputError(f"A practice set has 0 to {MAX_PRACTICE:,} puzzles, not {count:,}.")
    return replace(applying(reason), practice=count)


def _keep_copy(work: Work, copy: Path) -> None:
    curated = work.edition.curated
    for path in [*calendar_files(work.edition), release_files(work.edition)[0]]:
        if path.exists():
            (target := copy / path.relative_to(curated)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def _give_up(work: Work, calendar: Calendar, first: date) -> None:
    """The calendar goes last, so that after a kill it still says what it was."""
    edition = work.edition
    kept = replace(
        calendar, days={when: day for when, day in calendar.days.items() if when < first}
    )
    withdraw(edition, first if kept.days else date.min)
    save_releases(edition, [r for r in work.books.releases if r.day < first] if kept.days else [])
    if kept.days:
        save_calendar(edition, kept)
    else:
        calendar_files(edition)[0].unlink(missing_ok=True)
    remove_leftovers(edition, kept)


def restart(call: Call, code: str, first: date | None, reason: str) -> Restart:
    work, calendar, released = call.work(code), Calendar(code), date.min
    with suppress(*(() if first else (InputError,))):  # A damaged one can be given up whole.
        calendar, released = work.books.calendar, work.books.released
    going = [day for day in calendar.days if day >= (first or day)]
    folders = (work.edition.curated / "restarts" / f"{call.today}-{n}" for n in count(1))
    copy = next(folder for folder in folders if not folder.exists())
    if call.store.is_kept:
        _keep_copy(work, copy)
        record_event(work.edition, Event(call.today, "restart", str(first or ""), reason))
        _give_up(work, calendar, first or date.min)
    return Restart(
        edition=code,
        first=min(going, default=None),
        last=max(going, default=None),
        days=len(going),
        released=sum(day <= released for day in going),
        copy=copy,
        dry_run=not call.store.is_kept,
    )
