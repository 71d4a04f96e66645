"""The schedule stage: plan the next calendar, and put it on record."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TypeVar

import polars as pl

from pipeline.calendar.days import Calendar
from pipeline.calendar.decisions import IMPORTED, PINS
from pipeline.calendar.file import calendar_path, remove_leftovers, save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.calendar.practice import practice_path, save_practice
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import file_stamp
from pipeline.io.seeds import digest
from pipeline.kinds.maker import Tables
from pipeline.publish.guard import published, record_releases, refuse_departures, revised
from pipeline.schedule.dealing import EmptySlot, deal
from pipeline.schedule.planner import plan_of
from pipeline.schedule.practice import sound_practice, stocked
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import seat_standing
from pipeline.schedule.supply import RanDry, Table
from pipeline.stages.inputs import kinds
from pipeline.stages.span import Span, more_batches, span_of, start_of
from pipeline.stages.stamps import code_stamp
from pipeline.stages.work import Work

Drawn = TypeVar("Drawn")
CALENDAR_COLUMNS = (
    *("date", "slot", "kind", "id", "puzzle", "solution", "par", "difficulty", "obscurity"),
    *("theme", "link", "title"),
)


def _dealt(work: Work) -> str:
    """The stored puzzles, and the settings that they answer to."""
    files = calendar_path(work.edition), practice_path(work.edition)
    return digest(work.edition.rules, kinds("sample", work), *map(file_stamp, files))


def _proof(work: Work) -> str:
    """What it takes for the last run's proof of the open days to hold still."""
    return digest(work.stamp("filter"), _dealt(work))


def _settlement(work: Work) -> str:
    """What it takes for the last run's puzzles to have no clash still.

    A veto makes none. Nor do new words, except that they can give a pin another solution.
    """
    pins, imported = (work.edition.curated / name for name in (PINS, IMPORTED))
    words = work.stamp("filter") if work.books.pins else code_stamp()
    return digest(words, _dealt(work), work.edition.draft.stamps([pins, imported]))


def _holds(work: Work, name: str, stamp: str) -> bool:
    """Whether what the last run found of its open days is still true, and of all those now open."""
    found, after = work.state.get(name, ("", ""))
    return bool(found == stamp and after <= str(work.books.released))


def is_proved(work: Work) -> bool:
    """Whether the unreleased days are known to be valid under today's words and settings."""
    return _holds(work, "proved", _proof(work))


def new_seating(work: Work, reissued: Collection[date] = ()) -> Seating:
    is_settled = not reissued and _holds(work, "settled", _settlement(work))
    return Seating(work.books, work.maker, reissued, is_settled)


def _calendar_table(calendar: Calendar) -> pl.DataFrame:
    """The calendar as a table, for reviewers' queries."""
    rows = [
        (when, slot, p.kind, p.id, str(p), " ".join(p.printed), p.par, p.difficulty, p.obscurity)
        + (entry.theme, p.link, calendar.days[when].title)
        for when, slot, entry in calendar.entries()
        for p in [entry.puzzle]
    ]
    return pl.DataFrame(rows, CALENDAR_COLUMNS, orient="row")


def _kin_calendars(work: Work) -> Iterator[Calendar]:
    for relative in work.kin:
        with suppress(InputError):  # Its own run reports that.
            yield relative.calendar


def _drawn(work: Work, span: Span, draw: Callable[[Table, range], Drawn]) -> Drawn:
    """What is drawn from the span's candidates or, if those run dry, from more."""
    try:
        return draw(work.table, span.batches)
    except RanDry as dry:
        count = more_batches(work.books, span, dry.supply.has_more_parts, dry.supply.grows)
        if not count:
            raise
    wider = replace(work, request=replace(work.request, fewest_batches=count))
    batches = range(span.batches.stop - count, span.batches.stop)
    return _drawn(wider, replace(span, batches=batches), draw)


def _filled(work: Work, span: Span) -> Seating:
    def fill(table: Table, batches: range) -> Seating:
        seating = new_seating(work, work.request.reissue)
        seat_standing(seating, span.first, is_proved(work), work.request.redeal)
        deal(seating, span.days, table, batches, list(_kin_calendars(work)))
        return seating

    return _drawn(work, span, fill)


def _supported(work: Work, span: Span, dry: date) -> int:
    """How many days from the start can be filled, shown by filling them."""
    start = start_of(work.books, work.request)
    while dry > max(work.books.calendar.last or date.min, start):
        shorter = span_of(work.books, replace(work.request, days=(dry - start).days)) or span
        try:
            _filled(work, shorter)
        except EmptySlot as again:
            dry = again.day
        else:
            return (dry - start).days
    return 0


def plan(work: Work) -> Tables:
    books, request, met = work.books, work.request, published(work.books)
    if not (span := work.span):
        raise InputError("Nothing is scheduled yet. Run `puzzles run` first.")
    books.refuse_repeats()
    try:
        seating = _filled(work, span)
    except EmptySlot as dry:
        days = _supported(work, span, dry.day)
        fewer = f" As it is, the words support {days:,} days: --days {days}." if days else ""
        raise PuzzleError(f"{dry}{fewer}") from None
    kept = sound_practice(seating, is_proved(work))
    work.practice = _drawn(work, span, partial(stocked, seating, kept, work.practice_count))
    planned = plan_of(seating, span.days, work.tiers())
    calendar = revised(books, planned.calendar, request.reissue, met)
    refuse_departures(books, calendar, met)
    work.plan = replace(planned, calendar=calendar)
    for day in map(str, work.revisions) if request.reason else ():
        earlier = calendar.comments.get(day, [])
        calendar.comments = calendar.comments | {day: [*earlier, f"# Reissued: {request.reason}"]}
    is_tabled = work.state.get("calendar") == file_stamp(calendar_path(work.edition))
    return (
        {} if is_tabled and calendar == books.calendar else {"calendar": _calendar_table(calendar)}
    )


def _event(work: Work) -> Event | None:
    request, plan = work.request, work.plan
    if plan and request.practice is not None and work.practice != work.books.practice:
        return Event(
            work.clock, "practice", str(request.practice), request.reason, changes=plan.changes
        )
    if not plan or not (plan.changes or plan.added or plan.reworded or work.revisions):
        return None
    action, subject = "run", ""
    if request.reissue:
        action, subject = "reissue", " ".join(map(str, request.reissue))
    elif request.redeal:
        action, subject = "redeal", f"{request.redeal[0]} to {request.redeal[-1]}"
    return Event(
        work.clock, action, subject, request.reason, plan.added, plan.reworded, plan.changes
    )


def save(work: Work) -> None:
    edition, calendar = work.edition, work.calendar
    if event := _event(work):
        record_event(edition, event)
    if calendar != work.books.calendar:
        save_calendar(edition, calendar)
    if work.practice is not None and work.practice != work.books.practice:
        save_practice(edition, work.practice)
    remove_leftovers(edition, calendar)
    record_releases(work.books, calendar)
    work.state["proved"] = _proof(work), str(work.books.released)
    work.state["settled"] = _settlement(work), str(work.books.released)
    work.state["calendar"] = file_stamp(calendar_path(edition))
    work.state["decisions"] = work.decisions_stamp()
