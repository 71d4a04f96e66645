"""Writing a folder for a static host, without touching a user's files or exposing a day."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from pipeline.config.folders import Folders
from pipeline.io.errors import InputError
from pipeline.io.files import shown, write_whole
from pipeline.publish.commit import is_day_pack
from pipeline.publish.schema import DAY_FILES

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
