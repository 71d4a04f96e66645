"""Pins and vetoes, as they stand in curated/."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from pipeline.calendar.days import Place
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Row, Sheet
from pipeline.io.text import label
from pipeline.kinds import KINDS, kind_of_slot
from pipeline.kinds.base import Pin

PINS, VETOES, IMPORTED = "pins.csv", "vetoes.csv", "imported.csv"


def decision_files(edition: EditionConfig) -> list[Path]:
    return [edition.curated / name for name in (PINS, VETOES, IMPORTED)]


def _pin_columns() -> tuple[str, ...]:
    wishes = (column for kind in KINDS.values() for column in kind.wish.columns)
    return "date", *wishes, "theme", "title", "waive", "reason"


def pin_sheet(edition: EditionConfig) -> Sheet:
    return edition.sheet(PINS, _pin_columns(), required=1)


def veto_sheet(edition: EditionConfig) -> Sheet:
    return edition.sheet(VETOES, ("id", "reason", "puzzle"), required=1)


def parse_id(typed: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{12}", found := typed.strip().lower()):
        raise InputError(f'"{typed}" is not a puzzle id. Copy one from the report or the calendar.')
    return found


def parse_waivers(typed: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(" ".join(typed).lower().replace(",", " ").split())))


def parse_pin(
    edition: EditionConfig, cells: Mapping[str, str], place: str = "", slot: str = ""
) -> Pin:
    """The pin that a row's cells, or the arguments of the same names, describe."""
    row = Row(Path(), range(0), {**cells, **(slot_cells(slot) if slot else {})})
    kinds = [kind for kind in KINDS.values() if any(row[name] for name in kind.wish.columns)]
    wish, slot = kinds[0].wish.parse(edition, row) if len(kinds) == 1 else (None, "")
    if not wish or not slot:
        raise InputError(f"A pin takes {one_of(kind.wish.needs for kind in KINDS.values())}.")
    waived = parse_waivers([row["waive"]])
    theme, title = label(row["theme"], "theme"), label(row["title"], "title")
    return Pin(parse_date(row["date"]), slot, wish, theme, waived, title, place)


def slot_cells(slot: str) -> dict[str, str]:
    """A slot's name as the cell of pins.csv that stands for it, such as a level or a size."""
    return {kind_of_slot(slot).wish.columns[0]: slot.partition("-")[2]}


def put_pin(edition: EditionConfig, pin: Pin, reason: str) -> None:
    """Write the pin into the draft, over any other for its place."""
    cells = dict.fromkeys(_pin_columns(), "") | slot_cells(pin.slot) | pin.wish.cells()
    cells |= {"date": str(pin.day), "theme": pin.theme, "title": pin.title, "reason": reason}
    _put_cells(edition, pin, cells | {"waive": " ".join(pin.waived)})


def retitle(edition: EditionConfig, pin: Pin, title: str) -> None:
    _put_cells(edition, pin, {"title": title})


def _put_cells(edition: EditionConfig, pin: Pin, cells: Mapping[str, str]) -> None:
    pin_sheet(edition).put(
        cells,
        lambda row: row["date"] == str(pin.day) and parse_pin(edition, row.cells).at == pin.at,
    )


def remove_pins(edition: EditionConfig, pins: list[Pin]) -> None:
    pin_sheet(edition).remove(lambda row: parse_pin(edition, row.cells) in pins)


def read_pins(edition: EditionConfig) -> dict[Place, Pin]:
    pins: dict[Place, Pin] = {}
    titled: dict[date, Pin] = {}

    def take(row: Row) -> None:
        pin = parse_pin(edition, row.cells, row.place)
        if (other := pins.setdefault(pin.at, pin)) != pin:
            raise InputError(f"{pin.slot} of {pin.day} is pinned at {other.place} too. Keep one.")
        if pin.title and (other := titled.setdefault(pin.day, pin)).title != pin.title:
            raise InputError(f'{pin.day} has the title "{other.title}" at {other.place}. Keep one.')

    pin_sheet(edition).parsed(take)
    return pins


def read_vetoes(edition: EditionConfig) -> dict[str, str]:
    """The reason for each vetoed id."""
    return dict(veto_sheet(edition).parsed(lambda row: (parse_id(row["id"]), row["reason"])))
