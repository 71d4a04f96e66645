"""The commands that make an editor's decisions."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    NOTHING_WRITTEN,
    Date,
    From,
    Langs,
    Said,
    Slot,
    To,
    command,
    day_argument,
    day_option,
    flag,
)
from pipeline.ui.wording import changes_lines, counted, puzzle_line, warning

Id = Annotated[str, typer.Argument(metavar="ID")]
Level = Annotated[int | None, typer.Option(metavar="N", help="The ladder's level.")]
Size = Annotated[str, typer.Option(metavar="NxM", help="The grid's rows and columns.")]
Waive = Annotated[
    list[str] | None, typer.Option(metavar="RULE", help="A rule to waive; repeatable.")
]
File = Annotated[Path, typer.Argument(metavar="FILE")]
EveryYear = Annotated[bool, flag("--every-year", "On these dates in later years too.")]


def _edited(edit: "api.Edit", *lines: str) -> Said:
    """The command's own lines, and then what every edit says."""
    ending = NOTHING_WRITTEN if edit.dry_run else "It is on record. `puzzles run` applies it."
    effects = [
        *changes_lines(edit.changes, edit.applied, edit.edition),
        *(f"The next run will stop. {obstacle}" for obstacle in edit.obstacles),
        *map(warning, edit.warnings),
    ]
    return Said(edit, [*lines, *effects, *([] if edit.applied else [ending])])


def _pinned_lines(edit: "api.Edit") -> Iterator[str]:
    for puzzle in edit.puzzles:
        verb = "Themed" if puzzle.themed else "Pinned"
        yield f"{verb} {puzzle.slot} on {puzzle.date}: {puzzle_line(puzzle)}."


def _marked_lines(marked: "api.Marked") -> Iterator[str]:
    yield f"{marked.word} is now {marked.tier or 'not a word'}."
    if marked.is_new:
        yield "No source has it, so the mark adds it to the language."
    if marked.forms:
        yield f"With it: {', '.join(f'{form} ({tier})' for form, tier in marked.forms.items())}."
    if marked.spared:
        yield f"Left alone, so mark them too if you mean them: {', '.join(marked.spared)}."


def _imported_lines(imported: "api.Imported") -> Iterator[str]:
    known = f" {imported.known:,} were on record already." if imported.known else ""
    yield f"Imported {counted(imported.added, 'puzzle')}.{known}"
    if ladders := imported.kinds.get("ladders"):
        yield f"Taken as ladders, from the columns start and end: {ladders:,}."
    if grids := imported.kinds.get("grids"):
        yield f"Taken as grid words, from the column word: {grids:,}."
    if grids and not ladders:
        yield "To give ladders, put their ends in two columns named start and end."
    if imported.unused_columns:
        yield f"Columns passed over: {', '.join(imported.unused_columns)}."


@command()
def mark(
    edition: "api.Edition",
    how: "api.How",
    word: str,
    tier: Annotated[str, typer.Argument(help="blocked, hidden, accepted, familiar or featured")],
    only: Annotated[bool, flag("--only", "Leave its inflections alone.")] = False,
    non_word: Annotated[
        bool, flag("--non-word", "Blocked as no word: grids may spell it.")
    ] = False,
) -> Said:
    """Give a word a tier, and replace the scheduled puzzles that this makes invalid."""
    marked = edition.mark(word, tier, only=only, non_word=non_word, **how)
    return _edited(marked, *_marked_lines(marked))


@command()
def unmark(edition: "api.Edition", how: "api.How", word: str) -> Said:
    """Take back a mark."""
    marked = edition.unmark(word, **how)
    return _edited(marked, *_marked_lines(marked))


@command()
def clue(
    edition: "api.Edition",
    how: "api.How",
    word: str,
    text: Annotated[str, typer.Argument(help='At most 60 characters. "" takes your clue back.')],
) -> Said:
    """Give a word your own clue. It reaches released days too."""
    back = f"Took back your clue for {word}."
    said = f"The clue for {word} is now: {text}" if text.strip() else back
    return _edited(edition.clue(word, text, **how), api.printable(said))


@command()
def veto(workspace: "api.Workspace", how: "api.How", puzzle: Id, lang: Langs = None) -> Said:
    """Replace one scheduled puzzle, and never use it again."""
    edit = workspace.veto(puzzle, lang=lang, **how)
    lines = [
        f"Vetoed {each}, {edit.edition} {each.slot} "
        + (f"on {each.date}." if each.date else "of the practice set.")
        for each in edit.puzzles
    ]
    return _edited(edit, *lines or [f"{edit.subject} is vetoed already."])


@command()
def unveto(workspace: "api.Workspace", how: "api.How", puzzle: Id, lang: Langs = None) -> Said:
    """Take back a veto."""
    edit = workspace.unveto(puzzle, lang=lang, **how)
    return _edited(
        edit, f"{edit.subject} may be scheduled again. A puzzle that has replaced it stays."
    )


@command()
def find(
    edition: "api.Edition",
    day: Annotated[date | None, day_option("For this day.", "--date")] = None,
    slot: Slot = "",
    word: Annotated[str, typer.Option(help="An end of a ladder, or a word to plant.")] = "",
    words: Annotated[Path | None, typer.Option(metavar="FILE", help="Any of these words.")] = None,
    linked: Annotated[bool, flag("--linked", "Only linked ladders.")] = False,
    waive: Waive = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many to list.")] = 20,
) -> Said:
    """List puzzles to choose from, best first."""
    found = edition.find(
        day, slot, word=word, words=words, linked=linked, waive=waive or (), limit=limit
    )
    lines = []
    for each in found:
        lines.append(f"{each.id}  {each.slot:<9} {puzzle_line(each)}")
        lines += (f"{'':<24}displaces {o.date} {o.slot} {o}" for o in each.displaces)
    take = f"Take one with `puzzles pin {day or 'DATE'} --lang {edition.code} --id ID`."
    none = "Nothing fits. Try another slot or day, or `--waive featured`; `pin` gives reasons."
    return Said(found, [*lines, take if found else none])


@command()
def pin(
    edition: "api.Edition",
    how: "api.How",
    day: Date,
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
        bool, flag("--bar-shortcuts", "Bar up to five rare words that beat its par.")
    ] = False,
) -> Said:
    """Put a chosen puzzle on a date. Give --id, --ladder and --level, or --word and --size."""
    edit = edition.pin(
        day,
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
        **how,
    )
    return _edited(edit, *_pinned_lines(edit))


@command()
def unpin(
    edition: "api.Edition",
    how: "api.How",
    day: Date,
    level: Level = None,
    size: Size = "",
    slot: Slot = "",
) -> Said:
    """Take back a date's pins. With --level, --size or --slot, only that one."""
    edit = edition.unpin(day, level=level, size=size, slot=slot, **how)
    return _edited(edit, f"Unpinned {edit.subject}.")


@command()
def swap(
    edition: "api.Edition",
    how: "api.How",
    one: Date,
    other: Date,
    slot: Slot = "",
    waive: Waive = None,
) -> Said:
    """Exchange two unreleased days, or one slot of them."""
    edit = edition.swap(one, other, slot=slot, waive=waive or (), **how)
    return _edited(edit, *_pinned_lines(edit))


@command()
def theme(
    edition: "api.Edition",
    how: "api.How",
    first: From,
    last: Annotated[date, day_argument("TO")],
    words: Annotated[Path, typer.Option(metavar="FILE", help="About 30 words for a week.")],
    title: Annotated[str, typer.Option(metavar="TEXT", help="Each day's title.")],
    waive: Waive = None,
    every_year: EveryYear = False,
) -> Said:
    """Give each day a ladder and a grid from a word list, and a title."""
    edit = edition.theme(
        first, last, words=words, title=title, every_year=every_year, waive=waive or (), **how
    )
    lines = [*_pinned_lines(edit), *(f"Not used: {w} {why}." for w, why in edit.unused.items())]
    if edit.unused:
        lines.append("`--waive RULE` sets a rule of taste aside.")
    if edit.spare:
        lines.append(f"Not needed: {', '.join(edit.spare)}.")
    back = f"puzzles untheme {first} {last} --lang {edition.code}"
    return _edited(edit, *lines, f"`{back}{' --every-year' if every_year else ''}` takes it back.")


@command()
def untheme(
    edition: "api.Edition",
    how: "api.How",
    first: From,
    last: To = None,
    every_year: EveryYear = False,
) -> Said:
    """Take a theme back."""
    edit = edition.untheme(first, last, every_year=every_year, **how)
    return _edited(edit, f"Took back the theme of {edit.subject}.")


@command("import")
def import_archive(edition: "api.Edition", how: "api.How", file: File) -> Said:
    """Record puzzles published before: columns date, start and end, or date and word."""
    edit = edition.import_(file, **how)
    return _edited(edit, *_imported_lines(edit))


def _signed(signed: "api.Signed") -> Said:
    said = "Those days are approved already, and keep their names."
    if days := signed.days:
        said = (
            f"{signed.action.capitalize()}d {counted(len(days), 'day')}, {days[0]} to {days[-1]}."
        )
    return Said(signed, [said, NOTHING_WRITTEN] if signed.dry_run else [said])


@command()
def approve(
    edition: "api.Edition",
    why: "api.How",
    first: From,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who has read the days.")],
    last: To = None,
) -> Said:
    """Sign days off. A change to a day clears its approval."""
    return _signed(edition.approve(first, last, by=by, **why))


@command()
def unapprove(edition: "api.Edition", why: "api.How", first: From, last: To = None) -> Said:
    """Take approvals back."""
    return _signed(edition.unapprove(first, last, **why))


def _calibrated_lines(kind: str, found: "api.Calibrated") -> Iterator[str]:
    yield f"{kind}: {counted(found.plays, 'play')} of {counted(len(found.puzzles), 'puzzle')}."
    if found.before is not None:
        yield (
            f"  Rank correlation with players' times: {found.before:.2f} now, and "
            f"{found.after:.2f} with new weights, on puzzles left out of the fit."
        )
    if found.better:
        yield f"  Better: {', '.join(f'{name} {its:g}' for name, its in found.weights.items())}."
    elif found.before is not None:
        yield "  No weights are better than chance would make them."
    if found.needs:
        yield f"  Too few plays to be sure. It needs about {found.needs:,}, over many puzzles."
    if found.misplaced:
        yield "  Most misplaced:"
    for each in found.misplaced:
        yield (
            f"    {each.id}  {each.slot:<9} {' → '.join(each.words)}: scored {each.difficulty}, "
            f"played like {each.as_played} in {counted(each.plays, 'play')}"
        )


@command()
def calibrate(
    edition: "api.Edition",
    why: "api.How",
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Plays, as CSV or JSON Lines.")],
    apply: Annotated[bool, flag("--apply", "Take up better weights.")] = False,
) -> Said:
    """Compare difficulty with how people played, and learn better weights."""
    result = edition.calibrate(file, **(why | {"apply": apply}))
    lines = [
        *_calibrated_lines("ladders", result.ladders),
        *_calibrated_lines("grids", result.grids),
        f"Passed over: {counted(result.unknown, 'row')} with an unknown id, "
        f"{counted(result.impossible, 'impossible row')}, and the time of "
        f"{counted(result.left_open, 'play')} left open.",
    ]
    if result.applied:
        where = f"configs/{edition.code}.yaml"
        lines.append(f"The better weights are in {where}. They govern days filled from now on.")
    elif result.ladders.better or result.grids.better:
        lines.append(
            "Nothing is changed." + ("" if apply else " `--apply` takes up the better weights.")
        )
    elif apply:
        lines.append("Nothing is better, so nothing is changed.")
    return Said(result, lines)
