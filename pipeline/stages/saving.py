"""Applying plans: saving them in an order that is safe against a kill at any point."""

from collections.abc import Sequence
from datetime import date

from pipeline.calendar.file import save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.calendar.practice import save_practice
from pipeline.calendar.releases import copy_path, release_path
from pipeline.calendar.secret import store_secret
from pipeline.publish.export import heading_of, write_packs
from pipeline.publish.guard import record_versions
from pipeline.publish.horizon import Horizon
from pipeline.stages.store import Store
from pipeline.stages.work import EXPORT, SCHEDULE, Work


def _record_event(work: Work, is_applied: bool, is_edited: bool) -> None:
    """Add the command to the history, with its effects, if it changed anything."""
    request, plan = work.request, work.plan
    event = Event(work.books.clock, request.action, request.subject, request.reason)
    is_practice = request.practice is not None and work.practice != work.books.practice
    if is_applied and plan and (plan.is_news or plan.revisions or is_practice):
        effects = plan.added, plan.reworded, plan.changes
        record_event(
            work.edition, Event(event.on, event.action, event.subject, event.reason, *effects)
        )
    elif is_edited:
        record_event(work.edition, event)


def _record_releases(work: Work) -> None:
    """Note in the record how far the packs reach, and each day that is released or published."""
    books, published = work.books, date.min
    if work.files:
        books.log.add_export(books.today, work.through, _setting_followed(work))
        if books.is_publishing:
            books.log.add_heading(heading_of(work.edition))
            published = work.through
    record_versions(books, work.calendar, work.released, published)


def _setting_followed(work: Work) -> str:
    """The value of publish_ahead_days to record with this export.

    An edit ignores the setting, so it records the old value, and a new one still counts as new.
    """
    last = work.books.log.last_export
    return (
        last.setting if last and work.request.horizon is Horizon.KEEP else work.books.ahead_setting
    )


def _write(work: Work) -> None:
    edition, log = work.edition, work.books.log
    path = release_path(edition.folders, edition.code)
    log.save(path)  # First, since lines inferred from an old-format calendar would be lost with it.
    if work.plan:
        store_secret(edition.folders, work.books.secret)
        save_calendar(edition, work.calendar)
        if work.practice != work.books.practice:
            save_practice(edition, work.practice)
    _record_releases(work)
    log.save(path)  # Before the packs, so that no day is out that the record lacks.
    if work.files:
        write_packs(edition, work.files)
        log.save_copy(copy_path(edition.folders, edition.code))


def save(
    store: Store, works: Sequence[Work], edited: Sequence[Work] = (), applies: bool = True
) -> None:
    """Write the draft of the decisions, and each work's plan, packs and tables.

    `edited` has the works whose history is to record the edit. Unless it `applies`, the plans are
    left unsaved. Nothing is written in a dry run.
    """
    if not store.writes:
        return
    due = [w for w in works if applies and w.calendar.days and (w.plan or w.files is not None)]
    for work in due:
        if work.plan:
            from pipeline.stages.scheduling import store_tables

            store_tables(work, work.plan)
    store.flush()  # A full disk shows here, before anything of an editor's is touched.
    for work in works:
        _record_event(work, work in due, work in edited and bool(work.edition.draft.decided))
    for work in works:
        work.edition.draft.save()
    for work in due:
        _write(work)
    for work in due:  # Writing has changed what these two steps read.
        if work.plan and not work.plan.troubles and not work.edition.remarks.faults:
            store.restamp(work.edition.code, SCHEDULE, work.stamp(SCHEDULE))
        if work.files:
            store.put(work.edition.code, EXPORT, work.stamp(EXPORT), {})
    store.commit({work.edition.code: work.steps() for work in works})
