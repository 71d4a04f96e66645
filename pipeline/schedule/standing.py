"""Seating what comes before any new deal: reissued days, pins, and stored puzzles still valid."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import NamedTuple

import polars as pl

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.history import PINNED, REDEALT
from pipeline.io.dates import YEAR
from pipeline.io.errors import Objection, PinRefused, one_of
from pipeline.kinds import kind_of_slot, weeks_slots
from pipeline.kinds.base import BasePuzzle, Pin, Record, Slot, subject_of
from pipeline.kinds.rules import On, Rule, with_broken_rules
from pipeline.schedule.pool import Stored, Verdict
from pipeline.schedule.rests import REST_SETTINGS
from pipeline.schedule.seating import Seating

IS_VETOED = "vetoed"
VETOED = Objection("veto", "it is vetoed. Unveto it, or unpin it")


class Offer(NamedTuple):
    """A candidate that would meet a pin, and the objections to it."""

    candidate: Record
    puzzle: BasePuzzle | None  # None where the words make no puzzle at all.
    objections: list[Objection]


def _refusal(
    seating: Seating, pin: Pin, objections: list[Objection], fits: tuple[str, ...] = ()
) -> PinRefused:
    lines = [f"Cannot pin {pin.wish} on {pin.day}: {'; '.join(o.text for o in objections)}."]
    if all(flags := dict.fromkeys(objection.flag for objection in objections)):
        lines.append(f"To pin it all the same, add {' '.join(flags)}.")
    elif any(flags):
        lines.append(f"Some of that yields to {' '.join(filter(None, flags))}, but not all.")
    if fits:
        lines.append(f"Its par and difficulty fit {one_of(fits)}.")
    if pin.origin:
        lines[0] = f"{pin.origin}: {lines[0]}"
        # Only a reissue changes a released day, so there the unpinning has to wait for that.
        waits = " --no-apply" if seating.books.is_released(pin.day) else ""
        lines.append(
            f"`puzzles unpin {pin.day} --lang {seating.edition.code} --slot {pin.slot}{waits}` "
            "takes the pin back."
        )
    return PinRefused("\n".join(lines), tuple(objections), fits)


def place_objections(seating: Seating, pin: Pin, puzzle: BasePuzzle) -> list[Objection]:
    """The objections to the puzzle on the pin's day: a veto, a repeat or a rest."""
    objections = [VETOED] if puzzle.id in seating.books.vetoes else []
    for clash in seating.pin_clashes(pin.day, puzzle, pin.waived):
        flag = f"--waive {clash.rule}" if clash.rule in REST_SETTINGS else ""
        objections.append(Objection(clash.rule, str(clash), flag))
    return list(dict.fromkeys(objections))


def stored_for(seating: Seating, pin: Pin) -> BasePuzzle | None:
    """The scheduled puzzle that meets the pin: the one in its place, or one that it moves there."""
    here = seating.stored.entry(*pin.at)
    subject = subject_of(kind_of_slot(pin.slot).name, pin.wish.headwords)
    elsewhere = seating.stored_by_subject.get(subject, ()) if pin.wish.is_whole_puzzle else ()
    return next(filter(pin.wish.is_met_by, chain([here.puzzle] if here else (), elsewhere)), None)


def _candidates(seating: Seating, pin: Pin, slot: Slot) -> Iterator[pl.DataFrame]:
    """Tables of candidates for the pin: first a scheduled puzzle that meets it, then new ones."""
    if old := stored_for(seating, pin):
        yield seating.pool.check([old])
    yield seating.pool.maker(slot.kind).offers(pin, slot)


def _offers(seating: Seating, pin: Pin, slot: Slot, rules: list[Rule]) -> Iterator[Offer]:
    for candidates in _candidates(seating, pin, slot):
        for candidate, broken in with_broken_rules(rules, candidates):
            objections = [
                Objection(r.name, r.complaint.format_map(candidate), r.flag) for r in broken
            ]
            puzzle = (
                None
                if candidate["difficulty"] is None
                else seating.pool.puzzle(slot.kind, candidate)
            )
            objections += place_objections(seating, pin, puzzle) if puzzle else []
            yield Offer(candidate, puzzle, objections)


def _fits(seating: Seating, pin: Pin, slot: Slot, offer: Offer) -> tuple[str, ...]:
    """The slots of the pin's day whose ranges the offer fits, to suggest in a refusal."""
    candidate = pl.DataFrame([offer.candidate])

    def takes(other: Slot) -> bool:
        rules = seating.pool.rules(other, On.CHOSEN)
        own = [rule for rule in rules if rule.setting.startswith(other.setting)]
        return not next(with_broken_rules(own, candidate))[1]

    alike = (other for other in seating.slots_on(pin.day).values() if other.kind == slot.kind)
    return tuple(other.name for other in alike if offer.puzzle and takes(other))


def bad_waiver(waived: Collection[str], rules: Iterable[Rule]) -> str:
    """An error message for the first name that cannot be waived; "" if all can."""
    waivable = dict.fromkeys([*(rule.name for rule in rules if rule.waivable), *REST_SETTINGS])
    firm = (name for name in waived if name not in waivable)
    return next((f'"{name}" cannot be waived, only {one_of(waivable)}' for name in firm), "")


def pinned_puzzle(seating: Seating, pin: Pin) -> BasePuzzle:
    """The first puzzle that meets the pin with no objection. Otherwise raises `PinRefused`."""
    slots = seating.slots_on(pin.day)
    if not (slot := slots.get(pin.slot)):
        missing = Objection("slot", f"the day has no {pin.slot}. Use {one_of(slots)}")
        raise _refusal(seating, pin, [missing])
    rules = seating.pool.rules(slot, On.CHOSEN)
    if text := bad_waiver(pin.waived, rules):
        raise _refusal(seating, pin, [Objection("waive", text)])
    refused = []
    for offer in _offers(seating, pin, slot, [r for r in rules if r.name not in pin.waived]):
        if offer.puzzle and not offer.objections:
            return offer.puzzle
        refused.append(offer)
    # Report the offer that came nearest. In a tie, prefer a new one to the stored puzzle.
    nearest = min(
        reversed(refused), key=lambda o: (sum(not x.flag for x in o.objections), len(o.objections))
    )
    raise _refusal(seating, pin, nearest.objections, _fits(seating, pin, slot, nearest))


def waivers_needed(
    seating: Seating, pin: Pin, puzzle: BasePuzzle, allowed: Collection[str]
) -> tuple[str, ...]:
    """Which of the `allowed` waivers this pin may need, so that it is given no others."""
    if not allowed:
        return ()
    slots = {slot.name: slot for slot in weeks_slots(seating.edition.rules)}
    slots |= seating.slots_on(pin.day)
    rules = seating.pool.rules(slots[pin.slot], On.CHOSEN)
    _, broken = next(with_broken_rules(rules, seating.pool.check([puzzle])))
    # A rest may be needed against another of the new pins, so it cannot be judged yet.
    rests = {rule for rule, _ in puzzle.uses()}.intersection(REST_SETTINGS)
    return tuple(sorted({*(r.name for r in broken if r.waivable), *rests}.intersection(allowed)))


def _decided(seating: Seating, place: Place, entry: Entry) -> str | None:
    """Why a decision or a setting removes the stored puzzle from its place; None if none does."""
    books, refusal = seating.books, seating.refused.get(place)
    pin = None if refusal else books.pins.get(place)
    if place[1] not in seating.slots_on(place[0]):
        return "the slot is no longer configured"
    if entry.puzzle.id in books.vetoes:
        return IS_VETOED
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
