"""The commands that give days a theme, and take it away."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Unpack

from pipeline.api.call import Call, Commands, How
from pipeline.api.choices import (
    WordsOrFile,
    checked_waivers,
    refuse_unopen,
    typed_words,
    usable_words,
)
from pipeline.api.planning import carry_out, plan
from pipeline.api.results import Edit, Themed
from pipeline.calendar.themes import YEARLY, Theme
from pipeline.io.dates import dates
from pipeline.io.errors import InputError
from pipeline.io.text import label
from pipeline.schedule.themes import Chooser, Shared, exact_pin


def _themed(call: Call, code: str, subject: str, days: Sequence[date]) -> Edit:
    return carry_out(
        call, code, "theme", subject, shows=lambda at, its: its.themed and at[0] in days
    )


class Themes(Commands):
    def theme(
        self,
        first: date,
        last: date,
        *,
        words: WordsOrFile,
        title: str,
        waive: Sequence[str] = (),
        every_year: bool = False,
        **how: Unpack[How],
    ) -> Themed:
        """Give each day a ladder and a grid from the words, and the title."""
        with self._editing(**how) as (call, books):
            waived, repeats = checked_waivers(books.edition, waive), YEARLY if every_year else ""
            new = Theme(first, last, label(title, "title"), (), waived, call.reason, (), repeats)
            refuse_unopen(books, new.days)
            # Draft the theme first: that adds its new words to the table, where marks apply.
            books.put_theme(
                trial := replace(new, words=tuple(typed_words(books.edition, words)[0]))
            )
            usable, unusable = usable_words(call.tables(self.code), words)
            # Plan with the title alone, which takes the days from any holiday, to see what room
            # there is. The theme's row in the draft keeps its words known.
            books.themes[-1] = new
            seating, new = plan(call, self.code).seating, replace(new, words=tuple(usable))
            books.themes[-1] = trial
            chooser = Chooser(Shared(seating), new, new.days)
            chooser.refuse_gaps(chosen := chooser.choose(), unusable)
            pins = (exact_pin(seating, at, chosen[at], new.allowed) for at in sorted(chosen))
            books.replace_theme(trial, [replace(new, puzzles=tuple(pins))])
            edit = _themed(call, self.code, f"{first} to {last} {new.title}", new.days)
            used = {word for puzzle in edit.puzzles for word in puzzle.words}
            unused = dict(sorted((unusable | chooser.unfit(chooser.kinds, skip=used)).items()))
            spare = tuple(word for word in usable if word not in used and word not in unused)
            return Themed(**vars(edit), unused=unused, spare=spare)

    def retheme(self, day: date, *, words: WordsOrFile, title: str, **how: Unpack[How]) -> Themed:
        """Change the title and words of the day's theme or holiday. It keeps its dates."""
        with self._editing(**how) as (call, books):
            refuse_unopen(books, [day])
            if not (old := books.theme_on(day)):
                raise InputError(f"{day} has no theme. `puzzles theme` gives it one.")
            wanted = tuple(typed_words(books.edition, words)[0])
            kept = tuple(pin for pin in old.puzzles if set(pin.wish.headwords) & set(wanted))
            new = replace(old, title=label(title, "title"), words=wanted, puzzles=kept)
            # A holiday's released days keep their title, so the new one passes over them.
            past = books.calendar.first or day, books.released
            books.replace_theme(old, new.without(*past) if new.repeats else [new])
            unused = usable_words(call.tables(self.code), words)[1]
            edit = _themed(call, self.code, f"{day} {new.title}", [day])
            return Themed(**vars(edit), unused=unused, spare=())

    def untheme(
        self, first: date, last: date | None = None, *, every_year: bool = False, **how: Unpack[How]
    ) -> Edit:
        """Take the days out of their themes. With `every_year`, a repeating one goes for good."""
        if (last := last or first) < first:
            raise InputError(f"{last} is before {first}. Give the earlier date first.")
        with self._editing(**how) as (call, books):
            going: dict[date, str] = {}
            for day in dates(first, last):
                while theme := books.theme_on(day):
                    is_for_good = every_year and theme.repeats
                    books.replace_theme(theme, () if is_for_good else theme.without(day, day))
                    going.setdefault(day, theme.title)
            if not going:
                raise InputError(f"No {self.code} day from {first} to {last} has a theme.")
            subject = f"{first} to {last} {going[min(going)]}"
            return carry_out(call, self.code, "untheme", subject, aimed_at=going)
