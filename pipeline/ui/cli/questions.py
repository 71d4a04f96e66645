"""The commands that change nothing: they look at the calendar or the words, or solve a puzzle."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    Clues,
    Lang,
    Langs,
    MaybeFrom,
    Practice,
    Said,
    To,
    command,
    day_option,
    flag,
)
from pipeline.ui.cli.process import note
from pipeline.ui.wording import change_line, counted, event_line, skipped_line, warning

SHOWN_EVENTS, SHOWN_CHANGES = 5, 10


def _event_lines(events: "Sequence[api.Event]", most_changes: int | None) -> Iterator[str]:
    for event in events:
        yield f"  {event_line(event)}"
        yield from (f"    {change_line(change)}" for change in event.changes[:most_changes])


def _figure_lines(status: "api.Status") -> Iterator[str]:
    if not status.first:
        yield "  Nothing is scheduled yet. Run `puzzles run`."
        return
    ahead = counted(status.days_ahead, "day")
    yield f"  Scheduled from {status.first} to {status.scheduled_through}, {ahead} ahead."
    reaches = {
        "Released": status.released_through,
        "Exported": status.exported_through,
        "Approved": status.approved_through,
        "Every day is linked": status.linked_through,
    }
    for name, day in reaches.items():
        if day:
            yield f"  {name} through {day}."
    if status.links_left:
        yield f"  The unused links last {counted(status.links_left, 'day')} at most."
    if words := status.unclued:
        yield (
            f"  No clue yet for {counted(len(words), 'scheduled word')}, such as "
            f"{', '.join(words[:3])}: "
            f"`puzzles clue WORD TEXT --lang {status.edition}`."
        )
    yield "  Unused ladders, and words left to plant:"
    for slot, count in status.supply.items():
        yield f"    {slot:<12}{count:>7,}"


def _status_lines(status: "api.Status") -> Iterator[str]:
    """What needs doing, each with its command, and then the figures."""
    yield f"{status.edition}: {'to do' if status.warnings else 'nothing needs doing'}"
    for notice in status.warnings:
        yield f"  ! {warning(notice)}"
        for change in status.waiting[:SHOWN_CHANGES] if notice.code == "behind" else ():
            yield f"    {change.date} {change.slot}: {change.before} waits to go; {change.why}"
    yield from _figure_lines(status)
    yield from _event_lines(status.history[-SHOWN_EVENTS:], SHOWN_CHANGES)
    for skipped in status.skipped:
        yield f"  {skipped_line(skipped)}"


def _status_json(status: "api.Status") -> dict[str, Any]:
    latest = next((event.changes for event in reversed(status.history) if event.changes), ())
    changes = [
        {"day": c.date, "slot": c.slot, "before": str(c.before), "after": str(c.after or "nothing")}
        | {"reason": c.why}
        for c in latest
    ]
    facts = {k: v for k, v in vars(status).items() if k not in ("history", "funnel", "skipped")}
    return {**facts, "changes": changes}


@command()
def status(workspace: "api.Workspace", lang: Langs = None) -> Said:
    """Show what needs doing, how far the calendar reaches, and the supply left."""
    results = workspace.status(lang)
    lines = (line for each in results for line in _status_lines(each))
    return Said({each.edition: _status_json(each) for each in results}, lines)


@command()
def history(workspace: "api.Workspace", lang: Langs = None) -> Said:
    """List every edit, and what each run changed."""
    events = {each.code: each.history() for each in workspace.editions(lang)}
    lines = (line for code in events for line in (f"{code}:", *_event_lines(events[code], None)))
    return Said(events, lines)


@command()
def sheet(
    edition: "api.Edition", first: MaybeFrom = None, last: To = None, practice: Practice = False
) -> None:
    """Print days, or the practice set, as CSV: a row a puzzle."""
    print(edition.sheet(first, last, practice=practice), end="")


@command()
def ladder(solver: "api.Solver", start: str, end: str) -> Said:
    """Solve one ladder."""
    solved = solver.ladder(start, end)
    lines = [f"No way leads from {start} to {end}."]
    if solved.par is not None:
        lines = [f"par {solved.par}: {' → '.join(solved.solution or [start, '…', end])}"]
        lines += [f"Not familiar: {', '.join(solved.unfamiliar)}."] if solved.unfamiliar else []
        if len(solved.solution or ()) != solved.par + 1:
            note("Every way at par takes a hidden word, which is never shown.")
    return Said({"par": solved.par, "solution": solved.solution}, lines)


@command()
def hint(solver: "api.Solver", current: str, end: str) -> Said:
    """Give the next word on the shortest familiar way. The steps remaining count from CURRENT."""
    found = solver.hint(current, end)
    if found.remaining is None:
        said = f"{current} is a dead end: no way that can be shown leads to {end}. Go back a step."
    elif found.next is None:
        said = "You are there."
    else:
        said = (
            f"Try {found.next}. From {current}, {end} is {counted(found.remaining, 'step')} away."
        )
    result = {"next": found.next, "remaining": found.remaining}
    if found.clue:
        return Said(result | {"clue": found.clue}, [f"Clue: {found.clue}", said])
    return Said(result, [said])


def _drawn(solved: "api.SolvedGrid") -> str:
    """The grid with the path's letters in capitals and numbered."""
    order = {cell: step for step, cell in enumerate(solved.cells, 1)}
    return "\n".join(
        "".join(
            f"{letter.upper()}{order[r, c]:<3}" if (r, c) in order else f"{letter:<4}"
            for c, letter in enumerate(row)
        ).rstrip()
        for r, row in enumerate(solved.rows)
    )


@command()
def grid(
    solver: "api.Solver", letters: Annotated[str, typer.Argument(metavar="ROW/ROW/...")]
) -> Said:
    """Solve one grid, chains of words included."""
    solved = solver.grid(letters)
    if solved.needs_hidden_word:
        note("Every win at par takes a hidden word, which is never shown.")
    solution = {"words": solved.words, "cells": solved.cells} if solved.words else None
    spelt = " + ".join(solved.words) or "…"
    verdict = f"par {solved.par}: {spelt}" if solved.par else "No path wins this grid."
    return Said({"par": solved.par, "solution": solution}, [_drawn(solved), verdict])


@command("words")
def list_words(
    solver: "api.Solver",
    tier: Annotated[str, typer.Option(metavar="T", help="Only the words of this tier.")] = "",
    scheduled: Annotated[
        bool, flag("--scheduled", "Those in the calendar, most shown first.")
    ] = False,
) -> Said:
    """List the words with their tiers, sorted."""
    if scheduled and not isinstance(solver, api.Edition):
        raise api.InputError("--scheduled goes with an edition, and not with --words.")
    listed = (
        solver.words(scheduled=scheduled) if isinstance(solver, api.Edition) else solver.words()
    )
    wanted = [api.as_tier(tier)] if tier else list(api.Tier)
    rows = [(w.word, w.tier, w.obscurity) for w in listed if w.tier in wanted]
    result = ({"word": word, "tier": its, "obscurity": score} for word, its, score in rows)
    return Said(result, ["\n".join("{}\t{}\t{}".format(*row) for row in rows)])


def _word_lines(facts: "api.Explanation") -> Iterator[str]:
    if facts.tier:
        rank = f"rank {facts.rank:,}, Zipf {facts.zipf}" if facts.rank else "not seen"
        yield f"{facts.word} is {facts.tier}: {facts.rule}"
        yield f"sources     {facts.sources}\nfrequency   {rank}"
        yield f"lemma       {facts.lemma}\nobscurity   {facts.obscurity}"
        yield f"picture     {facts.picture}\nclue        {facts.clue or 'none'}"
    else:
        yield f"{facts.word} is not a word: {facts.rule}; add it with `puzzles mark`"
    for name, others in facts.neighbours.items():
        yield f"neighbours  {name}: {' '.join(others) or 'none'}"
    if day := facts.day:
        verdict = "taken" if day.is_taken else "not taken"
        yield f"On {day.date} it is {verdict}. {day.remedy}".strip()
        yield from (f"  {slot:<12}{verdict}" for slot, verdict in day.verdicts.items())


def _score_lines(scored: "api.Scored") -> Iterator[str]:
    yield f"{scored.id}  {scored.slot}  {scored.date or ''}".rstrip()
    yield f"par {scored.par}: {' → '.join(scored.solution)}"
    if barred := scored.details.get("barred"):
        yield f"It refuses {', '.join(barred)}."
    if hidden := scored.details.get("barred_hidden"):
        yield f"It refuses {counted(len(hidden), 'hidden word')}."
    yield f"{'term':<16}{'value':>8}{'points':>8}"
    yield from (f"{each.term:<16}{each.value:>8.2f}{each.points:>8.1f}" for each in scored.terms)
    band = f", and {scored.slot} takes {scored.band[0]} to {scored.band[1]}" if scored.band else ""
    yield f"Its difficulty is {scored.difficulty}{band}."
    yield f"Its obscurity is {scored.obscurity}, and its appeal {scored.appeal or 0}."


@command()
def explain(
    workspace: "api.Workspace",
    word: Annotated[str, typer.Argument(metavar="WORD|ID")],
    lang: Lang = None,
    on: Annotated[date | None, day_option("Whether that day takes the word.", "--date")] = None,
) -> Said:
    """Show why a word has its tier, or a puzzle its level."""
    if re.fullmatch(r"(?i)(?=.*\d)[0-9a-f]{12}", word.strip()):
        scored = workspace.explain_puzzle(word, lang=[lang] if lang else None)
        return Said(scored, _score_lines(scored))
    facts = workspace.edition_or_shipped(lang).explain(word, date=on)
    return Said(facts, _word_lines(facts))


def _set_lines(made: "api.Generated") -> Iterator[str]:
    """The puzzles, each with any clues, and then the answers."""
    numbered = list(enumerate(made.printable.exercises, 1))
    for number, puzzle in numbered:
        is_grid, kind = puzzle.picture.is_path, puzzle.slot.replace("ladder-", "level ")
        ends = "" if is_grid else f"{puzzle}, "
        yield f"{number:>2}. {ends}{kind.replace('-', ' ')}, par {puzzle.par}"
        yield from (f"      {' '.join(row)}" for row in puzzle.picture.rows if is_grid)
        clues = (made.printable.clue(puzzle, word) for word in puzzle.to_find)
        yield from (f"      - {clue or '?'}" for clue in clues if made.printable.clues)
    yield "\nAnswers"
    yield from (f"{number:>2}. {' → '.join(puzzle.solution)}" for number, puzzle in numbered)


@command()
def generate(
    workspace: "api.Workspace",
    told: Any,
    ladders: Annotated[int | None, typer.Option(metavar="N", help="How many ladders.")] = None,
    grids: Annotated[int | None, typer.Option(metavar="N", help="How many grids.")] = None,
    level: Annotated[str, typer.Option(metavar="1-2", help="The ladders' levels.")] = "",
    length: Annotated[int | None, typer.Option(metavar="N", help="The ladders' letters.")] = None,
    size: Annotated[str, typer.Option(metavar="5x6", help="The grids' size.")] = "",
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Make each around one of these words.")
    ] = None,
    seed: Annotated[str, typer.Option(metavar="S", help="Repeat an earlier set.")] = "",
    lang: Lang = None,
    clues: Clues = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write .html, .csv or .json.")
    ] = None,
) -> Said:
    """Make undated puzzles. It needs no workspace."""
    asked = {"ladders": ladders, "grids": grids, "level": level, "length": length, "size": size}
    made = workspace.generate(
        **asked, words=words, seed=seed, lang=lang, clues=clues, out=out, progress=told
    )
    for word, why in made.unused.items():
        note(f"Warning: {word} {why}.")
    count = counted(len(made.printable.exercises), "puzzle")
    lines = [f"{api.shown(out)} has {count}."] if out else _set_lines(made)
    return Said(made.pack, chain(lines, [f"\n--seed {made.seed} repeats this set."]))
