"""The command that learns from play results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.ui.cli.app import DryRun, Json, Lang, Reason, app, edition_of, plain, print_json
from pipeline.ui.wording import counted


def _lines(kind: str, found: "api.Calibrated") -> Iterator[str]:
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


@app.command()
def calibrate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Plays, as CSV or JSON Lines.")],
    lang: Lang,
    apply: Annotated[bool, typer.Option("--apply", help="Take up better weights.")] = False,
    reason: Reason = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Compare difficulty with how people played, and learn better weights."""
    result = edition_of(context, lang).calibrate(file, apply=apply, reason=reason, dry_run=dry_run)
    if as_json:
        print_json(plain(result))
        return
    print(*_lines("ladders", result.ladders), *_lines("grids", result.grids), sep="\n")
    print(
        f"Passed over: {counted(result.unknown, 'row')} with an unknown id, "
        f"{counted(result.impossible, 'impossible row')}, and the time of "
        f"{counted(result.left_open, 'play')} left open."
    )
    if result.applied:
        print(
            f"The better weights are in configs/{lang}.yaml. They govern days filled from now on."
        )
    elif result.ladders.better or result.grids.better:
        print("Nothing is changed." + ("" if apply else " `--apply` takes up the better weights."))
    elif apply:
        print("Nothing is better, so nothing is changed.")
