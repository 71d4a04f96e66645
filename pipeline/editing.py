"""What an editor's commands do. Each writes one file in curated/, and returns what to tell them."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from pipeline.build.lookup import Lookup
from pipeline.errors import InputError, PuzzleError
from pipeline.kinds import makers_for
from pipeline.review.overview import released_exposures
from pipeline.schedule.calendar_file import load_calendar
from pipeline.schedule.dates import last_released, today
from pipeline.schedule.decisions import (
    parse_id,
    parse_pin,
    pin_of,
    pin_sheet,
    read_decisions,
    veto_sheet,
)
from pipeline.schedule.seating import Seating
from pipeline.sheets import Row, Sheet
from pipeline.words.families import Endings
from pipeline.words.marks import mark_sheets, markable, read_marks
from pipeline.words.tiers import UNSHOWN_TIERS, Tier, Word, as_word
from pipeline.workspace import Edition

APPLY = "Run `puzzles run` to apply it."


def _reissue_hint(edition: Edition, day: date) -> str:
    return (
        f"{day} is released, so it changes only with `puzzles reissue {day} --lang {edition.code}`."
    )


def _consequences(edition: Edition, words: pl.DataFrame, changed: set[Word]) -> Iterator[str]:
    calendar, decisions = load_calendar(edition, None), read_decisions(edition)
    seating = Seating(edition, makers_for(edition, words), calendar, decisions.vetoes)
    try:
        seating.seat_pins(decisions.pins, calendar.first)
    except PuzzleError as refusal:
        yield f"The next run will stop at a pin. {refusal}"
    affected = [
        (p, why) for p, why in seating.rechecked() if isinstance(why, str) and why != "unpinned"
    ]
    yield f"Scheduled puzzles that the next run will replace: {len(affected) or 'none'}."
    for (day, slot), why in affected:
        yield f"  {day} {slot} {calendar.days[day].entries[slot].puzzle}: {why}"
    for seen in released_exposures(calendar, words.filter(words["word"].is_in(sorted(changed)))):
        yield f"{seen.slot} shows {seen.words}, but {_reissue_hint(edition, seen.day)}"


def _save_marks(edition: Edition, sheets: list[Sheet], edited: Sheet, word: Word) -> Iterator[str]:
    lookup, marks = Lookup(edition), read_marks(edition, sheets)
    before, after = lookup.words, lookup.words_under(marks)
    differing = after.join(before, ["word", "tier", "offensive"], "anti")
    tiers = dict(after.filter(after["word"] == word)["word", "tier"].rows())
    report = [f"{word} is now {tiers.get(word, 'not a word')}."]
    if word in tiers and word not in before["word"]:
        report.append("No source has it, so the mark adds it to the language.")
    if forms := [
        f"{form} ({tier})" for form, tier in differing["word", "tier"].rows() if form != word
    ]:
        report.append(f"With it: {', '.join(forms)}.")
    if tiers.get(word) in UNSHOWN_TIERS:
        alike = after["word"].is_in(list(Endings(edition.language).forms(word)))
        if spared := after.filter(alike, ~after["tier"].is_in(UNSHOWN_TIERS))["word"].to_list():
            report.append(f"Left alone, so mark them too if you mean them: {', '.join(spared)}.")
    report += _consequences(edition, after, {word, *differing["word"]})
    edited.save()
    yield from (*report, APPLY)


def mark(
    edition: Edition, typed: str, tier: Tier, reason: str, *, forms: bool, slur: bool
) -> list[str]:
    word, sheets = markable(edition, typed), mark_sheets(edition)
    if not slur and tier != Tier.BLOCKED:
        raise InputError("--non-word goes with the tier blocked.")
    cells = {"word": word, "tier": tier.value, "reason": reason}
    cells |= {"forms": "" if forms else "no", "slur": "" if slur else "no"}
    sheets[-1].put(cells, lambda row: as_word(row["word"]) == word)
    return list(_save_marks(edition, sheets, sheets[-1], word))


def unmark(edition: Edition, typed: str) -> list[str]:
    word, sheets = as_word(typed), mark_sheets(edition)
    *shipped, own = sheets
    if own.remove(lambda row: as_word(row["word"]) == word):
        return list(_save_marks(edition, sheets, own, word))
    # Repeating the command must never take a word off the offensive list.
    if other := read_marks(edition, shipped).get(word):
        raise InputError(
            f"{word} has no mark of yours. It is {other.tier} by {other.place}: overrule that "
            "with `puzzles mark`, or delete the line."
        )
    raise InputError(f"{word} has no mark in {edition.code}. `puzzles explain` shows its tier.")


def veto(editions: list[Edition], typed: str, reason: str) -> list[str]:
    wanted = parse_id(typed)
    for edition in editions:
        sheet = veto_sheet(edition)
        for day, slot, entry in load_calendar(edition, None).entries():
            if entry.puzzle.id != wanted:
                continue
            pinned = {(pin.day, pin.slot, pin.words) for pin in read_decisions(edition).pins}
            # A pinned word can get another grid, but a pinned pair is the puzzle itself.
            if (day, slot, entry.puzzle.headwords) in pinned and len(entry.puzzle.headwords) > 1:
                raise InputError(f"{entry.puzzle} is pinned on {day}. Unpin it first.")
            cells = {"id": wanted, "reason": reason, "puzzle": f"{slot} {entry.puzzle}"}
            sheet.put(cells, lambda row: row["id"].lower() == wanted)
            sheet.save()
            then = _reissue_hint(edition, day) if day <= last_released() else APPLY
            return [f"Vetoed {entry.puzzle}, {edition.code} {slot} on {day}.", then]
        if any(row["id"].lower() == wanted for row in sheet.rows):
            return [f"{wanted} is vetoed already."]
    raise InputError(f"No scheduled puzzle has the id {wanted}. Copy one from the report.")


def unveto(editions: list[Edition], typed: str) -> list[str]:
    wanted = parse_id(typed)
    for sheet in map(veto_sheet, editions):
        if sheet.remove(lambda row: row["id"].lower() == wanted):
            sheet.save()
            return [f"{wanted} may be scheduled again. A puzzle that has replaced it stays."]
    raise InputError(f"{wanted} is not vetoed.")


def pin(edition: Edition, cells: dict[str, str]) -> list[str]:
    new, decisions = parse_pin(edition, cells, place=""), read_decisions(edition)
    calendar = load_calendar(edition, decisions.vetoes)
    if new.day < (first := calendar.first or today()):
        raise InputError(f"{new.day} is before the calendar's first date, {first}.")
    others = [pin for pin in decisions.pins if (pin.day, pin.slot) != (new.day, new.slot)]
    released = new.day <= last_released() and new.day in calendar.days
    makers = makers_for(edition, Lookup(edition).words)
    seating = Seating(edition, makers, calendar, decisions.vetoes, new.day if released else None)
    seating.seat_pins(others, first)
    puzzle, sheet = seating.pinned_puzzle(new), pin_sheet(edition)

    def same_place(row: Row) -> bool:
        old = pin_of(edition, row)
        return (old.day, old.slot) == (new.day, new.slot)

    typed_words = {name: as_word(cells[name]) for name in ("start", "end", "word")}
    sheet.put(cells | typed_words | {"date": str(new.day)}, same_place)
    sheet.save()
    return [
        f"Pinned {new.slot} on {new.day}: {' → '.join(puzzle.solution)}, par {puzzle.par}, "
        f"difficulty {puzzle.difficulty}.",
        _reissue_hint(edition, new.day) if released else APPLY,
    ]


def unpin(edition: Edition, day: date, slot: str | None) -> list[str]:
    """Take back the day's pin for the slot, or all of the day's pins."""
    sheet = pin_sheet(edition)

    def matches(row: Row) -> bool:
        old = pin_of(edition, row)
        return old.day == day and slot in (None, old.slot)

    gone = [pin_of(edition, row) for row in sheet.remove(matches)]
    if not gone:
        raise InputError(
            f"{slot or 'Nothing'} is {'not ' * bool(slot)}pinned on {day} in {edition.code}."
        )
    sheet.save()
    lines = [f"Unpinned {' → '.join(old.words)}, {old.slot} on {day}." for old in gone]
    return [*lines, _reissue_hint(edition, day) if day <= last_released() else APPLY]
