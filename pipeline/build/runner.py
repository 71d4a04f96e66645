"""Running the stages that are out of date, one thread a language."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from pipeline.build.stamps import (
    STAGES,
    TABLE_STAGES,
    code_stamp,
    curated_stamp,
    export_stamp,
    file_stamp,
    table_stamps,
)
from pipeline.build.store import Store
from pipeline.errors import InputError, PuzzleError
from pipeline.files import shown, write_whole
from pipeline.packs.export import export, exported_through, list_languages
from pipeline.puzzle import BATCH_DAYS
from pipeline.schedule.calendar_file import (
    calendar_path,
    load_calendar,
    remove_unused_lexicons,
    save_calendar,
)
from pipeline.schedule.dates import dates, last_released, today
from pipeline.schedule.decisions import read_decisions
from pipeline.seeds import digest
from pipeline.workspace import Edition

if TYPE_CHECKING:
    from pipeline.build.stages import Stages
    from pipeline.schedule.planner import Plan

MAX_DAYS = 7400  # Twenty years.
Progress = Callable[[str, str], None]  # Told the language and the stage, as each stage starts.


@dataclass(frozen=True)
class Request:
    start: date | None = None
    days: int = 365
    through: date | None = None
    reissue: date | None = None
    reason: str = ""


@dataclass
class Job:
    """One language's part of a run."""

    edition: Edition
    store: Store
    request: Request
    progress: Progress
    made: dict[str, int] = field(default_factory=dict)  # The rows of each table written.
    plan: "Plan | None" = None

    def __post_init__(self) -> None:
        self.state = self.store.state[self.edition.code]
        self.decisions = read_decisions(self.edition)
        # The very bytes that the last run checked and wrote cannot hold a repeat.
        checked = self.state.get("calendar") == curated_stamp(self.edition)
        self.calendar = load_calendar(self.edition, None if checked else self.decisions.vetoes)
        if not self.calendar.days and exported_through(self.edition):
            raise InputError(
                f"{shown(calendar_path(self.edition))} is missing, but its packs exist, and a new "
                f"calendar would change their days. Restore it from git, or delete "
                f"{shown(self.edition.packs)} to start afresh."
            )
        self.stamps = table_stamps(self.edition)
        self._span()

    def _span(self) -> None:
        """Work out the days to fill, and the batches of candidates that they draw on."""
        first, last, code = self.calendar.first, self.calendar.last, self.edition.code
        start = self.request.start or max(today(), first or date.min)
        if first and start < first:
            raise InputError(
                f"{start} is before the first date of the {code} calendar, {first}. Days are "
                f"numbered from that date, so start on it or later."
            )
        self.first, self.last = first or start, start + timedelta(self.request.days - 1)
        if day := self.request.reissue:
            if last is None or day not in self.calendar.days:
                raise InputError(
                    f"{day} is not in the {code} calendar, so there is nothing to reissue."
                )
            self.last = last
        unfilled = last + timedelta(1) if last else start
        if (self.last - unfilled).days >= MAX_DAYS:
            raise InputError(f"That is over the limit of {MAX_DAYS:,} new days in one run.")
        span = min(unfilled, max(today(), self.first)), max(self.last, last or self.last)
        low, high = (day.toordinal() // BATCH_DAYS for day in span)
        self.batches = range(min(low, high), high + 1)

    @cached_property
    def stages(self) -> "Stages":
        from pipeline.build.stages import Stages

        return Stages(self.edition, self.store, self.batches)

    def _stamp(self, stage: str) -> str:
        if stage in TABLE_STAGES:
            return self.stamps[stage]
        if stage == "export":
            return export_stamp(self.edition, self.request.through)
        inputs = self.stamps["score"], code_stamp(stage), self.edition.rules, last_released()
        return digest(*inputs, curated_stamp(self.edition))

    def _is_fresh(self, stage: str, *, for_these_days: bool = True) -> bool:
        if for_these_days and stage in ("sample", "solve", "score"):
            low, high = self.state.get("batches", (0, 0))
            if not low <= self.batches.start < self.batches.stop <= high:
                return False
        if stage == "schedule" and (
            self.request.reissue or self.last > (self.calendar.last or date.min)
        ):
            return False
        return bool(self.state.get(stage) == self._stamp(stage))

    def check_ready(self, stage: str) -> None:
        """Refuse a single stage whose inputs are missing or out of date."""
        if stage == "export":
            missing = [] if self.calendar.days else ["schedule"]
        else:
            earlier = TABLE_STAGES[: STAGES.index(stage)]
            missing = [
                s for s in earlier if not self._is_fresh(s, for_these_days=stage == "schedule")
            ]
        if missing:
            same = " with the same --start and --days" if missing[0] == "sample" else ""
            raise PuzzleError(
                f"{stage} needs the {missing[0]} stage, which is missing or out of date for "
                f"{self.edition.code}. Run `puzzles {missing[0]}` first{same}, or `puzzles run`."
            )

    def compute(self, stages: Sequence[str], force: bool) -> None:
        """Run the stages up to the plan of the calendar, which touch nothing that a user sees."""
        for stage in stages:
            if stage == "export" or not force and self._is_fresh(stage):
                continue
            self.progress(self.edition.code, stage)
            if stage == "schedule":
                self._schedule()
                continue
            tables = getattr(self.stages, stage)()
            self.store.write(self.edition.code, tables)
            self.made |= {name: table.height for name, table in tables.items()}
            if stage == "sample":
                self.state["batches"] = self.batches.start, self.batches.stop
                for later in ("solve", "score"):
                    self.state.pop(later, None)
            self.state[stage] = self._stamp(stage)

    def _proof(self) -> str:
        """What it takes for the last run's proof of the open days to hold still."""
        calendar = file_stamp(calendar_path(self.edition))
        return digest(self.stamps["score"], code_stamp("schedule"), calendar)

    def _schedule(self) -> None:
        from pipeline.build.stages import calendar_table
        from pipeline.schedule.planner import plan
        from pipeline.schedule.seating import Seating

        makers, vetoes = self.stages.makers, self.decisions.vetoes
        seating = Seating(self.edition, makers, self.calendar, vetoes, self.request.reissue)
        seating.seat_pins(self.decisions.pins, self.first)
        proof, proved_after = self.state.get("proved", ("", ""))
        seating.keep_valid(proof == self._proof() and proved_after <= str(last_released()))
        days = list(dates(self.first, max(self.last, self.calendar.last or self.last)))
        self.plan = plan(seating, days, self.stages.words, self.stages.table, self.batches)
        if self.plan.reissued and (reason := " ".join(self.request.reason.split())):
            comments, day = self.plan.calendar.comments, str(self.request.reissue)
            self.plan.calendar.comments = comments | {
                day: [*comments.get(day, ()), f"# Reissued: {reason}"]
            }
        if (
            self.state.get("calendar") != curated_stamp(self.edition)
            or self.plan.calendar != self.calendar
        ):
            self.store.write(self.edition.code, {"calendar": calendar_table(self.plan.calendar)})

    def publish(self, exporting: bool) -> None:
        """Write the calendar, and only then the packs that it vouches for."""
        if plan := self.plan:
            output = self.edition.workspace.output
            if plan.changes or plan.added or plan.reworded or plan.reissued:
                log = {"on": str(today()), "added": plan.added, "reworded": plan.reworded}
                log["changes"] = [asdict(change) for change in plan.changes]
                path = output / "changes" / f"{self.edition.code}.json"
                write_whole(path, json.dumps(log).encode(), scratch=output)
            if plan.calendar != self.calendar:
                save_calendar(self.edition, plan.calendar)
            self.calendar = plan.calendar
            remove_unused_lexicons(self.edition, self.calendar)
            self.state["schedule"] = self._stamp("schedule")
            self.state["proved"] = self._proof(), str(last_released())
            self.state["calendar"] = curated_stamp(self.edition)
        if exporting and not self._is_fresh("export"):
            self.progress(self.edition.code, "export")
            export(self.edition, self.calendar, self.request.through)
            self.state["export"] = self._stamp("export")


def build(
    editions: Sequence[Edition],
    request: Request,
    progress: Progress,
    stages: Sequence[str] = STAGES,
) -> list[Job]:
    """Run those of the stages that are out of date; a single stage is run in any case.

    No calendar or pack is touched until every language has a plan. The caller holds the lock.
    """
    workspace, single = editions[0].workspace, len(stages) == 1
    store = Store(workspace)
    try:
        jobs = [Job(edition, store, request, progress) for edition in editions]
        for job in jobs if single else ():
            job.check_ready(stages[0])
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda job: job.compute(stages, force=single), jobs))
        store.flush()
        for job in jobs:
            job.publish("export" in stages)
        if "export" in stages:
            list_languages(workspace)
        store.commit()
    finally:
        store.close()
    return jobs
