"""`verify`: each folder of packs, and in a workspace its calendar too."""

from pathlib import Path

from pipeline.api.call import Call
from pipeline.api.results import Verification
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.stages.runner import Progress
from pipeline.verify.packs import Audit, language_folders, listing_faults
from pipeline.verify.workspace import WorkspaceAudit


def _is_own(call: Call, folder: Path) -> bool:
    folders = call.folders
    is_inside = folders.day_config.is_file() and folder.resolve().parent == folders.packs.resolve()
    return is_inside and folder.name in folders.codes()


def _verified(call: Call, folder: Path, faults: list[str]) -> Verification:
    audit, is_own = Audit(folder), _is_own(call, folder)
    faults = faults + audit.faults
    if is_own:
        work = call.work(folder.name)
        try:
            faults += WorkspaceAudit(work.books, audit, work.table("words")).faults()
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


def verify(call: Call, packs: Path, progress: Progress | None = None) -> list[Verification]:
    folders, results = language_folders(packs), []
    shared = [] if folders == [packs] else listing_faults(packs, folders)
    for folder in folders:
        if progress:
            progress(folder.name, "verify")
        results.append(_verified(call, folder, shared if folder == folders[0] else []))
    return results
