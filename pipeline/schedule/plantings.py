"""The supply of a slot that plants words. The word is chosen first, and then a puzzle designed.

No word is planted again while an unused one fits. The order depends only on the words, the secret
and what has been planted, so a calendar gets the same words however it grows.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from heapq import heappush, nsmallest
from statistics import mean
from typing import NamedTuple

import polars as pl

from pipeline.io.dates import YEAR
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Slot, subject_of
from pipeline.schedule.rests import REPEAT, RESERVED, Clash
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import ClashTest, Pooled, Queue, Supply
from pipeline.words.tiers import Tier, Word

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
    def __init__(self, seating: Seating, slot: Slot, salt: str, wanted: int) -> None:
        """`wanted` is how many puzzles will be taken, about. They are designed together."""
        super().__init__(seating.pool, slot, salt)
        self.seating, self.wanted, kind = seating, wanted, KINDS[slot.kind]
        lengths = kind.settings.of(seating.edition.rules).headword_lengths(slot)
        words = self.pool.tables.words.filter(pl.col("length").is_in(lengths), tier=Tier.FEATURED)
        saved = {word for theme in seating.books.yearly_themes for word in theme.words}
        self.stretches = {
            word: HOLIDAY_STRETCH if word in saved else STRETCHES[picture]
            for word, picture in words["word", "picture"].rows()
            if subject_of(slot.kind, [word]) not in seating.reserved
        }
        self.queue = Queue(sorted(map(self._turn, self.stretches)))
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

    def _resting(self) -> list[str]:
        return self.queue.resting_rules()

    def _unfit(self) -> str | None:
        broken = Counter(each for each in self.designs.values() if isinstance(each, str))
        if broken.total() < len(self.designs):
            return None
        return max(broken, key=broken.__getitem__, default="size")


def supply_of(seating: Seating, slot: Slot, salt: str, wanted: int) -> Supply:
    if KINDS[slot.kind].is_planted:
        return Plantings(seating, slot, salt, wanted)
    return Pooled(seating.pool, slot, salt)
