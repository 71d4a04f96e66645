"""The export stage: check what would go out, and write it."""

from datetime import date
from typing import TYPE_CHECKING

from pipeline.calendar.history import CUT_OFF, Event, record_event
from pipeline.io.errors import PuzzleError
from pipeline.publish.export import pack_files, practice_files, write_packs
from pipeline.publish.guard import (
    last_cut_off,
    published,
    record_releases,
    refuse_cut_off,
    refuse_departures,
)
from pipeline.stages.work import Work

if TYPE_CHECKING:
    from pipeline.kinds.maker import Tables


def _refuse_waiting_edits(work: Work) -> None:
    """Without a run of `schedule`, the calendar must be what that would leave."""
    from pipeline.schedule.planner import plan_of
    from pipeline.schedule.practice import sound_practice
    from pipeline.schedule.standing import seat_standing
    from pipeline.stages.scheduling import is_proved, new_seating

    stored, seating = work.books.calendar, new_seating(work)
    seat_standing(seating, stored.first, is_proved(work))
    plan = plan_of(seating, list(stored.days), work.tiers())
    is_sound = sound_practice(seating, is_proved(work)) == work.books.practice
    if plan.changes or plan.reworded or not is_sound:
        first = next((f", such as {c.slot} of {c.date}: {c.why}" for c in plan.changes), "")
        raise PuzzleError(
            f"The {work.edition.code} calendar is behind the latest edits{first}. "
            "Run `puzzles run`, or `puzzles schedule` first."
        )


def files_through(work: Work, last: date | None) -> dict[str, bytes]:
    exercises = work.books.practice if work.practice is None else work.practice
    practice = practice_files(work.edition, exercises, work.tiers()) if exercises else {}
    return pack_files(work.edition, work.calendar, last, practice)


def pack(work: Work) -> "Tables":
    books = work.books
    if not work.calendar.days:
        raise PuzzleError(
            f"export needs the schedule stage, which is missing for {work.edition.code}. "
            "Run `puzzles schedule` first, or `puzzles run`."
        )
    if not work.plan:
        refuse_departures(books, books.calendar, published(books))
        if not work.is_fresh("schedule"):
            books.refuse_repeats()
            _refuse_waiting_edits(work)
    refuse_cut_off(books, work.cut_off)
    if work.cut_off != date.min:  # Where nothing was exported, a reissue exports nothing.
        work.files = files_through(work, work.cut_off)
    return {}


def write(work: Work) -> None:
    if not work.request.keeps_cut_off and work.cut_off != last_cut_off(work.books):
        record_event(work.edition, Event(work.clock, CUT_OFF, str(work.cut_off or "")))
    record_releases(work.books, work.calendar)
    if work.files:
        write_packs(work.edition, work.files)
