"""What must stand in the calendar before anything new: released days, pins, valid puzzles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date

import polars as pl

from pipeline.errors import InputError, one_of
from pipeline.kinds import slots_of
from pipeline.maker import Maker, Rule, first_broken
from pipeline.puzzle import Pin, Puzzle, Record, Slot
from pipeline.schedule.calendar import Calendar, Entry
from pipeline.schedule.dates import last_released
from pipeline.schedule.rests import REST_SETTINGS, Ledger, rests_of
from pipeline.workspace import Edition

Place = tuple[date, str]  # A day and a slot.


def _faults(rules: list[Rule], candidates: pl.DataFrame) -> Iterator[tuple[Rule | None, Record]]:
    by_name = {rule.name: rule for rule in rules}
    names = first_broken(rules, candidates)
    return zip(map(by_name.get, names), candidates.iter_rows(named=True), strict=True)


def _refusal(pin: Pin, why: str, waivable_rule: str = "") -> InputError:
    waive = f" To pin it all the same, add --waive {waivable_rule}." if waivable_rule else ""
    where = f"{pin.place}: " if pin.place else ""
    return InputError(f"{where}Cannot pin {' → '.join(pin.words)} on {pin.day}: {why}.{waive}")


class Seating:
    """The puzzles that have a place so far: at first the released days, bar a reissued one."""

    def __init__(
        self,
        edition: Edition,
        makers: Mapping[str, Maker],
        stored: Calendar,
        vetoes: Mapping[str, str],
        reissue: date | None = None,
    ) -> None:
        self.makers, self.stored, self.vetoes, self.reissue = makers, stored, vetoes, reissue
        self.slots = {slot.name: slot for slot in slots_of(edition.rules)}
        self.rests = rests_of(edition.rules.rests)
        released = last_released()
        self.frozen = {day for day in stored.days if day <= released and day != reissue}
        self.ledger = Ledger()
        self.seated: dict[Place, Entry] = {}
        self.reasons: dict[Place, str] = {}  # Why the stored puzzle lost its place.
        for day, slot, entry in stored.entries():
            if day in self.frozen:
                self.seat((day, slot), entry)

    def seat(self, place: Place, entry: Entry) -> None:
        self.seated[place] = entry
        self.ledger.book(place[0], entry.puzzle)

    def _offers(self, pin: Pin, slot: Slot) -> Iterator[pl.DataFrame]:
        """The puzzle that stands there, if it has the pin's words, and only then new ones."""
        maker, old = self.makers[slot.kind], self.stored.entry(pin.day, pin.slot)
        if old and old.puzzle.headwords == pin.words:
            yield maker.recheck([old.puzzle])
        yield maker.pinned(pin, slot)

    def pinned_puzzle(self, pin: Pin) -> Puzzle:
        """The pin's puzzle, solved and checked like any other, or a refusal that says why."""
        if not (slot := self.slots.get(pin.slot)):
            raise _refusal(pin, f"the day has no {pin.slot}. Use {one_of(self.slots)}")
        maker = self.makers[slot.kind]
        waivable = [*(rule.name for rule in maker.rules(slot) if rule.waivable), *REST_SETTINGS]
        if firm := [name for name in pin.waived if name not in waivable]:
            raise _refusal(pin, f'"{firm[0]}" cannot be waived, only {one_of(waivable)}')
        rules, faults = [rule for rule in maker.rules(slot) if rule.name not in pin.waived], []
        for rule, candidate in (
            f for offer in self._offers(pin, slot) for f in _faults(rules, offer)
        ):
            if rule is None or rule.waivable:
                puzzle = maker.puzzle(candidate)
                if puzzle.id in self.vetoes:
                    continue
                # A repeat is named before a matter of taste, since waiving would not mend it.
                if clash := self.ledger.clash(pin.day, puzzle, self.rests, pin.waived):
                    raise _refusal(pin, str(clash), clash.rule if clash.rule in waivable else "")
            if rule is None:
                return puzzle
            faults.append((rule, candidate))
        if not faults:
            raise _refusal(pin, "it is vetoed. Unveto it, or unpin it")
        order = [rule.name for rule in rules]
        rule, nearest = max(faults, key=lambda fault: order.index(fault[0].name))
        raise _refusal(pin, rule.complaint.format_map(nearest), rule.name if rule.waivable else "")

    def seat_pins(self, pins: Iterable[Pin], first: date | None) -> None:
        """Pins beyond the calendar's end are seated too, which reserves their rest days."""

        def turn(pin: Pin) -> tuple[int, date, str]:
            # A pin that waives a rest goes last, so that the pin beside it need not waive it too.
            return len(REST_SETTINGS.keys() & pin.waived), pin.day, pin.slot

        for pin in sorted(pins, key=turn):
            if pin.day >= (first or pin.day) and pin.day not in self.frozen:
                entry = Entry(self.pinned_puzzle(pin), True, pin.theme, pin.waived)
                self.seat((pin.day, pin.slot), entry)
                self.reasons[pin.day, pin.slot] = "pinned"

    def rechecked(self, proved: bool = False) -> list[tuple[Place, Puzzle | str]]:
        """Each stored puzzle without a place, as today's words have it, or why it is not valid.

        `proved` says that the unreleased days are known to be valid under today's words.
        """
        verdicts: dict[Place, Puzzle | str] = {}
        by_slot = defaultdict(list)
        for day, name, entry in self.stored.entries():
            if (day, name) in self.seated:
                continue
            if name not in self.slots:
                verdicts[day, name] = "the slot is no longer configured"
            elif (reason := self.vetoes.get(entry.puzzle.id)) is not None:
                verdicts[day, name] = f"vetoed: {reason}" if reason else "vetoed"
            elif entry.pinned:
                verdicts[day, name] = "unpinned"
            elif proved and day != self.reissue:
                verdicts[day, name] = entry.puzzle
            else:
                by_slot[name].append((day, entry.puzzle))
        for name, scheduled in by_slot.items():
            slot, (days, puzzles) = self.slots[name], zip(*scheduled, strict=True)
            maker = self.makers[slot.kind]
            faults = _faults(maker.rules(slot), maker.recheck(puzzles))
            for day, (rule, candidate) in zip(days, faults, strict=True):
                # Players have met a released puzzle: only a broken promise takes it from them.
                if rule is None or (day == self.reissue and rule.waivable):
                    verdicts[day, name] = maker.puzzle(candidate)
                else:
                    complaint = rule.complaint.format_map(candidate)
                    verdicts[day, name] = f"{complaint} (rule {rule.name})"
        return sorted(verdicts.items(), key=lambda verdict: verdict[0])

    def keep_valid(self, proved: bool) -> None:
        for place, verdict in self.rechecked(proved):
            day = place[0]
            rests = self.stored.days[day].rests if day == self.reissue else self.rests
            if isinstance(verdict, str):
                self.reasons[place] = verdict
            elif clash := self.ledger.clash(day, verdict, rests):
                self.reasons[place] = str(clash)
            else:
                self.seat(place, Entry(verdict))
