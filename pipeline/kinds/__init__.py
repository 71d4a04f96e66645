"""The kinds of puzzle. A new kind is a folder that defines a `Kind`, and a line here."""

from functools import cache
from typing import Any

from pydantic import create_model, model_validator

from pipeline.config.day import DayRules
from pipeline.io.errors import InputError, one_of
from pipeline.kinds.base import Kind, Slot
from pipeline.kinds.grids import GRIDS
from pipeline.kinds.grids.pin import parse_size_slot
from pipeline.kinds.ladders import LADDERS
from pipeline.kinds.ladders.settings import level_slot

KINDS: dict[str, Kind] = {kind.name: kind for kind in (LADDERS, GRIDS)}


def kind_of_slot(name: str) -> Kind:
    for kind in KINDS.values():
        if name.startswith(f"{kind.noun}-"):
            return kind
    nouns = one_of(f"{kind.noun}-" for kind in KINDS.values())
    raise InputError(f'"{name}" is not a slot. Its name starts with {nouns}.')


def slot_named(slot: str = "", level: int | None = None, size: str = "") -> str:
    """The slot that a name, a ladder's level or a grid's size stands for; "" for none of them."""
    names = [slot.strip().lower()] if slot else []
    names += [] if level is None else [level_slot(level)]
    names += [parse_size_slot(size)[1]] if size else []
    if len(set(names)) > 1:
        raise InputError("Give only one of --slot, --level and --size.")
    return next((name for name in names if kind_of_slot(name)), "")


def slots_of(rules: DayRules) -> list[Slot]:
    """The slots of a day, in the order of its pack."""
    return [slot for kind in KINDS.values() for slot in kind.settings.of(rules).day_slots()]


def _some_slot(rules: DayRules) -> DayRules:
    if not slots_of(rules):
        raise ValueError("the day has no slots. Fill ladders.levels or grids.slots")
    return rules


@cache
def _day_model(kinds: tuple[Kind, ...]) -> type[DayRules]:
    parts: dict[str, Any] = {kind.name: (kind.settings, kind.settings()) for kind in kinds}
    checks: dict[str, Any] = {"some_slot": model_validator(mode="after")(_some_slot)}
    return create_model("DayRules", __base__=DayRules, __validators__=checks, **parts)


def day_model() -> type[DayRules]:
    """The model of configs/day.yaml, with each kind's part."""
    return _day_model(tuple(KINDS.values()))
