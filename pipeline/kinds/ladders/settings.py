"""The `ladders` part of configs/day.yaml."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from pipeline.config.base import Percent, Settings, Span, Weight
from pipeline.config.edition import EditionConfig
from pipeline.kinds.base import KindSettings, Slot
from pipeline.kinds.ladders.links import link_files
from pipeline.kinds.ladders.pin import level_slot
from pipeline.words.marks import spelling_files


class Level(Settings):
    level: int = Field(ge=1, le=99)
    par: Span
    detour: bool = False
    difficulty: Span = (0, 100)
    aim: Span = (0, 100)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        # Words that differ in one letter are one step apart, so par 2 has no detour.
        if self.par[1] < (fewest := 3 if self.detour else 2):
            need = "a detour" if self.detour else "a ladder"
            raise ValueError(f"level {self.level}: {need} takes {fewest} steps or more. Raise par")
        return self


class LadderWeights(Settings):
    base: float = -45
    effort: Weight = 13
    far_end: Weight = 0
    par: Weight = 6
    detour: Weight = 2
    scarcity: Weight = 3
    traps: Weight = 0.5
    switches: Weight = 1.5
    bottlenecks: Weight = 0.3


class LadderSettings(KindSettings):
    key: ClassVar[str] = "ladders"
    slots_key: ClassVar[str] = "levels"

    lengths: list[Annotated[int, Field(ge=2, le=15)]] = Field([3, 4, 5], min_length=1)
    rare_lengths: list[int] = []
    pairs_per_length: int = Field(400_000, ge=1, le=5_000_000)
    kept_per_par: int = Field(13_000, ge=1)
    hard_end_from: Percent = 38
    max_plural_percent: Percent = 50
    max_glue_percent: Percent = 100
    max_inflected_percent: Percent = 100
    max_obscurity: Percent = 100
    levels: list[Level] = Field([], max_length=20)
    weights: LadderWeights = LadderWeights()

    @model_validator(mode="after")
    def _distinct_levels(self) -> Self:
        numbers = [level.level for level in self.levels]
        if twice := [number for number in numbers if numbers.count(number) > 1]:
            raise ValueError(f"level {twice[0]} comes twice. Give each level its own number")
        return self

    def day_slots(self) -> list[Slot]:
        return [
            Slot(
                level_slot(level.level),
                self.key,
                level.par,
                level.difficulty,
                detour=level.detour,
                setting=f"ladders.levels[{index}]",
                aim=level.aim,
            )
            for index, level in sorted(enumerate(self.levels), key=lambda item: item[1].level)
        ]

    def pool_lengths(self) -> list[int]:
        return sorted(set(self.lengths))

    def rare(self) -> Sequence[int]:
        return self.rare_lengths if set(self.lengths) - set(self.rare_lengths) else []

    def files(self, edition: EditionConfig) -> list[Path]:
        return [*link_files(edition), *spelling_files(edition)]

    def read_by(
        self, stage: str, edition: EditionConfig, slots: Sequence[Slot]
    ) -> Sequence[object]:
        match stage:
            case "sample":
                return self.pairs_per_length, bool(slots), *self.files(edition)
            case "solve":
                return self.kept_per_par, self.rare(), [(slot.par, slot.detour) for slot in slots]
        return self, slots
