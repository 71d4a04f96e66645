"""The HTML report: one page of what needs a look, and a page for each month of each language."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.errors import PuzzleError
from pipeline.files import remove_others, write_whole
from pipeline.review.overview import Overview
from pipeline.schedule.calendar import Entry
from pipeline.schedule.dates import last_released, today
from pipeline.workspace import Edition

SOON = timedelta(days=30)
LISTED = 15
BIN = 4  # Points of a score that share a bar or a dot, so that ten years draw as fast as one.
Scheduled = tuple[date, str, Entry]


class RareWord(NamedTuple):
    obscurity: int
    word: str
    day: date
    slot: str


def _rare_words(overview: Overview, entries: Iterable[Scheduled]) -> list[RareWord]:
    """The most obscure words that solutions are about to show."""
    first_shown: dict[str, tuple[date, str]] = {}
    start = max(today(), overview.calendar.first or date.min)
    for day, slot, entry in entries:
        for word in entry.puzzle.solution if start <= day <= start + SOON else ():
            first_shown.setdefault(word, (day, slot))
    words = overview.lookup.words
    rarest = words.filter(words["word"].is_in(list(first_shown))).sort(
        "obscurity", "word", descending=[True, False]
    )
    rows = rarest.head(LISTED)["word", "obscurity"].rows()
    return [RareWord(obscurity, word, *first_shown[word]) for word, obscurity in rows]


def _summary(overview: Overview) -> dict[str, Any]:
    entries = list(overview.calendar.entries())
    spreads: dict[str, Counter[int]] = defaultdict(Counter)
    scatters: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    funnels = defaultdict(list)
    for _, slot, entry in entries:
        puzzle = entry.puzzle
        spreads[slot][puzzle.difficulty // BIN * BIN] += 1
        scatters[puzzle.kind][puzzle.difficulty // BIN * BIN, puzzle.obscurity // BIN * BIN] += 1
    for kind, outcome, count in sorted(
        overview.rows("funnel"), key=lambda r: (r[1] == "kept", -r[2])
    ):
        funnels[kind].append((outcome, count))
    reuse = Counter(word for _, _, entry in entries for word in entry.puzzle.solution)
    return {
        "overview": overview,
        "code": overview.edition.code,
        "rare": _rare_words(overview, entries),
        "months": sorted({f"{day:%Y-%m}" for day in overview.calendar.days}),
        "funnels": funnels,
        "spreads": spreads,
        "scatters": scatters,
        "reuse": reuse.most_common(LISTED),
        "distinct": len(reuse),
    }


def write_report(editions: Sequence[Edition]) -> Path:
    """Returns the page to open."""
    overviews = [overview for overview in map(Overview, editions) if overview.calendar.days]
    if not overviews:
        raise PuzzleError("Nothing is scheduled yet. Run `puzzles run` first.")
    workspace = editions[0].workspace
    templates = Environment(
        loader=PackageLoader("pipeline.review"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Naming the workspace lets a copied command work from the folder where the report was made.
    command = "puzzles" + (
        f" -C {shlex.quote(str(workspace.root))}" if workspace.root != Path() else ""
    )
    templates.globals |= {"released": last_released(), "command": command, "bin": BIN}
    folder, summaries = workspace.output / "report", list(map(_summary, overviews))
    written = []

    def write(name: str, template: str, **values: Any) -> None:
        written.append(folder / name)
        page = templates.get_template(template).render(values)
        write_whole(folder / name, page.encode(), scratch=folder)

    for summary in summaries:
        days = summary["overview"].calendar.days.items()
        for month, its_days in groupby(days, key=lambda item: f"{item[0]:%Y-%m}"):
            write(
                f"{summary['code']}-{month}.html",
                "month.html",
                month=month,
                days=its_days,
                **summary,
            )
    write("style.css", "style.css")
    write("index.html", "index.html", summaries=summaries)
    remove_others(folder, "*.html", written)
    return folder / "index.html"
