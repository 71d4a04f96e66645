"""Filling the places that the seating leaves empty."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from pipeline.calendar.days import Calendar, Entry
from pipeline.kinds.base import Puzzle, Slot
from pipeline.schedule.links import Links
from pipeline.schedule.rests import Clash
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import REDEALT
from pipeline.schedule.supply import (
    ELSEWHERE,
    VETOED,
    Obstacle,
    RanDry,
    Supply,
    Table,
    flavour_of,
    on_offer,
)


class EmptySlot(RanDry):
    def __init__(self, text: str, supply: Supply, day: date) -> None:
        super().__init__(text, supply)
        self.day = day


def _obstacle(seating: Seating, kin: Sequence[Calendar], day: date, slot: Slot) -> Obstacle:
    """Beside the rests, it keeps out a related edition's day, and the words that left here."""
    theirs = (
        entry for each in kin if day in each.days for entry in each.days[day].entries.values()
    )
    vetoes, taken = seating.books.vetoes, {entry.puzzle.subject for entry in theirs}
    old, unwanted = seating.stored.entry(day, slot.name), set()
    if old and (old.puzzle.id in vetoes or seating.reasons[day, slot.name] == REDEALT):
        unwanted = set(old.puzzle.printed)

    def obstacle(puzzle: Puzzle) -> Clash | None:
        if puzzle.id in vetoes:
            return Clash(VETOED)
        if (taken and puzzle.subject in taken) or not unwanted.isdisjoint(puzzle.printed):
            return Clash(ELSEWHERE)
        return seating.clash(day, puzzle, is_new=True)

    return obstacle


def _sole_flavour(seating: Seating, day: date, slot: Slot) -> int | None:
    """The flavour of the day's other puzzles of this kind, if all are seated and all have it."""
    others = [s.name for s in seating.slots_on(day).values() if s.kind == slot.kind and s != slot]
    entries = (seating.seated.get((day, name)) for name in others)
    flavours = {flavour_of(entry.puzzle) if entry else None for entry in entries}
    return flavours.pop() if len(others) > 1 and len(flavours) == 1 else None


def empty_slots(seating: Seating, day: date) -> list[Slot]:
    """The hardest slots have the fewest candidates, so they come first."""
    slots = () if day in seating.frozen else reversed(seating.slots_on(day).values())
    return [slot for slot in slots if (day, slot.name) not in seating.seated]


def _wanted(seating: Seating, days: Sequence[date]) -> list[Slot]:
    return list(dict.fromkeys(slot for day in days for slot in empty_slots(seating, day)))


def _deal_links(
    seating: Seating, days: Sequence[date], table: Table, kin: Sequence[Calendar]
) -> None:
    days = [day for day in days if not seating.linked_slots(day)]
    links = Links(seating, _wanted(seating, days), table)
    for day in days if links.offers else ():
        if taken := links.take(
            day, empty_slots(seating, day), partial(_obstacle, seating, kin, day)
        ):
            seating.seat((day, taken[0].name), Entry(taken[1]))


def deal(
    seating: Seating, days: Sequence[date], table: Table, batches: range, kin: Sequence[Calendar]
) -> None:
    """Links go first, on all the days, or the plain puzzles' rests would crowd them out."""
    _deal_links(seating, days, table, kin)
    entries = seating.stored.entries()
    redealt = [e.puzzle.id for d, s, e in entries if seating.reasons.get((d, s)) == REDEALT]
    supplies = {
        slot: Supply(seating.edition, slot, on_offer(table(slot.kind), batches), redealt)
        for slot in _wanted(seating, days)
    }
    for day in days:
        for slot in empty_slots(seating, day):
            supply, avoid = supplies[slot], _sole_flavour(seating, day, slot)
            taken = supply.take(day, avoid, _obstacle(seating, kin, day, slot))
            if not taken:
                where = f"{slot.name} on {day} in {seating.edition.code}"
                text = f"Cannot fill {where}: {supply.shortage(table)}"
                raise EmptySlot(text, supply, day)
            seating.seat((day, slot.name), Entry(taken))
        for slot, supply in supplies.items():
            if entry := seating.seated.get((day, slot.name)):
                supply.note(entry.puzzle)
