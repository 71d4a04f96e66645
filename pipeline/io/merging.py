"""Sheets in git: merging them three ways as tables, by row and by column name."""

import logging
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pipeline.io.errors import InputError
from pipeline.io.files import Draft, write_whole
from pipeline.io.sheets import Cells, Form, Sheet, is_comment

DRIVER = "merge.sheet.driver"
ATTRIBUTES = "*.jsonl merge=union", "*.csv merge=sheet", "secret merge=union"


def rows_beyond(sheet: Sheet, other: Sheet) -> list[Cells]:
    """The sheet's rows whose decisions the other lacks."""
    known = {other.decision(row.cells) for row in other.rows}
    return [row.cells for row in sheet.rows if sheet.decision(row.cells) not in known]


def _merged_cell(base: str, ours: str, theirs: str) -> str:
    """A cell that decides nothing, such as a reason. Where both sides wrote one, it has both."""
    changed = [cell for cell in dict.fromkeys([ours, theirs]) if cell != base]
    return " / ".join(filter(None, changed)) if changed else base


def _comments(sheet: Sheet) -> list[str]:
    """The comments, less the quotes and padding that a spreadsheet adds."""
    return [line.replace('"', "").rstrip(",; \t") for line in sheet.lines if is_comment(line)]


def merge_into(ours: Sheet, base: Sheet, theirs: Sheet) -> None:
    """Give our sheet what their side has changed since the base: rows, notes and comments."""
    decision = ours.decision
    then, mine, other = (
        {decision(row.cells): row for row in sheet.rows} for sheet in (base, ours, theirs)
    )
    if any(row.problem and key not in then for key, row in other.items()):
        raise InputError("A new row cannot be split into cells.")
    for key in (key for key in mine if key in other):
        notes = [name for name in theirs.header if name and name not in dict(key)]
        old, own, new = then[key].cells if key in then else {}, mine[key], other[key]
        cells = {n: _merged_cell(old.get(n, ""), own[n], new[n]) for n in notes}
        if any(cell != own[name] for name, cell in cells.items()):
            ours.put(cells, ours.deciding([own.cells]))
    said, saying, saying_too = map(_comments, (base, ours, theirs))
    ours.change(ours.deciding(rows_beyond(base, theirs)))
    ours.change(
        new=(row.cells for key, row in other.items() if key not in then and key not in mine),
        comments=(text for text in saying_too if text not in said and text not in saying),
    )


def merge_files(form: Form | None, draft: Draft, base: Path, ours: Path, theirs: Path) -> bool:
    """Write the merge over our file, as git asks of a driver. Returns whether it is clean.

    What cannot be read as a sheet gets git's ordinary merge, whose conflicts are visible.
    """
    with suppress(InputError):
        if form:
            if not draft.read(base).strip():  # Both sides have added the file.
                draft.edited[base] = form.blank
            merge_into(*(Sheet(path, form, draft) for path in (ours, base, theirs)))
            write_whole(ours, draft.edited.get(ours) or ours.read_bytes())
            return True
    labels = "-L", "ours", "-L", "base", "-L", "theirs"
    return subprocess.run(["git", "merge-file", *labels, ours, base, theirs]).returncode == 0


def register_driver(root: Path) -> None:
    """Have git merge sheets by this program, in the repository that holds the folder, if any."""
    if not any((folder / ".git").exists() for folder in (root.absolute() / "x").parents):
        return
    python = shlex.quote(Path(sys.executable).as_posix())
    command, config = f"{python} -m pipeline merge-sheet %O %A %B %P", ["git", "config", "--local"]
    with suppress(OSError, subprocess.CalledProcessError):  # Then git's ordinary merge applies.
        known = subprocess.run([*config, DRIVER], cwd=root, capture_output=True, text=True)
        if known.stdout.strip() != command:
            subprocess.run([*config, DRIVER, command], cwd=root, capture_output=True, check=True)
            logging.getLogger("pipeline").warning(
                f"From now on git merges this clone's sheets row by row ({DRIVER})."
            )
