"""Writing plans, packs and sites: safe against a kill at any point, and sparing a user's files."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

from pipeline.calendar.books import store_secret
from pipeline.calendar.days import Calendar
from pipeline.calendar.files import practice_journal, practice_record, save_calendar
from pipeline.calendar.releases import Records
from pipeline.config.edition import published_codes
from pipeline.config.folders import Folders
from pipeline.io.errors import InputError
from pipeline.io.files import shown, write_whole
from pipeline.kinds.base import PACK_FORMAT
from pipeline.publish.packs import Packs, published_journal, root_files, schema_files
from pipeline.publish.schema import DAY_FILES, INDEX, PRACTICE
from pipeline.schedule.planner import Plan
from pipeline.words.tiers import LEXICON_FILES, compact_json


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


# Sites: folders for a static host.

RECORD = ".puzzles-site.json"
Written = dict[str, list[str]]  # Each file's hashes: two, if a run was stopped while replacing it.


def _stamp(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends.


def _written_before(folder: Path) -> Written:
    """The files that we wrote there earlier, by the folder's record; none if that is lost."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {
            name: list(stamps)
            for name, stamps in record.items()
            if (folder / name).resolve().is_relative_to(folder.resolve())
        }
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def _refuse_foreign_files(folder: Path, ours: Written) -> None:
    foreign = [
        shown(path)
        for name, stamps in ours.items()
        if (path := folder / name).exists()
        and not (path.is_file() and _stamp(path.read_bytes()) in stamps)
    ]
    if foreign:
        more = f", and {len(foreign) - 3} more" if len(foreign) > 3 else ""
        raise InputError(
            f"The site would replace or remove files that are not as it wrote them: "
            f"{', '.join(foreign[:3])}{more}. Move them away, or name another folder."
        )


def check_site_folder(folders: Folders, folder: Path) -> None:
    """Refuse a path that is a file, or that holds or lies inside the workspace's packs."""
    target, packs = folder.resolve(), folders.packs.resolve()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{shown(folder)} is a file. Name a folder for the site.")
    if target.is_relative_to(packs) or packs.is_relative_to(target):
        raise InputError(
            f"A site in {shown(folder)} would mix with the workspace's own files, which hold the "
            "answers. Name another folder."
        )


def _refuse_stray_days(folder: Path, ours: Written) -> None:
    """Refuse a folder with a day's pack that is not ours, since it could give answers away."""
    for path in sorted(folder.rglob(DAY_FILES)):
        if path.relative_to(folder).as_posix() not in ours and is_day_pack(path):
            raise InputError(
                f"{shown(path)} is a day that is not to be published, and anyone could read it "
                "there. Delete such days, or name another folder."
            )


def _before_or_after(before: Written, files: Mapping[str, bytes]) -> Written:
    """For each file, the hashes that it may have: its old ones, and that of its new content."""
    after = {name: [_stamp(data)] for name, data in files.items()}
    return {name: sorted({*before.get(name, ()), *after.get(name, ())}) for name in before | after}


def refuse_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Refuse a folder in which these files would replace a user's, or lie beside stray days."""
    either = _before_or_after(_written_before(folder), files)
    _refuse_foreign_files(folder, either)
    _refuse_stray_days(folder, either)


def write_site(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write the files, after `refuse_folder` has passed them. Returns the old ones it removed."""
    before, after = _written_before(folder), _before_or_after({}, files)
    either = _before_or_after(before, files)
    write_whole(folder / RECORD, json.dumps(either).encode())
    for name, content in files.items():
        write_whole(folder / name, content, scratch=folder)
    removed = [folder / name for name in before if name not in after and (folder / name).exists()]
    for path in removed:
        path.unlink()
    write_whole(folder / RECORD, json.dumps(after).encode())
    for emptied in sorted({parent for path in removed for parent in path.parents}, reverse=True):
        if folder in emptied.parents and not any(emptied.iterdir()):
            emptied.rmdir()
    return removed
