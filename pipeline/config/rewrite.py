"""Changing one setting in a YAML file, and leaving its comments and layout as they are."""

from collections.abc import Mapping, Sequence
from typing import Any

import yaml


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
