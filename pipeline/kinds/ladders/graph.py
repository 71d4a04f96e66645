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

LANES = 64


@inner
def _widen(edges: Edges, live: int, reached: Bits, gained: Bits) -> int:
    """Advance the search one step from each end in the mask `live`.

    Returns the mask of the ends that reached a new word.
    """
    (offsets, others), grew = edges, 0
    for word in range(len(reached)):
        new, wanted = 0, live & ~reached[word]
        if wanted:
            for edge in range(offsets[word], offsets[word + 1]):
                new |= reached[others[edge]]
        gained[word] = new & wanted
    for word in range(len(reached)):
        grew |= gained[word]
        reached[word] |= gained[word]
    return grew


@compiled
def _answer(
    edges: Edges, ends: Bits, asked: tuple[Ints, Bits], pairs: Bits, room: Bits, steps: Ints
) -> None:
    """Search from the `ends`, and fill in the `steps` of these pairs.

    `asked` has the pairs' starts and the bits of their ends. In `room` each word has a bit for each
    end that has reached it, and for each that just did.
    """
    (starts, bits), reached, gained = asked, room[0], room[1]
    for lane in range(len(ends)):
        reached[ends[lane]] = 1 << lane
    distance, live, left = 0, -1, np.uint32(len(pairs))
    while live:
        unanswered, needed = np.uint32(0), 0
        for index in range(left):
            # Always write, and advance only to keep it: an `if` here would often be mispredicted.
            pair, start, bit = pairs[index], starts[index], bits[index]
            pairs[unanswered], starts[unanswered], bits[unanswered] = pair, start, bit
            missing = bit & ~reached[np.uint32(start)]
            steps[np.uint32(pair)] = -1 if missing else distance
            unanswered, needed = np.uint32(unanswered + (missing != 0)), needed | missing
        left, distance = unanswered, distance + 1
        live = _widen(edges, live & needed, reached, gained)


def shortest(edges: Edges, starts: Ints, ends: Ints) -> Ints:
    """For each pair, the fewest steps, or -1 for no way.

    It searches from 64 ends at once, each with its own bit in a word's mask.
    """
    steps, size = np.full(len(starts), -1, np.int32), len(edges[0]) - 1
    known = np.flatnonzero((starts >= 0) & (ends >= 0))
    is_end = np.bincount(ends[known], minlength=size) > 0
    block, lane = np.divmod(np.cumsum(is_end) - 1, LANES)  # Of each word that is an end.
    blocks = block.astype(np.uint16)[ends[known]]  # Short numbers sort far faster.
    known, cuts = known[np.argsort(blocks, kind="stable")], np.cumsum(np.bincount(blocks))[:-1]
    sources, bits = np.flatnonzero(is_end), np.int64(1) << lane
    for turn, pairs in enumerate(np.split(known, cuts)):
        asked = starts[pairs].astype(np.int32), bits[ends[pairs]]
        room = np.zeros((2, size), np.int64)
        _answer(edges, sources[turn * LANES :][:LANES], asked, pairs, room, steps)
    return steps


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
        # Both stay alive until the end, so that a word has the same code in each.
        asked, own = words.cast(pl.Categorical), self.words["word"].cast(pl.Categorical)
        codes, own_codes = asked.to_physical().to_numpy(), own.to_physical().to_numpy()
        by_code = np.full(max(codes.max(initial=0), own_codes.max(initial=0)) + 1, -1, np.int32)
        by_code[own_codes] = np.arange(len(own))
        return by_code.take(codes)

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
