"""The schedule stage: plan the next calendar, and put it on record."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

import polars as pl

from pipeline.calendar.days import Calendar
from pipeline.calendar.file import calendar_path, remove_leftovers, save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.io.errors import InputError
from pipeline.io.files import file_stamp
from pipeline.io.seeds import digest
from pipeline.kinds.maker import Tables
from pipeline.publish.guard import published, record_releases, refuse_departures, revised
from pipeline.schedule.dealing import deal
from pipeline.schedule.planner import plan_of
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import seat_standing
from pipeline.stages.work import Work


def _proof(work: Work) -> str:
    """What it takes for the last run's proof of the open days to hold still."""
    return digest(work.stamp("score"), file_stamp(calendar_path(work.edition)))


def is_proved(work: Work) -> bool:
    """Whether the unreleased days are known to be valid under today's words and settings."""
    proof, proved_after = work.state.get("proved", ("", ""))
    return bool(proof == _proof(work) and proved_after <= str(work.books.released))


def new_seating(work: Work, reissued: Collection[date] = ()) -> Seating:
    return Seating(work.books, work.maker, reissued)


def _calendar_table(calendar: Calendar) -> pl.DataFrame:
    """The calendar as a table, for reviewers' queries."""
    rows = [
        {"date": when, "slot": slot, "kind": puzzle.kind, "id": puzzle.id, "puzzle": str(puzzle)}
        | {"solution": " ".join(puzzle.printed), "par": puzzle.par}
        | {"difficulty": puzzle.difficulty, "obscurity": puzzle.obscurity, "theme": entry.theme}
        for when, slot, entry in calendar.entries()
        for puzzle in [entry.puzzle]
    ]
    return pl.DataFrame(rows)


def plan(work: Work) -> Tables:
    books, request, met = work.books, work.request, published(work.books)
    if not (span := work.span):
        raise InputError("Nothing is scheduled yet. Run `puzzles run` first.")
    books.refuse_repeats()
    seating = new_seating(work, request.reissue)
    seat_standing(seating, span.first, is_proved(work), request.redeal)
    deal(seating, span.days, work.table, span.batches)
    planned = plan_of(seating, span.days, work.table("words"))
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
    remove_leftovers(edition, calendar)
    record_releases(work.books, calendar)
    work.state["proved"] = _proof(work), str(work.books.released)
    work.state["calendar"] = file_stamp(calendar_path(edition))
    work.state["decisions"] = work.decisions_stamp()
