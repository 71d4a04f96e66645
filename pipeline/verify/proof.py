"""The interface for proving a kind of puzzle, and the words that a proof may consult."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Generic, TypeVar

import polars as pl

from pipeline.kinds.base import PackedPuzzle, Slot
from pipeline.kinds.grids.plain import Beginning
from pipeline.publish.schema import PackedLexicon

Packed = TypeVar("Packed", bound=PackedPuzzle)
FAMILIAR = ("familiar", "featured")


class TodaysWords:
    """Today's words, against which unreleased days are checked."""

    def __init__(self, table: pl.DataFrame, struck: set[frozenset[str]]) -> None:
        """`struck` has the pairs that an editor has struck as links."""
        tier, self.struck = pl.col("tier"), struck
        self.tiers: dict[str, str] = dict(table.filter(tier != "accepted")["word", "tier"].rows())
        self.offensive = set(table.filter("offensive")["word"])
        traceable = table.filter((tier != "blocked") | pl.col("offensive"))
        self.known = Beginning(traceable["word"].to_list())
        # A length's accepted, familiar and hidden words.
        parts = tier != "blocked", tier.is_in(FAMILIAR), tier == "hidden"
        self.lexicon = cache(
            lambda n: tuple(set(table.filter(p, length=n)["word"].to_list()) for p in parts)
        )

    def tier(self, word: str) -> str:
        return self.tiers.get(word, "accepted" if word in self.lexicon(len(word))[0] else "no word")

    def faults(
        self, shown: Collection[str], heads: Collection[str], waived: Collection[str]
    ) -> Iterator[str]:
        """A fault for each shown word that is not familiar, and each headword not featured."""
        for word in shown:
            if (tier := self.tiers.get(word)) not in FAMILIAR:
                why = "hidden or blocked" if word in self.offensive else "not familiar"
                yield f"{word} is {why}"
            elif word in heads and "featured" not in (tier, *waived):
                yield f"{word} is not featured"


class Proof(ABC, Generic[Packed]):
    """Proves one kind's puzzles in one folder of packs. Each check yields its faults."""

    def __init__(self, language: str, lexicon: Callable[[str], PackedLexicon | None]) -> None:
        self.language, self.lexicon = language, lexicon
        self.today: TodaysWords | None = None  # If known early, one search can serve two checks.

    @abstractmethod
    def headwords(self, puzzle: Packed) -> tuple[str, ...]: ...

    @abstractmethod
    def letters(self, puzzle: Packed) -> str: ...

    @abstractmethod
    def faults(self, puzzle: Packed) -> Iterator[str]:
        """The faults that the packs alone can show, such as a par that can be beaten."""

    def order_faults(self, puzzles: list[Packed]) -> Iterator[str]:
        return iter(())

    def word_faults(
        self, puzzle: Packed, words: TodaysWords, waived: Collection[str]
    ) -> Iterator[str]:
        """The faults against today's words, for a puzzle that is not released."""
        return words.faults(self.headwords(puzzle), self.headwords(puzzle), waived)

    def pin_faults(self, puzzle: Packed, asked: Mapping[str, str]) -> Iterator[str]:
        """The faults against the cells of the puzzle's pin. `asked` is empty if it has no pin."""
        return iter(())

    def misfits(self, puzzle: Packed, slot: Slot) -> Iterator[tuple[str, str]]:
        """Each of the slot's rules that the puzzle breaks, as a name and a message."""
        for name, (low, high) in (("par", slot.par), ("difficulty", slot.difficulty)):
            if not low <= getattr(puzzle, name) <= high:
                yield name, f"its {name} is outside {low} to {high}"

    def uses(self, puzzle: Packed) -> Iterator[tuple[str, str]]:
        """Each rest that applies to the puzzle, with the word that it counts."""
        return iter(())
