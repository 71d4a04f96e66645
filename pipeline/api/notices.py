"""What needs an editor's eye, as data. The front ends put it into words."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import takewhile
from typing import Any

from pipeline.api.results import Notice
from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Entry
from pipeline.calendar.decisions import ImportedPuzzle
from pipeline.calendar.releases import RELEASED_AHEAD
from pipeline.io.dates import DAY
from pipeline.io.errors import PuzzleError
from pipeline.kinds import KINDS
from pipeline.publish.packs import is_screened
from pipeline.schedule.planner import Plan
from pipeline.schedule.rests import Ledger
from pipeline.schedule.standing import spoils
from pipeline.stages.tables import FILTER, Tables
from pipeline.words.families import WORD, among

FAR = 90  # Days. A leap this long in a date is more often a slip than a plan.
NEARLY_A_YEAR = 300


def notice(books: Books, code: str, **facts: Any) -> Notice:
    return Notice(code, {"edition": books.code} | facts)


def word_notices(books: Books, tables: Tables) -> Iterator[Notice]:
    for code, source, percent, reason, examples in tables.get(FILTER).facts["notes"]:
        yield notice(books, code, source=source, percent=percent, reason=reason, examples=examples)
    if not is_screened(books, tables):
        yield notice(books, "unscreened")


def refuse_unscreened(books: Books, tables: Tables) -> None:
    """Refuse to send out an edition whose words nobody has read."""
    if not is_screened(books, tables):
        code = books.code
        raise PuzzleError(
            f"{code} is not screened: nobody has read its words, so its puzzles could show any. "
            f"After a run, `puzzles words --lang {code} --scheduled` lists those that it shows. "
            f"Mark its slurs and vulgar words with `puzzles mark WORD hidden --lang {code}`, and "
            f"then set `screened: true` in configs/{code}.yaml."
        )


def clock_notices(books: Books, calendar: Calendar) -> Iterator[Notice]:
    if books.clock < books.today:
        first = books.clock + RELEASED_AHEAD + DAY
        yield notice(books, "clock-behind", clock=books.clock, released=books.released, date=first)
    if calendar.first and (wait := (calendar.first - books.clock).days) > FAR:
        yield notice(books, "late-start", first=calendar.first, days=wait)


def leap_notices(books: Books, released: date, system_date: date) -> Iterator[Notice]:
    """Warn of a clock that seems far ahead, since a run under it releases days for good."""
    if books.recorded and (leap := (released - books.recorded).days) > FAR:
        yield notice(books, "clock-leap", clock=books.clock, days=leap, recorded=books.recorded)
    elif not books.calendar.days and (books.clock - system_date).days > NEARLY_A_YEAR:
        yield notice(books, "clock-ahead", clock=books.clock, system=system_date)


def _released(books: Books, calendar: Calendar, since: date) -> Iterator[tuple[date, str, Entry]]:
    entries = takewhile(lambda each: each[0] <= books.released, calendar.entries())
    return (each for each in entries if each[0] >= since)


def exposure_notices(
    books: Books,
    calendar: Calendar,
    tables: Tables,
    since: date = date.min,
    only: Collection[str] | None = None,
) -> Iterator[Notice]:
    """Warn of released puzzles that show a word now hidden or blocked. `only` limits the words."""
    if not (entries := list(_released(books, calendar, since))):
        return
    words = tables.words if only is None else tables.words.filter(among(WORD, list(only)))
    offensive = words.filter("offensive")["word"].to_list()
    blocked = set(words.filter(tier="blocked")["word"])
    for day, slot, entry in entries:
        puzzle = entry.puzzle
        if seen := puzzle.shows(offensive, entry.waived) | blocked.intersection(puzzle.traceable):
            yield notice(books, "released-word", date=day, slot=slot, words=", ".join(sorted(seen)))


def decision_notices(
    plan: Plan, since: date = date.min, latest: Mapping[str, Plan] | None = None
) -> Iterator[Notice]:
    """Warn of decisions that have no effect: their day is released, or before the calendar.

    `latest` has the plans of any related editions that were planned after this one.
    """
    books, days, told = plan.books, plan.calendar.days, set()
    for day, slot, entry in _released(books, plan.calendar, since):
        pin, code = books.pins.get((day, slot)), ""
        if entry.puzzle.id in books.vetoes:
            code = "released-veto"
        elif pin and (
            not pin.wish.is_met_by(entry.puzzle)
            or pin.theme != entry.theme
            or pin.title not in ("", days[day].title)
        ):
            code = "released-pin"
        elif entry.pinned and not pin and not books.is_themed((day, slot), entry):
            code = "released-unpinned"
        if code:
            told.add(day)
            yield notice(books, code, date=day, slot=slot)
    for day in (day for day in days if since <= day <= books.released and day not in told):
        if books.theme_on(day) and days[day].title != (title := books.title_on(day)):
            yield notice(books, "released-theme", date=day, title=title)
    for day in sorted(set(books.calendar.overruled) - told):
        yield notice(books, "overruled", date=day)
    yield from _spoiler_notices(plan, latest or {})
    for pin in books.pins.values():
        if since <= pin.day < (plan.calendar.first or pin.day):
            yield notice(books, "early-pin", place=pin.origin, date=pin.day, slot=pin.slot)
    yield from (notice(books, "row", text=text) for text in books.edition.remarks.warnings)


def practice_notices(plan: Plan) -> Iterator[Notice]:
    """Name the practice puzzles that the plan replaces, which have no date to be listed by."""
    kept = {puzzle.id for _, puzzle in plan.practice}
    if gone := [str(puzzle) for _, puzzle in plan.books.practice if puzzle.id not in kept]:
        yield notice(plan.books, "practice-replaced", gone=", ".join(gone))


def _spoiler_notices(plan: Plan, latest: Mapping[str, Plan]) -> Iterator[Notice]:
    """Warn of coming pins that a related edition has too, where its puzzle does not yield."""
    books, relatives = plan.books, plan.seating.relatives
    entries = (each for each in plan.calendar.entries() if relatives and each[0] >= books.today)
    pinned = {entry.puzzle.subject: day for day, _, entry in entries if entry.pinned}
    for other, calendar, _ in relatives if pinned else ():
        calendar = latest[other.code].calendar if other.code in latest else calendar
        for day, _, entry in calendar.entries():
            if (ours := pinned.get(entry.puzzle.subject)) and spoils(ours, day):
                code = "fixed-spoiler" if day <= other.released or entry.pinned else "spoiler"
                theirs = {"other": other.code, "on": day, "id": entry.puzzle.id}
                yield notice(books, code, date=ours, what=str(entry.puzzle), **theirs)


def import_notices(books: Books, imported: Iterable[ImportedPuzzle]) -> Iterator[Notice]:
    """Warn of released puzzles that repeat an imported one, or break a rest against it."""
    ledger, published = Ledger(), {}
    for past in imported:
        ledger.book_uses(past.day, past.uses())
        if not KINDS[past.kind].is_planted:
            published[past.subject] = past.day
    for day, slot, entry in books.calendar.entries():
        if day > books.released:
            return
        clash = next(ledger.clashes(day, entry.puzzle, books.calendar.days[day].terms.rests), None)
        if when := published.get(entry.puzzle.subject):
            yield notice(
                books, "released-import", date=day, slot=slot, what=str(entry.puzzle), on=when
            )
        elif clash:
            when = date.fromordinal(clash.others[0])
            yield notice(books, "released-import", date=day, slot=slot, what=clash.subject, on=when)
