"""Signing days off."""

from collections.abc import Callable
from datetime import date

from pipeline.api.planning import Editing
from pipeline.api.results import Signed
from pipeline.calendar.approvals import (
    Approval,
    Withdrawal,
    fingerprint,
    read_approvals,
    record_approvals,
)
from pipeline.calendar.history import Event, record_event
from pipeline.io.errors import InputError
from pipeline.io.text import label


def _signed(edit: Editing, action: str, days: list[date], new: list[Approval]) -> Signed:
    """Replace the days' approvals with the new ones, and record that in the history."""
    edition, writes = edit.work.edition, edit.call.store.writes
    if writes and days:
        subject = f"{days[0]} to {days[-1]}" + (f" by {new[0].by}" if new else "")
        record_event(edition, Event(edit.call.today, action, subject, edit.reason))
        old = (Withdrawal(each) for each in read_approvals(edition) if each.day in days)
        record_approvals(edition, [*old, *new])
    return Signed(edition=edition.code, action=action, days=tuple(days), dry_run=not writes)


def approve(edit: Editing, first: date, last: date | None, by: str) -> Signed:
    """Approve the days. One that is approved already keeps the name that it has."""
    if not (name := label(by, "name")):
        raise InputError("An approval needs the name of who gives it.")
    books = edit.work.books
    days = [day for day in books.stretch(first, last) if day not in books.approvals]
    new = [Approval(day, name, books.clock, fingerprint(books.calendar.days[day])) for day in days]
    return _signed(edit, "approve", days, new)


def unapprove(
    edit: Editing, first: date, last: date | None, meant: Callable[[Approval], bool] = bool
) -> Signed:
    """Remove the days' approvals. `meant` is asked of each approval whether it is to go."""
    approvals = edit.work.books.approvals
    days = [
        d for d in edit.work.books.stretch(first, last) if d in approvals and meant(approvals[d])
    ]
    if not days:
        raise InputError("None of those days is approved.")
    return _signed(edit, "unapprove", days, [])
