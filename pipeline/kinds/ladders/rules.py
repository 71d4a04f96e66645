"""What a ladder must be to fill a slot: the `ladders` settings, and the rules that read them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar, Self

import polars as pl
from pydantic import Field, model_validator

from pipeline.config.edition import EditionConfig
from pipeline.config.settings import Percent, Settings, Span, Weight
from pipeline.kinds.base import KindSettings, Slot
from pipeline.kinds.ladders.links import link_files
from pipeline.kinds.ladders.puzzle import MAX_BARRED, level_slot
from pipeline.kinds.rules import On, Rule, score_rules
from pipeline.words.marks import spelling_files
from pipeline.words.tiers import FAMILIAR_TIERS, Tier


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


ENDS = "{start} is {start_tier} and {end} is {end_tier}"
BEATEN = "{start} to {end} takes {par} familiar steps, but {fewest} through {shortcut}"
IS_LINK = pl.col("link").fill_null("") != ""
UNBEATABLE = pl.col("familiar_par") == pl.col("par")


def _promises() -> list[Rule]:
    familiar_ends = pl.all_horizontal(pl.col("start_tier", "end_tier").is_in(FAMILIAR_TIERS))
    beaten = pl.col("shortcut").is_not_null()
    return [
        Rule("familiar-ends", familiar_ends, ENDS + ", and both must be familiar", on=On.CHOSEN),
        Rule(
            "unfamiliar-step",
            pl.col("unfamiliar").is_null(),
            "its solution shows {unfamiliar}",
            on=On.CHOSEN,
        ),
        Rule(
            "no-familiar-way",
            pl.col("familiar_par") > 0,
            "no way of familiar words leads from {start} to {end}",
        ),
        Rule("beatable-par", UNBEATABLE, "", "ladders.lengths", on=On.POOL),
        Rule(
            "beatable-par",
            ~(beaten & ~pl.col("barrable")),
            BEATEN + f", and barring {MAX_BARRED} words would not mend that",
            on=On.CHOSEN,
        ),
        Rule(
            "beatable-par",
            ~(beaten & pl.col("barrable")),
            BEATEN,
            on=On.CHOSEN,
            answer="--bar-shortcuts",
        ),
    ]


def _freshness(slot: Slot, settings: LadderSettings) -> list[Rule]:
    """The rules that apply only when a slot is filled, so tightening one replaces no puzzle."""
    shares = {"glue": settings.max_glue_percent, "inflected": settings.max_inflected_percent}
    limits = [
        (name, 100 * pl.col(name) <= most * (pl.col("par") - 1), f"ladders.max_{name}_percent")
        for name, most in shares.items()
    ]
    aim = "aim", pl.col("difficulty").is_between(*slot.aim), f"{slot.setting}.aim"
    return [Rule(name, holds, "", setting, on=On.SCORED) for name, holds, setting in [*limits, aim]]


def ladder_rules(slot: Slot, edition: EditionConfig) -> list[Rule]:
    settings = LadderSettings.of(edition.rules)
    par, difficulty = score_rules(slot)
    # Long ways share their corridors, so more of them must be at hand than of short ones. Only the
    # easiest level takes a pair with no detour, and a rare length is seldom dealt.
    is_straight, is_rare = pl.col("detour") == 0, pl.col("length").is_in(settings.rare())
    share = pl.when(is_straight).then(0.25).when(pl.col("par") < 6).then(0.75).otherwise(1)
    kept = settings.kept_per_par * share / (1 + 7 * is_rare)
    is_drawn = pl.col("draw") >= 0  # A pool has one length: its links, and then the draw.
    turn = (is_drawn & UNBEATABLE).cum_sum().over(2 * pl.col("par") + is_straight)
    lengths = ", ".join(map(str, settings.lengths))
    return [
        *_promises(),
        Rule(
            "featured",
            (pl.col("start_tier") == Tier.FEATURED) & (pl.col("end_tier") == Tier.FEATURED)
            | IS_LINK,
            ENDS + ", and both should be featured",
            waivable=True,
            on=On.CHOSEN,
        ),
        Rule(
            "length",
            pl.col("length").is_in(settings.lengths),
            f"its words have {{length}} letters, and ladders have {lengths}",
            "ladders.lengths",
            waivable=True,
        ),
        par,
        Rule(
            "detour",
            pl.col("detour") >= int(slot.detour),
            f"it needs no detour, and {slot.name} must",
            f"{slot.setting}.detour",
            waivable=True,
        ),
        # Scoring is the slow stage, and the short pars have far more pairs than any calendar needs.
        Rule(
            "surplus",
            (turn <= kept) | ~is_drawn,
            "enough others were kept",
            "ladders.kept_per_par",
            on=On.SOLVED,
        ),
        Rule(
            "plurals",
            100 * pl.col("plurals") <= settings.max_plural_percent * (pl.col("par") - 1),
            "{plurals} of its middle steps are plurals",
            "ladders.max_plural_percent",
            waivable=True,
            on=On.FINISHED,
        ),
        Rule(
            "obscurity",
            pl.col("obscurity") <= settings.max_obscurity,
            f"its obscurity is {{obscurity}}, over the limit of {settings.max_obscurity}",
            "ladders.max_obscurity",
            waivable=True,
            on=On.FINISHED,
        ),
        Rule(
            "link",
            ~pl.col("unlinked"),
            "{start} and {end} are no longer linked as {link}",
            waivable=True,
            on=On.CHOSEN,
        ),
        difficulty,
        *_freshness(slot, settings),
    ]
