"""One slot's candidates, offered in an order that keeps the calendar varied."""

import random
from collections import Counter, deque
from collections.abc import Callable
from datetime import date
from heapq import heappop, heappush

import polars as pl

from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.kinds.rules import On, rejections
from pipeline.schedule.pool import Pool
from pipeline.schedule.rests import FRESHNESS_SETTINGS, REPEAT, RESERVED, REST_SETTINGS, Clash

VETOED = "veto"
ELSEWHERE = "elsewhere"  # A clash that is no rest: the puzzle may suit another place.
FOR_GOOD = (REPEAT, RESERVED, VETOED)  # These never pass, so the candidate leaves its queue.
ClashTest = Callable[[Puzzle], Clash | None]  # Tells what, if anything, stops a puzzle.
PACED_DAYS = 4500  # A scarce flavour is spread over this many days: ten years, and some to spare.
APPEAL_LUCK = 50  # Random points added to appeal, which saves some of the best for later years.
LUCK = 0.6  # Enough to keep the flavours from falling into a cycle.
LONG_RUN = 8  # Days of one flavour, after which the others go first.
MAX_DEBT = 2  # So that a change of settings is not followed by a long run of one flavour.


def flavour_of(puzzle: Puzzle) -> int:
    """The length of the puzzle's headwords, which should vary from day to day."""
    return len(puzzle.headwords[0])


def _shares(supply: dict[int, float]) -> dict[int, float]:
    """Each flavour's share of the days: equal, except where that would use one up early."""
    days, left = min(PACED_DAYS, sum(supply.values())), 1.0
    shares: dict[int, float] = {}
    for flavour in sorted(supply, key=lambda flavour: (supply[flavour], flavour)):
        shares[flavour] = min(supply[flavour] / days, left / (len(supply) - len(shares)))
        left -= shares[flavour]
    return shares


def luck_of(*name: object) -> pl.Expr:
    """A pseudo-random sort key from a candidate's id, so that other candidates do not affect it."""
    return pl.col("id").str.slice(5).str.to_integer(base=16) * (seed_of(*name) | 1) % 2**28


def turn_of(scored: pl.DataFrame, *name: object) -> pl.Expr:
    """The sort key by which candidates are dealt: highest appeal first, with some luck."""
    appeal = pl.col("appeal") if "appeal" in scored.columns else pl.lit(0)
    return luck_of(*name) * APPEAL_LUCK / 2**28 - appeal


def is_linked(scored: pl.DataFrame) -> pl.Expr:
    return pl.col("link_rank").is_not_null() if "link_rank" in scored.columns else pl.lit(False)


class Queue:
    """Candidates in dealing order, each known by its position, or turn.

    One that must rest gets its turn back afterwards. If it went to the back, those that share
    much-used words would pile up until nothing else was left.
    """

    def __init__(self, turns: list[int]) -> None:
        self.awake = turns  # A heap, as is the next.
        self.resting: list[tuple[int, int, str]] = []  # Until when, the turn, and the rule.

    def take(self, day: date, obstacle: Callable[[int], Clash | None]) -> int | None:
        """Remove and return the first turn that has no clash. Days must come in order."""
        while self.resting and self.resting[0][0] <= day.toordinal():
            heappush(self.awake, heappop(self.resting)[1])
        while self.awake:
            if not (clash := obstacle(turn := heappop(self.awake))):
                return turn
            if clash.rule not in FOR_GOOD:
                heappush(self.resting, (clash.until, turn, clash.rule))
        return None


class Supply:
    """Deals one slot's unlinked candidates, and keeps the flavours in proportion."""

    def __init__(self, pool: Pool, slot: Slot, salt: str) -> None:
        self.pool, self.edition, self.slot = pool, pool.edition, slot
        self.name = salt, slot.name
        self.candidates = (
            pool.fitting(slot)
            .filter(linked=False)
            .sort(turn_of(pool.table(slot.kind), *self.name), "id")
        )
        by_flavour = self.candidates.with_row_index("turn").group_by("length")
        flavours = by_flavour.agg("turn").sort("length").rows()
        self.queues = {flavour: Queue(turns) for flavour, turns in flavours}
        self.made: dict[int, Puzzle] = {}
        self.shares = _shares({flavour: len(turns) for flavour, turns in flavours})
        self.debts = dict.fromkeys(self.shares, 0.0)
        self.latest: deque[int] = deque(maxlen=LONG_RUN)

    def _puzzle(self, turn: int) -> Puzzle:
        if turn not in self.made:
            self.made[turn] = self.pool.puzzle(
                self.slot.kind, self.candidates.row(turn, named=True)
            )
        return self.made[turn]

    def note(self, puzzle: Puzzle) -> None:
        """Count the slot's puzzle of the next day, new or stored, toward the flavours' shares."""
        self.latest.append(flavour_of(puzzle))
        for flavour, share in self.shares.items():
            debt = self.debts[flavour] + share - (flavour == flavour_of(puzzle))
            self.debts[flavour] = max(-MAX_DEBT, min(MAX_DEBT, debt))

    def take(self, day: date, avoid: int | None, obstacle: ClashTest) -> Puzzle | None:
        """The next candidate that has no clash on this day, or None.

        The most overdue flavour is tried first, give or take some luck, and `avoid` last.
        """
        luck = random.Random(seed_of(*self.name, day))
        overdue = {f: self.debts[f] + self.shares[f] + LUCK * luck.random() for f in self.shares}
        for flavour in sorted(
            overdue, key=lambda f: (f == avoid, self.latest.count(f) == LONG_RUN, -overdue[f])
        ):
            turn = self.queues[flavour].take(day, lambda turn: obstacle(self._puzzle(turn)))
            if turn is not None:
                return self.made.pop(turn)
        return None

    def shortage(self) -> str:
        """For the error message: why no candidate could be taken, and which setting to change."""
        settings, table = REST_SETTINGS | FRESHNESS_SETTINGS, self.pool.table
        stops = (rule for queue in self.queues.values() for _, _, rule in queue.resting)
        resting = Counter(rule for rule in stops if rule in settings)
        if resting:
            rule = resting.most_common(1)[0][0]
            why = f"its {resting.total():,} unused candidates all need a word that is resting"
            setting = f"Relax {settings[rule]}"
        elif self.candidates.height:
            rule, why = (
                REPEAT,
                f"its {self.candidates.height:,} candidates are all used or turned down",
            )
            setting = f"Widen {self.slot.setting}.par or .difficulty"
        else:
            unscored = table(f"solved_{self.slot.kind}").drop_nulls("rejection")
            tables = {On.SOLVED: unscored, On.SCORED: table(self.slot.kind)}
            broken = {
                name
                for on, table in tables.items()
                for name in rejections([self.pool.rules(self.slot, on)], table).unique()
            }
            rules = self.pool.rules(self.slot, On.POOL)
            last = next((rule for rule in reversed(rules) if rule.name in broken), None)
            rule, why = last.name if last else "featured", "no candidate fits it"
            setting = f"Change {last and last.setting or self.slot.setting}"
        if self.candidates.height and (count := KINDS[self.slot.kind].count_setting):
            setting += f", or raise {count},"
        more = (
            "add words to only_words" if self.edition.language.only_words else "feature more words"
        )
        return f'the rule "{rule}" ran dry, as {why}. {setting} in configs/day.yaml, or {more}.'
