"""Planning the practice set: dropping the puzzles that are no longer valid, and adding more."""

from collections import Counter
from datetime import date
from functools import partial

from pipeline.calendar.days import Exercise
from pipeline.io.errors import PuzzleError
from pipeline.kinds import kind_of_slot, weeks_slots
from pipeline.kinds.base import Puzzle, Subject, subject_of
from pipeline.schedule.plantings import supply_of
from pipeline.schedule.pool import Stored
from pipeline.schedule.rests import RESERVED, Clash, Ledger
from pipeline.schedule.seating import Seating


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


def stocked(seating: Seating, count: int) -> tuple[list[Exercise], PuzzleError | None]:
    """A practice set of `count` exercises, or fewer and the error that says why.

    They are spread evenly over the slots. For the rests, each round of the slots counts as a day.
    """
    if len(exercises := _sound_practice(seating)[:count]) == count:
        return exercises, None
    slots = {slot.name: slot for slot in reversed(weeks_slots(seating.edition.rules))}
    salt, wanted = f"{seating.books.salt} practice", (count - len(exercises)) // len(slots)
    supplies = {name: supply_of(seating, slot, salt, wanted) for name, slot in slots.items()}
    claimed, ledger, rounds = (
        _claimed(seating),
        Ledger(),
        Counter(dict.fromkeys(reversed(slots), 0)),
    )

    def book(name: str, puzzle: Puzzle) -> None:
        rounds[name] += 1
        ledger.book(date.fromordinal(rounds[name]), puzzle)
        claimed.add(puzzle.subject)

    def obstacle(day: date, puzzle: Puzzle) -> Clash | None:
        if puzzle.subject in claimed or puzzle.id in seating.books.vetoes:
            return Clash(RESERVED)
        return next(ledger.clashes(day, puzzle, seating.fresh_rests), None)

    for exercise in exercises:
        book(*exercise)
    while len(exercises) < count:
        name = min(reversed(slots), key=rounds.__getitem__)
        day = date.fromordinal(rounds[name] + 1)
        if not (taken := supplies[name].take(day, None, partial(obstacle, day))):
            return exercises, PuzzleError(
                f"Cannot fill {name} of the {seating.edition.code} practice set: "
                f"{supplies[name].shortage()} Or ask for fewer: `puzzles practice "
                f"--lang {seating.edition.code} --count {len(exercises)}`."
            )
        supplies[name].note(taken)
        exercises.append(Exercise(name, taken))
        book(name, taken)
    return exercises, None
