"""The kinds of puzzle. A new kind is a folder with a Puzzle and a Maker, and a line here."""

from importlib import import_module
from typing import TYPE_CHECKING

from pipeline.config.day import DayRules
from pipeline.grids.puzzle import Grid
from pipeline.ladders.puzzle import Ladder
from pipeline.puzzle import Puzzle, Slot

if TYPE_CHECKING:
    import polars as pl

    from pipeline.maker import Maker
    from pipeline.workspace import Edition

KINDS: dict[str, type[Puzzle]] = {Ladder.kind: Ladder, Grid.kind: Grid}


def slots_of(rules: DayRules) -> list[Slot]:
    """The slots of a day, in the order of its pack."""
    return [slot for kind in KINDS.values() for slot in kind.slots(rules)]


def makers_for(edition: "Edition", words: "pl.DataFrame") -> dict[str, "Maker"]:
    """Each kind's maker. They load the compiler, which reading a calendar has no need of."""
    return {kind: import_module(f"pipeline.{kind}.maker").MAKER(edition, words) for kind in KINDS}
