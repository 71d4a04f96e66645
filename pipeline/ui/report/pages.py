"""The HTML report: one page of what needs a look, and a page for each month of each edition."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline import api
from pipeline.ui import charts, wording

SOON = timedelta(days=30)
LISTED = 15
WIDTH = 4.6  # Inches, which is about a card.
BIN = 2  # Points of a score that share a dot, so that ten years draw as fast as one.


class RareWord(NamedTuple):
    obscurity: int
    word: str
    day: date
    slot: str


def _rare_words(edition: api.Edition, days: list[api.Day], today: date) -> list[RareWord]:
    """The most obscure words that solutions are about to show."""
    first_shown: dict[str, tuple[date, str]] = {}
    start = max(today, days[0].date)
    for day in days:
        for puzzle in day.puzzles if start <= day.date <= start + SOON else ():
            for word in puzzle.solution:
                first_shown.setdefault(word, (day.date, puzzle.slot))
    words = edition.words(f"^({'|'.join(first_shown)})$")
    rarest = sorted(words, key=lambda word: -word.obscurity)[:LISTED]
    return [RareWord(word.obscurity, word.word, *first_shown[word.word]) for word in rarest]


def _charts(status: api.Status, puzzles: list[api.Puzzle]) -> Iterator[tuple[str, charts.Chart]]:
    for kind, rows in groupby(status.funnel, key=lambda row: row[0]):
        outcomes = sorted(((o, n) for _, o, n in rows), key=lambda row: (row[0] == "kept", -row[1]))
        title = f"From {sum(count for _, count in outcomes):,} candidate {kind} to those kept"
        yield title, charts.bars(outcomes, width=WIDTH)
    by_slot, by_kind = defaultdict(list), defaultdict(set)
    for puzzle in puzzles:
        by_slot[puzzle.slot].append(puzzle.difficulty)
        by_kind[puzzle.kind].add((puzzle.difficulty // BIN * BIN, puzzle.obscurity // BIN * BIN))
    yield "Difficulty by slot", charts.spreads(by_slot, "difficulty", WIDTH)
    for kind, dots in by_kind.items():
        chart = charts.points({kind: list(dots)}, ("", "difficulty", "obscurity"), width=WIDTH)
        yield f"Difficulty against obscurity: {kind}", chart
    reuse = Counter(word for puzzle in puzzles for word in puzzle.solution)
    title = f"Most reused of {len(reuse):,} solution words"
    yield title, charts.bars(reuse.most_common(LISTED), width=WIDTH)


def _summary(edition: api.Edition, days: list[api.Day], today: date) -> dict[str, Any]:
    status = edition.status()
    puzzles = [puzzle for day in days for puzzle in day.puzzles]
    return {
        "status": status,
        "code": edition.code,
        "all_days": days,
        "rare": _rare_words(edition, days, today),
        "months": sorted({f"{day.date:%Y-%m}" for day in days}),
        "charts": [(title, chart.svg()) for title, chart in _charts(status, puzzles)],
    }


def _templates(workspace: api.Workspace) -> Environment:
    templates = Environment(
        loader=PackageLoader("pipeline.ui.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Naming the workspace in full lets a copied command work from any folder.
    command = f"puzzles -C {shlex.quote(str(workspace.root.absolute()))}"
    templates.globals |= {"command": command, "wording": wording}
    return templates


def write_report(workspace: api.Workspace, lang: Sequence[str] | None) -> Path:
    """Returns the page to open."""
    today, editions = workspace.today, workspace.editions(lang)
    summaries = [_summary(each, days, today) for each in editions if (days := each.days())]
    if not summaries:
        raise api.PuzzleError("Nothing is scheduled yet. Run `puzzles run` first.")
    templates, folder = _templates(workspace), workspace.output / "report"

    def write(name: str, template: str, **values: Any) -> None:
        page = templates.get_template(template).render(values, today=today)
        api.write_whole(folder / name, page.encode(), scratch=folder)

    for summary in summaries:
        code = summary["code"]
        for month, its_days in groupby(summary["all_days"], key=lambda day: f"{day.date:%Y-%m}"):
            write(f"{code}-{month}.html", "month.html", month=month, days=its_days, **summary)
        for page in folder.glob(f"{code}-????-??.html"):
            if page.stem.removeprefix(f"{code}-") not in summary["months"]:
                page.unlink()
    write("style.css", "style.css")
    write("index.html", "index.html", summaries=summaries)
    return folder / "index.html"
