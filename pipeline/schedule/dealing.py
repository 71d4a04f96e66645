"""Filling the places that the seating leaves empty."""

from collections.abc import Callable, Sequence
from datetime import date

import polars as pl

from pipeline.calendar.days import Entry
from pipeline.kinds.base import Puzzle, Slot
from pipeline.kinds.rules import On
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import VETOED, Supply, flavour_of

Table = Callable[[str], pl.DataFrame]  # Reads a stage's table by its name.


def _obstacle(seating: Seating, day: date, slot: str) -> Callable[[Puzzle], str | None]:
    """What tells which rule, if any, keeps a puzzle from this place."""
    vetoes, old = seating.books.vetoes, seating.stored.entry(day, slot)
    vetoed_words = old.puzzle.headwords if old and old.puzzle.id in vetoes else ()

    def obstacle(puzzle: Puzzle) -> str | None:
        if puzzle.id in vetoes or puzzle.headwords == vetoed_words:
            return VETOED
        return clash.rule if (clash := seating.clash(day, puzzle)) else None

    return obstacle


def _sole_flavour(seating: Seating, day: date, slot: Slot) -> int | None:
    """The flavour of the day's other puzzles of this kind, if all are seated and all have it."""
    others = [s.name for s in seating.slots_on(day).values() if s.kind == slot.kind and s != slot]
    entries = (seating.seated.get((day, name)) for name in others)
    flavours = {flavour_of(entry.puzzle) if entry else None for entry in entries}
    return flavours.pop() if len(others) > 1 and len(flavours) == 1 else None


def empty_slots(seating: Seating, day: date) -> list[Slot]:
    """The hardest slots have the fewest candidates, so they come first."""
    slots = () if day in seating.frozen else reversed(seating.slots_on(day).values())
    return [slot for slot in slots if (day, slot.name) not in seating.seated]


def _in_batches(scored: pl.DataFrame, batches: range) -> pl.DataFrame:
    if "batch" not in scored.columns:
        return scored
    return scored.filter(pl.col("batch").is_between(batches[0], batches[-1]))


def deal(seating: Seating, days: Sequence[date], table: Table, batches: range) -> None:
    wanted = dict.fromkeys(slot for day in days for slot in empty_slots(seating, day))
    supplies = {
        slot: Supply(seating.edition, slot, _in_batches(table(slot.kind), batches))
        for slot in wanted
    }
    for day in days:
        for slot in empty_slots(seating, day):
            supply, avoid = supplies[slot], _sole_flavour(seating, day, slot)
            taken = supply.take(day, avoid, _obstacle(seating, day, slot.name))
            if isinstance(taken, dict):
                unscored = table(f"solved_{slot.kind}").drop_nulls("rejection")
                raise supply.ran_dry(day, taken, {On.SOLVED: unscored, On.SCORED: table(slot.kind)})
            seating.seat((day, slot.name), Entry(taken))
        for slot, supply in supplies.items():
            if entry := seating.seated.get((day, slot.name)):
                supply.note(entry.puzzle)
