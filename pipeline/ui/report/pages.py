"""The static report: the desk's pages as files, for reviewers with nothing installed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from pipeline import api
from pipeline.ui.report import views
from pipeline.ui.report.templating import Addresses, assets, environment
from pipeline.ui.wording import command_for

Page = tuple[str, str, dict[str, Any]]  # Its file, its template and its values.
TO = Addresses()


def _stretches(
    span: str, stretches: dict[date, list[api.Day]], name: Callable[[date], str], notes: views.Notes
) -> Iterator[Page]:
    names = [None, *map(name, stretches), None]
    for place, (first, days) in enumerate(stretches.items()):
        around = {"earlier": names[place], "later": names[place + 2]}
        values = {"span": span, "first": first, "days": days, "notes": notes}
        yield name(first), "days.html", values | around


def _pages(edition: api.Edition, brief: views.Brief) -> Iterator[Page]:
    code, status, days = edition.code, brief.status, edition.days()
    puzzles, exercises = views.puzzles_of(days), edition.exercises()
    notes = views.Notes(edition, puzzles, status.warnings)
    yield from _stretches("week", views.by_week(days), lambda day: TO.week(code, day), notes)
    yield from _stretches("month", views.by_month(days), lambda day: TO.month(code, day), notes)
    # What the search looks through: a row a puzzle.
    index = [
        [str(p.date or "practice"), p.slot, TO.card(code, p), " ".join(p.solution)]
        + [" ".join(p.details.get("traceable", ()))]
        for p in (*puzzles, *exercises)
    ]
    for name in ("calendar", "practice", "words", "history", "charts"):
        yield TO.page(code, name), f"{name}.html", {"index": index}
    yield TO.page(code), "overview.html", {"briefs": [brief]}


def write_report(workspace: api.Workspace, lang: Sequence[str] | None) -> Path:
    """Returns the page to open. The pages of other editions are left alone, and linked to."""
    today, folder = workspace.today, workspace.output / "report"
    named = [edition.code for edition in workspace.editions(lang)]
    kept = [code for code in workspace.codes() if (folder / TO.page(code)).exists()]
    briefs = {}
    for edition in workspace.editions(sorted({*named, *kept})):
        # An edition that was not asked for keeps its place on the index, if it can be read.
        with suppress(*(() if edition.code in named else (api.PuzzleError,))):
            if (status := edition.status()).first:
                briefs[edition] = views.Brief.of(edition, status)
    if not any(edition.code in named for edition in briefs):
        raise api.PuzzleError("Nothing is scheduled yet. Run `puzzles run` first.")
    templates = environment(TO)
    templates.globals |= {
        "command": command_for(workspace.root),
        "today": today,
        "codes": sorted({*kept, *(edition.code for edition in briefs)}),
    }

    def write(name: str, template: str, values: dict[str, Any]) -> Path:
        page = templates.get_template(template).render(values)
        api.write_whole(folder / name, page.encode(), scratch=folder)
        return folder / name

    for edition, brief in briefs.items():
        if edition.code not in named:
            continue
        written = {
            write(name, template, values | {"edition": edition})
            for name, template, values in _pages(edition, brief)
        }
        for gone in set(folder.glob(f"{edition.code}-[0-9][0-9][0-9][0-9]-*.html")) - written:
            gone.unlink()
    for name, content in assets().items():
        api.write_whole(folder / name, content, scratch=folder)
    return write(TO.home, "overview.html", {"briefs": list(briefs.values()), "edition": None})
