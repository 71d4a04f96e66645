"""Making ladders: pairs are sampled, solved and scored one word length at a time."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.ladders import plain, search
from pipeline.ladders.graph import WordGraph
from pipeline.ladders.puzzle import Ladder, ladder_id
from pipeline.ladders.rules import UNBEATABLE, ladder_rules
from pipeline.maker import NO_WORD, Maker, Rule, Tables
from pipeline.puzzle import Pin, Puzzle, Record, Slot
from pipeline.seeds import seed_of
from pipeline.sql import scored
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word
from pipeline.workspace import Edition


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


class LadderMaker(Maker):
    def __init__(self, edition: Edition, words: pl.DataFrame) -> None:
        super().__init__(edition, words)
        self.settings = edition.rules.ladders
        self.lengths = sorted(set(self.settings.lengths))
        self.graph = cache(lambda length: WordGraph.of(words, length))

    def _by_length(
        self, pairs: pl.DataFrame, work: Callable[[WordGraph, pl.DataFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        """The work done on each length's pairs, grouped by end word, in the pairs' own order."""
        pairs = pairs.with_row_index("position")
        lengths = sorted(pairs["length"].unique()) or self.lengths[:1]
        done = [work(self.graph(n), pairs.filter(length=n).sort("end")) for n in lengths]
        return pl.concat(done).sort("position").drop("position")

    def statistics(self) -> Tables:
        summaries, nodes = zip(*(self.graph(n).statistics() for n in self.lengths), strict=True)
        return {"graphs": pl.concat(summaries), "graph_words": pl.concat(nodes)}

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

    def sample(self, batches: range) -> pl.DataFrame:
        pairs = pl.concat(self._sample(self.graph(length)) for length in self.lengths)
        return pairs if self.settings.levels else pairs.clear()

    def solve(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return self._by_length(candidates, _distances)

    def _solve_chosen(self, pairs: Sequence[Sequence[Word]]) -> pl.DataFrame:
        """As `solve`, for pairs that were not sampled and so may have ends of any tier."""
        ends = pl.Series([word for pair in pairs for word in pair]).implode()
        tiers = dict(self.words.filter(pl.col("word").is_in(ends))["word", "tier"].rows())
        return self.solve(_pairs(pairs)).with_columns(
            start_tier=pl.Series([tiers.get(start, NO_WORD) for start, _ in pairs]),
            end_tier=pl.Series([tiers.get(end, NO_WORD) for _, end in pairs]),
        )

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
        steps = pl.DataFrame(
            {"pair": np.nonzero(on_path)[0], "word": graph.words["word"][paths[on_path]]}
        )
        return pairs.with_columns(
            solution=steps.group_by("pair", maintain_order=True).agg(pl.col("word").str.join(" "))[
                "word"
            ],
            rarest=rarest,
            mean_obscurity=(graph.obscurity[paths] * on_path).sum(axis=1) / (par + 1),
            plurals=(plural[paths] & on_path).sum(axis=1),
            switches=((np.diff(vowels[paths]) != 0) & on_path[:, 1:]).sum(axis=1),
            traps=traps,
            bottlenecks=bottlenecks,
            effort=effort,
        )

    def score(self, solved: pl.DataFrame) -> pl.DataFrame:
        fair = solved.filter(UNBEATABLE, pl.col("par") > 0)
        script = Path(__file__).with_name("score.sql")
        features = self._by_length(fair, self._features)
        return scored(script, features, self.settings.weights.model_dump())

    def rules(self, slot: Slot) -> list[Rule]:
        return ladder_rules(slot, self.settings)

    def _shortcut(self, start: Word, end: Word) -> str:
        """The unfamiliar words that beat a par. Its readers are editors, so hidden ones show."""
        words = self.graph(len(start)).words
        tiers = {
            w: Tier.FAMILIAR if known else Tier.ACCEPTED
            for w, known in words["word", "familiar"].rows()
        }
        way = plain.shown_way(plain.neighbours_of(tiers), tiers, start, end) or []
        return " and ".join(word for word in way if tiers[word] == Tier.ACCEPTED) or " ".join(way)

    def _with_shortcuts(self, solved: pl.DataFrame) -> pl.DataFrame:
        shortcuts = [
            self._shortcut(start, end) if 0 < par < familiar_par else None
            for start, end, par, familiar_par in solved[
                "start", "end", "par", "familiar_par"
            ].rows()
        ]
        return solved.with_columns(shortcut=pl.Series(shortcuts, dtype=pl.String))

    def pinned(self, pin: Pin, slot: Slot) -> pl.DataFrame:
        solved = self._solve_chosen([pin.words])
        fair = self.score(solved)
        return fair if fair.height else self._with_shortcuts(solved)

    def recheck(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        stored = pl.DataFrame([puzzle.record() for puzzle in puzzles])
        shown = pl.Series([word for puzzle in puzzles for word in puzzle.solution]).implode()
        known = self.words.filter(pl.col("word").is_in(shown))
        tiers, plural = dict(known["word", "tier"].rows()), set(known.filter("plural")["word"])
        unfamiliar = [
            ", ".join(
                f"{word}, which is {tiers.get(word, NO_WORD)}"
                for word in puzzle.solution
                if tiers.get(word) not in FAMILIAR_TIERS
            )
            or None
            for puzzle in puzzles
        ]
        solved = self._solve_chosen([puzzle.headwords for puzzle in puzzles]).with_columns(
            *stored,
            # The printed solution is the familiar way that players are promised.
            familiar_par=pl.Series([puzzle.par for puzzle in puzzles]),
            unfamiliar=pl.Series(unfamiliar, dtype=pl.String),
            plurals=pl.Series(
                [len(plural.intersection(puzzle.solution[1:-1])) for puzzle in puzzles]
            ),
        )
        return self._with_shortcuts(solved)

    def puzzle(self, candidate: Record) -> Puzzle:
        return Ladder.from_record(self.edition.code, candidate)

    def ids(self, candidates: pl.DataFrame) -> list[str]:
        return [ladder_id(self.edition.code, *ends) for ends in candidates["start", "end"].rows()]


MAKER = LadderMaker
