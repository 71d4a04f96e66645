"""The seating: the calendar while it is being planned, and the clashes with what it holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Entry, Exercise, Place, Rests
from pipeline.io.errors import PinRefused
from pipeline.kinds import KINDS, slots_by_weekday, slots_of
from pipeline.kinds.base import BasePuzzle, Slot, Subject
from pipeline.schedule.pool import Pool
from pipeline.schedule.rests import RESERVED, Clash, Ledger, freshness_of, rests_of


class Relative(NamedTuple):
    """The puzzles of a parent or child edition. Using them here would give answers away."""

    books: Books
    calendar: Calendar  # As it is stored, or as it has just been planned.
    practice: Sequence[Exercise]


class Placing(NamedTuple):
    """How a seating came out. It holds no table, so it is light to keep."""

    seated: dict[Place, Entry]
    reasons: dict[Place, str]


def slots_as_filled(books: Books, when: date) -> dict[str, Slot]:
    """The slots that a released day was filled with, whatever the settings say now.

    Where those are not on record, it takes today's of the same name, or makes one up that fits.
    """
    day, slots = books.calendar.days[when], {}
    configured = {slot.name: slot for slot in slots_of(books.edition.rules, when.weekday())}
    for name, entry in day.entries.items():
        stored, now = day.terms.slots.get(name), configured.get(name)
        is_current = now and stored in (None, now)
        slots[name] = now if now and is_current else stored or entry.puzzle.slot_like(name)
    return slots


class Seating:
    """The puzzles placed so far. It starts with the released days, except those to reissue."""

    def __init__(
        self,
        books: Books,
        pool: Pool,
        relatives: Sequence[Relative],
        reissued: Collection[date],
        redealt: Collection[date],
        untouched_from: date = date.max,
    ) -> None:
        """The days from `untouched_from` on stay as they are stored, as released ones do."""
        self.books, self.pool, self.relatives, self.reissued = books, pool, relatives, reissued
        self.redealt = frozenset(redealt)
        self.edition, self.stored = books.edition, books.calendar
        self.rests = rests_of(self.edition.rules.rests)
        self.frozen = {
            day for day in self.stored.days if day <= books.released or day >= untouched_from
        }.difference(reissued)
        self.seated: dict[Place, Entry] = {}
        self.reasons: dict[Place, str] = {}  # Why the stored puzzle lost its place.
        self.refused: dict[Place, PinRefused] = {}  # The pins that cannot be seated.
        # Pins are checked against `unwaived_uses`, so a waiver works whichever pin is seated first.
        # Other puzzles are checked against `all_uses`, so they still keep clear of that pin.
        self.all_uses, self.unwaived_uses = Ledger(), Ledger()
        self.reserved = dict(self._reserved())
        self._week = slots_by_weekday(self.edition.rules)
        self.fresh_rests = {**self.rests, **freshness_of(self.edition.rules.rests)}
        self._unbooked: list[tuple[date, Entry]] = []
        for past in books.imported:
            for ledger in (self.all_uses, self.unwaived_uses):
                ledger.book_uses(past.day, past.uses())
        for day, slot, entry in self.stored.entries():
            if day in self.frozen:
                self.seat((day, slot), entry)

    @cached_property
    def stored_by_subject(self) -> dict[Subject, list[BasePuzzle]]:
        found = defaultdict(list)
        for _, _, entry in self.stored.entries():
            found[entry.puzzle.subject].append(entry.puzzle)
        return found

    @cached_property
    def inherited_pins(self) -> dict[Subject, tuple[date, str]]:
        """What the editions that this one extends have pinned, with the day and the edition."""
        return {
            entry.puzzle.subject: (day, other.books.code)
            for other in self.relatives
            if other.books.code in self.edition.lineage
            for day, _, entry in other.calendar.entries()
            if entry.pinned
        }

    def _reserved(self) -> Iterator[tuple[Subject, str]]:
        """The subjects that no day may take, each with the reason."""
        for _, puzzle in self.books.practice:
            if puzzle.subject not in self.stored_by_subject:  # After a merge the day wins.
                yield puzzle.subject, f"is in the practice set, as {puzzle.id}"
        for past in self.books.imported:
            if not KINDS[past.kind].is_planted:
                yield past.subject, f"was published on {past.day}, and no puzzle comes twice"

    def slots_on(self, day: date) -> dict[str, Slot]:
        if self.books.is_released(day):
            return slots_as_filled(self.books, day)
        return self._week[day.weekday()]

    def seat(self, place: Place, entry: Entry) -> None:
        self.seated[place] = entry
        self.all_uses.book(place[0], entry.puzzle)
        self._unbooked.append((place[0], entry))

    def copy_from(self, placing: Placing) -> None:
        self.reasons = dict(placing.reasons)
        for place, entry in placing.seated.items():
            if place not in self.seated:
                self.seat(place, entry)

    def is_fixed(self, place: Place) -> bool:
        """Whether the puzzle there is released, pinned or themed, so that no other may push it."""
        entry = self.seated[place]
        return entry.pinned or entry.themed or place[0] in self.frozen

    def fixed_uses(self, places: Iterable[Place]) -> Ledger:
        """A ledger of the released, pinned and themed puzzles among these places."""
        ledger = Ledger()
        for place in filter(self.is_fixed, places):
            ledger.book(place[0], self.seated[place].puzzle, self.seated[place].waived)
        return ledger

    def linked_slots(self, day: date) -> list[str]:
        entries = {name: self.seated.get((day, name)) for name in self.slots_on(day)}
        return [name for name, entry in entries.items() if entry and entry.puzzle.link]

    def _rests_on(self, day: date, rests: Rests) -> list[Rests]:
        if day not in self.reissued:
            return [rests]
        # The days around it keep the rules that they were released under.
        kept = {str(other.terms.rests): other.terms.rests for other in self.stored.days.values()}
        return [rests, *kept.values()]

    def _clashes(
        self, ledger: Ledger, day: date, puzzle: BasePuzzle, rests: Rests
    ) -> Iterator[Clash]:
        if self.reserved and (why := self.reserved.get(puzzle.subject)):
            yield Clash(RESERVED, f"{puzzle} {why}")
        for each in self._rests_on(day, rests):
            yield from ledger.clashes(day, puzzle, each)

    def clash(self, day: date, puzzle: BasePuzzle, is_new: bool = False) -> Clash | None:
        """The first rule that keeps an unpinned puzzle from this day."""
        rests = self.fresh_rests if is_new else self.rests
        return next(self._clashes(self.all_uses, day, puzzle, rests), None)

    def pin_clashes(
        self, day: date, puzzle: BasePuzzle, waived: Collection[str]
    ) -> Iterator[Clash]:
        """Every clash that keeps a pinned puzzle from this day, except the waived ones."""
        while self._unbooked:  # Only pins need this ledger, so most of a run goes without.
            when, entry = self._unbooked.pop()
            self.unwaived_uses.book(when, entry.puzzle, entry.waived)
        clashes = self._clashes(self.unwaived_uses, day, puzzle, self.rests)
        return (clash for clash in clashes if clash.rule not in waived)
