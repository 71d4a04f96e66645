"""The compiled ladder searches. Pairs come grouped by their end, so one search answers many."""

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled

Ints = NDArray[np.int32]
Links = tuple[NDArray[np.uint32], NDArray[np.uint32]]  # Unsigned, so indexing needs no sign test.
Letters = NDArray[np.uint32]
Floats = NDArray[np.float64]
Bits = NDArray[np.int64]
Counts = NDArray[np.float32]  # Exact to 16 million, and twice as many fit in a vector.
LANES = 64

# The simulated player. It knows a word less often the more obscure the word is.
PLAYS = 8
PATIENCE = 400
RECALL_OF_EVERYDAY_WORD = 0.98
RECALL_LOST_PER_OBSCURITY = 0.005
WHIM = 1.5
MULTIPLIER = 0x2875A2E7B175  # For its dice, which cost far less to seed and throw than numpy's.


@compiled
def _spread(links: Links, end: int, away: Ints, queue: Ints) -> None:
    """Fill in each word's steps to the end, or -1."""
    offsets, others = links
    away[:] = -1
    away[end], queue[0], head, tail = 0, end, 0, 1
    while head < tail:
        word = queue[head]
        head += 1
        for link in range(offsets[word], offsets[word + 1]):
            if away[others[link]] < 0:
                away[others[link]], queue[tail] = away[word] + 1, others[link]
                tail += 1


@compiled
def _widen(
    links: Links, live: int, reached: Bits, gained: Bits, ways: Counts, counted: Counts
) -> int:
    """Take one step from all the live ends at once. Returns those that reached a new word."""
    offsets, others = links
    grew, counting, nearer = 0, ways.shape[1] > 0, np.empty(len(reached), np.uint32)
    for word in range(len(reached)):
        new, wanted = 0, live & ~reached[word]
        if wanted:
            for link in range(offsets[word], offsets[word + 1]):
                new |= reached[others[link]]
        gained[word] = new = new & wanted
        if new and counting:
            near = 0
            for link in range(offsets[word], offsets[word + 1]):
                nearer[near] = others[link]
                near += reached[others[link]] & new != 0
            for lane in range(LANES):
                counted[word, lane] = 0
            for index in range(near):
                other = nearer[index]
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
def _next_block(starts: Ints, ends: Ints, first: int, lanes: Ints) -> int:
    """Give a lane to each pair from the first on, until 64 ends have one. Returns where it stops.

    Pairs with the same end share a lane, and one with an unknown word gets none.
    """
    used, end = 0, -1
    for pair in range(first, len(starts)):
        if starts[pair] >= 0 and ends[pair] >= 0:
            if ends[pair] != end:
                if used == LANES:
                    return pair
                end, used = ends[pair], used + 1
            lanes[pair] = used - 1
    return len(starts)


@compiled
def _answer_block(
    links: Links, starts: Ints, ends: Ints, lanes: Ints, ways: Counts, steps: Ints, counts: Counts
) -> None:
    """Spread from a block's ends, and fill in each pair's figures when its start is reached."""
    counting, reached = ways.shape[1] > 0, np.zeros(len(ways), np.int64)
    gained, counted = np.empty_like(reached), np.empty_like(ways)
    waiting = np.nonzero(lanes >= 0)[0]
    ways[:] = 0
    for pair in waiting:
        reached[ends[pair]] |= 1 << lanes[pair]
        if counting:
            ways[ends[pair], lanes[pair]] = 1
    distance, live, left = 0, -1, len(waiting)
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
        live = _widen(links, live & needed, reached, gained, ways, counted)


@compiled
def shortest(links: Links, starts: Ints, ends: Ints, counting: bool) -> tuple[Ints, Counts]:
    """For each pair, the fewest steps (-1 for no way) and, if counting, the ways that short.

    64 ends spread at once: each has a bit in a word's mask, and a lane in its row of counts.
    """
    steps, counts = np.full(len(starts), -1, np.int32), np.zeros(len(starts), np.float32)
    lanes = np.full(len(starts), -1, np.int32)
    ways = np.empty((len(links[0]) - 1, LANES if counting else 0), np.float32)
    first = 0
    while first < len(starts):
        block = slice(first, _next_block(starts, ends, first, lanes))
        _answer_block(
            links, starts[block], ends[block], lanes[block], ways, steps[block], counts[block]
        )
        first = block.stop
    return steps, counts


@compiled
def _survey(links: Links, letters: Letters, end: int, wrong: Ints, looks: Floats) -> None:
    """Fill in each word's wrong letters, and how near it looks with one more step in sight."""
    offsets, others = links
    linked = [word for word in range(len(letters)) if offsets[word] < offsets[word + 1]]
    for word in linked:
        wrong[word] = 0
        for place in range(letters.shape[1]):
            wrong[word] += letters[word, place] != letters[end, place]
    for word in linked:
        ahead = wrong[word]
        for link in range(offsets[word], offsets[word + 1]):
            ahead = min(ahead, wrong[others[link]])
        looks[word] = (wrong[word] + ahead) / 2


@compiled
def _on_shortest_ways(links: Links, start: int, away: Ints, seen: Ints, found: Ints) -> int:
    """List the words on any shortest way in `found`, start first. Returns how many."""
    offsets, others = links
    found[0], head, tail = start, 0, 1
    while head < tail:
        word = found[head]
        head += 1
        for link in range(offsets[word], offsets[word + 1]):
            other = others[link]
            if away[other] == away[word] - 1 and not seen[other]:
                seen[other], found[tail] = 1, other
                tail += 1
    for index in range(tail):
        seen[found[index]] = 0
    return tail


@compiled
def _friendliest(
    links: Links, words: Ints, away: Ints, obscurity: Ints, cost: Ints, onward: Ints
) -> int:
    """Point `onward` along the way whose rarest word is least rare, and then whose sum is least.

    Returns the obscurity of that rarest word, which no player at par can avoid.
    """
    offsets, others = links
    rarest, too_rare = 0, 1 << 20
    for summing in (False, True):
        for index in range(len(words) - 1, -1, -1):
            word, best = words[index], 0 if index == len(words) - 1 else 1 << 30
            for link in range(offsets[word], offsets[word + 1]):
                other = others[link]
                if away[other] == away[word] - 1 and cost[other] < best:
                    best, onward[word] = cost[other], other
            own = obscurity[word]
            cost[word] = best + (own if own <= rarest else too_rare) if summing else max(best, own)
        if not summing:
            rarest = cost[words[0]]
    return rarest


@compiled
def _play(
    links: Links,
    start: int,
    looks: Floats,
    recall: Floats,
    tried: Ints,
    trail: Ints,
    play: int,
    dice: int,
) -> int:
    """The moves, undoing included, of a player who walks toward the target's letters.

    It sees two steps ahead, forgets words now and then, and backs up from a dead end.
    """
    offsets, others = links
    depth, trail[0], tried[start] = 0, start, play
    for moves in range(1, PATIENCE):
        word, choice, best = trail[depth], -1, 1e9
        for link in range(offsets[word], offsets[word + 1]):
            other = others[link]
            if looks[other] == 0:
                return moves
            if looks[other] < best and tried[other] != play:
                dice = dice * MULTIPLIER & 0xFFFFFFFFFFFF
                luck = dice / 2**48 / recall[other]  # Above 1, it does not come to mind.
                if luck < 1 and looks[other] + WHIM * luck < best:
                    choice, best = other, looks[other] + WHIM * luck
        if choice >= 0:
            depth += 1
            trail[depth], tried[choice] = choice, play
        elif depth > 0:
            depth -= 1
        else:  # Stuck at the start: think again, with a clean slate.
            tried[:] = 0
            tried[start] = play
    return PATIENCE


@compiled
def solutions(
    links: Links, obscurity: Ints, starts: Ints, ends: Ints, longest: int
) -> tuple[Ints, Ints]:
    """For pairs at most `longest` steps apart: the friendliest way (then -1s), its rarest word."""
    size = len(obscurity)
    away, queue = np.empty(size, np.int32), np.empty(size, np.int32)
    seen, cost, onward = np.zeros(size, np.int32), np.empty_like(away), np.empty_like(away)
    paths = np.full((len(starts), longest + 1), -1, np.int32)
    rarest = np.zeros(len(starts), np.int32)
    for pair in range(len(starts)):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            _spread(links, ends[pair], away, queue)
        word = starts[pair]
        count = _on_shortest_ways(links, word, away, seen, queue)
        rarest[pair] = _friendliest(links, queue[:count], away, obscurity, cost, onward)
        for step in range(away[word] + 1):
            paths[pair, step] = word
            word = onward[word]
    return paths, rarest


@compiled
def features(
    links: Links,
    letters: Letters,
    obscurity: Ints,
    starts: Ints,
    ends: Ints,
    seeds: NDArray[np.int64],
) -> tuple[Floats, Ints, Floats]:
    """For each connected pair: its traps, its bottlenecks and the simulated player's effort."""
    offsets, others = links
    size, pairs = len(obscurity), len(starts)
    away, queue = np.empty(size, np.int32), np.empty(size, np.int32)
    seen, tried, wrong = np.zeros(size, np.int32), np.zeros(size, np.int32), np.empty_like(away)
    trail, looks = np.empty(PATIENCE + 1, np.int32), np.empty(size)
    recall = RECALL_OF_EVERYDAY_WORD - RECALL_LOST_PER_OBSCURITY * obscurity
    traps, bottlenecks, effort = np.zeros(pairs), np.zeros(pairs, np.int32), np.zeros(pairs)
    for pair in range(pairs):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            _spread(links, ends[pair], away, queue)
            _survey(links, letters, ends[pair], wrong, looks)
        count = _on_shortest_ways(links, starts[pair], away, seen, queue)
        width = tempting = 0
        for index in range(count - 1):
            word = queue[index]
            width += 1
            for link in range(offsets[word], offsets[word + 1]):
                other = others[link]
                tempting += wrong[other] < wrong[word] and away[other] >= away[word]
            if away[queue[index + 1]] < away[word]:  # The last word at this distance.
                traps[pair] += tempting / width
                bottlenecks[pair] += width == 1 and index > 0
                width = tempting = 0
        for turn in range(PLAYS):
            play, dice = pair * PLAYS + turn + 1, (seeds[pair] * PLAYS + turn) * 0x9E3779B97F4B | 1
            effort[pair] += (
                _play(links, starts[pair], looks, recall, tried, trail, play, dice) / PLAYS
            )
    return traps, bottlenecks, effort
