"""Making ladders: pairs are sampled, solved and scored one word length at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.io.seeds import seed_of
from pipeline.io.sql import scored
from pipeline.io.threads import side_by_side
from pipeline.kinds.base import PARTS, Pin, Puzzle, Slot, parts_of
from pipeline.kinds.ladders import search
from pipeline.kinds.ladders.features import features
from pipeline.kinds.ladders.graph import WordGraph
from pipeline.kinds.ladders.links import both_ways, read_links
from pipeline.kinds.ladders.pin import Ends
from pipeline.kinds.ladders.puzzle import ladder_id
from pipeline.kinds.ladders.rules import UNBEATABLE
from pipeline.kinds.ladders.settings import LadderRules
from pipeline.kinds.ladders.shortcuts import as_promised
from pipeline.kinds.maker import Maker, Tables
from pipeline.kinds.rules import NO_WORD
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word

LARGE_POOL = 40_000  # Pairs of one length. With so many, a year needs only some of them.
AT_ONCE = 200_000  # Pairs, which take several times their own room while they are solved.
ENDS = {"start": pl.String, "end": pl.String}
STORED = {"solution": str, "difficulty": int, "obscurity": int, "link": str, "barred": str}
LENGTH = pl.col("start").str.len_chars().cast(pl.Int8)


def _distances(graph: WordGraph, pairs: pl.DataFrame) -> pl.DataFrame:
    starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
    familiar_par, ways = search.shortest(graph.familiar_links, starts, ends, True)
    par, _ = search.shortest(graph.accepted_links, starts, ends, False)
    known = (starts >= 0) & (ends >= 0)
    differing = np.zeros(pairs.height, np.int32)
    differing[known] = (graph.letters[starts[known]] != graph.letters[ends[known]]).sum(axis=1)
    return pairs.with_columns(par=par, familiar_par=familiar_par, ways=ways, detour=par - differing)


class LadderMaker(Maker):
    @cached_property
    def settings(self) -> LadderRules:
        return LadderRules.of(self.edition.rules)

    @property
    def lengths(self) -> list[int]:
        return sorted(set(self.settings.lengths))

    @cached_property
    def links(self) -> pl.DataFrame:
        schema = ENDS | {"link": pl.String, "link_rank": pl.Int32}
        return pl.DataFrame(both_ways(read_links(self.edition)), schema, orient="row")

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
        done = side_by_side(
            lambda graph: work(graph, pairs.filter(length=graph.length).sort(pl.col("end").hash())),
            map(self.graph_of, lengths),
        )
        return pl.concat(done).sort("position").drop("position")

    def graph(self) -> Tables:
        graphs = [self.graph_of(length) for length in self.lengths]
        summaries, nodes = zip(*(graph.statistics() for graph in graphs), strict=True)
        return {
            "edges": pl.concat(graph.edges.with_columns(length=graph.length) for graph in graphs),
            "graphs": pl.concat(summaries),
            "graph_words": pl.concat(nodes),
        }

    def _sample(self, graph: WordGraph, batches: range) -> pl.DataFrame:
        linked = graph.edges.filter("familiar")["node"].unique().implode()
        featured = graph.words.filter(pl.col("tier") == Tier.FEATURED, pl.col("node").is_in(linked))
        seed = seed_of(self.edition.rules.seed, self.edition.code, "pairs", graph.length)
        random, count = np.random.default_rng(seed), featured.height
        total = count * (count - 1) // 2
        drawn = random.choice(total, min(total, self.settings.pairs_per_length), replace=False)
        turned, draw = random.random(len(drawn)) < 0.5, np.arange(len(drawn), dtype=np.int32)
        is_cut = len(drawn) >= LARGE_POOL
        if is_cut:
            draw = draw[np.isin(draw % PARTS, parts_of(batches))]
            drawn, turned = drawn[draw], turned[draw]
        # Pair number k of a circle of words: word k % count, and the one k // count + 1 further on.
        one, other = drawn % max(count, 1), (drawn + drawn // max(count, 1) + 1) % max(count, 1)
        start, end = (featured["word"][np.where(t, other, one)] for t in (turned, ~turned))
        return pl.DataFrame({"start": start, "end": end, "draw": draw}).with_columns(
            length=pl.lit(graph.length, pl.Int8),
            part=pl.when(is_cut).then(pl.col("draw") % PARTS).cast(pl.Int8),
        )

    def _featured(self) -> pl.Series:
        return self.words.filter(pl.col("length").is_in(self.lengths), tier=Tier.FEATURED)["word"]

    def sample(self, slots: Sequence[Slot], batches: range) -> pl.DataFrame:
        """The links come first, and are kept out of the plain pairs in both directions."""
        linked = self.links.filter(
            pl.all_horizontal(pl.col(*ENDS).is_in(self._featured().implode()))
        ).with_columns(length=LENGTH, draw=pl.lit(-1, pl.Int32))
        drawn = pl.concat(self._sample(self.graph_of(length), batches) for length in self.lengths)
        either_way = pl.concat([linked.select(*ENDS), linked.select(start="end", end="start")])
        plain = drawn.join(either_way, list(ENDS), "anti", maintain_order="left")
        pairs = pl.concat([linked, plain], how="diagonal")
        return pairs if slots else pairs.clear()

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        firsts = range(0, candidates.height or 1, AT_ONCE)
        return pl.concat(self._by_length(candidates.slice(n, AT_ONCE), _distances) for n in firsts)

    def _features(self, graph: WordGraph, pairs: pl.DataFrame) -> pl.DataFrame:
        starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
        par = pairs["par"].to_numpy()
        paths, rarest, traps, bottlenecks, effort = features(
            graph, starts, ends, int(par.max(initial=0))
        )
        on_path = paths >= 0
        vowels = np.isin(graph.letters, [ord(v) for v in self.edition.language.vowels]).sum(axis=1)
        word = pl.col("word")
        dull = graph.words.select(
            plurals="plural",
            inflected=word != pl.col("lemma"),
            glue=word.is_in(self.edition.language.glue_words),
        )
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
            **{each.name: (each.to_numpy()[paths] & in_middle).sum(axis=1) for each in dull},
            switches=((np.diff(vowels[paths]) != 0) & on_path[:, 1:]).sum(axis=1),
            traps=traps,
            bottlenecks=bottlenecks,
            effort=effort,
        )

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        fair = solved.filter(UNBEATABLE, pl.col("par") > 0)
        measured = self._by_length(fair, self._features)
        ids = [ladder_id(self.edition.code, *ends) for ends in measured["start", "end"].rows()]
        script, weights = Path(__file__).with_name("score.sql"), self.settings.weights.model_dump()
        return scored(script, measured, weights).with_columns(id=pl.Series(ids, dtype=pl.String))

    def _chosen(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Pairs that were not sampled, and so may have ends of any tier, as solved."""
        tiers = self.known([*pairs["start"].unique(), *pairs["end"].unique()])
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
        return self.solve(chosen.join(self.links, list(ENDS), "left", maintain_order="left"))

    def offers(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        may_bar = isinstance(pin.wish, Ends) and pin.wish.bars_shortcuts
        chosen = self._chosen(pl.DataFrame([pin.wish.headwords], ENDS, orient="row"))
        solved = self._by_length(chosen.with_columns(may_bar=may_bar), as_promised)
        # A pair with no familiar way has no scores, and is offered so that it can be refused.
        return pl.concat([self.score(solved), solved], how="diagonal_relaxed").head(1)

    def around(self, words: Sequence[Word], slots: Sequence[Slot]) -> pl.DataFrame:
        named = self.known(words).filter(pl.col("length").is_in(self.lengths))["word"]
        starts = named.to_frame("start").with_columns(length=LENGTH)
        ends = pl.concat([named, self._featured()]).to_frame("end")
        pairs = starts.join(ends, how="cross").filter(
            pl.col("end").str.len_chars() == pl.col("length")
        )
        both = pl.concat([pairs.select(*ENDS), pairs.select(start="end", end="start")])
        chosen = self._chosen(both.unique().sort(*ENDS))
        longest = max(slot.par[1] for slot in slots)
        fair = chosen.filter(UNBEATABLE, pl.col("par").is_between(1, longest))
        return self.score(self._by_length(fair, as_promised))

    def recheck(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        known = self.known([word for puzzle in puzzles for word in puzzle.printed])
        tiers, plural = dict(known["word", "tier"].rows()), set(known.filter("plural")["word"])

        def unfamiliar(puzzle: Puzzle) -> str | None:
            words = (word for word in puzzle.printed if tiers.get(word) not in FAMILIAR_TIERS)
            return ", ".join(f"{w}, which is {tiers.get(w, NO_WORD)}" for w in words) or None

        ends = pl.DataFrame([puzzle.headwords for puzzle in puzzles], ENDS, orient="row")
        stored = pl.DataFrame([puzzle.record() for puzzle in puzzles], STORED).fill_null("")
        solved = self._chosen(ends).with_columns(
            *stored,
            unlinked=(stored["link"] != "") & pl.col("link").ne_missing(stored["link"]),
            # The printed solution is the familiar way that players are promised.
            familiar_par=pl.Series([puzzle.par for puzzle in puzzles]),
            unfamiliar=pl.Series(map(unfamiliar, puzzles), dtype=pl.String),
            plurals=pl.Series([len(plural.intersection(p.printed[1:-1])) for p in puzzles]),
        )
        return self._by_length(solved, as_promised)
