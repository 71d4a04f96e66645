"""Edits to the calendar: vetoes, pins and imports. Each changes the draft, then plans it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from pathlib import Path

from pipeline.api.notices import import_notices, notice
from pipeline.api.planning import Editing, carry_out, planned, refuse_broken_pins
from pipeline.api.results import Edit, Imported, Puzzle
from pipeline.calendar.days import Entry, Place
from pipeline.calendar.decisions import parse_id
from pipeline.calendar.imported import read_archive
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.kinds.base import Pin
from pipeline.stages.request import Request
from pipeline.stages.work import Work


def scheduled(work: Work, wanted: str) -> list[Puzzle]:
    """The puzzle with this id, on its day or in the practice set."""
    undated = ((None, slot, Entry(puzzle)) for slot, puzzle in work.books.practice)
    places = chain(work.books.calendar.entries(), undated)
    return [Puzzle.of(day, slot, entry) for day, slot, entry in places if entry.puzzle.id == wanted]


def veto(edit: Editing, typed: str) -> Edit:
    wanted, books = parse_id(typed), edit.work.books
    if not (puzzles := scheduled(edit.work, wanted)) and wanted not in books.vetoes:
        raise InputError(f"No scheduled puzzle has the id {wanted}. Copy one from the report.")
    for puzzle in puzzles:
        pin = books.pins.get((puzzle.date or date.min, puzzle.slot))
        here = pin and books.calendar.entry(*pin.at)
        if pin and here and pin.wish.is_whole_puzzle and pin.wish.is_met_by(here.puzzle):
            raise InputError(
                f"{puzzle} is pinned on {pin.day}. Unpin it first: `puzzles unpin {pin.day} "
                f"--lang {books.edition.code} --slot {pin.slot}`."
            )
        books.put_veto(wanted, edit.reason, f"{puzzle.slot} {puzzle}")
    days = [puzzle.date for puzzle in puzzles if puzzle.date]
    return Edit(puzzles=tuple(puzzles), **carry_out(edit, "veto", wanted, aimed_at=days))


def unveto(edit: Editing, typed: str) -> Edit:
    if (wanted := parse_id(typed)) not in edit.work.books.vetoes:
        raise InputError(f"{wanted} is not vetoed.")
    edit.work.books.remove_veto(wanted)
    return Edit(**carry_out(edit, "unveto", wanted))


def named(pins: Iterable[Pin]) -> str:
    """The pins as the history names them."""
    return ", ".join(f"{pin.day} {pin.slot} {pin.wish}" for pin in pins)


def seated(work: Work, places: Iterable[Place]) -> tuple[Puzzle, ...]:
    """The puzzles that the latest plan has in these places."""
    entries = work.latest_plan.seating.seated
    return tuple(Puzzle.of(*place, entries[place]) for place in places if place in entries)


def put_pins(edit: Editing, pins: Sequence[Pin]) -> None:
    first = edit.work.books.calendar.first or edit.call.today
    if early := [new.day for new in pins if new.day < first]:
        raise InputError(f"{early[0]} is before the calendar's first date, {first}.")
    edit.work.books.put_pins(pins)


def pin(edit: Editing, new: Pin) -> Edit:
    work, warnings, puzzles = edit.work, [], None
    if old := work.books.pins.get(new.at):
        is_same = old.wish.headwords == new.wish.headwords
        reason = new.reason or (old.reason if is_same else "")
        new = replace(new, title=new.title or old.title, reason=reason)
        if not is_same:
            why = f" ({old.reason})" if old.reason else ""
            warnings.append(notice(work, "pin-replaced", pin=named([old]), reason=why))
    put_pins(edit, [new])
    if work.books.is_released(new.day) and not edit.reissue:
        # The pin takes effect only in a reissue, so check it by planning one.
        work.request = Request(reissue=(new.day,))
        refuse_broken_pins(edit.call, work, planned(work))
        puzzles = seated(work, [new.at])
    facts = carry_out(edit, "pin", named([new]), aimed_at=[new.day], warnings=warnings)
    return Edit(puzzles=puzzles or seated(work, [new.at]), **facts)


def unpin(edit: Editing, day: date, slot: str) -> Edit:
    books = edit.work.books
    if not (going := [p for p in books.pins.values() if p.day == day and slot in ("", p.slot)]):
        what, code = f"{slot} is not" if slot else "Nothing is", books.edition.code
        themed = f" `puzzles untheme {day} --lang {code}` takes its theme back."
        raise InputError(
            f"{what} pinned on {day} in {code}.{themed if books.theme_on(day) else ''}"
        )
    books.remove_pins(going)
    return Edit(**carry_out(edit, "unpin", named(going), aimed_at=[day]))


def import_archive(edit: Editing, path: Path) -> Imported:
    if not path.is_file():
        raise InputError(f"There is no file {shown(path)}.")
    books = edit.work.books
    given, unused = read_archive(books.edition, path)
    known = {(past.day, past.subject) for past in books.imported}
    if not given:
        raise InputError(f"{shown(path)} has no rows below its header.")
    if new := [past for past in given if (past.day, past.subject) not in known]:
        books.add_imported(new)
    return Imported(
        added=len(new),
        known=len(given) - len(new),
        kinds=Counter(past.kind for past in given),
        unused_columns=tuple(unused),
        **carry_out(edit, "import", path.name, warnings=import_notices(edit.work, given)),
    )
