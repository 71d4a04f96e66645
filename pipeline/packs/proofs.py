"""Proving one packed puzzle from the words that it carries. No compiled search is used here."""

from collections.abc import Iterator
from itertools import pairwise

import networkx as nx

from pipeline.grids import plain as grids
from pipeline.grids.puzzle import grid_id
from pipeline.ladders import plain as ladders
from pipeline.ladders.puzzle import ladder_id
from pipeline.packs.schema import PackedGrid, PackedLadder, PackedLexicon


class LexiconGraph:
    def __init__(self, lexicon: PackedLexicon) -> None:
        self.familiar, self.hidden = set(lexicon.familiar), set(lexicon.hidden)
        self.graph: nx.Graph[str] = nx.Graph(ladders.steps(lexicon.accepted))
        self.graph.add_nodes_from(lexicon.accepted)

    def faults(self) -> Iterator[str]:
        for word in sorted((self.familiar | self.hidden) - set(self.graph)):
            yield f"{word} is familiar or hidden, but not accepted"
        for word in sorted(self.familiar & self.hidden):
            yield f"{word} is both familiar and hidden"


def ladder_faults(language: str, ladder: PackedLadder, lexicon: LexiconGraph) -> Iterator[str]:
    solution, graph = ladder.solution, lexicon.graph
    if ladder.id != ladder_id(language, ladder.start, ladder.end):
        yield "its id does not match its words"
    if (solution[0], solution[-1]) != (ladder.start, ladder.end):
        yield "its solution does not lead from its start to its end"
    for word in dict.fromkeys([ladder.start, *solution, ladder.end]):
        if word not in graph:
            yield f"{word} is not an accepted word"
        elif word not in lexicon.familiar or word in lexicon.hidden:
            yield f"{word} is {'hidden' if word in lexicon.hidden else 'not familiar'}"
    for one, other in pairwise(solution):
        if len(one) != len(other) or ladders.differing_letters(one, other) != 1:
            yield f"{one} to {other} is not one step"
    if len(solution) - 1 != ladder.par:
        yield f"its solution takes {len(solution) - 1} steps, and its par is {ladder.par}"
    try:
        best = nx.shortest_path(graph, ladder.start, ladder.end)
    except nx.NetworkXException:
        yield "no way leads from its start to its end"
        return
    if len(best) - 1 < ladder.par:
        yield f"its par of {ladder.par} is beaten by {' '.join(best)}"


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


def grid_faults(language: str, grid: PackedGrid) -> Iterator[str]:
    if {f"{len(grid.rows)}x{len(row)}" for row in grid.rows} != {grid.size}:
        yield f"its rows do not make a {grid.size} grid"
        return
    if grid.id != grid_id(language, grid.rows):
        yield "its id does not match its rows"
    yield from _path_faults(grid)
    found = grids.traces(grid.rows, sorted(grid.words))
    for word in sorted(set(grid.words) - {trace.word for trace in found}):
        yield f"{word} is among its words, but cannot be traced"
    for chain in grids.Chains(grid.rows, found).within(grid.par):
        cells, words = grids.path_of(chain), " ".join(trace.word for trace in chain)
        if len(cells) < grid.par:
            yield f"its par of {grid.par} is beaten by {words}"
            return
        if list(cells) != grid.solution.cells:
            yield f"{words} is a second answer at par"
            return
