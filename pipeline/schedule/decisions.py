"""Pins and vetoes, as they stand in curated/."""

import re
from dataclasses import dataclass
from datetime import date

from pipeline.config.day import plain_size, plantable_lengths
from pipeline.errors import InputError
from pipeline.grids.puzzle import size_slot
from pipeline.ladders.puzzle import level_slot
from pipeline.puzzle import Pin, Puzzle
from pipeline.schedule.dates import parse_date
from pipeline.sheets import Row, Sheet
from pipeline.words.marks import markable
from pipeline.workspace import Edition

PIN_COLUMNS = ("date", "level", "start", "end", "size", "word", "theme", "waive", "reason")
MAX_THEME = 200


@dataclass(frozen=True)
class Decisions:
    pins: list[Pin]
    vetoes: dict[str, str]  # The reason for each id.

    def displaces(self, day: date, slot: str, puzzle: Puzzle) -> bool:
        """Whether a pin gives this puzzle's place to other words."""
        return any(
            (pin.day, pin.slot) == (day, slot) and pin.words != puzzle.headwords
            for pin in self.pins
        )


def pin_sheet(edition: Edition) -> Sheet:
    return Sheet(edition.curated / "pins.csv", PIN_COLUMNS, required=1)


def veto_sheet(edition: Edition) -> Sheet:
    return Sheet(edition.curated / "vetoes.csv", ("id", "reason", "puzzle"), required=1)


def parse_id(typed: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{12}", found := typed.strip().lower()):
        raise InputError(f'"{typed}" is not a puzzle id. Copy one from the report or the calendar.')
    return found


def parse_pin(edition: Edition, cells: dict[str, str], place: str) -> Pin:
    """The pin that a row's cells, or the flags of the same names, describe."""
    given = {name for name in ("level", "start", "end", "size", "word") if cells.get(name)}
    words = tuple(
        markable(edition, cells[name]) for name in ("start", "end", "word") if name in given
    )
    if given == {"level", "start", "end"}:
        if not (level := re.fullmatch(r"(\d{1,2})([.,]0*)?", cells["level"])):
            raise InputError(f'"{cells["level"]}" is not a level. Write its number.')
        if len(words[0]) != len(words[1]) or words[0] == words[1]:
            raise InputError(f"{words[0]} and {words[1]} must be two words of the same length.")
        slot = level_slot(int(level[1]))
    elif given == {"size", "word"}:
        try:
            size = plain_size(cells["size"])
        except ValueError as error:
            raise InputError(f"{error}.") from error
        fewest, most = plantable_lengths(size)
        if not fewest <= len(words[0]) <= most:
            raise InputError(
                f"{words[0]} has {len(words[0])} letters; a {size} grid plants {fewest} to {most}."
            )
        slot = size_slot(size)
    else:
        raise InputError("A pin takes a ladder's start, end and level, or a word and a size.")
    if len(theme := " ".join(cells.get("theme", "").split())) > MAX_THEME:
        raise InputError(f"The theme is over the limit of {MAX_THEME} characters.")
    waived = tuple(sorted(set(cells.get("waive", "").lower().replace(",", " ").split())))
    return Pin(parse_date(cells.get("date", "")), slot, words, theme, waived, place)


def pin_of(edition: Edition, row: Row) -> Pin:
    try:
        return parse_pin(edition, dict(row.cells), row.place)
    except InputError as error:
        raise row.error(str(error)) from error


def read_vetoes(edition: Edition) -> dict[str, str]:
    vetoes = {}
    for row in veto_sheet(edition).rows:
        try:
            vetoes[parse_id(row["id"])] = row["reason"]
        except InputError as error:
            raise row.error(str(error)) from error
    return vetoes


def read_decisions(edition: Edition) -> Decisions:
    pins: dict[object, Pin] = {}
    for row in pin_sheet(edition).rows:
        pin = pin_of(edition, row)
        other = pins.setdefault((pin.day, pin.slot), pin)
        if (other.words, other.theme, other.waived) != (pin.words, pin.theme, pin.waived):
            raise row.error(f"{pin.slot} of {pin.day} is pinned at {other.place} too. Keep one.")
    return Decisions(list(pins.values()), read_vetoes(edition))
