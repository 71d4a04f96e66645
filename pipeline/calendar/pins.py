"""Pins, as the rows of pins.csv."""

from collections.abc import Iterable
from datetime import date

from pipeline.calendar.days import Place
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Form, Row, Sheet
from pipeline.io.text import label
from pipeline.kinds import KINDS, kind_of_slot
from pipeline.kinds.base import Pin


def pin_form() -> Form:
    wishes = (column for kind in KINDS.values() for column in kind.wish.columns)
    return Form("pins.csv", ("date", *wishes, "theme", "title", "waive", "reason"), required=1)


def parse_waivers(typed: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(" ".join(typed).lower().replace(",", " ").split())))


def parse_pin(edition: EditionConfig, row: Row) -> Pin:
    kinds = [kind for kind in KINDS.values() if any(row[name] for name in kind.wish.columns)]
    wish, slot = kinds[0].wish.parse(edition, row) if len(kinds) == 1 else (None, "")
    if not wish or not slot:
        raise InputError(pin_needs())
    theme, title = label(row["theme"], "theme"), label(row["title"], "title")
    waived = parse_waivers([row["waive"]])
    return Pin(parse_date(row["date"]), slot, wish, theme, waived, title, row["reason"], row.origin)


def pin_needs() -> str:
    """The error message that says what a pin must give."""
    return f"A pin takes {one_of(kind.wish.needs for kind in KINDS.values())}."


def wish_cells(pin: Pin) -> dict[str, str]:
    """The cells that name the pin's slot and what it asks for."""
    slot_column = kind_of_slot(pin.slot).wish.columns[0]
    return {slot_column: pin.slot.partition("-")[2]} | pin.wish.cells()


def pin_cells(pin: Pin) -> dict[str, str]:
    texts = {"theme": pin.theme, "title": pin.title, "reason": pin.reason}
    others = {"date": str(pin.day), "waive": " ".join(pin.waived)}
    return dict.fromkeys(pin_form().columns, "") | wish_cells(pin) | texts | others


def read_pins(edition: EditionConfig, sheet: Sheet) -> dict[Place, Pin]:
    pins: dict[Place, Pin] = {}
    titled: dict[date, Pin] = {}

    def take(row: Row) -> None:
        pin = parse_pin(edition, row)
        if (other := pins.get(pin.at, pin)) != pin:
            raise InputError(f"{pin.slot} of {pin.day} is pinned at {other.origin} too. Keep one.")
        if pin.title and (other := titled.setdefault(pin.day, pin)).title != pin.title:
            raise InputError(
                f'{pin.day} has the title "{other.title}" at {other.origin}. Keep one.'
            )
        pins.setdefault(pin.at, pin)

    sheet.parsed(take)
    return pins
