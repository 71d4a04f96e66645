"""Saving plans and their packs, in an order that is safe against a kill at any point."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

from pipeline.calendar.days import Calendar
from pipeline.calendar.files import practice_journal, practice_record, save_calendar
from pipeline.calendar.releases import Records
from pipeline.calendar.secret import store_secret
from pipeline.config.edition import published_codes
from pipeline.config.folders import Folders
from pipeline.io.files import write_whole
from pipeline.kinds.base import PACK_FORMAT
from pipeline.publish.packs import Packs, published_journal, root_files, schema_files
from pipeline.publish.schema import DAY_FILES, INDEX, PRACTICE
from pipeline.schedule.planner import Plan
from pipeline.words.lexicon import LEXICON_FILES, compact_json


def commit(plan: Plan, packs: Packs | None) -> None:
    """Write the plan to the records, and its packs to output/packs/."""
    books = plan.books
    books.save_implied()
    store_secret(books.folders, books.secret)
    if plan.calendar is not books.calendar:
        save_calendar(books.folder, plan.calendar)
    if plan.practice != books.practice:
        practice_journal(books.folder).save([practice_record(plan.practice)])
    send_out(books, plan.calendar, packs, plan.key() if plan.is_settled else "")


def send_out(records: Records, calendar: Calendar, packs: Packs | None, settled: str = "") -> None:
    """Record what goes out, and only then write it, so that no day is out that the record lacks."""
    records.record(calendar, packs.sent if packs else None)
    if packs:
        if records.is_publishing:
            lines = {"heading": packs.heading}, {"clues": packs.clues}, {"settled": settled}
            published_journal(records).save(lines)
        write_packs(records.folders, records.code, packs.files)


def is_day_pack(path: Path) -> bool:
    """Whether an export wrote this file, as the pack of the day that names it."""
    head = {"format": PACK_FORMAT, "language": path.parent.name, "date": path.stem}
    return path.read_bytes().startswith(compact_json(head).removesuffix(b"}\n"))


def _exported_days(folder: Path) -> list[Path]:
    try:
        listed = {day["file"] for day in json.loads((folder / INDEX).read_bytes())["days"]}
    except (OSError, ValueError, LookupError, TypeError):
        listed = set()
    return [path for path in folder.glob(DAY_FILES) if path.name in listed or is_day_pack(path)]


def _remove_exported(folder: Path, keep: Collection[str]) -> None:
    """Remove the files that an export wrote, and never a user's own."""

    def others(*globs: str) -> list[Path]:
        paths = (path for glob in globs for path in folder.glob(glob))
        return [path for path in paths if path.relative_to(folder).as_posix() not in keep]

    head = compact_json({"format": PACK_FORMAT, "language": folder.name}).removesuffix(b"}\n")
    hashed = others(LEXICON_FILES, LEXICON_FILES.replace("lexicons", "clues"))
    for path in (
        *(path for path in _exported_days(folder) if path.name not in keep),
        *(path for path in hashed if sha256(path.read_bytes()).hexdigest().startswith(path.stem)),
        *(path for path in others(PRACTICE) if path.read_bytes().startswith(head)),
    ):
        path.unlink()


def write_packs(folders: Folders, code: str, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier export that are not among them."""
    for name, content in files.items():
        write_whole(folders.packs / code / name, content, scratch=folders.output)
    _remove_exported(folders.packs / code, keep=files)
    _write_root_files(folders)


def _write_root_files(folders: Folders) -> None:
    """Write `root_files`, and remove the packs of editions that were deleted or renamed."""
    exported = {index.parent.name for index in folders.packs.glob(f"*/{INDEX}")}
    configured = exported.intersection(published_codes(folders))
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


def withdraw(folders: Folders, code: str, first: date) -> None:
    """Take the packs from this day on out of the index, and then off the disk."""
    going, path = _exported_days(folders.packs / code), folders.packs / code / INDEX
    try:
        index = json.loads(path.read_bytes())
        index["days"] = [listed for listed in index["days"] if listed["date"] < str(first)]
        write_whole(path, compact_json(index), scratch=folders.output)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        path.unlink(missing_ok=True)  # The next run writes a sound one.
    for day in going:
        if day.stem >= str(first):
            day.unlink()
