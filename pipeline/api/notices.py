"""What needs an editor's eye, as data. The front ends put it into words."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from pipeline.api.results import Notice
from pipeline.calendar.books import Books
from pipeline.calendar.imported import Past
from pipeline.kinds import KINDS
from pipeline.schedule.rests import Ledger
from pipeline.stages.work import Work

if TYPE_CHECKING:
    import polars as pl

FAR = 90  # Days. A leap this long in a date is more often a slip than a plan.
NEARLY_A_YEAR = 300


def notice(work: Work, code: str, **facts: Any) -> Notice:
    return Notice(code, {"edition": work.edition.code} | facts)


def word_notices(work: Work) -> Iterator[Notice]:
    # The last run's notes spare an idle run from opening the tables.
    rows = work.state["word_notes"] if work.is_fresh("filter") else work.table("word_notes").rows()
    for code, source, percent, reason, examples in rows:
        yield notice(work, code, source=source, percent=percent, reason=reason, examples=examples)


def clock_notices(work: Work) -> Iterator[Notice]:
    books, first = work.books, work.calendar.first
    if books.clock < books.today:
        yield notice(work, "clock-behind", clock=books.clock, released=books.released)
    if first and (wait := (first - books.clock).days) > FAR:
        yield notice(work, "late-start", first=first, days=wait)


def leap_notices(work: Work, system_date: date) -> Iterator[Notice]:
    """A run under a clock that is far ahead releases days for good."""
    books = work.books
    if books.recorded and (leap := (books.released - books.recorded).days) > FAR:
        yield notice(work, "clock-leap", clock=books.clock, days=leap, recorded=books.recorded)
    elif not books.calendar.days and (books.clock - system_date).days > NEARLY_A_YEAR:
        yield notice(work, "clock-ahead", clock=books.clock, system=system_date)


def cut_off_notices(work: Work, earlier: date | None) -> Iterator[Notice]:
    days, cut_off = work.calendar.days, work.cut_off
    if earlier and not cut_off and (exposed := sum(day > earlier for day in days)):
        yield notice(work, "exposed", days=exposed, earlier=earlier)
    if cut_off and date.min < cut_off < work.books.today and work.books.today in days:
        yield notice(work, "no-pack-today", through=cut_off)


def exposures(books: Books, words: "pl.DataFrame") -> Iterator[tuple[date, str, str]]:
    """The released puzzles that show one of these words that is now hidden or blocked."""
    offensive = words.filter("offensive")["word"].to_list()
    blocked = set(words.filter(tier="blocked")["word"])
    for day, slot, entry in books.calendar.entries():
        if day > books.released:
            return
        puzzle = entry.puzzle
        if seen := puzzle.shows(offensive, entry.waived) | blocked.intersection(puzzle.traceable):
            yield day, slot, ", ".join(sorted(seen))


def exposure_notices(work: Work, words: "pl.DataFrame") -> Iterator[Notice]:
    for day, slot, shown in exposures(work.books, words):
        yield notice(work, "released-word", date=day, slot=slot, words=shown)


def decision_notices(work: Work) -> Iterator[Notice]:
    """The released puzzles that a veto or a pin would replace."""
    books = work.books
    for day, slot, entry in books.calendar.entries():
        if day > books.released:
            return
        pin = books.pins.get((day, slot))
        if entry.puzzle.id in books.vetoes:
            yield notice(work, "released-veto", date=day, slot=slot)
        elif pin and (
            not pin.wish.is_met_by(entry.puzzle)
            or pin.theme != entry.theme
            or pin.title not in ("", books.calendar.days[day].title)
        ):
            yield notice(work, "released-pin", date=day, slot=slot)
        elif entry.pinned and not pin:
            yield notice(work, "released-unpinned", date=day, slot=slot)


def import_notices(work: Work, imported: Iterable[Past]) -> Iterator[Notice]:
    """The released puzzles that repeat an imported one, or use a word that it leaves resting."""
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
