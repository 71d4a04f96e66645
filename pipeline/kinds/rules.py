"""Named rules. The same rule judges the pool of candidates, a pin and a scheduled puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import reduce
from itertools import accumulate, islice
from operator import and_, or_

import polars as pl

from pipeline.kinds.base import Record, Slot

NO_WORD = "not a word (`puzzles mark` can add it)"  # In place of a tier.


class On(Flag):
    """The tables that a rule judges. Each must have all the columns that the rule reads."""

    SOLVED = auto()  # The pool, before it is scored.
    SCORED = auto()  # The pool, from which empty slots are filled.
    CHOSEN = auto()  # Pins and scheduled puzzles.
    POOL = SOLVED | SCORED
    FINISHED = SCORED | CHOSEN
    ALL = POOL | CHOSEN


@dataclass(frozen=True)
class Rule:
    """A named test. `holds` is true for a candidate that passes."""

    name: str
    holds: pl.Expr
    complaint: str  # Filled in from the candidate's columns.
    setting: str = ""  # What to change when the rule leaves too few candidates.
    waivable: bool = False
    on: On = On.ALL
    answer: str = ""  # A flag other than --waive that overrides it, such as --bar-shortcuts.
    is_promise: bool = False  # For a waivable rule that is no mere matter of taste.

    @property
    def is_taste(self) -> bool:
        """Whether it is a rule of taste, which a reissued or practice puzzle may go on breaking."""
        return self.waivable and not self.is_promise

    @property
    def flag(self) -> str:
        """The command-line flag that overrides the rule; "" if none does."""
        return f"--waive {self.name}" if self.waivable else self.answer


def score_rules(slot: Slot) -> list[Rule]:
    """The par range and the difficulty band, which every slot has."""
    return [
        Rule(
            name,
            pl.col(name).is_between(low, high),
            f"its {name} is {{{name}}}, and {slot.name} takes {low} to {high}",
            f"{slot.setting}.{name}",
            waivable=True,
            on=on,
        )
        for name, (low, high), on in (
            ("par", slot.par, On.ALL),
            ("difficulty", slot.difficulty, On.FINISHED),
        )
    ]


def passes(rules: Sequence[Rule]) -> pl.Expr:
    return pl.all_horizontal(True, *(rule.holds.fill_null(False) for rule in rules))


def rejections(rules_by_slot: Sequence[Sequence[Rule]], candidates: pl.DataFrame) -> pl.Series:
    """The name of the rule that rejects each candidate; null if some slot takes it.

    The rule comes from the slot in which the candidate got furthest.
    """
    names = [rule.name for rule in rules_by_slot[0]] if rules_by_slot else []
    tests = [rule.holds for rules in rules_by_slot for rule in rules]
    # The slots share most rules, and polars would work out a window again for each.
    twins = [
        n % len(names) if its.meta.eq(tests[n % len(names)]) else n for n, its in enumerate(tests)
    ]
    found = candidates.select(tests[n].fill_null(False).alias(str(n)) for n in set(twins))
    held = (found[str(n)] for n in twins)
    standing = [list(accumulate(islice(held, len(names)), and_)) for _ in rules_by_slot]
    depth = pl.zeros(candidates.height, pl.UInt8, eager=True)
    for by_slot in zip(*standing, strict=True):
        depth += reduce(or_, by_slot).cast(pl.UInt8)
    return pl.Series("rejection", [*names, None], pl.Categorical)[depth]


def with_broken_rules(
    rules: Sequence[Rule], candidates: pl.DataFrame
) -> Iterator[tuple[Record, list[Rule]]]:
    """Yield each candidate with the rules that it breaks.

    A null leaves a rule undecided. Those count as broken only if no other rule is.
    """
    verdicts = candidates.with_columns(
        verdicts=pl.concat_list(pl.lit(True), *(rule.holds for rule in rules)).list.slice(1)
    )
    for candidate in verdicts.iter_rows(named=True):
        held = list(zip(rules, candidate.pop("verdicts"), strict=True))
        broken = [rule for rule, holds in held if holds is False]
        yield candidate, broken or [rule for rule, holds in held if holds is None]
