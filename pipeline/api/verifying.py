"""`verify`: each folder of packs, and in a workspace its calendar too."""

from concurrent.futures import Executor
from dataclasses import replace
from datetime import date
from pathlib import Path

from pipeline.api.call import Call, Home
from pipeline.api.results import Verification
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.stages.exporting import files_through
from pipeline.stages.runner import with_clues
from pipeline.stages.work import Progress, Work
from pipeline.verify.packs import Audit, files_in, language_folders, listing_faults
from pipeline.verify.workspace import WorkspaceAudit


def _is_own(call: Call, folder: Path) -> bool:
    folders = call.folders
    is_inside = folders.day_config.is_file() and folder.resolve().parent == folders.packs.resolve()
    return is_inside and folder.name in folders.codes()


def _hold_to_workspace(audit: Audit, work: Work) -> None:
    books, words = work.books, work.table("words")
    if books.log.exported < (books.calendar.last or date.min):
        audit.add_days_after(books.log.exported, files_through(work, date.max))
    WorkspaceAudit(books, audit, words, books.calendar, books.practice, books.pins).check()


def _verified(call: Call, folder: Path) -> Verification:
    audit, is_own = Audit(folder, files_in(folder)), _is_own(call, folder)
    faults = audit.faults
    if is_own:
        try:
            _hold_to_workspace(audit, with_clues(call.work(folder.name)))
        except InputError as error:
            faults.append(str(error))
    elif not audit.days:
        faults.append(f"{shown(folder)}: it holds no day")
    return Verification(
        edition=folder.name,
        days=len(audit.days),
        puzzles=sum(len(day.puzzles()) for day, _ in audit.days.values()),
        practice=len(audit.practice),
        in_workspace=is_own,
        faults=tuple(faults),
    )


def _verified_in(home: Home, folder: Path) -> Verification:
    with home.call() as call:
        return _verified(call, folder)


def verify(
    home: Home, packs: Path, progress: Progress | None = None, executor: Executor | None = None
) -> list[Verification]:
    """Prove each edition's packs. With an executor, all but the first are proved there."""
    folders, home = language_folders(packs), replace(home, today=home.clock()[0])
    apart = {f: executor.submit(_verified_in, home, f) for f in folders[1:]} if executor else {}
    results = []
    for folder in folders:
        if progress:
            progress(folder.name, "verify")
        results.append(apart[folder].result() if folder in apart else _verified_in(home, folder))
    shared = [] if folders == [packs] else listing_faults(packs, folders)
    return [replace(results[0], faults=(*shared, *results[0].faults)), *results[1:]]
