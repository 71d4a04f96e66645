"""Which slots a day has."""

from datetime import date

from pipeline.calendar.days import Day
from pipeline.config.edition import EditionConfig
from pipeline.kinds import slots_of
from pipeline.kinds.base import Slot


def configured_slots(edition: EditionConfig, weekday: int | None = None) -> dict[str, Slot]:
    return {slot.name: slot for slot in slots_of(edition.rules, weekday)}


def weeks_slots(edition: EditionConfig) -> list[Slot]:
    """Each slot of any weekday, once."""
    return list(dict.fromkeys(s for weekday in range(7) for s in slots_of(edition.rules, weekday)))


def slots_as_filled(edition: EditionConfig, when: date, day: Day) -> dict[str, Slot]:
    """The slots that a released day was filled with, whatever the settings say now.

    Format 1 did not record them. For such a day it takes today's slot of the same name, or else
    makes one up that fits the puzzle.
    """
    configured, slots = configured_slots(edition, when.weekday()), {}
    for name, entry in day.entries.items():
        stored, now = day.terms.slots.get(name), configured.get(name)
        slots[name] = (
            now if now and stored in (None, now) else stored or entry.puzzle.slot_like(name)
        )
    return slots
