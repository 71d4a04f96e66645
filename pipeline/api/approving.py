"""Signing days off."""

from datetime import date

from pipeline.api.results import Signed
from pipeline.calendar.approvals import Approval, fingerprint, read_approvals, save_approvals
from pipeline.calendar.history import Event, record_event
from pipeline.io.errors import InputError
from pipeline.io.text import label
from pipeline.stages.work import Work


def _signed(work: Work, days: list[date], new: list[Approval], reason: str) -> Signed:
    edition, action = work.edition, "approve" if new else "unapprove"
    if work.store.is_kept:
        subject = f"{days[0]} to {days[-1]}" + (f" by {new[0].by}" if new else "")
        record_event(edition, Event(work.clock, action, subject, " ".join(reason.split())))
        save_approvals(edition, [*(a for a in read_approvals(edition) if a.day not in days), *new])
    return Signed(
        edition=edition.code, action=action, days=tuple(days), dry_run=not work.store.is_kept
    )


def approve(work: Work, first: date, last: date | None, by: str, reason: str) -> Signed:
    if not (name := label(by, "name")):
        raise InputError("An approval needs the name of who gives it.")
    days, scheduled = work.books.stretch(first, last), work.books.calendar.days
    new = [Approval(day, name, work.clock, fingerprint(scheduled[day])) for day in days]
    return _signed(work, days, new, reason)


def unapprove(work: Work, first: date, last: date | None, reason: str) -> Signed:
    if not (
        days := [day for day in work.books.stretch(first, last) if day in work.books.approvals]
    ):
        raise InputError("None of those days is approved.")
    return _signed(work, days, [], reason)
