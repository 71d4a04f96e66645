"""One edition on its way through the stages: its request, its tables, and what is planned."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock
from typing import TYPE_CHECKING, Any

from pipeline.calendar.books import RELEASED_AHEAD, Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.practice import Exercise
from pipeline.io.seeds import digest
from pipeline.kinds import KINDS
from pipeline.kinds.base import Slot
from pipeline.publish.horizon import cut_off
from pipeline.schedule.slots import slots_as_filled, weeks_slots
from pipeline.stages import stamps
from pipeline.stages.definitions import CALENDAR_STAGES, POOL_STAGES, WORD_STAGES, Step
from pipeline.stages.request import Request, days_of
from pipeline.stages.store import Store
from pipeline.words.tiers import Word

if TYPE_CHECKING:
    import polars as pl

    from pipeline.kinds.maker import Maker, Tables
    from pipeline.schedule.planner import Plan

Progress = Callable[[str, str], None]  # Told the edition and the stage, as each stage starts.
FILTER, CLUES = Step("filter"), Step("filter", "clues")
SCHEDULE, EXPORT = Step("schedule"), Step("export")


class Work:
    """One edition's state during a command. The runner fills it, and it computes no table."""

    def __init__(self, books: Books, store: Store, progress: Progress | None = None) -> None:
        self.books, self.edition, self.store, self.progress = books, books.edition, store, progress
        self.request = Request()
        self.relatives: list[Work] = []  # The editions that it extends, or that extend it.
        self.plan: Plan | None = None
        self.last_sound_day = date.max  # No later day may be exported.
        self.files: dict[str, bytes] | None = None  # The packs that export is to write.
        self.ran: dict[str, Counter[str]] = {}  # The rows of each table, by the stage that ran.
        self._tables: dict[str, dict[Step, pl.DataFrame | Path]] = defaultdict(dict)
        self._held: dict[Step, tuple[str, Any]] = {}  # Each step's stamp and facts.
        self._makers: dict[str, Maker] = {}
        self._lock = Lock()

    # What is asked for

    @property
    def days(self) -> list[date]:
        return days_of(self.books, self.request)

    def slots(self, kind: str) -> list[Slot]:
        """The kind's slots that need candidates: today's, and those of a day being reissued."""
        slots = list(self._weeks_slots)
        for when in self.request.reissue:
            if day := self.books.calendar.days.get(when):
                slots += slots_as_filled(self.edition, when, day).values()
        return [slot for slot in dict.fromkeys(slots) if slot.kind == kind]

    @cached_property
    def _weeks_slots(self) -> list[Slot]:
        return weeks_slots(self.edition)

    # What is planned

    @property
    def latest_plan(self) -> "Plan":
        assert self.plan, "The runner must schedule it first."
        return self.plan

    @property
    def calendar(self) -> Calendar:
        """The calendar as it will be."""
        return self.plan.calendar if self.plan else self.books.calendar

    @property
    def practice(self) -> list[Exercise]:
        return self.plan.practice if self.plan else self.books.practice

    @property
    def through(self) -> date:
        """The last day that the packs will have; date.min for none."""
        wanted = self.request.through or cut_off(self.books, self.request.horizon)
        return min(wanted, self.last_sound_day, self.calendar.last or date.min)

    @property
    def released(self) -> date:
        """The last day that will be released once this is saved."""
        if not (self.files and self.request.releases):
            return self.books.released
        return max(self.books.released, min(self.books.today + RELEASED_AHEAD, self.through))

    # Steps

    def pools(self) -> list[list[Step]]:
        """The steps of each pool, in order."""
        return [
            [Step(stage.name, name, length) for stage in POOL_STAGES]
            for name, kind in KINDS.items()
            for length in kind.settings.of(self.edition.rules).pool_lengths()
        ]

    def steps(self) -> list[Step]:
        whole = (Step(stage.name) for stage in (*WORD_STAGES, *CALENDAR_STAGES))
        checks = (Step("check", kind) for kind in KINDS)
        return [*whole, CLUES, *checks, *(step for pool in self.pools() for step in pool)]

    def _pool_stamp(self, step: Step) -> str:
        """The stamp of a pool's step.

        It covers only words of its length, so a mark spares others.
        """
        names = [stage.name for stage in POOL_STAGES]
        settings = KINDS[step.kind].settings.of(self.edition.rules)
        own = settings.read_by(step.stage, self.edition, self.slots(step.kind))
        if step.stage == names[0]:
            digests = self.facts(FILTER)["digests"]
            words = digests.get(str(step.length)) if step.length else sorted(digests.items())
            return digest(stamps.code_stamp(), stamps.word_settings(self.edition), words, own)
        before = step._replace(stage=names[names.index(step.stage) - 1])
        draw = self.edition.rules.seed if step.stage == "sample" else ()
        return digest(self._held[before][0], own, draw)

    def stamp(self, step: Step) -> str:
        """The hash of all that the step reads.

        The earlier steps must have been brought up to date.
        """
        edition = self.edition
        match step.stage:
            case "ingest":
                return stamps.lists_stamp(edition)
            case "filter" if step == CLUES:
                return digest(self._held[FILTER][0], stamps.clues_stamp(edition))
            case "filter":
                return digest(self._held[Step("ingest")][0], stamps.marks_stamp(edition))
            case "check":
                settings = KINDS[step.kind].settings.of(edition.rules)
                return digest(
                    self._held[FILTER][0], settings, settings.read_by("sample", edition, ())
                )
            case "schedule":
                scored = [self._held.get(pool[-1], "")[:1] for pool in self.pools()]
                reach = self.books.clock, self.days[-1:], self.books.salt
                return digest(self._held[FILTER][0], scored, stamps.records_stamp(edition), reach)
            case "export":
                asked = self.through, self.request.releases, stamps.clues_stamp(edition)
                return digest(self.stamp(SCHEDULE), stamps.packs_stamp(edition), asked)
        return self._pool_stamp(step)

    def _hold(self, step: Step, stamp: str, tables: "Tables | dict[str, Path]", facts: Any) -> None:
        with self._lock:
            self._held[step] = stamp, facts
            for name, table in tables.items():
                self._tables[name][step] = table
            if step == FILTER:
                self._makers.clear()

    def is_current(self, step: Step) -> bool:
        """Whether the step's tables are up to date. If they are, `table` can now read them."""
        code, stamp = self.edition.code, self.stamp(step)
        if step in self._held and self._held[step][0] == stamp:
            return True
        if (paths := self.store.tables(code, step, stamp)) is not None:
            self._hold(step, stamp, paths, self.store.facts(code, step))
        return paths is not None

    def is_stored(self, step: Step) -> bool:
        """Whether the store has the step under its present stamp, so that it can be skipped."""
        return self.store.tables(self.edition.code, step, self.stamp(step)) is not None

    def begin(self, stage: str) -> None:
        """Note that the stage runs, and report that once as progress."""
        with self._lock:
            if stage not in self.ran and self.progress:
                self.progress(self.edition.code, stage)
            self.ran.setdefault(stage, Counter())

    def put(self, step: Step, tables: "Tables", facts: Any = None) -> None:
        """Keep a step's new tables for later steps, and hand them to the store."""
        self._hold(step, stamp := self.stamp(step), tables, facts)
        self.store.put(self.edition.code, step, stamp, tables, facts)
        with self._lock:
            self.ran[step.stage].update({name: table.height for name, table in tables.items()})

    def unload(self, step: Step) -> None:
        """Free the memory of a step's tables. They are read from their files if needed again."""
        for name, path in self.store.new_files(self.edition.code, step).items():
            self._tables[name][step] = path

    def facts(self, step: Step) -> Any:
        return self._held[step][1]

    # Tables

    def _read(self, name: str, step: Step) -> "pl.DataFrame":
        import polars as pl

        if isinstance(table := self._tables[name][step], Path):
            table = self._tables[name][step] = pl.read_parquet(table)
        return table

    def table(self, name: str, length: int | None = None) -> "pl.DataFrame":
        """The rows that all pools have given the table, or those of one length's pool."""
        import polars as pl

        steps = [step for step in sorted(self._tables[name]) if length in (None, step.length)]
        return pl.concat([self._read(name, step) for step in steps], rechunk=False)

    def clues(self) -> dict[Word, str]:
        return dict(self.table("clues")["word", "clue"].rows())

    def has_table(self, name: str, length: int | None = None) -> bool:
        return any(length in (None, step.length) for step in list(self._tables[name]))

    def maker(self, kind: str) -> "Maker":
        def stored(name: str, length: int) -> "pl.DataFrame | None":
            return self.table(name, length) if self.has_table(name, length) else None

        make = resolve_name(KINDS[kind].maker)
        with self._lock:
            if kind not in self._makers:
                self._makers[kind] = make(self.edition, self.table("words"), stored)
            return self._makers[kind]
