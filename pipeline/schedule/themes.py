"""Choosing a themed puzzle of each kind for each day of a stretch."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from heapq import merge
from itertools import islice, tee

import polars as pl

from pipeline.calendar.days import Place
from pipeline.calendar.themes import Theme
from pipeline.io.errors import InputError, one_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot
from pipeline.kinds.rules import judged
from pipeline.schedule.alternatives import Named, Option, Room
from pipeline.schedule.dealing import Unwanted
from pipeline.schedule.rests import Ledger
from pipeline.schedule.seating import Seating
from pipeline.words.tiers import Word

WEIGHED = 60  # The options of a day and kind among which the least disturbing is taken.
NEARBY = timedelta(days=120)  # Fixed puzzles this near share a count of uses with the chosen ones.
Chosen = dict[Place, Puzzle]


def has_themed(seating: Seating, theme: Theme, day: date, kind: str) -> bool:
    """Whether the day has a pinned or themed puzzle of this kind with one of the theme's words."""
    places = ((day, slot.name) for slot in seating.slots_on(day).values() if slot.kind == kind)
    return any(
        place in seating.seated
        and seating.is_fixed(place)
        and theme.has(seating.seated[place].puzzle)
        for place in places
    )


class Chooser:
    """Chooses for some days of one theme. The earlier a word stands in its list, the better."""

    def __init__(self, seating: Seating, theme: Theme, days: Sequence[date]) -> None:
        self.seating, self.theme, self.waived = seating, theme, theme.waived
        # A theme leads up to its last day, so that day has the first pick.
        self.days, self.words = [*days[-1:], *days[:-1]], set(theme.words)
        self.slots = list(dict.fromkeys(s for day in days for s in seating.slots_on(day).values()))

    @cached_property
    def named(self) -> Named:
        return Named(self.seating, self.theme.words, self.slots, self.waived)

    @cached_property
    def room(self) -> Room:
        return Room(self.seating)

    @cached_property
    def options(self) -> dict[Slot, list[Option]]:
        unwanted, day = Unwanted(self.seating), self.days[0]
        return {
            slot: [
                option
                for option in self.named.options(slot, day)
                if not unwanted.clash(day, option.puzzle)
            ]
            for slot in self.slots
        }

    @property
    def kinds(self) -> list[str]:
        return list(self.named.tables)

    def _themed(self, puzzle: Puzzle) -> set[Word]:
        return self.words.intersection(puzzle.headwords)

    def _open_slots(self, day: date, kind: str) -> list[Slot]:
        seating = self.seating
        return [
            slot
            for slot in seating.slots_on(day).values()
            if slot.kind == kind
            and (place := (day, slot.name)) not in seating.books.pins
            and not (
                place in seating.seated and (seating.is_fixed(place) or day in seating.reissued)
            )
        ]

    def _pick(
        self, day: date, kind: str, chosen: Chosen, ledger: Ledger, most: int
    ) -> Option | None:
        """The best option with at most `most` theme words. It spares the day's link if it can."""
        seating = self.seating
        used = {word for puzzle in chosen.values() for word in puzzle.headwords}
        streams = (self.options[slot] for slot in self._open_slots(day, kind))
        allowed = (
            option
            for option in merge(*streams, key=lambda option: option.merit)
            if len(self._themed(option.puzzle)) <= most
            and all(
                c.rule in self.waived for c in ledger.clashes(day, option.puzzle, seating.rests)
            )
        )

        def cost(option: Option) -> tuple[int, ...]:
            again = len(used.intersection(option.puzzle.headwords))
            return again, *option.merit[:2], not option.puzzle.link, len(option.displaces)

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
        """The days that have a slot of the kind, and no themed puzzle in one."""
        for day in self.days:
            has_kind = any(slot.kind == kind for slot in self.seating.slots_on(day).values())
            if has_kind and not has_themed(self.seating, self.theme, day, kind):
                yield day

    def _fill(self, kind: str, earlier: Chosen, doubles: int) -> Chosen:
        """The earlier puzzles and the kind's own, of which at most `doubles` take two words."""
        nearby = (place for place in self.seating.seated if abs(place[0] - self.days[0]) < NEARBY)
        chosen, ledger = dict(earlier), self.seating.fixed_uses(nearby)
        for day in self._needs(kind):
            if option := self._pick(day, kind, chosen, ledger, 2 if doubles else 1):
                doubles -= len(self._themed(option.puzzle)) > 1
                chosen[day, option.slot.name] = option.puzzle
                ledger.book(day, option.puzzle)
        return chosen

    def choose(self) -> Chosen:
        """Puzzles with two theme words are best, but must leave enough words for the other days."""
        chosen: Chosen = {}
        for kind in KINDS:
            needs = [day for day in self._needs(kind) if self._open_slots(day, kind)]
            most, best = len(needs) * (len(KINDS[kind].wish.named_by) > 1), chosen
            for doubles in range(most, -1, -1) if needs and self.words else ():
                best = max(best, self._fill(kind, chosen, doubles), key=len)
                if len(best) == len(chosen) + len(needs):
                    break
            chosen = best
        return chosen

    def refuse_gaps(self, chosen: Chosen, unusable: Mapping[Word, str]) -> None:
        """Raise an error that names the first day that has not got a puzzle of each kind."""
        filled = {(day, puzzle.kind) for (day, _), puzzle in chosen.items()}
        gaps = sorted((d, k) for k in self.kinds for d in self._needs(k) if (d, k) not in filled)
        for day, kind in gaps:
            if not self._open_slots(day, kind):
                raise InputError(
                    f"Every {KINDS[kind].noun} of {day} is pinned, so the theme has no room there. "
                    f"Nothing is changed. Take other days, or free that one with "
                    f"`puzzles unpin {day} --lang {self.seating.edition.code}`."
                )
            reasons = {**unusable, **self.unfit([kind])}
            unfit = "".join(f"\n  {word} {why}" for word, why in sorted(reasons.items()))
            raise InputError(
                f"The theme has no {KINDS[kind].noun} left for {day}. "
                f"Nothing is changed. Add words, or take fewer days.{unfit}"
            )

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
        if not nearest[1]:
            return "was turned down within a year, or a related edition has it"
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
