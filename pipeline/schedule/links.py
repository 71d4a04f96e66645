"""The linked puzzles, of which each day gets one while they last."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from operator import itemgetter

from pipeline.io.seeds import seed_of
from pipeline.kinds.base import Puzzle, Slot
from pipeline.schedule.rests import Clash
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import ELSEWHERE, Obstacle, Queue, Table, fitting

SHUFFLE = 150  # The strongest links go first, give or take this many places.


class Links:
    def __init__(self, seating: Seating, slots: Iterable[Slot], table: Table) -> None:
        edition, ranked = seating.edition, []
        for slot in slots:
            if (linked := table(slot.kind).filter("linked")).height:
                for row in fitting(edition, slot, linked.with_row_index("order")).rows(named=True):
                    luck = seed_of(edition.rules.seed, edition.code, row["id"]) % SHUFFLE
                    rank = row["link_rank"] + luck, row["order"], slot.name
                    ranked.append((rank, slot, seating.puzzle(slot, row)))
        self.offers = [(slot, puzzle) for _, slot, puzzle in sorted(ranked, key=itemgetter(0))]
        self.queue = Queue(list(range(len(self.offers))))

    def take(
        self, day: date, empty: Sequence[Slot], obstacle_in: Callable[[Slot], Obstacle]
    ) -> tuple[Slot, Puzzle] | None:
        """The first link that one of the empty slots can take. Days must come in order."""
        obstacles = {slot: obstacle_in(slot) for slot in empty}

        def obstacle(turn: int) -> Clash | None:
            slot, puzzle = self.offers[turn]
            return obstacles[slot](puzzle) if slot in obstacles else Clash(ELSEWHERE)

        turn = self.queue.take(day, obstacle) if empty else None
        return None if turn is None else self.offers[turn]
