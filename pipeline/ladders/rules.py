"""What a ladder must keep to fill a slot."""

import polars as pl

from pipeline.config.day import LadderRules
from pipeline.maker import Rule, score_rules
from pipeline.puzzle import Slot
from pipeline.words.tiers import FAMILIAR_TIERS, Tier

ENDS = "{start} is {start_tier} and {end} is {end_tier}"
UNBEATABLE = pl.col("familiar_par") == pl.col("par")


def ladder_rules(slot: Slot, settings: LadderRules) -> list[Rule]:
    par, difficulty = score_rules(slot)
    lengths = ", ".join(map(str, settings.lengths))
    promises = [
        Rule(
            "familiar-ends",
            pl.col("start_tier").is_in(FAMILIAR_TIERS) & pl.col("end_tier").is_in(FAMILIAR_TIERS),
            ENDS + ", and both must be familiar",
        ),
        Rule("unfamiliar-step", pl.col("unfamiliar").is_null(), "its solution shows {unfamiliar}"),
        Rule(
            "no-familiar-way",
            pl.col("familiar_par") > 0,
            "no way of familiar words leads from {start} to {end}",
        ),
        Rule(
            "beatable-par",
            UNBEATABLE,
            "{start} to {end} takes {familiar_par} familiar steps, but {par} through {shortcut}",
            "ladders.lengths",
        ),
    ]
    return [
        *promises,
        Rule(
            "featured",
            (pl.col("start_tier") == Tier.FEATURED) & (pl.col("end_tier") == Tier.FEATURED),
            ENDS + ", and both should be featured",
            waivable=True,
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
        # Scoring is the dear step, and the short pars have far more pairs than any calendar needs.
        Rule(
            "surplus",
            pl.col("draw").rank("ordinal").over("length", "par", "familiar_par")
            <= settings.kept_per_par,
            "enough others were kept",
            "ladders.kept_per_par",
        ),
        Rule(
            "plurals",
            100 * pl.col("plurals") <= settings.max_plural_percent * (pl.col("par") - 1),
            "{plurals} of its middle steps are plurals",
            "ladders.max_plural_percent",
            waivable=True,
        ),
        Rule(
            "obscurity",
            pl.col("obscurity") <= settings.max_obscurity,
            f"its obscurity is {{obscurity}}, over the limit of {settings.max_obscurity}",
            "ladders.max_obscurity",
            waivable=True,
        ),
        difficulty,
    ]
