"""The puzzles that have a place so far, and what keeps another from taking one."""

from collections.abc import Callable, Collection, Iterator
from datetime import date
from functools import cache

from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry, Place, Rests
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Record, Slot
from pipeline.kinds.maker import Maker
from pipeline.schedule.rests import Clash, Ledger, rests_of
from pipeline.schedule.slots import configured_slots, slots_as_filled

Makers = Callable[[str], Maker]  # By kind. They load the compiler, so they are made on demand.


class Seating:
    """At first it holds the released days, bar those that are being reissued."""

    def __init__(self, books: Books, makers: Makers, reissued: Collection[date] = ()) -> None:
        self.books, self.makers, self.reissued = books, makers, reissued
        self.edition, self.stored = books.edition, books.calendar
        self.rests = rests_of(self.edition.rules.rests)
        self.frozen = {day for day in self.stored.days if books.is_released(day)} - set(reissued)
        self.slots_on = cache(self._slots_on)
        self.seated: dict[Place, Entry] = {}
        self.reasons: dict[Place, str] = {}  # Why the stored puzzle lost its place.
        # A waiver excuses a pin from other pins, whichever came first, but not others from it.
        self.all_uses, self.unwaived_uses = Ledger(), Ledger()
        self._configured = configured_slots(self.edition)
        self._unbooked: list[tuple[date, Entry]] = []
        for day, slot, entry in self.stored.entries():
            if day in self.frozen:
                self.seat((day, slot), entry)

    def _slots_on(self, day: date) -> dict[str, Slot]:
        if self.books.is_released(day):
            return slots_as_filled(self.edition, self.stored.days[day])
        return self._configured

    def puzzle(self, slot: Slot, candidate: Record) -> Puzzle:
        return KINDS[slot.kind].puzzle.from_record(self.edition.code, candidate)

    def seat(self, place: Place, entry: Entry) -> None:
        self.seated[place] = entry
        self.all_uses.book(place[0], entry.puzzle)
        self._unbooked.append((place[0], entry))

    def _rests_on(self, day: date) -> list[Rests]:
        if day not in self.reissued:
            return [self.rests]
        # The days around it keep the rules that they were released under.
        kept = {str(other.terms.rests): other.terms.rests for other in self.stored.days.values()}
        return [self.rests, *kept.values()]

    def clash(self, day: date, puzzle: Puzzle) -> Clash | None:
        """The first rule that keeps an unpinned puzzle from this day."""
        for rests in self._rests_on(day):
            for clash in self.all_uses.clashes(day, puzzle, rests):
                return clash
        return None

    def pin_clashes(self, day: date, puzzle: Puzzle, waived: Collection[str]) -> Iterator[Clash]:
        """All that keeps a pinned puzzle from this day."""
        while self._unbooked:  # Only pins need this ledger, so most of a run goes without.
            when, entry = self._unbooked.pop()
            self.unwaived_uses.book(when, entry.puzzle, entry.waived)
        for rests in self._rests_on(day):
            clashes = self.unwaived_uses.clashes(day, puzzle, rests)
            yield from (clash for clash in clashes if clash.rule not in waived)
