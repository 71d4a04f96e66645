"""The compiled grid searches, and the design loop that is built on them.

A cell is `row * columns + column`, a set of cells is a bit mask, and a letter is its index in the
alphabet. The functions share this file because the compile cache cannot see across files.
"""

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled

Ints = NDArray[np.int64]
Codes = NDArray[np.uint8]
Trie = tuple[Ints, Codes]  # Each node's letter mask, first child and word; each word's flags.
Board = tuple[Ints, Ints, Ints]  # Each cell's neighbours; each cell's goal; the rows and columns.

ACCEPTED, FAMILIAR, OFFENSIVE = 1, 2, 4
LETTERS, CHILD, WORD = 0, 1, 2  # The fields of a trie node.
# The fields of a trace. ALONG is where it starts on the planted path, if it follows that path.
# INSIDE is whether it follows that path in either direction.
TRACED, FIRST, LAST, CELLS, LENGTH, ALONG, INSIDE, FIELDS = 0, 1, 2, 3, 4, 5, 6, 7
MAX_TRACES = 1 << 14
SHORTEST_WORD = 3
PLANTINGS, REPAIRS = 20, 150
BLANK = 62  # A letter of no alphabet.


@compiled
def _bits(mask: int) -> int:
    mask -= (mask >> 1) & 0x5555555555555555
    mask = (mask & 0x3333333333333333) + ((mask >> 2) & 0x3333333333333333)
    return (((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56) & 0x7F


@compiled
def build_trie(text: Codes, offsets: Ints) -> Ints:
    """The nodes for sorted words laid end to end. A node's children lie side by side."""
    nodes = np.empty((len(text) + 1, 3), np.int64)
    # Until a node is reached, it holds its depth and the range of the words below it.
    nodes[0, 0], nodes[0, 1], nodes[0, 2] = 0, 0, len(offsets) - 1
    node, count = 0, 1
    while node < count:
        depth, low, high = nodes[node, 0], nodes[node, 1], nodes[node, 2]
        nodes[node, LETTERS], nodes[node, CHILD], nodes[node, WORD] = 0, count, -1
        if low < high and offsets[low + 1] - offsets[low] == depth:
            nodes[node, WORD] = low
            low += 1
        while low < high:
            letter, first = text[offsets[low] + depth], low
            while low < high and text[offsets[low] + depth] == letter:
                low += 1
            nodes[node, LETTERS] |= 1 << np.int64(letter)
            nodes[count, 0], nodes[count, 1], nodes[count, 2] = depth + 1, first, low
            count += 1
        node += 1
    return nodes[:count]


@compiled
def trace(trie: Trie, board: Board, grid: Ints, order: Ints, found: Ints) -> int:
    """Write each way to spell a word into `found`, by first cell. Returns how many fitted.

    `order` has each cell's place on the planted path, or -1.
    """
    nodes, around = trie[0], board[0]
    stack = np.empty((4 * 64, 5), np.int64)
    count = 0
    for first in range(len(grid)):
        # A frame holds a cell, the node before it, the cells used, how many those are, and the
        # ways in which they have followed the planted path: 1 for forward, 2 for backward.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = first, 0, 0, 0, 3
        top = 1 if nodes[0, LETTERS] >> grid[first] & 1 else 0
        while top:
            top -= 1
            cell, parent, used = stack[top, 0], stack[top, 1], stack[top, 2]
            length, ways = stack[top, 3], stack[top, 4]
            node = nodes[parent, CHILD] + _bits(nodes[parent, LETTERS] & ((1 << grid[cell]) - 1))
            used |= 1 << cell
            gone = order[cell] - order[first]
            ways &= (gone == length) + 2 * (gone == -length) if order[cell] >= 0 else 0
            length += 1
            if nodes[node, WORD] >= 0 and length >= SHORTEST_WORD:
                if count == len(found):
                    return count
                found[count, TRACED], found[count, FIRST] = nodes[node, WORD], first
                found[count, LAST], found[count, CELLS] = cell, used
                found[count, LENGTH], found[count, INSIDE] = length, ways
                found[count, ALONG] = order[first] if ways & 1 else -1
                count += 1
            for side in range(4):
                near = around[cell, side]
                if near >= 0 and not used >> near & 1 and nodes[node, LETTERS] >> grid[near] & 1:
                    stack[top, 0], stack[top, 1], stack[top, 2] = near, node, used
                    stack[top, 3], stack[top, 4] = length, ways
                    top += 1
    return count


@compiled
def shortest_rival(flags: Codes, board: Board, found: Ints, limit: int) -> tuple[int, int]:
    """The letters and cells of the shortest win within the limit, or (0, 0).

    The planted path itself is no rival when it is `limit` letters long, even as a chain of words.
    """
    around, goals = board[0], board[1]
    begins = np.zeros(len(goals) + 1, np.int64)
    for index in range(len(found)):
        begins[found[index, FIRST] + 1] += 1
    for cell in range(len(goals)):
        begins[cell + 1] += begins[cell]
    stack = np.empty((4 * 64, 4), np.int64)
    planted, best, best_cells = limit, 0, 0
    for start in range(len(goals)):
        # A frame holds the next trace to try, the last one, the cells so far, and whether they
        # have kept to the planted path.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = begins[start], begins[start + 1], 0, 1
        top = 1 if goals[start] else 0
        while top:
            index, used = stack[top - 1, 0], stack[top - 1, 2]
            if index == stack[top - 1, 1]:
                top -= 1
                continue
            stack[top - 1, 0] += 1
            if used & found[index, CELLS] or not flags[found[index, TRACED]] & ACCEPTED:
                continue
            letters = _bits(used) + found[index, LENGTH]
            own = stack[top - 1, 3] and found[index, ALONG] == letters - found[index, LENGTH]
            used |= found[index, CELLS]
            if used & goals[start]:
                if letters <= limit and not (own and letters == planted):
                    best, best_cells, limit = letters, used, letters - 1
            elif letters + SHORTEST_WORD <= limit:
                for side in range(4):
                    near = around[found[index, LAST], side]
                    if near >= 0 and not used >> near & 1:
                        stack[top, 0], stack[top, 1] = begins[near], begins[near + 1]
                        stack[top, 2], stack[top, 3] = used, 1 if own else 0
                        top += 1
    return best, best_cells


@compiled
def _lures(flags: Codes, board: Board, found: Ints) -> tuple[int, int]:
    """The familiar words off the planted path: how many in all, and how many start on an edge."""
    decoys = false_starts = 0
    for index in range(len(found)):
        if flags[found[index, TRACED]] & FAMILIAR and found[index, ALONG] < 0:
            decoys += 1
            false_starts += board[1][found[index, FIRST]] != 0
    return decoys, false_starts


@compiled
def _order(path: Ints, cells: int) -> Ints:
    order = np.full(cells, -1, np.int64)
    for step in range(len(path)):
        if path[step] >= 0:
            order[path[step]] = step
    return order


@compiled
def solve(
    trie: Trie, board: Board, grids: Ints, paths: Ints, limits: Ints
) -> tuple[Ints, list[int]]:
    """For each grid its shortest rival, traces, decoys and false starts; then the traced words.

    A word that is traced inside the planted one is given as its complement.
    """
    found = np.empty((MAX_TRACES, FIELDS), np.int64)
    facts, words = np.empty((len(grids), 4), np.int64), [0][:0]
    for index in range(len(grids)):
        count = trace(trie, board, grids[index], _order(paths[index], grids.shape[1]), found)
        facts[index, 0] = shortest_rival(trie[1], board, found[:count], limits[index])[0]
        facts[index, 1] = count
        facts[index, 2], facts[index, 3] = _lures(trie[1], board, found[:count])
        for row in range(count):
            words.append(~found[row, TRACED] if found[row, INSIDE] else found[row, TRACED])
    return facts, words


@compiled
def _plant(board: Board, path: Ints, length: int) -> bool:
    """Draw a winning path that fills no whole row or column."""
    around, goals, lines = board
    for _ in range(2000):
        cell = np.random.randint(len(goals))
        goal, used, steps, heading = goals[cell], 1 << cell, 1, np.random.randint(4)
        path[0] = cell
        for _ in range(8 * length if goal else 0):
            # Keeping its heading now and then carries a path across a large grid.
            heading = heading if np.random.random() < 0.3 else np.random.randint(4)
            near = around[cell, heading]
            if steps < length and near >= 0 and not used >> near & 1:
                cell = path[steps] = near
                used |= 1 << near
                steps += 1
        wins = steps == length and used & goal != 0
        for line in lines:
            wins = wins and used & line != line
        if wins:
            return True
    return False


@compiled
def _fault(trie: Trie, board: Board, grid: Ints, order: Ints, found: Ints) -> tuple[int, int]:
    """The cells of an offensive word or of a rival (0 for a fair grid), and the grid's lures."""
    count, flags = trace(trie, board, grid, order, found), trie[1]
    if count == MAX_TRACES:
        return -1, 0
    for index in range(count):
        # No repair can remove what lies inside the planted word. A rule of its own judges that.
        if flags[found[index, TRACED]] & OFFENSIVE and not found[index, INSIDE]:
            return int(found[index, CELLS]), 0
    rival = shortest_rival(flags, board, found[:count], order.max() + 1)[1]
    return rival, sum(_lures(flags, board, found[:count]))


@compiled
def _free_cell(cells: int, order: Ints) -> int:
    """One of the cells that is off the planted path, at random; -1 if there is none."""
    choice, seen = -1, 0
    for cell in range(len(order)):
        if cells >> cell & 1 and order[cell] < 0:
            seen += 1
            if np.random.random() * seen < 1:
                choice = cell
    return choice


@compiled
def design(
    trie: Trie, board: Board, bag: Ints, words: Ints, lengths: Ints, seeds: Ints
) -> tuple[Ints, Ints]:
    """Plant each word and repair its grid until it is fair. Returns the grids and the paths.

    A word that cannot be made fair keeps its last attempt, which the solve stage rejects by name.
    """
    cells = len(board[1])
    grids, paths = np.zeros((len(words), cells), np.int64), np.full(words.shape, -1, np.int64)
    found, path = np.empty((MAX_TRACES, FIELDS), np.int64), np.full(words.shape[1], -1, np.int64)
    for index in range(len(words)):
        np.random.seed(seeds[index])
        grid, length, fault = grids[index], lengths[index], -1
        for attempt in range(PLANTINGS):
            if fault == 0 or not _plant(board, path, length):
                break
            grid[:] = BLANK
            for step in range(length):
                paths[index, step], grid[path[step]] = path[step], words[index, step]
            order = _order(paths[index], cells)
            # What the word does on its own cannot be repaired, and is quick to find.
            hopeless = _fault(trie, board, grid, order, found)[0]
            if hopeless and attempt < PLANTINGS - 1:
                continue
            for cell in range(cells):
                if order[cell] < 0:
                    grid[cell] = bag[np.random.randint(len(bag))]
            for _ in range(0 if hopeless else REPAIRS):
                fault = _fault(trie, board, grid, order, found)[0]
                cell = _free_cell(fault, order)
                if cell < 0:
                    break
                grid[cell] = bag[np.random.randint(len(bag))]
        for cell in range(cells):
            grid[cell] *= grid[cell] != BLANK
    return grids, paths


@compiled
def steer(
    trie: Trie, board: Board, bag: Ints, grids: Ints, paths: Ints, wanted: Ints, seeds: Ints
) -> None:
    """Change free letters to gain (or, below zero, lose) the wanted lures, keeping grids fair."""
    found = np.empty((MAX_TRACES, FIELDS), np.int64)
    for index in range(len(grids)):
        np.random.seed(seeds[index])
        grid, order = grids[index], _order(paths[index], grids.shape[1])
        if wanted[index] == 0:
            continue
        fault, lures = _fault(trie, board, grid, order, found)
        sign, target = 1 if wanted[index] > 0 else -1, lures + wanted[index]
        for _ in range(0 if fault else REPAIRS):
            cell = _free_cell(-1, order)
            if cell < 0 or sign * (target - lures) <= 0:
                break
            before, grid[cell] = grid[cell], bag[np.random.randint(len(bag))]
            fault, now = _fault(trie, board, grid, order, found)
            if not fault and sign * (now - lures) > 0:
                lures = now
            else:
                grid[cell] = before
