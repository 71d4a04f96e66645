"""The commands for looking at what is scheduled."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    From,
    Json,
    Lang,
    Langs,
    To,
    app,
    date_if,
    edition_of,
    note,
    plain,
    print_json,
    warn,
    workspace_of,
)
from pipeline.ui.wording import change_line, counted, event_line, skipped_line, warning

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
SHOWN_EVENTS, SHOWN_CHANGES = 5, 10


def _print_events(events: "list[api.Event]", most_changes: int | None) -> None:
    for event in events:
        print(f"  {event_line(event)}")
        for change in event.changes[:most_changes]:
            print(f"    {change_line(change)}")


def _print_status(status: "api.Status") -> None:
    reach = (
        f"{status.first} to {status.scheduled_through}, {counted(status.days_ahead, 'day')} ahead"
    )
    released = f", released through {status.released_through}" * bool(status.released_through)
    print(f"{status.edition}: {reach + released if status.first else 'nothing is scheduled yet'}")
    for notice in status.warnings:
        print(f"  ! {warning(notice)}")
    if status.approved_through:
        print(f"  Approved through {status.approved_through}.")
    if status.linked_through or status.links_left:
        linked = f"Every day is linked through {status.linked_through}. " * bool(
            status.linked_through
        )
        print(f"  {linked}The unused links last {counted(status.links_left, 'day')} at most.")
    if status.supply:
        print("  Days of supply left, roughly (more grids are designed as the calendar grows):")
    for slot, days in status.supply.items():
        print(f"    {slot:<12}{days:>7,}")
    _print_events(list(status.history[-SHOWN_EVENTS:]), SHOWN_CHANGES)
    for skipped in status.skipped:
        print(f"  {skipped_line(skipped)}")


def _status_json(status: "api.Status") -> dict[str, Any]:
    latest = next((event.changes for event in reversed(status.history) if event.changes), ())
    changes = [
        {"day": c.date, "slot": c.slot, "before": str(c.before), "after": str(c.after or "nothing")}
        | {"reason": c.why}
        for c in latest
    ]
    facts = {k: v for k, v in vars(status).items() if k not in ("history", "funnel", "skipped")}
    return {**plain(facts), "changes": changes}


@app.command()
def status(context: typer.Context, lang: Langs = None, as_json: Json = False) -> None:
    """Show the calendar's reach, supply, changes and warnings."""
    results = workspace_of(context).status(lang)
    if as_json:
        print_json({each.edition: _status_json(each) for each in results})
    else:
        for each in results:
            _print_status(each)


@app.command()
def history(context: typer.Context, lang: Langs = None, as_json: Json = False) -> None:
    """List every edit, and what each run changed."""
    histories = {each.code: each.history() for each in workspace_of(context).editions(lang)}
    if as_json:
        print_json(plain(histories))
    else:
        for code, events in histories.items():
            print(f"{code}:")
            _print_events(events, None)


@app.command()
def sheet(context: typer.Context, first: From, lang: Lang, last: To = None) -> None:
    """Print days as CSV, a row a puzzle."""
    print(edition_of(context, lang).sheet(api.parse_date(first), date_if(last)), end="")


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
    removed = f" Removed {counted(len(written.removed), 'earlier file')}." * bool(written.removed)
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
