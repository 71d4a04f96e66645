"""What makes a ladder hard, measured by compiled searches. Pairs come grouped by their end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.kinds.compiled import compiled, inner
from pipeline.kinds.ladders.graph import WordGraph
from pipeline.kinds.ladders.search import Ints, Links

Letters = NDArray[np.uint32]
Floats = NDArray[np.float64]

# The simulated player. It knows a word less often the more obscure the word is.
PLAYS = 8
PATIENCE = 400
RECALL_OF_EVERYDAY_WORD = 0.98
RECALL_LOST_PER_OBSCURITY = 0.005
WHIM = 1.5
MULTIPLIER = 0x2875A2E7B175  # For its dice, which cost far less to seed and throw than numpy's.


class Features(NamedTuple):
    """A row for each pair."""

    paths: Ints  # The friendliest way, and then -1s.
    rarest: Ints
    traps: Floats
    bottlenecks: Ints
    effort: Floats


@inner
def _spread(links: Links, end: int, away: Ints, queue: Ints) -> int:
    """Fill in each word's steps to the end, and list those in reach. Returns how many they are."""
    offsets, others = links
    for word in range(len(away)):
        away[word] = -1
    away[end], queue[0], head, tail = 0, end, 0, 1
    while head < tail:
        word = queue[head]
        head += 1
        for link in range(offsets[word], offsets[word + 1]):
            if away[others[link]] < 0:
                away[others[link]], queue[tail] = away[word] + 1, others[link]
                tail += 1
    return tail


@inner
def _survey(links: Links, letters: Letters, reach: Ints, wrong: Ints, looks: Floats) -> None:
    """Fill in each word's wrong letters, and how near it looks with one more step in sight."""
    offsets, others = links
    for word in reach:
        wrong[word] = 0
        for place in range(letters.shape[1]):
            wrong[word] += letters[word, place] != letters[reach[0], place]
    for word in reach:
        leads_nearer = False
        for link in range(offsets[word], offsets[word + 1]):
            leads_nearer |= wrong[others[link]] < wrong[word]
        looks[word] = wrong[word] - leads_nearer / 2


@inner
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


@inner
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
            if summing:
                cost[word] = best + (own if own <= rarest else too_rare)
            else:
                cost[word] = own if own > best else best
        if not summing:
            rarest = cost[words[0]]
    return rarest


@inner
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
            for other in range(len(tried)):
                tried[other] = 0
            tried[start] = play
    return PATIENCE


@inner
def _pitfalls(links: Links, words: Ints, away: Ints, wrong: Ints) -> tuple[float, int]:
    """The traps and bottlenecks among the words of the shortest ways, which come start first."""
    offsets, others = links
    traps, bottlenecks, width, tempting = 0.0, 0, 0, 0
    for index in range(len(words) - 1):
        word = words[index]
        width += 1
        for link in range(offsets[word], offsets[word + 1]):
            tempting += (wrong[others[link]] < wrong[word]) & (away[others[link]] >= away[word])
        if away[words[index + 1]] < away[word]:  # The last word at this distance.
            traps += tempting / width
            bottlenecks += width == 1 and index > 0
            width = tempting = 0
    return traps, bottlenecks


@compiled
def _measure(
    links: Links,
    words: tuple[Letters, Ints, Floats],
    pairs: tuple[Ints, Ints, NDArray[np.int64]],
    room: Ints,
    looks: Floats,
    found: Features,
) -> None:
    (letters, obscurity, recall), (starts, ends, seeds) = words, pairs
    away, queue, wrong, seen = room[0], room[1], room[2], room[3]
    cost, onward, tried, trail = room[4], room[5], room[6], room[7]
    for pair in range(len(starts)):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            _survey(links, letters, queue[: _spread(links, ends[pair], away, queue)], wrong, looks)
        start = word = starts[pair]
        on_ways = queue[: _on_shortest_ways(links, start, away, seen, queue)]
        found.traps[pair], found.bottlenecks[pair] = _pitfalls(links, on_ways, away, wrong)
        found.rarest[pair] = _friendliest(links, on_ways, away, obscurity, cost, onward)
        for step in range(away[start] + 1):
            found.paths[pair, step] = word
            word = onward[word]
        for turn in range(PLAYS):
            play, dice = pair * PLAYS + turn + 1, (seeds[pair] * PLAYS + turn) * 0x9E3779B97F4B | 1
            found.effort[pair] += (
                _play(links, start, looks, recall, tried, trail, play, dice) / PLAYS
            )


def features(graph: WordGraph, starts: Ints, ends: Ints, longest: int) -> Features:
    """For pairs that familiar words connect in at most `longest` steps."""
    size, count = graph.words.height, len(starts)
    found = Features(
        paths=np.full((count, longest + 1), -1, np.int32),
        rarest=np.zeros(count, np.int32),
        traps=np.zeros(count),
        bottlenecks=np.zeros(count, np.int32),
        effort=np.zeros(count),
    )
    recall = RECALL_OF_EVERYDAY_WORD - RECALL_LOST_PER_OBSCURITY * graph.obscurity
    seeds = (graph.checksums[starts] * 31 + graph.checksums[ends]) % 2**32
    words, pairs = (graph.letters, graph.obscurity, recall), (starts, ends, seeds)
    # No word is twice on a trail, so that too fits in a row.
    _measure(
        graph.familiar_links, words, pairs, np.zeros((8, size), np.int32), np.empty(size), found
    )
    return found
