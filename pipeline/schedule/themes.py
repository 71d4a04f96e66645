"""Choosing and seating themed puzzles. A day with none keeps the title, and stops no run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, cached_property
from heapq import merge
from itertools import groupby, islice, takewhile, tee

import polars as pl

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.themes import Theme
from pipeline.io.errors import InputError, one_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Pin, Slot
from pipeline.kinds.rules import with_broken_rules
from pipeline.schedule.alternatives import Displacer, Made, Named, Option, made_around
from pipeline.schedule.dealing import Links, Unwanted
from pipeline.schedule.rests import Ledger
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import puzzles_for, stored_verdicts, waivers_needed
from pipeline.words.tiers import Word

WEIGHED = 60  # The options of a day and kind among which the least disturbing is taken.
NEARBY = timedelta(days=120)  # Fixed puzzles this near count toward the chosen ones' rests.
Chosen = dict[Place, BasePuzzle]


def needs_of(seating: Seating, theme: Theme, day: date) -> list[list[Slot]]:
    """The groups of the day's slots that each still need one themed puzzle.

    A group is all the slots of a kind. For a repeating theme, each grid slot is a group of its own.
    """

    def is_served(slot: Slot) -> bool:
        entry = seating.seated.get(place := (day, slot.name))
        return bool(entry and seating.is_fixed(place) and theme.has(entry.puzzle))

    groups = defaultdict(list)
    for slot in seating.slots_on(day).values():
        is_apart = theme.repeats and KINDS[slot.kind].is_planted
        groups[slot.name if is_apart else slot.kind].append(slot)
    wanted = groups.values() if theme.words or theme.pairs else ()
    return [slots for slots in wanted if not any(map(is_served, slots))]


def worded_needs(seating: Seating, theme: Theme, day: date) -> list[list[Slot]]:
    """The needs that the theme's words are to meet. One with pairs takes its ladders from those."""
    needs = needs_of(seating, theme, day) if theme.words else []
    return [slots for slots in needs if not theme.pairs or KINDS[slots[0].kind].is_planted]


class Shared:
    """The indexes and the cache of candidates that all choosers for one seating share."""

    def __init__(self, seating: Seating) -> None:
        self.seating, self.displacer, self.unwanted = seating, Displacer(seating), Unwanted(seating)
        self.made = cache(lambda words, slots: made_around(seating, words, slots))


class Chooser:
    """Chooses puzzles for some days of one theme. It prefers words early in the theme's list."""

    def __init__(
        self,
        shared: Shared,
        theme: Theme,
        days: Sequence[date],
        made: Made | None = None,
        displaces: bool = True,
    ) -> None:
        """Prepare to choose the theme's puzzles for these days.

        It makes candidates around the theme's words. If `made` has some ready, it makes none, and
        takes only those whose headwords are all theme words. Unless it `displaces`, it fills only
        empty places, and only with puzzles that break no rest of another scheduled puzzle.
        """
        self.shared, self.seating, self.displacer = shared, shared.seating, shared.displacer
        self.theme, self.waived, self.words = theme, theme.allowed, set(theme.words)
        self.made, self.displaces = made, displaces
        # A theme leads up to its last day, so that day has the first pick.
        self.days = [*days[-1:], *days[:-1]]
        self.needs = [
            (day, its) for day in self.days for its in worded_needs(self.seating, theme, day)
        ]
        self.slots = tuple(
            dict.fromkeys(s for day, its in self.needs for s in self._open(day, its))
        )
        self.options = cache(self._options)

    @cached_property
    def named(self) -> Named:
        made = self.made or self.shared.made(self.theme.words, self.slots)
        return Named(self.seating, made, self.theme.words, self.waived)

    @cached_property
    def earlier_uses(self) -> Counter[Word]:
        """How often a repeating theme has had each of its words in earlier years."""
        seated = self.seating.seated.items() if self.theme.repeats else ()
        puzzles = (e.puzzle for (day, _), e in seated if e.themed and day < self.days[0])
        return Counter(word for each in puzzles for word in each.headwords if word in self.words)

    @property
    def kinds(self) -> list[str]:
        return list(self.named.tables)

    def _options(self, slot: Slot) -> list[Option]:
        fewest = len(KINDS[slot.kind].wish.named_by) if self.made else 1
        options = takewhile(lambda o: -o.merit[0] >= fewest, self.named.options(slot, self.days[0]))
        return [o for o in options if not self.shared.unwanted.clash(self.days[0], o.puzzle)]

    def _open(self, day: date, slots: Sequence[Slot]) -> list[Slot]:
        """Those of the slots that the theme may take on this day."""
        seating = self.seating

        def is_open(place: Place) -> bool:
            if place not in seating.seated:
                return place not in seating.books.pins
            return self.displaces and not seating.is_fixed(place) and day not in seating.reissued

        return [slot for slot in slots if is_open((day, slot.name))]

    def _pick(
        self, day: date, slots: Sequence[Slot], chosen: Chosen, ledger: Ledger, most: int
    ) -> Option | None:
        """The best option with at most `most` theme words. It spares the day's link if it can."""
        seating = self.seating
        seated = (e.puzzle for s in seating.slots_on(day) if (e := seating.seated.get((day, s))))
        used = {word for puzzle in (*chosen.values(), *seated) for word in puzzle.headwords}
        allowed = (
            option
            for option in merge(*map(self.options, self._open(day, slots)), key=lambda o: o.merit)
            if -option.merit[0] <= most
            and all(
                c.rule in self.waived for c in ledger.clashes(day, option.puzzle, seating.rests)
            )
        )

        def cost(option: Option) -> tuple[int, ...]:
            again = len(used.intersection(option.puzzle.headwords))
            stale = sum(self.earlier_uses[word] for word in option.puzzle.headwords)
            named, listed = option.merit[:2]
            return again, named, stale, listed, not option.puzzle.link, len(option.displaces)

        sparing, unlinking = tee(allowed)
        linked = seating.linked_slots(day)
        for options in (
            (o for o in sparing if o.puzzle.link or o.slot.name not in linked),
            unlinking,
        ):
            possible = self.displacer.possible(day, options, self.waived)
            if weighed := list(
                islice((o for o in possible if self.displaces or not o.displaces), WEIGHED)
            ):
                return min(weighed, key=cost)
        return None

    def _fill(
        self, needs: Sequence[tuple[date, list[Slot]]], earlier: Chosen, doubles: int
    ) -> Chosen:
        """Add to `earlier` a puzzle for each need. At most `doubles` may use two theme words."""
        nearby = (place for place in self.seating.seated if abs(place[0] - self.days[0]) < NEARBY)
        chosen, ledger = dict(earlier), self.seating.fixed_uses(nearby)
        for day, slots in needs:
            if option := self._pick(day, slots, chosen, ledger, 2 if doubles else 1):
                doubles -= -option.merit[0] > 1
                chosen[day, option.slot.name] = option.puzzle
                ledger.book(day, option.puzzle)
        return chosen

    def choose(self) -> Chosen:
        """Choose a puzzle for as many needs as possible.

        Puzzles with two theme words are best, but must leave enough words for the other days.
        """
        chosen: Chosen = {}
        for name, kind in KINDS.items():
            needs = [
                (d, its) for d, its in self.needs if its[0].kind == name and self._open(d, its)
            ]
            most, best = len(needs) * (len(kind.wish.named_by) > 1), chosen
            for doubles in range(most, -1, -1) if needs else ():
                best = max(best, self._fill(needs, chosen, doubles), key=len)
                if len(best) == len(chosen) + len(needs):
                    break
            chosen = best
        return chosen

    def refuse_gaps(self, chosen: Chosen, unusable: Mapping[Word, str]) -> None:
        """Raise an error that names the first day that has not got a puzzle of each kind."""
        filled = {(day, puzzle.kind) for (day, _), puzzle in chosen.items()}
        for day in sorted(self.days):
            slots = self.seating.slots_on(day).values()
            for kind in dict.fromkeys(
                slot.kind for slot in slots if KINDS[slot.kind].wish.named_by
            ):
                its = [slot for slot in slots if slot.kind == kind]
                lacking = [s for d, group in self.needs for s in group if d == day and s in its]
                if (day, kind) not in filled and (len(lacking) == len(its) or not self.words):
                    raise InputError(self._gap(day, its, unusable))

    def _gap(self, day: date, slots: list[Slot], unusable: Mapping[Word, str]) -> str:
        kind = KINDS[slots[0].kind]
        if not self._open(day, slots):
            return (
                f"Every {kind.noun} of {day} is pinned, so the theme has no room there. "
                f"Nothing is changed. Take other days, or free that one with "
                f"`puzzles unpin {day} --lang {self.seating.edition.code}`."
            )
        reasons = {**unusable, **self.unfit([kind.name])}
        unfit = "".join(f"\n  {word} {why}" for word, why in sorted(reasons.items()))
        return (
            f"The theme has no {kind.noun} left for {day}. "
            f"Nothing is changed. Add words, or take fewer days.{unfit}"
        )

    def _why_not(self, word: Word, kind: str) -> str | None:
        """Why no puzzle of the kind can use the word; None if one can, and "" if none was made."""
        slots = [slot for slot in self.slots if slot.kind == kind]
        options = [o for slot in slots for o in self.options(slot) if word in o.puzzle.headwords]
        if options:
            if any(any(self.displacer.possible(day, options, self.waived)) for day in self.days):
                return None
            return "is resting near a released, pinned, themed or imported day, or is for practice"
        has_it = pl.any_horizontal(pl.col(KINDS[kind].wish.named_by) == word)
        tried = self.named.tables[kind].filter(has_it)
        verdicts = (
            each for slot in slots for each in with_broken_rules(self.named.rules(slot), tried)
        )
        if not (nearest := min(verdicts, key=lambda verdict: len(verdict[1]), default=None)):
            return ""
        if not nearest[1]:
            return "was turned down within a year, or a related edition has it"
        candidate, (rule, *_) = nearest
        complaint = rule.complaint.format_map(candidate)
        return f"makes no {KINDS[kind].noun}: {complaint} (rule {rule.name})"

    def unfit(self, kinds: Collection[str], skip: Collection[Word] = ()) -> dict[Word, str]:
        """The words that none of these kinds can use, and why."""
        found = {}
        for word in sorted(self.words.difference(skip)):
            if None not in (whys := [self._why_not(word, kind) for kind in kinds]):
                nouns = one_of(KINDS[kind].noun for kind in kinds)
                nothing = f"makes no fair {nouns} of the lengths and pars that the slots take"
                found[word] = "; ".join(filter(None, whys)) or nothing
        return found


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
