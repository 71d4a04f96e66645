"""One slot's candidates, offered in an order that keeps the calendar varied."""

import random
from collections import Counter, deque
from collections.abc import Callable, Sequence
from datetime import date
from math import sqrt

import polars as pl

from pipeline.errors import PuzzleError
from pipeline.maker import Maker, first_broken
from pipeline.puzzle import Puzzle, Slot
from pipeline.schedule.rests import REPEAT, REST_SETTINGS
from pipeline.seeds import seed_of

VETOED = "veto"
SAME_AS_YESTERDAY = 0.4  # What a flavour's weight is multiplied by for each day of its run.
SAME_AS_TODAY = 0.35  # Likewise for each puzzle of the day that has it already.
LONGEST_RUN = 3


def flavour_of(puzzle: Puzzle) -> int:
    """What should vary from day to day: the length of the words."""
    return len(puzzle.headwords[0])


class Supply:
    def __init__(self, maker: Maker, slot: Slot, scored: pl.DataFrame, batches: range) -> None:
        self.maker, self.slot = maker, slot
        if "batch" in scored.columns:
            scored = scored.filter(pl.col("batch").is_between(batches[0], batches[-1]))
        self.candidates = scored.filter(first_broken(maker.rules(slot), scored).is_null())
        self.name = maker.edition.rules.seed, maker.edition.code, slot.name
        self.queues: dict[int, deque[int]] = {}
        self.made: dict[int, Puzzle] = {}
        luck, lengths = random.Random(seed_of(*self.name)), self.candidates["length"].to_list()
        # Of all that the module offers, only random() is promised to give the same in each Python.
        for row in sorted(range(len(lengths)), key=lambda _: luck.random()):
            self.queues.setdefault(lengths[row], deque()).append(row)

    def _puzzle(self, row: int) -> Puzzle:
        if row not in self.made:
            self.made[row] = self.maker.puzzle(self.candidates.row(row, named=True))
        return self.made[row]

    def _flavours(self, day: date, before: Sequence[int], beside: Sequence[int]) -> list[int]:
        """The flavours in the order to try: by luck, favouring the plentiful and the rested."""
        luck, waits = random.Random(seed_of(*self.name, day)), {}
        for flavour, queue in sorted(self.queues.items()):
            run = next((i for i, other in enumerate(before) if other != flavour), len(before))
            weight = (
                sqrt(len(queue)) * SAME_AS_YESTERDAY**run * SAME_AS_TODAY ** beside.count(flavour)
            )
            waits[flavour] = (run >= LONGEST_RUN, luck.random() / (weight or 1))
        return sorted(waits, key=waits.__getitem__)

    def take(
        self,
        day: date,
        before: Sequence[int],
        beside: Sequence[int],
        obstacle: Callable[[Puzzle], str | None],
    ) -> Puzzle | Counter[str]:
        """A puzzle with no obstacle, or else how many candidates each rule stopped.

        `before` has the slot's flavours from yesterday backwards, and `beside` today's other ones.
        """
        stopped: Counter[str] = Counter()
        for flavour in self._flavours(day, before, beside):
            queue, resting, taken = self.queues[flavour], [], None
            while queue and not taken:
                row = queue.popleft()
                if (rule := obstacle(puzzle := self._puzzle(row))) is None:
                    taken = puzzle
                else:
                    stopped[rule] += 1
                    resting += [row] if rule not in (REPEAT, VETOED) else []
            # They keep their turn. Otherwise the candidates that share much-wanted words would pile
            # up until nothing else was left.
            queue.extendleft(reversed(resting))
            if taken:
                return taken
        return stopped

    def ran_dry(
        self, day: date, stopped: Counter[str], tables: Sequence[pl.DataFrame]
    ) -> PuzzleError:
        """The failure of this slot. The tables have all the candidates as far as each one got."""
        rules = self.maker.rules(self.slot)
        resting = Counter({rule: stopped[rule] for rule in REST_SETTINGS if stopped[rule]})
        if resting:
            rule = resting.most_common(1)[0][0]
            why = f"its {resting.total():,} unused candidates all need a word that is resting"
            setting = f"Relax {REST_SETTINGS[rule]}"
        elif self.candidates.height:
            rule, why = REPEAT, f"its {self.candidates.height:,} candidates are all used or vetoed"
            setting = f"Widen {self.slot.setting}.par or .difficulty"
        else:
            broken = {name for table in tables for name in first_broken(rules, table).unique()}
            last = next((r for r in reversed(rules) if r.name in broken), None)
            rule, why = last.name if last else "featured", "no candidate fits it"
            setting = f"Change {last and last.setting or self.slot.setting}"
        return PuzzleError(
            f"Cannot fill {self.slot.name} on {day} in {self.maker.edition.code}: the rule "
            f'"{rule}" ran dry, as {why}. {setting} in configs/day.yaml, or feature more words.'
        )
