"""The commands that write or serve pages."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    Json,
    Lang,
    Langs,
    MaybeFrom,
    Practice,
    To,
    app,
    date_if,
    plain,
    print_json,
    warn,
    workspace_of,
)
from pipeline.ui.cli.building import print_run
from pipeline.ui.cli.progress import progress
from pipeline.ui.wording import counted

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

Folder = Annotated[Path, typer.Argument(metavar="DIR")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


@app.command("print")
def print_days(
    context: typer.Context,
    lang: Lang,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The pages to write.")],
    first: MaybeFrom = None,
    last: To = None,
    clues: Annotated[bool, typer.Option("--clues", help="Give each rung its clue.")] = False,
    practice: Practice = False,
    svg: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw each puzzle and solution here too.")
    ] = None,
) -> None:
    """Lay days out for paper, a day a page, or the practice set as a book."""
    edition = workspace_of(context).edition(lang)
    edition.print(date_if(first), date_if(last), out=out, svg=svg, clues=clues, practice=practice)
    size = "6×9 inch pages" if practice else "A4 or Letter"
    drawings = f" The drawings are in {api.shown(svg)}." if svg else ""
    print(f"Open {api.shown(out)} in a browser, and print it on {size}.{drawings}")


@app.command()
def report(context: typer.Context, lang: Langs = None) -> None:
    """Write the HTML report to output/report/."""
    print(f"Open {api.shown(workspace_of(context).report(lang))} in a browser.")


def _print_site(site: "api.Site", what: str) -> None:
    for run in site.runs:
        print_run(run)
    days = ", ".join(f"{counted(count, 'day')} of {code}" for code, count in site.days.items())
    removed = f" Removed {counted(len(site.removed), 'earlier file')}." if site.removed else ""
    print(f"{what} in {api.shown(site.folder)}, with {days}.{removed} Commit curated/.")


@app.command()
def site(context: typer.Context, folder: Folder) -> None:
    """Write the game and its proved packs to a folder, for any static host. It adds no day."""
    with progress() as told:
        written = workspace_of(context).site(folder, progress=told)
    _print_site(written, "The site is")
    warn(notice for run in written.runs for notice in run.warnings)


@app.command()
def publish(
    context: typer.Context,
    folder: Folder,
    packs_only: Annotated[bool, typer.Option("--packs-only", help="Leave the game out.")] = False,
    as_json: Json = False,
) -> None:
    """Run, prove, and write all that is sound to a folder to upload. For a scheduled job."""
    with progress() as told:
        written = workspace_of(context).publish(folder, packs_only=packs_only, progress=told)
    if as_json:
        print_json(plain(written))
    else:
        _print_site(written, "The packs are" if packs_only else "The site is")
    warn(notice for run in written.runs for notice in run.warnings)
    if written.troubles:
        raise api.PuzzleError("\n".join([*written.troubles, "All else is published."]))


def _serve(server: "BaseWSGIServer", verb: str) -> None:
    with server, suppress(KeyboardInterrupt):
        print(f"{verb} at http://127.0.0.1:{server.port}/ (Ctrl-C stops it)", flush=True)
        server.serve_forever()


@app.command()
def preview(context: typer.Context, port: Port = 8765) -> None:
    """Play the packs in a browser, on this computer only."""
    _serve(workspace_of(context).preview(port), "Play")


@app.command()
def desk(context: typer.Context, port: Port = 8766) -> None:
    """Read, play, replace and approve the coming days in a browser, on this computer only."""
    _serve(workspace_of(context).desk(port), "Edit")
