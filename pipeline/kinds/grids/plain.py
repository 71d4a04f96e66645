"""Grids in plain Python, for `verify` and single puzzles: the twin of the compiled search."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pipeline.io.errors import PuzzleError
from pipeline.kinds.base import Cell
from pipeline.words.tiers import Word

Cells = tuple[Cell, ...]
Rows = Sequence[str]
SHORTEST_WORD = 3
BUDGET = 1_500_000  # Steps of one search: a few seconds.


class Trace(NamedTuple):
    word: Word
    cells: Cells


Chain = tuple[Trace, ...]


class Budget:
    def __init__(self) -> None:
        self.left = BUDGET

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise PuzzleError(
                f"The search gave up after {BUDGET:,} steps: this grid holds too many chains of "
                "words to prove a par. Change some of its letters."
            )


def all_cells(rows: Rows) -> list[Cell]:
    return list(product(range(len(rows)), range(len(rows[0]))))


def beside(rows: Rows, cell: Cell) -> list[Cell]:
    row, column = cell
    around = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
    return [(r, c) for r, c in around if 0 <= r < len(rows) and 0 <= c < len(rows[0])]


def goal(rows: Rows, start: Cell) -> frozenset[Cell]:
    """The cells of the sides opposite the start: two sides from a corner, none from inside."""
    last = len(rows) - 1, len(rows[0]) - 1
    return frozenset(
        cell
        for cell in all_cells(rows)
        for axis in (0, 1)
        if start[axis] in (0, last[axis]) and cell[axis] == last[axis] - start[axis]
    )


def traces(rows: Rows, words: Sequence[Word]) -> list[Trace]:
    """Every way to spell one of the words, which must be sorted."""
    found, budget = [], Budget()
    around = {cell: beside(rows, cell) for cell in all_cells(rows)}

    def extend(spelt: str, cells: Cells, index: int) -> None:
        budget.spend()
        index = bisect_left(words, spelt, index)
        if index < len(words) and words[index].startswith(spelt):
            if words[index] == spelt and len(spelt) >= SHORTEST_WORD:
                found.append(Trace(spelt, cells))
            for row, column in around[cells[-1]]:
                if (row, column) not in cells:
                    extend(spelt + rows[row][column], (*cells, (row, column)), index)

    for row, column in around:
        extend(rows[row][column], ((row, column),), 0)
    return found


def runs_along(cells: Cells, path: Sequence[Cell]) -> bool:
    """Whether the cells are a stretch of the path, in either direction."""
    stretches = (tuple(path[first : first + len(cells)]) for first in range(len(path)))
    return any(stretch in (cells, cells[::-1]) for stretch in stretches)


class Chains:
    """The winning chains of a grid's traces."""

    def __init__(self, rows: Rows, found: Sequence[Trace]) -> None:
        self.rows, self.found, self.budget = rows, found, Budget()
        self.starting: dict[Cell, list[Trace]] = defaultdict(list)
        for trace in found:
            self.starting[trace.cells[0]].append(trace)
        self.after = {
            cell: [trace for near in beside(rows, cell) for trace in self.starting[near]]
            for cell in all_cells(rows)
        }
        self.goals = {cell: cells for cell in all_cells(rows) if (cells := goal(rows, cell))}
        self.floors = {cells: self._floors(cells) for cells in set(self.goals.values())}

    def _floors(self, far: frozenset[Cell]) -> dict[Trace, int]:
        """The fewest letters of a win from each trace, if cells could be used again.

        No real chain is shorter, so it cuts off the chains that only wander.
        """
        floors = {trace: len(trace.word) for trace in self.found if not far.isdisjoint(trace.cells)}
        while True:
            onward = {
                cell: min((floors[t] for t in following if t in floors), default=None)
                for cell, following in self.after.items()
            }
            better = {
                trace: len(trace.word) + rest
                for trace in self.found
                if (rest := onward[trace.cells[-1]]) is not None
                and (trace not in floors or len(trace.word) + rest < floors[trace])
            }
            if not better:
                return floors
            floors |= better

    def _extend(
        self, chain: Chain, used: set[Cell], options: list[Trace], far: frozenset[Cell], left: int
    ) -> Iterator[Chain]:
        floors = self.floors[far]
        for trace in options:
            self.budget.spend()
            if floors.get(trace, left + 1) <= left and used.isdisjoint(trace.cells):
                if far.isdisjoint(trace.cells):
                    following, cells = self.after[trace.cells[-1]], used.union(trace.cells)
                    rest = left - len(trace.word)
                    yield from self._extend((*chain, trace), cells, following, far, rest)
                else:
                    yield (*chain, trace)

    def within(self, letters: int) -> Iterator[Chain]:
        """Every chain that wins in at most this many letters."""
        for start, far in self.goals.items():
            yield from self._extend((), set(), self.starting[start], far, letters)

    def best(self, cost: Callable[[Chain], tuple[int, ...]] = lambda _: ()) -> Chain | None:
        """A win with the fewest letters, and among those the least cost and the fewest words."""
        for letters in range(SHORTEST_WORD, len(self.after) + 1):
            if wins := list(self.within(letters)):
                return min(wins, key=lambda chain: (cost(chain), len(chain), chain))
        return None


def path_of(chain: Chain) -> Cells:
    return tuple(cell for trace in chain for cell in trace.cells)
