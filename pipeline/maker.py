"""How a kind of puzzle is made, and the named rules that its candidates must keep."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from pipeline.puzzle import Pin, Puzzle, Record, Slot
from pipeline.workspace import Edition

Tables = dict[str, pl.DataFrame]
NO_WORD = "not a word (`puzzles mark` can add it)"  # In place of a tier.


@dataclass(frozen=True)
class Rule:
    name: str
    holds: pl.Expr
    complaint: str  # Filled in from the candidate's columns.
    setting: str = ""  # What to change when the rule leaves too few candidates.
    waivable: bool = False


def score_rules(slot: Slot) -> list[Rule]:
    """The par range and the difficulty band, which every slot has."""
    return [
        Rule(
            name,
            pl.col(name).is_between(low, high),
            f"its {name} is {{{name}}}, and {slot.name} takes {low} to {high}",
            f"{slot.setting}.{name}",
            waivable=True,
        )
        for name, (low, high) in (("par", slot.par), ("difficulty", slot.difficulty))
    ]


def _depth(rules: Sequence[Rule], columns: Sequence[str]) -> pl.Expr:
    """How many rules a candidate passes in a row. One that its columns cannot decide passes."""
    broken = (
        pl.when(~rule.holds.fill_null(False)).then(index)
        for index, rule in enumerate(rules)
        if set(rule.holds.meta.root_names()) <= set(columns)
    )
    return pl.coalesce(*broken, len(rules))


def first_broken(rules: Sequence[Rule], candidates: pl.DataFrame) -> pl.Series:
    """The name of the first rule that each candidate breaks; null where it breaks none."""
    depths = candidates.with_columns(depth=_depth(rules, candidates.columns))["depth"]
    return pl.Series("broken", [*(rule.name for rule in rules), None], pl.String)[depths]


class Maker(ABC):
    """Makes one kind of puzzle from one language's words. Candidates are rows of a table."""

    def __init__(self, edition: Edition, words: pl.DataFrame) -> None:
        self.edition, self.words = edition, words

    @abstractmethod
    def statistics(self) -> Tables:
        """Tables that describe the search structure."""

    @abstractmethod
    def sample(self, batches: range) -> pl.DataFrame:
        """Seeded candidates. One with a `batch` is offered only when that batch is asked for."""

    @abstractmethod
    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """The candidates with their true `par` and all else that the promises depend on."""

    @abstractmethod
    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        """The fair candidates with their `difficulty` and `obscurity`."""

    @abstractmethod
    def rules(self, slot: Slot) -> list[Rule]:
        """The promises and then the rules of taste; the same names for each slot of the kind."""

    @abstractmethod
    def pinned(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        """Candidates that would fulfil the pin, best first."""

    @abstractmethod
    def recheck(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        """Scheduled puzzles as solved by today's words, with the scores that they were given."""

    @abstractmethod
    def puzzle(self, candidate: Record) -> Puzzle: ...

    @abstractmethod
    def ids(self, candidates: pl.DataFrame) -> list[str]:
        """The id that each candidate would have as a puzzle."""

    def rejections(self, candidates: pl.DataFrame, slots: Sequence[Slot]) -> pl.Series:
        """Why no slot takes each candidate: what stopped it in the slot where it got furthest."""
        if not slots:
            return pl.repeat(None, candidates.height, dtype=pl.String, eager=True).alias(
                "rejection"
            )
        names = [rule.name for rule in self.rules(slots[0])]
        reached = (_depth(self.rules(slot), candidates.columns) for slot in slots)
        # A lazy query works out the rules that the slots share only once.
        furthest = candidates.lazy().with_columns(depth=pl.max_horizontal(reached)).collect()
        return pl.Series("rejection", [*names, None])[furthest["depth"]]
