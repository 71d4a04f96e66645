"""What an earlier export left in the packs' folder, told apart from a user's own files."""

import json
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

from pipeline.config.edition import EditionConfig
from pipeline.publish.schema import FORMAT, PRACTICE
from pipeline.words.lexicon import LEXICON_FILES, compact_json

DAY_FILES = "????-??-??.json"


def indexed_hashes(edition: EditionConfig) -> dict[str, str]:
    """The hash that the index gives each day's file; none if the index is lost or damaged."""
    try:
        index = json.loads((edition.packs / "index.json").read_bytes())
        return {listed["file"]: listed["sha256"] for listed in index["days"]}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def revision_in(edition: EditionConfig, path: Path) -> int | None:
    """The revision of the pack in the file, if it begins as export would have begun it."""
    with suppress(ValueError, LookupError, TypeError):
        head = compact_json({"format": FORMAT, "language": edition.code, "date": path.stem})
        if (content := path.read_bytes()).startswith(head.removesuffix(b"}\n")):
            return int(json.loads(content)["revision"])
    return None


def exported_days(edition: EditionConfig) -> dict[date, Path]:
    listed, days = indexed_hashes(edition), {}
    for path in sorted(edition.packs.glob(DAY_FILES)):
        if path.name in listed or revision_in(edition, path):
            with suppress(ValueError):
                days[date.fromisoformat(path.stem)] = path
    return days


def exported_lexicons(edition: EditionConfig) -> list[Path]:
    paths = edition.packs.glob(LEXICON_FILES)
    return [p for p in paths if sha256(p.read_bytes()).hexdigest().startswith(p.stem)]


def exported_practice(edition: EditionConfig) -> list[Path]:
    head = compact_json({"format": FORMAT, "language": edition.code}).removesuffix(b"}\n")
    return [path for path in edition.packs.glob(PRACTICE) if path.read_bytes().startswith(head)]
