"""configs/day.yaml: the slots of a day and the rules that fill them."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from pipeline.config.base import Format, Percent, Settings, Span, Weight


def parse_size(size: str) -> tuple[int, int]:
    """Rows and columns, from "5x6"."""
    if not (sides := re.fullmatch(r"\s*([3-8])\s*[xX×]\s*([3-8])\s*", size)):
        raise ValueError(f'"{size}" is not a size. Write rows x columns, each 3 to 8, such as 5x6')
    return int(sides[1]), int(sides[2])


def plain_size(size: str) -> str:
    return "{}x{}".format(*parse_size(size))


def plantable_lengths(size: str) -> tuple[int, int]:
    """The fewest and most letters of a planted word."""
    longer_side = max(parse_size(size))
    return longer_side + 1, 2 * longer_side - 1


class Level(Settings):
    level: int = Field(ge=1, le=99)
    par: Span
    detour: bool = False
    difficulty: Span = (0, 100)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        # Words that differ in one letter are one step apart, so par 2 has no detour.
        if self.par[1] < (fewest := 3 if self.detour else 2):
            need = "a detour" if self.detour else "a ladder"
            raise ValueError(f"level {self.level}: {need} takes {fewest} steps or more. Raise par")
        return self


class LadderWeights(Settings):
    base: float = -47
    effort: Weight = 13
    par: Weight = 6
    detour: Weight = 2
    scarcity: Weight = 3
    traps: Weight = 0.5
    switches: Weight = 0.5
    bottlenecks: Weight = 0.3


class LadderRules(Settings):
    lengths: list[Annotated[int, Field(ge=2, le=15)]] = Field([3, 4, 5], min_length=1)
    pairs_per_length: int = Field(400_000, ge=1, le=5_000_000)
    kept_per_par: int = Field(13_000, ge=1)
    max_plural_percent: Percent = 50
    max_obscurity: Percent = 100
    levels: list[Level] = Field([], max_length=20)
    weights: LadderWeights = LadderWeights()

    @model_validator(mode="after")
    def _distinct_levels(self) -> Self:
        numbers = [level.level for level in self.levels]
        if twice := [number for number in numbers if numbers.count(number) > 1]:
            raise ValueError(f"level {twice[0]} comes twice. Give each level its own number")
        return self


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


class GridRules(Settings):
    designs_per_day: int = Field(2, ge=1, le=50)
    slots: list[GridSlot] = Field([], max_length=20)
    weights: GridWeights = GridWeights()


Days = Annotated[int, Field(ge=0, le=36_600)]


class RestRules(Settings):
    endpoint_days: Days = 30
    planted_days: Days = 365
    middle_uses: int = Field(5, ge=1)
    middle_days: Days = 30
    passage_days: Days = 7
    ladder_word_once_a_day: bool = True


class DayRules(Settings):
    format: Format = 1
    seed: str = "1"
    ladders: LadderRules = LadderRules()
    grids: GridRules = GridRules()
    rests: RestRules = RestRules()

    @model_validator(mode="after")
    def _some_slot(self) -> Self:
        if not self.ladders.levels and not self.grids.slots:
            raise ValueError("the day has no slots. Fill ladders.levels or grids.slots")
        return self
