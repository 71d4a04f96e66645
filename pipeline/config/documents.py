"""YAML files: reading them into checked models, and changing one setting in place.

Every scalar is read as text, so `no` and `null` stay words.
"""

import reprlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from pipeline.io.errors import InputError, suggest
from pipeline.io.files import MIB, Draft, at, shown
from pipeline.upgrade import is_retired_setting

Model = TypeVar("Model", bound=BaseModel)
Key = tuple[str | int, ...]
MAX_VALUES = 20_000  # Aliases can make a small file endless.


@lru_cache(32)
def _composed(text: str) -> yaml.Node | None:
    """Parse the YAML. It is cached, since every call of the API reads the settings again."""
    node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    return node


class Document:
    """A YAML file's values, and the line of each key."""

    def __init__(self, path: Path, draft: Draft | None = None) -> None:
        self.path = path
        self.lines: dict[Key, int] = {}
        try:
            root = _composed((draft or Draft()).read(path, MIB))
            if not isinstance(root, yaml.MappingNode):
                raise InputError(f'{at(path, 1)}: expected settings, as "key: value" lines.')
            self.values: dict[str, Any] = self._plain(root, ())
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(
                f"{at(path, line)}: {error.problem}. Indent with spaces, and close every "
                "bracket and quote."
            ) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{shown(path)} is not usable YAML: {error}") from error

    def _plain(self, node: yaml.Node, key: Key) -> Any:
        self.lines.setdefault(key, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES:
            raise InputError(f"{shown(self.path)} is over the limit of {MAX_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*key, i)) for i, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        values = {}
        for name_node, value in node.value:
            name, line = name_node.value, name_node.start_mark.line + 1
            if not isinstance(name_node, yaml.ScalarNode):
                raise InputError(f"{at(self.path, line)}: a key must be a plain name.")
            if name in values:
                raise InputError(f'{at(self.path, line)}: "{name}" is set twice. Keep one.')
            self.lines[(*key, name)] = line
            if not is_retired_setting((*key, name)):
                values[name] = self._plain(value, (*key, name))
        return values

    def origin(self, key: Key) -> str:
        """The file and line of the key, or of its nearest parent that the file has."""
        while key not in self.lines:
            key = key[:-1]
        return at(self.path, self.lines[key])


def merged(base: Any, override: Any) -> Any:
    """The base with the override laid over it, key by key. A list is replaced whole."""
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return base | {key: merged(base.get(key), value) for key, value in override.items()}


def _keys_beside(model: Any, key: Sequence[str | int]) -> list[str]:
    """The valid setting names at the same level as this key, to suggest for a misspelling."""
    for part in key[:-1]:
        model = get_args(model)[0] if isinstance(part, int) else model.model_fields[part].annotation
    return list(model.model_fields)


def checked(model: type[Model], values: Any, document: Document, under: Key = ()) -> Model:
    """Validate the values as the model, or raise an error that names the file, line and key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = fault["loc"]
        if fault["type"] == "extra_forbidden":
            problem = f"no such setting. {suggest(str(key[-1]), _keys_beside(model, key))}"
        elif fault["type"] == "value_error":
            problem = fault["msg"].removeprefix("Value error, ")
        elif fault["type"] == "missing":
            problem = "this setting is required. Add it"
        elif fault["type"] == "model_type":
            problem = 'expected "key: value" settings here'
        else:
            problem = (
                f"{fault['msg'].replace('Input', 'the value')}, not {reprlib.repr(fault['input'])}"
            )
        name = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in (*under, *key))
        where = ": ".join(filter(None, [document.origin((*under, *key)), name.lstrip(".")]))
        stop = "" if problem.endswith((".", "?")) else "."
        raise InputError(f"{where}: {problem}{stop}") from error


def _end_of(node: yaml.Node) -> int:
    """Where the node's own text ends. A block's end mark lies past the comments below it."""
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        return _end_of(node.value[-1][1])
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _end_of(node.value[-1])
    return int(node.end_mark.index)


def with_setting(text: str, path: Sequence[str], value: str | Mapping[str, float]) -> str:
    """The text with the key at `path`, added if missing, set to a line of YAML or to numbers."""
    if not isinstance(value, str):
        value = "{" + ", ".join(f"{name}: {number:g}" for name, number in value.items()) + "}"
    root: Any = yaml.compose(text, yaml.BaseLoader)
    node, missing = root, list(path)
    while missing and (found := [its for key, its in node.value if key.value == missing[0]]):
        node, missing = found[0], missing[1:]
    start: int = node.start_mark.index
    if not missing:
        return text[:start] + value + text[_end_of(node) :]
    entry = ": {".join(missing) + f": {value}" + "}" * (len(missing) - 1)
    if not isinstance(node, yaml.MappingNode):  # A key with nothing under it.
        return f"{text[:start]} {{{entry}}}{text[_end_of(node) :]}"
    if node.flow_style:
        return text[: start + 1] + entry + ", " * bool(node.value) + text[start + 1 :]
    indent = " " * node.start_mark.column
    lines = f"\n{indent}".join(f"{'  ' * depth}{key}:" for depth, key in enumerate(missing))
    if node is root:
        return f"{text.rstrip()}\n{indent}{lines} {value}\n"
    return f"{text[:start]}{lines} {value}\n{indent}{text[start:]}"
