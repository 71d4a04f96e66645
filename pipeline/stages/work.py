"""One edition's tables: read where they are stored and up to date, and made where they are not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.decisions import decision_files
from pipeline.calendar.file import calendar_path
from pipeline.calendar.practice import Exercise
from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import digest
from pipeline.kinds import KINDS
from pipeline.kinds.base import PARTS, Slot
from pipeline.publish.published import exported_days
from pipeline.schedule.slots import slots_as_filled, weeks_slots
from pipeline.stages.span import Request, Span, practice_count, span_of
from pipeline.stages.stage import Stage
from pipeline.stages.stamps import code_stamp
from pipeline.stages.store import Store

if TYPE_CHECKING:
    import polars as pl

    from pipeline.kinds.maker import Maker, Tables
    from pipeline.schedule.planner import Plan


@dataclass
class Work:
    edition: EditionConfig
    clock: date
    store: Store
    stages: Sequence[Stage[Any]]
    request: Request = Request()
    made: "dict[str, Tables]" = field(default_factory=dict)  # By their stage's stamp.
    plan: "Plan | None" = None
    practice: list[Exercise] | None = None  # As planned.
    kin: "Sequence[Work]" = ()  # The editions that it extends, or that extend it.
    files: dict[str, bytes] = field(default_factory=dict)  # The packs that export is to write.

    def __post_init__(self) -> None:
        self.books = Books(self.edition, self.clock)
        self.state = self.store.state[self.edition.code]
        self._stamps: dict[str, str] = {}
        self._makers: dict[str, Maker] = {}
        self._read: Tables = {}

    def afresh(self) -> Self:
        """The same work on the files as they are now, or as the draft has them."""
        return replace(self, plan=None, practice=None)

    @cached_property
    def span(self) -> Span | None:
        return span_of(self.books, self.request)

    @property
    def practice_count(self) -> int:
        return practice_count(self.books, self.request)

    @cached_property
    def pool_batches(self) -> range:
        """The batches to sample: the last run's, while they have the words and cover the span."""
        stored = range(*self.state.get("batches", (0, 0)))
        wanted = self.span.batches if self.span else stored
        is_current = self.state.get("sampled_words") == self.stamp("filter")
        return stored if is_current and set(wanted) <= set(stored) else wanted

    @property
    def is_large(self) -> bool:
        """Whether it samples most of each pool, which takes most of a gigabyte."""
        return 2 * len(self.pool_batches) > PARTS

    @cached_property
    def cut_off(self) -> date | None:
        """The last day to export, if any is held back."""
        if self.request.keeps_cut_off:
            return max(exported_days(self.edition), default=date.min)
        ahead = self.edition.rules.publish_ahead_days
        return self.request.through or (
            None if ahead is None else self.books.today + timedelta(ahead)
        )

    @property
    def calendar(self) -> Calendar:
        """The calendar as it will be."""
        return self.plan.calendar if self.plan else self.books.calendar

    @property
    def revisions(self) -> dict[date, int]:
        """The reissued days that get a new revision."""
        stored, days = self.books.calendar.days, self.calendar.days
        return {
            when: days[when].revision
            for when in self.request.reissue
            if when not in stored or stored[when].revision != days[when].revision
        }

    def decisions_stamp(self) -> str:
        files = [calendar_path(self.edition), *decision_files(self.edition)]
        return digest(self.edition.rules, self.edition.draft.stamps(files))

    def slots(self, kind: str) -> list[Slot]:
        """The kind's slots that need candidates: today's, and those of a day being reissued."""
        slots = weeks_slots(self.edition)
        for when in self.request.reissue:
            if day := self.books.calendar.days.get(when):
                slots += slots_as_filled(self.edition, when, day).values()
        return [slot for slot in dict.fromkeys(slots) if slot.kind == kind]

    def maker(self, kind: str) -> "Maker":
        if kind not in self._makers:
            make = resolve_name(KINDS[kind].maker)
            self._makers[kind] = make(self.edition, self.table("words"), self.stored)
        return self._makers[kind]

    def stamp(self, name: str) -> str:
        stamp = code_stamp()
        for stage in self.stages:
            if stage.name not in self._stamps:
                self._stamps[stage.name] = digest(stamp, stage.inputs(self))
            stamp = self._stamps[stage.name]
            if stage.name == name:
                return stamp
        raise KeyError(name)

    def forget_stamp(self, name: str) -> None:
        self._stamps.pop(name, None)

    def is_fresh(self, name: str) -> bool:
        return bool(self.state.get(name) == self.stamp(name))

    def run(self, stage: Stage[Any]) -> "Tables":
        tables = self.made[self.stamp(stage.name)] = stage.run(self)
        return tables

    def release_before(self, stage: Stage[Any]) -> None:
        """Free what the stage has used up. All of it can be made again."""
        for earlier in self.stages[: self.stages.index(stage)]:
            if not earlier.is_lasting:
                self.made.pop(self.stamp(earlier.name), None)
                self._read = {k: v for k, v in self._read.items() if k not in earlier.outputs()}
        if stage.write:
            self._makers.clear()

    def _maker_of(self, table: str) -> Stage[Any]:
        return next(stage for stage in self.stages if table in stage.outputs())

    def _is_stored(self, table: str) -> bool:
        stage = self._maker_of(table).name
        return self.stamp(stage) not in self.made and self.is_fresh(stage) and self.store.is_open()

    def stored(self, name: str) -> "pl.DataFrame | None":
        """The table of an earlier run, if it is up to date."""
        if name not in self._read and self._is_stored(name):
            self._read[name] = self.store.read(self.edition.code, name)
        return self._read.get(name)

    def table(self, name: str) -> "pl.DataFrame":
        if (stored := self.stored(name)) is not None:
            return stored
        stage = self._maker_of(name)
        return (self.made.get(self.stamp(stage.name)) or self.run(stage))[name]

    def tiers(self) -> "pl.DataFrame":
        """The words with only what a lexicon needs, which is much quicker to read."""
        columns = ["word", "length", "tier"]
        if "words" not in self._read and self._is_stored("words"):
            return self.store.read(self.edition.code, "words", columns)
        return self.table("words")[columns]

    def select(self, name: str, query: str, *values: object) -> list[tuple[Any, ...]]:
        """The rows of a query on the table, which it calls {}. A stored one needs no polars."""
        if self._is_stored(name):
            return self.store.rows(query.format(f'"{self.edition.code}".{name}'), values)
        from pipeline.io.sql import rows_of

        return rows_of(self.table(name), query, values)
