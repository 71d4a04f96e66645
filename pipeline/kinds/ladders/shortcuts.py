"""Shortcuts: ways through unfamiliar words that beat a par, and the words to bar to stop them."""

from bisect import bisect_left
from collections.abc import Collection

import numpy as np
import polars as pl

from pipeline.kinds.base import Record
from pipeline.kinds.ladders.graph import WordGraph, shortest
from pipeline.kinds.ladders.plain import distances
from pipeline.kinds.ladders.puzzle import MAX_BARRED
from pipeline.words.families import rows_of
from pipeline.words.tiers import Tier, Word

VERDICT = {"fewest": int, "shortcut": str, "barrable": bool, "barred": str, "barred_hidden": str}


class Shortcuts:
    def __init__(self, graph: WordGraph, start: Word, end: Word, par: int) -> None:
        self.start, self.end, self.par, self.familiar = start, end, par, graph.familiar_words
        edges, words = graph.edge_arrays, graph.spellings
        # Only words on a way under par matter, which keeps the searches below small.
        nodes, ends = np.arange(len(words)), [bisect_left(words, each) for each in (start, end)]
        steps = shortest(edges, np.tile(nodes, 2), np.repeat(ends, len(words)))
        from_start, to_end = steps.reshape(2, -1)
        near = set(np.flatnonzero((to_end >= 0) & (from_start + to_end < par)).tolist())
        offsets, others = edges
        self.neighbours = {
            words[node]: [
                words[n] for n in others[offsets[node] : offsets[node + 1]].tolist() if n in near
            ]
            for node in near
        }

    def way(self, barred: Collection[Word]) -> list[Word] | None:
        """A way under par that takes no barred word, with few unfamiliar ones."""
        away = distances(self.neighbours, self.end, barred)
        if away.get(self.start, self.par) >= self.par:
            return None
        way = [self.start]
        while way[-1] != self.end:
            closer = (w for w in self.neighbours[way[-1]] if away.get(w) == away[way[-1]] - 1)
            way.append(min(closer, key=lambda word: word not in self.familiar))
        return way

    def unfamiliar(self, way: list[Word]) -> list[Word]:
        return [word for word in way[1:-1] if word not in self.familiar]

    def fewest_bars(self) -> list[Word] | None:
        """The fewest words to bar so that no way beats par; None if it takes too many.

        Every shortcut must lose a word, so each set is extended by the words of one that it leaves
        open.
        """
        tries: set[frozenset[Word]] = {frozenset()}
        for _ in range(MAX_BARRED + 1):
            larger = set()
            for barred in sorted(tries, key=sorted):
                if not (way := self.way(barred)):
                    return sorted(barred)
                larger |= {barred | {word} for word in self.unfamiliar(way)}
            tries = larger
        return None


def _verdict(graph: WordGraph, pair: Record) -> Record:
    """The pair's barred words, and any shortcut that is left.

    If it `may_bar`, the bars are chosen anew. Otherwise it keeps those that it still needs.
    """
    shortcuts = Shortcuts(graph, pair["start"], pair["end"], pair["familiar_par"])
    fewest = shortcuts.fewest_bars()
    wanted = fewest or [] if pair["may_bar"] else pair["barred"].split()
    barred = [
        word for word in wanted if word in shortcuts.neighbours and word not in graph.familiar_words
    ]
    way, hidden = shortcuts.way(barred), rows_of(graph.words, barred).filter(tier=Tier.HIDDEN)
    return {
        "fewest": way and len(way) - 1,
        # Its readers are editors, so hidden words show.
        "shortcut": way and (" or ".join(fewest or shortcuts.unfamiliar(way)) or " ".join(way)),
        "barrable": fewest is not None,
        "barred": " ".join(barred),
        "barred_hidden": " ".join(word for word in barred if word in hidden["word"]),
    }


def as_promised(graph: WordGraph, solved: pl.DataFrame) -> pl.DataFrame:
    """Set each pair's par to its familiar par, and add the shortcut that beats that, if any."""
    solved = solved.with_row_index("pair")
    beaten = solved.filter(pl.col("par").is_between(1, pl.col("familiar_par") - 1))
    verdicts = pl.DataFrame([_verdict(graph, pair) for pair in beaten.rows(named=True)], VERDICT)
    par = pl.when(pl.col("familiar_par") > 0).then("familiar_par")
    return (
        solved.drop("barred")
        .join(verdicts.with_columns(beaten["pair"]), "pair", "left", maintain_order="left")
        .with_columns(par=par, detour=pl.col("detour") + par - pl.col("par"))
        .drop("pair")
    )
