"""The commands for choosing puzzles."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    Date,
    DryRun,
    From,
    Json,
    Lang,
    NoApply,
    Reason,
    To,
    app,
    date_if,
    edition_of,
    how,
    plain,
    print_json,
)
from pipeline.ui.cli.editing import Slot, Waive, pinned_lines, show
from pipeline.ui.wording import puzzle_line

EveryYear = Annotated[bool, typer.Option("--every-year", help="On these dates in later years too.")]


@app.command()
def find(
    context: typer.Context,
    lang: Lang,
    day: Annotated[str | None, typer.Option("--date", metavar="DATE", help="For this day.")] = None,
    slot: Slot = "",
    word: Annotated[str, typer.Option(help="An end of a ladder, or a word to plant.")] = "",
    words: Annotated[Path | None, typer.Option(metavar="FILE", help="Any of these words.")] = None,
    linked: Annotated[bool, typer.Option("--linked", help="Only linked ladders.")] = False,
    waive: Waive = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many to list.")] = 20,
    as_json: Json = False,
) -> None:
    """List puzzles to choose from, best first."""
    when = date_if(day)
    found = edition_of(context, lang).find(
        when, slot, word=word, words=words, linked=linked, waive=waive or (), limit=limit
    )
    if as_json:
        print_json(plain(found))
        return
    for each in found:
        print(f"{each.id}  {each.slot:<9} {puzzle_line(each)}")
        for other in each.displaces:
            print(f"{'':<24}displaces {other.date} {other.slot} {other}")
    if found:
        print(f"Take one with `puzzles pin {when or 'DATE'} --lang {lang} --id ID`.")
    else:
        print("Nothing fits. Try another slot or day, or `--waive featured`; `pin` gives reasons.")


@app.command()
def swap(
    context: typer.Context,
    one: Date,
    other: Date,
    lang: Lang,
    slot: Slot = "",
    waive: Waive = None,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Exchange two unreleased days, or one slot of them."""
    days = api.parse_date(one), api.parse_date(other)
    edit = edition_of(context, lang).swap(
        *days, slot=slot, waive=waive or (), **how(reason, dry_run, no_apply)
    )
    show(edit, pinned_lines(edit), as_json)


@app.command()
def theme(
    context: typer.Context,
    first: From,
    last: Annotated[str, typer.Argument(metavar="TO")],
    lang: Lang,
    words: Annotated[Path, typer.Option(metavar="FILE", help="About 30 words for a week.")],
    title: Annotated[str, typer.Option(metavar="TEXT", help="Each day's title.")],
    waive: Waive = None,
    every_year: EveryYear = False,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Give each day a ladder and a grid from a word list, and a title."""
    days = api.parse_date(first), api.parse_date(last)
    edit = edition_of(context, lang).theme(
        *days,
        words=words,
        title=title,
        every_year=every_year,
        waive=waive or (),
        **how(reason, dry_run, no_apply),
    )
    lines = [*pinned_lines(edit), *(f"Not used: {w} {why}." for w, why in edit.unused.items())]
    if edit.unused:
        lines.append("`--waive RULE` sets a rule of taste aside.")
    if edit.spare:
        lines.append(f"Not needed: {', '.join(edit.spare)}.")
    lines.append(
        f"`puzzles untheme {days[0]} {days[1]} --lang {lang}{' --every-year' * every_year}` "
        "takes it back."
    )
    show(edit, lines, as_json)


@app.command()
def untheme(
    context: typer.Context,
    first: From,
    lang: Lang,
    last: To = None,
    every_year: EveryYear = False,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Take a theme back."""
    edit = edition_of(context, lang).untheme(
        api.parse_date(first),
        date_if(last),
        every_year=every_year,
        **how(reason, dry_run, no_apply),
    )
    show(edit, [f"Took back the theme of {edit.subject}."], as_json)
