"""Grids in plain Python, for `verify` and single puzzles: the twin of the compiled search."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from pipeline.io.errors import PuzzleError
from pipeline.kinds.base import Cell
from pipeline.words.tiers import Word

Cells = tuple[Cell, ...]
Rows = Sequence[str]
SHORTEST_WORD = 3
BUDGET = 1_500_000  # Steps of one search: a few seconds.
SMALL_SEARCH = 5_000


class Trace(NamedTuple):
    word: Word
    cells: Cells


Chain = tuple[Trace, ...]


def _gave_up() -> PuzzleError:
    return PuzzleError(
        f"The search gave up after {BUDGET:,} steps: this grid holds too many chains of "
        "words to prove a par. Change some of its letters."
    )


@cache
def _sides(height: int, width: int) -> dict[Cell, list[Cell]]:
    cells = list(product(range(height), range(width)))
    return {(r, c): [(y, x) for y, x in cells if abs(y - r) + abs(x - c) == 1] for r, c in cells}


@cache
def _goal(height: int, width: int, start: Cell) -> frozenset[Cell]:
    last = height - 1, width - 1
    return frozenset(
        cell
        for cell in _sides(height, width)
        for axis in (0, 1)
        if start[axis] in (0, last[axis]) and cell[axis] == last[axis] - start[axis]
    )


def all_cells(rows: Rows) -> list[Cell]:
    return list(_sides(len(rows), len(rows[0])))


def beside(rows: Rows, cell: Cell) -> list[Cell]:
    return _sides(len(rows), len(rows[0]))[cell]


def goal(rows: Rows, start: Cell) -> frozenset[Cell]:
    """The cells of the sides opposite the start: two sides from a corner, none from inside."""
    return _goal(len(rows), len(rows[0]), start)


class Beginning:
    """A trie node: a prefix, and the sorted words that start with it. Children are made lazily."""

    def __init__(self, words: Sequence[Word], letters: str = "", span: range | None = None) -> None:
        """`span` has the indexes of the words that start with the letters."""
        self.words, self.letters, self.span = words, letters, span or range(len(words))
        self.is_word = len(letters) >= SHORTEST_WORD and words[self.span.start] == letters

    @cached_property
    def onward(self) -> dict[str, "Beginning"]:
        """The child nodes, by their next letter."""
        words, letters, stop, found = self.words, self.letters, self.span.stop, {}
        low = bisect_right(words, letters, self.span.start, stop)
        while low < stop:
            letter = words[low][len(letters)]
            high = bisect_left(words, letters + chr(ord(letter) + 1), low, stop)
            found[letter], low = Beginning(words, letters + letter, range(low, high)), high
        return found


def traces(rows: Rows, words: Sequence[Word] | Beginning) -> list[Trace]:
    """Every path in the grid that spells one of the words, which must be sorted."""
    found: list[Trace] = []
    sides = _sides(len(rows), len(rows[0]))
    letters = {cell: rows[cell[0]][cell[1]] for cell in sides}
    first = (words if isinstance(words, Beginning) else Beginning(words)).onward
    waiting: list[tuple[Beginning, Cells]] = [
        (first[letter], (cell,)) for cell, letter in letters.items() if letter in first
    ]
    for _ in range(BUDGET):
        if not waiting:
            return sorted(found, key=itemgetter(1))
        beginning, path = waiting.pop()
        if beginning.is_word:
            found.append(Trace(beginning.letters, path))
        onward = beginning.onward
        for cell in sides[path[-1]]:
            if letters[cell] in onward and cell not in path:
                waiting.append((onward[letters[cell]], path + (cell,)))  # noqa: RUF005  It is quicker.
    raise _gave_up()


def runs_along(cells: Cells, path: Sequence[Cell]) -> bool:
    """Whether the cells are a stretch of the path, in either direction."""
    stretches = (tuple(path[first : first + len(cells)]) for first in range(len(path)))
    return any(stretch in (cells, cells[::-1]) for stretch in stretches)


class Chains:
    """Searches a grid's traces for chains that win, by reaching the opposite side."""

    def __init__(self, rows: Rows, found: Sequence[Trace]) -> None:
        self.rows, self.found, self.steps = rows, found, 0
        self.starting: dict[Cell, list[Trace]] = defaultdict(list)
        for trace in found:
            self.starting[trace.cells[0]].append(trace)
        self.after = {
            cell: [trace for near in beside(rows, cell) for trace in self.starting[near]]
            for cell in {trace.cells[-1] for trace in found}
        }
        self.goals = {cell: cells for cell in all_cells(rows) if (cells := goal(rows, cell))}
        self.floors: dict[frozenset[Cell], dict[Trace, int]] = {}

    def _floors(self, far: frozenset[Cell]) -> dict[Trace, int]:
        """For each trace, a lower bound on the letters needed to reach `far`, starting with it.

        The bound lets cells be used twice. It prunes the chains that cannot win in time.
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
        self.steps += len(options)
        if self.steps > BUDGET:
            raise _gave_up()
        # The floors cost more than a small search does, so they wait until it proves large.
        if self.steps > SMALL_SEARCH and far not in self.floors:
            self.floors[far] = self._floors(far)
        floors = self.floors.get(far)
        for trace in options:
            fewest = len(trace.word) if floors is None else floors.get(trace, left + 1)
            if fewest <= left and used.isdisjoint(trace.cells):
                if not far.isdisjoint(trace.cells):
                    yield (*chain, trace)
                elif (rest := left - len(trace.word)) >= SHORTEST_WORD:
                    following, cells = self.after[trace.cells[-1]], used.union(trace.cells)
                    yield from self._extend((*chain, trace), cells, following, far, rest)

    def within(self, letters: int) -> Iterator[Chain]:
        """Every chain that wins in at most this many letters."""
        for start, far in self.goals.items():
            yield from self._extend((), set(), self.starting[start], far, letters)

    def best(self, cost: Callable[[Chain], tuple[int, ...]] = lambda _: ()) -> Chain | None:
        """A win with the fewest letters, and among those the least cost and the fewest words."""
        for letters in range(SHORTEST_WORD, len(all_cells(self.rows)) + 1):
            if wins := list(self.within(letters)):
                return min(wins, key=lambda chain: (cost(chain), len(chain), chain))
        return None


def path_of(chain: Chain) -> Cells:
    return tuple(cell for trace in chain for cell in trace.cells)
