"""What must stand before anything new is dealt: released puzzles, pins, then what is valid."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple, TypeVar

from pipeline.calendar.days import Entry, Place
from pipeline.kinds.base import Pin, Puzzle, Record, Slot
from pipeline.kinds.rules import On, Rule, judged, rules_of
from pipeline.schedule.pinning import seat_pin
from pipeline.schedule.seating import Seating

REDEALT = "redealt"
Key = TypeVar("Key")
Verdict = Puzzle | str  # A stored puzzle as today's words have it, or why it must go.


def _decided(seating: Seating, place: Place, entry: Entry) -> str | None:
    """The editor's decision that takes the puzzle from its place, if there is one."""
    pin = seating.books.pins.get(place)
    if place[1] not in seating.slots_on(place[0]):
        return "the slot is no longer configured"
    if (reason := seating.books.vetoes.get(entry.puzzle.id)) is not None:
        return f"vetoed: {reason}" if reason else "vetoed"
    if pin and not pin.wish.is_met_by(entry.puzzle):
        return "pinned"
    return "unpinned" if entry.pinned and not pin else None


class Stored(NamedTuple):
    slot: Slot
    entry: Entry
    is_met: bool  # Only a broken promise takes away a puzzle that players have met.


def _verdict(seating: Seating, stored: Stored, candidate: Record, broken: list[Rule]) -> Verdict:
    binding = (rule for rule in broken if not (rule.is_taste and stored.is_met))
    if rule := next((rule for rule in binding if rule.name not in stored.entry.waived), None):
        return f"{rule.complaint.format_map(candidate)} (rule {rule.name})"
    puzzle, old = seating.puzzle(stored.slot, candidate), stored.entry.puzzle
    return old if puzzle == old else puzzle  # The old one has worked out its id already.


def rechecked(seating: Seating, stored: Mapping[Key, Stored]) -> Iterator[tuple[Key, Verdict]]:
    """The verdicts, in no useful order. A kind's puzzles are solved together, which is quickest."""
    for kind in dict.fromkeys(each.slot.kind for each in stored.values()):
        its = [(key, each) for key, each in stored.items() if each.slot.kind == kind]
        candidates = seating.makers(kind).recheck([each.entry.puzzle for _, each in its])
        rows_by_slot = defaultdict(list)
        for row, (_, each) in enumerate(its):
            rows_by_slot[each.slot].append(row)
        for slot, rows in rows_by_slot.items():
            found = judged(rules_of(slot, seating.edition, On.CHOSEN), candidates[rows])
            for (key, each), judgement in zip(map(its.__getitem__, rows), found, strict=True):
                yield key, _verdict(seating, each, *judgement)


def _verdicts(seating: Seating, days: Iterable[date], proved: bool) -> list[tuple[Place, Verdict]]:
    """The verdict on each stored puzzle of these days whose place is not taken, in date order."""
    verdicts: dict[Place, Verdict] = {}
    doubtful: dict[Place, Stored] = {}
    for day in days:
        for name, entry in seating.stored.days[day].entries.items():
            if (place := (day, name)) in seating.seated:
                continue
            if reason := _decided(seating, place, entry):
                verdicts[place] = reason
            elif proved:
                verdicts[place] = entry.puzzle
            else:
                doubtful[place] = Stored(
                    seating.slots_on(day)[name], entry, day in seating.reissued
                )
    verdicts.update(rechecked(seating, doubtful))
    return sorted(verdicts.items(), key=lambda verdict: verdict[0])


def keep_sound(seating: Seating) -> None:
    """A reissued day keeps its sound puzzles, whatever the rests and the pins of others say."""
    days = [day for day in seating.reissued if day in seating.stored.days]
    for place, verdict in _verdicts(seating, days, proved=False):
        if isinstance(verdict, str):
            seating.reasons[place] = verdict
        else:
            old = seating.stored.days[place[0]].entries[place[1]]
            pin = seating.books.pins.get(place)
            seating.seat(place, Entry(verdict, bool(pin), pin.theme if pin else "", old.waived))
            seating.reasons[place] = "pinned"  # Only its theme can differ.


def open_pins(seating: Seating, first: date | None) -> list[Pin]:
    """The pins that have yet to be seated. One beyond the calendar's end reserves its rests."""
    return [
        pin
        for place, pin in sorted(seating.books.pins.items())
        if pin.day >= (first or pin.day)
        and pin.day not in seating.frozen
        and place not in seating.seated
    ]


def keep_valid(seating: Seating, proved: bool, redealt: Collection[date] = ()) -> None:
    """`proved` says that the unreleased days are known to be valid under today's words."""
    days = [day for day in seating.stored.days if not seating.books.is_released(day)]
    for place, verdict in _verdicts(seating, days, proved):
        if isinstance(verdict, str):
            seating.reasons[place] = verdict
        elif place[0] in redealt:
            seating.reasons[place] = REDEALT
        elif not seating.is_settled and (clash := seating.clash(place[0], verdict)):
            seating.reasons[place] = str(clash)
        else:
            seating.seat(place, Entry(verdict))


def seat_standing(
    seating: Seating, first: date | None, proved: bool, redealt: Collection[date] = ()
) -> None:
    keep_sound(seating)
    for pin in open_pins(seating, first):
        seat_pin(seating, pin, proved and pin.day not in seating.reissued)
    keep_valid(seating, proved, frozenset(redealt))
