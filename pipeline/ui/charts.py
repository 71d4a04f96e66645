"""The charts of the report and the notebooks, drawn offline by matplotlib."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pipeline import api

TEAL, AMBER, PALE = "#157a6e", "#f2b544", "#bfe3dd"
SHADES = LinearSegmentedColormap.from_list("shades", [PALE, TEAL, "#06302b"])
CELLS = 25  # At most, along one side of a chart of density.


class Chart(Figure):
    """A figure that a notebook shows without pyplot."""

    def saved(self, format: str) -> bytes:
        # Text stays text, and fixed ids keep a page the same from run to run.
        with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "puzzles"}):
            self.savefig(content := io.BytesIO(), format=format, metadata={"Date": None})
        return content.getvalue()

    def svg(self) -> str:
        """The chart as an element of a page."""
        return "<svg" + self.saved("svg").decode().partition("<svg")[2]

    def _repr_png_(self) -> bytes:
        return self.saved("png")


def _chart(title: str, x: str, y: str, size: tuple[float, float]) -> tuple[Chart, Axes]:
    chart = Chart(figsize=size, layout="constrained")
    axes = chart.subplots()
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return chart, axes


def bars(
    rows: Iterable[tuple[Any, float]], title: str = "", unit: str = "", width: float = 9
) -> Chart:
    """One bar for each label and length."""
    lengths = {str(label): length for label, length in rows}
    chart, axes = _chart(title, unit, "", (width, 0.9 + 0.24 * len(lengths)))
    axes.bar_label(axes.barh(list(lengths), list(lengths.values()), color=TEAL), fmt=" {:,.0f}")
    axes.margins(x=0.25)
    axes.set_xticks([])  # Each bar has its number.
    axes.invert_yaxis()
    return chart


def spreads(groups: Mapping[str, Sequence[int]], unit: str, width: float = 9) -> Chart:
    """Each group's range and quartiles."""
    chart, axes = _chart("", unit, "", (width, 0.9 + 0.32 * len(groups)))
    axes.boxplot(
        list(groups.values()),
        tick_labels=list(groups),
        orientation="horizontal",
        whis=(0, 100),
        medianprops={"color": TEAL},
    )
    axes.invert_yaxis()
    return chart


def by_group(table: pl.DataFrame, title: str) -> Chart:
    """The third column against the second, with a line for each value of the first."""
    group, x, y = table.columns
    chart, axes = _chart(title, x, y, (9, 3.6))
    for (name,), rows in table.sort(group, x, y).group_by(group, maintain_order=True):
        axes.plot(rows[x], rows[y], ".-", label=str(name), alpha=0.7)
    if len(axes.lines) > 1:
        axes.legend(title=group, loc="upper left", bbox_to_anchor=(1, 1))
    return chart


def density(
    pairs: Sequence[tuple[float, float]],
    labels: tuple[str, str],
    title: str = "",
    size: tuple[float, float] = (9, 3.6),
) -> Chart:
    """Puzzles by two scores, in cells that are darker the more they hold."""
    chart, axes = _chart(title, *labels, size)
    if pairs:
        x, y = zip(*pairs, strict=True)
        counts, *edges = np.histogram2d(x, y, [_edges(x), _edges(y)])
        cells = axes.pcolormesh(*edges, np.ma.masked_equal(counts.T, 0), cmap=SHADES, vmin=0)
        chart.colorbar(cells, label="puzzles", ticks=MaxNLocator(integer=True))
    return chart


def _edges(scores: Sequence[float]) -> Sequence[float]:
    """Cells of equally many whole scores, since uneven ones would draw stripes."""
    low, high = math.floor(min(scores)), math.ceil(max(scores))
    step = (high - low) // CELLS + 1
    return [edge - 0.5 for edge in range(low, high + step + 1, step)]


def agreement(pairs: Sequence[tuple[float, float]], labels: tuple[str, str], title: str) -> Chart:
    """One score against another, with the line on which they would agree."""
    chart = density(pairs, labels, title, (6.2, 5))
    if pairs:
        middle = sum(x for x, _ in pairs) / len(pairs)
        chart.axes[0].axline((middle, middle), slope=1, color="grey", linewidth=1)
    return chart


def shifts(rows: Mapping[str, tuple[float, float]], names: tuple[str, str], title: str) -> Chart:
    """For each label, two difficulties and the gap between them. `names` says what each is."""
    chart, axes = _chart(title, "difficulty", "", (9, 1.2 + 0.28 * len(rows)))
    ends = [first for first, _ in rows.values()], [second for _, second in rows.values()]
    axes.hlines(list(rows), *ends, color="grey")
    for name, colour, values in zip(names, (TEAL, AMBER), ends, strict=True):
        axes.plot(values, list(rows), "o", color=colour, label=name)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    axes.invert_yaxis()
    return chart


def _draw(axes: Axes, puzzle: api.Puzzle, side: int) -> None:
    picture = puzzle.picture
    if picture.is_path:
        rows, columns = zip(*picture.lit, strict=True)
        axes.plot(columns, rows, color=PALE, linewidth=10, solid_capstyle="round")
    spots = picture.lit[:1] if picture.is_path else picture.lit
    axes.scatter([c for _, c in spots], [r for r, _ in spots], s=130, color=AMBER, zorder=2)
    for row, letters in enumerate(picture.rows):
        for column, letter in enumerate(letters):
            axes.text(column, row, letter, ha="center", va="center", family="monospace")
    axes.set(xlim=(-0.6, side - 0.4), ylim=(side - 0.4, -0.6))
    axes.set_title(f"{puzzle.date or ''} {puzzle.slot}\n{puzzle}", fontsize=8, loc="left")


def pictures(rows: Sequence[Sequence[api.Puzzle]]) -> Chart:
    """Rows of solved puzzles. Amber is a letter that has changed, or the start of a path."""
    drawn = [puzzle.picture.rows for row in rows for puzzle in row]
    side = max(max(len(letters), len(letters[0])) for letters in drawn)
    width, inches = max(map(len, rows)), 0.2 * side + 0.3
    # A layout engine would take seconds over a week's thousands of letters.
    chart = Chart(figsize=(inches * width, (inches + 0.3) * len(rows)))
    for y, row in enumerate(rows):
        for x, puzzle in enumerate(row):
            box = (x + 0.05) / width, 1 - (y + 1) / len(rows), 0.9 / width, 0.78 / len(rows)
            axes = chart.add_axes(box)
            axes.set_axis_off()
            _draw(axes, puzzle, side)
    return chart
