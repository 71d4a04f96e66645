"""One slot's candidates, offered in an order that keeps the calendar varied."""

import random
from collections import Counter, deque
from collections.abc import Callable, Collection
from datetime import date

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.kinds.rules import On, passes, rejections, rules_of
from pipeline.schedule.rests import FRESHNESS_SETTINGS, REPEAT, RESERVED, REST_SETTINGS

VETOED = "veto"
FOR_GOOD = (REPEAT, RESERVED, VETOED)  # Whatever else stops a candidate passes in time.
Table = Callable[[str], pl.DataFrame]  # Reads a stage's table by its name.
Obstacle = Callable[[Puzzle], str | None]  # Tells which rule, if any, stops a puzzle.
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


def is_linked(scored: pl.DataFrame) -> pl.Expr:
    return pl.col("link_rank").is_not_null() if "link_rank" in scored.columns else pl.lit(False)


class Supply:
    def __init__(
        self, edition: EditionConfig, slot: Slot, scored: pl.DataFrame, last: Collection[str] = ()
    ) -> None:
        """It holds the plain candidates. Those whose ids are in `last` are offered last."""
        self.edition, self.slot = edition, slot
        self.candidates = fitting(edition, slot, scored).filter(linked=False)
        late = self.candidates["id"].is_in(list(last)).to_list()
        self.name = edition.rules.seed, edition.code, slot.name
        self.queues: dict[int, deque[int]] = {}
        self.made: dict[int, Puzzle] = {}
        luck, lengths = random.Random(seed_of(*self.name)), self.candidates["length"].to_list()
        # Of all that the module offers, only random() is promised to give the same in each Python.
        for row in sorted(range(len(lengths)), key=lambda row: late[row] + luck.random()):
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

    def take(self, day: date, avoid: int | None, obstacle: Obstacle) -> Puzzle | Counter[str]:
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
                    if rule not in FOR_GOOD:
                        resting.append(row)
            # They keep their turn. Otherwise the candidates that share much-wanted words would pile
            # up until nothing else was left.
            queue.extendleft(reversed(resting))
            if taken:
                return taken
        return stopped

    def shortage(self, stopped: Counter[str], table: Table) -> str:
        """Why nothing could be taken, and what to change."""
        settings = REST_SETTINGS | FRESHNESS_SETTINGS
        resting = Counter({rule: stopped[rule] for rule in settings if stopped[rule]})
        if resting:
            rule = resting.most_common(1)[0][0]
            why = f"its {resting.total():,} unused candidates all need a word that is resting"
            setting = f"Relax {settings[rule]}"
        elif self.candidates.height:
            rule, why = REPEAT, f"its {self.candidates.height:,} candidates are all used or vetoed"
            setting = f"Widen {self.slot.setting}.par or .difficulty"
        else:
            unscored = table(f"solved_{self.slot.kind}").drop_nulls("rejection")
            tables = {On.SOLVED: unscored, On.SCORED: table(self.slot.kind)}
            broken = {
                name
                for on, table in tables.items()
                for name in rejections([rules_of(self.slot, self.edition, on)], table).unique()
            }
            rules = rules_of(self.slot, self.edition, On.POOL)
            last = next((rule for rule in reversed(rules) if rule.name in broken), None)
            rule, why = last.name if last else "featured", "no candidate fits it"
            setting = f"Change {last and last.setting or self.slot.setting}"
        more = (
            "add words to only_words" if self.edition.language.only_words else "feature more words"
        )
        return f'the rule "{rule}" ran dry, as {why}. {setting} in configs/day.yaml, or {more}.'
