"""The commands that make and prove packs."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.app import Lang, Langs, app, counted, note, workspace_of
from pipeline.errors import InputError, PuzzleError

if TYPE_CHECKING:
    from pipeline.build.runner import Job, Progress, Request

Start = Annotated[str | None, typer.Option(metavar="DATE", help="The first day to fill [today].")]
Days = Annotated[int, typer.Option(metavar="N", min=1, max=7400, help="How many days to fill.")]
Through = Annotated[str | None, typer.Option(metavar="DATE", help="Leave later days out of packs.")]
STAGE_HELP = {
    "ingest": "Stage 1: read the word lists and rank them by frequency.",
    "filter": "Stage 2: give each word its tier, by rules and marks.",
    "graph": "Stage 3: build the word graphs and the trie.",
    "sample": "Stage 4: draw candidate pairs and design grids.",
    "solve": "Stage 5: find true pars, and reject unfair candidates.",
    "score": "Stage 6: score difficulty and obscurity.",
    "schedule": "Stage 7: fill the calendar.",
    "export": "Stage 8: write the calendar as packs.",
}
SHOWN_FAULTS, SHOWN_CHANGES = 40, 200


@contextmanager
def _progress() -> "Iterator[Progress]":
    """A spinner for each language on a terminal, and a line for each stage elsewhere."""
    if not sys.stderr.isatty():
        yield lambda language, stage: note(f"{language}: {stage}")
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description:<14}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, TaskID] = {}

        def advance(language: str, stage: str) -> None:
            if language not in tasks:
                tasks[language] = bars.add_task("", total=len(STAGE_HELP))
            done = list(STAGE_HELP).index(stage)
            bars.update(tasks[language], description=f"{language}: {stage}", completed=done)

        yield advance


def _request(start: str | None, days: int, through: str | None) -> "Request":
    from pipeline.build.runner import Request
    from pipeline.schedule.dates import parse_date

    first, last = (None if typed is None else parse_date(typed) for typed in (start, through))
    return Request(first, days, last)


def _build(
    context: typer.Context, codes: list[str] | None, request: "Request", stages: Sequence[str]
) -> list["Job"]:
    from pipeline.build.runner import build

    workspace = workspace_of(context)
    editions = workspace.editions(codes)
    with workspace.locked(), _progress() as progress:
        return build(editions, request, progress, stages)


def _print_changes(job: "Job") -> None:
    calendar, plan = job.calendar, job.plan
    puzzles = counted(sum(len(day.entries) for day in calendar.days.values()), "puzzle")
    span = f"{counted(len(calendar.days), 'day')}, {calendar.first} to {calendar.last}"
    news = []
    if plan and plan.added:
        news.append(f"{counted(plan.added, 'day')} added")
    if plan and plan.changes:
        news.append(f"{counted(len(plan.changes), 'puzzle')} replaced")
    if plan and plan.reworded:
        news.append(f"word lists refreshed on {counted(plan.reworded, 'day')}")
    print(f"{job.edition.code}: {span}, {puzzles}; {', '.join(news) or 'nothing changed'}.")
    changes = plan.changes if plan else []
    for change in changes[:SHOWN_CHANGES]:
        print(
            f"  {change.day} {change.slot}: {change.before} is now {change.after}; {change.reason}"
        )
    if changes[SHOWN_CHANGES:]:
        print(f"  The rest are in output/changes/{job.edition.code}.json.")


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a workspace from the packaged defaults."""
    from pipeline.workspace import create_workspace

    create_workspace(folder)
    name = f'"{folder}"' if " " in str(folder) else folder
    print(f"Made a workspace in {folder}. Next: puzzles -C {name} run")


@app.command()
def run(
    context: typer.Context,
    start: Start = None,
    days: Days = 365,
    lang: Langs = None,
    through: Through = None,
) -> None:
    """Run every stage that is out of date, keeping what is scheduled."""
    from pipeline.files import shown

    jobs = _build(context, lang, _request(start, days, through), list(STAGE_HELP))
    for job in jobs:
        _print_changes(job)
    packs = shown(jobs[0].edition.workspace.packs)
    print(f"The packs are in {packs}{f', through {through}' if through else ''}.")
    print("Next: `puzzles verify`, look with `puzzles report` or `preview`, and commit curated/.")


def _add_stage(stage: str) -> None:
    def finish(context: typer.Context, codes: list[str] | None, request: "Request") -> None:
        for job in _build(context, codes, request, [stage]):
            if stage in ("schedule", "export"):
                _print_changes(job)
            for name, rows in job.made.items() if stage != "schedule" else ():
                print(f"{job.edition.code}.{name}: {counted(rows, 'row')}")

    def plain(context: typer.Context, lang: Langs = None) -> None:
        finish(context, lang, _request(None, 365, None))

    def dated(
        context: typer.Context, start: Start = None, days: Days = 365, lang: Langs = None
    ) -> None:
        finish(context, lang, _request(start, days, None))

    def cut(context: typer.Context, lang: Langs = None, through: Through = None) -> None:
        finish(context, lang, _request(None, 365, through))

    command = {"sample": dated, "schedule": dated, "export": cut}.get(stage, plain)
    app.command(stage, help=STAGE_HELP[stage])(command)  # type: ignore[type-var]


for _stage in STAGE_HELP:
    _add_stage(_stage)


@app.command()
def reissue(
    context: typer.Context,
    day: Annotated[str, typer.Argument(metavar="DATE")],
    lang: Lang,
    reason: Annotated[str, typer.Option(help="Kept as a comment in the calendar.")] = "",
) -> None:
    """Correct a released day. It takes today's marks, vetoes and pins, and a new revision."""
    from pipeline.build.runner import Request
    from pipeline.packs.export import exported_through
    from pipeline.schedule.dates import last_released, parse_date

    when, edition = parse_date(day), workspace_of(context).edition(lang)
    if when > last_released():
        raise InputError(f"{when} is not released yet, so `puzzles run` applies edits to it.")
    # Whatever was held back from the packs stays held back.
    through = exported_through(edition)
    stages = list(STAGE_HELP) if through else list(STAGE_HELP)[:-1]
    (job,) = _build(context, [lang], Request(through=through, reissue=when, reason=reason), stages)
    _print_changes(job)
    if job.plan and job.plan.reissued:
        print(f"{when} is now revision {job.calendar.days[when].revision}.")
    else:
        print(f"{when} already agrees with today's marks, vetoes and pins, so it stays as it is.")


@app.command()
def verify(
    context: typer.Context,
    packs: Annotated[Path | None, typer.Argument(help="A folder of packs [output/packs].")] = None,
) -> None:
    """Re-prove exported packs. In a workspace, against its words and calendar too."""
    from pipeline.build.audit import workspace_faults
    from pipeline.packs.verify import Audit, language_folders

    workspace, faults = workspace_of(context), []
    for folder in language_folders(packs or workspace.packs):
        note(f"{folder.name}: verify")
        audit = Audit(folder)
        own = (
            workspace.day_config.is_file() and folder.resolve().parent == workspace.packs.resolve()
        )
        if own := own and folder.name in workspace.languages():
            audit.faults += workspace_faults(workspace.edition(folder.name), audit.days)
        faults += audit.faults
        if not audit.faults:
            basis = "the workspace's words and calendar" if own else "the words that they carry"
            proved = f"{counted(audit.puzzles, 'puzzle')} on {counted(len(audit.days), 'day')}"
            print(f"{folder.name}: {proved} proved, against {basis}.")
    if faults:
        print("\n".join(faults[:SHOWN_FAULTS]))
        more = f", the first {SHOWN_FAULTS} shown" if len(faults) > SHOWN_FAULTS else ""
        raise PuzzleError(
            f"{counted(len(faults), 'fault')}{more}. `puzzles run` rewrites the packs."
        )
