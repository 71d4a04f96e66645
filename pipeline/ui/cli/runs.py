"""The commands that make a workspace, fill and redo days, and send them out."""

import gc
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    NOTHING_WRITTEN,
    Clues,
    DryRun,
    From,
    Langs,
    MaybeFrom,
    NoApply,
    Practice,
    Said,
    Slot,
    To,
    app,
    command,
    day_argument,
    day_option,
    flag,
)
from pipeline.ui.cli.help import STAGES
from pipeline.ui.cli.process import note, progress_line, workers
from pipeline.ui.wording import SHOWN_CHANGES, change_line, changes_lines, counted, news

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

Start = Annotated[date | None, day_option("The first day to fill [today].")]
Days = Annotated[int, typer.Option(metavar="N", min=1, help="How many days to fill.")]
Through = Annotated[date | None, day_option("Leave later days out of packs.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
NEXT = (
    "Next: read them with `puzzles desk`, publish with `puzzles publish DIR`, and commit curated/."
)
SHOWN_FAULTS = 40


def _run_lines(*runs: "api.Run") -> Iterator[str]:
    for run in runs:
        span = f"{counted(run.days, 'day')}, {run.first} to {run.last}"
        unchanged = "no puzzle replaced" if run.revisions else "nothing changed"
        effects = news(run.added, len(run.changes), run.reworded) or unchanged
        yield f"{run.edition}: {span}, {counted(run.puzzles, 'puzzle')}; {effects}."
        yield from (f"  {change_line(change)}" for change in run.changes[:SHOWN_CHANGES])
        if run.changes[SHOWN_CHANGES:]:
            yield f"  The rest are in curated/{run.edition}/history.jsonl."
        if run.through:
            held = counted(run.held_back, "day")
            yield f"  The packs end on {run.through}, and hold back {held}."


def _ran(run: "api.Run", *lines: str) -> Said:
    ending = [NOTHING_WRITTEN] if run.dry_run else []
    return Said(run, [*_run_lines(run), *lines, *ending], run.warnings)


def _refresh_lines(result: "api.Refresh") -> Iterator[str]:
    if not result.files:
        yield "Its shipped lists and marks are up to date."
        return
    yield f"Newer in this release: {', '.join(path.as_posix() for path in result.files)}."
    yield from (f"Your own row is kept. {row}" for row in result.kept)
    if result.offered:
        yield f"Your edited workflow is kept. The new one is {result.offered.as_posix()}."
    yield from changes_lines(result.changes, result.applied)
    yield from (
        f"The next run will stop. {t}" for texts in result.obstacles.values() for t in texts
    )
    yield NOTHING_WRITTEN if result.dry_run else f"The old files are in {api.shown(result.copy)}."


@command()
def init(
    folder: Folder,
    lang: Langs = None,
    preset: Annotated[
        str, typer.Option(metavar="P", help="The game: ladders, grids or one-a-day.")
    ] = "",
    refresh: Annotated[bool, flag("--refresh", "Bring its shipped files up to date.")] = False,
    dry_run: DryRun = False,
    no_apply: NoApply = False,
) -> Said:
    """Make a workspace from the packaged defaults, or refresh one."""
    if refresh and (lang or preset):
        raise api.InputError("--lang and --preset are for a new workspace, and not for --refresh.")
    if refresh:
        result = api.Workspace(folder).refresh(apply=not no_apply, dry_run=dry_run)
        return Said(result, _refresh_lines(result))
    if dry_run or no_apply:
        raise api.InputError("--dry-run and --no-apply go with --refresh.")
    editions = api.Workspace.init(folder, lang=lang, preset=preset).codes()
    name = f'"{folder}"' if " " in str(folder) else folder
    said = f"Made a workspace in {folder}. Next: puzzles -C {name} run"
    return Said({"folder": folder, "editions": editions}, [said])


@command()
def run(
    workspace: "api.Workspace",
    told: Any,
    start: Start = None,
    days: Days = 365,
    lang: Langs = None,
    through: Through = None,
    dry_run: DryRun = False,
) -> Said:
    """Run every stage that is out of date, keeping what is scheduled."""
    runs = workspace.run(start, days, lang=lang, through=through, dry_run=dry_run, progress=told)
    ending = (
        NOTHING_WRITTEN if dry_run else f"The packs are in {api.shown(workspace.packs)}.\n{NEXT}"
    )
    warnings = (notice for each in runs for notice in each.warnings)
    return Said({each.edition: each for each in runs}, [*_run_lines(*runs), ending], warnings)


def _add_stage(number: int, name: str) -> None:
    """Register a stage as a command, with the flags that it takes."""

    def finish(workspace: "api.Workspace", **asked: Any) -> Said:
        runs = workspace.run_stage(name, **asked)
        if name in ("schedule", "export"):
            lines = _run_lines(*(r if name == "export" else replace(r, through=None) for r in runs))
        else:
            made = ((run.edition, *its) for run in runs for its in run.stages[name].items())
            lines = (f"{code}.{table}: {counted(rows, 'row')}" for code, table, rows in made)
        return Said({r.edition: r for r in runs}, lines, (n for run in runs for n in run.warnings))

    def bare(workspace: "api.Workspace", told: Any, lang: Langs = None) -> Said:
        return finish(workspace, lang=lang, progress=told)

    def dated(
        workspace: "api.Workspace",
        told: Any,
        start: Start = None,
        days: Days = 365,
        lang: Langs = None,
    ) -> Said:
        return finish(workspace, start=start, days=days, lang=lang, progress=told)

    def cut(
        workspace: "api.Workspace", told: Any, lang: Langs = None, through: Through = None
    ) -> Said:
        return finish(workspace, through=through, lang=lang, progress=told)

    takers: dict[str, Any] = {"sample": dated, "schedule": dated, "export": cut}
    command(name, f"Stage {number}: {STAGES[name]}.")(takers.get(name, bare))


for _stage in enumerate(STAGES, 1):
    _add_stage(*_stage)


@command()
def verify(
    workspace: "api.Workspace",
    packs: Annotated[Path | None, typer.Argument(help="A folder of packs [output/packs].")] = None,
) -> Said:
    """Prove that exported packs are fair. In a workspace, against its words and calendar too."""
    with workers() as executor:
        results = workspace.verify(packs, progress=progress_line, executor=executor)
    lines, faults = [], [fault for result in results for fault in result.faults]
    for result in (result for result in results if not result.faults):
        own = result.in_workspace
        basis = "the workspace's words and calendar" if own else "the words that they carry"
        proved = f"{counted(result.puzzles, 'puzzle')} on {counted(result.days, 'day')}"
        undated = f", and {result.practice:,} for practice" if result.practice else ""
        lines.append(f"{result.edition}: {proved} proved{undated}, against {basis}.")
    more = f", the first {SHOWN_FAULTS} shown" if len(faults) > SHOWN_FAULTS else ""
    failure = (
        f"{counted(len(faults), 'fault')}{more}. `puzzles run` rewrites the packs. On a released "
        "day, veto the puzzle and reissue the day."
    )
    return Said(results, [*lines, *faults[:SHOWN_FAULTS]], failure=failure if faults else "")


def _revision_line(result: "api.Run", day: date) -> str:
    if revision := result.revisions.get(day):
        return f"{day} {'would be' if result.dry_run else 'is now'} revision {revision}."
    return f"{day} agrees with today's marks, vetoes and pins, so it stays as it is."


@command()
def reissue(
    edition: "api.Edition",
    why: "api.How",
    told: Any,
    days: Annotated[list[date], day_argument("DATE...")],
) -> Said:
    """Correct a released day. It takes today's marks, vetoes and pins, and a new revision."""
    result = edition.reissue(*days, **(why | {"progress": told}))
    return _ran(result, *(_revision_line(result, day) for day in days))


@command()
def redeal(edition: "api.Edition", why: "api.How", told: Any, first: From, last: To = None) -> Said:
    """Fill unreleased, unpinned slots anew by today's settings, up to TO or the calendar's end."""
    result = edition.redeal(first, last, **(why | {"progress": told}))
    return _ran(result) if result.dry_run else _ran(result, NEXT)


@command()
def practice(
    edition: "api.Edition",
    why: "api.How",
    told: Any,
    count: Annotated[int, typer.Option(metavar="N", help="How many to have in all.")],
) -> Said:
    """Reserve undated puzzles, for an archive or an unlimited mode."""
    result = edition.practice(count, **(why | {"progress": told}))
    has = "would have" if result.dry_run else "has"
    return _ran(result, f"The practice set {has} {counted(result.practice, 'puzzle')}.")


def _going(result: "api.Restart") -> str:
    if not result.days:
        return f"No readable day of the {result.edition} calendar goes, only what is left of any."
    return (
        f"{counted(result.days, 'day')} of the {result.edition} calendar go, {result.first} to "
        f"{result.last}, and their packs. {result.released:,} of them are released."
    )


@command()
def restart(
    edition: "api.Edition",
    why: Any,
    first: Annotated[date | None, day_option("Keep the days before this.", "--from")] = None,
    yes: Annotated[bool, flag("--yes", "Do not ask.")] = False,
) -> Said:
    """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
    if not yes and not why["dry_run"]:
        note(_going(edition.restart(first, dry_run=True)))
        typer.confirm("Give them up?", abort=True, err=True)
    result = edition.restart(first, **why)
    kept = f"A copy is in {api.shown(result.copy)}. Next: `puzzles run`, before you publish."
    return Said(result, [_going(result), NOTHING_WRITTEN if result.dry_run else kept])


def _written(site: "api.Site", what: str) -> Said:
    days = ", ".join(f"{counted(count, 'day')} of {code}" for code, count in site.days.items())
    removed = f" Removed {counted(len(site.removed), 'earlier file')}." if site.removed else ""
    ending = f"{what} in {api.shown(site.folder)}, with {days}.{removed} Commit curated/."
    failure = "\n".join([*site.troubles, "All else is published."]) if site.troubles else ""
    warnings = (notice for run in site.runs for notice in run.warnings)
    return Said(site, [*_run_lines(*site.runs), ending], warnings, failure)


@command()
def site(workspace: "api.Workspace", told: Any, folder: Folder) -> Said:
    """Write the game and its proved packs to a folder, for any static host. It adds no day."""
    return _written(workspace.site(folder, progress=told), "The site is")


@command()
def publish(
    workspace: "api.Workspace",
    told: Any,
    folder: Folder,
    packs_only: Annotated[bool, flag("--packs-only", "Leave the game out.")] = False,
) -> Said:
    """Run, prove, and write all that is sound to a folder to upload. For a scheduled job."""
    written = workspace.publish(folder, packs_only=packs_only, progress=told)
    return _written(written, "The packs are" if packs_only else "The site is")


@command("print")
def print_days(
    edition: "api.Edition",
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The pages to write.")],
    first: MaybeFrom = None,
    last: To = None,
    clues: Clues = False,
    practice: Practice = False,
    svg: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw each puzzle and solution here too.")
    ] = None,
    slot: Slot = "",
    large: Annotated[bool, flag("--large", "Large print: 16 pt or more.")] = False,
) -> None:
    """Lay days out for paper, a day a page, or the practice set as a book."""
    edition.print(
        first, last, out=out, svg=svg, clues=clues, practice=practice, slot=slot, large=large
    )
    size = f"{'8×10' if large else '6×9'} inch pages" if practice else "A4 or Letter"
    drawings = f" The drawings are in {api.shown(svg)}." if svg else ""
    print(f"Open {api.shown(out)} in a browser, and print it on {size}.{drawings}")


@command()
def report(workspace: "api.Workspace", lang: Langs = None) -> None:
    """Write the HTML report to output/report/."""
    print(f"Open {api.shown(workspace.report(lang))} in a browser.")


def _serve(server: "BaseWSGIServer", verb: str) -> None:
    gc.set_threshold(200_000)
    gc.enable()  # Unlike a run, it may last for days.
    with server, suppress(KeyboardInterrupt):
        print(f"{verb} at http://127.0.0.1:{server.port}/ (Ctrl-C stops it)", flush=True)
        server.serve_forever()


@command()
def preview(workspace: "api.Workspace", port: Port = 8765) -> None:
    """Play the packs in a browser, on this computer only."""
    _serve(workspace.preview(port), "Play")


@command()
def desk(workspace: "api.Workspace", port: Port = 8766) -> None:
    """Read, play, replace and approve the coming days in a browser, on this computer only."""
    _serve(workspace.desk(port), "Edit")


@app.command("merge-sheet", hidden=True)
def merge_sheet(base: Path, ours: Path, theirs: Path, name: Path) -> None:
    """Merge three versions of a sheet into ours. Git calls this."""
    if not api.merge_sheet(base, ours, theirs, name):
        raise typer.Exit(1)
