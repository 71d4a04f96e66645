"""An editor's decisions. Each changes a draft of the sheets, foresees the next run, and saves."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

from pipeline.api.notices import decision_notices, exposure_notices, import_notices
from pipeline.api.results import Edit, Imported, Marked, Notice, Puzzle
from pipeline.calendar.days import Entry
from pipeline.calendar.decisions import parse_id, put_pin, remove_pins, retitle, veto_sheet
from pipeline.calendar.history import Change, Event, record_event
from pipeline.calendar.imported import add_past, read_archive
from pipeline.io.errors import InputError, PinRefused
from pipeline.io.files import shown
from pipeline.kinds.base import Pin
from pipeline.schedule.pinning import seat_pin
from pipeline.schedule.planner import changes_of
from pipeline.schedule.seating import Seating
from pipeline.schedule.standing import keep_sound, keep_valid, open_pins
from pipeline.stages.scheduling import is_proved, new_seating
from pipeline.stages.work import Work
from pipeline.words.families import WORD, Endings, among
from pipeline.words.marks import markable, own_marks, read_marks, spelt
from pipeline.words.tiers import UNSHOWN_TIERS, Tier, Word


@dataclass
class Forecast:
    """The seating that the next run will start from, under the draft."""

    work: Work
    seating: Seating
    obstacles: list[str] = field(default_factory=list)

    @property
    def displaces(self) -> tuple[Change, ...]:
        return tuple(changes_of(self.seating))


def foresee(before: Work, new_pins: Sequence[Pin] = ()) -> Forecast:
    """A new pin that cannot be seated is refused. An older one is only reported."""
    work, new = before.afresh(), {pin.at: pin for pin in new_pins}
    seating = new_seating(work, {pin.day for pin in new_pins if work.books.is_released(pin.day)})
    forecast, proved = Forecast(work, seating), is_proved(work)
    keep_sound(seating)
    for pin in sorted(open_pins(seating, work.books.calendar.first), key=lambda pin: pin.at in new):
        try:
            seat_pin(seating, new.get(pin.at, pin), proved)
        except PinRefused as refusal:
            if pin.at in new:
                raise
            forecast.obstacles.append(str(refusal))
    keep_valid(seating, proved)
    return forecast


def conclude(
    forecast: Forecast, action: str, subject: str, reason: str, warnings: Iterable[Notice] = ()
) -> dict[str, Any]:
    """Save the draft, unless this is a dry run. Returns the fields that every result has."""
    work = forecast.work
    facts = {
        "edition": work.edition.code,
        "action": action,
        "subject": subject,
        "displaces": forecast.displaces,
        "obstacles": tuple(forecast.obstacles),
        "warnings": (*warnings, *decision_notices(work)),
        "dry_run": not work.store.is_kept,
    }
    if work.store.is_kept and work.edition.draft.edited:
        record_event(work.edition, Event(work.clock, action, subject, " ".join(reason.split())))
        work.edition.draft.save()
    return facts


def _remark(work: Work, word: Word, cells: Mapping[str, str] | None, reason: str) -> Marked:
    """Put the editor's mark on the word, or with no cells take it off."""
    edition, before, sheet = work.edition, work.table("words"), own_marks(work.edition)
    if cells:
        sheet.put(cells, lambda row: spelt(edition, row["word"]) == word)
    elif not sheet.remove(lambda row: spelt(edition, row["word"]) == word):
        # Repeating the command must never take a word off the offensive list.
        if other := read_marks(edition).get(word):
            raise InputError(
                f"{word} has no mark of yours. It is {other.tier} by {other.place}: overrule that "
                "with `puzzles mark`."
            )
        raise InputError(f"{word} has no mark in {edition.code}. `puzzles explain` shows its tier.")
    forecast = foresee(work)
    after = forecast.work.table("words")
    changed = dict(after.join(before, ["word", "tier", "offensive"], "anti")["word", "tier"].rows())
    tier = next(map(Tier, after.filter(word=word)["tier"]), None)
    alike = among(WORD, Endings(edition.language).forms([word])["word"])
    spared = after.filter(alike, ~after["tier"].is_in(UNSHOWN_TIERS))["word"]
    exposed = exposure_notices(forecast.work, after.filter(after["word"].is_in([word, *changed])))
    action, subject = ("mark", f"{word} {cells['tier']}") if cells else ("unmark", word)
    return Marked(
        tier=tier,
        is_new=bool(tier) and word not in before["word"],
        forms={form: Tier(its) for form, its in changed.items() if form != word},
        spared=tuple(spared) if tier in UNSHOWN_TIERS else (),
        **conclude(forecast, action, subject, reason, exposed),
    )


def mark(work: Work, typed: str, tier: Tier, reason: str, only: bool, non_word: bool) -> Marked:
    word = markable(work.edition, typed)
    if non_word and tier != Tier.BLOCKED:
        raise InputError("--non-word goes with the tier blocked.")
    cells = {"word": word, "tier": tier.value, "reason": reason}
    cells |= {"forms": "no" if only else "", "slur": "no" if non_word else ""}
    return _remark(work, word, cells, reason)


def unmark(work: Work, typed: str, reason: str) -> Marked:
    return _remark(work, spelt(work.edition, typed), None, reason)


def scheduled(work: Work, wanted: str) -> list[Puzzle]:
    """The puzzle with this id, on its day or in the practice set."""
    undated = ((None, slot, Entry(puzzle)) for slot, puzzle in work.books.practice)
    places = chain(work.books.calendar.entries(), undated)
    return [Puzzle.of(day, slot, entry) for day, slot, entry in places if entry.puzzle.id == wanted]


def veto(work: Work, typed: str, reason: str) -> Edit:
    wanted, books = parse_id(typed), work.books
    if not (puzzles := scheduled(work, wanted)) and wanted not in books.vetoes:
        raise InputError(f"No scheduled puzzle has the id {wanted}. Copy one from the report.")
    for puzzle in puzzles:
        pin = books.pins.get((puzzle.date or date.min, puzzle.slot))
        here = pin and books.calendar.entry(*pin.at)
        if pin and here and pin.wish.is_whole_puzzle and pin.wish.is_met_by(here.puzzle):
            raise InputError(
                f"{puzzle} is pinned on {pin.day}. Unpin it first: `puzzles unpin {pin.day} "
                f"--lang {work.edition.code} --slot {pin.slot}`."
            )
        cells = {"id": wanted, "reason": reason, "puzzle": f"{puzzle.slot} {puzzle}"}
        veto_sheet(work.edition).put(cells, lambda row: row["id"].lower() == wanted)
    return Edit(puzzles=tuple(puzzles), **conclude(foresee(work), "veto", wanted, reason))


def unveto(work: Work, typed: str, reason: str) -> Edit:
    wanted = parse_id(typed)
    if not veto_sheet(work.edition).remove(lambda row: row["id"].lower() == wanted):
        raise InputError(f"{wanted} is not vetoed.")
    return Edit(**conclude(foresee(work), "unveto", wanted, reason))


def _named(pins: Iterable[Pin]) -> str:
    return ", ".join(f"{pin.day} {pin.slot} {pin.wish}" for pin in pins)


def pinned(work: Work, pins: Sequence[Pin], reason: str) -> tuple[Forecast, tuple[Puzzle, ...]]:
    """Write the pins into the draft. Returns what follows, and their puzzles."""
    first = work.books.calendar.first or work.clock
    if early := [new.day for new in pins if new.day < first]:
        raise InputError(f"{early[0]} is before the calendar's first date, {first}.")
    titles = {new.day: new.title for new in pins if new.title}
    # A day has one title, so its other pins take the new one.
    for old in work.books.pins.values():
        if old.title not in ("", titles.get(old.day, old.title)):
            retitle(work.edition, old, titles[old.day])
    for new in pins:
        put_pin(work.edition, new, reason)
    forecast = foresee(work, pins)
    return forecast, tuple(Puzzle.of(*new.at, forecast.seating.seated[new.at]) for new in pins)


def pin(work: Work, new: Pin, reason: str) -> Edit:
    old = work.books.pins.get(new.at)
    new = replace(new, title=new.title or (old.title if old else ""))
    forecast, puzzles = pinned(work, [new], reason)
    return Edit(puzzles=puzzles, **conclude(forecast, "pin", _named([new]), reason))


def unpin(
    work: Work, going: list[Pin], reason: str, action: str = "unpin", subject: str = ""
) -> Edit:
    remove_pins(work.edition, going)
    return Edit(**conclude(foresee(work), action, subject or _named(going), reason))


def import_past(work: Work, path: Path, reason: str) -> Imported:
    if not path.is_file():
        raise InputError(f"There is no file {shown(path)}.")
    given, unused = read_archive(work.edition, path)
    known = {(past.day, past.subject) for past in work.books.imported}
    if not given:
        raise InputError(f"{shown(path)} has no rows below its header.")
    if new := [past for past in given if (past.day, past.subject) not in known]:
        add_past(work.edition, new)
    forecast = foresee(work)
    facts = conclude(forecast, "import", path.name, reason, import_notices(forecast.work, given))
    return Imported(
        added=len(new),
        known=len(given) - len(new),
        kinds=Counter(past.kind for past in given),
        unused_columns=tuple(unused),
        **facts,
    )
