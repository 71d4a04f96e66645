"""The commands that stand on the record of edits: approving, taking back and undoing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from datetime import date
from typing import Self, Unpack

from pipeline.api.call import Call, Commands, How, locked
from pipeline.api.planning import carry_out, plan_edit, record, save
from pipeline.api.results import Edit, Run, Signed
from pipeline.api.runs import APPLYING, result_of
from pipeline.calendar.books import Books
from pipeline.calendar.decisions import own_forms
from pipeline.calendar.files import CALENDAR, practice_journal
from pipeline.calendar.history import (
    UNDO,
    Approval,
    Before,
    Decision,
    Event,
    SheetEdit,
    approvals_journal,
    fingerprint,
    read_approvals,
)
from pipeline.io.errors import InputError, PuzzleError, Stale
from pipeline.io.files import file_stamp
from pipeline.io.seeds import digest
from pipeline.io.sheets import Cells, Sheet
from pipeline.io.text import label
from pipeline.schedule.planner import Request
from pipeline.stages.cache import Progress
from pipeline.words.marks import mark_files

SUPERSEDED = "A later decision has taken its place, so there is nothing of this one to take back."
NAMING_COLUMNS = "word", "id", "date", "level", "size", "first"  # They say what a row is about.


def _reverse_rows(sheet: Sheet, edit: SheetEdit) -> None:
    """A row still counts as the one that was added if it has since been given further cells."""
    added, standing = (
        [sheet.decision(cells) for cells in its] for its in (edit.added, sheet.cells)
    )
    if not all(any(each <= row for row in standing) for each in added):
        raise InputError(SUPERSEDED)
    sheet.change(lambda row: any(each <= sheet.decision(row.cells) for each in added), edit.removed)


def _reverse(books: Books, events: Sequence[Event]) -> Decision:
    """Take the events' rows out of the draft's sheets, and put back the rows that they removed.

    Returns the approvals to give and withdraw.
    """
    signed, withdrawn = list[Approval](), list[Approval]()
    for event in reversed(events):
        for edit in event.decision.sheets:
            _reverse_rows(books.edition.sheet(own_forms()[edit.name]), edit)
        signed += event.decision.withdrawn
        withdrawn += (
            each for each in read_approvals(books.folder) if each in event.decision.signed
        )
    return Decision(signed=tuple(signed), withdrawn=tuple(withdrawn))


def _subjects(event: Event) -> set[tuple[str, ...]]:
    """What the event's rows are about, such as a word or a place."""

    def subject(edit: SheetEdit, cells: Cells) -> tuple[str, ...]:
        names = [name for name in NAMING_COLUMNS if name != "word" or "date" not in cells]
        return edit.name, *(cells.get(name, "") for name in names)

    return {subject(e, cells) for e in event.decision.sheets for cells in (*e.added, *e.removed)}


def _latest_step(books: Books) -> list[Event]:
    """The events of the last transaction, if nothing has come after it and it can be undone."""
    events: list[Event] = []
    for event in (each for each in reversed(books.history) if not each.undone):
        if event.action == UNDO:
            continue
        days = (date.fromisoformat(day["day"]) for day in event.before.days) if event.before else ()
        if not (event.step and event.before) or any(map(books.is_released, days)):
            return []
        events.insert(0, event)
        if event.step == 1:
            return events
    return []


def _undoing(call: Call, books: Books, events: Sequence[Event]) -> Event:
    """Reverse the events in the draft. Returns the event that records that."""
    edits = [event for event in events if event.action != "run"] or events
    subject = ", ".join(f"{event.action} {event.subject}".strip() for event in edits)
    reverses = tuple(event.id for event in events)
    return Event(call.today, UNDO, subject, decision=_reverse(books, events), reverses=reverses)


def _signed(call: Call, code: str, event: Event) -> Signed:
    """Record an event that gives or withdraws approvals."""
    days = sorted({each.day for each in event.decision.signed or event.decision.withdrawn})
    if call.writes and days:
        by = f" by {event.decision.signed[0].by}" if event.decision.signed else ""
        record(call, code, replace(event, subject=f"{days[0]} to {days[-1]}{by}"), None)
    return Signed(edition=code, action=event.action, days=tuple(days), dry_run=not call.writes)


class History(Commands):
    def history(self) -> list[Event]:
        """Every edit and every change to the calendar, oldest first."""
        with self._reading() as (_, books):
            return books.history

    def approve(
        self, first: date, last: date | None = None, *, by: str, **how: Unpack[How]
    ) -> Signed:
        """Sign the days off as they are scheduled. One that is approved already keeps its name."""
        if not (name := label(by, "name")):
            raise InputError("An approval needs the name of who gives it.")
        with self._editing(**how) as (call, books):
            days = [day for day in books.stretch(first, last) if day not in books.approvals]
            new = (Approval(d, name, call.today, fingerprint(books.calendar.days[d])) for d in days)
            lapsed = (each for each in read_approvals(books.folder) if each.day in days)
            decision = Decision(signed=tuple(new), withdrawn=tuple(lapsed))
            return _signed(call, self.code, Event(call.today, "approve", decision=decision))

    def unapprove(self, first: date, last: date | None = None, **how: Unpack[How]) -> Signed:
        with self._editing(**how) as (call, books):
            if not (days := books.approvals.keys() & books.stretch(first, last)):
                raise InputError("None of those days is approved.")
            going = tuple(each for each in read_approvals(books.folder) if each.day in days)
            event = Event(call.today, "unapprove", decision=Decision(withdrawn=going))
            return _signed(call, self.code, event)

    def take_back(self, event: int, **how: Unpack[How]) -> Edit | Signed:
        """Take back the decision at this index of `history`, unless a later one has replaced it."""
        with self._editing(**how) as (call, books):
            if not 0 <= event < len(books.history):
                raise InputError(f"The history has no event {event}.")
            own, *later = books.history[event:]
            if not own.can_be_taken_back:
                raise InputError(f"That {own.action} cannot be taken back from the history.")
            if any(_subjects(own) & _subjects(e) for e in later if not (e.undone or e.reverses)):
                raise InputError(SUPERSEDED)
            decision, action = _reverse(books, [own]), f"un{own.action}"
            if not own.decision.sheets:
                if not decision.withdrawn:
                    raise InputError(SUPERSEDED)
                gone = Decision(withdrawn=decision.withdrawn)
                return _signed(
                    call, self.code, Event(call.today, action, decision=gone, reverses=(own.id,))
                )
            rows = (cells for edit in own.decision.sheets for cells in edit.added)
            days = [date.fromisoformat(cells["date"]) for cells in rows if "date" in cells]
            return carry_out(call, self.code, action, own.subject, aimed_at=days, reverts=own)

    def version(self) -> str:
        """A text that changes whenever the calendar, a decision or a setting does."""
        with self._reading() as (call, books):
            journals = practice_journal(books.folder).path, approvals_journal(books.folder).path
            paths = {*books.folder.glob("*.csv"), *mark_files(books.edition), *journals}
            stamps = map(file_stamp, [books.folder / CALENDAR, *sorted(paths)])
            return digest(books.edition.language, books.edition.rules, *stamps)[:16]

    @contextmanager
    def _held(self, version: str) -> Iterator[Self]:
        """This edition with the lock held. Raises `Stale` if a version is given and has changed."""
        with locked(self.folders):
            if version not in ("", self.version()):
                raise Stale(f"{self.code} has changed since you read it, so nothing was done.")
            (held := copy(self))._transaction = self.code, len(self.history())
            try:
                yield held
            finally:
                held._transaction = None  # If it is used again, it must take the lock itself.

    @contextmanager
    def transaction(self, version: str = "") -> Iterator[Self]:
        """Hold the lock over several calls, such as an edit and `apply`, as one step for `undo`.

        Given a `version`, it raises `Stale` if the edition has changed since. An edit whose run is
        refused is taken back.
        """
        with self._held(version) as held:
            calendar = file_stamp(path := self.folders.curated(self.code) / CALENDAR)
            try:
                yield held
            except PuzzleError as error:
                # If the calendar was saved its packs are out, and only another run may change them.
                if file_stamp(path) == calendar:
                    held._roll_back(str(error))
                raise

    def _roll_back(self, reason: str) -> None:
        with self._editing(reason=reason) as (call, books):
            if call.transaction and (events := books.history[call.transaction[1] :]):
                record(call, self.code, _undoing(call, books, events), None)
                call.draft.save()

    def undoable(self) -> list[Event]:
        """The events that `undo` would undo; none if it cannot."""
        with self._reading() as (_, books):
            return _latest_step(books)

    def can_undo(self) -> bool:
        return bool(self.undoable())

    def undo(self, version: str = "", *, progress: Progress | None = None) -> Run:
        """Put decisions and calendar back as they were before the latest transaction."""
        with (
            self._held(version) as held,
            held._editing(progress=progress, apply=True) as (call, books),
        ):
            if not (events := _latest_step(books)):
                raise InputError(
                    "The latest change cannot be undone: it was made elsewhere, added days, or "
                    "reached a day that is now released."
                )
            undoing, befores = _undoing(call, books, events), [e.before or Before() for e in events]
            days = tuple(day for before in reversed(befores) for day in before.days)
            practice = next((before.practice for before in befores if before.practice), None)
            request = replace(APPLYING, restore=Before(days, practice))
            heirs = dict.fromkeys(call.heirs(self.code), Request())
            outcomes = plan_edit(call, {self.code: request} | heirs)
            result = result_of(call, outcomes[0])
            save(call, outcomes, undoing)
            return result
