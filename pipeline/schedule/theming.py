"""Seating themed puzzles. A theme never stops a run: a day with no such puzzle keeps the title."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.themes import Theme
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Pin
from pipeline.schedule.alternatives import made_around
from pipeline.schedule.dealing import Links, Unwanted
from pipeline.schedule.pinning import waivers_needed
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import puzzles_for, stored_verdicts
from pipeline.schedule.themes import Chooser, Shared, needs_of, worded_needs


def exact_pin(seating: Seating, place: Place, puzzle: BasePuzzle, waived: Sequence[str]) -> Pin:
    """A pin for exactly this puzzle, with only those of the waivers that it may need."""
    pin = Pin(*place, KINDS[puzzle.kind].wish.exactly(puzzle))
    return replace(pin, waived=waivers_needed(seating, pin, puzzle, waived))


class Theming:
    def __init__(self, seating: Seating, days: Sequence[date]) -> None:
        """It covers the days of a theme's recorded puzzles too, so their words rest before them."""
        self.seating, self.days, books = seating, days, seating.books
        chosen = (pin.day for theme in books.themes for pin in theme.puzzles)
        self.themes = {
            day: theme
            for day in sorted({*days, *chosen} - seating.frozen)
            if day >= (days[0] if days else day)
            and (theme := books.theme_on(day, day in seating.redealt))
        }

    def _is_wanted(self, place: Place) -> bool:
        needs = needs_of(self.seating, self.themes[place[0]], place[0])
        return place not in self.seating.seated and any(
            s.name == place[1] for its in needs for s in its
        )

    def _seat(self, place: Place, puzzle: BasePuzzle, waived: tuple[str, ...]) -> None:
        seating = self.seating
        if self._is_wanted(place) and not any(seating.pin_clashes(place[0], puzzle, waived)):
            seating.seat(place, Entry(puzzle, waived=waived, themed=True))
            seating.reasons.setdefault(place, f'the theme "{self.themes[place[0]].title}"')

    def _keep_stored(self) -> None:
        seating = self.seating
        stored = {
            (day, slot): entry
            for day in self.themes.keys() & seating.stored.days.keys() - seating.redealt
            for slot, entry in seating.stored.days[day].entries.items()
            if entry.themed
        }
        for place, verdict in stored_verdicts(seating, stored):
            if not isinstance(verdict, str):
                self._seat(place, verdict, stored[place].waived)

    def _seat_recorded(self) -> None:
        """Seat the puzzles that the `theme` command chose, where they can still stand."""
        pins = [
            pin
            for day, theme in self.themes.items()
            for pin in theme.puzzles
            if pin.day == day and self._is_wanted(pin.at)
        ]
        for pin, found in puzzles_for(self.seating, pins):
            if isinstance(found, BasePuzzle):
                self._seat(pin.at, found, pin.waived)

    def _runs(self, days: Iterable[date]) -> list[tuple[Theme, list[date]]]:
        """Each theme with its days that lack a themed puzzle, a calendar year at a time."""
        lacking = (day for day in days if worded_needs(self.seating, self.themes[day], day))
        runs = groupby(lacking, lambda day: (self.themes[day], day.year))
        return [(theme, list(its)) for (theme, _), its in runs]

    def _seat_pairs(self, days: Sequence[date]) -> None:
        """Make each day's link the first of its theme's pairs that can stand there, if any can."""
        if not days:
            return
        seating, unwanted = self.seating, Unwanted(self.seating)
        links = Links(seating, (slot for day in days for slot in seating.slots_on(day).values()))
        for day in days:
            subjects = self.themes[day].subjects
            for slot, puzzle in (offer for each in subjects for offer in links.offers_of(each)):
                if slot in seating.slots_on(day).values() and not unwanted.clash(day, puzzle):
                    self._seat((day, slot.name), puzzle, ())

    def _choose(self, days: list[date], displaces: bool) -> None:
        """Choose and seat themed puzzles for these days.

        It first tries a few candidates made for all the themes at once, which is far quicker.
        """
        seating = self.seating
        self._seat_pairs([day for day in days if self.themes[day].pairs])
        if not (runs := self._runs(days)):
            return
        words = list(dict.fromkeys(word for theme, _ in runs for word in theme.words))
        needs = (its for t, run in runs for day in run for its in worded_needs(seating, t, day))
        slots = (slot for its in needs for slot in its)
        few, shared = made_around(seating, words, slots, is_thorough=False), Shared(seating)
        before = set(seating.seated)
        for theme, its in runs:
            for made in (few, None):
                for place, puzzle in Chooser(shared, theme, its, made, displaces).choose().items():
                    self._seat(place, puzzle, theme.allowed)
                    shared.displacer.note(place)
        self._drop_needless_waivers([place for place in seating.seated if place not in before])

    def _drop_needless_waivers(self, places: Sequence[Place]) -> None:
        seating = self.seating
        entries = {place: seating.seated[place] for place in places}
        for kind in KINDS:  # Checking them together is far quicker than one by one, below.
            if puzzles := [each.puzzle for each in entries.values() if each.puzzle.kind == kind]:
                seating.pool.check(puzzles)
        for place, entry in entries.items():
            needed = exact_pin(seating, place, entry.puzzle, entry.waived).waived
            seating.seated[place] = replace(entry, waived=needed)

    def seat_decided(self) -> None:
        """Seat the puzzles that themes have already, and choose some for newly themed days."""
        self._keep_stored()
        self._seat_recorded()
        seating, stored = self.seating, self.seating.stored.days
        days = (day for day in self.themes if day in stored and day not in seating.redealt)
        self._choose(
            [d for d in days if stored[d].title != seating.books.title_on(d)], displaces=True
        )

    def fill_gaps(self) -> None:
        """Choose themed puzzles for places that are empty anyway, displacing nothing."""
        seating = self.seating
        days = filter(self.themes.__contains__, self.days)
        empty = [d for d in days if any((d, s) not in seating.seated for s in seating.slots_on(d))]
        self._choose(empty, displaces=False)
