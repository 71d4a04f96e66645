"""What makes a ladder hard or pleasing: the columns for score.sql, measured from both ends."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.config.settings import Language
from pipeline.io.threads import side_by_side
from pipeline.kinds.compiled import compiled, inner
from pipeline.kinds.ladders.graph import Bits, Edges, Ints, WordGraph

Floats = NDArray[np.float64]
FAR = 1 << 20  # The steps to a word that a search has not reached.

# The simulated player. It knows a word less often the more obscure the word is.
PLAYS = 8
PATIENCE = 160
RECALL_OF_EVERYDAY_WORD = 0.98
RECALL_LOST_PER_OBSCURITY = 0.005
LETTER = 1 << 16  # How much worse a word looks for each wrong letter.
WHIM = LETTER * 3 // 2  # The most that chance adds to that.
UNSEEN = 1 << 28  # Added for a word that has been tried, or does not come to mind.
MULTIPLIER = 0x2875A2E7B175  # For its random numbers, far cheaper to seed than numpy's.


class Features(NamedTuple):
    """What the searches measure. Each array has a row for each pair."""

    paths: Ints  # The shortest way with the least obscure words, padded with -1.
    ways: Floats
    rarest: Ints
    traps: Floats
    bottlenecks: Ints
    effort: Floats


@inner
def _spread(
    edges: Edges, start: int, away: Ints, queue: Ints, head: int, tail: int
) -> tuple[int, int]:
    """Resume a breadth-first search from the end, until `away` has the start's distance.

    Returns the queue's head and tail, so that the next pair with this end can carry on.
    """
    offsets, others = edges
    while away[start] == FAR and head < tail:
        word = queue[head]
        head += 1
        for edge in range(offsets[word], offsets[word + 1]):
            if away[others[edge]] == FAR:
                away[others[edge]], queue[tail] = away[word] + 1, others[edge]
                tail += 1
    return head, tail


@inner
def _survey(letters: Bits, changes: Bits, end: int, wrong: Ints, looks: Ints) -> None:
    """Fill `wrong` with how many of each word's letters differ from the end's.

    `looks` gets as many LETTERs, less a half where one more step would put a letter right.
    """
    for word in range(letters.shape[1]):
        wrong[word], looks[word] = 0, 0
    for place in range(len(letters)):
        right = letters[place, end]
        for word in range(letters.shape[1]):
            wrong[word] += letters[place, word] != right
            looks[word] = -LETTER // 2 if changes[place, word] & right else looks[word]
    for word in range(letters.shape[1]):
        looks[word] += LETTER * wrong[word]
    looks[end] = -2 * UNSEEN  # Nobody overlooks the end.


@inner
def _on_shortest_ways(
    edges: Edges, start: int, away: Ints, ways: Floats, found: Ints
) -> tuple[int, float]:
    """List the words on any shortest way in `found`, start first. Counts them, and the ways.

    `ways` is scratch for how many lead to each word, and is left all 0.
    """
    offsets, others = edges
    found[0], ways[start], head, tail, count = start, 1, 0, 1, 0.0
    while head < tail:
        word = found[head]
        count, ways[word], head = ways[word], 0, head + 1
        for edge in range(offsets[word], offsets[word + 1]):
            other = others[edge]
            if away[other] == away[word] - 1:
                found[tail] = other
                tail += ways[other] == 0
                ways[other] += count
    return tail, count


@inner
def _friendliest(
    edges: Edges, words: Ints, away: Ints, obscurity: Ints, cost: Ints, onward: Ints
) -> int:
    """Point `onward` along the way whose rarest word is least rare, and then whose sum is least.

    Returns the obscurity of that rarest word, which no player at par can avoid.
    """
    offsets, others = edges
    rarest, too_rare = 0, 1 << 20
    for summing in (False, True):
        for index in range(len(words) - 1, -1, -1):
            word, best = words[index], 0 if index == len(words) - 1 else 1 << 30
            for edge in range(offsets[word], offsets[word + 1]):
                other = others[edge]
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
    edges: Edges, start: int, end: int, looks: Ints, whims: Ints, trail: Ints, dice: int
) -> int:
    """Simulate one play, and return its moves, undoing included.

    The player walks toward the end's letters, sees two steps ahead, forgets words now and then, and
    backs up from a dead end. The words that it tries look worse by UNSEEN until it has finished.
    """
    (offsets, others), path, tried = edges, trail[:PATIENCE], trail[PATIENCE:]
    word, depth, count, moves = np.uint32(start), 0, 0, 0
    looks[word] += UNSEEN
    while word != end and moves < PATIENCE:
        best, moves = UNSEEN << 32, moves + 1
        for edge in range(offsets[word], offsets[word + 1]):
            # Arithmetic alone, since the processor would mispredict any `if` here.
            other, dice = others[edge], dice * MULTIPLIER
            whim = (dice >> 32 & 0xFFFF) * whims[other] >> 16
            best = min(best, looks[other] + whim + UNSEEN * (whim >= WHIM) << 32 | other)
        if best < UNSEEN << 31:
            path[depth], word = word, np.uint32(best)
            tried[count], depth, count = word, depth + 1, count + 1
            looks[word] += UNSEEN
        elif depth:
            word, depth = np.uint32(path[depth - 1]), depth - 1
        else:  # Stuck at the start: think again, with a clean slate.
            for index in range(count):
                looks[tried[index]] -= UNSEEN
            count = 0
    for index in range(count):
        looks[tried[index]] -= UNSEEN
    looks[start] -= UNSEEN
    return moves


@inner
def _pitfalls(edges: Edges, words: Ints, away: Ints, wrong: Ints) -> tuple[float, int]:
    """Count traps and bottlenecks. `words` has those on any shortest way, start first.

    A trap is a step that puts a letter right but gets no nearer. A bottleneck is a middle word that
    every shortest way passes.
    """
    offsets, others = edges
    traps, bottlenecks, width, tempting = 0.0, 0, 0, 0
    for index in range(len(words) - 1):
        word = words[index]
        width += 1
        for edge in range(offsets[word], offsets[word + 1]):
            tempting += (wrong[others[edge]] < wrong[word]) & (away[others[edge]] >= away[word])
        if away[words[index + 1]] < away[word]:  # The last word at this distance.
            traps += tempting / width
            bottlenecks += width == 1 and index > 0
            width = tempting = 0
    return traps, bottlenecks


@compiled
def _measure(
    edges: Edges,
    words: tuple[Bits, Bits, Ints, Ints],
    pairs: tuple[Ints, Ints, NDArray[np.int64]],
    room: Ints,
    ways: Floats,
    found: Features,
) -> None:
    """Fill in each pair's features. The pairs must come grouped by their end."""
    (letters, changes, obscurity, whims), (starts, ends, seeds) = words, pairs
    away, queue, wrong, listed = room[0], room[1], room[2], room[3]
    cost, onward, looks, trail = room[4], room[5], room[6], room[7]
    head = tail = 0
    for pair in range(len(starts)):
        if pair == 0 or ends[pair] != ends[pair - 1]:
            _survey(letters, changes, ends[pair], wrong, looks)
            for word in range(len(away)):
                away[word] = FAR
            away[ends[pair]], queue[0], head, tail = 0, ends[pair], 0, 1
        start = word = starts[pair]
        head, tail = _spread(edges, start, away, queue, head, tail)
        count, found.ways[pair] = _on_shortest_ways(edges, start, away, ways, listed)
        on_ways = listed[:count]
        found.traps[pair], found.bottlenecks[pair] = _pitfalls(edges, on_ways, away, wrong)
        found.rarest[pair] = _friendliest(edges, on_ways, away, obscurity, cost, onward)
        for step in range(away[start] + 1):
            found.paths[pair, step] = word
            word = onward[word]
        moves = plays = 0
        while plays < PLAYS and moves < PATIENCE:  # A few long plays say enough, and cost most.
            dice = (seeds[pair] * PLAYS + plays) * 0x9E3779B97F4B | 1
            plays += 1
            moves += _play(edges, start, ends[pair], looks, whims, trail, dice)
        found.effort[pair] = moves / plays


def _as_bits(graph: WordGraph) -> tuple[Bits, Bits]:
    """Bit masks by position and word: its letter, and the letters a familiar step puts there."""
    numbers = np.unique(graph.letters, return_inverse=True)[1].reshape(graph.letters.shape)
    letters, (offsets, others) = np.int64(1) << numbers, graph.edge_arrays
    nodes, changes = np.repeat(np.arange(len(letters)), np.diff(offsets)), np.zeros_like(letters)
    np.bitwise_or.at(changes, nodes, letters[others] & ~letters[nodes])
    return letters.T.copy(), changes.T.copy()


def _toward(graph: WordGraph, starts: Ints, ends: Ints, longest: int) -> Features:
    """Each pair's features as played from its start. None may be over `longest` steps apart."""
    size, count, order = graph.words.height, len(starts), np.argsort(ends, kind="stable")
    found = Features(
        paths=np.full((count, longest + 1), -1, np.int32),
        ways=np.zeros(count),
        rarest=np.zeros(count, np.int32),
        traps=np.zeros(count),
        bottlenecks=np.zeros(count, np.int32),
        effort=np.zeros(count),
    )
    recall = RECALL_OF_EVERYDAY_WORD - RECALL_LOST_PER_OBSCURITY * graph.obscurity
    whims = (WHIM / recall).astype(np.int32)  # Above WHIM, the word does not come to mind.
    seeds = (graph.checksums[starts] * 31 + graph.checksums[ends]) % 2**32
    words = *_as_bits(graph), graph.obscurity, whims
    pairs, back = (starts[order], ends[order], seeds[order]), np.argsort(order)
    room = np.zeros((8, size + 2 * PATIENCE), np.int32)
    _measure(graph.edge_arrays, words, pairs, room, np.zeros(size), found)
    return Features._make(column[back] for column in found)


def _switches(graph: WordGraph, paths: Ints, vowels: str) -> NDArray[np.int64]:
    """The steps of each way that swap a vowel and a consonant."""
    counts = np.isin(graph.letters, [ord(vowel) for vowel in vowels]).sum(axis=1)
    return np.array(((np.diff(counts[paths]) != 0) & (paths[:, 1:] >= 0)).sum(axis=1))


def _solutions(graph: WordGraph, paths: Ints) -> pl.Series:
    nodes = pl.DataFrame(paths).select(pl.all().replace(-1, None))
    steps = pl.DataFrame([graph.words["word"].gather(step).alias(step.name) for step in nodes])
    return steps.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()


def ends_of(graph: WordGraph, starts: Ints, ends: Ints) -> dict[str, NDArray[np.int64]]:
    """For each pair, how many ends are vivid, charming or inflected, and if they share a scene."""
    picture = graph.words["picture"].to_numpy()
    inflected = (graph.words["word"] != graph.words["lemma"]).to_numpy().astype(np.int8)
    return {
        "vivid_ends": (picture[starts] > 0).astype(np.int8) + (picture[ends] > 0),
        "charming_ends": (picture[starts] > 1).astype(np.int8) + (picture[ends] > 1),
        "scene": np.any([its[starts] & its[ends] for its in graph.scenes], axis=0).astype(np.int8),
        "inflected_ends": inflected[starts] + inflected[ends],
    }


def measured(graph: WordGraph, pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    """The pairs with their solutions and the columns to score, the same in either direction."""
    graph = graph.familiar_part
    starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
    par = pairs["par"].to_numpy()
    is_turned, longest = starts > ends, int(par.max(initial=0))
    first, last = np.minimum(starts, ends), np.maximum(starts, ends)
    ways = (first, last), (last, first)
    up, down = side_by_side(lambda way: _toward(graph, *way, longest), ways)
    paths, on_path = up.paths, up.paths >= 0
    in_middle = on_path & (paths != first[:, None]) & (paths != last[:, None])
    word, solution = pl.col("word"), pl.lit(_solutions(graph, paths))
    counted = graph.words.select(
        vivid_steps=pl.col("picture") > 0,
        plurals="plural",
        inflected=word != pl.col("lemma"),
        glue=word.is_in(language.glue_words),
    )
    return pairs.with_columns(
        solution=pl.when(pl.Series(is_turned)).then(turned_round(solution)).otherwise(solution),
        ways=up.ways,
        rarest=up.rarest,
        mean_obscurity=(graph.obscurity[paths] * on_path).sum(axis=1) / (par + 1),
        **{each.name: (each.to_numpy()[paths] & in_middle).sum(axis=1) for each in counted},
        **ends_of(graph, starts, ends),
        switches=_switches(graph, paths, language.vowels),
        traps=np.where(up.effort <= down.effort, up.traps, down.traps),
        bottlenecks=up.bottlenecks,
        effort=np.minimum(up.effort, down.effort),
        far_effort=np.maximum(up.effort, down.effort),
        starts_easy=(up.effort <= down.effort) != is_turned,
    )


def turned_round(solution: pl.Expr) -> pl.Expr:
    return solution.str.split(" ").list.reverse().list.join(" ")
