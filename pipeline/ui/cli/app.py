"""The application, the options that its commands share, and how a result is printed."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import fields, is_dataclass
from datetime import date
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from pipeline import api
from pipeline.ui.cli.help import EXAMPLES, Grouped
from pipeline.ui.cli.process import note, progress
from pipeline.ui.wording import skipped_line, warning

app = typer.Typer(
    help="Make dated packs of fair daily word puzzles. Try `generate`, or `init DIR` and `run`.",
    cls=Grouped,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def day_argument(name: str) -> Any:
    return typer.Argument(metavar=name, parser=api.parse_date)


def day_option(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="DATE", parser=api.parse_date, help=help)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


Lang = Annotated[str | None, typer.Option("--lang", metavar="L", help="An edition, such as en.")]
Langs = Annotated[
    list[str] | None, typer.Option("--lang", metavar="L", help="Only this edition; repeatable.")
]
DryRun = Annotated[bool, flag("--dry-run", "Say what would change, and change nothing.")]
NoApply = Annotated[bool, flag("--no-apply", "Only record it, for the next run to apply.")]
Reason = Annotated[str, typer.Option(help="Why. It is kept in the history.")]
Date = Annotated[date, day_argument("DATE")]
From = Annotated[date, day_argument("FROM")]
MaybeFrom = Annotated[date | None, day_argument("[FROM]")]
To = Annotated[date | None, day_argument("[TO]")]
Slot = Annotated[str, typer.Option(metavar="S", help="A slot, such as ladder-3 or grid-5x5.")]
Practice = Annotated[bool, flag("--practice", "The practice set, in place of days.")]
Clues = Annotated[bool, flag("--clues", "Give each rung its clue.")]
WordFile = Annotated[
    Path | None, typer.Option("--words", metavar="FILE", help="A list; all its words are familiar.")
]
Names = Annotated[bool, flag("--capitals-are-names", "Skip the capitalised entries of --words.")]
NOTHING_WRITTEN = "This was a dry run, so nothing is written."


class Said(NamedTuple):
    """What a command has to say: its result, which `--json` prints, or else the lines."""

    result: object
    lines: Iterable[str]
    warnings: "Iterable[api.Notice]" = ()
    failure: str = ""  # If there is one, the exit code is 1.


def _option(name: str, kind: Any, default: object) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


WHY = _option("reason", Reason, ""), _option("dry_run", DryRun, False)
LANG = _option("lang", Lang, None)
JSON = _option("as_json", Annotated[bool, flag("--json", "Print JSON.")], False)
# A command that has one of these parameters is given its value, and gets its options.
SHARED = {
    "workspace": (),
    "told": (),  # It shows progress.
    "edition": (LANG,),
    "solver": (LANG, _option("words", WordFile, None), _option("capitals_are_names", Names, False)),
    "why": WHY,  # The API's keywords, for a command that always applies.
    "how": (*WHY, _option("no_apply", NoApply, False)),  # Those for an edit.
}


def _solver(root: Path, lang: str | None, file: Path | None, names: bool) -> "api.Solver":
    if file is None:
        return api.Workspace(root).edition_or_shipped(lang)
    if lang is not None:
        raise api.InputError("Name the words with either --lang L or --words FILE.")
    listed = api.WordFile(file, capitals_are_names=names)
    for skipped in listed.skipped:
        note(skipped_line(skipped))
    if listed.unexpanded:
        note(f"Warning: {warning(api.Notice('affixes', {'source': file}))}")
    return listed


def _shared(name: str, root: Path, given: dict[str, Any], stack: ExitStack) -> object:
    """The value of a shared parameter. It takes its options out of those `given`."""
    if name == "told":
        return stack.enter_context(progress())
    if name == "solver":
        return _solver(root, *map(given.pop, ("lang", "words", "capitals_are_names")))
    if name in ("workspace", "edition"):
        workspace = api.Workspace(root)
        return workspace.edition(given.pop("lang")) if name == "edition" else workspace
    applies = {"apply": not given.pop("no_apply")} if name == "how" else {}
    return {"reason": given.pop("reason"), "dry_run": given.pop("dry_run"), **applies}


def command(name: str = "", help: str = "") -> Callable[[Callable[..., Said | None]], None]:
    """Register a command, with the options of its shared parameters, and `--json`."""

    def register(function: Callable[..., Said | None]) -> None:
        declared = signature(function)
        shared = [each for each in declared.parameters if each in SHARED]

        def run(context: typer.Context, as_json: bool = False, **given: Any) -> None:
            with ExitStack() as stack:
                given |= {each: _shared(each, context.obj, given, stack) for each in shared}
                said = function(**given)
            if said:
                _say(said, as_json)

        own = (p for p in declared.parameters.values() if p.name not in SHARED)
        parameters = [
            _option("context", typer.Context, Parameter.empty),
            *(each.replace(kind=Parameter.KEYWORD_ONLY) for each in own),
            *(option for each in shared for option in SHARED[each]),
            *([JSON] if declared.return_annotation is Said else ()),
        ]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        called = name or function.__name__
        # A line that holds only a backspace keeps the next from being wrapped.
        example = f"\b\nExample: puzzles {EXAMPLES[called]}"
        app.command(called, help=help or function.__doc__, epilog=example)(run)

    return register


def _say(said: Said, as_json: bool) -> None:
    for line in [as_json_text(said.result)] if as_json else said.lines:
        print(line)
    for notice in said.warnings:
        note(f"Warning: {warning(notice)}")
    if said.failure:
        raise api.PuzzleError(said.failure)


@app.callback()
def choose_workspace(
    context: typer.Context,
    root: Annotated[Path, typer.Option("-C", metavar="WORKSPACE", help="The workspace.")] = Path(),
) -> None:
    context.obj = root


def plain(value: Any) -> Any:
    """A result as data for JSON. A notice becomes its sentence, and `details` are inlined."""
    if isinstance(value, str | int):  # Most values are, and the tests below are slow.
        return value
    if isinstance(value, api.Notice):
        return warning(value)
    if is_dataclass(value):
        record = {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
        return plain(record.pop("details", {}) | record)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def as_json_text(result: object) -> str:
    """A long result may come as an iterator of plain records."""
    data = list(result) if isinstance(result, Iterator) else plain(result)
    return json.dumps(data, ensure_ascii=False, default=str)
