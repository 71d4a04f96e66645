"""The `grids` part of configs/day.yaml."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from pipeline.config.base import Settings, Span, Weight
from pipeline.kinds.base import KindSettings, Slot


def parse_size(size: str) -> tuple[int, int]:
    """Rows and columns, from "5x6"."""
    if not (sides := re.fullmatch(r"\s*([3-8])\s*[xX×]\s*([3-8])\s*", size)):
        raise ValueError(f'"{size}" is not a size. Write rows x columns, each 3 to 8, such as 5x6')
    return int(sides[1]), int(sides[2])


def plain_size(size: str) -> str:
    return "{}x{}".format(*parse_size(size))


def size_slot(size: str, turn: int = 1) -> str:
    """The name of a day's first, second or later slot of this size."""
    return f"grid-{size}" + (f"-{turn}" if turn > 1 else "")


def plantable_lengths(size: str) -> tuple[int, int]:
    """The fewest and most letters of a planted word."""
    longer_side = max(parse_size(size))
    return longer_side + 1, 2 * longer_side - 1


class GridSlot(Settings):
    size: Annotated[str, AfterValidator(plain_size)]
    par: Span = (0, 100)
    difficulty: Span = (0, 100)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        fewest, most = plantable_lengths(self.size)
        if self.par[0] > most or self.par[1] < fewest:
            raise ValueError(
                f"a {self.size} grid plants words of {fewest} to {most} letters, so par "
                f"{list(self.par)} is impossible. Try par: [{fewest}, {most}]"
            )
        return self


class GridWeights(Settings):
    base: float = -18
    turns: Weight = 4.5
    decoys: Weight = 5
    false_starts: Weight = 5
    obscurity: Weight = 0.4
    tries: Weight = 2
    crossings: Weight = 3


class GridSettings(KindSettings):
    key: ClassVar[str] = "grids"

    slots: list[GridSlot] = Field([], max_length=20)
    weights: GridWeights = GridWeights()

    def day_slots(self) -> list[Slot]:
        sizes = [grid.size for grid in self.slots]
        return [
            Slot(
                size_slot(grid.size, sizes[: index + 1].count(grid.size)),
                self.key,
                grid.par,
                grid.difficulty,
                size=grid.size,
                setting=f"grids.slots[{index}]",
            )
            for index, grid in enumerate(self.slots)
        ]

    def headword_lengths(self, slot: Slot) -> range:
        fewest, most = plantable_lengths(slot.size)
        return range(max(fewest, slot.par[0]), min(most, slot.par[1]) + 1)

    def pool_lengths(self) -> list[int]:
        return []
