"""The commands for looking at what is scheduled."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.app import Json, Langs, app, counted, print_json, workspace_of

if TYPE_CHECKING:
    from pipeline.review.overview import Overview

SHOWN_CHANGES = 10


def _print_status(overview: "Overview") -> None:
    calendar, log = overview.calendar, overview.log
    reach = f"{calendar.first} to {calendar.last}, {counted(overview.days_ahead, 'day')} ahead"
    print(f"{overview.edition.code}: {reach if calendar.days else 'nothing is scheduled yet'}")
    for warning in overview.warnings():
        print(f"  ! {warning}")
    if overview.supply:
        print("  Days of supply left, at most (more grids are designed as the calendar grows):")
    for slot, days in overview.supply.items():
        print(f"    {slot:<12}{days:>7,}")
    if log:
        replaced = counted(len(log["changes"]), "puzzle")
        print(f"  On {log['on']}: {counted(log['added'], 'day')} added, {replaced} replaced.")
    for change in log.get("changes", [])[:SHOWN_CHANGES]:
        print("    {day} {slot}: {before} is now {after}; {reason}".format_map(change))
    for skipped in overview.skipped():
        print(f"  {skipped}")


@app.command()
def status(context: typer.Context, lang: Langs = None, as_json: Json = False) -> None:
    """Show the calendar's reach, supply, changes and warnings."""
    from pipeline.review.overview import Overview

    overviews = [Overview(edition) for edition in workspace_of(context).editions(lang)]
    if as_json:
        print_json({
            overview.edition.code: {
                "days_ahead": overview.days_ahead,
                "supply": overview.supply,
                "warnings": list(overview.warnings()),
                "changes": overview.log.get("changes", []),
            }
            for overview in overviews
        })  # fmt: skip
    else:
        for overview in overviews:
            _print_status(overview)


@app.command()
def report(context: typer.Context, lang: Langs = None) -> None:
    """Write the HTML report to output/report/."""
    from pipeline.files import shown
    from pipeline.review.report import write_report

    print(f"Open {shown(write_report(workspace_of(context).editions(lang)))} in a browser.")


@app.command()
def preview(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
) -> None:
    """Play the packs in a browser, on this computer only."""
    from pipeline.review.server import preview_server

    with preview_server(workspace_of(context).packs, port) as server, suppress(KeyboardInterrupt):
        print(f"Play at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)", flush=True)
        server.serve_forever()
