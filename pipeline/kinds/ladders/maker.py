"""Making ladders: pairs are sampled, solved and scored one word length at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import count, repeat
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import seed_of
from pipeline.kinds.base import BasePuzzle, Pin, Slot
from pipeline.kinds.ladders.graph import Ints, WordGraph, shortest
from pipeline.kinds.ladders.links import COMPOUND, read_links, struck_pairs
from pipeline.kinds.ladders.measures import ends_of, measured, turned_round
from pipeline.kinds.ladders.puzzle import Ends, ladder_id
from pipeline.kinds.ladders.rules import UNBEATABLE, LadderSettings
from pipeline.kinds.ladders.shortcuts import as_promised
from pipeline.kinds.maker import Maker, Tables, by_group
from pipeline.kinds.rules import NO_WORD
from pipeline.words.families import rows_of
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word

ENDS = {"start": pl.String, "end": pl.String}
SCORES = dict.fromkeys(("difficulty", "obscurity"), int)
STORED = SCORES | dict.fromkeys(("solution", "link", "why", "barred"), str)
LENGTH = pl.col("start").str.len_chars().cast(pl.Int8)


def _distances(graph: WordGraph, pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs with `par`, `familiar_par` and `detour`."""
    starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
    familiar, nodes = graph.familiar_part, graph.familiar_nodes
    familiar_par = shortest(familiar.edge_arrays, nodes.take(starts), nodes.take(ends))
    par = shortest(graph.edge_arrays, starts, ends)
    known = (starts >= 0) & (ends >= 0)
    differing, one, other = np.zeros(pairs.height, np.int32), starts[known], ends[known]
    differing[known] = sum(each.take(one) != each.take(other) for each in graph.letters.T)
    return pairs.with_columns(par=par, familiar_par=familiar_par, detour=par - differing)


def _lowest(values: NDArray[np.number], count: int) -> NDArray[np.int64]:
    """The indexes of the lowest values, in order. Each rides in the low bits of one integer key.

    No two keys are equal, so the quickest sort gives the same order on every machine.
    """
    keys = (values * 2**28).astype(np.int64) << 32 | np.arange(len(values))
    return np.sort(np.partition(keys, count)[:count] if count < len(keys) else keys) & 2**32 - 1


class LadderMaker(Maker):
    script = Path(__file__).with_name("score.sql")
    fewest_moves = pl.col("par")

    def __init__(self, edition: EditionConfig, words: pl.DataFrame) -> None:
        super().__init__(edition, words)
        self._graphs: dict[int, WordGraph] = {}
        self.settings = LadderSettings.of(edition.rules)
        self.lengths, self.weights = (
            self.settings.pool_lengths(),
            self.settings.weights.model_dump(),
        )

    @cached_property
    def links(self) -> pl.DataFrame:
        """The links as a table. `link_rank` counts the shipped ones, and is -1 for an editor's."""
        ranks = count()
        rows = [
            (*link[:4], -1 if link.origin else next(ranks)) for link in read_links(self.edition)
        ]
        columns = ENDS | {"link": pl.String, "why": pl.String, "link_rank": pl.Int32}
        return pl.DataFrame(rows, columns, orient="row")

    @cached_property
    def struck(self) -> set[frozenset[Word]]:
        return struck_pairs(self.edition)

    def graph_of(self, length: int) -> WordGraph:
        if length not in self._graphs:
            self._graphs[length] = WordGraph.of(self.words, length)
        return self._graphs[length]

    def _by_length(
        self, pairs: pl.DataFrame, work: Callable[[WordGraph, pl.DataFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        return by_group(
            pairs, "length", lambda n, its: work(self.graph_of(n), its), self.lengths[0]
        )

    def graph(self, length: int) -> Tables:
        graph = self.graph_of(length)
        summary, nodes = graph.statistics()
        edges = graph.edges.with_columns(length=length)
        return {"edges": edges, "graphs": summary, "graph_words": nodes}

    def _plain_pairs(self, graph: WordGraph) -> tuple[Ints, Ints]:
        """Up to `pairs_per_length` pairs of featured words that a familiar way joins.

        Their order is seeded. Vivid pairs tend to come first, so they survive any cut.
        """
        featured = graph.words.with_columns(part=graph.components).filter(tier=Tier.FEATURED)
        parts = featured.group_by("part", maintain_order=True).agg("node")["node"]
        parts = parts.filter(parts.list.len() > 1)
        joined = (its.to_numpy()[np.array(np.triu_indices(len(its), 1))] for its in parts)
        one, other = np.hstack([np.empty((2, 0), np.int32), *joined])
        seed = seed_of(self.edition.rules.seed, self.edition.code, "pairs", graph.length)
        merit = ends_of(graph, one, other)
        luck = np.random.default_rng(seed).random(len(one), np.float32)
        order = (
            luck / (1 + 2 * merit["vivid_ends"] ** 2 + 4 * merit["charming_ends"]) - merit["scene"]
        )
        drawn = _lowest(order, self.settings.pairs_per_length)
        return one[drawn], other[drawn]

    def _featured(self) -> pl.Series:
        return self.words.filter(pl.col("length").is_in(self.lengths), tier=Tier.FEATURED)["word"]

    def sample(self, slots: Sequence[Slot], length: int) -> pl.DataFrame:
        """The links of this length, and then the other pairs. No pair comes twice."""
        graph = self.graph_of(length)
        familiar = graph.words.filter("familiar")["word"].implode()
        linked = self.links.filter(pl.all_horizontal(pl.col(*ENDS).is_in(familiar)))
        links = graph.nodes(linked["start"]), graph.nodes(linked["end"])
        plain, size = self._plain_pairs(graph), np.int64(graph.words.height)
        taken = pl.Series(np.minimum(*links) * size + np.maximum(*links)).implode()
        is_new = ~pl.Series(plain[0] * size + plain[1]).is_in(taken).to_numpy()
        words = graph.words["word"].cast(pl.Categorical)  # A quarter of the room that text takes.
        start, end = (words[np.append(links[side], plain[side][is_new])] for side in (0, 1))
        draw = pl.int_range(pl.len(), dtype=pl.Int32) - linked.height  # Below 0 for a link.
        pairs = pl.DataFrame({"start": start, "end": end}).head(len(start) if slots else 0)
        return pairs.with_columns(draw=draw, length=pl.lit(length, pl.Int8))

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return self._by_length(candidates, _distances)

    def _linked(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs with their links. Any but a compound holds in either direction."""
        back = self.links.filter(pl.col("link") != COMPOUND).with_columns(start="end", end="start")
        bare = pairs.drop("link", "why", "link_rank", strict=False)
        return bare.join(pl.concat([self.links, back]), list(ENDS), "left", maintain_order="left")

    def _measured(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return self._by_length(pairs, partial(measured, language=self.edition.language))

    def _facing(self, scored: pl.DataFrame) -> pl.DataFrame:
        """Turn each unlinked pair to start at its easier end if it is easy, else its harder."""
        is_easy = pl.col("difficulty") < self.settings.hard_end_from
        turns = pl.when(pl.col("draw") >= 0, is_easy != pl.col("starts_easy"))
        return scored.with_columns(
            start=turns.then("end").otherwise("start"),
            end=turns.then("start").otherwise("end"),
            solution=turns.then(turned_round(pl.col("solution"))).otherwise("solution"),
            starts_easy=turns.then(is_easy).otherwise("starts_easy"),
        )

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        fair = solved.filter(UNBEATABLE, pl.col("par") > 0)
        fair = self._measured(self._linked(fair.with_columns(pl.col(*ENDS).cast(pl.String))))
        scored = self.scored(fair).with_columns(self._ids(fair))
        return self._facing(scored) if "draw" in scored.columns else scored

    def _ids(self, pairs: pl.DataFrame) -> pl.Series:
        ids = map(ladder_id, repeat(self.edition.code), *(pairs[end].to_list() for end in ENDS))
        return pl.Series("id", list(ids), pl.String)

    def _chosen(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Solve pairs from outside the pool, such as a pin's, whose ends may have any tier."""
        tiers = rows_of(self.words, [*pairs["start"].unique(), *pairs["end"].unique()])
        chosen = pairs.with_columns(
            pl.col(*ENDS)
            .replace_strict(dict(tiers["word", "tier"].rows()), default=NO_WORD)
            .name.suffix("_tier"),
            length=LENGTH,
            unfamiliar=pl.lit(None, pl.String),
            unlinked=False,
            may_bar=False,
            barred=pl.lit(""),
        )
        return self.solve(self._linked(chosen))

    def _as_pinned(self, ends: Sequence[Sequence[Word]], may_bar: bool) -> pl.DataFrame:
        """A solved and scored row for each pair of ends, even an unfair one."""
        chosen = self._chosen(pl.DataFrame(ends, ENDS, orient="row"))
        solved = self._by_length(chosen.with_columns(may_bar=may_bar), as_promised)
        # A pair with no familiar way has no scores, and is listed so that it can be refused.
        rows = pl.concat([self.score(solved), solved], how="diagonal_relaxed")
        return rows.unique(list(ENDS), keep="first", maintain_order=True)

    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        may_bar = isinstance(pin.wish, Ends) and pin.wish.bars_shortcuts
        return self._as_pinned([pin.wish.headwords], may_bar)

    def imported(self, headwords: Sequence[Sequence[Word]]) -> pl.DataFrame:
        rows = self._as_pinned([(a, b) for a, b in headwords if len(a) == len(b)], may_bar=False)
        return rows.with_columns(self._ids(rows))

    def around(
        self, words: Sequence[Word], slots: Sequence[Slot], salt: str, is_thorough: bool
    ) -> pl.DataFrame:
        named = rows_of(self.words, words).filter(pl.col("length").is_in(self.lengths))["word"]
        starts = named.to_frame("start").with_columns(length=LENGTH)
        ends = (pl.concat([named, self._featured()]) if is_thorough else named).to_frame("end")
        pairs = starts.join(ends, how="cross").filter(
            pl.col("end").str.len_chars() == pl.col("length")
        )
        both = pl.concat([pairs.select(*ENDS), pairs.select(start="end", end="start")])
        chosen = self._chosen(both.unique().sort(*ENDS))
        longest = max(slot.par[1] for slot in slots)
        fair = chosen.filter(UNBEATABLE, pl.col("par").is_between(1, longest))
        return self.score(self._by_length(fair, as_promised))

    def recheck(self, puzzles: Sequence[BasePuzzle]) -> pl.DataFrame:
        known = rows_of(self.words, [word for puzzle in puzzles for word in puzzle.printed])
        tiers, plural = dict(known["word", "tier"].rows()), set(known.filter("plural")["word"])

        def unfamiliar(puzzle: BasePuzzle) -> str | None:
            words = (word for word in puzzle.printed if tiers.get(word) not in FAMILIAR_TIERS)
            return ", ".join(f"{w}, which is {tiers.get(w, NO_WORD)}" for w in words) or None

        ends = pl.DataFrame([puzzle.headwords for puzzle in puzzles], ENDS, orient="row")
        stored = pl.DataFrame([puzzle.record() for puzzle in puzzles], STORED).fill_null("")
        chosen, struck = self._chosen(ends), self.struck
        walkable = chosen.filter(pl.col("familiar_par") > 0).unique(list(ENDS))
        terms = self._measured(walkable.with_columns(par="familiar_par"))
        terms = terms.drop(set(chosen.columns) - set(ENDS))
        solved = chosen.join(terms, list(ENDS), "left", maintain_order="left").with_columns(
            *stored,
            unlinked=pl.Series([bool(p.link) and set(p.headwords) in struck for p in puzzles]),
            # The printed solution is the familiar way that players are promised.
            familiar_par=pl.Series([puzzle.par for puzzle in puzzles]),
            unfamiliar=pl.Series(map(unfamiliar, puzzles), dtype=pl.String),
            plurals=pl.Series([len(plural.intersection(p.printed[1:-1])) for p in puzzles]),
        )
        return self._by_length(solved, as_promised)
