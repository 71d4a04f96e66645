"""The kinds of puzzle. A new kind is a folder that defines a `Kind`, and a line here."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, create_model, model_validator

from pipeline.config.edition import EditionConfig
from pipeline.config.settings import DaySettings, Settings
from pipeline.io.errors import InputError, one_of
from pipeline.kinds.base import Kind, KindSettings, Slot
from pipeline.kinds.grids import GRIDS
from pipeline.kinds.grids.puzzle import parse_size_slot
from pipeline.kinds.ladders import LADDERS
from pipeline.kinds.ladders.puzzle import level_slot
from pipeline.kinds.rules import On, Rule

KINDS: dict[str, Kind] = {kind.name: kind for kind in (LADDERS, GRIDS)}
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def kind_of_slot(name: str) -> Kind:
    for kind in KINDS.values():
        if name.startswith(f"{kind.noun}-"):
            return kind
    nouns = one_of(f"{kind.noun}-" for kind in KINDS.values())
    raise InputError(f'"{name}" is not a slot. Its name starts with {nouns}.')


def slot_named(slot: str = "", level: int | None = None, size: str = "") -> str:
    """The slot's name from --slot, --level or --size; "" if none of them is given."""
    names = [slot.strip().lower()] if slot else []
    names += [] if level is None else [level_slot(level)]
    names += [parse_size_slot(size)[1]] if size else []
    if len(set(names)) > 1:
        raise InputError("Give only one of --slot, --level and --size.")
    return next((name for name in names if kind_of_slot(name)), "")


def slots_of(rules: DaySettings, weekday: int | None = None) -> list[Slot]:
    """The slots of an ordinary day, or of a weekday (Monday is 0), in the order of its pack."""
    name = "" if weekday is None else WEEKDAYS[weekday]
    own, slots = getattr(dict(rules)["weekdays"], name, None), []
    for kind in KINDS.values():
        if own and kind.name in own.model_fields_set:
            its = kind.settings.of(own).day_slots()
            slots += [replace(slot, setting=f"weekdays.{name}.{slot.setting}") for slot in its]
        else:
            slots += kind.settings.of(rules).day_slots()
    return slots


def slots_by_weekday(rules: DaySettings) -> list[dict[str, Slot]]:
    """Each weekday's slots by their names, Monday's first."""
    return [{slot.name: slot for slot in slots_of(rules, weekday)} for weekday in range(7)]


def weeks_slots(rules: DaySettings) -> list[Slot]:
    """Each slot of any weekday, once."""
    return list(dict.fromkeys(slot for weekday in range(7) for slot in slots_of(rules, weekday)))


def _some_slot(rules: DaySettings) -> DaySettings:
    if not all(slots_of(rules, weekday) for weekday in range(7)):
        raise ValueError("the day has no slots. Fill ladders.levels or grids.slots")
    return rules


def _only_slots(part: KindSettings) -> KindSettings:
    if part.model_fields_set != {part.slots_key}:
        raise ValueError(f"a weekday sets {part.key}.{part.slots_key}, and nothing else")
    return part


@cache
def _day_model(kinds: tuple[Kind, ...]) -> type[DaySettings]:
    parts: dict[str, Any] = {kind.name: (kind.settings, kind.settings()) for kind in kinds}
    own: dict[str, Any] = {
        name: (Annotated[model, AfterValidator(_only_slots)], default)
        for name, (model, default) in parts.items()
    }
    weekday = create_model("Weekday", __base__=Settings, **own)
    days: dict[str, Any] = dict.fromkeys(WEEKDAYS, (weekday, weekday()))
    week = create_model("Weekdays", __base__=Settings, **days)
    checks: dict[str, Any] = {"some_slot": model_validator(mode="after")(_some_slot)}
    parts["weekdays"] = week, week()
    return create_model("DaySettings", __base__=DaySettings, __validators__=checks, **parts)


def day_model() -> type[DaySettings]:
    """The pydantic model of configs/day.yaml, with a section for each kind."""
    return _day_model(tuple(KINDS.values()))


def rules_of(slot: Slot, edition: EditionConfig, on: On) -> list[Rule]:
    """The slot's rules for the tables `on`, promises first.

    Every slot of a kind has the same rule names, in the same order.
    """
    return [rule for rule in KINDS[slot.kind].rules(slot, edition) if rule.on & on]
