"""The commands that record an editor's decisions."""

from collections.abc import Callable
from typing import Annotated

import typer

from pipeline.cli.app import Lang, Langs, app, workspace_of
from pipeline.errors import InputError
from pipeline.words.tiers import as_tier

Reason = Annotated[str, typer.Option(help="Why, for whoever reads the file later.")]
Id = Annotated[str, typer.Argument(metavar="ID")]
Date = Annotated[str, typer.Argument(metavar="DATE")]
Level = Annotated[int | None, typer.Option(metavar="N", help="The ladder's level.")]
Size = Annotated[str, typer.Option(metavar="NxM", help="The grid's rows and columns.")]


def _edit(context: typer.Context, edit: Callable[[], list[str]]) -> None:
    workspace = workspace_of(context)
    workspace.languages()  # Refuses a folder that is no workspace, before the lock writes to it.
    with workspace.locked():
        print("\n".join(edit()))


@app.command()
def mark(
    context: typer.Context,
    word: str,
    tier: Annotated[str, typer.Argument(help="blocked, hidden, accepted, familiar or featured")],
    lang: Lang,
    reason: Reason = "",
    only: Annotated[bool, typer.Option("--only", help="Leave its inflections alone.")] = False,
    non_word: Annotated[
        bool, typer.Option("--non-word", help="Blocked as no word, so grids may still spell it.")
    ] = False,
) -> None:
    """Give a word a tier. Tells which scheduled puzzles that affects."""
    from pipeline import editing

    edition = workspace_of(context).edition(lang)
    try:
        wanted = as_tier(tier)
    except ValueError as error:
        raise InputError(str(error)) from error
    _edit(
        context,
        lambda: editing.mark(edition, word, wanted, reason, forms=not only, slur=not non_word),
    )


@app.command()
def unmark(context: typer.Context, word: str, lang: Lang, reason: Reason = "") -> None:
    """Take back a mark."""
    from pipeline import editing

    _edit(context, lambda: editing.unmark(workspace_of(context).edition(lang), word))


@app.command()
def veto(context: typer.Context, puzzle: Id, reason: Reason = "", lang: Langs = None) -> None:
    """Replace one scheduled puzzle, and never use it again."""
    from pipeline import editing

    _edit(context, lambda: editing.veto(workspace_of(context).editions(lang), puzzle, reason))


@app.command()
def unveto(context: typer.Context, puzzle: Id, reason: Reason = "", lang: Langs = None) -> None:
    """Take back a veto."""
    from pipeline import editing

    _edit(context, lambda: editing.unveto(workspace_of(context).editions(lang), puzzle))


@app.command()
def pin(
    context: typer.Context,
    day: Date,
    lang: Lang,
    ladder: Annotated[tuple[str, str], typer.Option(metavar="START END")] = ("", ""),
    level: Level = None,
    word: Annotated[str, typer.Option(help="The word to plant.")] = "",
    size: Size = "",
    theme: Annotated[str, typer.Option(help="A text that reaches the pack.")] = "",
    waive: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="A rule of taste to waive; repeatable.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Put a chosen puzzle on a date. Give --ladder and --level, or --word and --size."""
    from pipeline import editing

    cells = {"date": day, "level": "" if level is None else str(level), "start": ladder[0]}
    cells |= {"end": ladder[1], "size": size, "word": word, "theme": theme}
    cells |= {"waive": " ".join(waive or ()), "reason": reason}
    _edit(context, lambda: editing.pin(workspace_of(context).edition(lang), cells))


@app.command()
def unpin(
    context: typer.Context,
    day: Date,
    lang: Lang,
    level: Level = None,
    size: Size = "",
    reason: Reason = "",
) -> None:
    """Take back a date's pins. With --level or --size, only that one."""
    from pipeline import editing
    from pipeline.grids.puzzle import size_slot
    from pipeline.ladders.puzzle import level_slot
    from pipeline.schedule.dates import parse_date

    if level is not None and size:
        raise InputError("Give --level or --size, not both.")
    slot = size_slot(size.lower()) if size else None if level is None else level_slot(level)
    _edit(
        context, lambda: editing.unpin(workspace_of(context).edition(lang), parse_date(day), slot)
    )
