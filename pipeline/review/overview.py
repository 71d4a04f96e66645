"""What needs an editor's eye in one language. `status` prints it and the report draws it."""

import json
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.build.lookup import Lookup, skipped_note
from pipeline.build.stamps import curated_stamp, table_stamps
from pipeline.kinds import KINDS, slots_of
from pipeline.schedule.calendar import Calendar
from pipeline.schedule.calendar_file import load_calendar
from pipeline.schedule.dates import last_released, today
from pipeline.schedule.decisions import read_decisions
from pipeline.words.tiers import Tier
from pipeline.workspace import Edition

if TYPE_CHECKING:
    import polars as pl

SHORT_REACH = 30  # Days ahead under which the calendar counts as running out.
LOW_SUPPLY = 60


class Exposure(NamedTuple):
    day: date
    slot: str
    words: str


def released_exposures(calendar: Calendar, words: "pl.DataFrame") -> Iterator[Exposure]:
    """The released puzzles that show one of these words that is now hidden or blocked."""
    offensive, released = words.filter("offensive")["word"].to_list(), last_released()
    blocked = set(words.filter(tier=Tier.BLOCKED.value)["word"])
    for day, slot, entry in calendar.entries():
        if day > released:
            return
        if seen := entry.puzzle.shows(offensive) | blocked.intersection(entry.puzzle.traceable):
            yield Exposure(day, slot, ", ".join(sorted(seen)))


class Overview:
    def __init__(self, edition: Edition) -> None:
        self.edition, self.lookup = edition, Lookup(edition)
        self.decisions = read_decisions(edition)
        self.calendar = load_calendar(edition, self.decisions.vetoes)
        self.days_ahead = max((self.calendar.last - today()).days, 0) if self.calendar.last else 0
        self.exposures = list(released_exposures(self.calendar, self.lookup.words))
        self.supply = self._supply()
        self.log = self._log()

    def rows(self, table: str, columns: str = "*") -> list[tuple[Any, ...]]:
        """A stage's table as the last run left it; empty if no run has got that far."""
        with self.lookup.store.reading() as connection:
            if connection and "score" in self.lookup.store.state[self.edition.code]:
                return connection.execute(
                    f'SELECT {columns} FROM "{self.edition.code}".{table}'
                ).fetchall()
        return []

    def _supply(self) -> dict[str, int]:
        """Each slot's unused candidates, which is the most days that it can still fill."""
        used = {entry.puzzle.id for _, _, entry in self.calendar.entries()}
        used.update(self.decisions.vetoes)
        candidates = [row for kind in KINDS for row in self.rows(kind, "id, slots")]
        return {
            slot.name: sum(slot.name in slots and id_ not in used for id_, slots in candidates)
            for slot in (slots_of(self.edition.rules) if candidates else ())
        }

    def _log(self) -> dict[str, Any]:
        try:
            path = self.edition.workspace.output / "changes" / f"{self.edition.code}.json"
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            return {}

    def skipped(self) -> list[str]:
        notes = [f"{file}: {skipped_note(*rest)}" for file, *rest in self.rows("skipped_lines")]
        return notes + [skipped_note(*row) for row in self.rows("skipped_words")]

    def _waiting_for_reissue(self) -> Iterator[tuple[date, str, str]]:
        released = last_released()
        yield from ((day, slot, f"shows {words}") for day, slot, words in self.exposures)
        for day, slot, entry in self.calendar.entries():
            if day <= released and entry.puzzle.id in self.decisions.vetoes:
                yield day, slot, "is vetoed"
            elif day <= released and self.decisions.displaces(day, slot, entry.puzzle):
                yield day, slot, "has a newer pin"

    def warnings(self) -> Iterator[str]:
        code, state = self.edition.code, self.lookup.store.state[self.edition.code]
        for day, slot, problem in self._waiting_for_reissue():
            yield f"Released {day} {slot} {problem}. Run `puzzles reissue {day} --lang {code}`."
        built = state.get("score"), state.get("calendar")
        if built != (table_stamps(self.edition)["score"], curated_stamp(self.edition)):
            yield "The tables and packs are behind the latest edits. Run `puzzles run`."
        if self.calendar.days and self.days_ahead < SHORT_REACH:
            yield f"The calendar reaches only {self.days_ahead} days ahead. Run `puzzles run`."
        # A grid slot gets new designs as the calendar grows, so only ladders can run out.
        for level in (slot for slot in slots_of(self.edition.rules) if slot.level):
            if (days := self.supply.get(level.name, LOW_SUPPLY)) < LOW_SUPPLY:
                yield f"{level.name} has only {days} days of supply. Widen {level.setting}."
