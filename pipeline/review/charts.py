"""What the notebooks show. Needs the `notebooks` extra."""

import os
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import polars as pl
from matplotlib.axes import Axes

from pipeline import connect
from pipeline.errors import InputError
from pipeline.ladders.plain import steps
from pipeline.schedule.dates import today
from pipeline.sql import fetch

TEAL, AMBER = "#157a6e", "#f2b544"
pl.Config.set_tbl_rows(40).set_fmt_str_lengths(80)


def sql(query: str, **values: object) -> pl.DataFrame:
    """The query's rows. `$name` takes a keyword's value, and `$today` is today's date.

    The workspace is $PUZZLES_WORKSPACE, or else the folder above the notebooks.
    """
    values |= {"today": today()} if "$today" in query else {}
    with connect(os.environ.get("PUZZLES_WORKSPACE") or Path.cwd().parent) as connection:
        return fetch(connection, query, values)


def _axes(title: str, x: str = "", y: str = "", height: float = 4) -> Axes:
    _, axes = plt.subplots(figsize=(9, height), layout="constrained")
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def bars(table: pl.DataFrame, title: str) -> None:
    """One bar a row: the first column names it, and the last gives its length."""
    labels, values = table.to_series(0).cast(pl.String), table.to_series(-1)
    axes = _axes(title, x=values.name)
    axes.bar_label(axes.barh(labels.to_list(), values.to_list(), color=TEAL), fmt=" {:,.0f}")
    axes.invert_yaxis()


def by_group(table: pl.DataFrame, title: str, *, joined: bool = False) -> None:
    """The third column against the second, in one colour for each value of the first."""
    group, x, y = table.columns
    axes = _axes(title, x, y)
    for (name,), rows in table.sort(group, x).group_by(group, maintain_order=True):
        axes.plot(rows[x], rows[y], ".-" if joined else ".", label=str(name), alpha=0.7)
    if table.height:
        axes.legend(title=group, loc="upper left", bbox_to_anchor=(1, 1))


def shortest_ways(language: str, start: str, end: str) -> None:
    """Every shortest way between two words, with the unfamiliar words in amber."""
    words = sql(
        "SELECT word, tier FROM words WHERE language = $language AND length = $length "
        "AND tier NOT IN ('blocked', 'hidden')",
        language=language,
        length=len(start),
    )
    tiers = dict(words.rows())
    try:
        ways = list(nx.all_shortest_paths(nx.Graph(steps(tiers)), start, end))
    except (nx.NetworkXException, KeyError) as error:
        raise InputError(f"No way leads from {start} to {end}.") from error
    graph: nx.Graph[str] = nx.Graph(step for way in ways for step in pairwise(way))
    layers = {step: sorted(set(layer)) for step, layer in enumerate(zip(*ways, strict=True))}
    widest = max(map(len, layers.values()))
    nx.draw(
        graph,
        nx.multipartite_layout(graph, layers),
        _axes(f"The shortest ways from {start} to {end}", height=2 + 0.6 * widest),
        with_labels=True,
        node_size=1300,
        node_color=[AMBER if tiers[word] == "accepted" else "#bfe3dd" for word in graph],
    )
