"""The commands that solve one puzzle or look at words."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import Json, Lang, app, edition_of, note, plain, print_json, warn
from pipeline.ui.wording import counted, skipped_line

AnyLang = Annotated[str | None, typer.Option("--lang", metavar="L", help="An edition's words.")]
File = Annotated[
    Path | None, typer.Option("--words", metavar="FILE", help="A list; all its words are familiar.")
]
Names = Annotated[
    bool, typer.Option("--capitals-are-names", help="Skip the capitalised entries of --words.")
]


def _words(context: typer.Context, lang: str | None, file: Path | None, names: bool) -> "api.Words":
    if lang is not None and file is None:
        return edition_of(context, lang)
    if lang is not None or file is None:
        raise api.InputError("Name the words with either --lang L or --words FILE.")
    listed = api.WordFile(file, capitals_are_names=names)
    for skipped in listed.skipped:
        note(skipped_line(skipped))
    warn([api.Notice("affixes", {"source": file})] if listed.unexpanded else [])
    return listed


@app.command()
def ladder(
    context: typer.Context,
    start: str,
    end: str,
    lang: AnyLang = None,
    words: File = None,
    capitals_are_names: Names = False,
    as_json: Json = False,
) -> None:
    """Solve one ladder."""
    solved = _words(context, lang, words, capitals_are_names).ladder(start, end)
    if solved.par is not None and len(solved.solution or ()) != solved.par + 1:
        note("Every way at par takes a hidden word, which is never shown.")
    if as_json:
        print_json({"par": solved.par, "solution": solved.solution})
    elif solved.par is None:
        print(f"No way leads from {start} to {end}.")
    else:
        print(f"par {solved.par}: {' → '.join(solved.solution or [start, '…', end])}")
        if solved.unfamiliar:
            print(f"Not familiar: {', '.join(solved.unfamiliar)}.")


@app.command()
def hint(
    context: typer.Context,
    current: str,
    end: str,
    lang: AnyLang = None,
    words: File = None,
    capitals_are_names: Names = False,
    as_json: Json = False,
) -> None:
    """Give the next word on the shortest familiar way. The steps remaining count from CURRENT."""
    found = _words(context, lang, words, capitals_are_names).hint(current, end)
    if as_json:
        print_json(
            {"next": found.next, "remaining": found.remaining}
            | ({"clue": found.clue} if found.clue else {})
        )
    elif found.remaining is None:
        print(f"{current} is a dead end: no way that can be shown leads to {end}. Go back a step.")
    elif found.next is None:
        print("You are there.")
    else:
        if found.clue:
            print(f"Clue: {found.clue}")
        print(
            f"Try {found.next}. From {current}, {end} is {counted(found.remaining, 'step')} away."
        )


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


@app.command()
def grid(
    context: typer.Context,
    letters: Annotated[str, typer.Argument(metavar="ROW/ROW/...")],
    lang: AnyLang = None,
    words: File = None,
    capitals_are_names: Names = False,
    as_json: Json = False,
) -> None:
    """Solve one grid, chains of words included."""
    solved = _words(context, lang, words, capitals_are_names).grid(letters)
    if solved.needs_hidden_word:
        note("Every win at par takes a hidden word, which is never shown.")
    if as_json:
        solution = {"words": solved.words, "cells": solved.cells} if solved.words else None
        print_json({"par": solved.par, "solution": solution})
    else:
        print(_drawn(solved))
        spelt = " + ".join(solved.words) or "…"
        print(f"par {solved.par}: {spelt}" if solved.par else "No path wins this grid.")


@app.command("words")
def list_words(
    context: typer.Context,
    lang: AnyLang = None,
    words: File = None,
    capitals_are_names: Names = False,
    as_json: Json = False,
) -> None:
    """List the words with their tiers, sorted."""
    listed = _words(context, lang, words, capitals_are_names).words()
    if as_json:
        print_json([{"word": w.word, "tier": w.tier, "obscurity": w.obscurity} for w in listed])
    else:
        print("\n".join(f"{w.word}\t{w.tier}\t{w.obscurity}" for w in listed))


@app.command()
def explain(context: typer.Context, word: str, lang: Lang, as_json: Json = False) -> None:
    """Show a word's tier, and the rule or mark that gave it."""
    facts = edition_of(context, lang).explain(word)
    if as_json:
        print_json(plain(facts))
        return
    if facts.tier:
        rank = f"rank {facts.rank:,}, Zipf {facts.zipf}" if facts.rank else "not seen"
        print(f"{facts.word} is {facts.tier}: {facts.rule}")
        print(f"sources     {facts.sources}\nfrequency   {rank}")
        print(f"lemma       {facts.lemma}\nobscurity   {facts.obscurity}")
        print(f"picture     {facts.picture}\nclue        {facts.clue or 'none'}")
    else:
        print(f"{facts.word} is not a word: {facts.rule}; add it with `puzzles mark`")
    for name, others in facts.neighbours.items():
        print(f"neighbours  {name}: {' '.join(others) or 'none'}")
