"""One slot's candidates, offered in an order that keeps the calendar varied."""

import random
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Collection, Container, Iterator
from datetime import date
from heapq import heappop, heappush, nsmallest
from statistics import mean
from typing import Any, Generic, NamedTuple, TypeVar

import polars as pl

from pipeline.io.dates import YEAR
from pipeline.io.seeds import digest, seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Slot, Subject, subject_of
from pipeline.kinds.rules import On, rejections
from pipeline.schedule.pool import Pool
from pipeline.schedule.rests import FRESHNESS_SETTINGS, REPEAT, RESERVED, REST_SETTINGS, Clash
from pipeline.schedule.seating import Seating
from pipeline.words.tiers import Tier, Word

VETOED = "veto"
ELSEWHERE = "elsewhere"  # A clash that is no rest: the puzzle may suit another place.
FOR_GOOD = (REPEAT, RESERVED, VETOED)  # These never pass, so the candidate leaves its queue.
ClashTest = Callable[[BasePuzzle], Clash | None]  # Tells what, if anything, stops a puzzle.
MIXER = 0xD6E8FEB86659FD93  # An odd number that spreads bits well.
Rank = TypeVar("Rank", bound=int | tuple[Any, ...])
# A scarce flavour is spread over this many days for each step of the slot's lowest par. That is ten
# years with some to spare, and more where ways are long, since those wait for the same corridors.
PACED_DAYS_A_STEP = 1200
APPEAL_LUCK = 40  # Random points added to appeal, which saves some of the best for later years.
RARE_SHARE = 0.03  # Of the days, for a flavour that the settings call rare.
LUCK = 0.6  # Enough to keep the flavours from falling into a cycle.
LONG_RUN = 8  # Days of one flavour, after which the others go first.
MAX_DEBT = 2  # So that a change of settings is not followed by a long run of one flavour.


def flavour_of(puzzle: BasePuzzle) -> int:
    """The length of the puzzle's headwords, which should vary from day to day."""
    return len(puzzle.headwords[0])


def _shares(supply: dict[int, float], rare: Collection[int], par: int) -> dict[int, float]:
    """Each flavour's share of the days: equal, except where that would use one up early."""
    days, left = min(PACED_DAYS_A_STEP * max(par, 4), sum(supply.values())), 1.0
    shares: dict[int, float] = {}
    for flavour in sorted(supply, key=lambda f: (f not in rare, supply[f], f)):
        shares[flavour] = min(supply[flavour] / days, left / (len(supply) - len(shares)))
        shares[flavour] = min(shares[flavour], RARE_SHARE if flavour in rare else 1)
        left -= shares[flavour]
    return shares


def luck_of(*name: object) -> pl.Expr:
    """A random sort key below 2**28 from a candidate's id, so that others do not affect it.

    It is keyed by 128 bits, too many for anyone to find from the days that have gone out.
    """
    hashed = pl.col("id").str.slice(1).str.to_integer(base=16).cast(pl.UInt64)
    for key in (digest(*name)[:16], digest(*name)[16:32]):
        hashed = hashed.xor(pl.lit(int(key, 16), pl.UInt64)) * pl.lit(MIXER, pl.UInt64)
        hashed = hashed.xor(hashed // 2**32) * pl.lit(MIXER, pl.UInt64)
    return (hashed // 2**36).cast(pl.Int64)


def turn_of(scored: pl.DataFrame, *name: object) -> pl.Expr:
    """The sort key by which candidates are dealt: highest appeal first, with some luck."""
    appeal = pl.col("appeal") if "appeal" in scored.columns else pl.lit(0)
    return luck_of(*name) * APPEAL_LUCK / 2**28 - appeal


class Queue(Generic[Rank]):
    """Candidates in dealing order, each known by its position, or turn.

    One that must rest gets its turn back afterwards. If it went to the back, those that share
    much-used words would pile up until nothing else was left.
    """

    def __init__(self, turns: list[Rank]) -> None:
        self.awake = turns  # A heap, as is the next.
        self.resting: list[tuple[int, Rank, str]] = []  # Until when, the turn, and the rule.

    def take(self, day: date, obstacle: Callable[[Rank], Clash | None]) -> Rank | None:
        """Remove and return the first turn that has no clash. Days must come in order."""
        while self.resting and self.resting[0][0] <= day.toordinal():
            heappush(self.awake, heappop(self.resting)[1])
        while self.awake:
            if not (clash := obstacle(turn := heappop(self.awake))):
                return turn
            if clash.rule not in FOR_GOOD:
                heappush(self.resting, (clash.until, turn, clash.rule))
        return None


class Supply(ABC):
    """The puzzles that one slot can be dealt."""

    def __init__(self, pool: Pool, slot: Slot, salt: str) -> None:
        self.pool, self.slot, self.name = pool, slot, f"{salt} {slot.name}"
        self.queues: dict[int, Queue[Any]] = {}  # By flavour.

    @abstractmethod
    def take(self, day: date, avoid: int | None, obstacle: ClashTest) -> BasePuzzle | None:
        """The next puzzle that has no clash on this day. `avoid` is a length to try last."""

    def note(self, puzzle: BasePuzzle) -> None:  # noqa: B027  Not every supply needs it.
        """Hear of the slot's puzzle of the next day, new or stored."""

    def _unfit(self) -> str | None:
        """The rule that lets no candidate fit the slot at all; None if some do fit."""
        return None

    def shortage(self) -> str:
        """For the error message: why no candidate could be taken, and which setting to change."""
        settings = REST_SETTINGS | FRESHNESS_SETTINGS
        rules = (rule for queue in self.queues.values() for _, _, rule in queue.resting)
        if resting := Counter(rule for rule in rules if rule in settings):
            rule = resting.most_common(1)[0][0]
            why = f"its {resting.total():,} unused candidates all need a word that is resting"
            remedy = f"Relax {settings[rule]}"
        elif rule := self._unfit() or "":
            setting = {each.name: each.setting for each in self.pool.rules(self.slot, On.POOL)}
            why, remedy = "no candidate fits it", f"Change {setting.get(rule) or self.slot.setting}"
        else:
            rule, why = REPEAT, "its candidates are all used or turned down"
            remedy = f"Widen {self.slot.setting}.par or .difficulty"
        is_limited = self.pool.edition.language.only_words
        more = "add words to only_words" if is_limited else "feature more words"
        return f'the rule "{rule}" ran dry, as {why}. {remedy} in configs/day.yaml, or {more}.'


class Pooled(Supply):
    """Deals one slot's unlinked candidates, and keeps the flavours in proportion."""

    def __init__(self, pool: Pool, slot: Slot, salt: str) -> None:
        super().__init__(pool, slot, salt)
        fitting = pool.fitting(slot).filter(linked=False)
        order = turn_of(fitting, self.name).alias("order"), "id", "length"
        ordered = fitting.select(*order).with_row_index("row").sort("order", "id")
        by_flavour = ordered.with_row_index("turn").group_by("length")
        flavours = by_flavour.agg("turn").sort("length").rows()
        self.queues = {flavour: Queue(turns) for flavour, turns in flavours}
        self.puzzle = pool.puzzles(slot.kind, fitting[ordered["row"]])
        rare = pool.tables.settings(slot.kind).rare()
        sizes: dict[int, float] = {flavour: len(turns) for flavour, turns in flavours}
        self.shares = _shares(sizes, rare, slot.par[0])
        self.debts = dict.fromkeys(self.shares, 0.0)
        self.latest: deque[int] = deque(maxlen=LONG_RUN)

    def note(self, puzzle: BasePuzzle) -> None:
        """Count the slot's puzzle of the next day, new or stored, toward the flavours' shares."""
        self.latest.append(flavour_of(puzzle))
        for flavour, share in self.shares.items():
            debt = self.debts[flavour] + share - (flavour == flavour_of(puzzle))
            self.debts[flavour] = max(-MAX_DEBT, min(MAX_DEBT, debt))

    def take(self, day: date, avoid: int | None, obstacle: ClashTest) -> BasePuzzle | None:
        """The next candidate that has no clash on this day, or None.

        The most overdue flavour is tried first, give or take some luck, and `avoid` last.
        """
        luck = random.Random(seed_of(self.name, day))
        overdue = {f: self.debts[f] + self.shares[f] + LUCK * luck.random() for f in self.shares}
        for flavour in sorted(
            overdue, key=lambda f: (f == avoid, self.latest.count(f) == LONG_RUN, -overdue[f])
        ):
            turn = self.queues[flavour].take(day, lambda turn: obstacle(self.puzzle(turn)))
            if turn is not None:
                return self.puzzle(turn)
        return None

    def _unfit(self) -> str | None:
        if self.queues:
            return None
        unscored = self.pool.tables.table(
            "solve", f"solved_{self.slot.kind}", self.slot.kind
        ).drop_nulls("rejection")
        tables = {On.SOLVED: unscored, On.SCORED: self.pool.table(self.slot.kind)}
        broken = {
            name
            for on, table in tables.items()
            for name in rejections([self.pool.rules(self.slot, on)], table).unique()
        }
        rules = reversed(self.pool.rules(self.slot, On.POOL))
        return next((rule.name for rule in rules if rule.name in broken), "featured")


# By its picture, the stretch of the order in which a word falls. Plain words are spread thin among
# the vivid ones, so that those last for years, and flat words come last.
STRETCHES = {2: (0, 0.8), 1: (0, 1), 0: (0, 12), -1: (12, 13)}
HOLIDAY_STRETCH = 13, 14  # A holiday's words are saved for it.
SPARE = 20  # Words designed beyond the need, so that the next edits need not design any.


class Turn(NamedTuple):
    """A word's place in the order. Of used words, those that have rested longest go first."""

    times: int  # How often it has been planted.
    year: int  # When it last was.
    luck: float
    word: Word


class Plantings(Supply):
    """The supply of a slot that plants words. A word is chosen first, and then a puzzle designed.

    No word is planted again while an unused one fits. The order depends only on the words, the
    secret and what has been planted, so a calendar gets the same words however it grows.
    """

    def __init__(
        self, seating: Seating, slot: Slot, salt: str, wanted: int, taken: Container[Subject] = ()
    ) -> None:
        """About `wanted` puzzles will be dealt, and are designed together. No `taken` word is."""
        super().__init__(seating.pool, slot, salt)
        self.seating, self.wanted, kind = seating, wanted, KINDS[slot.kind]
        lengths = kind.settings.of(seating.edition.rules).headword_lengths(slot)
        words = self.pool.tables.words.filter(pl.col("length").is_in(lengths), tier=Tier.FEATURED)
        saved = {word for theme in seating.books.yearly_themes for word in theme.words}
        self.stretches = {
            word: HOLIDAY_STRETCH if word in saved else STRETCHES[picture]
            for word, picture in words["word", "picture"].rows()
            if (subject := subject_of(slot.kind, [word])) not in seating.reserved
            and subject not in taken
        }
        self.is_mostly_taken = 2 * len(self.stretches) < words.height
        self.queue = self.queues[0] = Queue(sorted(map(self._turn, self.stretches)))
        self.designs: dict[Turn, BasePuzzle | str] = {}  # Or the rule that no design could keep.

    def _turn(self, word: Word) -> Turn:
        days, (low, high) = (
            self.seating.all_uses.days_of(("planted-rest", word)),
            self.stretches[word],
        )
        luck = low + (high - low) * seed_of(self.name, word, len(days)) / 2**32
        return Turn(len(days), days[-1] // YEAR if days else 0, luck, word)

    def _design(self, turn: Turn) -> BasePuzzle | str:
        if turn not in self.designs:
            # A few more, since other slots will take some of the words.
            waiting = (each for each in self.queue.awake if each not in self.designs)
            turns = [turn, *nsmallest(max(self.wanted, 0) * 9 // 8 + SPARE, waiting)]
            plans = [(each.word, f"{self.name} {each.times}") for each in turns]
            self.designs |= zip(turns, self.pool.planted(self.slot, plans), strict=False)
        return self.designs[turn]

    def coming(self) -> Iterator[BasePuzzle]:
        """The puzzles in their order, whatever the rests."""
        while (turn := self.queue.take(date.min, lambda _: None)) is not None:
            if isinstance(design := self._design(turn), BasePuzzle):
                yield design

    def share_that_fits(self) -> float:
        """The share of the next words that a puzzle can be designed for."""
        next(self.coming(), None)
        return mean([isinstance(each, BasePuzzle) for each in self.designs.values()] or [False])

    def take(self, day: date, avoid: int | None, obstacle: ClashTest) -> BasePuzzle | None:
        def word_obstacle(turn: Turn) -> Clash | None:
            if (now := self._turn(turn.word)) != turn:  # It has been planted since.
                heappush(self.queue.awake, now)
                return Clash(REPEAT)
            design = self._design(turn)
            return obstacle(design) if isinstance(design, BasePuzzle) else Clash(RESERVED)

        if (turn := self.queue.take(day, word_obstacle)) is None:
            return None
        heappush(self.queue.awake, turn)
        self.wanted -= 1
        return design if isinstance(design := self.designs[turn], BasePuzzle) else None

    def _unfit(self) -> str | None:
        broken = Counter(each for each in self.designs.values() if isinstance(each, str))
        if broken.total() < len(self.designs) or self.is_mostly_taken:
            return None
        return max(broken, key=broken.__getitem__, default="size")


def supply_of(
    seating: Seating, slot: Slot, salt: str, wanted: int, taken: Container[Subject] = ()
) -> Supply:
    if KINDS[slot.kind].is_planted:
        return Plantings(seating, slot, salt, wanted, taken)
    return Pooled(seating.pool, slot, salt)
