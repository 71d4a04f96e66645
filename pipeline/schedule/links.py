"""Dealing links: each day gets one linked ladder, while they last."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from operator import itemgetter

from pipeline.io.dates import YEAR
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot, Subject
from pipeline.schedule.rests import Clash
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import ELSEWHERE, ClashTest, Queue

SHUFFLE = YEAR  # The best links go first, but so many at a time are shuffled.


class Links:
    """The links that fit these slots, queued in the order in which they are dealt."""

    def __init__(self, seating: Seating, slots: Iterable[Slot]) -> None:
        self.seating, pool, ranked = seating, seating.pool, []
        for slot in (slot for slot in slots if not KINDS[slot.kind].is_planted):
            for order, row in enumerate(pool.fitting(slot).filter("linked").rows(named=True)):
                luck = seed_of(seating.books.salt, row["id"])
                rank = row["link_rank"] // SHUFFLE, luck, order, slot.name
                ranked.append((rank, slot, pool.puzzle(slot.kind, row)))
        self.offers = [(slot, puzzle) for _, slot, puzzle in sorted(ranked, key=itemgetter(0))]
        self.queue = Queue(list(range(len(self.offers))))
        self.turns: dict[Subject, list[int]] = defaultdict(list)
        for turn, (_, puzzle) in enumerate(self.offers):
            self.turns[puzzle.subject].append(turn)

    def _shared(self, day: date) -> Iterable[int]:
        """The positions in `offers` of the links that related editions have on this day."""
        for _, calendar, _ in self.seating.relatives:
            for entry in calendar.days[day].entries.values() if day in calendar.days else ():
                yield from self.turns.get(entry.puzzle.subject, ())

    def take(
        self, day: date, empty: Sequence[Slot], obstacle_in: Callable[[Slot], ClashTest]
    ) -> tuple[Slot, Puzzle] | None:
        """The first link that one of the empty slots can take. Days must come in order."""
        obstacles = {slot: obstacle_in(slot) for slot in empty}

        def obstacle(turn: int) -> Clash | None:
            slot, puzzle = self.offers[turn]
            return obstacles[slot](puzzle) if slot in obstacles else Clash(ELSEWHERE)

        # Links are scarce, so related editions share one. On the same day it gives nothing away.
        turn = next((turn for turn in self._shared(day) if not obstacle(turn)), None)
        if turn is None and empty:
            turn = self.queue.take(day, obstacle)
        return None if turn is None else self.offers[turn]
