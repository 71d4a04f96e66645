"""Proving packs, and writing a folder to upload: nothing early, unproved or unscreened."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from dateutil.relativedelta import relativedelta

from pipeline.api.call import Call
from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import Outcome, exported, in_lineage_order, plan, save, trouble_text
from pipeline.api.results import Site, Verification
from pipeline.api.runs import APPLYING, plan_strictly, result_of
from pipeline.calendar.history import Event
from pipeline.calendar.releases import RELEASED_AHEAD, Records
from pipeline.config.edition import published_codes
from pipeline.io.dates import DAY, YEAR
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import shown
from pipeline.kinds.ladders.links import struck_pairs
from pipeline.publish.commit import check_site_folder, refuse_folder, send_out, write_site
from pipeline.publish.packs import Packs, as_it_stands, files_through, root_files
from pipeline.publish.schema import DAY_FILES
from pipeline.schedule.planner import Horizon, Plan, Request
from pipeline.stages.tables import Tables
from pipeline.verify.packs import Audit, files_in
from pipeline.verify.proof import TodaysWords
from pipeline.verify.workspace import WorkspaceAudit

SHOWN_FAULTS = 10


def days_to_hold(today: date) -> int:
    """A year, and the rest of its last month. So most nights add no day, and need no pool."""
    last: date = today + (YEAR - 1) * DAY + relativedelta(day=31)
    return (last - today).days + 1


def _todays_words(tables: Tables) -> TodaysWords:
    return TodaysWords(tables.words, struck_pairs(tables.edition))


def verified(call: Call, folder: Path) -> Verification:
    """Prove one edition's folder of packs, and if it is this workspace's, its calendar too."""
    audit, folders = Audit(folder, files_in(folder)), call.folders
    is_inside = folders.day_config.is_file() and folder.resolve().parent == folders.packs.resolve()
    if is_own := is_inside and folder.name in folders.codes():
        try:
            books, tables = call.books(folder.name), call.tables(folder.name)
            files, words = files_through(books, tables, date.max), _todays_words(tables)
            audit.add_days_after(books.log.exported, files, words)
            WorkspaceAudit(books, audit, words, books.calendar, books.practice, books.pins).check()
        except InputError as error:
            audit.faults.append(str(error))
    elif not audit.days:
        audit.faults.append(f"{shown(folder)}: it holds no day")
    return Verification(
        edition=folder.name,
        days=len(audit.days),
        puzzles=sum(len(day.puzzles()) for day, _ in audit.days.values()),
        practice=len(audit.practice),
        in_workspace=is_own,
        faults=tuple(audit.faults),
    )


def _proved(planned: Plan, packs: Packs | None) -> Audit:
    """Run the checks of `verify` on the packs, before they are written."""
    if not packs:
        raise PuzzleError(f"{planned.books.code} has no day to publish.")
    books, audit = planned.books, Audit(planned.books.edition.packs, packs.files)
    pins = {at: pin for at, pin in books.pins.items() if at not in planned.seating.refused}
    words = _todays_words(planned.tables)
    WorkspaceAudit(books, audit, words, planned.calendar, planned.practice, pins).check()
    return audit


def _fault_text(code: str, faults: Sequence[str]) -> str:
    remedy = "Veto each such puzzle, and reissue its day if that is released."
    return "\n".join([f"The {code} packs fail their proof:", *faults[:SHOWN_FAULTS], remedy])


def _date_troubles(records: Records) -> list[str]:
    if records.clock >= records.today:
        return []
    first = records.clock + RELEASED_AHEAD + DAY
    return [
        f"The clock says {records.clock}, but {records.code} is released through "
        f"{records.released}, so this clock or that of an earlier run is wrong. If it was the "
        f"run's, `puzzles restart --lang {records.code} --from {first}` gives its days up."
    ]


def _all_that_is_sound(call: Call, planned: Plan, troubles: list[str]) -> Outcome:
    """Pack despite troubles, and end the packs before the first faulty unreleased day."""
    books, outcome = planned.books, exported(call, planned)
    audit = _proved(*outcome)
    troubles += [*_date_troubles(books), *books.edition.remarks.faults]
    troubles += (trouble_text(planned, trouble) for trouble in planned.troubles)
    troubles += [_fault_text(books.code, audit.faults)] if audit.faults else []
    if None in audit.faulty:
        raise PuzzleError(f"So no new {books.code} day is published.")
    # Players have met the released days already, and taking one away would not mend it.
    unsound = [day for day in audit.faulty if day and not books.is_released(day)]
    return exported(call, planned, min(unsound) - DAY) if unsound else outcome


def _as_it_stands(call: Call, code: str) -> tuple[Records, Packs] | None:
    """The stored calendar's packs. If that is damaged, those of the days that have gone out."""
    for is_damaged in (False, True):
        with suppress(InputError):
            records = Records(call.folders, code, call.today, is_publishing=True)
            if is_damaged:
                records.keep_to_published_days()
            else:
                records.refuse_lost_calendar()
            records.refuse_departures(records.calendar)
            packs = as_it_stands(records) if records.log.on_site else None
            if packs and not Audit(records.folder, packs.files).faults:
                return records, packs
    return None


def deliver(call: Call, folder: Path, page: Mapping[str, bytes], goes_on: bool) -> Site:
    """Plan, prove and save every edition, and then write the packs and the page to the folder.

    If it `goes_on` it is `publish`: it fills days, names each trouble, and publishes all else.
    Otherwise it is `site`, which adds no day, and stops at any trouble.
    """
    check_site_folder(call.folders, folder)
    call.is_publishing, call.goes_on = True, goes_on
    nightly = Request(days=days_to_hold(call.today), horizon=Horizon.PUBLISH, releases=True)
    troubles: dict[str, list[str]] = {code: [] for code in published_codes(call.folders)}
    kept: dict[str, tuple[Records, Packs]] = {}

    @contextmanager
    def falling_back(code: str) -> Iterator[None]:
        try:
            yield
        except PuzzleError as error:
            if not goes_on:
                raise
            kept.update({code: its} if (its := _as_it_stands(call, code)) else {})
            left = "is published as its calendar stands" if its else "is left out"
            troubles[code].append(f"{error}\nUntil that is mended, {code} {left}.")

    def make(code: str, earlier: Mapping[str, Plan]) -> Outcome | None:
        with falling_back(code):
            books = call.books(code)
            refuse_unscreened(books, call.tables(code))
            if goes_on:
                planned = plan(call, code, nightly, earlier, may_skip=True)
                return _all_that_is_sound(call, planned, troubles[code])
            if books.calendar.days:
                request = replace(APPLYING, releases=True)
                outcome = exported(call, plan_strictly(call, code, request, earlier))
                if faults := _proved(*outcome).faults:
                    raise PuzzleError(_fault_text(code, faults))
                if dated := _date_troubles(books):
                    raise PuzzleError(dated[0])
                return outcome
        return None

    loaded = []
    for code in troubles:
        with falling_back(code):
            loaded.append(call.books(code).code)
    outcomes = in_lineage_order(call, loaded, make)
    packed = {code: packs for code, (_, packs) in kept.items()}
    packed |= {each.plan.books.code: each.packs for each in outcomes if each.packs}
    told = tuple(text for texts in troubles.values() for text in texts)
    if not packed:
        raise PuzzleError("\n".join(told) or "Nothing is scheduled yet. Run `puzzles run` first.")
    packs = {f"{code}/{n}": data for code, its in packed.items() for n, data in its.files.items()}
    inside = "packs/" if page else ""
    files = {inside + name: data for name, data in (packs | root_files(packed)).items()}
    files |= page
    refuse_folder(folder, files)
    runs = tuple(result_of(call, outcome) for outcome in outcomes)
    save(call, outcomes, Event(call.today, "run"))
    for records, its in kept.values():
        send_out(records, records.calendar, its)
    return Site(
        folder=folder,
        days={
            code: sum(Path(n).match(DAY_FILES) for n in packed[code].files)
            for code in sorted(packed)
        },
        removed=tuple(write_site(folder, files)),
        runs=runs,
        troubles=told,
    )
