"""The schedule stage: keep what is released, seat the pins, keep what is valid, fill the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

import polars as pl

from pipeline.errors import InputError, PuzzleError, one_of
from pipeline.kinds import slots_of
from pipeline.maker import Maker, Rule, first_broken
from pipeline.puzzle import Pin, Puzzle, Record, Slot
from pipeline.schedule.calendar import Calendar, Day, Entry
from pipeline.schedule.dates import dates, last_released
from pipeline.schedule.decisions import Decisions
from pipeline.schedule.rests import REST_SETTINGS, Ledger, rests_of
from pipeline.schedule.supply import LONGEST_RUN, VETOED, Supply, flavour_of
from pipeline.words.lexicon import Lexicon
from pipeline.workspace import Edition

Place = tuple[date, str]  # A day and a slot.


@dataclass(frozen=True)
class Change:
    day: str
    slot: str
    before: str
    after: str
    reason: str


@dataclass(frozen=True)
class Plan:
    calendar: Calendar
    changes: list[Change]
    added: int  # New days.
    reworded: int  # Days whose lexicons or grid word lists changed.
    reissued: bool


def _faults(rules: list[Rule], candidates: pl.DataFrame) -> Iterator[tuple[Rule | None, Record]]:
    by_name = {rule.name: rule for rule in rules}
    names = first_broken(rules, candidates)
    return zip(map(by_name.get, names), candidates.iter_rows(named=True), strict=True)


class Planner:
    """Works out the next calendar from the stored one. It writes nothing."""

    def __init__(
        self,
        edition: Edition,
        makers: Mapping[str, Maker],
        stored: Calendar,
        decisions: Decisions,
        reissue: date | None = None,
        proved: bool = False,
    ) -> None:
        """`proved` says that the stored open days are known to be valid under today's words."""
        self.proved = proved
        self.edition, self.makers, self.stored = edition, makers, stored
        self.decisions, self.reissue = decisions, reissue
        self.slots = {slot.name: slot for slot in slots_of(edition.rules)}
        self.rests = rests_of(edition.rules.rests)
        released = last_released()
        self.frozen = {day for day in stored.days if day <= released and day != reissue}
        self.ledger = Ledger()
        self.seated: dict[Place, Entry] = {}
        self.reasons: dict[Place, str] = {}
        for day, slot, entry in stored.entries():
            if day in self.frozen:
                self._seat((day, slot), entry)

    def _seat(self, place: Place, entry: Entry) -> None:
        self.seated[place] = entry
        self.ledger.book(place[0], entry.puzzle)

    def _stored_entry(self, day: date, slot: str) -> Entry | None:
        return self.stored.days[day].entries.get(slot) if day in self.stored.days else None

    def _rules(self, slot: Slot, waived: tuple[str, ...]) -> list[Rule]:
        return [
            r for r in self.makers[slot.kind].rules(slot) if not (r.waivable and r.name in waived)
        ]

    def _refusal(self, pin: Pin, why: str, rule: str = "") -> PuzzleError:
        waive = f" To pin it all the same, waive the rule: --waive {rule}." if rule else ""
        where = f"{pin.place}: " if pin.place else ""
        return InputError(f"{where}Cannot pin {' → '.join(pin.words)} on {pin.day}: {why}.{waive}")

    def pinned_puzzle(self, pin: Pin) -> Puzzle:
        """The pin's puzzle, solved and checked like any other, or a refusal that says why."""
        if not (slot := self.slots.get(pin.slot)):
            raise self._refusal(pin, f"the day has no {pin.slot}, only {one_of(self.slots)}")
        maker, rules = self.makers[slot.kind], self._rules(slot, pin.waived)
        waivable = [*(rule.name for rule in maker.rules(slot) if rule.waivable), *REST_SETTINGS]
        if firm := [name for name in pin.waived if name not in waivable]:
            raise self._refusal(pin, f'"{firm[0]}" cannot be waived, only {one_of(waivable)}')
        offers = [maker.pinned]
        if (old := self._stored_entry(pin.day, pin.slot)) and old.puzzle.headwords == pin.words:
            offers.insert(0, lambda *_: maker.recheck([old.puzzle]))
        faults = []
        for offer in offers:
            for rule, candidate in _faults(rules, offer(pin, slot)):
                if rule is None or rule.waivable:
                    puzzle = maker.puzzle(candidate)
                    if puzzle.id in self.decisions.vetoes:
                        continue
                    # A clash is named before a matter of taste, since waiving would not mend it.
                    if clash := self.ledger.clash(pin.day, puzzle, self.rests, pin.waived):
                        raise self._refusal(pin, str(clash), clash.rule * (clash.rule in waivable))
                if rule is None:
                    return puzzle
                faults.append((rule, candidate))
        if not faults:
            raise self._refusal(pin, "it is vetoed. Unveto it, or unpin it")
        rule, candidate = max(faults, key=lambda f: [r.name for r in rules].index(f[0].name))
        raise self._refusal(pin, rule.complaint.format_map(candidate), rule.name * rule.waivable)

    def seat_pins(self) -> None:
        """Pins beyond the calendar's end are seated too, which reserves their rest days."""
        first = self.stored.first or date.min
        # A pin that waives a rest goes last, so that the pin beside it need not waive it too.
        pins = sorted(self.decisions.pins, key=lambda pin: (pin.day, pin.slot))
        for pin in sorted(pins, key=lambda pin: len(REST_SETTINGS.keys() & pin.waived)):
            if pin.day >= first and pin.day not in self.frozen:
                entry = Entry(self.pinned_puzzle(pin), True, pin.theme, pin.waived)
                self._seat((pin.day, pin.slot), entry)
                self.reasons[pin.day, pin.slot] = "pinned"

    def rechecked(self) -> dict[Place, Puzzle | str]:
        """Each open, unpinned puzzle as today's words have it, or why it is no longer valid."""
        verdicts: dict[Place, Puzzle | str] = {}
        by_slot = defaultdict(list)
        for day, name, entry in self.stored.entries():
            if day in self.frozen or (day, name) in self.seated:
                continue
            if name not in self.slots:
                verdicts[day, name] = "the slot is no longer configured"
            elif (reason := self.decisions.vetoes.get(entry.puzzle.id)) is not None:
                verdicts[day, name] = f"vetoed: {reason}" if reason else "vetoed"
            elif entry.pinned:
                verdicts[day, name] = "unpinned"
            elif self.proved and day != self.reissue:
                verdicts[day, name] = entry.puzzle
            else:
                by_slot[name].append((day, entry.puzzle))
        for name, scheduled in by_slot.items():
            slot, (days, puzzles) = self.slots[name], zip(*scheduled, strict=True)
            maker = self.makers[slot.kind]
            faults = _faults(maker.rules(slot), maker.recheck(puzzles))
            for day, (rule, candidate) in zip(days, faults, strict=True):
                # Players have met a released puzzle: only a broken promise takes it from them.
                valid = rule is None or (day == self.reissue and rule.waivable)
                complaint = rule and f"{rule.complaint.format_map(candidate)} (rule {rule.name})"
                verdicts[day, name] = maker.puzzle(candidate) if valid else str(complaint)
        return verdicts

    def _keep_valid(self) -> None:
        for place, verdict in sorted(self.rechecked().items(), key=lambda item: item[0]):
            if isinstance(verdict, str):
                self.reasons[place] = verdict
                continue
            rests = self.stored.days[place[0]].rests if place[0] == self.reissue else self.rests
            if clash := self.ledger.clash(place[0], verdict, rests):
                self.reasons[place] = str(clash)
            else:
                self._seat(place, Entry(verdict))

    def _obstacle(self, day: date, slot: str) -> Callable[[Puzzle], str | None]:
        rule_sets, old = [self.rests], self._stored_entry(day, slot)
        if day == self.reissue:  # The days around it keep the rules that they were released under.
            recorded = {str(stored.rests): stored.rests for stored in self.stored.days.values()}
            rule_sets += recorded.values()
        vetoed = old.puzzle.headwords if old and old.puzzle.id in self.decisions.vetoes else ()

        def obstacle(puzzle: Puzzle) -> str | None:
            if puzzle.id in self.decisions.vetoes or puzzle.headwords == vetoed:
                return VETOED
            clashes = (self.ledger.clash(day, puzzle, rests) for rests in rule_sets)
            return next((clash.rule for clash in clashes if clash), None)

        return obstacle

    def _flavours(self, places: list[Place]) -> list[int]:
        return [flavour_of(self.seated[place].puzzle) for place in places if place in self.seated]

    def _fill(self, days: list[date], table: Callable[[str], pl.DataFrame], batches: range) -> None:
        @cache
        def supply(slot: Slot) -> Supply:
            return Supply(self.makers[slot.kind], slot, table(slot.kind), batches)

        # The hardest slots have the fewest candidates, so they choose first.
        slots = list(reversed(self.slots.values()))
        for day in days:
            for slot in (slot for slot in slots if (day, slot.name) not in self.seated):
                before = [(day - timedelta(n + 1), slot.name) for n in range(LONGEST_RUN)]
                beside = [(day, other.name) for other in slots if other.kind == slot.kind]
                taken = supply(slot).take(
                    day,
                    self._flavours(before),
                    self._flavours(beside),
                    self._obstacle(day, slot.name),
                )
                if isinstance(taken, dict):
                    scored, solved = table(slot.kind), table(f"solved_{slot.kind}")
                    unscored = solved.drop_nulls("rejection")
                    everything = pl.concat([scored, unscored], how="diagonal_relaxed")
                    raise supply(slot).ran_dry(day, taken, everything)
                self._seat((day, slot.name), Entry(taken))

    def _changes(self, calendar: Calendar) -> Iterator[Change]:
        for when, old in self.stored.days.items():
            new = calendar.days[when]
            for slot in {**old.entries, **new.entries} if new is not old else ():
                before, after = old.entries.get(slot), new.entries.get(slot)
                sides = [e and (e.puzzle.id, e.puzzle.solution, e.theme) for e in (before, after)]
                if sides[0] != sides[1]:
                    was, now = (str(e.puzzle) if e else "nothing" for e in (before, after))
                    yield Change(
                        str(when), slot, was, now, self.reasons.get((when, slot), "a new slot")
                    )

    def plan(
        self, first: date, last: date, table: Callable[[str], pl.DataFrame], batches: range
    ) -> Plan:
        """The calendar from its first date to at least `last`. `table` reads a stage's table."""
        days = list(dates(first, max(last, self.stored.last or last)))
        self.decisions = replace(
            self.decisions, pins=[p for p in self.decisions.pins if p.day >= first]
        )
        self.seat_pins()
        self._keep_valid()
        open_days = [day for day in days if day not in self.frozen]
        self._fill(open_days, cache(table), batches)

        calendar = replace(self.stored, days={}, lexicons=dict(self.stored.lexicons))
        words = next(iter(self.makers.values())).words
        lengths = set(
            self.edition.rules.ladders.lengths if self.edition.rules.ladders.levels else ()
        )

        @cache
        def lexicon(length: int) -> str:
            current = Lexicon.of(words, length)
            calendar.lexicons[current.name] = current
            return current.name

        reworded = 0
        for when in days:
            old = self.stored.days.get(when)
            if old and when in self.frozen:
                calendar.days[when] = old
                continue
            entries = {slot: self.seated[when, slot] for slot in self.slots}
            needed = lengths.union(*(entry.puzzle.lexicon_lengths for entry in entries.values()))
            new = Day(entries, {n: lexicon(n) for n in sorted(needed)}, self.rests)
            if old and when == self.reissue:
                same = new.entries == old.entries and all(
                    new.lexicons[n] == old.lexicons[n]
                    for entry in entries.values()
                    for n in entry.puzzle.lexicon_lengths
                )
                new = old if same else replace(new, rests=old.rests, revision=old.revision + 1)
            elif old:
                new = replace(new, revision=old.revision)
            reworded += bool(old and _words_differ(old, new))
            calendar.days[when] = new
        added = len(days) - len(self.stored.days)
        day = self.reissue
        reissued = day is not None and calendar.days[day] is not self.stored.days[day]
        return Plan(calendar, list(self._changes(calendar)), added, reworded, reissued)


def _words_differ(old: Day, new: Day) -> bool:
    was = {entry.puzzle.id: entry.puzzle.traceable for entry in old.entries.values()}
    now = (entry.puzzle for entry in new.entries.values())
    return old.lexicons != new.lexicons or any(
        was.get(p.id, p.traceable) != p.traceable for p in now
    )
