"""What a grid must be to fill a slot: the `grids` settings, and the rules that read them."""

import re
from typing import Annotated, ClassVar, Self

import polars as pl
from pydantic import AfterValidator, Field, model_validator

from pipeline.config.edition import EditionConfig
from pipeline.config.settings import Settings, Span, Weight
from pipeline.kinds.base import KindSettings, Slot
from pipeline.kinds.rules import On, Rule, score_rules
from pipeline.words.tiers import FAMILIAR_TIERS, Tier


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


def grid_rules(slot: Slot, edition: EditionConfig) -> list[Rule]:
    par, difficulty = score_rules(slot)
    return [
        Rule(
            "size",
            pl.col("size") == slot.size,
            f"it is {{size}}, and {slot.name} is not",
            f"{slot.setting}.par, which leaves no featured word to plant",
        ),
        Rule("familiar-word", pl.col("tier").is_in(FAMILIAR_TIERS), "{word} is {tier}"),
        Rule(
            "no-path",
            pl.col("path") != "",
            "{word} cannot cross a {size} grid without filling a row or column",
            f"{slot.setting}.par",
        ),
        Rule("too-many-words", pl.col("traces") >= 0, "it holds too many words to prove a par"),
        Rule(
            "offensive-word",
            pl.col("offensive") == "",
            "a player could trace {offensive} in the grid for {word}",
        ),
        Rule(
            "inside-word",
            pl.col("inside") == "",
            "{inside} lies inside {word} itself, so every grid for it spells that",
            waivable=True,
            is_promise=True,
        ),
        Rule(
            "beatable-par",
            pl.col("par") == pl.col("length"),
            "{word} has {length} letters, but another path wins in {par}",
            f"{slot.setting}.par",
        ),
        Rule(
            "second-answer",
            pl.col("rival") == 0,
            "another path wins in as few letters as {word}",
            f"{slot.setting}.par",
        ),
        Rule(
            "featured",
            pl.col("tier") == Tier.FEATURED,
            "{word} is {tier}, and it should be featured",
            waivable=True,
        ),
        par,
        difficulty,
        Rule("one-trace", pl.col("own_traces") == 1, "", on=On.SCORED),
    ]
