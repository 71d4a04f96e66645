"""All that is on record for one edition, as of one day."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from pipeline.calendar.approvals import Approval, fingerprint, read_approvals
from pipeline.calendar.days import Calendar, Place
from pipeline.calendar.decisions import read_pins, read_vetoes
from pipeline.calendar.file import RESTORE, calendar_path, load_calendar
from pipeline.calendar.history import Event, read_history
from pipeline.calendar.imported import Past, read_past
from pipeline.calendar.practice import Exercise, read_practice
from pipeline.calendar.releases import Release, read_releases
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.kinds.base import Pin

RELEASED_AHEAD = timedelta(days=2)  # Far enough to cover every time zone.


@dataclass(frozen=True)
class Books:
    """Each file is read when it is first needed, so a fault in one does not bar mending it."""

    edition: EditionConfig
    clock: date

    @cached_property
    def calendar(self) -> Calendar:
        return load_calendar(self.edition)

    @cached_property
    def pins(self) -> dict[Place, Pin]:
        return read_pins(self.edition)

    @cached_property
    def vetoes(self) -> dict[str, str]:
        return read_vetoes(self.edition)

    @cached_property
    def titles(self) -> dict[date, str]:
        return {pin.day: pin.title for pin in self.pins.values() if pin.title}

    @cached_property
    def imported(self) -> list[Past]:
        return read_past(self.edition)

    @cached_property
    def practice(self) -> list[Exercise]:
        return read_practice(self.edition)

    @cached_property
    def approvals(self) -> dict[date, Approval]:
        """Those that still hold."""
        days = self.calendar.days
        return {
            each.day: each
            for each in read_approvals(self.edition)
            if each.day in days and each.content == fingerprint(days[each.day])
        }

    @cached_property
    def releases(self) -> set[Release]:
        return read_releases(self.edition)

    @cached_property
    def history(self) -> list[Event]:
        return read_history(self.edition)

    @cached_property
    def recorded(self) -> date | None:
        """The last day known to be released. Under format 1, only a reissue shows that."""
        reissued = (when for when, day in self.calendar.days.items() if day.revision > 1)
        return max([*(release.day for release in self.releases), *reissued], default=None)

    @cached_property
    def released(self) -> date:
        """The last date that may not change. It never moves back, though the clock may."""
        return max(self.clock + RELEASED_AHEAD, self.recorded or date.min)

    @property
    def today(self) -> date:
        return self.released - RELEASED_AHEAD

    def is_released(self, day: date) -> bool:
        return day <= self.released and day in self.calendar.days

    def stretch(self, first: date, last: date | None) -> list[date]:
        """The scheduled days from the first to the last, or the first alone. Never none."""
        days, code = self.calendar.days, self.edition.code
        if last and last < first:
            raise InputError(f"{last} is before {first}. Give the earlier date first.")
        if found := [day for day in days if first <= day <= (last or first)]:
            return found
        if not days:
            raise InputError(f"Nothing is scheduled in {code} yet. Run `puzzles run` first.")
        reach = f"{self.calendar.first} to {self.calendar.last}"
        raise InputError(f"{first} is not in the {code} calendar, which runs from {reach}.")

    def refuse_repeats(self) -> None:
        """A clean merge can put a puzzle on two days. A vetoed one is on its way out anyway."""
        first_seen: dict[str, date] = {}
        for day, _, entry in self.calendar.entries():
            puzzle = entry.puzzle
            if puzzle.id in first_seen and puzzle.id not in self.vetoes:
                raise InputError(
                    f"{shown(calendar_path(self.edition))}: {puzzle} stands on "
                    f"{first_seen[puzzle.id]} and on {day}, and no puzzle comes twice. Run "
                    f"`puzzles veto {puzzle.id}`, then run again. Or: {RESTORE}"
                )
            first_seen[puzzle.id] = day
