"""The compiled grid searches, and the design loop that is built on them.

A cell is `row * columns + column`, a set of cells is a bit mask, and a letter is its index in the
alphabet. The functions share this file because the compile cache cannot see across files.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled, inner

Ints = NDArray[np.int64]
Codes = NDArray[np.uint8]

# A word's tag is its number, shifted past these flags.
ACCEPTED, FAMILIAR, OFFENSIVE, INSIDE, FLAG_BITS = 1, 2, 4, 8, 4
# The trie has a row for each node. Its TAG is -1 unless a word ends there.
LETTERS, CHILD, TAG = 0, 1, 2
# The board has a row for each cell: its four neighbours, or itself for none, and then these sets.
GOAL, ROW, COLUMN = 4, 5, 6
# The fields of a trace. ALONG is where it starts on the planted path, if it follows that path.
# Its tag has INSIDE if it follows that path in either direction.
TRACED, FIRST, LAST, CELLS, LENGTH, ALONG, FIELDS = 0, 1, 2, 3, 4, 5, 6
MAX_CELLS, MAX_TRACES = 64, 1 << 14
SHORTEST_WORD = 3
PLANTINGS, REPAIRS = 20, 150
BLANK = 62  # A letter of no alphabet.
PRIME, MULTIPLIER = 2**31 - 1, 48271  # Of dice that cost far less to seed and throw than numpy's.


class Room(NamedTuple):
    """What the searches work in. Each thread needs its own."""

    order: Ints  # Each cell's place on the planted path, or -1.
    found: Ints  # The grid's traces, by first cell.
    begins: Ints  # Where each cell's traces begin among those.
    stack: Ints


def new_room() -> Room:
    shapes = MAX_CELLS, (MAX_TRACES, FIELDS), MAX_CELLS + 1, (4 * MAX_CELLS, 5)
    return Room(*(np.zeros(shape, np.int64) for shape in shapes))


@inner
def _bits(mask: int) -> int:
    mask -= (mask >> 1) & 0x5555555555555555
    mask = (mask & 0x3333333333333333) + ((mask >> 2) & 0x3333333333333333)
    return (((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56) & 0x7F


@compiled
def build_trie(text: Codes, offsets: Ints, tags: Ints, nodes: Ints) -> int:
    """Fill in the nodes for sorted words laid end to end. Returns how many there are.

    A node's children lie side by side.
    """
    # Until a node is reached, it holds its depth and the range of the words below it.
    nodes[0, 0], nodes[0, 1], nodes[0, 2] = 0, 0, len(tags)
    node, count = 0, 1
    while node < count:
        depth, low, high = nodes[node, 0], nodes[node, 1], nodes[node, 2]
        nodes[node, LETTERS], nodes[node, CHILD], nodes[node, TAG] = 0, count, -1
        if low < high and offsets[low + 1] - offsets[low] == depth:
            nodes[node, TAG] = tags[low]
            low += 1
        while low < high:
            letter, first = text[offsets[low] + depth], low
            while low < high and text[offsets[low] + depth] == letter:
                low += 1
            nodes[node, LETTERS] |= 1 << np.int64(letter)
            nodes[count, 0], nodes[count, 1], nodes[count, 2] = depth + 1, first, low
            count += 1
        node += 1
    return count


@inner
def _follow(path: Ints, order: Ints) -> int:
    """Note each cell's place on the path. Returns its length."""
    length = 0
    for cell in range(MAX_CELLS):
        order[cell] = -1
    while length < len(path) and path[length] >= 0:
        order[path[length]] = length
        length += 1
    return length


@inner
def _trace(trie: Ints, board: Ints, grid: Ints, room: Room) -> int:
    """Find each way to spell a word. Returns how many, which is MAX_TRACES if not all fitted."""
    order, found, begins, stack = room
    count = 0
    for first in range(len(grid)):
        # A frame holds a cell, the node before it, the cells used, how many those are, and the
        # ways in which they have followed the planted path: 1 for forward, 2 for backward.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = first, 0, 0, 0, 3
        top = trie[0, LETTERS] >> grid[first] & 1
        while top and count < MAX_TRACES:
            top -= 1
            cell, parent, used = stack[top, 0], stack[top, 1], stack[top, 2]
            length, ways = stack[top, 3], stack[top, 4]
            node = trie[parent, CHILD] + _bits(trie[parent, LETTERS] & ((1 << grid[cell]) - 1))
            letters, tag, gone = trie[node, LETTERS], trie[node, TAG], order[cell] - order[first]
            ways &= ((gone == length) + 2 * (gone == -length)) * (order[cell] >= 0)
            used |= 1 << cell
            length += 1
            if (tag >= 0) & (length >= SHORTEST_WORD):
                found[count, TRACED], found[count, FIRST] = tag | INSIDE * (ways > 0), first
                found[count, LAST], found[count, CELLS], found[count, LENGTH] = cell, used, length
                found[count, ALONG] = order[first] if ways & 1 else -1
                count += 1
            for side in range(4):
                # Every side is written and only some are kept, since a branch is a poor guess here.
                near = board[cell, side]
                stack[top, 0], stack[top, 1], stack[top, 2] = near, node, used
                stack[top, 3], stack[top, 4] = length, ways
                top += letters >> grid[near] & ~used >> near & 1
        begins[first + 1] = count
    return count


@inner
def _shortest_rival(board: Ints, room: Room, limit: int) -> tuple[int, int]:
    """The letters and cells of the shortest win within the limit, or (0, 0).

    The planted path itself is no rival when it is `limit` letters long, even as a chain of words.
    """
    _, found, begins, stack = room
    planted, best, best_cells = limit, 0, 0
    for start in range(len(board)):
        # A frame holds the next trace to try, the last one, the cells so far, how many those are,
        # and whether they have kept to the planted path.
        stack[0, 0], stack[0, 1] = begins[start], begins[start + 1]
        stack[0, 2], stack[0, 3], stack[0, 4] = 0, 0, 1
        top = 1 if board[start, GOAL] else 0
        while top:
            index, used, before = stack[top - 1, 0], stack[top - 1, 2], stack[top - 1, 3]
            if index == stack[top - 1, 1]:
                top -= 1
                continue
            stack[top - 1, 0] += 1
            if used & found[index, CELLS] or not found[index, TRACED] & ACCEPTED:
                continue
            letters = before + found[index, LENGTH]
            own = stack[top - 1, 4] & (found[index, ALONG] == before)
            used |= found[index, CELLS]
            if used & board[start, GOAL]:
                if letters <= limit and not (own and letters == planted):
                    best, best_cells, limit = letters, used, letters - 1
            elif letters + SHORTEST_WORD <= limit:
                for side in range(4):
                    near = board[found[index, LAST], side]
                    stack[top, 0], stack[top, 1] = begins[near], begins[near + 1]
                    stack[top, 2], stack[top, 3], stack[top, 4] = used, letters, own
                    top += ~used >> near & (begins[near] < begins[near + 1])
    return best, best_cells


@inner
def _lures(board: Ints, found: Ints, count: int) -> tuple[int, int]:
    """The familiar words off the planted path: how many in all, and how many start on an edge."""
    decoys = false_starts = 0
    for index in range(count):
        if found[index, TRACED] & FAMILIAR and found[index, ALONG] < 0:
            decoys += 1
            false_starts += board[found[index, FIRST], GOAL] != 0
    return decoys, false_starts


@inner
def _fault(board: Ints, room: Room, count: int, length: int) -> int:
    """The cells of an offensive word or of a rival among the traces; 0 for a fair grid."""
    if count == MAX_TRACES:
        return -1
    for index in range(count):
        # No repair can remove what lies inside the planted word. A rule of its own judges that.
        if room.found[index, TRACED] & (OFFENSIVE | INSIDE) == OFFENSIVE:
            return room.found[index, CELLS]  # type: ignore[no-any-return]
    return _shortest_rival(board, room, length)[1]


@compiled
def solve(
    trie: Ints,
    board: Ints,
    room: Room,
    grids: Ints,
    paths: Ints,
    limits: Ints,
    facts: Ints,
    tags: Ints,
) -> None:
    """Fill in each grid's shortest rival, traces, decoys and false starts, and the traces' tags.

    Where the tags do not fit, the traces are still counted.
    """
    listed = 0
    for index in range(len(grids)):
        _follow(paths[index], room.order)
        count = facts[index, 1] = _trace(trie, board, grids[index], room)
        facts[index, 0] = _shortest_rival(board, room, limits[index])[0]
        facts[index, 2], facts[index, 3] = _lures(board, room.found, count)
        for row in range(count if listed + count <= len(tags) else 0):
            tags[listed + row] = room.found[row, TRACED]
        listed += count


@inner
def _throw(dice: Ints, sides: int) -> int:
    dice[0] = dice[0] * MULTIPLIER % PRIME
    return dice[0] * sides >> 31  # type: ignore[no-any-return]


@inner
def _plant(board: Ints, dice: Ints, path: Ints, length: int) -> bool:
    """Draw a winning path that fills no whole row or column."""
    for _ in range(2000):
        cell = path[0] = _throw(dice, len(board))
        goal, used, steps, heading = board[cell, GOAL], 1 << cell, 1, _throw(dice, 4)
        for _ in range(8 * length if goal else 0):
            # Keeping its heading now and then carries a path across a large grid.
            heading = heading if _throw(dice, 10) < 3 else _throw(dice, 4)
            if not used >> board[cell, heading] & 1:
                cell = path[steps] = board[cell, heading]
                used |= 1 << cell
                steps += 1
                if steps == length:
                    break
        wins = steps == length and used & goal != 0
        for step in range(steps if wins else 0):
            wins &= (~used & board[path[step], ROW] != 0) & (~used & board[path[step], COLUMN] != 0)
        if wins:
            return True
    return False


@inner
def _free_cell(cells: int, order: Ints, dice: Ints, size: int) -> int:
    """One of the cells that is off the planted path, at random; -1 if there is none."""
    free = 0
    for cell in range(size):
        free |= (cells >> cell & (order[cell] < 0)) << cell
    for _ in range(_throw(dice, _bits(free))):
        free &= free - 1
    return _bits(~free & (free - 1)) if free else -1


@compiled
def design(
    trie: Ints,
    board: Ints,
    room: Room,
    bag: Ints,
    words: Ints,
    dice: Ints,
    grids: Ints,
    paths: Ints,
) -> None:
    """Plant each word and repair its grid until it is fair. The paths must start as -1s.

    A word that cannot be made fair keeps its last attempt, which the solve stage rejects by name.
    """
    for index in range(len(words)):
        grid, word, path, its_dice = grids[index], words[index], paths[index], dice[index]
        length, fault = 0, -1
        for letter in word:
            length += letter >= 0
        for _ in range(PLANTINGS):
            if fault == 0:
                break
            if not _plant(board, its_dice, path, length):
                for step in range(length):
                    path[step] = -1
                break
            _follow(path, room.order)
            for cell in range(len(grid)):
                grid[cell] = word[room.order[cell]] if room.order[cell] >= 0 else BLANK
            # What the word does on its own cannot be repaired, and is quick to find.
            hopeless = _fault(board, room, _trace(trie, board, grid, room), length)
            for cell in range(len(grid)):
                if room.order[cell] < 0:
                    grid[cell] = bag[_throw(its_dice, len(bag))]
            for _ in range(0 if hopeless else REPAIRS):
                fault = _fault(board, room, _trace(trie, board, grid, room), length)
                cell = _free_cell(fault, room.order, its_dice, len(grid))
                if cell < 0:
                    break
                grid[cell] = bag[_throw(its_dice, len(bag))]


@compiled
def steer(
    trie: Ints,
    board: Ints,
    room: Room,
    bag: Ints,
    wanted: Ints,
    dice: Ints,
    grids: Ints,
    paths: Ints,
) -> None:
    """Change free letters to gain (or, below zero, lose) the wanted lures, keeping grids fair."""
    for index in range(len(grids)):
        grid, length = grids[index], _follow(paths[index], room.order)
        count = _trace(trie, board, grid, room)
        decoys, false_starts = _lures(board, room.found, count)
        lures, sign = decoys + false_starts, 1 if wanted[index] > 0 else -1
        target = lures + wanted[index]
        for _ in range(0 if _fault(board, room, count, length) else REPAIRS):
            cell = _free_cell(-1, room.order, dice[index], len(grid))
            if cell < 0 or sign * (target - lures) <= 0:
                break
            before, grid[cell] = grid[cell], bag[_throw(dice[index], len(bag))]
            count = _trace(trie, board, grid, room)
            decoys, false_starts = _lures(board, room.found, count)
            gain = decoys + false_starts - lures
            if sign * gain > 0 and not _fault(board, room, count, length):
                lures += gain
            else:
                grid[cell] = before
