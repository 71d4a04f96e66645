"""Turning the calendar into packs, and writing them to output/packs/."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from pipeline.calendar.days import Calendar
from pipeline.calendar.practice import Exercise
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import CLIENT, Folders
from pipeline.io.files import write_whole
from pipeline.kinds.base import Record
from pipeline.publish.credits import credits_of, licence_of
from pipeline.publish.exported import exported_by_hash, exported_days, exported_practice
from pipeline.publish.schema import ALWAYS_LISTED, FORMAT, INDEX, PRACTICE, schemas
from pipeline.words.lexicon import NAME_LENGTH, Lexicon, compact_json
from pipeline.words.tiers import Word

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
    packed |= {kind: [] for kind in ALWAYS_LISTED}
    lexicons = calendar.lexicons_of(day)
    for slot, entry in day.entries.items():
        theme = {"theme": entry.theme} if entry.theme else {}
        packed.setdefault(entry.puzzle.kind, []).append(entry.puzzle.packed(slot, lexicons) | theme)
    return compact_json(packed)


def practice_files(
    edition: EditionConfig, exercises: Sequence[Exercise], words: "pl.DataFrame"
) -> dict[str, bytes]:
    lengths = {length for _, puzzle in exercises for length in puzzle.lexicon_lengths}
    lexicons = {length: Lexicon.of(words, length) for length in sorted(lengths)}
    packed: Record = {"format": FORMAT, "language": edition.code} | {
        kind: [] for kind in ALWAYS_LISTED
    }
    for slot, puzzle in exercises:
        packed.setdefault(puzzle.kind, []).append(puzzle.packed(slot, lexicons))
    files = {lexicon.file: lexicon.content for lexicon in lexicons.values()}
    return files | {PRACTICE: compact_json(packed)}


@cache
def _schema_bytes(model: type[BaseModel]) -> bytes:
    return compact_json({"$schema": JSON_SCHEMA} | model.model_json_schema())


def schema_files() -> dict[str, bytes]:
    return {f"schema/{name}.schema.json": _schema_bytes(model) for name, model in schemas().items()}


def heading_of(edition: EditionConfig) -> Record:
    """The index's fields that describe the edition: its name, alphabet, credits and so on."""
    return {
        "name": edition.name,
        "locale": edition.locale,
        "alphabet": edition.language.alphabet,
        "licence": licence_of(edition),
        "credits": credits_of(edition),
    }


def _listed(name: str, content: bytes) -> Record:
    return {"file": name, "sha256": sha256(content).hexdigest()}


def _clue_files(clues: Mapping[Word, str]) -> dict[int, tuple[str, bytes]]:
    """For each word length, the path and content of its clue file.

    A file holds every clued word, scheduled or not, so it gives no answer away.
    """
    files = {}
    for length, words in groupby(sorted(clues, key=lambda word: (len(word), word)), len):
        content = compact_json({word: clues[word] for word in words})
        files[length] = f"clues/{sha256(content).hexdigest()[:NAME_LENGTH]}.json", content
    return files


def pack_files(
    heading: Record,
    calendar: Calendar,
    through: date,
    practice: Mapping[str, bytes],
    clues: Mapping[Word, str],
) -> dict[str, bytes]:
    """An edition's files by path, with the days up to `through`.

    They come in the order in which to write them, so that none names a file that is not there yet.
    """
    days = {when: day_bytes(calendar, when) for when in calendar.days if when <= through}
    files = {
        lexicon.file: lexicon.content
        for day in map(calendar.days.__getitem__, days)
        for entry in day.entries.values()
        for lexicon in entry.puzzle.lexicons(calendar.lexicons_of(day))
    }
    files |= {f"{when}.json": content for when, content in days.items()}
    index = {"format": FORMAT, "language": calendar.language, **heading}
    index["first_number"] = calendar.first_number
    index["days"] = [{"date": str(d)} | _listed(f"{d}.json", pack) for d, pack in days.items()]
    if practice:
        index["practice"] = _listed(PRACTICE, practice[PRACTICE])
    if by_length := _clue_files(clues):
        index["clues"] = {length: path for length, (path, _) in by_length.items()}
    return {
        **files,
        **dict(by_length.values()),
        **practice,
        **schema_files(),
        INDEX: compact_json(index),
    }


def _remove_exported(folder: Path, keep: Collection[str]) -> None:
    ours = [*exported_days(folder).values(), *exported_by_hash(folder), *exported_practice(folder)]
    for path in ours:
        if path.relative_to(folder).as_posix() not in keep:
            path.unlink()


def write_packs(edition: EditionConfig, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier export that are not among them."""
    for name, content in files.items():
        write_whole(edition.packs / name, content, scratch=edition.folders.output)
    _remove_exported(edition.packs, keep=files)
    _write_root_files(edition.folders)


def withdraw(edition: EditionConfig, first: date) -> None:
    """Take the packs from this day on out of the index, and then off the disk."""
    going, path = exported_days(edition.packs), edition.packs / INDEX
    try:
        index = json.loads(path.read_bytes())
        index["days"] = [listed for listed in index["days"] if listed["date"] < str(first)]
        write_whole(path, compact_json(index), scratch=edition.folders.output)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        path.unlink(missing_ok=True)  # The next run writes a sound one.
    for when, day in going.items():
        if when >= first:
            day.unlink()


def root_files(codes: Iterable[str]) -> dict[str, bytes]:
    """The files above the editions' folders: the client, and the list of the editions."""
    client = {f"client/{path.name}": path.read_bytes() for path in sorted(CLIENT.glob("[!.]*"))}
    languages = compact_json({"format": FORMAT, "languages": sorted(codes)})
    return client | {".gitattributes": GITATTRIBUTES, "languages.json": languages}


def _write_root_files(folders: Folders) -> None:
    """Write `root_files`, and remove the packs of editions that were deleted or renamed."""
    exported = {index.parent.name for index in folders.packs.glob(f"*/{INDEX}")}
    configured = exported.intersection(folders.codes())
    for name, content in root_files(configured).items():
        if name != ".gitattributes" or not (folders.packs / name).exists():
            write_whole(folders.packs / name, content, scratch=folders.output)
    for folder in (folders.packs / code for code in exported - configured):
        _remove_exported(folder, keep=())
        for name in (*schema_files(), INDEX):
            (folder / name).unlink(missing_ok=True)
        for emptied in (*folder.glob("*/"), folder):
            with suppress(OSError):  # It holds a user's own files.
                emptied.rmdir()
