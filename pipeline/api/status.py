"""Where an edition stands: its days, its supply and its warnings."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from functools import partial
from itertools import takewhile

from pipeline.api.notices import (
    clock_notices,
    decision_notices,
    exposure_notices,
    notice,
    word_notices,
)
from pipeline.api.results import Day, Notice, Puzzle, Skipped, Status
from pipeline.api.stock import as_last_run, is_linked, link_notices, stock, supply_notices
from pipeline.calendar.books import Books
from pipeline.publish.guard import departures, published
from pipeline.stages.work import Work

SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
WEEK = timedelta(days=7)


def day_of(books: Books, when: date) -> Day:
    day = books.calendar.days[when]
    return Day(
        date=when,
        number=books.calendar.number(when),
        revision=day.revision,
        released=books.is_released(when),
        puzzles=tuple(
            Puzzle.of(when, slot, entry, vetoed=entry.puzzle.id in books.vetoes)
            for slot, entry in day.entries.items()
        ),
        title=day.title,
        approval=books.approvals.get(when),
    )


def _through(days: Iterable[date], holds: Callable[[date], bool]) -> date | None:
    """The last of the days up to which all of them hold."""
    return max(takewhile(holds, days), default=None)


def _approval_notices(work: Work) -> Iterator[Notice]:
    books = work.books
    soon = (day for day in books.calendar.days if books.released < day <= books.released + WEEK)
    waiting = [day for day in soon if day not in books.approvals]
    if waiting and (books.approvals or any(e.action == "approve" for e in books.history)):
        yield notice(work, "unapproved", days=len(waiting), first=waiting[0], last=waiting[-1])


def _warnings(work: Work, days_ahead: int, supply: dict[str, int]) -> Iterator[Notice]:
    books = work.books
    if departed := departures(books.calendar, published(books)):
        yield notice(work, "departed", date=departed[0], days=len(departed))
    yield from clock_notices(work)
    yield from word_notices(work)
    yield from exposure_notices(work, work.table("words"))
    yield from decision_notices(work)
    yield from _approval_notices(work)
    if not work.is_fresh("score") or work.state.get("decisions") != work.decisions_stamp():
        yield notice(work, "behind")
    if books.calendar.days and days_ahead < SHORT_REACH:
        yield notice(work, "short-reach", days=days_ahead)
    yield from supply_notices(work, supply)


def status(work: Work) -> Status:
    books, calendar, (supply, links) = work.books, work.books.calendar, stock(work)
    from_today = [day for day in calendar.days if day >= books.today]
    unreleased = [day for day in from_today if not books.is_released(day)]
    days_ahead = max((calendar.last - books.today).days, 0) if calendar.last else 0
    skipped = as_last_run(work, "skipped_lines") + as_last_run(work, "skipped_words", "'', *")
    return Status(
        edition=work.edition.code,
        name=work.edition.name,
        first=calendar.first,
        released_through=max(filter(books.is_released, calendar.days), default=None),
        scheduled_through=calendar.last,
        approved_through=_through(unreleased, books.approvals.__contains__),
        linked_through=_through(from_today, partial(is_linked, books)),
        links_left=links,
        days_ahead=days_ahead,
        supply=supply,
        funnel=tuple(as_last_run(work, "funnel")),
        skipped=tuple(Skipped(source=s, reason=r, lines=n, examples=e) for s, r, n, e in skipped),
        history=tuple(books.history),
        warnings=(*_warnings(work, days_ahead, supply), *link_notices(work, links)),
    )
