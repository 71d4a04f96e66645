"""The commands that fill, export, redo and give up days."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Any, Unpack

from pipeline.api import notices
from pipeline.api.call import Call, Commands, How
from pipeline.api.planning import (
    Outcome,
    exported,
    in_lineage_order,
    incoming,
    plan,
    save,
    trouble_text,
)
from pipeline.api.results import Notice, Restart, Run
from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.files import CALENDAR, save_calendar
from pipeline.calendar.history import Event, record_event
from pipeline.io.errors import InputError, PinRefused, PuzzleError
from pipeline.io.files import write_whole
from pipeline.publish.commit import withdraw
from pipeline.schedule.planner import MAX_DAYS, Horizon, Plan, Request
from pipeline.stages.cache import Progress
from pipeline.stages.tables import STAGES, Tables
from pipeline.words.tiers import LEXICON_FILES

MAX_PRACTICE = 2000
RECENT = timedelta(days=7)  # A run warns about released days this far back; `status` about all.
# Applying adds no day, and exposes none that the settings do not ask for.
APPLYING = Request(horizon=Horizon.FOLLOW_SETTING)


def filling(start: date | None, days: int, through: date | None = None) -> Request:
    """The request to fill so many days and export them, which is what `run` does."""
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"A run fills 1 to {MAX_DAYS:,} days, not {days:,}.")
    return Request(start, days, through, Horizon.ADVANCE, releases=True)


def _result(call: Call, books: Books, calendar: Calendar, through: date, **facts: Any) -> Run:
    held_back = sum(day > through for day in calendar.days)
    return Run(
        edition=books.code,
        first=calendar.first,
        last=calendar.last,
        days=len(calendar.days),
        puzzles=sum(len(day.entries) for day in calendar.days.values()),
        through=through if held_back and through > date.min else None,
        held_back=held_back,
        stages=call.cache.ran[books.code],
        dry_run=not call.writes,
        **facts,
    )


def result_of(call: Call, outcome: Outcome) -> Run:
    (planned, packs), books = outcome, outcome.plan.books
    calendar, since = planned.calendar, books.today - RECENT
    through, released = (
        (packs.sent.through, packs.sent.released) if packs else (books.log.exported, books.released)
    )
    warnings: list[Notice] = [
        *notices.clock_notices(books, calendar),
        *notices.word_notices(books, planned.tables),
        *notices.leap_notices(books, released, call.system_date),
        *notices.exposure_notices(books, calendar, planned.tables, since),
        *notices.decision_notices(planned, since),
    ]
    if packs and date.min < through < books.today and books.today in calendar.days:
        warnings.append(notices.notice(books, "no-pack-today", through=through))
    if planned.request.reissue:
        warnings += (notices.notice(books, "trouble", text=str(each)) for each in planned.troubles)
    effects = {
        name: getattr(planned, name) for name in ("added", "reworded", "changes", "revisions")
    }
    effects["incoming"] = incoming(planned)
    practice = len(planned.practice)
    return _result(
        call, books, calendar, through, practice=practice, warnings=tuple(warnings), **effects
    )


def refuse_waiting_edits(planned: Plan, first: date = date.min, last: date = date.max) -> None:
    """Refuse to send out days that the plan would change."""
    stored = planned.books.calendar.days
    changes = [change for change in planned.changes if first <= change.date <= last]
    retitled = (day for day in stored if stored[day].title != planned.calendar.days[day].title)
    if changes or any(first <= day <= last for day in retitled):
        example = next((f", such as {c.slot} of {c.date}: {c.why}" for c in changes), "")
        raise PuzzleError(
            f"The {planned.books.code} calendar is behind the latest edits{example}. "
            "Run `puzzles run`, or `puzzles schedule` first."
        )


def plan_strictly(
    call: Call, code: str, request: Request, earlier: Mapping[str, Plan], may_skip: bool = False
) -> Plan:
    """Plan the edition, or raise the first trouble.

    A reissue ignores the refused pins of other days, since it may be what makes them possible.
    """
    (books := call.books(code)).refuse_lost_calendar()
    if not books.edition.language.publish:
        raise InputError(f"configs/{code}.yaml says `publish: false`, so {code} is not scheduled.")
    if not request.all_days(books):
        raise InputError(f"Nothing is scheduled in {code} yet. Run `puzzles run` first.")
    planned = plan(call, code, request, earlier, may_skip)
    for (day, _), refusal in planned.seating.refused.items():
        if day in request.reissue or not request.reissue:
            raise refusal
    if shortages := [each for each in planned.troubles if not isinstance(each, PinRefused)]:
        raise PuzzleError(trouble_text(planned, shortages[0]))
    return planned


def run(
    call: Call,
    codes: Sequence[str],
    request: Request,
    action: str = "run",
    subject: str = "",
    only: str = "",
) -> list[Run]:
    """Plan every edition, and only then save them. `only` names the one stage to run."""

    def make(code: str, earlier: Mapping[str, Plan]) -> Outcome:
        planned = plan_strictly(call, code, request, earlier, bool(request.days) and not only)
        if only == "schedule":
            planned.books.refuse_departures(planned.calendar)
            return Outcome(planned)
        if only == "export":
            refuse_waiting_edits(planned)
            call.cache.begin(code, only)
        return exported(call, planned)

    outcomes = in_lineage_order(call, codes, make)
    results = [result_of(call, outcome) for outcome in outcomes]
    save(call, outcomes, Event(call.today, action, subject))
    return results


def _refuse_missing(tables: Tables, stage: str) -> None:
    """Refuse to run a stage alone before the earlier ones are done."""
    for step in tables.all_steps():
        if (command := STAGES[step.stage].command) == stage:
            return
        if not tables.stored(step):
            raise PuzzleError(
                f"{stage} needs the {command} stage, which is missing or out of date for "
                f"{tables.code}. Run `puzzles {command}` first, or `puzzles run`."
            )


def run_stage(call: Call, codes: Sequence[str], name: str, request: Request) -> list[Run]:
    """Run one stage, whether it is out of date or not."""
    if name not in ("schedule", "export", *(stage.command for stage in STAGES.values())):
        raise InputError(f'"{name}" is not a stage.')
    editions = [(call.books(code), call.tables(code)) for code in codes]
    for books, tables in editions:
        if name != "export":  # That one makes the earlier tables itself, for a fresh clone.
            _refuse_missing(tables, name)
        elif not books.calendar.days:
            books.refuse_lost_calendar()
            raise PuzzleError(
                f"export needs the schedule stage, which is missing for {books.code}. "
                "Run `puzzles schedule` first, or `puzzles run`."
            )
    if name in ("schedule", "export"):
        return run(call, codes, request, only=name)
    results = []
    for books, tables in editions:
        steps = [step for step in tables.all_steps() if STAGES[step.stage].command == name]
        for step in steps:
            books.edition.remarks.add(*tables.make(step).facts["remarks"])
        call.cache.show(
            {books.code: {str(step): tables.key(step) for step in steps}}, is_whole=False
        )
        call.cache.begin(books.code, name)
        warnings = () if name == "ingest" else tuple(notices.word_notices(books, tables))
        facts = {"practice": len(books.practice), "warnings": warnings}
        results.append(_result(call, books, books.calendar, books.log.exported, **facts))
    return results


class Runs(Commands):
    def run(
        self,
        start: date | None = None,
        days: int = 365,
        *,
        through: date | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        """Run every stage that is out of date, keeping what is scheduled."""
        with self._call(dry_run=dry_run, progress=progress) as call:
            return run(call, [self.code], filling(start, days, through))[0]

    def _stage(self, name: str, request: Request = APPLYING) -> Run:
        with self._call() as call:
            return run_stage(call, [self.code], name, request)[0]

    def ingest(self) -> Run:
        return self._stage("ingest")

    def filter(self) -> Run:
        return self._stage("filter")

    def graph(self) -> Run:
        return self._stage("graph")

    def sample(self, start: date | None = None, days: int = 365) -> Run:
        return self._stage("sample", filling(start, days))

    def solve(self) -> Run:
        return self._stage("solve")

    def score(self) -> Run:
        return self._stage("score")

    def schedule(self, start: date | None = None, days: int = 365) -> Run:
        return self._stage("schedule", filling(start, days))

    def export(self, through: date | None = None) -> Run:
        return self._stage("export", replace(filling(None, 1, through), days=0))

    def apply(self, *, dry_run: bool = False, progress: Progress | None = None) -> Run:
        """Update the calendar and packs by the saved decisions and settings. Add no day."""
        with self._call(dry_run=dry_run, progress=progress) as call:
            return run(call, [self.code], APPLYING)[0]

    def reissue(self, *days: date, **how: Unpack[How]) -> Run:
        """Correct released days by today's marks, vetoes and pins, under a new revision."""
        with self._editing(**how) as (call, books):
            for day in days:
                if day > books.released:
                    raise InputError(
                        f"{day} is not released yet, so an edit applies to it at once."
                    )
                # An older calendar may end before the days that have been released.
                is_lost = day >= (books.calendar.first or date.max) and day in books.met
                if day not in books.calendar.days and not is_lost:
                    raise InputError(
                        f"{day} is not in the {self.code} calendar, so there is nothing to reissue."
                    )
            once = tuple(sorted(set(days)))
            subject = " ".join(map(str, once))
            return run(call, [self.code], Request(reissue=once), "reissue", subject)[0]

    def redeal(self, first: date, last: date | None = None, **how: Unpack[How]) -> Run:
        """Fill unreleased, unpinned slots anew, up to the last day or the calendar's end."""
        with self._editing(**how) as (call, books):
            days = [d for d in books.stretch(first, last or date.max) if not books.is_released(d)]
            if not days:
                raise InputError(
                    f"Those days are released, through {books.released}. Name later ones."
                )
            request = Request(redeal=tuple(days))
            return run(call, [self.code], request, "redeal", f"{days[0]} to {days[-1]}")[0]

    def practice(self, count: int, **how: Unpack[How]) -> Run:
        """Make the practice set `count` puzzles in all, keeping those that it has."""
        if not 0 <= count <= MAX_PRACTICE:
            raise InputError(f"A practice set has 0 to {MAX_PRACTICE:,} puzzles, not {count:,}.")
        with self._call(**how) as call:
            return run(call, [self.code], Request(practice=count), "practice", str(count))[0]

    def restart(
        self, first: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Restart:
        """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
        with self._editing(reason=reason, dry_run=dry_run) as (call, books):
            calendar, released = Calendar(self.code), date.min
            # A damaged calendar can be given up, but only whole.
            with nullcontext() if first else suppress(InputError):
                calendar, released = books.calendar, books.released
            kept = {when: day for when, day in calendar.days.items() if when < (first or when)}
            going = [day for day in calendar.days if day not in kept]
            folders = (books.folder / "restarts" / f"{call.today}-{n}" for n in count(1))
            copy = next(folder for folder in folders if not folder.exists())
            if call.writes:
                _keep_copy(books, copy)
                record_event(
                    books.folder, Event(call.today, "restart", str(first or ""), call.reason)
                )
                _give_up(books, replace(calendar, days=kept), first if first and kept else date.min)
        return Restart(
            edition=self.code,
            first=min(going, default=None),
            last=max(going, default=None),
            days=len(going),
            released=sum(day <= released for day in going),
            copy=copy,
            dry_run=dry_run,
        )


def _keep_copy(books: Books, copy: Path) -> None:
    for path in (books.folder / CALENDAR, books.journal.path, *books.folder.glob(LEXICON_FILES)):
        if path.exists():
            write_whole(copy / path.relative_to(books.folder), path.read_bytes())


def _give_up(books: Books, kept: Calendar, first: date) -> None:
    """Remove the days from `first` on, and their packs.

    The record comes first. That voids the days, so a kill afterwards leaves only stray files.
    """
    books.give_up(first)
    withdraw(books.folders, books.code, first)
    if kept.days:
        save_calendar(books.folder, kept)
    else:
        (books.folder / CALENDAR).unlink(missing_ok=True)
