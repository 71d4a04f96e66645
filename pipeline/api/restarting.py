"""Giving up a calendar, or its later days."""

import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

from pipeline.api.call import Call
from pipeline.api.results import Restart
from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.file import calendar_files, calendar_path, save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.calendar.releases import ReleaseLog, copy_path, release_path
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.text import one_line
from pipeline.publish.export import withdraw


def _keep_copy(edition: EditionConfig, copy: Path) -> None:
    for path in [*calendar_files(edition), release_path(edition.folders, edition.code)]:
        if path.exists():
            target = copy / path.relative_to(edition.curated)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def _readable_log(path: Path) -> ReleaseLog:
    """The record of releases. A damaged one is deleted, and an empty one returned."""
    try:
        return ReleaseLog.read(path)
    except InputError:  # All that it says is being given up, and there is a copy.
        path.unlink()
        return ReleaseLog()


def _give_up(books: Books, kept: Calendar, first: date) -> None:
    """Remove the days from `first` on, and their packs.

    The restart is recorded first. That voids the days, so a kill afterwards leaves only stray
    files.
    """
    edition = books.edition
    path = release_path(edition.folders, edition.code)
    log = books.log if kept.days else _readable_log(path)
    # After git has brought back an older curated/, output/ knows of later restarts.
    log.add_restart(books.clock, first, after=books.copy_of_log.era)
    log.save(path)
    withdraw(edition, first)
    if kept.days:
        save_calendar(edition, kept)
    else:
        calendar_path(edition).unlink(missing_ok=True)
    log.save_copy(copy_path(edition.folders, edition.code))


def restart(call: Call, code: str, first: date | None, reason: str) -> Restart:
    books, calendar, released = call.work(code).books, Calendar(code), date.min
    with suppress(*(() if first else (InputError,))):  # A damaged one can be given up whole.
        calendar, released = books.calendar, books.released
    kept = {when: day for when, day in calendar.days.items() if when < (first or when)}
    going = [day for day in calendar.days if day not in kept]
    folders = (books.edition.curated / "restarts" / f"{call.today}-{n}" for n in count(1))
    copy = next(folder for folder in folders if not folder.exists())
    if call.store.writes:
        _keep_copy(books.edition, copy)
        record_event(
            books.edition, Event(call.today, "restart", str(first or ""), one_line(reason))
        )
        _give_up(books, replace(calendar, days=kept), first if first and kept else date.min)
    return Restart(
        edition=code,
        first=min(going, default=None),
        last=max(going, default=None),
        days=len(going),
        released=sum(day <= released for day in going),
        copy=copy,
        dry_run=not call.store.writes,
    )
