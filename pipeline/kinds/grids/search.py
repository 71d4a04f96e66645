"""The compiled grid searches, and the design loop that is built on them.

A cell is `row * columns + column`, a set of cells is a bit mask, and a letter is its index in the
alphabet. A rival is a win, other than the planted path, in no more letters. A lure is a familiar
word off that path. The functions share this file because the compile cache cannot see across files.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled, inner

Ints = NDArray[np.int64]
Points = NDArray[np.uint32]  # Letters, by their code points.
Codes = NDArray[np.uint8]  # And by their indexes in the alphabet.

# A word's tag is its number, shifted past these flags.
ACCEPTED, FAMILIAR, OFFENSIVE, INSIDE, FLAG_BITS = 1, 2, 4, 8, 4
# The trie has a row for each node. Its TAG is -1 unless a word ends there.
LETTERS, CHILD, TAG = 0, 1, 2
# The board has a row for each cell: its four neighbours, or itself for none, and then these sets.
GOAL, ROW, COLUMN, AROUND = 4, 5, 6, 7
# A prefix is a path that begins some word. Its facts are one number: its last CELL, and from these
# bits on its first cell, its length, the ways in which it has followed the planted path (1 for
# forward, 2 for backward), and its node of the trie.
CELL, START, STEPS, WAYS, NODE = 63, 8, 16, 24, 32
# A trace is a whole word. After its path come its tag, with INSIDE if it follows the planted path;
# where it starts on that path, if it goes forward; and its first cell's next trace.
FIRST, LAST, CELLS, LENGTH, TRACED, ALONG, NEXT = 0, 1, 2, 3, 4, 5, 6
PREFIXES, TRACES = 0, 1
# What `solve` finds: the letters of the shortest rival (0 for none), and then five counts.
FACTS = "rival", "traces", "decoys", "false_starts", "crossings", "chains"
MAX_CELLS, MAX_TRACES, MAX_PREFIXES = 64, 1 << 14, 1 << 17
SHORTEST_WORD = 3
PLANTINGS, REPAIRS = 240, 150
SLACK = 6  # A player's own crossing may take this many letters over par.
MAX_TRIES = 5000
BLANK = 62  # A letter of no alphabet.
PRIME, MULTIPLIER = 2**31 - 1, 48271  # For `_throw`, which is far cheaper to seed than numpy.


class Room(NamedTuple):
    """Scratch arrays for the searches. Each thread needs its own."""

    order: Ints  # Each cell's place on the planted path, or -1.
    spelt: Ints  # Each cell's letter when the grid was last traced, or -1.
    counts: Ints  # Of the PREFIXES and the TRACES.
    paths: Ints  # Each prefix's cells. The first is the empty one.
    facts: Ints
    queue: Ints  # For each step to take, the number of a prefix and then a cell.
    picked: Ints  # The numbers of some prefixes.
    found: Ints  # The traces.
    begins: Ints  # Each cell's first trace, or -1.
    stack: Ints


def new_room() -> Room:
    order, spelt, counts, begins = np.zeros((4, MAX_CELLS), np.int64)
    paths, facts, picked = np.empty((3, MAX_PREFIXES), np.int64)
    paths[0], facts[0] = 0, 3 << WAYS
    queue, found = np.empty(5 * MAX_PREFIXES, np.int64), np.empty((MAX_TRACES, NEXT + 1), np.int64)
    stack = np.zeros((4 * MAX_CELLS, 4), np.int64)
    return Room(order, spelt, counts, paths, facts, queue, picked, found, begins, stack)


@inner
def _index(number: int) -> int:
    """The number unchanged, but masked so that numba omits its check for a negative index."""
    return number & 0xFFFFFFFF


@inner
def _bits(mask: int) -> int:
    """How many bits are set."""
    mask -= (mask >> 1) & 0x5555555555555555
    mask = (mask & 0x3333333333333333) + ((mask >> 2) & 0x3333333333333333)
    return (((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56) & 0x7F


@compiled
def build_trie(text: Points, numbers: Codes, offsets: Ints, tags: Ints, nodes: Ints) -> int:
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
            nodes[node, LETTERS] |= 1 << np.int64(numbers[letter])
            nodes[count, 0], nodes[count, 1], nodes[count, 2] = depth + 1, first, low
            count += 1
        node += 1
    return count


@inner
def _follow(path: Ints, room: Room) -> int:
    """Begin on a new grid, with this planted path. Returns the path's length."""
    length = 0
    for cell in range(MAX_CELLS):
        room.order[cell] = room.spelt[cell] = -1
    while length < len(path) and path[length] >= 0:
        room.order[path[length]] = length
        length += 1
    return length


@inner
def _reopen(trie: Ints, board: Ints, grid: Ints, room: Room, changed: int) -> int:
    """Drop the prefixes that pass a changed cell, and queue each step from the others onto one.

    Returns how many steps that is.
    """
    paths, facts, queue = room.paths, room.facts, room.queue
    kept, near_ones, tail = 1, 0, 0
    for prefix in range(1, room.counts[PREFIXES]):
        # Always write, and advance only to keep it: an `if` here would often be mispredicted.
        used, fact = paths[_index(prefix)], facts[_index(prefix)]
        paths[_index(kept)], facts[_index(kept)], room.picked[_index(near_ones)] = used, fact, kept
        near_ones += (used & changed == 0) & (board[fact & CELL, AROUND] & changed != 0)
        kept += used & changed == 0
    room.counts[PREFIXES] = kept
    for cell in range(len(grid)):
        queue[_index(tail)] = cell
        tail += trie[0, LETTERS] >> grid[cell] & changed >> cell & 1
    for index in range(near_ones):
        prefix = _index(room.picked[index])
        letters = trie[_index(facts[prefix] >> NODE), LETTERS]
        for side in range(4):
            near = _index(board[facts[prefix] & CELL, side])
            queue[_index(tail)] = prefix * MAX_CELLS + near
            tail += letters >> grid[near] & changed >> near & 1
    return tail


@inner
def _spell(trie: Ints, board: Ints, grid: Ints, room: Room, tail: int) -> int:
    """Take the queued steps, and all that follow. Returns how many end a word, or -1 on overflow.

    The search is breadth first, so that the processor can work on several paths at once.
    """
    order, paths, facts, queue = room.order, room.paths, room.facts, room.queue
    head, prefix, count = 0, _index(room.counts[PREFIXES]), 0
    while head < tail:
        if prefix + tail - head + 4 > MAX_PREFIXES:
            return -1
        before, cell = _index(queue[head]) // MAX_CELLS, queue[head] % MAX_CELLS
        fact, used = facts[before], paths[before] | 1 << cell
        parent, length = _index(fact >> NODE), fact >> STEPS & 255
        first = fact >> START & CELL if before else cell
        node = _index(trie[parent, CHILD]) + _bits(trie[parent, LETTERS] & ((1 << grid[cell]) - 1))
        letters, gone = trie[node, LETTERS], order[cell] - order[first]
        ways = ((gone == length) + 2 * (gone == -length)) * (order[cell] >= 0) & fact >> WAYS
        paths[prefix] = used
        facts[prefix] = cell | first << START | length + 1 << STEPS | ways << WAYS | node << NODE
        room.picked[_index(count)] = prefix
        count += (trie[node, TAG] >= 0) & (length + 1 >= SHORTEST_WORD)
        for side in range(4):
            near = _index(board[cell, side])
            queue[_index(tail)] = prefix * MAX_CELLS + near
            tail += letters >> grid[near] & ~used >> near & 1
        head, prefix = head + 1, prefix + 1
    room.counts[PREFIXES] = prefix
    return count


@inner
def _trace(trie: Ints, board: Ints, grid: Ints, room: Room) -> int:
    """Fill `room.found` with the grid's traces. Returns how many, or -1 for too many.

    A design changes a letter at a time, so only the paths through changed cells are spelt anew.
    """
    found, begins, changed, count = room.found, room.begins, 0, 0
    for cell in range(len(grid)):
        changed |= (grid[cell] != room.spelt[cell]) << cell
        room.spelt[cell], begins[cell] = grid[cell], -1
    new = _spell(trie, board, grid, room, _reopen(trie, board, grid, room, changed))
    for index in range(room.counts[TRACES]):
        for field in range(NEXT):
            found[_index(count), field] = found[index, field]
        count += found[index, CELLS] & changed == 0
    if new < 0 or count + new > MAX_TRACES:
        for cell in range(len(grid)):
            room.spelt[cell] = -1
        return -1
    for index in range(new):
        prefix, row = _index(room.picked[index]), _index(count + index)
        fact = room.facts[prefix]
        first, ways = fact >> START & CELL, fact >> WAYS & 3
        found[row, FIRST], found[row, LAST] = first, fact & CELL
        found[row, CELLS], found[row, LENGTH] = room.paths[prefix], fact >> STEPS & 255
        found[row, TRACED] = trie[_index(fact >> NODE), TAG] | INSIDE * (ways > 0)
        found[row, ALONG] = room.order[first] if ways & 1 else -1
    room.counts[TRACES] = count + new
    for index in range(count + new):
        first = _index(found[index, FIRST])
        found[index, NEXT], begins[first] = begins[first], index
    return count + new


@inner
def _rival(board: Ints, room: Room, limit: int, shortest: bool) -> tuple[int, int]:
    """Find a win of at most `limit` letters. Returns its letters and cells, or (0, 0).

    It stops at the first unless asked for the `shortest`. The planted path does not count when it
    is `limit` letters long, even if a chain of words spells it.
    """
    found, begins, stack = room.found, room.begins, room.stack
    planted, best, best_cells = limit, 0, 0
    for start in range(len(board)):
        # A frame holds the next trace to try, the cells so far, how many those are, and whether
        # they have kept to the planted path.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = begins[start], 0, 0, 1
        top = int((board[start, GOAL] != 0) & (begins[start] >= 0))
        while top:
            top = _index(top - 1)
            index, used = _index(stack[top, 0]), stack[top, 1]
            before, own = stack[top, 2], stack[top, 3]
            stack[top, 0] = found[index, NEXT]
            top += found[index, NEXT] >= 0
            if used & found[index, CELLS] or not found[index, TRACED] & ACCEPTED:
                continue
            letters = before + found[index, LENGTH]
            own &= found[index, ALONG] == before
            used |= found[index, CELLS]
            if used & board[start, GOAL]:
                if letters <= limit and not (own and letters == planted):
                    best, best_cells, limit = letters, used, letters - 1
                    if not shortest:
                        return best, best_cells
            elif letters + SHORTEST_WORD <= limit:
                for side in range(4):
                    near = _index(board[_index(found[index, LAST]), side])
                    stack[top, 0], stack[top, 1] = begins[near], used
                    stack[top, 2], stack[top, 3] = letters, own
                    top += ~used >> near & (begins[near] >= 0)
    return best, best_cells


@inner
def _play(board: Ints, room: Room, length: int) -> tuple[int, int]:
    """Count the wins by familiar words, the planted one too, and all the chains to try."""
    found, begins, stack = room.found, room.begins, room.stack
    crossings, chains = 1, 0
    for start in range(len(board)):
        # The frames are those of `_rival`.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = begins[start], 0, 0, 1
        top = int((board[start, GOAL] != 0) & (begins[start] >= 0))
        while top and chains < MAX_TRIES:
            top = _index(top - 1)
            index, used = _index(stack[top, 0]), stack[top, 1]
            own = stack[top, 3] & (found[index, ALONG] == stack[top, 2])
            letters = stack[top, 2] + found[index, LENGTH]
            stack[top, 0] = found[index, NEXT]
            top += found[index, NEXT] >= 0
            is_familiar = found[index, TRACED] & FAMILIAR
            if used & found[index, CELLS] or not is_familiar or letters > length + SLACK:
                continue
            chains, used = chains + 1, used | found[index, CELLS]
            if used & board[start, GOAL]:
                crossings += not (own and letters == length)
                continue
            for side in range(4):
                near = _index(board[_index(found[index, LAST]), side])
                stack[top, 0], stack[top, 1] = begins[near], used
                stack[top, 2], stack[top, 3] = letters, own
                top += ~used >> near & (begins[near] >= 0)
    return crossings, chains


@inner
def _lures(board: Ints, found: Ints, count: int) -> tuple[int, int]:
    """Count the decoys (familiar words off the planted path) and those that start on an edge."""
    decoys = false_starts = 0
    for index in range(count):
        if found[index, TRACED] & FAMILIAR and found[index, ALONG] < 0:
            decoys += 1
            false_starts += board[found[index, FIRST], GOAL] != 0
    return decoys, false_starts


@inner
def _fault(board: Ints, room: Room, count: int, length: int) -> int:
    """The cells of an offensive word, a second trace of the planted word, or a rival.

    It is 0 for a fair grid, and -1 for one with too many traces.
    """
    if count < 0:
        return -1
    planted = -1
    for index in range(count):
        if room.found[index, ALONG] == 0 and room.found[index, LENGTH] == length:
            planted = room.found[index, TRACED] >> FLAG_BITS
    for index in range(count):
        tag = room.found[index, TRACED]
        # No repair can remove what lies inside the planted word. A rule of its own judges that.
        if not tag & INSIDE and (tag & OFFENSIVE or tag >> FLAG_BITS == planted):
            return room.found[index, CELLS]  # type: ignore[no-any-return]
    return _rival(board, room, length, False)[1]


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
    """Fill in each grid's `facts`, and its traces' `tags`.

    Traces are counted even if `tags` has no room for them. A crowded grid's count is -1.
    """
    listed = 0
    for index in range(len(grids)):
        _follow(paths[index], room)
        count = facts[index, 1] = _trace(trie, board, grids[index], room)
        facts[index, 0] = _rival(board, room, limits[index], True)[0]
        facts[index, 2], facts[index, 3] = _lures(board, room.found, count)
        facts[index, 4], facts[index, 5] = _play(board, room, limits[index])
        for row in range(count if listed + count <= len(tags) else 0):
            tags[listed + row] = room.found[row, TRACED]
        listed += count if count > 0 else 0


@inner
def _throw(dice: Ints, sides: int) -> int:
    """A random number below `sides`. `dice` holds the generator's state."""
    dice[0] = dice[0] * MULTIPLIER % PRIME
    return dice[0] * sides >> 31  # type: ignore[no-any-return]


@inner
def _plant(board: Ints, dice: Ints, path: Ints, length: int) -> bool:
    """Fill `path` with a random win that fills no whole row or column. False if none is found."""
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
            _follow(path, room)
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
    """Change letters off the path to gain `wanted` lures (or lose, if negative), staying fair."""
    for index in range(len(grids)):
        grid, length = grids[index], _follow(paths[index], room)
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
