"""The rules that a grid must pass to fill a slot."""

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.kinds.base import Slot
from pipeline.kinds.rules import On, Rule, score_rules
from pipeline.words.tiers import FAMILIAR_TIERS, Tier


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
