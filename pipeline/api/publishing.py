"""Writing a folder to upload. Nothing goes into it early, unproved or unscreened."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.api.call import Call
from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import planned, trouble_text
from pipeline.api.results import Run, Site
from pipeline.api.running import plan_strictly, result_of
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError, PuzzleError
from pipeline.publish.export import root_files
from pipeline.publish.exported import DAY_FILES
from pipeline.publish.fallback import as_last_published
from pipeline.publish.site import check_site_folder, refuse_folder, write_site
from pipeline.stages import runner
from pipeline.stages.request import Request
from pipeline.stages.saving import save
from pipeline.stages.work import Work
from pipeline.verify.packs import Audit
from pipeline.verify.workspace import WorkspaceAudit

SHOWN_FAULTS = 10


@dataclass
class Outcome:
    """What one edition contributes to the folder."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)
    run: Run | None = None  # None if its work is not to be saved.


def _proved(work: Work) -> Audit:
    """Run the checks of `verify` on the work's packs, before they are written."""
    audit, plan = Audit(work.edition.packs, work.files or {}), work.latest_plan
    pins = {at: pin for at, pin in work.books.pins.items() if at not in plan.seating.refused}
    WorkspaceAudit(
        work.books, audit, work.table("words"), plan.calendar, plan.practice, pins
    ).check()
    return audit


def _fault_text(work: Work, faults: Sequence[str]) -> str:
    return "\n".join(
        [
            f"The {work.edition.code} packs fail their proof:",
            *faults[:SHOWN_FAULTS],
            "Veto each such puzzle, and reissue its day if that is released.",
        ]
    )


def _all_that_is_sound(work: Work, outcome: Outcome) -> None:
    """Plan and pack despite troubles, and end the packs before the first faulty unreleased day."""
    plan = planned(work)
    outcome.troubles += work.edition.remarks.faults
    outcome.troubles += (trouble_text(work, trouble) for trouble in plan.troubles)
    runner.export(work)
    if not work.files:
        raise PuzzleError(f"{work.edition.code} has no day to publish.")
    if (audit := _proved(work)).faults:
        outcome.troubles.append(_fault_text(work, audit.faults))
        if None in audit.faulty:
            raise PuzzleError(f"So no new {work.edition.code} day is published.")
        # Players have met the released days already, and taking one away would not mend it.
        if unsound := [day for day in audit.faulty if day and not work.books.is_released(day)]:
            work.last_sound_day = min(unsound) - DAY
            runner.export(work)


def _all_or_nothing(work: Work) -> None:
    plan_strictly(work)
    if faults := _proved(work).faults:
        raise PuzzleError(_fault_text(work, faults))


def _fall_back(call: Call, code: str, outcome: Outcome, error: PuzzleError) -> None:
    """After an error, use the edition's packs as they were last published, if there are any."""
    with suppress(InputError):
        outcome.files = as_last_published(call.folders, code, call.today)
    left = "keeps its published days, without clues or practice" if outcome.files else "is left out"
    outcome.troubles.append(f"{error}\nUntil that is mended, {code} {left}.")


def _outcomes(call: Call, request: Request, goes_on: bool) -> dict[str, Outcome]:
    outcomes, works = {code: Outcome() for code in call.folders.codes()}, []

    def make(work: Work) -> None:
        outcome = outcomes[work.edition.code]
        try:
            refuse_unscreened(runner.with_words(work))
            if goes_on:
                _all_that_is_sound(work, outcome)
            elif work.days:
                _all_or_nothing(work)
            if work.files is not None:
                outcome.files, outcome.run = work.files, result_of(call, work)
        except PuzzleError as error:
            if not goes_on:
                raise
            work.plan = None
            _fall_back(call, work.edition.code, outcome, error)

    for code, outcome in outcomes.items():
        try:
            works.append(call.work(code, request))
        except InputError as error:
            if not goes_on:
                raise
            _fall_back(call, code, outcome, error)
    runner.for_each(works, make)
    return outcomes


def deliver(
    call: Call, folder: Path, page: Mapping[str, bytes], request: Request, goes_on: bool
) -> Site:
    """Plan, prove and save every edition, and then write the packs and the page to the folder.

    If it `goes_on`, a trouble is reported and all else is published. Otherwise any trouble stops
    it.
    """
    check_site_folder(call.folders, folder)
    outcomes = _outcomes(call, request, goes_on)
    troubles = tuple(text for outcome in outcomes.values() for text in outcome.troubles)
    if not (packed := {code: each.files for code, each in outcomes.items() if each.files}):
        raise PuzzleError(
            "\n".join(troubles) or "Nothing is scheduled yet. Run `puzzles run` first."
        )
    packs = {f"{code}/{name}": data for code, its in packed.items() for name, data in its.items()}
    inside = "packs/" if page else ""
    files = {inside + name: data for name, data in (packs | root_files(packed)).items()} | dict(
        page
    )
    refuse_folder(folder, files)
    save(call.store, [call.work(code) for code, outcome in outcomes.items() if outcome.run])
    return Site(
        folder=folder,
        days={code: sum(Path(n).match(DAY_FILES) for n in its) for code, its in packed.items()},
        removed=tuple(write_site(folder, files)),
        runs=tuple(outcome.run for outcome in outcomes.values() if outcome.run),
        troubles=troubles,
    )
