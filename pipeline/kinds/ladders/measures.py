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
Letters = tuple[Bits, Bits]
Pairs = tuple[Ints, Ints, Bits]  # Their starts and ends, and an order that groups them by end.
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
    """What a pair's shortest ways are like. Each array has a row for each pair."""

    paths: Ints  # The shortest way with the least obscure words, padded with -1.
    ways: Floats
    rarest: Ints
    traps: Floats
    bottlenecks: Ints


@inner
def _spread(
    edges: Edges, start: int, away: Ints, queue: Ints, head: int, tail: int
) -> tuple[int, int]:
    """Resume a breadth-first search from the end, until `away` has the start's distance.

    Returns the queue's head and tail, so that the next pair with this end can carry on.
    """
    offsets, others = edges
    while away[start] == FAR and head < tail:
        word = np.uint32(queue[head])
        head, further = head + 1, away[word] + 1
        for edge in range(offsets[word], offsets[word + 1]):
            # Always write, and advance only to keep it: an `if` here would often be mispredicted.
            other = queue[np.uint32(tail)] = others[edge]
            tail += away[other] == FAR
            away[other] = min(away[other], further)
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
        word = np.uint32(found[head])
        count, ways[word], head = ways[word], 0, head + 1
        for edge in range(offsets[word], offsets[word + 1]):
            other = others[edge]
            is_nearer, found[np.uint32(tail)] = away[other] < away[word], other
            tail += is_nearer & (ways[other] == 0)
            ways[other] += count * is_nearer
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
            word, best = np.uint32(words[index]), 0 if index == len(words) - 1 else 1 << 30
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
        word = np.uint32(words[index])
        width += 1
        for edge in range(offsets[word], offsets[word + 1]):
            tempting += (wrong[others[edge]] < wrong[word]) & (away[others[edge]] >= away[word])
        if away[words[index + 1]] < away[word]:  # The last word at this distance.
            traps += tempting / width
            bottlenecks += width == 1 and index > 0
            width = tempting = 0
    return traps, bottlenecks


@compiled
def _play_all(
    edges: Edges,
    letters: Letters,
    whims: Ints,
    pairs: Pairs,
    seeds: Bits,
    room: Ints,
    efforts: Floats,
) -> None:
    """Fill in each pair's mean moves."""
    (starts, ends, order), wrong, looks, trail, end = pairs, room[0], room[1], room[2], -1
    for pair in order:
        if ends[pair] != end:
            end = ends[pair]
            _survey(letters[0], letters[1], end, wrong, looks)
        moves = plays = 0
        while plays < PLAYS and moves < PATIENCE:  # A few long plays say enough, and cost most.
            dice = (seeds[pair] * PLAYS + plays) * 0x9E3779B97F4B | 1
            plays += 1
            moves += _play(edges, starts[pair], end, looks, whims, trail, dice)
        efforts[pair] = moves / plays


@compiled
def _measure(
    edges: Edges,
    letters: Letters,
    obscurity: Ints,
    pairs: Pairs,
    room: Ints,
    ways: Floats,
    found: Features,
) -> None:
    """Fill in each pair's features."""
    (starts, ends, order), wrong, looks, away, queue = pairs, room[0], room[1], room[2], room[3]
    listed, cost, onward, end, head, tail = room[4], room[5], room[6], -1, 0, 0
    for pair in order:
        if ends[pair] != end:
            end = ends[pair]
            _survey(letters[0], letters[1], end, wrong, looks)
            for word in range(len(away)):
                away[word] = FAR
            away[end], queue[0], head, tail = 0, end, 0, 1
        start = word = starts[pair]
        head, tail = _spread(edges, start, away, queue, head, tail)
        count, found.ways[pair] = _on_shortest_ways(edges, start, away, ways, listed)
        found.traps[pair], found.bottlenecks[pair] = _pitfalls(edges, listed[:count], away, wrong)
        found.rarest[pair] = _friendliest(edges, listed[:count], away, obscurity, cost, onward)
        for step in range(away[start] + 1):
            found.paths[pair, step] = word
            word = onward[word]


def _as_bits(graph: WordGraph) -> Letters:
    """Bit masks by position and word: its letter, and the letters a familiar step puts there."""
    numbers = np.unique(graph.letters, return_inverse=True)[1].reshape(graph.letters.shape)
    letters, (offsets, others) = np.int64(1) << numbers, graph.edge_arrays
    nodes, changes = np.repeat(np.arange(len(letters)), np.diff(offsets)), np.zeros_like(letters)
    np.bitwise_or.at(changes, nodes, letters[others] & ~letters[nodes])
    return letters.T.copy(), changes.T.copy()


def _room(graph: WordGraph) -> Ints:
    return np.zeros((7, graph.words.height + 2 * PATIENCE), np.int32)


def _efforts(graph: WordGraph, letters: Letters, starts: Ints, ends: Ints) -> Floats:
    """The simulated player's mean moves from each start."""
    recall = RECALL_OF_EVERYDAY_WORD - RECALL_LOST_PER_OBSCURITY * graph.obscurity
    whims = (WHIM / recall).astype(np.int32)  # Above WHIM, the word does not come to mind.
    seeds = (graph.checksums[starts] * 31 + graph.checksums[ends]) % 2**32
    pairs, efforts = (starts, ends, np.argsort(ends)), np.zeros(len(starts))
    _play_all(graph.edge_arrays, letters, whims, pairs, seeds, _room(graph), efforts)
    return efforts


def _features(
    graph: WordGraph, letters: Letters, starts: Ints, ends: Ints, longest: int
) -> Features:
    """Each pair's features as met from its start. None may be over `longest` steps apart."""
    count, pairs = len(starts), (starts, ends, np.argsort(ends))
    found = Features(
        paths=np.full((count, longest + 1), -1, np.int32),
        ways=np.zeros(count),
        rarest=np.zeros(count, np.int32),
        traps=np.zeros(count),
        bottlenecks=np.zeros(count, np.int32),
    )
    ways = np.zeros(graph.words.height)
    _measure(graph.edge_arrays, letters, graph.obscurity, pairs, _room(graph), ways, found)
    return found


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
    par, letters = pairs["par"].to_numpy(), _as_bits(graph)
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    up, down = side_by_side(lambda way: _efforts(graph, letters, *way), [(low, high), (high, low)])
    easy, hard = np.where(up <= down, [low, high], [high, low])
    found = _features(graph, letters, easy, hard, int(par.max(initial=0)))
    paths, on_path = found.paths, found.paths >= 0
    in_middle = on_path & (paths != easy[:, None]) & (paths != hard[:, None])
    is_turned = starts != easy
    word, solution = pl.col("word"), pl.lit(_solutions(graph, paths))
    counted = graph.words.select(
        vivid_steps=pl.col("picture") > 0,
        plurals="plural",
        inflected=word != pl.col("lemma"),
        glue=word.is_in(language.glue_words),
    )
    return pairs.with_columns(
        solution=pl.when(pl.Series(is_turned)).then(turned_round(solution)).otherwise(solution),
        ways=found.ways,
        rarest=found.rarest,
        mean_obscurity=(graph.obscurity[paths] * on_path).sum(axis=1) / (par + 1),
        **{each.name: (each.to_numpy()[paths] & in_middle).sum(axis=1) for each in counted},
        **ends_of(graph, starts, ends),
        switches=_switches(graph, paths, language.vowels),
        traps=found.traps,
        bottlenecks=found.bottlenecks,
        effort=np.minimum(up, down),
        far_effort=np.maximum(up, down),
        starts_easy=~is_turned,
    )


def turned_round(solution: pl.Expr) -> pl.Expr:
    return solution.str.split(" ").list.reverse().list.join(" ")
