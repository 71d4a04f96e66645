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
from pipeline.api.planning import planned
from pipeline.api.results import Notice, Skipped, Status
from pipeline.api.shipped import newer_word_data
from pipeline.api.stock import has_link, link_notices, stock, supply_notices
from pipeline.calendar.history import Change
from pipeline.io.errors import PuzzleError
from pipeline.publish.guard import departures, released_versions
from pipeline.publish.horizon import Horizon, moves
from pipeline.stages.runner import with_pools
from pipeline.stages.work import SCHEDULE, Work
from pipeline.words.marks import SHIPPED_CLUES

SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
WEEK = timedelta(days=7)


def _through(days: Iterable[date], holds: Callable[[date], bool]) -> date | None:
    """The last day before the first for which `holds` is false; None if there is no such day."""
    return max(takewhile(holds, days), default=None)


def _approval_notices(work: Work) -> Iterator[Notice]:
    books = work.books
    soon = (day for day in books.calendar.days if books.released < day <= books.released + WEEK)
    waiting = [day for day in soon if day not in books.approvals]
    if waiting and (books.approvals or any(e.action == "approve" for e in books.history)):
        yield notice(work, "unapproved", days=len(waiting), first=waiting[0], last=waiting[-1])


def _waiting(work: Work) -> tuple[tuple[Change, ...], list[Notice]]:
    """The changes that a run would make, and notices of them and of whatever would stop it."""
    books, changes, notices = work.books, tuple[Change, ...](), []
    is_behind = bool(books.calendar.days) and moves(books, Horizon.FOLLOW_SETTING)
    try:
        if not work.is_stored(SCHEDULE):
            plan = planned(work)
            changes, is_behind = (
                plan.changes,
                is_behind or plan.is_news or plan.practice != books.practice,
            )
            notices = [notice(work, "trouble", text=str(trouble)) for trouble in plan.troubles]
    except PuzzleError as error:
        notices = [notice(work, "trouble", text=str(error))]
    work.plan = None  # The rest of the status is of the calendar as it stands.
    return changes, [*notices, *([notice(work, "behind")] if is_behind else ())]


def _warnings(work: Work, days_ahead: int, supply: dict[str, int]) -> Iterator[Notice]:
    books = work.books
    unseen = max(books.log.exported, books.released)
    if guessable := [
        w for w, day in books.calendar.days.items() if w > unseen and not day.is_salted
    ]:
        yield notice(work, "guessable", date=guessable[0], last=guessable[-1])
    if departed := departures(books.calendar, released_versions(books)):
        yield notice(work, "departed", date=departed[0], days=len(departed))
    yield from clock_notices(work)
    yield from word_notices(work)
    yield from exposure_notices(work)
    yield from decision_notices(work)
    yield from _approval_notices(work)
    own = books.edition.curated / SHIPPED_CLUES
    if not own.exists() and own.relative_to(books.edition.folders.root) in newer_word_data(
        books.edition
    ):
        yield notice(work, "no-clues")
    if books.calendar.days and days_ahead < SHORT_REACH:
        yield notice(work, "short-reach", days=days_ahead)
    yield from supply_notices(work, supply)


def _funnel(work: Work) -> tuple[tuple[str, str, int], ...]:
    counts = work.table("funnel").group_by("kind", "outcome").sum().sort("kind", "outcome")
    return tuple(counts["kind", "outcome", "candidates"].rows())


def status(work: Work) -> Status:
    books, calendar, (supply, links) = work.books, work.books.calendar, stock(with_pools(work))
    waiting, pressing = _waiting(work)
    from_today = [day for day in calendar.days if day >= books.today]
    unreleased = [day for day in from_today if not books.is_released(day)]
    days_ahead = max((calendar.last - books.today).days, 0) if calendar.last else 0
    shown = {
        w
        for day in from_today
        for e in calendar.days[day].entries.values()
        for w in e.puzzle.printed
    }
    unclued = tuple(sorted(shown.difference(work.clues())))
    skipped = work.table("skipped_lines").rows()
    skipped += [("", *row) for row in work.table("skipped_words").rows()]
    return Status(
        edition=work.edition.code,
        name=work.edition.name,
        first=calendar.first,
        released_through=max(filter(books.is_released, calendar.days), default=None),
        exported_through=books.log.exported if books.log.exported in calendar.days else None,
        waiting=waiting,
        scheduled_through=calendar.last,
        approved_through=_through(unreleased, books.approvals.__contains__),
        linked_through=_through(from_today, partial(has_link, books)),
        links_left=links,
        unclued=unclued,
        days_ahead=days_ahead,
        supply=supply,
        funnel=_funnel(work),
        skipped=tuple(Skipped(source=s, reason=r, lines=n, examples=e) for s, r, n, e in skipped),
        history=tuple(books.history),
        warnings=(*_warnings(work, days_ahead, supply), *pressing, *link_notices(work, links)),
    )
