"""The commands that fill days anew, or give them up."""

from datetime import date
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    NOTHING_WRITTEN,
    DryRun,
    From,
    Json,
    Lang,
    Reason,
    To,
    app,
    date_if,
    edition_of,
    note,
    plain,
    print_json,
    warn,
)
from pipeline.ui.cli.building import NEXT, print_run
from pipeline.ui.cli.progress import progress
from pipeline.ui.wording import counted


def _show_run(result: "api.Run", lines: list[str], as_json: bool) -> None:
    if as_json:
        print_json(plain(result))
    else:
        print_run(result)
        for line in [*lines, NOTHING_WRITTEN] if result.dry_run else lines:
            print(line)
    warn(result.warnings)


def _revision_line(result: "api.Run", day: date) -> str:
    if revision := result.revisions.get(day):
        return f"{day} {'would be' if result.dry_run else 'is now'} revision {revision}."
    return f"{day} agrees with today's marks, vetoes and pins, so it stays as it is."


@app.command()
def reissue(
    context: typer.Context,
    day: Annotated[list[str], typer.Argument(metavar="DATE...")],
    lang: Lang,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Correct a released day. It takes today's marks, vetoes and pins, and a new revision."""
    days = [api.parse_date(typed) for typed in day]
    with progress() as told:
        result = edition_of(context, lang).reissue(
            *days, reason=reason, dry_run=dry_run, progress=told
        )
    lines = [_revision_line(result, when) for when in days]
    _show_run(result, lines, as_json)


@app.command()
def redeal(
    context: typer.Context,
    first: From,
    lang: Lang,
    last: To = None,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Fill unreleased, unpinned slots anew by today's settings, up to TO or the calendar's end."""
    with progress() as told:
        result = edition_of(context, lang).redeal(
            api.parse_date(first), date_if(last), reason=reason, dry_run=dry_run, progress=told
        )
    _show_run(result, [] if dry_run else [NEXT], as_json)


@app.command()
def practice(
    context: typer.Context,
    lang: Lang,
    count: Annotated[int, typer.Option(metavar="N", help="How many to have in all.")],
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Reserve undated puzzles, for an archive or an unlimited mode."""
    with progress() as told:
        result = edition_of(context, lang).practice(
            count, reason=reason, dry_run=dry_run, progress=told
        )
    size = counted(result.practice, "puzzle")
    _show_run(result, [f"The practice set {'would have' if dry_run else 'has'} {size}."], as_json)


def _going(result: "api.Restart") -> str:
    if not result.days:
        return f"No readable day of the {result.edition} calendar goes, only what is left of any."
    return (
        f"{counted(result.days, 'day')} of the {result.edition} calendar go, {result.first} to "
        f"{result.last}, and their packs. {result.released:,} of them are released."
    )


@app.command()
def restart(
    context: typer.Context,
    lang: Lang,
    first: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="Keep the days before this.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
    edition = edition_of(context, lang)
    if not yes and not dry_run:
        note(_going(edition.restart(date_if(first), dry_run=True)))
        typer.confirm("Give them up?", abort=True, err=True)
    result = edition.restart(date_if(first), reason=reason, dry_run=dry_run)
    if as_json:
        print_json(plain(result))
    else:
        kept = f"A copy is in {api.shown(result.copy)}. Next: `puzzles run`, before you publish."
        print(_going(result), NOTHING_WRITTEN if dry_run else kept, sep="\n")
