"""Solving one puzzle, with an edition's words or any list's."""

from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path

import polars as pl

from pipeline.api.results import Hint, Skipped, SolvedGrid, SolvedLadder, Word
from pipeline.io.errors import InputError
from pipeline.kinds.grids import plain as grids
from pipeline.kinds.ladders import plain as ladders
from pipeline.words.ingest import from_counts
from pipeline.words.lists import read_list
from pipeline.words.table import obscurity
from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, as_word

LONGEST_WORD = 100  # A longer pattern is slow to compile.


def matching(words: pl.DataFrame, pattern: str) -> pl.DataFrame:
    try:
        return words.filter(pl.col("word").str.contains(pattern))
    except pl.exceptions.ComputeError as error:
        raise InputError(f'"{pattern}" is not a plain regular expression.') from error


class Solver(ABC):
    """Solves ladders and grids with the words that a subclass provides."""

    @abstractmethod
    def words(self, pattern: str = "") -> list[Word]:
        """The words that match the regular expression, sorted."""

    @abstractmethod
    def _spelt(self, typed: str) -> str: ...

    def _accepted(self, pattern: str) -> list[Word]:
        return [word for word in self.words(pattern) if word.tier != Tier.BLOCKED]

    def _ladder_words(self, start: str, end: str) -> list[Word]:
        if len(start) != len(end):
            raise InputError(f"{start} and {end} differ in length, and a ladder's words do not.")
        words = self._accepted(f"^.{{{min(len(start), LONGEST_WORD)}}}$")
        for typed in (start, end):
            if all(word.word != typed for word in words):
                raise InputError(f'"{typed}" is not an accepted word.')
        return words

    def ladder(self, start: str, end: str) -> SolvedLadder:
        """The true par, and the shortest way that shows no hidden word."""
        start, end = self._spelt(start), self._spelt(end)
        words = self._ladder_words(start, end)
        tiers, obscurity = {w.word: w.tier for w in words}, {w.word: w.obscurity for w in words}
        neighbours = ladders.neighbours_of(tiers)
        way = ladders.shown_way(neighbours, tiers, start, end, obscurity)
        return SolvedLadder(
            par=ladders.distances(neighbours, end).get(start),
            solution=tuple(way) if way else None,
            unfamiliar=tuple(word for word in way or () if tiers[word] not in FAMILIAR_TIERS),
        )

    def hint(self, current: str, end: str) -> Hint:
        """The next word on the shortest way of familiar words, and its clue."""
        current, end = self._spelt(current), self._spelt(end)
        words = {word.word: word for word in self._ladder_words(current, end)}
        tiers = {
            w: its.tier
            for w, its in words.items()
            if its.tier in FAMILIAR_TIERS or w in (current, end)
        }
        if not (way := ladders.shown_way(ladders.neighbours_of(tiers), tiers, current, end)):
            return Hint(next=None, remaining=None)
        step = way[1] if way[1:] else None
        return Hint(next=step, remaining=len(way) - 1, clue=words[step].clue if step else "")

    def grid(self, letters: str) -> SolvedGrid:
        """The best win of a grid written as "cat/xox/xxy", chains of words included."""
        rows = [self._spelt(row) for row in letters.strip().strip("/").split("/")]
        if len({len(row) for row in rows}) > 1 or not "".join(rows).isalpha():
            raise InputError("A grid is rows of letters, all of one length, such as cat/xox/xxy.")
        if not (3 <= len(rows) <= 8 and 3 <= len(rows[0]) <= 8):
            raise InputError(
                f"This grid is {len(rows)}x{len(rows[0])}, and each side takes 3 to 8."
            )
        tiers = {
            w.word: w.tier for w in self._accepted(f"^[{''.join(sorted(set(''.join(rows))))}]+$")
        }
        found = grids.traces(rows, list(tiers))

        def unfamiliarity(chain: grids.Chain) -> tuple[int, int]:
            used = [tiers[trace.word] for trace in chain]
            return used.count(Tier.HIDDEN), used.count(Tier.ACCEPTED)

        best = shown = grids.Chains(rows, found).best(unfamiliarity)
        if best and unfamiliarity(best)[0]:
            showable = [trace for trace in found if tiers[trace.word] not in UNSHOWN_TIERS]
            shown = grids.Chains(rows, showable).best(unfamiliarity)
        return SolvedGrid(
            rows=tuple(rows),
            par=len(grids.path_of(best)) if best else None,
            words=tuple(trace.word for trace in shown or ()),
            cells=grids.path_of(shown or ()),
            needs_hidden_word=shown is not best,
        )


class WordFile(Solver):
    """Any word list, with no workspace. All its words count as familiar."""

    def __init__(self, path: str | PathLike[str], *, capitals_are_names: bool = False) -> None:
        self._list = read_list(Path(path), capitals_are_names=capitals_are_names)
        self.unexpanded = self._list.flagged  # The words whose affix flags were passed over.
        self.skipped = tuple(
            Skipped(source=str(path), reason=reason, lines=lines, examples=examples)
            for reason, lines, examples in self._list.skipped.rows()
        )

    def _spelt(self, typed: str) -> str:
        return as_word(typed, "ı" if self._list.words["word"].str.contains("ı").any() else "")

    def words(self, pattern: str = "") -> list[Word]:
        words = (
            matching(self._list.words, pattern)
            .join(from_counts(self._list), "word", "left")
            .select("word", obscurity(pl.col("zipf")).fill_null(0))
            .sort("word")
        )
        return [Word(word, Tier.FAMILIAR, score) for word, score in words.iter_rows()]
