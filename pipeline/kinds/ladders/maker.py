"""Making ladders: pairs are sampled, solved and scored one word length at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.io.seeds import seed_of
from pipeline.io.sql import scored
from pipeline.kinds.base import Pin, Puzzle, Slot
from pipeline.kinds.ladders import plain, search
from pipeline.kinds.ladders.graph import WordGraph
from pipeline.kinds.ladders.puzzle import ladder_id
from pipeline.kinds.ladders.rules import UNBEATABLE
from pipeline.kinds.ladders.settings import LadderRules
from pipeline.kinds.maker import Maker, Tables
from pipeline.kinds.rules import NO_WORD
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word


def _pairs(pairs: Sequence[Sequence[Word]]) -> pl.DataFrame:
    table = pl.DataFrame(pairs, {"start": pl.String, "end": pl.String}, orient="row")
    return table.with_columns(length=pl.col("start").str.len_chars().cast(pl.Int8))


def _distances(graph: WordGraph, pairs: pl.DataFrame) -> pl.DataFrame:
    starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
    familiar_par, ways = search.shortest(graph.familiar_links, starts, ends, True)
    par, _ = search.shortest(graph.accepted_links, starts, ends, False)
    known = (starts >= 0) & (ends >= 0)
    differing = np.zeros(pairs.height, np.int32)
    differing[known] = (graph.letters[starts[known]] != graph.letters[ends[known]]).sum(axis=1)
    return pairs.with_columns(par=par, familiar_par=familiar_par, ways=ways, detour=par - differing)


def _shortcut(graph: WordGraph, start: Word, end: Word) -> str:
    """The unfamiliar words that beat a par. Its readers are editors, so hidden ones show."""
    tiers = {
        word: Tier.FAMILIAR if known else Tier.ACCEPTED
        for word, known in graph.words["word", "familiar"].rows()
    }
    way = plain.shown_way(plain.neighbours_of(tiers), tiers, start, end) or []
    return " and ".join(word for word in way if tiers[word] == Tier.ACCEPTED) or " ".join(way)


def _as_promised(graph: WordGraph, solved: pl.DataFrame) -> pl.DataFrame:
    """Chosen pairs with the familiar way as their par, and the shortcut that beats it, if any."""
    shortcuts = [
        _shortcut(graph, start, end) if 0 < fewest < promised else None
        for start, end, fewest, promised in solved["start", "end", "par", "familiar_par"].rows()
    ]
    par = pl.when(pl.col("familiar_par") > 0).then("familiar_par")
    return solved.with_columns(
        fewest="par",
        par=par,
        detour=pl.col("detour") + par - pl.col("par"),
        shortcut=pl.Series(shortcuts, dtype=pl.String),
    )


class LadderMaker(Maker):
    @cached_property
    def settings(self) -> LadderRules:
        return LadderRules.of(self.edition.rules)

    @property
    def lengths(self) -> list[int]:
        return sorted(set(self.settings.lengths))

    @cached_property
    def _graphs(self) -> dict[int, WordGraph]:
        edges = self.stored("edges")
        by_length = {} if edges is None else edges.partition_by("length", as_dict=True)
        return {n: WordGraph.of(self.words, n, its) for (n,), its in by_length.items()}

    def graph_of(self, length: int) -> WordGraph:
        if length not in self._graphs:
            self._graphs[length] = WordGraph.of(self.words, length)
        return self._graphs[length]

    def _by_length(
        self, pairs: pl.DataFrame, work: Callable[[WordGraph, pl.DataFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        """The work done on each length's pairs, grouped by end word, in the pairs' own order."""
        pairs = pairs.with_row_index("position")
        lengths = sorted(pairs["length"].unique()) or self.lengths[:1]
        done = [work(self.graph_of(n), pairs.filter(length=n).sort("end")) for n in lengths]
        return pl.concat(done).sort("position").drop("position")

    def graph(self) -> Tables:
        graphs = [self.graph_of(length) for length in self.lengths]
        summaries, nodes = zip(*(graph.statistics() for graph in graphs), strict=True)
        return {
            "edges": pl.concat(graph.edges.with_columns(length=graph.length) for graph in graphs),
            "graphs": pl.concat(summaries),
            "graph_words": pl.concat(nodes),
        }

    def _sample(self, graph: WordGraph) -> pl.DataFrame:
        linked = graph.edges.filter("familiar")["node"].unique().implode()
        featured = graph.words.filter(pl.col("tier") == Tier.FEATURED, pl.col("node").is_in(linked))
        seed = seed_of(self.edition.rules.seed, self.edition.code, "pairs", graph.length)
        random, count = np.random.default_rng(seed), featured.height
        total = count * (count - 1) // 2
        drawn = random.choice(total, min(total, self.settings.pairs_per_length), replace=False)
        # Pair number k of a circle of words: word k % count, and the one k // count + 1 further on.
        one, other = drawn % max(count, 1), (drawn + drawn // max(count, 1) + 1) % max(count, 1)
        turned = random.random(len(drawn)) < 0.5
        start, end = (featured["word"][np.where(t, other, one)] for t in (turned, ~turned))
        return pl.DataFrame({"start": start, "end": end}).with_columns(
            length=pl.lit(graph.length, pl.Int8), draw=pl.int_range(pl.len(), dtype=pl.Int32)
        )

    def sample(self, slots: Sequence[Slot], batches: range) -> pl.DataFrame:
        pairs = pl.concat(self._sample(self.graph_of(length)) for length in self.lengths)
        return pairs if slots else pairs.clear()

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return self._by_length(candidates, _distances)

    def _features(self, graph: WordGraph, pairs: pl.DataFrame) -> pl.DataFrame:
        starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
        links, par = graph.familiar_links, pairs["par"].to_numpy()
        paths, rarest = search.solutions(
            links, graph.obscurity, starts, ends, int(par.max(initial=0))
        )
        seeds = (graph.checksums[starts] * 31 + graph.checksums[ends]) % 2**32
        traps, bottlenecks, effort = search.features(
            links, graph.letters, graph.obscurity, starts, ends, seeds
        )
        on_path = paths >= 0
        vowels = np.isin(graph.letters, [ord(v) for v in self.edition.language.vowels]).sum(axis=1)
        plural = graph.words["plural"].to_numpy()
        in_middle = on_path & (paths != starts[:, None]) & (paths != ends[:, None])
        steps = pl.DataFrame(
            {"pair": np.nonzero(on_path)[0], "word": graph.words["word"][paths[on_path]]}
        )
        return pairs.with_columns(
            solution=steps.group_by("pair", maintain_order=True).agg(pl.col("word").str.join(" "))[
                "word"
            ],
            rarest=rarest,
            mean_obscurity=(graph.obscurity[paths] * on_path).sum(axis=1) / (par + 1),
            plurals=(plural[paths] & in_middle).sum(axis=1),
            switches=((np.diff(vowels[paths]) != 0) & on_path[:, 1:]).sum(axis=1),
            traps=traps,
            bottlenecks=bottlenecks,
            effort=effort,
        )

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        fair = solved.filter(UNBEATABLE, pl.col("par") > 0)
        features = self._by_length(fair, self._features)
        ids = [ladder_id(self.edition.code, *ends) for ends in features["start", "end"].rows()]
        script, weights = Path(__file__).with_name("score.sql"), self.settings.weights.model_dump()
        return scored(script, features, weights).with_columns(id=pl.Series(ids, dtype=pl.String))

    def _known(self, words: Sequence[Word]) -> pl.DataFrame:
        return self.words.filter(pl.col("word").is_in(pl.Series(words, dtype=pl.String).implode()))

    def _chosen(self, pairs: Sequence[Sequence[Word]]) -> pl.DataFrame:
        """Pairs that were not sampled, and so may have ends of any tier."""
        tiers = dict(self._known([word for pair in pairs for word in pair])["word", "tier"].rows())
        return _pairs(pairs).with_columns(
            start_tier=pl.Series([tiers.get(start, NO_WORD) for start, _ in pairs]),
            end_tier=pl.Series([tiers.get(end, NO_WORD) for _, end in pairs]),
            unfamiliar=pl.lit(None, pl.String),
        )

    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        solved = self._by_length(self.solve(self._chosen([pin.wish.headwords])), _as_promised)
        # A pair with no familiar way has no scores, and is offered so that it can be refused.
        return pl.concat([self.score(solved), solved], how="diagonal_relaxed").head(1)

    def recheck(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        known = self._known([word for puzzle in puzzles for word in puzzle.printed])
        tiers, plural = dict(known["word", "tier"].rows()), set(known.filter("plural")["word"])

        def unfamiliar(puzzle: Puzzle) -> str | None:
            words = (word for word in puzzle.printed if tiers.get(word) not in FAMILIAR_TIERS)
            return ", ".join(f"{w}, which is {tiers.get(w, NO_WORD)}" for w in words) or None

        solved = self.solve(self._chosen([puzzle.headwords for puzzle in puzzles])).with_columns(
            *pl.DataFrame([puzzle.record() for puzzle in puzzles], infer_schema_length=None),
            # The printed solution is the familiar way that players are promised.
            familiar_par=pl.Series([puzzle.par for puzzle in puzzles]),
            unfamiliar=pl.Series(map(unfamiliar, puzzles), dtype=pl.String),
            plurals=pl.Series([len(plural.intersection(p.printed[1:-1])) for p in puzzles]),
        )
        return self._by_length(solved, _as_promised)
