"""The application, and what its commands share."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pipeline.workspace import Workspace

app = typer.Typer(
    help="Make dated packs of fair daily word puzzles. Start with `puzzles init DIR`, then `run`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Lang = Annotated[str, typer.Option("--lang", metavar="L", help="A language code, such as en.")]
Langs = Annotated[
    list[str] | None, typer.Option("--lang", metavar="L", help="Only this language; repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.callback()
def choose_workspace(
    context: typer.Context,
    root: Annotated[Path, typer.Option("-C", metavar="WORKSPACE", help="The workspace.")] = Path(),
) -> None:
    context.obj = root


def workspace_of(context: typer.Context) -> "Workspace":
    from pipeline.workspace import Workspace

    return Workspace(context.obj)


def note(text: str) -> None:
    """Progress and errors go to standard error, which leaves standard output to results."""
    sys.stderr.write(f"{text}\n")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
