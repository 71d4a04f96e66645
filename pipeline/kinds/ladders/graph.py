"""The one-letter graph of the accepted words of one length, and its compiled search for pars."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.io.errors import InputError
from pipeline.kinds.compiled import compiled, inner
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word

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


MAX_WORDS, MAX_STEPS = 250_000, 1_000_000  # Of one length: over twenty times what English has.


def _as_arrays(edges: pl.DataFrame, size: int) -> Edges:
    """The edges as adjacency arrays: each word's offset, and the neighbours laid end to end."""
    offsets = np.searchsorted(edges["node"].to_numpy(), np.arange(size + 1))
    return offsets.astype(np.uint32), np.array(edges["other"].to_numpy(), np.uint32)


def _first_in_reach(edges: pl.DataFrame, size: int) -> NDArray[np.int64]:
    """For each word, the lowest node of its component. Neighbours pass it on until all agree."""
    nodes, others, lowest = edges["node"].to_numpy(), edges["other"].to_numpy(), np.arange(size)
    while (lowest[nodes] != lowest[others]).any():
        np.minimum.at(lowest, lowest[nodes], lowest[others])
        lowest = lowest[lowest]
    return lowest


def _edges(words: pl.DataFrame, length: int) -> pl.DataFrame:
    word = pl.col("word").str
    patterns = pl.concat(
        words.select("node", "familiar", pattern=word.head(i) + "_" + word.slice(i + 1))
        for i in range(length)
    )
    alike = patterns.group_by("pattern").len()["len"].cast(pl.Int64)
    if words.height > MAX_WORDS or (alike * (alike - 1)).sum() > 2 * MAX_STEPS:
        raise InputError(
            f"The words of {length} letters are over the limit for ladders: {MAX_WORDS:,} words, "
            f"with {MAX_STEPS:,} steps between them. Use a shorter list, or other ladders.lengths."
        )
    return (
        patterns.join(patterns, on="pattern")
        .filter(pl.col("node") != pl.col("node_right"))
        .select("node", other="node_right", familiar=pl.col("familiar") & pl.col("familiar_right"))
        .sort("node", "other")
    )


@dataclass(frozen=True)
class WordGraph:
    words: pl.DataFrame  # Sorted; a word's row is its node.
    edges: pl.DataFrame  # node, other, familiar; each edge in both directions.
    length: int

    @classmethod
    def of(cls, words: pl.DataFrame, length: int) -> "WordGraph":
        words = words.filter(pl.col("length") == length, pl.col("tier") != Tier.BLOCKED)
        words = words.with_columns(
            node=pl.int_range(pl.len(), dtype=pl.Int32),
            familiar=pl.col("tier").is_in(FAMILIAR_TIERS),
        )
        return cls(words, _edges(words, length), length)

    @cached_property
    def edge_arrays(self) -> Edges:
        return _as_arrays(self.edges, self.words.height)

    @cached_property
    def familiar_nodes(self) -> NDArray[np.int32]:
        """Each node's number in `familiar_part`, or -1. One more at the end maps -1 to itself."""
        is_familiar = np.append(self.words["familiar"].to_numpy(), False)
        return np.where(is_familiar, is_familiar.cumsum() - 1, -1).astype(np.int32)

    @cached_property
    def familiar_part(self) -> "WordGraph":
        """The graph of the familiar words alone, which is several times quicker to search."""
        renumbered = pl.Series("node", self.familiar_nodes[:-1])
        edges = self.edges.filter("familiar")
        return WordGraph(
            self.words.with_columns(renumbered).filter("familiar"),
            edges.with_columns(node=renumbered[edges["node"]], other=renumbered[edges["other"]]),
            self.length,
        )

    @cached_property
    def components(self) -> NDArray[np.int64]:
        """For each word, a number that it shares with those that a familiar way leads to."""
        return _first_in_reach(self.edges.filter("familiar"), self.words.height)

    @cached_property
    def spellings(self) -> list[Word]:
        """Each node's word, in order."""
        return self.words["word"].to_list()

    @cached_property
    def familiar_words(self) -> set[Word]:
        return set(self.words.filter("familiar")["word"])

    @cached_property
    def letters(self) -> NDArray[np.uint32]:
        text = "".join(self.words["word"]).encode("utf-32-le")
        return np.frombuffer(text, "<u4").reshape(-1, self.length).astype(np.uint32)

    @cached_property
    def obscurity(self) -> NDArray[np.int32]:
        return np.array(self.words["obscurity"].to_numpy(), np.int32)

    @cached_property
    def scenes(self) -> Bits:
        """Each word's scenes as bits, in a row of masks for every 63 scenes."""
        named = (
            self.words.select("node", pl.col("scenes").str.split(" "))
            .explode("scenes")
            .drop_nulls()
        )
        row, bit = np.divmod(named["scenes"].rank("dense").to_numpy().astype(np.int64), 63)
        masks = np.zeros((row.max(initial=0) + 1, self.words.height), np.int64)
        np.bitwise_or.at(masks, (row, named["node"].to_numpy()), 1 << bit)
        return masks

    @cached_property
    def checksums(self) -> NDArray[np.int64]:
        """A hash of each word, for seeds. Unlike its node, it stays when other words change."""
        return np.array([crc32(word.encode()) for word in self.words["word"]], np.int64)

    def nodes(self, words: pl.Series) -> NDArray[np.int32]:
        """Each word's node, or -1 for a word that is not accepted."""
        found = words.cast(pl.Enum(self.words["word"]), strict=False).to_physical()
        return np.array(found.cast(pl.Int32).fill_null(-1).to_numpy(), np.int32)

    def statistics(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A summary row each for the accepted and the familiar graph, and a row for each word."""
        nodes, summaries = self.words.select("word", "length", "tier"), []
        for name, edges, is_member in (
            ("accepted", self.edges, pl.lit(True)),
            ("familiar", self.edges.filter("familiar"), pl.col("familiar")),
        ):
            size = self.words.height
            degree = np.bincount(edges["node"].to_numpy(), minlength=size)
            words = self.words.with_columns(degree=degree, first=_first_in_reach(edges, size))
            words = words.with_columns(size=pl.len().over("first"))
            order = pl.struct(-pl.col("size").cast(pl.Int64), "first")
            figures = {
                "degree": pl.col("degree"),
                "component": pl.when(is_member).then(order).rank("dense") - 1,
            }
            nodes = nodes.hstack(
                words.select(
                    pl.when(is_member).then(figure).cast(pl.Int32).alias(f"{name}_{column}")
                    for column, figure in figures.items()
                )
            )
            members = words.filter(is_member).sort("degree", descending=True, maintain_order=True)
            summaries.append({
                "length": self.length,
                "graph": name,
                "words": members.height,
                "edges": edges.height // 2,
                "components": members["first"].n_unique(),
                "largest_component": members["size"].max() or 0,
                "isolated": members.filter(degree=0).height,
                "hubs": " ".join(members["word"].head(5)),
            })  # fmt: skip
        return pl.DataFrame(summaries), nodes
