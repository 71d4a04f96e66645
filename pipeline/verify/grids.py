"""Proving a packed grid, with the plain search that no maker uses."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import pairwise

from pipeline.kinds.base import Slot
from pipeline.kinds.grids import plain as grids
from pipeline.kinds.grids.puzzle import PackedGrid, grid_id
from pipeline.publish.schema import PackedLexicon
from pipeline.verify.proof import Proof, TodaysWords


def _path_faults(grid: PackedGrid) -> Iterator[str]:
    rows, cells, words = grid.rows, grid.solution.cells, grid.solution.words
    if not set(cells) <= set(grids.all_cells(rows)):
        yield "its path leaves the grid"
        return
    if len(set(cells)) < len(cells):
        yield "its path uses a cell twice"
    if any(after not in grids.beside(rows, before) for before, after in pairwise(cells)):
        yield "its path skips a cell"
    if "".join(rows[row][column] for row, column in cells) != "".join(words):
        yield f"its path does not spell {' '.join(words)}"
    if grids.goal(rows, cells[0]).isdisjoint(cells):
        yield "its path does not lead from one side to the opposite one"
    if len(cells) != grid.par:
        yield f"its path has {len(cells)} letters, and its par is {grid.par}"
    for word in words:
        if word not in grid.words:
            yield f"{word} is not among its words"


class GridProof(Proof[PackedGrid]):
    def __init__(self, language: str, lexicon: Callable[[str], PackedLexicon | None]) -> None:
        super().__init__(language, lexicon)
        # The rows and words of the grids that suit today's words.
        self._current: set[tuple[str, ...]] = set()

    def _traces(self, puzzle: PackedGrid) -> list[grids.Trace]:
        """The traces of its own words. Most often those are just what today's words can spell."""
        if self.today and self.today.offensive.isdisjoint(puzzle.words):
            found = grids.traces(puzzle.rows, self.today.known)
            if {trace.word for trace in found} == set(puzzle.words):
                self._current.add((*puzzle.rows, *puzzle.words))
                return found
        return grids.traces(puzzle.rows, sorted(puzzle.words))

    def headwords(self, puzzle: PackedGrid) -> tuple[str, ...]:
        return tuple(puzzle.solution.words)

    def letters(self, puzzle: PackedGrid) -> str:
        return "".join(puzzle.rows)

    def faults(self, puzzle: PackedGrid) -> Iterator[str]:
        if {f"{len(puzzle.rows)}x{len(row)}" for row in puzzle.rows} != {puzzle.size}:
            yield f"its rows do not make a {puzzle.size} grid"
            return
        if puzzle.id != grid_id(self.language, puzzle.rows):
            yield "its id does not match its rows"
        yield from _path_faults(puzzle)
        found = self._traces(puzzle)
        for word in sorted(set(puzzle.words) - {trace.word for trace in found}):
            yield f"{word} is among its words, but cannot be traced"
        for chain in grids.Chains(puzzle.rows, found).within(puzzle.par):
            cells, words = grids.path_of(chain), " ".join(trace.word for trace in chain)
            if len(cells) < puzzle.par:
                yield f"its par of {puzzle.par} is beaten by {words}"
                return
            if list(cells) != puzzle.solution.cells:
                yield f"{words} is a second answer at par"
                return

    def word_faults(
        self, puzzle: PackedGrid, words: TodaysWords, waived: Collection[str]
    ) -> Iterator[str]:
        yield from super().word_faults(puzzle, words, waived)
        if words is self.today and (*puzzle.rows, *puzzle.words) in self._current:
            return
        path = puzzle.solution.cells if "inside-word" in waived else []
        found = grids.traces(puzzle.rows, words.known)
        offensive = [trace for trace in found if trace.word in words.offensive]
        for word in sorted({t.word for t in offensive if not grids.runs_along(t.cells, path)}):
            yield f"it shows {word}, which is hidden or blocked"
        traced = {trace.word for trace in found} - words.offensive
        if odd := traced ^ set(puzzle.words):
            yield f"its word list is wrong about {', '.join(sorted(odd))}"

    def pin_faults(self, puzzle: PackedGrid, asked: Mapping[str, str]) -> Iterator[str]:
        if asked.get("rows", "") not in ("", "/".join(puzzle.rows)):
            yield "other letters are pinned there"

    def misfits(self, puzzle: PackedGrid, slot: Slot) -> Iterator[tuple[str, str]]:
        yield from super().misfits(puzzle, slot)
        if puzzle.size != slot.size:
            yield "size", f"it is not {slot.size}"

    def uses(self, puzzle: PackedGrid) -> Iterator[tuple[str, str]]:
        return (("planted-rest", word) for word in puzzle.solution.words)
