"""The columns that score.sql reads for each ladder, measured from both of its ends."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.config.language import Language
from pipeline.io.threads import side_by_side
from pipeline.kinds.ladders.features import Features, features
from pipeline.kinds.ladders.graph import WordGraph
from pipeline.kinds.ladders.search import Ints


def _toward(graph: WordGraph, starts: Ints, ends: Ints, longest: int) -> Features:
    """The features of each pair as played from its start, in the pairs' own order."""
    order = np.argsort(ends, kind="stable")
    found, back = features(graph, starts[order], ends[order], longest), np.argsort(order)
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
    picture, scenes = (graph.words[name].to_numpy() for name in ("picture", "scenes"))
    inflected = (graph.words["word"] != graph.words["lemma"]).to_numpy().astype(np.int8)
    return {
        "vivid_ends": (picture[starts] > 0).astype(np.int8) + (picture[ends] > 0),
        "charming_ends": (picture[starts] > 1).astype(np.int8) + (picture[ends] > 1),
        "scene": (scenes[starts] & scenes[ends] != 0).astype(np.int8),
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
    dull = graph.words.select(
        plurals="plural", inflected=word != pl.col("lemma"), glue=word.is_in(language.glue_words)
    )
    return pairs.with_columns(
        solution=pl.when(pl.Series(is_turned)).then(turned_round(solution)).otherwise(solution),
        rarest=up.rarest,
        mean_obscurity=(graph.obscurity[paths] * on_path).sum(axis=1) / (par + 1),
        **{each.name: (each.to_numpy()[paths] & in_middle).sum(axis=1) for each in dull},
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
