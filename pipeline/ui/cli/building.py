"""The commands that make and prove packs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    NOTHING_WRITTEN,
    DryRun,
    Json,
    Langs,
    NoApply,
    app,
    date_if,
    plain,
    print_json,
    warn,
    workspace_of,
)
from pipeline.ui.cli.processes import workers
from pipeline.ui.cli.progress import progress, progress_line
from pipeline.ui.wording import change_line, counted, news

Start = Annotated[str | None, typer.Option(metavar="DATE", help="The first day to fill [today].")]
Days = Annotated[int, typer.Option(metavar="N", min=1, help="How many days to fill.")]
Through = Annotated[str | None, typer.Option(metavar="DATE", help="Leave later days out of packs.")]
NEXT = (
    "Next: read them with `puzzles desk`, publish with `puzzles publish DIR`, and commit curated/."
)
SHOWN_FAULTS, SHOWN_CHANGES = 40, 200


def print_changes(changes: "Sequence[api.Change]", is_done: bool, code: str = "") -> None:
    """List the changes. Those of an edition other than `code` are prefixed with theirs."""
    heading = "Replaced" if is_done else "To be replaced"
    print(f"{heading}: {counted(len(changes), 'puzzle') if changes else 'no puzzle'}.")
    for change in changes[:SHOWN_CHANGES]:
        print(f"  {'' if change.edition == code else f'{change.edition} '}{change_line(change)}")


def print_run(run: "api.Run") -> None:
    span = (
        f"{counted(run.days, 'day')}, {run.first} to {run.last}, {counted(run.puzzles, 'puzzle')}"
    )
    unchanged = "no puzzle replaced" if run.revisions else "nothing changed"
    print(f"{run.edition}: {span}; {news(run.added, len(run.changes), run.reworded) or unchanged}.")
    for change in run.changes[:SHOWN_CHANGES]:
        print(f"  {change_line(change)}")
    if run.changes[SHOWN_CHANGES:]:
        print(f"  The rest are in curated/{run.edition}/history.jsonl.")
    if run.through:
        print(f"  The packs end on {run.through}, and hold back {counted(run.held_back, 'day')}.")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Bring its shipped lists and marks up to date.")
    ] = False,
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Make a workspace from the packaged defaults, or refresh one."""
    if not refresh:
        if dry_run or no_apply or as_json:
            raise api.InputError("--dry-run, --no-apply and --json go with --refresh.")
        api.Workspace.init(folder)
        name = f'"{folder}"' if " " in str(folder) else folder
        print(f"Made a workspace in {folder}. Next: puzzles -C {name} run")
        return
    result = api.Workspace(folder).refresh(apply=not no_apply, dry_run=dry_run)
    if as_json:
        print_json(plain(result))
    elif not result.files:
        print("Its shipped lists and marks are up to date.")
    else:
        print(f"Newer in this release: {', '.join(path.as_posix() for path in result.files)}.")
        for row in result.kept:
            print(f"Your own row is kept. {row}")
        if result.offered:
            print(f"Your edited workflow is kept. The new one is {result.offered.as_posix()}.")
        print_changes(result.changes, result.applied)
        for obstacle in (text for texts in result.obstacles.values() for text in texts):
            print(f"The next run will stop. {obstacle}")
        print(NOTHING_WRITTEN if dry_run else f"The old files are in {api.shown(result.copy)}.")


@app.command()
def run(
    context: typer.Context,
    start: Start = None,
    days: Days = 365,
    lang: Langs = None,
    through: Through = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Run every stage that is out of date, keeping what is scheduled."""
    with progress() as told:
        workspace = workspace_of(context)
        runs = workspace.run(
            date_if(start),
            days,
            lang=lang,
            through=date_if(through),
            dry_run=dry_run,
            progress=told,
        )
    if as_json:
        print_json({each.edition: plain(each) for each in runs})
    else:
        for each in runs:
            print_run(each)
        where = api.shown(workspace.packs)
        print(NOTHING_WRITTEN if dry_run else f"The packs are in {where}.\n{NEXT}")
    warn(notice for each in runs for notice in each.warnings)


def _add_stage(number: int, name: str, summary: str, takes: str, writes: bool) -> None:
    """Register a stage as a command, with the flags that it `takes`."""

    def finish(
        context: typer.Context,
        lang: list[str] | None,
        start: str | None = None,
        days: int | None = None,
        through: str | None = None,
    ) -> None:
        with progress() as told:
            runs = workspace_of(context).run_stage(
                name, date_if(start), days, lang=lang, through=date_if(through), progress=told
            )
        for each in runs:
            if writes:
                print_run(replace(each, through=None) if name == "schedule" else each)
            for table, rows in () if writes else each.stages[name].items():
                print(f"{each.edition}.{table}: {counted(rows, 'row')}")
            warn(each.warnings)

    def bare(context: typer.Context, lang: Langs = None) -> None:
        finish(context, lang)

    def dated(
        context: typer.Context, start: Start = None, days: Days = 365, lang: Langs = None
    ) -> None:
        finish(context, lang, start, days)

    def cut(context: typer.Context, lang: Langs = None, through: Through = None) -> None:
        finish(context, lang, through=through)

    command = {"span": dated, "cut-off": cut}.get(takes, bare)
    app.command(name, help=f"Stage {number}: {summary}.")(command)  # type: ignore[type-var]


for _number, _stage in enumerate(api.STAGES, 1):
    _add_stage(
        _number, _stage.name, _stage.summary, _stage.takes, _stage.name in ("schedule", "export")
    )


@app.command()
def verify(
    context: typer.Context,
    packs: Annotated[Path | None, typer.Argument(help="A folder of packs [output/packs].")] = None,
) -> None:
    """Prove that exported packs are fair. In a workspace, against its words and calendar too."""
    with workers() as executor:
        results = workspace_of(context).verify(packs, progress=progress_line, executor=executor)
    for result in results:
        if not result.faults:
            own = result.in_workspace
            basis = "the workspace's words and calendar" if own else "the words that they carry"
            proved = f"{counted(result.puzzles, 'puzzle')} on {counted(result.days, 'day')}"
            undated = f", and {result.practice:,} for practice" if result.practice else ""
            print(f"{result.edition}: {proved} proved{undated}, against {basis}.")
    if faults := [fault for result in results for fault in result.faults]:
        print("\n".join(faults[:SHOWN_FAULTS]))
        more = f", the first {SHOWN_FAULTS} shown" if len(faults) > SHOWN_FAULTS else ""
        raise api.PuzzleError(
            f"{counted(len(faults), 'fault')}{more}. `puzzles run` rewrites the packs. On a "
            "released day, veto the puzzle and reissue the day."
        )


@app.command("merge-sheet", hidden=True)
def merge_sheet(base: Path, ours: Path, theirs: Path, name: Path) -> None:
    """Merge three versions of a sheet into ours. Git calls this."""
    if not api.merge_sheet(base, ours, theirs, name):
        raise typer.Exit(1)
