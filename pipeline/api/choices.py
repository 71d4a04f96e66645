"""The commands that choose puzzles: veto, find, pin, swap and import."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from heapq import merge
from os import PathLike
from pathlib import Path
from typing import Unpack

from pipeline.api.call import Call, Commands, How
from pipeline.api.notices import import_notices, notice
from pipeline.api.planning import carry_out, plan, refuse_broken_pins, seated
from pipeline.api.results import Edit, Found, Imported, Notice, Puzzle
from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry, Place
from pipeline.calendar.decisions import parse_id, read_archive
from pipeline.calendar.pins import parse_pin, parse_waivers, pin_cells, pin_needs
from pipeline.calendar.themes import MAX_WORDS
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError, suggest
from pipeline.io.files import shown, write_whole
from pipeline.io.sheets import Row
from pipeline.io.text import label
from pipeline.kinds import KINDS, kind_of_slot, rules_of, slot_named, weeks_slots
from pipeline.kinds.base import Pin, Slot, Wish
from pipeline.kinds.grids import GRIDS
from pipeline.kinds.grids.puzzle import Planting, parse_size_slot
from pipeline.kinds.ladders import LADDERS
from pipeline.kinds.ladders.puzzle import Ends, parse_ends
from pipeline.kinds.rules import On
from pipeline.schedule.alternatives import Displacer, Named, Option, best, made_around, next_in_line
from pipeline.schedule.planner import Request
from pipeline.schedule.pool import Pool
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import bad_waiver
from pipeline.schedule.themes import exact_pin
from pipeline.stages.tables import Tables
from pipeline.words.lists import read_list
from pipeline.words.marks import spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Word

WordsOrFile = Sequence[str] | str | PathLike[str]  # The words, or the path of a file with them.

MAX_FOUND, REMEMBERED = 500, 2000
SHOWN_LETTERS = 40  # How much a message quotes of a line that is no word.
GRIDS_A_WORD = 3


def typed_words(edition: EditionConfig, words: WordsOrFile) -> tuple[list[Word], dict[str, str]]:
    """The given words that the edition could hold, and what is wrong with each of the others."""
    if isinstance(words, str | PathLike):
        read = read_list(Path(words), edition.language.alphabet)
        words = [*read.words["word"], *read.unusable.str.slice(0, SHOWN_LETTERS)]
    if len(words) > MAX_WORDS:
        raise InputError(f"{len(words):,} words is over the limit of {MAX_WORDS}. Use fewer.")
    spellable, unusable = [], {}
    for each in words:
        try:
            spellable.append(spelt(edition, each))
        except InputError:
            unusable[each] = "is not spelt in the edition's alphabet"
    return spellable, unusable


def usable_words(tables: Tables, typed: WordsOrFile) -> tuple[list[Word], dict[str, str]]:
    """The familiar words among those given, in order, and what is wrong with each of the others."""
    (words, unusable), known = typed_words(tables.edition, typed), tables.words
    tiers = dict(known.filter(known["word"].is_in(words))["word", "tier"].rows())
    for word in words:
        if (tier := tiers.get(word)) not in FAMILIAR_TIERS:
            unusable[word] = (
                f"is {tier}, and only familiar words are shown" if tier else "is no word"
            )
    return [word for word in dict.fromkeys(words) if word not in unusable], unusable


def checked_waivers(edition: EditionConfig, typed: Sequence[str]) -> tuple[str, ...]:
    slots = weeks_slots(edition.rules) if (waived := parse_waivers(typed)) else ()
    rules = (rule for slot in slots for rule in rules_of(slot, edition, On.CHOSEN))
    if text := bad_waiver(waived, rules):
        raise InputError(f"{text}.")
    return waived


def refuse_unopen(books: Books, days: Sequence[date], may_be_released: bool = False) -> None:
    """Refuse days before the calendar's first, and released ones."""
    if min(days) < (first := books.calendar.first or books.clock):
        raise InputError(f"{min(days)} is before the calendar's first date, {first}.")
    if not may_be_released and (released := list(filter(books.is_released, days))):
        raise InputError(
            f"{released[0]} is released. Take days after {books.released}, or pin a puzzle there "
            "and reissue the day."
        )


def scheduled(books: Books, wanted: str) -> list[Puzzle]:
    """The puzzle with this id, on its day or in the practice set."""
    return [Puzzle.of(*place) for place in books.places_of(wanted)]


def _named(pins: Iterable[Pin]) -> str:
    return ", ".join(f"{pin.day} {pin.slot} {pin.wish}" for pin in pins)


def _slots(seating: Seating, day: date | None, name: str) -> list[Slot]:
    slots = list(seating.slots_on(day).values()) if day else weeks_slots(seating.edition.rules)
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


def _found_path(books: Books) -> Path:
    return books.folders.output / "found" / f"{books.code}.json"


def _remembered(books: Books) -> dict[str, dict[str, str]]:
    """By id, the cells of a pin for each puzzle that `find` has shown."""
    try:
        return dict(json.loads(_found_path(books).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _remember(books: Books, pins: dict[str, Pin]) -> None:
    """Save a pin for each id that `find` shows, since some of its puzzles are in no table."""
    new = {id_: pin_cells(replace(pin, day=books.clock)) for id_, pin in pins.items()}
    older = [item for item in _remembered(books).items() if item[0] not in new]
    content = json.dumps(dict([*older[-REMEMBERED:], *new.items()])).encode()
    write_whole(_found_path(books), content, scratch=_found_path(books).parent)


def place_of(books: Books, pool: Pool, id: str, advice: str) -> tuple[date | None, str, Entry]:
    """The scheduled, practice or pooled puzzle with this id. Its slot is "" if it fits none."""
    if places := books.places_of(id):
        return places[0]
    for kind in (name for name, kind in KINDS.items() if not kind.is_planted):
        for row in pool.table(kind).filter(id=id).rows(named=True):
            return None, next(iter(row["slots"]), ""), Entry(pool.puzzle(kind, row))
    raise InputError(f"No {books.code} puzzle has the id {id}. {advice}.")


def _pin_of_id(books: Books, tables: Tables, typed: str, day: date, slot: str) -> Pin:
    """The pin of exactly this puzzle, in its own slot unless one is given."""
    if (cells := _remembered(books).get(wanted := parse_id(typed), {})).get("date"):
        pin = parse_pin(books.edition, Row(_found_path(books), range(0), cells))
        own, wish, waived = pin.slot, pin.wish, pin.waived
    else:
        _, own, entry = place_of(books, Pool(tables), wanted, "Copy one from `puzzles find`")
        wish, waived = KINDS[entry.puzzle.kind].wish.exactly(entry.puzzle), entry.waived
    if not (slot := slot or own):
        raise InputError(f"{wanted} fits no slot as it is. Name one with --slot.")
    if not isinstance(wish, (kind := kind_of_slot(slot)).wish):
        raise InputError(f"{wanted} is no {kind.noun}, so it cannot fill {slot}.")
    return Pin(day, slot, wish, waived=waived)


def _wish_of(
    edition: EditionConfig, slot: str, ends: Sequence[str], word: str, rows: Sequence[str]
) -> Wish:
    """The wish for a ladder's ends or a planted word, whichever the slot takes."""
    kind = slot and kind_of_slot(slot)
    if kind == LADDERS and any(ends) and not (word or rows):
        return Ends(*parse_ends(edition, *ends))
    if kind == GRIDS and word and not any(ends):
        size, _ = parse_size_slot(slot.partition("-")[2])
        return Planting.of(edition, word, size, "/".join(rows))
    raise InputError(pin_needs())


def _swap_themes(books: Books, one: date, other: date) -> None:
    """Exchange the two days' themes. A repeating theme belongs to its dates, and stays."""
    moving = {
        day: theme for day in (one, other) if (theme := books.theme_on(day)) and not theme.repeats
    }
    for day in moving:
        while theme := books.theme_on(day):  # A holiday may lie under the theme.
            books.replace_theme(theme, theme.without(day, day))
    for day, theme in moving.items():
        target = other if day == one else one
        books.put_theme(replace(theme, first=target, last=target, puzzles=()))


def _moved(
    call: Call,
    seating: Seating,
    place: Place,
    target: date,
    waived: Sequence[str],
    takes_title: bool,
) -> Pin:
    """The pin that moves a place's puzzle to the same slot of another day."""
    if refusal := seating.refused.get(place):
        raise InputError(f"Nothing is swapped, since a pin there is in trouble.\n{refusal}")
    entry, old = seating.seated[place], seating.books.pins.get(place)
    titled = old if takes_title else seating.books.pins.get((target, place[1]))
    pin = exact_pin(seating, (target, place[1]), entry.puzzle, [*entry.waived, *waived])
    reason = old.reason if old and old.reason else call.reason
    return replace(pin, theme=entry.theme, title=titled.title if titled else "", reason=reason)


def _swap_notices(books: Books, one: date, other: date, is_whole: bool) -> Iterator[Notice]:
    if min(one, other) <= books.log.exported < max(one, other):
        yield notice(books, "swap-exposes", date=max(one, other), to=min(one, other))
    for day in (one, other):
        if (theme := books.theme_on(day)) and (theme.repeats or not is_whole):
            yield notice(books, "swap-leaves-title", date=day, title=theme.title)


def _put_pin(call: Call, books: Books, new: Pin) -> Edit:
    warnings, puzzles = [], None
    if old := books.pins.get(new.at):
        is_same = old.wish.headwords == new.wish.headwords
        reason = new.reason or (old.reason if is_same else "")
        new = replace(new, title=new.title or old.title, reason=reason)
        if not is_same:
            why = f" ({old.reason})" if old.reason else ""
            warnings.append(notice(books, "pin-replaced", pin=_named([old]), reason=why))
    refuse_unopen(books, [new.day], may_be_released=True)
    books.put_pins([new])
    if books.is_released(new.day) and not call.reissues:
        # The pin takes effect only in a reissue, so check it by planning one.
        refuse_broken_pins(call, trial := plan(call, books.code, Request(reissue=(new.day,))))
        puzzles = seated(trial, [new.at])
    named, day = _named([new]), [new.day]
    edit = carry_out(
        call,
        books.code,
        "pin",
        named,
        aimed_at=day,
        warnings=warnings,
        shows=lambda at, _: at == new.at,
    )
    return replace(edit, puzzles=puzzles or edit.puzzles)


def veto(call: Call, books: Books, typed: str) -> Edit:
    if not (puzzles := scheduled(books, wanted := parse_id(typed))) and wanted not in books.vetoes:
        raise InputError(f"No scheduled puzzle has the id {wanted}. Copy one from the report.")
    for puzzle in puzzles:
        pin = books.pins.get((puzzle.date or date.min, puzzle.slot))
        here = pin and books.calendar.entry(*pin.at)
        if pin and here and pin.wish.is_whole_puzzle and pin.wish.is_met_by(here.puzzle):
            raise InputError(
                f"{puzzle} is pinned on {pin.day}. Unpin it first: `puzzles unpin {pin.day} "
                f"--lang {books.code} --slot {pin.slot}`."
            )
        books.put_veto(wanted, call.reason, f"{puzzle.slot} {puzzle}")
    days = [puzzle.date for puzzle in puzzles if puzzle.date]
    edit = carry_out(call, books.code, "veto", wanted, aimed_at=days)
    return replace(edit, puzzles=tuple(puzzles))


def unveto(call: Call, books: Books, typed: str) -> Edit:
    if (wanted := parse_id(typed)) not in books.vetoes:
        raise InputError(f"{wanted} is not vetoed.")
    books.remove_veto(wanted)
    return carry_out(call, books.code, "unveto", wanted)


class Choices(Commands):
    def veto(self, id: str, **how: Unpack[How]) -> Edit:
        """Replace one scheduled puzzle, and never use it again."""
        with self._editing(**how) as (call, books):
            return veto(call, books, id)

    def unveto(self, id: str, **how: Unpack[How]) -> Edit:
        with self._editing(**how) as (call, books):
            return unveto(call, books, id)

    def find(
        self,
        day: date | None = None,
        slot: str = "",
        *,
        word: str = "",
        words: WordsOrFile | None = None,
        linked: bool = False,
        waive: Sequence[str] = (),
        limit: int = 20,
        remember: bool = True,
    ) -> list[Found]:
        """Puzzles to choose from, best first. Their ids are remembered in output/, for `pin`."""
        if not 1 <= limit <= MAX_FOUND:
            raise InputError(f"The limit must lie between 1 and {MAX_FOUND}, not {limit}.")
        with self._reading() as (call, books):
            waived, tables = checked_waivers(books.edition, waive), call.tables(self.code)
            wanted, unusable = usable_words(tables, words or ())
            one, its_fault = usable_words(tables, [word] if word else ())
            wanted, unusable = list(dict.fromkeys([*one, *wanted])), its_fault | unusable
            if unusable and not wanted:
                raise InputError("; ".join(f"{w} {why}" for w, why in unusable.items()) + ".")
            seating = plan(call, self.code).seating
            slots, named = _slots(seating, day, slot_named(slot)), None
            if word or words:
                named = Named(seating, made_around(seating, wanted, slots), wanted, waived)
            streams = [_options(seating, day, each, named, linked, limit) for each in slots]
            merged = merge(*streams, key=lambda option: option.merit)
            options = Displacer(seating).possible(day, merged, waived)
            found, pins = [], {}
            for _, its, puzzle, going in best(
                options, limit, GRIDS_A_WORD if len(wanted) == 1 else 1
            ):
                pin = pins[puzzle.id] = exact_pin(
                    seating, (day or date.max, its.name), puzzle, waived
                )
                displaces = tuple(Puzzle.of(*other, seating.seated[other]) for other in going)
                found.append(
                    Found.of(day, its.name, Entry(puzzle, waived=pin.waived), displaces=displaces)
                )
            seating.pool.keep_checked()
            if remember:
                _remember(books, pins)
            return found

    def pin(
        self,
        day: date,
        *,
        id: str = "",
        ladder: tuple[str, str] | None = None,
        word: str = "",
        rows: Sequence[str] = (),
        level: int | None = None,
        size: str = "",
        slot: str = "",
        theme: str = "",
        title: str = "",
        waive: Sequence[str] = (),
        bar_shortcuts: bool = False,
        **how: Unpack[How],
    ) -> Edit:
        """Put a puzzle, a pair or a planted word in a slot. `PinRefused` lists every objection."""
        ends, name = ladder or ("", ""), slot_named(slot, level, size)
        if id and any([*ends, word, rows]):
            raise InputError("Give either --id or the puzzle's words, not both.")
        with self._editing(**how) as (call, books):
            if id:
                new = _pin_of_id(books, call.tables(self.code), id, day, name)
            else:
                new = Pin(day, name, _wish_of(books.edition, name, ends, word, rows))
            if bar_shortcuts and isinstance(new.wish, Ends):
                new = replace(new, wish=replace(new.wish, bars_shortcuts=True))
            new = replace(new, theme=label(theme, "theme"), title=label(title, "title"))
            waived = parse_waivers([*new.waived, *waive])
            return _put_pin(call, books, replace(new, waived=waived, reason=call.reason))

    def unpin(
        self,
        day: date,
        *,
        level: int | None = None,
        size: str = "",
        slot: str = "",
        **how: Unpack[How],
    ) -> Edit:
        """Take back the day's pin for one slot, or all of the day's pins."""
        with self._editing(**how) as (call, books):
            name = slot_named(slot, level, size)
            going = [
                pin for pin in books.pins.values() if pin.day == day and name in ("", pin.slot)
            ]
            if not going:
                what = f"{name} is not" if name else "Nothing is"
                themed = f" `puzzles untheme {day} --lang {self.code}` takes its theme back."
                raise InputError(
                    f"{what} pinned on {day} in {self.code}.{themed if books.theme_on(day) else ''}"
                )
            books.remove_pins(going)
            return carry_out(call, self.code, "unpin", _named(going), aimed_at=[day])

    def swap(
        self,
        one: date,
        other: date,
        *,
        slot: str = "",
        waive: Sequence[str] = (),
        **how: Unpack[How],
    ) -> Edit:
        """Exchange two unreleased days, or one slot of them, by pinning each puzzle."""
        if one == other:
            raise InputError(f"Both days are {one}. Name two different days.")
        with self._editing(**how) as (call, books):
            waived, slot = checked_waivers(books.edition, waive), slot_named(slot)
            refuse_unopen(books, [*books.stretch(one, None), *books.stretch(other, None)])
            seating = plan(call, self.code).seating
            names, others = ([s.name for s in _slots(seating, day, slot)] for day in (one, other))
            if names != others:
                raise InputError(
                    f"{one} and {other} have different slots. Swap one at a time, with --slot."
                )
            pins = [
                _moved(call, seating, (source, name), target, waived, takes_title=not slot)
                for source, target in ((one, other), (other, one))
                for name in names
            ]
            books.put_pins(pins)
            warnings = list(_swap_notices(books, one, other, is_whole=not slot))
            if not slot:
                _swap_themes(books, one, other)
            subject = f"{one} {other} {slot}".strip()
            places = {pin.at for pin in pins}
            return carry_out(
                call,
                self.code,
                "swap",
                subject,
                warnings=warnings,
                shows=lambda at, _: at in places,
            )

    def import_(self, file: str | PathLike[str], **how: Unpack[How]) -> Imported:
        """Record what was published before this calendar."""
        if not (path := Path(file)).is_file():
            raise InputError(f"There is no file {shown(path)}.")
        with self._editing(**how) as (call, books):
            given, unused = read_archive(books.edition, path)
            if not given:
                raise InputError(f"{shown(path)} has no rows below its header.")
            known = {(past.day, past.subject) for past in books.imported}
            books.add_imported(new := [p for p in given if (p.day, p.subject) not in known])
            warnings = list(import_notices(books, given))
            return Imported(
                added=len(new),
                known=len(given) - len(new),
                kinds=Counter(past.kind for past in given),
                unused_columns=tuple(unused),
                **vars(carry_out(call, self.code, "import", path.name, warnings=warnings)),
            )
