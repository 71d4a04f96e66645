"""The calendar in memory: every scheduled day, with all that its pack needs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date

from pipeline.puzzle import Lexicons, Puzzle
from pipeline.schedule.rests import Clash, Ledger, Rests
from pipeline.words.lexicon import Lexicon


@dataclass(frozen=True)
class Entry:
    """A puzzle in its slot."""

    puzzle: Puzzle
    pinned: bool = False
    theme: str = ""
    waived: tuple[str, ...] = ()


@dataclass(frozen=True)
class Day:
    entries: dict[str, Entry]  # By slot, in the order of the pack.
    lexicons: Lexicons
    rests: Rests  # The rules that it was scheduled under, so that a change cannot condemn it.
    revision: int = 1


@dataclass
class Calendar:
    language: str
    days: dict[date, Day] = field(default_factory=dict)  # In order, with no gap.
    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    # An editor's own lines, by what they stand above: a date and a slot, or "" for the top.
    comments: dict[str, list[str]] = field(default_factory=dict)

    @property
    def first(self) -> date | None:
        return next(iter(self.days), None)

    @property
    def last(self) -> date | None:
        return next(reversed(self.days), None)

    def entry(self, day: date, slot: str) -> Entry | None:
        return self.days[day].entries.get(slot) if day in self.days else None

    def entries(self) -> Iterator[tuple[date, str, Entry]]:
        for when, day in self.days.items():
            for slot, entry in day.entries.items():
                yield when, slot, entry

    def first_clash(self, vetoed: Collection[str]) -> tuple[date, str, Clash] | None:
        """The first entry that breaks a variety rule. A vetoed one is on its way out anyway."""
        ledger = Ledger()
        for when, slot, entry in self.entries():
            if entry.puzzle.id not in vetoed:
                if clash := ledger.clash(when, entry.puzzle, self.days[when].rests, entry.waived):
                    return when, slot, clash
                ledger.book(when, entry.puzzle, entry.waived)
        return None
