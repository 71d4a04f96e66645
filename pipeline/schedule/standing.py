"""Seating what comes before any new deal: reissued days, pins, and stored puzzles still valid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.history import PINNED, REDEALT
from pipeline.io.dates import YEAR
from pipeline.io.errors import PinRefused
from pipeline.kinds.base import BasePuzzle, Pin
from pipeline.kinds.rules import On
from pipeline.schedule.pinning import (
    bad_waiver,
    pinned_puzzle,
    place_objections,
    stored_for,
)
from pipeline.schedule.pool import Stored, Verdict
from pipeline.schedule.seating import Seating


def _decided(seating: Seating, place: Place, entry: Entry) -> str | None:
    """Why a decision or a setting removes the stored puzzle from its place; None if none does."""
    books, refusal = seating.books, seating.refused.get(place)
    pin = None if refusal else books.pins.get(place)
    if place[1] not in seating.slots_on(place[0]):
        return "the slot is no longer configured"
    if (reason := books.vetoes.get(entry.puzzle.id)) is not None:
        return f"vetoed: {reason}" if reason else "vetoed"
    if pin:
        return None if pin.wish.is_met_by(entry.puzzle) else PINNED
    if entry.pinned and refusal:
        return f"its pin cannot stand: {refusal.objections[0].text}"
    if books.is_themed(place, entry):
        return None
    return "unpinned" if entry.pinned else "its theme is gone" if entry.themed else None


def stored_verdicts(seating: Seating, places: Iterable[Place]) -> list[tuple[Place, Verdict]]:
    """The verdict on the stored puzzle of each place that is not taken yet, in date order."""
    verdicts: dict[Place, Verdict] = {}
    doubtful: dict[Place, Stored] = {}
    for place in places:
        if place not in seating.seated and (entry := seating.stored.entry(*place)):
            if reason := _decided(seating, place, entry):
                verdicts[place] = reason
            else:
                slot, is_met = seating.slots_on(place[0])[place[1]], place[0] in seating.reissued
                doubtful[place] = Stored(slot, entry.puzzle, entry.waived, is_met)
    verdicts |= seating.pool.verdicts(doubtful)
    return sorted(verdicts.items(), key=lambda verdict: verdict[0])


def _places(seating: Seating, days: Iterable[date]) -> Iterator[Place]:
    stored = seating.stored.days
    return ((day, slot) for day in days if day in stored for slot in stored[day].entries)


def keep_sound(seating: Seating) -> None:
    """Seat the puzzles of reissued days that are still valid, ignoring rests and other pins.

    The rests do count on a day that git has brought back, since another went out in its place.
    """
    departed = seating.books.departures(seating.stored) if seating.reissued else []
    for place, verdict in stored_verdicts(seating, _places(seating, seating.reissued)):
        day, pin = place[0], seating.books.pins.get(place)
        old = seating.stored.days[day].entries[place[1]]
        if isinstance(verdict, str):
            seating.reasons[place] = verdict
        elif day in departed and (clashes := list(seating.pin_clashes(day, verdict, old.waived))):
            seating.reasons[place] = str(clashes[0])
        else:
            kept = replace(old, puzzle=verdict)
            seating.seat(place, replace(kept, pinned=True, theme=pin.theme) if pin else kept)
            seating.reasons[place] = PINNED  # Only its theme can differ.


def puzzles_for(
    seating: Seating, pins: Sequence[Pin]
) -> Iterator[tuple[Pin, BasePuzzle | PinRefused]]:
    """Yield each pin with its puzzle or its refusal. Seat each puzzle before taking the next."""
    standing = {
        pin: Stored(slot, old, pin.waived)
        for pin in pins
        if (slot := seating.slots_on(pin.day).get(pin.slot))
        and (old := stored_for(seating, pin))
        and not bad_waiver(pin.waived, seating.pool.rules(slot, On.CHOSEN))
    }
    verdicts = seating.pool.verdicts(standing)  # All at once, since most pins are old.
    for pin in pins:
        puzzle = verdicts.get(pin, "")
        try:
            if isinstance(puzzle, str) or place_objections(seating, pin, puzzle):
                puzzle = pinned_puzzle(seating, pin)
        except PinRefused as refusal:
            yield pin, refusal
        else:
            yield pin, puzzle


def seat_pins(seating: Seating, first: date | None) -> None:
    """Seat the pins from the first day on, and note those that are refused.

    Pins in force go first and new ones last, so that a clash refuses the new one. A pin beyond the
    calendar's end is seated too, so that earlier days keep clear of its words.
    """

    def seniority(pin: Pin) -> tuple[bool, bool, Place]:
        old = seating.stored.entry(*pin.at)
        return not pin.origin, not (old and old.pinned and pin.wish.is_met_by(old.puzzle)), pin.at

    waiting = (
        pin
        for place, pin in seating.books.pins.items()
        if pin.day >= (first or pin.day)
        and pin.day not in seating.frozen
        and place not in seating.seated
    )
    for pin, found in puzzles_for(seating, sorted(waiting, key=seniority)):
        if isinstance(found, PinRefused):
            seating.refused[pin.at] = found
        else:
            seating.seat(pin.at, Entry(found, True, pin.theme, pin.waived))
            seating.reasons[pin.at] = PINNED


def spoils(one: date, other: date) -> bool:
    """Whether related editions give each other away by having one subject on these days."""
    return 0 < abs((one - other).days) <= YEAR


def keep_valid(seating: Seating) -> None:
    """Seat each stored puzzle of an unreleased day that may stay, and note why the others go."""
    days = (d for d in seating.stored.days if d not in seating.frozen and d not in seating.reissued)
    for place, verdict in stored_verdicts(seating, _places(seating, days)):
        old = seating.stored.days[place[0]].entries[place[1]]
        if isinstance(verdict, str):
            seating.reasons[place] = verdict
        elif place[0] in seating.redealt:
            seating.reasons[place] = REDEALT
        elif clash := seating.clash(place[0], verdict):
            seating.reasons[place] = str(clash)
        elif (pin := seating.inherited_pins.get(verdict.subject)) and spoils(pin[0], place[0]):
            seating.reasons[place] = f"{pin[1]} has it pinned on {pin[0]}"
        elif old.pinned or old.themed:  # Its theme was seated earlier, and did not keep it.
            seating.reasons[place] = "its theme has another"
        else:
            seating.seat(place, Entry(verdict))
