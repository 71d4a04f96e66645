"""Choosing a themed puzzle of each kind for each day of a stretch."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from heapq import merge
from itertools import islice, tee

import polars as pl

from pipeline.calendar.days import Place
from pipeline.io.errors import InputError, one_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle
from pipeline.kinds.rules import judged
from pipeline.schedule.alternatives import Named, Option, Room
from pipeline.schedule.rests import Ledger
from pipeline.schedule.seating import Seating
from pipeline.words.tiers import Word

WEIGHED = 60  # The options of a day and kind among which the least disturbing is taken.
NEARBY = timedelta(days=120)  # Fixed puzzles this near share a count of uses with the chosen ones.
Chosen = dict[Place, Puzzle]


class Theme:
    def __init__(
        self, seating: Seating, days: Sequence[date], words: Sequence[Word], waived: Collection[str]
    ) -> None:
        self.seating, self.days, self.words, self.waived = seating, days, set(words), waived
        self.slots = list(dict.fromkeys(s for day in days for s in seating.slots_on(day).values()))
        self.named, self.room = Named(seating, words, self.slots, waived), Room(seating)
        self.kinds = list(self.named.tables)
        self.options = {slot: list(self.named.options(slot, days[0])) for slot in self.slots}

    def _themed(self, puzzle: Puzzle) -> set[Word]:
        return self.words.intersection(puzzle.headwords)

    def _pick(
        self, day: date, kind: str, chosen: Chosen, ledger: Ledger, most: int
    ) -> Option | None:
        """The best option with at most `most` theme words. It spares the day's link if it can."""
        seating = self.seating
        used = {word for puzzle in chosen.values() for word in puzzle.headwords}
        slots = [slot for slot in seating.slots_on(day).values() if slot.kind == kind]
        open_slots = [slot for slot in slots if (day, slot.name) not in seating.books.pins]
        allowed = (
            option
            for option in merge(*map(self.options.__getitem__, open_slots), key=lambda o: o.merit)
            if len(self._themed(option.puzzle)) <= most
            and all(
                c.rule in self.waived for c in ledger.clashes(day, option.puzzle, seating.rests)
            )
        )

        def cost(option: Option) -> tuple[int, ...]:
            again = len(used.intersection(option.puzzle.headwords))
            return again, option.merit[0], not option.puzzle.link, len(option.displaces)

        sparing, unlinking = tee(allowed)
        linked = seating.linked_slots(day)
        for options in (
            (o for o in sparing if o.puzzle.link or o.slot.name not in linked),
            unlinking,
        ):
            if weighed := list(islice(self.room.possible(day, options, self.waived), WEIGHED)):
                return min(weighed, key=cost)
        return None

    def _needs(self, kind: str) -> Iterator[date]:
        """The days that have the kind, and no pin of it that is in the theme already."""
        for day in self.days:
            names = [s.name for s in self.seating.slots_on(day).values() if s.kind == kind]
            pins = filter(None, (self.seating.books.pins.get((day, name)) for name in names))
            if names and all(self.words.isdisjoint(pin.wish.headwords) for pin in pins):
                yield day

    def _fill(self, kind: str, earlier: Chosen, doubles: int) -> Chosen | date:
        """With at most so many puzzles that take two theme words; or else the day that failed."""
        nearby = (place for place in self.seating.seated if abs(place[0] - self.days[0]) < NEARBY)
        chosen, ledger = dict(earlier), self.seating.fixed_uses(nearby)
        for day in self._needs(kind):
            if not (option := self._pick(day, kind, chosen, ledger, 2 if doubles else 1)):
                return day
            doubles -= len(self._themed(option.puzzle)) > 1
            chosen[day, option.slot.name] = option.puzzle
            ledger.book(day, option.puzzle)
        return chosen

    def choose(self, unusable: Mapping[Word, str]) -> Chosen:
        """Puzzles with two theme words are best, but must leave enough words for the last days."""
        chosen: Chosen = {}
        for kind in self.kinds:
            most = len(self.days) * (len(KINDS[kind].wish.named_by) > 1)
            for doubles in range(most, -1, -1):
                if isinstance(filled := self._fill(kind, chosen, doubles), dict):
                    chosen = filled
                    break
            else:
                reasons = {**unusable, **self.unfit([kind])}
                unfit = "".join(f"\n  {word} {why}" for word, why in sorted(reasons.items()))
                raise InputError(
                    f"The theme has no {KINDS[kind].noun} left for {filled}. "
                    f"Nothing is changed. Add words, or take fewer days.{unfit}"
                )
        return chosen

    def _why_not(self, word: Word, kind: str) -> str | None:
        """Why no puzzle of the kind can have the word on any of the days; "" if none was made."""
        slots = [slot for slot in self.slots if slot.kind == kind]
        options = [o for slot in slots for o in self.options[slot] if word in o.puzzle.headwords]
        if options:
            if any(any(self.room.possible(day, options, self.waived)) for day in self.days):
                return None
            return "is resting after a released, pinned or imported day, or is in the practice set"
        has_it = pl.any_horizontal(pl.col(KINDS[kind].wish.named_by) == word)
        tried = self.named.tables[kind].filter(has_it)
        verdicts = (each for slot in slots for each in judged(self.named.rules(slot), tried))
        if not (nearest := min(verdicts, key=lambda verdict: len(verdict[1]), default=None)):
            return ""
        candidate, (rule, *_) = nearest
        complaint = rule.complaint.format_map(candidate)
        return f"makes no {KINDS[kind].noun}: {complaint} (rule {rule.name})"

    def unfit(self, kinds: Collection[str], skip: Collection[Word] = ()) -> dict[Word, str]:
        """The words that none of these kinds can use, and why."""
        found = {}
        for word in sorted(self.words.difference(skip)):
            if None not in (whys := [self._why_not(word, kind) for kind in kinds]):
                nouns = one_of(KINDS[kind].noun for kind in kinds)
                nothing = f"makes no fair {nouns} of the lengths and pars that the slots take"
                found[word] = "; ".join(filter(None, whys)) or nothing
        return found
