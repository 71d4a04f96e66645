"""Snapshots of an edition's decisions and calendar, to notice a change and to undo one."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pipeline.calendar.approvals import approvals_path
from pipeline.calendar.books import Books
from pipeline.calendar.decisions import own_forms
from pipeline.calendar.file import calendar_path
from pipeline.calendar.history import Event, record_event
from pipeline.calendar.practice import practice_path
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import file_stamp, write_whole
from pipeline.io.seeds import digest
from pipeline.words.marks import mark_files

KEPT = 10
Snapshot = dict[str, bytes]  # By path from the edition's folder in curated/.


def _files(edition: EditionConfig) -> list[Path]:
    """The files in a snapshot. Lexicons are never deleted, so they need no copy."""
    records = practice_path(edition), approvals_path(edition), calendar_path(edition)
    return [*(edition.curated / name for name in own_forms()), *records]


def version_of(edition: EditionConfig) -> str:
    stamps = edition.draft.stamps(
        {*edition.curated.glob("*.csv"), *_files(edition), *mark_files(edition)}
    )
    return digest(edition.language, edition.rules, stamps)[:16]


def _take(edition: EditionConfig) -> Snapshot:
    paths = filter(Path.exists, _files(edition))
    return {path.relative_to(edition.curated).as_posix(): path.read_bytes() for path in paths}


def _put_back(edition: EditionConfig, snapshot: Snapshot) -> None:
    for name, content in snapshot.items():
        write_whole(edition.curated / name, content)
    for path in _files(edition):
        if path.relative_to(edition.curated).as_posix() not in snapshot:
            path.unlink(missing_ok=True)


def _undo_path(edition: EditionConfig, version: str) -> Path:
    return edition.folders.output / "undo" / edition.code / f"{version}.zip"


def _keep_for_undo(edition: EditionConfig, before: Snapshot) -> None:
    """Save the snapshot under the present version, so that any later change disables the undo."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in before.items():
            archive.writestr(name, data)
    path = _undo_path(edition, version_of(edition))
    write_whole(path, content.getvalue(), scratch=edition.folders.output)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
        old.unlink()


def can_undo(edition: EditionConfig) -> bool:
    return _undo_path(edition, version_of(edition)).exists()


@contextmanager
def one_step(edition: EditionConfig, today: date) -> Iterator[None]:
    """Make the block one step for `undo`, and restore the files if it ends in a refusal."""
    before, calendar = _take(edition), file_stamp(calendar_path(edition))
    try:
        yield
    except PuzzleError as error:
        # If the calendar was saved, its packs are out too, and only another run may change them.
        if file_stamp(calendar_path(edition)) == calendar and _take(edition) != before:
            _put_back(edition, before)
            record_event(edition, Event(today, "undo", reason=str(error)))
        raise
    if _take(edition) != before:
        _keep_for_undo(edition, before)


@contextmanager
def undone(edition: EditionConfig, today: date) -> Iterator[None]:
    """Restore the files from before the latest step, and redo it if the block is refused."""
    now = _take(edition)
    try:
        with ZipFile(_undo_path(edition, version_of(edition))) as archive:
            before = {name: archive.read(name) for name in archive.namelist()}
    except (FileNotFoundError, BadZipFile):
        raise InputError(
            "There is nothing to undo: the latest change was made elsewhere."
        ) from None
    _put_back(edition, before)
    try:
        if Books(edition, today, "").calendar.overruled:
            raise PuzzleError("The step changed a day that is now released.")
        yield
    except PuzzleError as error:
        _put_back(edition, now)
        raise InputError(
            "That cannot be undone: it would change a released day, or leave a slot empty."
        ) from error
    record_event(edition, Event(today, "undo"))
