"""One slot's candidates, offered in an order that keeps the calendar varied."""

import random
from collections import Counter, deque
from collections.abc import Callable
from datetime import date

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import PuzzleError
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.kinds.rules import On, passes, rejections, rules_of
from pipeline.schedule.rests import REPEAT, REST_SETTINGS

VETOED = "veto"
PACED_DAYS = 4000  # A scarce flavour is spread over this many days: ten years, and some to spare.
LUCK = 0.6  # Enough to keep the flavours from falling into a cycle.
MAX_DEBT = 2  # So that a change of settings is not followed by a long run of one flavour.


def flavour_of(puzzle: Puzzle) -> int:
    """What should vary from day to day: the length of the words."""
    return len(puzzle.headwords[0])


def _shares(supply: dict[int, int]) -> dict[int, float]:
    """Each flavour's share of the days: equal, except where that would use one up early."""
    days, left = min(PACED_DAYS, sum(supply.values())), 1.0
    shares: dict[int, float] = {}
    for flavour in sorted(supply, key=lambda flavour: (supply[flavour], flavour)):
        shares[flavour] = min(supply[flavour] / days, left / (len(supply) - len(shares)))
        left -= shares[flavour]
    return shares


def fitting(edition: EditionConfig, slot: Slot, scored: pl.DataFrame) -> pl.DataFrame:
    """The scored candidates that an empty slot could take."""
    return scored.filter(passes(rules_of(slot, edition, On.SCORED)))


class Supply:
    def __init__(self, edition: EditionConfig, slot: Slot, scored: pl.DataFrame) -> None:
        self.edition, self.slot = edition, slot
        self.candidates = fitting(edition, slot, scored)
        self.name = edition.rules.seed, edition.code, slot.name
        self.queues: dict[int, deque[int]] = {}
        self.made: dict[int, Puzzle] = {}
        luck, lengths = random.Random(seed_of(*self.name)), self.candidates["length"].to_list()
        # Of all that the module offers, only random() is promised to give the same in each Python.
        for row in sorted(range(len(lengths)), key=lambda _: luck.random()):
            self.queues.setdefault(lengths[row], deque()).append(row)
        self.shares = _shares({flavour: len(queue) for flavour, queue in self.queues.items()})
        self.debts = dict.fromkeys(self.shares, 0.0)

    def _puzzle(self, row: int) -> Puzzle:
        if row not in self.made:
            record = self.candidates.row(row, named=True)
            self.made[row] = KINDS[self.slot.kind].puzzle.from_record(self.edition.code, record)
        return self.made[row]

    def note(self, puzzle: Puzzle) -> None:
        """Count the slot's next day, whether it was filled now or long ago."""
        for flavour, share in self.shares.items():
            debt = self.debts[flavour] + share - (flavour == flavour_of(puzzle))
            self.debts[flavour] = max(-MAX_DEBT, min(MAX_DEBT, debt))

    def take(
        self, day: date, avoid: int | None, obstacle: Callable[[Puzzle], str | None]
    ) -> Puzzle | Counter[str]:
        """A puzzle with no obstacle, or else how many candidates each rule stopped.

        The flavour that is most overdue goes first, give or take some luck, and `avoid` goes last.
        """
        luck = random.Random(seed_of(*self.name, day))
        overdue = {f: self.debts[f] + self.shares[f] + LUCK * luck.random() for f in self.shares}
        stopped: Counter[str] = Counter()
        for flavour in sorted(overdue, key=lambda f: (f == avoid, -overdue[f])):
            queue, taken = self.queues[flavour], None
            resting: list[int] = []
            while queue and not taken:
                row = queue.popleft()
                if (rule := obstacle(puzzle := self._puzzle(row))) is None:
                    taken = puzzle
                else:
                    stopped[rule] += 1
                    if rule not in (REPEAT, VETOED):
                        resting.append(row)
            # They keep their turn. Otherwise the candidates that share much-wanted words would pile
            # up until nothing else was left.
            queue.extendleft(reversed(resting))
            if taken:
                return taken
        return stopped

    def ran_dry(
        self, day: date, stopped: Counter[str], tables: dict[On, pl.DataFrame]
    ) -> PuzzleError:
        """The failure of this slot. The tables have all the candidates as far as each one got."""
        resting = Counter({rule: stopped[rule] for rule in REST_SETTINGS if stopped[rule]})
        if resting:
            rule = resting.most_common(1)[0][0]
            why = f"its {resting.total():,} unused candidates all need a word that is resting"
            setting = f"Relax {REST_SETTINGS[rule]}"
        elif self.candidates.height:
            rule, why = REPEAT, f"its {self.candidates.height:,} candidates are all used or vetoed"
            setting = f"Widen {self.slot.setting}.par or .difficulty"
        else:
            broken = {
                name
                for on, table in tables.items()
                for name in rejections([rules_of(self.slot, self.edition, on)], table).unique()
            }
            rules = rules_of(self.slot, self.edition, On.POOL)
            last = next((rule for rule in reversed(rules) if rule.name in broken), None)
            rule, why = last.name if last else "featured", "no candidate fits it"
            setting = f"Change {last and last.setting or self.slot.setting}"
        return PuzzleError(
            f"Cannot fill {self.slot.name} on {day} in {self.edition.code}: the rule "
            f'"{rule}" ran dry, as {why}. {setting} in configs/day.yaml, or feature more words.'
        )
