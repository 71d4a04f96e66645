"""Keeping the practice set sound, and stocking it."""

from collections import Counter
from datetime import date
from functools import partial

from pipeline.calendar.days import Entry
from pipeline.calendar.practice import Exercise
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Puzzle, Subject, subject_of
from pipeline.schedule.rests import RESERVED, Clash, Ledger
from pipeline.schedule.seating import Seating
from pipeline.schedule.slots import weeks_slots
from pipeline.schedule.standing import Stored, rechecked
from pipeline.schedule.supply import RanDry, Supply, Table, on_offer


def sound_practice(seating: Seating, proved: bool) -> list[Exercise]:
    """The stored exercises that keep the promises, and that nothing else has a claim on."""
    stored, books = seating.books.practice, seating.books
    published = {past.subject for past in books.imported}
    due = {
        each.puzzle.subject: each
        for each in stored
        if each.puzzle.subject in seating.reserved
        and each.puzzle.subject not in published
        and each.puzzle.id not in books.vetoes
    }
    doubtful = {
        subject: Stored(puzzle.slot_like(name), Entry(puzzle), is_met=True)
        for subject, (name, puzzle) in due.items()
        if not proved
    }
    for subject, verdict in rechecked(seating, doubtful):
        if isinstance(verdict, str):
            del due[subject]
        else:
            due[subject] = due[subject]._replace(puzzle=verdict)
    return list(due.values())


def _claimed(seating: Seating) -> set[Subject]:
    books = seating.books
    pinned = (subject_of(kind_of_slot(p.slot).name, p.wish.headwords) for p in books.pins.values())
    seated = (entry.puzzle.subject for entry in seating.seated.values())
    return {*pinned, *seated, *seating.reserved, *(past.subject for past in books.imported)}


def stocked(
    seating: Seating, kept: list[Exercise], count: int, table: Table, batches: range
) -> list[Exercise]:
    """So many exercises, spread evenly over the slots. Each round rests its words like a day."""
    if len(exercises := kept[:count]) == count:
        return exercises
    slots = {slot.name: slot for slot in reversed(weeks_slots(seating.edition))}
    supplies = {
        name: Supply(seating.edition, slot, on_offer(table(slot.kind), batches))
        for name, slot in slots.items()
    }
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
        return next(ledger.clashes(day, puzzle, seating.rests), None)

    for exercise in exercises:
        book(*exercise)
    while len(exercises) < count:
        name = min(reversed(slots), key=rounds.__getitem__)
        day = date.fromordinal(rounds[name] + 1)
        if not (taken := supplies[name].take(day, None, partial(obstacle, day))):
            raise RanDry(
                f"Cannot fill {name} of the {seating.edition.code} practice set: "
                f"{supplies[name].shortage(table)} Or ask for fewer: `puzzles practice "
                f"--lang {seating.edition.code} --count {len(exercises)}`.",
                supplies[name],
            )
        supplies[name].note(taken)
        exercises.append(Exercise(name, taken))
        book(name, taken)
    return exercises
