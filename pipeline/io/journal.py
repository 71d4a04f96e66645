"""Journals: files of one JSON object a line, which git can merge."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from pipeline.io.errors import InputError
from pipeline.io.files import at, read_bytes, read_own_text, write_whole

FORMAT = 1
MERGE_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


@cache
def _parser(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def read_journal(path: Path, kind: Any, newest_format: int = FORMAT) -> list[Any]:
    """Each line as a value of this kind, which is any type that pydantic can check.

    Both sides of a git conflict count, since each side happened.
    """
    if not path.exists():
        return []
    values, parser = [], _parser(kind)
    for number, line in enumerate(read_own_text(path).split("\n"), 1):
        if not line.strip() or line.startswith(("#", *MERGE_MARKERS)):
            continue
        try:
            record = json.loads(line)
            if record["format"] > newest_format:
                raise InputError(f"{at(path, number)}: this format needs a newer release. Upgrade.")
            values.append(parser.validate_python(record))
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{at(path, number)}: this line is damaged. Restore it from git, or delete it."
            ) from error
    return values


def journal_text(records: Iterable[dict[str, Any]]) -> bytes:
    lines = (json.dumps({"format": FORMAT} | r, ensure_ascii=False, default=str) for r in records)
    return "".join(f"{line}\n" for line in lines).encode()


def save_journal(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """Replace the file with these records. It stays even if empty, as a deletion can conflict."""
    if (text := journal_text(records)) or path.exists():
        write_whole(path, text)


def extend_journal(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """Append the records, unless the file ends with them already, as it may after a kill."""
    earlier, text = (
        read_bytes(path).rstrip() + b"\n" if path.exists() else b"",
        journal_text(records),
    )
    if not earlier.endswith(text):
        write_whole(path, earlier + text)
