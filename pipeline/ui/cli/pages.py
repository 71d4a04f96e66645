"""The commands that write or serve pages."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    From,
    Lang,
    Langs,
    To,
    app,
    date_if,
    note,
    warn,
    workspace_of,
)
from pipeline.ui.wording import counted

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


@app.command("print")
def print_days(
    context: typer.Context,
    first: From,
    lang: Lang,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The pages to write.")],
    last: To = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw each puzzle and solution here too.")
    ] = None,
) -> None:
    """Lay days out for paper, a day a page."""
    edition = workspace_of(context).edition(lang)
    edition.print(api.parse_date(first), date_if(last), out=out, svg=svg)
    # Paper cannot be taken back.
    warn(each for each in edition.status().warnings if each.code in ("behind", "unscreened"))
    drawings = f" The drawings are in {api.shown(svg)}." if svg else ""
    print(f"Open {api.shown(out)} in a browser, and print it on A4 or Letter.{drawings}")


@app.command()
def report(context: typer.Context, lang: Langs = None) -> None:
    """Write the HTML report to output/report/."""
    print(f"Open {api.shown(workspace_of(context).report(lang))} in a browser.")


@app.command()
def site(context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write the game and the exported packs to a folder, for any static host."""
    written = workspace_of(context).site(folder)
    for stray in written.strays:
        note(f"Warning: {api.shown(stray)} is no exported day, but anyone could read it there.")
    days = ", ".join(f"{counted(count, 'day')} of {code}" for code, count in written.days.items())
    removed = (
        f" Removed {counted(len(written.removed), 'earlier file')}." if written.removed else ""
    )
    print(f"The site is in {api.shown(written.folder)}, with {days}.{removed}")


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
