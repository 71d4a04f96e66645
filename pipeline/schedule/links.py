"""The linked puzzles, of which each day gets one while they last."""

from collections.abc import Callable, Iterable, Sequence

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.schedule.supply import FOR_GOOD, Obstacle, Table, fitting

SHUFFLE = 150  # The strongest links go first, give or take this many places.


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

    def take(
        self, empty: Sequence[Slot], obstacle_in: Callable[[Slot], Obstacle]
    ) -> tuple[Slot, Puzzle] | None:
        """The first link that one of the empty slots can take."""
        obstacles, index = {slot: obstacle_in(slot) for slot in empty}, 0
        while index < len(self.queue):
            slot, puzzle = self.queue[index]
            if slot not in obstacles:
                index += 1
            elif not (clash := obstacles[slot](puzzle)):
                return self.queue.pop(index)
            elif clash.rule in FOR_GOOD:
                del self.queue[index]
            else:
                index += 1
        return None
