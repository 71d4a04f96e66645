"""The commands that solve one puzzle or look at words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.app import Json, Lang, app, counted, note, print_json, workspace_of
from pipeline.errors import InputError
from pipeline.grids import plain as grids
from pipeline.ladders import plain as ladders
from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, Word, as_word

if TYPE_CHECKING:
    from pipeline.build.lookup import Listed

LONGEST_WORD = 100  # A longer pattern is slow to compile.
AnyLang = Annotated[str | None, typer.Option("--lang", metavar="L", help="A language's words.")]
File = Annotated[
    Path | None, typer.Option("--words", metavar="FILE", help="A list; all its words are familiar.")
]
Names = Annotated[
    bool, typer.Option("--capitals-are-names", help="Skip the capitalised entries of --words.")
]


def _listed(
    context: typer.Context, lang: str | None, file: Path | None, names: bool, pattern: str
) -> list["Listed"]:
    from pipeline.build.lookup import Listed, Lookup, file_words

    if lang is not None and file is None:
        return list(
            map(Listed._make, Lookup(workspace_of(context).edition(lang)).matching(pattern))
        )
    if lang is None and file is not None:
        found, notes = file_words(file, pattern, names)
        for skipped in notes:
            note(f"{file}: {skipped}")
        return found
    raise InputError("Name the words with either --lang L or --words FILE.")


def _accepted(listed: list["Listed"]) -> dict[Word, Tier]:
    return {word: tier for word, tier, _ in listed if tier != Tier.BLOCKED}


def _ladder_words(start: Word, end: Word, listed: list["Listed"]) -> dict[Word, Tier]:
    if len(start) != len(end):
        raise InputError(f"{start} and {end} differ in length, and a ladder's words do not.")
    tiers = _accepted(listed)
    for word in (start, end):
        if word not in tiers:
            raise InputError(f'"{word}" is not an accepted word.')
    return tiers


def _of_length(word: Word) -> str:
    return f"^.{{{min(len(word), LONGEST_WORD)}}}$"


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
    start, end = as_word(start), as_word(end)
    listed = _listed(context, lang, words, capitals_are_names, _of_length(start))
    tiers = _ladder_words(start, end, listed)
    neighbours = ladders.neighbours_of(tiers)
    par = ladders.distances(neighbours, end).get(start)
    way = ladders.shown_way(neighbours, tiers, start, end, {w.word: w.obscurity for w in listed})
    if par is not None and (way is None or len(way) - 1 > par):
        note("Every way at par takes a hidden word, which is never shown.")
    if as_json:
        print_json({"par": par, "solution": way})
    elif par is None:
        print(f"No way leads from {start} to {end}.")
    else:
        print(f"par {par}: {' → '.join(way or [start, '…', end])}")
        if unfamiliar := [word for word in way or () if tiers[word] not in FAMILIAR_TIERS]:
            print(f"Not familiar: {', '.join(unfamiliar)}.")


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
    """Give the next word of a ladder. The steps remaining count from CURRENT."""
    current, end = as_word(current), as_word(end)
    listed = _listed(context, lang, words, capitals_are_names, _of_length(current))
    tiers = _ladder_words(current, end, listed)
    way = ladders.shown_way(ladders.neighbours_of(tiers), tiers, current, end)
    if as_json:
        print_json({"next": way[1] if way and way[1:] else None, "remaining": way and len(way) - 1})
    elif way is None:
        print(f"{current} is a dead end: no way that can be shown leads to {end}. Go back a step.")
    elif current == end:
        print("You are there.")
    else:
        print(f"Try {way[1]}. From {current}, {end} is {counted(len(way) - 1, 'step')} away.")


def _drawn(rows: list[str], path: grids.Cells) -> str:
    """The grid with the path's letters in capitals and numbered."""
    order = {cell: step for step, cell in enumerate(path, 1)}
    return "\n".join(
        "".join(
            f"{letter.upper()}{order[r, c]:<3}" if (r, c) in order else f"{letter:<4}"
            for c, letter in enumerate(row)
        ).rstrip()
        for r, row in enumerate(rows)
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
    rows = [as_word(row) for row in letters.strip().strip("/").split("/")]
    if len({len(row) for row in rows}) > 1 or not "".join(rows).isalpha():
        raise InputError("A grid is rows of letters, all of one length, such as cat/xox/xxy.")
    if not (3 <= len(rows) <= 8 and 3 <= len(rows[0]) <= 8):
        raise InputError(f"This grid is {len(rows)}x{len(rows[0])}, and each side takes 3 to 8.")
    pattern = f"^[{''.join(sorted(set(''.join(rows))))}]+$"
    listed = _listed(context, lang, words, capitals_are_names, pattern)
    tiers = _accepted(listed)
    found = grids.traces(rows, list(tiers))

    def unfamiliarity(chain: grids.Chain) -> tuple[int, int]:
        used = [tiers[trace.word] for trace in chain]
        return used.count(Tier.HIDDEN), used.count(Tier.ACCEPTED)

    best = grids.Chains(rows, found).best(unfamiliarity)
    par = best and len(grids.path_of(best))
    if best and unfamiliarity(best)[0]:
        note("Every win at par takes a hidden word, which is never shown.")
        showable = [trace for trace in found if tiers[trace.word] not in UNSHOWN_TIERS]
        best = grids.Chains(rows, showable).best(unfamiliarity)
    spelt, path = [trace.word for trace in best or ()], grids.path_of(best or ())
    if as_json:
        print_json({"par": par, "solution": best and {"words": spelt, "cells": path}})
    else:
        print(_drawn(rows, path))
        print(f"par {par}: {' + '.join(spelt) or '…'}" if par else "No path wins this grid.")


@app.command("words")
def list_words(
    context: typer.Context,
    lang: AnyLang = None,
    words: File = None,
    capitals_are_names: Names = False,
    as_json: Json = False,
) -> None:
    """List the words as the pipeline sees them, sorted."""
    listed = _listed(context, lang, words, capitals_are_names, "")
    if as_json:
        print_json([word._asdict() for word in listed])
    else:
        print("\n".join(f"{word}\t{tier}\t{obscurity}" for word, tier, obscurity in listed))


@app.command()
def explain(context: typer.Context, word: str, lang: Lang, as_json: Json = False) -> None:
    """Show a word's tier, and the rule or mark that gave it."""
    from pipeline.build.lookup import Lookup
    from pipeline.words.marks import markable

    edition = workspace_of(context).edition(lang)
    word = markable(edition, word)
    fields = "word, tier, rule, sources, rank, zipf, lemma, obscurity"
    alike = "|".join(f"{word[:i]}.{word[i + 1 :]}" for i in range(len(word)))
    rows = {row[0]: row for row in Lookup(edition).matching(f"^({alike})$", fields)}
    unlisted = word, None, "in no source; add it with `puzzles mark`", *[None] * 5
    facts = dict(zip(fields.split(", "), rows.pop(word, unlisted), strict=True))
    neighbours = {
        name: [other for other, row in rows.items() if row[1] in tiers]
        for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
    }
    if as_json:
        print_json(facts | {"neighbours": neighbours})
        return
    print(f"{word} is {facts['tier'] or 'not a word'}: {facts['rule']}")
    if facts["tier"]:
        rank = f"rank {facts['rank']:,}, Zipf {facts['zipf']}" if facts["rank"] else "not seen"
        print(f"sources     {facts['sources']}\nfrequency   {rank}")
        print(f"lemma       {facts['lemma']}\nobscurity   {facts['obscurity']}")
    for name, others in neighbours.items():
        print(f"neighbours  {name}: {' '.join(others) or 'none'}")
