"""The compiled search for pars. One search from an end word answers all of its pairs."""

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled, inner

Ints = NDArray[np.int32]
Edges = tuple[NDArray[np.uint32], NDArray[np.uint32]]  # Unsigned, so indexing needs no sign test.
Bits = NDArray[np.int64]
Counts = NDArray[np.float32]  # Exact to 16 million, and twice as many fit in a vector.
# Scratch arrays, in this order:
# - `reached` and `gained`: for each word, a bit for each end that has reached it, or just did;
# - `nearer`: one word's neighbours that are a step nearer to an end;
# - `ways` and `counted`: for each word and end, the number of shortest ways, and a running sum.
Room = tuple[Bits, Bits, Bits, Counts, Counts]

LANES = 64


@inner
def _widen(edges: Edges, live: int, room: Room) -> int:
    """Advance the search one step from each end in the mask `live`.

    Returns the mask of the ends that reached a new word.
    """
    (offsets, others), (reached, gained, nearer, ways, counted) = edges, room
    grew, counting = 0, ways.shape[1] > 0
    for word in range(len(reached)):
        new, wanted = 0, live & ~reached[word]
        if wanted:
            for edge in range(offsets[word], offsets[word + 1]):
                new |= reached[others[edge]]
        new &= wanted
        gained[word] = new
        if new and counting:
            near = 0
            for edge in range(offsets[word], offsets[word + 1]):
                nearer[near] = others[edge]
                near += reached[others[edge]] & new != 0
            for lane in range(LANES):
                counted[word, lane] = 0
            for index in range(near):
                other = np.uint32(nearer[index])
                for lane in range(LANES):
                    counted[word, lane] += ways[other, lane]
    for word in range(len(reached)):
        if gained[word]:
            grew |= gained[word]
            reached[word] |= gained[word]
            if counting:
                for lane in range(LANES):
                    ways[word, lane] += counted[word, lane] * np.float32(ways[word, lane] == 0)
    return grew


@compiled
def _answer(
    edges: Edges,
    pairs: tuple[Ints, Ints, Bits],
    waiting: Bits,
    room: Room,
    steps: Ints,
    counts: Counts,
) -> None:
    """Search from the ends of the `waiting` pairs, and fill in their `steps` and `counts`."""
    (starts, ends, lanes), (reached, _, _, ways, _) = pairs, room
    distance, live, left, counting = 0, -1, len(waiting), ways.shape[1] > 0
    for pair in waiting:
        reached[ends[pair]] |= 1 << lanes[pair]
        if counting:
            ways[ends[pair], lanes[pair]] = 1
    while live:
        unanswered = needed = 0
        for index in range(left):
            pair = waiting[index]
            bit = 1 << lanes[pair]
            if reached[starts[pair]] & bit:
                steps[pair] = distance
                counts[pair] = ways[starts[pair], lanes[pair]] if counting else 0
            else:
                waiting[unanswered], unanswered, needed = pair, unanswered + 1, needed | bit
        left, distance = unanswered, distance + 1
        live = _widen(edges, live & needed, room)


def shortest(edges: Edges, starts: Ints, ends: Ints, counting: bool) -> tuple[Ints, Counts]:
    """For each pair, the fewest steps (-1 for no way) and, if `counting`, how many ways tie.

    It searches from 64 ends at once: each has a bit in a word's mask, and a lane in its counts.
    """
    steps, counts = np.full(len(starts), -1, np.int32), np.zeros(len(starts), np.float32)
    known = np.flatnonzero((starts >= 0) & (ends >= 0)).astype(np.int64)
    size = len(edges[0]) - 1
    turns = np.cumsum(np.bincount(ends[known], minlength=size + 1) > 0)[ends] - 1  # Of each end.
    blocks = (turns[known] // LANES).astype(np.uint16)  # Short numbers sort far faster.
    known, cuts = known[np.argsort(blocks, kind="stable")], np.cumsum(np.bincount(blocks))[:-1]
    pairs = starts.astype(np.int32), ends.astype(np.int32), turns % LANES
    reached, gained, nearer = np.empty((3, size), np.int64)
    ways, counted = np.empty((2, size, LANES if counting else 0), np.float32)
    for block in np.split(known, cuts):
        reached[:], ways[:] = 0, 0
        _answer(edges, pairs, block, (reached, gained, nearer, ways, counted), steps, counts)
    return steps, counts
