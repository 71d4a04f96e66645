"""The application, and what its commands share."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline import api
from pipeline.ui.cli.help import Grouped
from pipeline.ui.wording import warning

if TYPE_CHECKING:
    from pipeline.ui.workspace import Workspace

app = typer.Typer(
    help="Make dated packs of fair daily word puzzles. Start with `puzzles init DIR`, then `run`.",
    cls=Grouped,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Lang = Annotated[str, typer.Option("--lang", metavar="L", help="An edition's code, such as en.")]
Langs = Annotated[
    list[str] | None, typer.Option("--lang", metavar="L", help="Only this edition; repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")
]
NoApply = Annotated[
    bool, typer.Option("--no-apply", help="Only record it, for the next run to apply.")
]
Reason = Annotated[str, typer.Option(help="Why. It is kept in the history.")]
Date = Annotated[str, typer.Argument(metavar="DATE")]
From = Annotated[str, typer.Argument(metavar="FROM")]
MaybeFrom = Annotated[str | None, typer.Argument(metavar="[FROM]")]
Practice = Annotated[bool, typer.Option("--practice", help="The practice set, in place of days.")]
To = Annotated[str | None, typer.Argument(metavar="[TO]")]
NOTHING_WRITTEN = "This was a dry run, so nothing is written."


@app.callback()
def choose_workspace(
    context: typer.Context,
    root: Annotated[Path, typer.Option("-C", metavar="WORKSPACE", help="The workspace.")] = Path(),
) -> None:
    context.obj = root


def workspace_of(context: typer.Context) -> "Workspace":
    from pipeline.ui.workspace import Workspace

    return Workspace(context.obj)


def edition_of(context: typer.Context, code: str) -> "api.Edition":
    return workspace_of(context).edition(code)


def how(reason: str, dry_run: bool, no_apply: bool) -> "api.How":
    """An editing command's flags as the API's keywords."""
    return {"reason": reason, "dry_run": dry_run, "apply": not no_apply}


def date_if(typed: str | None) -> date | None:
    return None if typed is None else api.parse_date(typed)


def note(text: str) -> None:
    """Progress and errors go to standard error, which leaves standard output to results."""
    sys.stderr.write(f"{api.printable(text)}\n")


def warn(notices: "Iterable[api.Notice]") -> None:
    for notice in notices:
        note(f"Warning: {warning(notice)}")


def plain(value: Any) -> Any:
    """A result as data for JSON. A notice becomes its sentence, and `details` are inlined."""
    if isinstance(value, api.Notice):
        return warning(value)
    if is_dataclass(value):
        record = {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
        return plain(record.pop("details", {}) | record)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, default=str))
