"""Recognising the files that an export wrote, so that a user's own are never removed."""

import json
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

from pipeline.publish.schema import FORMAT, PRACTICE
from pipeline.words.lexicon import LEXICON_FILES, compact_json

DAY_FILES = "????-??-??.json"


def indexed_hashes(folder: Path) -> dict[str, str]:
    """The hash that the index gives each day's file; none if the index is lost or damaged."""
    try:
        index = json.loads((folder / "index.json").read_bytes())
        return {listed["file"]: listed["sha256"] for listed in index["days"]}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def revision_in(path: Path) -> int | None:
    """The revision of the day's pack in this file; None if export did not write the file."""
    with suppress(ValueError, LookupError, TypeError):
        head = compact_json({"format": FORMAT, "language": path.parent.name, "date": path.stem})
        if (content := path.read_bytes()).startswith(head.removesuffix(b"}\n")):
            return int(json.loads(content)["revision"])
    return None


def exported_days(folder: Path) -> dict[date, Path]:
    listed, days = indexed_hashes(folder), {}
    for path in sorted(folder.glob(DAY_FILES)):
        if path.name in listed or revision_in(path):
            with suppress(ValueError):
                days[date.fromisoformat(path.stem)] = path
    return days


def exported_by_hash(folder: Path) -> list[Path]:
    """The lexicons and the files of clues, each of which is named by its content."""
    paths = *folder.glob(LEXICON_FILES), *folder.glob(LEXICON_FILES.replace("lexicons", "clues"))
    return [p for p in paths if sha256(p.read_bytes()).hexdigest().startswith(p.stem)]


def exported_practice(folder: Path) -> list[Path]:
    head = compact_json({"format": FORMAT, "language": folder.name}).removesuffix(b"}\n")
    return [path for path in folder.glob(PRACTICE) if path.read_bytes().startswith(head)]
