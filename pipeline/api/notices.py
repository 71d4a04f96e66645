"""What needs an editor's eye, as data. The front ends put it into words."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import Any

from pipeline.api.results import Notice
from pipeline.calendar.days import Entry
from pipeline.calendar.imported import ImportedPuzzle
from pipeline.io.dates import YEAR
from pipeline.io.errors import InputError, PuzzleError
from pipeline.kinds import KINDS
from pipeline.schedule.rests import Ledger
from pipeline.stages.work import FILTER, Work

FAR = 90  # Days. A leap this long in a date is more often a slip than a plan.
NEARLY_A_YEAR = 300


def notice(work: Work, code: str, **facts: Any) -> Notice:
    return Notice(code, {"edition": work.edition.code} | facts)


def word_notices(work: Work) -> Iterator[Notice]:
    for code, source, percent, reason, examples in work.facts(FILTER)["notes"]:
        yield notice(work, code, source=source, percent=percent, reason=reason, examples=examples)


def refuse_unscreened(work: Work) -> None:
    """Refuse to send out an edition in which nobody has marked an offensive word."""
    if any(each.code == "unscreened" for each in word_notices(work)):
        code = work.edition.code
        raise PuzzleError(
            f"{code} is not screened: no word of it is marked as offensive, so its puzzles could "
            f"show any. Mark its slurs and vulgar words with `puzzles mark WORD hidden --lang "
            f"{code}`, or list them in curated/{code}/words.csv. If you have read its list and it "
            f"holds none, set `needs_offensive_marks: false` in configs/{code}.yaml."
        )


def clock_notices(work: Work) -> Iterator[Notice]:
    books, first = work.books, work.calendar.first
    if books.clock < books.today:
        yield notice(work, "clock-behind", clock=books.clock, released=books.released)
    if first and (wait := (first - books.clock).days) > FAR:
        yield notice(work, "late-start", first=first, days=wait)


def leap_notices(work: Work, system_date: date) -> Iterator[Notice]:
    """Warn of a clock that seems far ahead, since a run under it releases days for good."""
    books = work.books
    if books.recorded and (leap := (work.released - books.recorded).days) > FAR:
        yield notice(work, "clock-leap", clock=books.clock, days=leap, recorded=books.recorded)
    elif not books.calendar.days and (books.clock - system_date).days > NEARLY_A_YEAR:
        yield notice(work, "clock-ahead", clock=books.clock, system=system_date)


def cut_off_notices(work: Work) -> Iterator[Notice]:
    if date.min < work.through < work.books.today and work.books.today in work.calendar.days:
        yield notice(work, "no-pack-today", through=work.through)


def _released(work: Work, since: date) -> Iterator[tuple[date, str, Entry]]:
    entries = takewhile(lambda each: each[0] <= work.books.released, work.calendar.entries())
    return (each for each in entries if each[0] >= since)


def exposure_notices(
    work: Work, since: date = date.min, only: Collection[str] | None = None
) -> Iterator[Notice]:
    """Warn of released puzzles that show a word now hidden or blocked. `only` limits the words."""
    if not (entries := list(_released(work, since))):
        return
    words = work.table("words")
    words = words if only is None else words.filter(words["word"].is_in(list(only)))
    offensive = words.filter("offensive")["word"].to_list()
    blocked = set(words.filter(tier="blocked")["word"])
    for day, slot, entry in entries:
        puzzle = entry.puzzle
        if seen := puzzle.shows(offensive, entry.waived) | blocked.intersection(puzzle.traceable):
            yield notice(work, "released-word", date=day, slot=slot, words=", ".join(sorted(seen)))


def decision_notices(work: Work, since: date = date.min) -> Iterator[Notice]:
    """Warn of decisions that have no effect: their day is released, or before the calendar."""
    books, days, told = work.books, work.calendar.days, set()
    for day, slot, entry in _released(work, since):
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
            yield notice(work, code, date=day, slot=slot)
    for day in (day for day in days if since <= day <= books.released and day not in told):
        if books.theme_on(day) and days[day].title != (title := books.title_on(day)):
            yield notice(work, "released-theme", date=day, title=title)
    for day in sorted(set(books.calendar.overruled) - told):
        yield notice(work, "overruled", date=day)
    for text in work.edition.remarks.warnings:
        yield notice(work, "row", text=text)
    yield from spoiler_notices(work)
    for pin in books.pins.values():
        if since <= pin.day < (work.calendar.first or pin.day):
            yield notice(work, "early-pin", place=pin.origin, date=pin.day, slot=pin.slot)


def practice_notices(work: Work) -> Iterator[Notice]:
    """Name the practice puzzles that the plan replaces, which have no date to be listed by."""
    kept = {puzzle.id for _, puzzle in work.practice}
    if gone := [str(puzzle) for _, puzzle in work.books.practice if puzzle.id not in kept]:
        yield notice(work, "practice-replaced", gone=", ".join(gone))


def spoiler_notices(work: Work) -> Iterator[Notice]:
    """Warn of pinned puzzles that a related edition has too, on a day that can still change."""
    entries = work.calendar.entries() if work.relatives else ()
    pinned = {entry.puzzle.subject: day for day, _, entry in entries if entry.pinned}
    for other in work.relatives if pinned else ():
        with suppress(InputError):  # Its own run reports that.
            for day, _, entry in other.calendar.entries():
                puzzle, ours = entry.puzzle, pinned.get(entry.puzzle.subject)
                is_open = day > other.books.released and not entry.pinned
                if ours and is_open and 0 < abs((day - ours).days) <= YEAR:
                    theirs = {"other": other.edition.code, "on": day, "id": puzzle.id}
                    yield notice(work, "spoiler", date=ours, what=str(puzzle), **theirs)


def import_notices(work: Work, imported: Iterable[ImportedPuzzle]) -> Iterator[Notice]:
    """Warn of released puzzles that repeat an imported one, or break a rest against it."""
    books, ledger, published = work.books, Ledger(), {}
    for past in imported:
        ledger.book_uses(past.day, past.uses())
        if not KINDS[past.kind].wish.may_return:
            published[past.subject] = past.day
    for day, slot, entry in books.calendar.entries():
        if day > books.released:
            return
        clash = next(ledger.clashes(day, entry.puzzle, books.calendar.days[day].terms.rests), None)
        if when := published.get(entry.puzzle.subject):
            yield notice(
                work, "released-import", date=day, slot=slot, what=str(entry.puzzle), on=when
            )
        elif clash:
            when = date.fromordinal(clash.others[0])
            yield notice(work, "released-import", date=day, slot=slot, what=clash.subject, on=when)
