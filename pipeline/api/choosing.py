"""Choosing puzzles: finding alternatives, swapping days, and themes. All end in ordinary pins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from heapq import merge

from pipeline.api.edits import conclude, foresee, pinned, unpin
from pipeline.api.found import remember
from pipeline.api.results import Edit, Found, Puzzle, Themed
from pipeline.calendar.days import Entry, Place
from pipeline.calendar.decisions import remove_pins
from pipeline.io.dates import dates
from pipeline.io.errors import InputError, suggest
from pipeline.io.text import label
from pipeline.kinds import KINDS, base
from pipeline.kinds.base import Pin, Slot
from pipeline.kinds.rules import On, rules_of
from pipeline.schedule.alternatives import Named, Option, Room, best, from_pool
from pipeline.schedule.pinning import bad_waiver, waivers_needed
from pipeline.schedule.seating import Seating
from pipeline.schedule.slots import weeks_slots
from pipeline.schedule.themes import Theme
from pipeline.stages.work import Work
from pipeline.words.marks import spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Word

MAX_FOUND, MAX_WORDS, MAX_THEME_DAYS = 500, 300, 62
GRIDS_A_WORD = 3


def _usable(work: Work, typed: Sequence[str]) -> tuple[list[Word], dict[str, str]]:
    """The familiar words among those typed, and what is wrong with each of the others."""
    if len(typed) > MAX_WORDS:
        raise InputError(f"{len(typed):,} words is over the limit of {MAX_WORDS}. Use fewer.")
    words, unusable = [], {}
    for each in typed:
        try:
            words.append(spelt(work.edition, each))
        except InputError:
            unusable[each] = "is not spelt in the edition's alphabet"
    known = work.table("words")
    tiers = dict(known.filter(known["word"].is_in(words))["word", "tier"].rows())
    for word in words:
        if (tier := tiers.get(word)) not in FAMILIAR_TIERS:
            unusable[word] = (
                f"is {tier}, and only familiar words are shown" if tier else "is no word"
            )
    return sorted(set(words) - set(unusable)), unusable


def _check_waivers(work: Work, waived: Sequence[str]) -> None:
    slots = weeks_slots(work.edition) if waived else ()
    rules = (rule for slot in slots for rule in rules_of(slot, work.edition, On.CHOSEN))
    if text := bad_waiver(waived, rules):
        raise InputError(f"{text}.")


def _exact_pin(seating: Seating, place: Place, puzzle: base.Puzzle, waived: Sequence[str]) -> Pin:
    pin = Pin(*place, KINDS[puzzle.kind].wish.exactly(puzzle))
    return replace(pin, waived=waivers_needed(seating, pin, puzzle, waived))


def _slots(seating: Seating, day: date | None, name: str) -> list[Slot]:
    slots = list(seating.slots_on(day).values()) if day else weeks_slots(seating.edition)
    if name and name not in (names := dict.fromkeys(slot.name for slot in slots)):
        raise InputError(f"{day or seating.edition.code} has no {name}. {suggest(name, names)}")
    return [slot for slot in slots if name in ("", slot.name)]


def _options(
    work: Work, seating: Seating, day: date | None, slot: Slot, named: Named | None, linked: bool
) -> Iterator[Option]:
    if named:
        return (option for option in named.options(slot, day) if option.puzzle.link or not linked)
    # Links are scarce, so unasked they are offered only to a day that has no other.
    has_one = not day or set(seating.linked_slots(day)) - {slot.name}
    return from_pool(seating, slot, work.table, linked or (False if has_one else None), day)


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
    day, seating = place[0], foresee(work).seating
    slots = _slots(seating, *place)
    named = None if typed is None else Named(seating, words, slots, waived)
    streams = [_options(work, seating, day, slot, named, linked) for slot in slots]
    options = Room(seating).possible(day, merge(*streams, key=lambda each: each.merit), waived)
    found, shown = [], []
    for _, slot, puzzle, going in best(options, limit, GRIDS_A_WORD if len(words) == 1 else 1):
        pin = _exact_pin(seating, (day or date.max, slot.name), puzzle, waived)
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


def swap(work: Work, one: date, other: date, slot: str, waived: Sequence[str], reason: str) -> Edit:
    books, seating = work.books, foresee(work).seating
    if one == other:
        raise InputError(f"Both days are {one}. Name two different days.")
    _check_waivers(work, waived)
    _refuse_released(work, [*books.stretch(one, None), *books.stretch(other, None)])
    names, others = ([each.name for each in _slots(seating, day, slot)] for day in (one, other))
    if names != others:
        raise InputError(
            f"{one} and {other} have different slots. Swap one at a time, with --slot."
        )
    pins = []
    for source, target in ((one, other), (other, one)):
        for name in names:
            if not (entry := seating.seated.get((source, name))):
                raise InputError(
                    f"{name} of {source} waits to be replaced. Run `puzzles run` first."
                )
            # A title follows a whole day, and otherwise stays with its date.
            titled = books.pins.get((target if slot else source, name))
            pin = _exact_pin(seating, (target, name), entry.puzzle, [*entry.waived, *waived])
            pins.append(replace(pin, theme=entry.theme, title=titled.title if titled else ""))
    forecast, puzzles = pinned(work, pins, reason)
    subject = f"{one} {other} {slot}".strip()
    return Edit(puzzles=puzzles, **conclude(forecast, "swap", subject, reason))


def _stretch(first: date, last: date) -> list[date]:
    if not 0 <= (last - first).days < MAX_THEME_DAYS:
        raise InputError(f"A theme takes 1 to {MAX_THEME_DAYS} days, with the earlier date first.")
    return list(dates(first, last))


def _titled_pins(work: Work, days: Sequence[date]) -> list[Pin]:
    return [pin for pin in work.books.pins.values() if pin.title and pin.day in days]


def theme(
    work: Work,
    span: tuple[date, date],
    typed: Sequence[str],
    title: str,
    waived: Sequence[str],
    reason: str,
) -> Themed:
    days, (words, unusable) = _stretch(*span), _usable(work, typed)
    if not (title := label(title, "title")):
        raise InputError("A theme needs a title.")
    _check_waivers(work, waived)
    _refuse_released(work, days)
    remove_pins(work.edition, _titled_pins(work, days))  # An earlier theme of these days gives way.
    forecast = foresee(work)
    work, seating = forecast.work, forecast.seating
    chooser = Theme(seating, days, words, waived)
    chosen = chooser.choose(unusable)
    pins = [_exact_pin(seating, place, puzzle, waived) for place, puzzle in sorted(chosen.items())]
    untitled = set(days) - {pin.day for pin in pins}  # Their own pins are in the theme already.
    pins += [replace(pin, place="") for pin in work.books.pins.values() if pin.day in untitled]
    forecast, puzzles = pinned(work, [replace(pin, title=title) for pin in pins], reason)
    used = {word for puzzle in puzzles for word in puzzle.words}
    unused = unusable | chooser.unfit(chooser.kinds, skip=used)
    return Themed(
        puzzles=puzzles,
        unused=dict(sorted(unused.items())),
        spare=tuple(word for word in words if word not in used and word not in unused),
        **conclude(forecast, "theme", f"{days[0]} to {days[-1]} {title}", reason),
    )


def untheme(work: Work, first: date, last: date, reason: str) -> Edit:
    if not (going := _titled_pins(work, _stretch(first, last))):
        raise InputError(f"No {work.edition.code} day from {first} to {last} has a theme's pins.")
    return unpin(work, going, reason, "untheme", f"{first} to {last} {going[0].title}")
