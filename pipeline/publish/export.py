"""The calendar as static files."""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.calendar.days import Calendar
from pipeline.calendar.practice import Exercise
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import CLIENT, Folders
from pipeline.io.files import write_whole
from pipeline.kinds import KINDS
from pipeline.kinds.base import Part, Record
from pipeline.publish.credits import credits_of, licence_of
from pipeline.publish.published import exported_days, exported_lexicons, exported_practice
from pipeline.publish.schema import FORMAT, PRACTICE, schemas
from pipeline.words.lexicon import Lexicon, compact_json

if TYPE_CHECKING:
    import polars as pl

JSON_SCHEMA = "https://json-schema.org/draft/2020-12/schema"
GITATTRIBUTES = b"# The index holds each file's hash, so git must not change line ends.\n* -text\n"


def day_bytes(calendar: Calendar, when: date) -> bytes:
    """A day's pack. Released days depend on these bytes, so they must never change."""
    day = calendar.days[when]
    packed: Record = {
        "format": FORMAT,
        "language": calendar.language,
        "date": str(when),
        "number": calendar.number(when),
        "revision": day.revision,
    } | ({"title": day.title} if day.title else {})
    packed |= {kind: [] for kind in KINDS}
    lexicons = calendar.lexicons_of(day)
    for slot, entry in day.entries.items():
        theme = {"theme": entry.theme} if entry.theme else {}
        packed[entry.puzzle.kind].append(entry.puzzle.packed(slot, lexicons) | theme)
    return compact_json(packed)


def practice_files(
    edition: EditionConfig, exercises: Sequence[Exercise], words: "pl.DataFrame"
) -> dict[str, bytes]:
    lengths = {length for _, puzzle in exercises for length in puzzle.lexicon_lengths}
    lexicons = {length: Lexicon.of(words, length) for length in sorted(lengths)}
    packed: Record = {"format": FORMAT, "language": edition.code} | {kind: [] for kind in KINDS}
    for slot, puzzle in exercises:
        packed[puzzle.kind].append(puzzle.packed(slot, lexicons))
    files = {lexicon.file: lexicon.content for lexicon in lexicons.values()}
    return files | {PRACTICE: compact_json(packed)}


@cache
def _schema_bytes(model: type[Part]) -> bytes:
    return compact_json({"$schema": JSON_SCHEMA} | model.model_json_schema())


def schema_files() -> dict[str, bytes]:
    return {f"schema/{name}.schema.json": _schema_bytes(model) for name, model in schemas().items()}


def _index(
    edition: EditionConfig, first_number: int, days: Mapping[date, bytes], practice: bytes | None
) -> Record:
    listed = practice and {"practice": {"file": PRACTICE, "sha256": sha256(practice).hexdigest()}}
    return {
        "format": FORMAT,
        "language": edition.code,
        "name": edition.name,
        "locale": edition.locale,
        "alphabet": edition.language.alphabet,
        "first_number": first_number,
        "licence": licence_of(edition),
        "credits": credits_of(edition),
        "days": [
            {"date": str(when), "file": f"{when}.json", "sha256": sha256(content).hexdigest()}
            for when, content in days.items()
        ],
    } | (listed or {})


def pack_files(
    edition: EditionConfig, calendar: Calendar, through: date | None, practice: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Lexicons, then days, then the index, so that nothing names a file that is not written."""
    days = {when: day_bytes(calendar, when) for when in calendar.days if when <= (through or when)}
    files = {
        lexicon.file: lexicon.content
        for day in map(calendar.days.__getitem__, days)
        for entry in day.entries.values()
        for lexicon in entry.puzzle.lexicons(calendar.lexicons_of(day))
    }
    files |= {f"{when}.json": content for when, content in days.items()}
    index = _index(edition, calendar.first_number, days, practice.get(PRACTICE))
    return {**files, **practice, **schema_files(), "index.json": compact_json(index)}


def write_packs(edition: EditionConfig, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier export that are not among them."""
    earlier: list[Path] = [*exported_days(edition).values(), *exported_lexicons(edition)]
    earlier += exported_practice(edition)
    for name, content in files.items():
        write_whole(edition.packs / name, content, scratch=edition.folders.output)
    for path in earlier:
        if path.relative_to(edition.packs).as_posix() not in files:
            path.unlink()
    write_root_files(edition.folders)


def withdraw(edition: EditionConfig, first: date) -> None:
    """Take the packs from this day on out of the index, and then off the disk."""
    going, path = exported_days(edition), edition.packs / "index.json"
    try:
        index = json.loads(path.read_bytes())
        index["days"] = [listed for listed in index["days"] if listed["date"] < str(first)]
        write_whole(path, compact_json(index), scratch=edition.folders.output)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        path.unlink(missing_ok=True)  # The next run writes a sound one.
    for when, day in going.items():
        if when >= first:
            day.unlink()


def write_root_files(folders: Folders) -> None:
    """The client, and a list of the exported languages, since a static host cannot make one."""
    for path in CLIENT.glob("[!.]*"):
        write_whole(folders.packs / "client" / path.name, path.read_bytes(), scratch=folders.output)
    codes = sorted(index.parent.name for index in folders.packs.glob("*/index.json"))
    content = compact_json({"format": FORMAT, "languages": codes})
    write_whole(folders.packs / "languages.json", content, scratch=folders.output)
    if not (attributes := folders.packs / ".gitattributes").exists():
        write_whole(attributes, GITATTRIBUTES, scratch=folders.output)
