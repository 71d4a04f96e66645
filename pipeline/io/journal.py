"""Journals: files of one JSON object a line, which git can merge."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from pipeline.io.errors import InputError
from pipeline.io.files import at, read_bytes, read_own_text, write_whole

Record = dict[str, Any]
Value = TypeVar("Value")

MERGE_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
DAMAGE = ValueError, LookupError, TypeError, AttributeError  # What parsing a bad record raises.


@cache
def parser_of(kind: Any) -> Callable[[Any], Any]:
    """A function that checks a record, and gives it as any type that pydantic knows."""
    return TypeAdapter(kind).validate_python


class Journal:
    """One file. Both sides of a git conflict count, since each side happened."""

    def __init__(self, path: Path, format: int) -> None:
        self.path, self.format = path, format

    def _damaged(self, number: int) -> InputError:
        said = "this line is damaged. Restore it from git, or delete it."
        return InputError(f"{at(self.path, number)}: {said}")

    def records(self) -> list[Record]:
        """The lines as they are stored, each with its `line` number added."""
        records = []
        text = read_own_text(self.path) if self.path.exists() else ""
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.startswith(("#", *MERGE_MARKERS)):
                try:
                    records.append(record := json.loads(line) | {"line": number})
                    is_newer = record["format"] > self.format
                except DAMAGE as error:
                    raise self._damaged(number) from error
                if is_newer:
                    origin = at(self.path, number)
                    raise InputError(f"{origin}: this format needs a newer release. Upgrade.")
        return records

    def read(
        self,
        parse: Callable[[Record], Value],
        upgrade: Callable[[list[Record]], list[Record]] = list,
    ) -> list[Value]:
        values, record = [], {"line": 1}
        try:
            for record in upgrade(self.records()):
                values.append(parse(record))
        except DAMAGE as error:
            raise self._damaged(record.get("line", 1)) from error
        return values

    def _text(self, records: Iterable[Record]) -> bytes:
        stated = ({"format": self.format} | record for record in records)
        return "".join(
            f"{json.dumps(r, ensure_ascii=False, default=str)}\n" for r in stated
        ).encode()

    def save(self, records: Iterable[Record]) -> None:
        write_whole(self.path, self._text(records))

    def extend(self, records: Iterable[Record], atop: bool = False) -> None:
        """Add the records, unless they are there already, as they may be after a kill."""
        if not (text := self._text(records)):
            return
        earlier = read_bytes(self.path).rstrip() + b"\n" if self.path.exists() else b""
        if not (earlier.startswith(text) if atop else earlier.endswith(text)):
            write_whole(self.path, text + earlier if atop else earlier + text)
