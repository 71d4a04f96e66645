"""Seating the puzzles of themes. A theme never stops a run: where it has none, the title stays."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.themes import Theme
from pipeline.kinds import KINDS, kind_of_slot
from pipeline.kinds.base import Pin, Puzzle
from pipeline.schedule.pinning import waivers_needed
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import puzzles_for, stored_verdicts
from pipeline.schedule.themes import Chooser, has_themed


def exact_pin(seating: Seating, place: Place, puzzle: Puzzle, waived: Sequence[str]) -> Pin:
    """The pin of this very puzzle, with those of the waivers that it may need."""
    pin = Pin(*place, KINDS[puzzle.kind].wish.exactly(puzzle))
    return replace(pin, waived=waivers_needed(seating, pin, puzzle, waived))


def _seat(seating: Seating, theme: Theme, place: Place, entry: Entry) -> None:
    """Seat the puzzle, unless the place is taken or the day has its themed one of that kind."""
    if place not in seating.seated and not has_themed(seating, theme, place[0], entry.puzzle.kind):
        seating.seat(place, Entry(entry.puzzle, waived=entry.waived, themed=True))
        seating.reasons[place] = f'the theme "{theme.title}"'


def _keep_themed(seating: Seating, themes: dict[date, Theme], redealt: Collection[date]) -> None:
    stored = {
        (day, slot): entry
        for day in themes.keys() & seating.stored.days.keys() - set(redealt)
        for slot, entry in seating.stored.days[day].entries.items()
        if entry.themed
    }
    for (day, slot), verdict in stored_verdicts(seating, stored):
        entry = stored[day, slot]
        if not isinstance(verdict, str) and not any(
            seating.pin_clashes(day, verdict, entry.waived)
        ):
            _seat(seating, themes[day], (day, slot), replace(entry, puzzle=verdict))


def _seat_chosen(seating: Seating, themes: dict[date, Theme]) -> None:
    """Seat the puzzles that the `theme` command chose, where they can still stand."""
    pins = [
        pin
        for day, theme in sorted(themes.items())
        for pin in theme.puzzles
        if pin.day == day
        and pin.at not in seating.seated
        and not has_themed(seating, theme, day, kind_of_slot(pin.slot).name)
    ]
    for pin, found in puzzles_for(seating, pins):
        if isinstance(found, Puzzle):
            _seat(seating, themes[pin.day], pin.at, Entry(found, waived=pin.waived))


def _is_due(seating: Seating, day: date, redealt: Collection[date]) -> bool:
    """Whether to look for themed puzzles: the day is new to its theme, or has just lost one."""
    if not (old := seating.stored.days.get(day)) or day in redealt:
        return True
    had = (slot for slot, entry in old.entries.items() if entry.themed)
    now = (seating.seated.get((day, slot)) for slot in had)
    return old.title != seating.titles.get(day) or not all(each and each.themed for each in now)


def seat_themes(seating: Seating, days: Collection[date], redealt: Collection[date]) -> None:
    """Keep the themed puzzles that are valid, and choose others for those of `days` that lack."""
    first = min(days, default=date.min)
    themes = {
        day: theme
        for day, theme in seating.themes.items()
        if day >= first and day not in seating.frozen
    }
    _keep_themed(seating, themes, redealt)
    _seat_chosen(seating, themes)
    due = sorted(day for day in themes.keys() & days if _is_due(seating, day, redealt))
    for theme in dict.fromkeys(themes[day] for day in due):
        chooser = Chooser(seating, theme, [day for day in due if themes[day] is theme])
        for place, puzzle in chooser.choose().items():
            waived = exact_pin(seating, place, puzzle, theme.waived).waived
            if not any(seating.pin_clashes(place[0], puzzle, waived)):
                _seat(seating, theme, place, Entry(puzzle, waived=waived))
