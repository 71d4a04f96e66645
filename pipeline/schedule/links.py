"""The linked puzzles, of which each day gets one while they last."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.schedule.supply import FOR_GOOD, Obstacle, Table, fitting

SHUFFLE = 150  # The strongest links go first, give or take this many places.
NEVER = date.max.toordinal()


class Links:
    def __init__(self, edition: EditionConfig, slots: Iterable[Slot], table: Table) -> None:
        ranked = []
        for slot in slots:
            if (linked := table(slot.kind).filter("linked")).height:
                numbered = linked.with_columns(order=pl.int_range(pl.len()))
                for row in fitting(edition, slot, numbered).rows(named=True):
                    luck = seed_of(edition.rules.seed, edition.code, row["id"]) % SHUFFLE
                    puzzle = KINDS[slot.kind].puzzle.from_record(edition.code, row)
                    ranked.append(
                        ((row["link_rank"] + luck, row["order"], slot.name), slot, puzzle)
                    )
        self.queue = [(slot, puzzle) for _, slot, puzzle in sorted(ranked, key=lambda r: r[0])]
        self.resting: dict[tuple[str, ...], int] = {}  # Until when, by headwords.

    def take(
        self, day: date, empty: Sequence[Slot], obstacle_in: Callable[[Slot], Obstacle]
    ) -> tuple[Slot, Puzzle] | None:
        """The first link that one of the empty slots can take. Days must come in order."""
        obstacles = {slot: obstacle_in(slot) for slot in empty}
        for slot, puzzle in self.queue:
            if self.resting.get(puzzle.headwords, 0) <= day.toordinal() and slot in obstacles:
                if not (clash := obstacles[slot](puzzle)):
                    self.queue = [each for each in self.queue if each[1].id != puzzle.id]
                    return slot, puzzle
                self.resting[puzzle.headwords] = NEVER if clash.rule in FOR_GOOD else clash.until
        return None
