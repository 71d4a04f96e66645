"""The commands that make an editor's decisions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    NOTHING_WRITTEN,
    Date,
    DryRun,
    From,
    Json,
    Lang,
    Langs,
    NoApply,
    Reason,
    To,
    app,
    date_if,
    edition_of,
    how,
    plain,
    print_json,
    workspace_of,
)
from pipeline.ui.cli.building import print_changes
from pipeline.ui.wording import counted, imported_lines, marked_lines, puzzle_line, warning

Id = Annotated[str, typer.Argument(metavar="ID")]
Level = Annotated[int | None, typer.Option(metavar="N", help="The ladder's level.")]
Size = Annotated[str, typer.Option(metavar="NxM", help="The grid's rows and columns.")]
Slot = Annotated[str, typer.Option(metavar="S", help="A slot, such as ladder-3 or grid-5x5.")]
Waive = Annotated[
    list[str] | None, typer.Option(metavar="RULE", help="A rule to waive; repeatable.")
]


def show(edit: "api.Edit", lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        print_json(plain(edit))
        return
    print(*lines, sep="\n")
    print_changes(edit.changes, edit.applied, edit.edition)
    for obstacle in edit.obstacles:
        print(f"The next run will stop. {obstacle}")
    for notice in edit.warnings:
        print(warning(notice))
    if not edit.applied:
        print(NOTHING_WRITTEN if edit.dry_run else "It is on record. `puzzles run` applies it.")


def pinned_lines(edit: "api.Edit") -> Iterator[str]:
    for puzzle in edit.puzzles:
        verb = "Themed" if puzzle.themed else "Pinned"
        yield f"{verb} {puzzle.slot} on {puzzle.date}: {puzzle_line(puzzle)}."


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
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Give a word a tier, and replace the scheduled puzzles that this makes invalid."""
    marked = edition_of(context, lang).mark(
        word, tier, only=only, non_word=non_word, **how(reason, dry_run, no_apply)
    )
    show(marked, marked_lines(marked), as_json)


@app.command()
def unmark(
    context: typer.Context,
    word: str,
    lang: Lang,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Take back a mark."""
    marked = edition_of(context, lang).unmark(word, **how(reason, dry_run, no_apply))
    show(marked, marked_lines(marked), as_json)


@app.command()
def clue(
    context: typer.Context,
    word: str,
    text: Annotated[str, typer.Argument(help='At most 60 characters. "" takes your clue back.')],
    lang: Lang,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Give a word your own clue. It reaches released days too."""
    edit = edition_of(context, lang).clue(word, text, **how(reason, dry_run, no_apply))
    word, _, text = edit.subject.partition(" ")
    show(
        edit,
        [f"The clue for {word} is now: {text}" if text else f"Took back your clue for {word}."],
        as_json,
    )


@app.command()
def veto(
    context: typer.Context,
    puzzle: Id,
    reason: Reason = "",
    lang: Langs = None,
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Replace one scheduled puzzle, and never use it again."""
    edit = workspace_of(context).veto(puzzle, lang=lang, **how(reason, dry_run, no_apply))
    lines = [
        f"Vetoed {each}, {edit.edition} {each.slot} "
        + (f"on {each.date}." if each.date else "of the practice set.")
        for each in edit.puzzles
    ]
    show(edit, lines or [f"{edit.subject} is vetoed already."], as_json)


@app.command()
def unveto(
    context: typer.Context,
    puzzle: Id,
    reason: Reason = "",
    lang: Langs = None,
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Take back a veto."""
    edit = workspace_of(context).unveto(puzzle, lang=lang, **how(reason, dry_run, no_apply))
    show(
        edit,
        [f"{edit.subject} may be scheduled again. A puzzle that has replaced it stays."],
        as_json,
    )


@app.command()
def pin(
    context: typer.Context,
    day: Date,
    lang: Lang,
    puzzle: Annotated[str, typer.Option("--id", metavar="ID", help="One that `find` gave.")] = "",
    ladder: Annotated[tuple[str, str], typer.Option(metavar="START END")] = ("", ""),
    level: Level = None,
    word: Annotated[str, typer.Option(help="The word to plant.")] = "",
    size: Size = "",
    slot: Slot = "",
    theme: Annotated[str, typer.Option(help="A text that reaches the pack.")] = "",
    title: Annotated[str, typer.Option(help="A title for the whole day.")] = "",
    waive: Waive = None,
    bar_shortcuts: Annotated[
        bool, typer.Option("--bar-shortcuts", help="Bar up to five rare words that beat its par.")
    ] = False,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Put a chosen puzzle on a date. Give --id, --ladder and --level, or --word and --size."""
    edit = edition_of(context, lang).pin(
        api.parse_date(day),
        id=puzzle,
        ladder=ladder,
        word=word,
        level=level,
        size=size,
        slot=slot,
        theme=theme,
        title=title,
        waive=waive or (),
        bar_shortcuts=bar_shortcuts,
        **how(reason, dry_run, no_apply),
    )
    show(edit, pinned_lines(edit), as_json)


@app.command()
def unpin(
    context: typer.Context,
    day: Date,
    lang: Lang,
    level: Level = None,
    size: Size = "",
    slot: Slot = "",
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Take back a date's pins. With --level, --size or --slot, only that one."""
    edit = edition_of(context, lang).unpin(
        api.parse_date(day), level=level, size=size, slot=slot, **how(reason, dry_run, no_apply)
    )
    show(edit, [f"Unpinned {edit.subject}."], as_json)


@app.command("import")
def import_archive(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    lang: Lang,
    reason: Reason = "",
    dry_run: DryRun = False,
    no_apply: NoApply = False,
    as_json: Json = False,
) -> None:
    """Record puzzles published before: columns date, start and end, or date and word."""
    edit = edition_of(context, lang).import_(file, **how(reason, dry_run, no_apply))
    show(edit, imported_lines(edit), as_json)


def _show_signed(signed: "api.Signed", as_json: bool) -> None:
    if as_json:
        print_json(plain(signed))
        return
    if days := signed.days:
        print(
            f"{signed.action.capitalize()}d {counted(len(days), 'day')}, {days[0]} to {days[-1]}."
        )
    else:
        print("Those days are approved already, and keep their names.")
    if signed.dry_run:
        print(NOTHING_WRITTEN)


@app.command()
def approve(
    context: typer.Context,
    first: From,
    lang: Lang,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who has read the days.")],
    last: To = None,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Sign days off. A change to a day clears its approval."""
    signed = edition_of(context, lang).approve(
        api.parse_date(first), date_if(last), by=by, reason=reason, dry_run=dry_run
    )
    _show_signed(signed, as_json)


@app.command()
def unapprove(
    context: typer.Context,
    first: From,
    lang: Lang,
    last: To = None,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Take approvals back."""
    signed = edition_of(context, lang).unapprove(
        api.parse_date(first), date_if(last), reason=reason, dry_run=dry_run
    )
    _show_signed(signed, as_json)
