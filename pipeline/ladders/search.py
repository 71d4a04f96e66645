"""The compiled ladder searches. Pairs come grouped by their end, so one search answers many."""

import numpy as np
from numpy.typing import NDArray

from pipeline.compiled import compiled

Ints = NDArray[np.int32]
Links = tuple[Ints, Ints]
Letters = NDArray[np.uint32]
Floats = NDArray[np.float64]

# The simulated player. It knows a word less often the more obscure the word is.
PLAYS = 12
PATIENCE = 400
RECALL_OF_EVERYDAY_WORD = 0.98
RECALL_LOST_PER_OBSCURITY = 0.005
WHIM = 1.5


@compiled
def spread(links: Links, end: int, away: Ints, ways: Floats, queue: Ints) -> None:
    """Fill in each word's steps to the end (-1 for no way) and its number of shortest ways."""
    offsets, others = links
    away[:] = -1
    away[end], ways[end], queue[0] = 0, 1, end
    head, tail = 0, 1
    while head < tail:
        word = queue[head]
        head += 1
        onward, count = away[word] + 1, ways[word]
        for link in range(offsets[word], offsets[word + 1]):
            other = others[link]
            if away[other] < 0:
                away[other], ways[other], queue[tail] = onward, count, other
                tail += 1
            elif away[other] == onward:
                ways[other] += count


@compiled
def shortest(links: Links, starts: Ints, ends: Ints) -> tuple[Ints, Floats]:
    """For each pair, the fewest steps (-1 for no way) and the number of ways that short."""
    size = len(links[0]) - 1
    away, ways, queue = np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32)
    steps, counts = np.full(len(starts), -1, np.int32), np.zeros(len(starts))
    searched = -1
    for pair in range(len(starts)):
        start, end = starts[pair], ends[pair]
        if start >= 0 and end >= 0:
            if end != searched:
                spread(links, end, away, ways, queue)
                searched = end
            if away[start] >= 0:
                steps[pair], counts[pair] = away[start], ways[start]
    return steps, counts


@compiled
def fewest_steps(links: Links, starts: Ints, ends: Ints) -> Ints:
    """As `shortest` without the counts, which lets 64 ends spread at once, one on each bit."""
    offsets, others = links
    steps, bits = np.full(len(starts), -1, np.int32), np.zeros(len(starts), np.int64)
    first = 0
    while first < len(starts):
        reached = np.zeros(len(offsets) - 1, np.int64)
        last, used = first, 0
        while last < len(starts):
            if last == first or ends[last] != ends[last - 1]:
                if used == 64:
                    break
                used += 1
            if starts[last] >= 0 and ends[last] >= 0:
                bits[last] = 1 << (used - 1)
                reached[ends[last]] |= bits[last]
            last += 1
        distance, grew = 0, True
        while grew:
            for pair in range(first, last):
                if steps[pair] < 0 and bits[pair] and reached[starts[pair]] & bits[pair]:
                    steps[pair] = distance
            before, grew = reached.copy(), False
            for word in range(len(reached)):
                gathered = before[word]
                for link in range(offsets[word], offsets[word + 1]):
                    gathered |= before[others[link]]
                reached[word], grew = gathered, grew or gathered != before[word]
            distance += 1
        first = last
    return steps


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
    links: Links, start: int, looks: Floats, recall: Floats, tried: Ints, trail: Ints, play: int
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
                luck = np.random.random() / recall[other]  # Above 1, it does not come to mind.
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
    away, ways, queue = np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32)
    seen, cost, onward = np.zeros(size, np.int32), np.empty_like(away), np.empty_like(away)
    paths = np.full((len(starts), longest + 1), -1, np.int32)
    rarest = np.zeros(len(starts), np.int32)
    for pair in range(len(starts)):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            spread(links, ends[pair], away, ways, queue)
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
    away, ways, queue = np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32)
    seen, tried, wrong = np.zeros(size, np.int32), np.zeros(size, np.int32), np.empty_like(away)
    trail, looks = np.empty(PATIENCE + 1, np.int32), np.empty(size)
    recall = RECALL_OF_EVERYDAY_WORD - RECALL_LOST_PER_OBSCURITY * obscurity
    traps, bottlenecks, effort = np.zeros(pairs), np.zeros(pairs, np.int32), np.zeros(pairs)
    for pair in range(pairs):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            spread(links, ends[pair], away, ways, queue)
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
        np.random.seed(seeds[pair])
        for play in range(pair * PLAYS + 1, (pair + 1) * PLAYS + 1):
            effort[pair] += _play(links, starts[pair], looks, recall, tried, trail, play) / PLAYS
    return traps, bottlenecks, effort
