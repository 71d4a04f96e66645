"""Undated puzzles: the practice set, and the sets that `generate` makes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial

from pipeline.calendar.days import Exercise, Rest, Rests
from pipeline.config.settings import DaySettings
from pipeline.io.errors import PuzzleError
from pipeline.kinds import kind_of_slot, weeks_slots
from pipeline.kinds.base import BasePuzzle, Slot, Subject, subject_of
from pipeline.schedule.alternatives import Listed, Named, made_around
from pipeline.schedule.pool import Stored
from pipeline.schedule.rests import RESERVED, Clash, Ledger
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import Supply, supply_of
from pipeline.words.tiers import Word

SMALL_SET = 200  # Up to so many, no two ladders of a set share three words in a row.


def _sound_practice(seating: Seating) -> list[Exercise]:
    """The stored exercises that keep the promises, and are not vetoed, scheduled or imported."""
    books = seating.books
    published = {past.subject for past in books.imported}
    due = {
        each.puzzle.subject: each
        for each in books.practice
        if each.puzzle.subject in seating.reserved
        and each.puzzle.subject not in published
        and each.puzzle.id not in books.vetoes
    }
    stored = {
        each: Stored(each.puzzle.slot_like(each.slot), each.puzzle, is_met=True)
        for each in due.values()
    }
    return [
        each._replace(puzzle=verdict)
        for each, verdict in seating.pool.verdicts(stored).items()
        if not isinstance(verdict, str)
    ]


def _claimed(seating: Seating) -> set[Subject]:
    """The subjects that are in use, here or in a related edition, and so cannot be exercises."""
    books = seating.books
    pinned = (subject_of(kind_of_slot(p.slot).name, p.wish.headwords) for p in books.pins.values())
    seated = (entry.puzzle.subject for entry in seating.seated.values())
    theirs = (e.puzzle.subject for _, each, _ in seating.relatives for _, _, e in each.entries())
    return {*pinned, *seated, *theirs, *seating.reserved, *(p.subject for p in books.imported)}


class Undated:
    """Deals puzzles that have no day, evenly over the slots, and none that is in use.

    For the rests, each round of the slots counts as a day.
    """

    def __init__(self, seating: Seating, kept: Iterable[Exercise] = ()) -> None:
        self.seating, self.claimed, self.ledger = seating, _claimed(seating), Ledger()
        self.exercises: list[Exercise] = []
        self.rounds: Counter[str] = Counter()
        for exercise in kept:
            self._book(exercise)

    def _book(self, exercise: Exercise) -> None:
        self.rounds[exercise.slot] += 1
        self.ledger.book(date.fromordinal(self.rounds[exercise.slot]), exercise.puzzle)
        self.claimed.add(exercise.puzzle.subject)
        self.exercises.append(exercise)

    def _obstacle(self, day: date, rests: Rests, puzzle: BasePuzzle) -> Clash | None:
        if puzzle.subject in self.claimed or puzzle.id in self.seating.books.vetoes:
            return Clash(RESERVED)
        return next(self.ledger.clashes(day, puzzle, rests), None)

    def deal(self, supplies: Sequence[Supply], count: int, rests: Rests) -> Supply | None:
        """Deal until there are `count`, or until a supply runs dry, which is then returned."""
        while len(self.exercises) < count:
            supply = min(supplies, key=lambda each: self.rounds[each.slot.name])
            day = date.fromordinal(self.rounds[supply.slot.name] + 1)
            if not (taken := supply.take(day, None, partial(self._obstacle, day, rests))):
                return supply
            supply.note(taken)
            self._book(Exercise(supply.slot.name, taken))
        return None


def named_slots(rules: DaySettings) -> list[Slot]:
    """The week's slots. Of those with one name, the first stands for all."""
    slots = weeks_slots(rules)
    firsts = {slot.name: slot for slot in reversed(slots)}
    return [slot for slot in slots if firsts[slot.name] is slot]


def stocked(seating: Seating, count: int) -> tuple[list[Exercise], PuzzleError | None]:
    """A practice set of `count` exercises, or fewer and the error that says why."""
    if len(exercises := _sound_practice(seating)[:count]) == count:
        return exercises, None
    slots, undated = named_slots(seating.edition.rules), Undated(seating, exercises)
    salt, wanted = f"{seating.books.salt} practice", (count - len(exercises)) // len(slots)
    supplies = [supply_of(seating, slot, salt, wanted, undated.claimed) for slot in slots]
    if not (dry := undated.deal(supplies, count, seating.fresh_rests)):
        return undated.exercises, None
    return undated.exercises, PuzzleError(
        f"Cannot fill {dry.slot.name} of the {seating.edition.code} practice set: "
        f"{dry.shortage()} Or ask for fewer: `puzzles practice "
        f"--lang {seating.edition.code} --count {len(undated.exercises)}`."
    )


def a_set_of(
    seating: Seating, slots: Sequence[Slot], count: int, words: Sequence[Word]
) -> list[Exercise]:
    """Up to `count` puzzles for the slots, each with one of the `words` as a headword if given.

    No word comes twice while that is possible, and then as seldom as the supply allows.
    """
    undated, salt = Undated(seating), seating.books.salt
    made = made_around(seating, words, slots if words else ())
    named = Named(seating, made, words, waived=["featured"])
    is_small = count <= SMALL_SET
    for most in (1, 2, 4, 8, count) if is_small else (count,):
        uses = {"passage-rest": 1, "endpoint-rest": most, "middle-rest": 2 * most}
        rests = {rule: Rest(times, count) for rule, times in uses.items() if is_small}
        wanted = (count - len(undated.exercises)) // len(slots)
        supplies = [
            Listed(named, slot, salt)
            if words
            else supply_of(seating, slot, salt, wanted, undated.claimed)
            for slot in slots
        ]
        while supplies and (dry := undated.deal(supplies, count, rests)):
            supplies.remove(dry)
        if supplies:
            break
    return undated.exercises
