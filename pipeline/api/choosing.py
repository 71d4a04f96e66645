"""Choosing puzzles: finding alternatives, swapping days, and themes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from heapq import merge
from os import PathLike
from pathlib import Path

from pipeline.api.edits import put_pins, seated
from pipeline.api.found import remember
from pipeline.api.planning import Editing, carry_out, planned
from pipeline.api.results import Edit, Found, Puzzle, Themed
from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry
from pipeline.calendar.themes import MAX_WORDS, YEARLY, Theme
from pipeline.io.dates import dates
from pipeline.io.errors import InputError, suggest
from pipeline.io.text import label
from pipeline.kinds.base import Slot
from pipeline.kinds.rules import On, rules_of
from pipeline.schedule.alternatives import Displacer, Named, Option, best, made_around, next_in_line
from pipeline.schedule.pinning import bad_waiver
from pipeline.schedule.seating import Seating
from pipeline.schedule.slots import weeks_slots
from pipeline.schedule.themes import Chooser, Shared
from pipeline.schedule.theming import exact_pin
from pipeline.stages.runner import with_pools, with_words
from pipeline.stages.work import Work
from pipeline.words.lists import read_list
from pipeline.words.marks import spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Word

MAX_FOUND = 500
SHOWN_LETTERS = 40  # How much a message quotes of a line that is no word.
GRIDS_A_WORD = 3


def listed(work: Work, words: Sequence[str] | str | PathLike[str]) -> list[str]:
    """The words as given, or those of the file with that path, in its order."""
    if not isinstance(words, str | PathLike):
        return list(words)
    read = read_list(Path(words), work.edition.language.alphabet)
    return [*read.words["word"], *read.unusable.str.slice(0, SHOWN_LETTERS)]


def _spelt(work: Work, typed: Sequence[str]) -> tuple[list[Word], dict[str, str]]:
    """The typed words that the edition could hold, and what is wrong with each of the others."""
    if len(typed) > MAX_WORDS:
        raise InputError(f"{len(typed):,} words is over the limit of {MAX_WORDS}. Use fewer.")
    words, unusable = [], {}
    for each in typed:
        try:
            words.append(spelt(work.edition, each))
        except InputError:
            unusable[each] = "is not spelt in the edition's alphabet"
    return words, unusable


def _usable(work: Work, typed: Sequence[str]) -> tuple[list[Word], dict[str, str]]:
    """The familiar words among those typed, in order, and what is wrong with each of the others."""
    words, unusable = _spelt(work, typed)
    known = with_words(work).table("words")
    tiers = dict(known.filter(known["word"].is_in(words))["word", "tier"].rows())
    for word in words:
        if (tier := tiers.get(word)) not in FAMILIAR_TIERS:
            unusable[word] = (
                f"is {tier}, and only familiar words are shown" if tier else "is no word"
            )
    return [word for word in dict.fromkeys(words) if word not in unusable], unusable


def _check_waivers(work: Work, waived: Sequence[str]) -> None:
    slots = weeks_slots(work.edition) if waived else ()
    rules = (rule for slot in slots for rule in rules_of(slot, work.edition, On.CHOSEN))
    if text := bad_waiver(waived, rules):
        raise InputError(f"{text}.")


def _slots(seating: Seating, day: date | None, name: str) -> list[Slot]:
    slots = list(seating.slots_on(day).values()) if day else weeks_slots(seating.edition)
    if name and name not in (names := dict.fromkeys(slot.name for slot in slots)):
        raise InputError(f"{day or seating.edition.code} has no {name}. {suggest(name, names)}")
    return [slot for slot in slots if name in ("", slot.name)]


def _options(
    seating: Seating, day: date | None, slot: Slot, named: Named | None, linked: bool, limit: int
) -> Iterator[Option]:
    if named:
        return (option for option in named.options(slot, day) if option.puzzle.link or not linked)
    # Links are scarce, so unless asked for they are offered only to a day that has no other.
    has_one = not day or set(seating.linked_slots(day)) - {slot.name}
    return next_in_line(seating, slot, linked or (False if has_one else None), day, limit)


def find(
    work: Work,
    place: tuple[date | None, str],
    typed: Sequence[str] | None,
    linked: bool,
    waived: Sequence[str],
    limit: int,
    remembers: bool,
) -> list[Found]:
    if not 1 <= limit <= MAX_FOUND:
        raise InputError(f"The limit must lie between 1 and {MAX_FOUND}, not {limit}.")
    _check_waivers(work, waived)
    words, unusable = _usable(work, typed or ())
    if unusable and not words:
        raise InputError("; ".join(f"{word} {why}" for word, why in unusable.items()) + ".")
    day, seating = place[0], planned(with_pools(work)).seating
    slots = _slots(seating, *place)
    named = (
        None if typed is None else Named(seating, made_around(seating, words, slots), words, waived)
    )
    streams = [_options(seating, day, slot, named, linked, limit) for slot in slots]
    options = Displacer(seating).possible(day, merge(*streams, key=lambda each: each.merit), waived)
    found, shown = [], []
    for _, slot, puzzle, going in best(options, limit, GRIDS_A_WORD if len(words) == 1 else 1):
        pin = exact_pin(seating, (day or date.max, slot.name), puzzle, waived)
        displaces = tuple(Puzzle.of(*other, seating.seated[other]) for other in going)
        entry = Entry(puzzle, waived=pin.waived)
        found.append(Found.of(day, slot.name, entry, displaces=displaces))
        shown.append((puzzle.id, pin))
    if remembers:
        remember(work, shown)
    return found


def _refuse_released(work: Work, days: Sequence[date]) -> None:
    for day in filter(work.books.is_released, days):
        raise InputError(
            f"{day} is released. Take days after {work.books.released}, or pin a puzzle there and "
            "reissue the day."
        )


def _take_out(books: Books, day: date) -> None:
    """Take the day out of every theme and holiday that covers it."""
    while theme := books.theme_on(day):
        books.replace_theme(theme, theme.without(day, day))


def _swap_themes(books: Books, one: date, other: date) -> None:
    """Exchange the two days' themes. A repeating theme belongs to its dates, and stays."""
    moving = {
        day: theme for day in (one, other) if (theme := books.theme_on(day)) and not theme.repeats
    }
    for day in moving:
        _take_out(books, day)
    for day, theme in moving.items():
        target = other if day == one else one
        books.put_theme(replace(theme, first=target, last=target, puzzles=()))


def swap(edit: Editing, one: date, other: date, slot: str, waived: Sequence[str]) -> Edit:
    work, books = edit.work, edit.work.books
    if one == other:
        raise InputError(f"Both days are {one}. Name two different days.")
    _check_waivers(work, waived)
    _refuse_released(work, [*books.stretch(one, None), *books.stretch(other, None)])
    seating = planned(work).seating
    names, others = ([each.name for each in _slots(seating, day, slot)] for day in (one, other))
    if names != others:
        raise InputError(
            f"{one} and {other} have different slots. Swap one at a time, with --slot."
        )
    pins = []
    for source, target in ((one, other), (other, one)):
        for name in names:
            if refusal := seating.refused.get((source, name)):
                raise InputError(f"Nothing is swapped, since a pin there is in trouble.\n{refusal}")
            entry, old = seating.seated[source, name], books.pins.get((source, name))
            # A title follows a whole day, and otherwise stays with its date.
            titled = books.pins.get((target if slot else source, name))
            pin = exact_pin(seating, (target, name), entry.puzzle, [*entry.waived, *waived])
            reason = old.reason if old and old.reason else edit.reason
            pins.append(
                replace(pin, theme=entry.theme, title=titled.title if titled else "", reason=reason)
            )
    put_pins(edit, pins)
    if not slot:
        _swap_themes(books, one, other)
    facts = carry_out(edit, "swap", f"{one} {other} {slot}".strip())
    return Edit(puzzles=seated(work, (pin.at for pin in pins)), **facts)


def theme(
    edit: Editing,
    span: tuple[date, date],
    typed: Sequence[str],
    title: str,
    waived: Sequence[str],
    every_year: bool,
) -> Themed:
    work, books = edit.work, edit.work.books
    new = Theme(
        *span,
        label(title, "title"),
        waived=tuple(waived),
        reason=edit.reason,
        repeats=YEARLY if every_year else "",
    )
    if new.first < (first := books.calendar.first or edit.call.today):
        raise InputError(f"{new.first} is before the calendar's first date, {first}.")
    _check_waivers(work, waived)
    _refuse_released(work, new.days)
    # Draft the theme first: that adds its new words to the table, where marks and patterns apply.
    books.put_theme(trial := replace(new, words=tuple(_spelt(work, typed)[0])))
    words, unusable = _usable(work, typed)
    # Plan with the title alone, which takes the days from any holiday, to see what room there is.
    # The theme's row in the draft keeps its words known.
    books.themes[-1] = new
    seating, new = planned(work).seating, replace(new, words=tuple(words))
    books.themes[-1] = trial
    chooser = Chooser(Shared(seating), new, new.days)
    chooser.refuse_gaps(chosen := chooser.choose(), unusable)
    pins = (
        exact_pin(seating, place, puzzle, new.allowed) for place, puzzle in sorted(chosen.items())
    )
    books.replace_theme(trial, [replace(new, puzzles=tuple(pins))])
    facts = carry_out(edit, "theme", f"{new.first} to {new.last} {new.title}")
    entries = sorted(work.latest_plan.seating.seated.items(), key=lambda item: item[0])
    puzzles = seated(work, (at for at, e in entries if e.themed and new.first <= at[0] <= new.last))
    used = {word for puzzle in puzzles for word in puzzle.words}
    unused = unusable | chooser.unfit(chooser.kinds, skip=used)
    spare = tuple(word for word in words if word not in used and word not in unused)
    return Themed(puzzles=puzzles, unused=dict(sorted(unused.items())), spare=spare, **facts)


def untheme(edit: Editing, first: date, last: date, every_year: bool, title: str = "") -> Edit:
    """Take the days out of their themes, or only out of those with this title."""
    books = edit.work.books
    if last < first:
        raise InputError(f"{last} is before {first}. Give the earlier date first.")
    going: dict[date, str] = {}
    for day in dates(first, last):
        while (theme := books.theme_on(day)) and title in ("", theme.title):
            books.replace_theme(
                theme, () if every_year and theme.repeats else theme.without(day, day)
            )
            going.setdefault(day, theme.title)
    if not going:
        raise InputError(f"No {books.edition.code} day from {first} to {last} has a theme.")
    subject = f"{first} to {last} {going[min(going)]}"
    return Edit(**carry_out(edit, "untheme", subject, aimed_at=going, reaches_heirs=True))
