"""Bringing a workspace's shipped files up to this release, and keeping what an editor added."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pipeline.api import shipped
from pipeline.api.call import Call
from pipeline.api.job import PROGRAM, program_files
from pipeline.api.planning import plan_edit
from pipeline.api.results import Refresh
from pipeline.calendar.themes import HOLIDAYS
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import DEFAULTS
from pipeline.io.files import Draft, remove_others, shown, write_whole
from pipeline.io.seeds import digest
from pipeline.io.sheets import Row, Sheet
from pipeline.kinds.ladders import links
from pipeline.stages.request import Request
from pipeline.stages.saving import save
from pipeline.words import clues, marks, pictures

# For each shipped sheet: the editor's own that overrules it, its columns, how many leading columns
# identify a row, and how many go into the row's hash.
OWN_SHEETS = dict.fromkeys(marks.SHIPPED_MARKS, (marks.OWN_MARKS, marks.COLUMNS, 1, 2)) | {
    links.SHIPPED_LINKS: (links.OWN_LINKS, links.COLUMNS, 2, 3),
    marks.SHIPPED_CLUES: (marks.OWN_CLUES, clues.COLUMNS, 1, 2),
    marks.PICTURES: (marks.OWN_PICTURES, pictures.COLUMNS, 1, 3),
}
# The fingerprints of the rows that an earlier release shipped, and this one does not.
RETIRED = Path(__file__).with_name("retired-rows.txt")


def row_hash(name: Path, row: Row) -> str:
    """A hash of a row's subject and decision, to recognise a row that some release shipped."""
    _, columns, _, decisive = OWN_SHEETS[name.name]
    return digest(name.as_posix(), *(row[column].lower() for column in columns[:decisive]))[:8]


def rows_of(name: Path, content: bytes, root: Path = Path()) -> list[Row]:
    """The rows of a shipped sheet that has this content."""
    (draft := Draft()).edited[root / name] = content
    return Sheet(root / name, OWN_SHEETS[name.name][1], 2, draft).rows


def _keep_added_rows(edition: EditionConfig, name: Path, newer: bytes) -> Iterator[str]:
    """Move the rows that no release shipped to the editor's own sheet.

    Yields a message for each.
    """
    own_name, columns, naming, _ = OWN_SHEETS[name.name]
    root = edition.folders.root
    known = {
        *RETIRED.read_text("ascii").split(),
        *(row_hash(name, r) for r in rows_of(name, newer)),
    }
    own = edition.sheet(own_name, columns, required=2)

    def about(row: Row) -> frozenset[str]:
        return frozenset(row[column].lower() for column in columns[:naming])

    overruled = set(map(about, own.rows))
    rows = rows_of(name, (root / name).read_bytes(), root)
    added = {about(row): row for row in rows if row_hash(name, row) not in known}
    if moved := [row for subject, row in added.items() if subject not in overruled]:
        own.extend(row.cells for row in moved)
    for row in moved:
        yield f"{row.origin}: {' '.join(sorted(about(row)))} is now in {shown(own.path)}."


def _outdated(root: Path, files: dict[Path, bytes]) -> dict[Path, bytes]:
    return {
        name: content
        for name, content in files.items()
        if not (root / name).exists() or (root / name).read_bytes() != content
    }


def newer_word_data(edition: EditionConfig) -> dict[Path, bytes]:
    """The shipped files that differ from the edition's; none if it uses no shipped word list."""
    root, files = edition.folders.root, shipped.word_data(edition.code)
    # Once a workspace has its holidays, they are the editor's to change.
    files = {n: its for n, its in files.items() if n.name != HOLIDAYS or not (root / n).exists()}
    sources = {edition.raw(source.file) for source in edition.language.sources}
    return _outdated(root, files) if any(root / name in sources for name in files) else {}


def refresh(call: Call, apply: bool) -> Refresh:
    root, copy = call.folders.root, call.folders.output / "replaced" / str(call.today)
    works = [call.work(code, Request(action="refresh")) for code in call.folders.codes()]
    newer, kept = {work: newer_word_data(work.edition) for work in works}, list[str]()
    for work, its in newer.items():
        for name, content in its.items():
            if name.name in OWN_SHEETS and (root / name).exists():
                kept += _keep_added_rows(work.edition, name, content)
        work.request = replace(work.request, subject=" ".join(name.name for name in its))
    files = {name: content for its in newer.values() for name, content in its.items()}
    program = program_files(DEFAULTS) if (root / PROGRAM).is_dir() else {}
    files |= _outdated(root, program)
    call.draft.edited |= {root / name: content for name, content in files.items()}
    changed = {work.edition.code for work, its in newer.items() if its}
    touched = [work for work in works if changed.intersection(work.edition.lineage)]
    plan_edit(call, touched, apply)
    plans = {work.edition.code: work.latest_plan for work in touched}
    if call.store.writes:
        for name in filter(lambda name: (root / name).exists(), files):
            write_whole(copy / name, (root / name).read_bytes())
        save(call.store, touched, edited=touched, applies=apply)
        call.draft.save()
        remove_others(root / PROGRAM, "*.whl", keep=[root / name for name in program])
    return Refresh(
        files=tuple(files),
        kept=tuple(kept),
        applied=(is_applied := apply and call.store.writes),
        changes=tuple(change for plan in plans.values() for change in plan.changes),
        displaces={code: () if is_applied else plan.changes for code, plan in plans.items()},
        obstacles={code: tuple(map(str, plan.troubles)) for code, plan in plans.items()},
        copy=copy,
        dry_run=not call.store.writes,
    )
