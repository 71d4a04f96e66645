"""Puzzles by their ids: those that `find` has shown, and all that are scheduled or sampled."""

import json
from collections.abc import Iterable
from pathlib import Path

from pipeline.calendar.decisions import parse_id
from pipeline.io.errors import InputError
from pipeline.io.files import write_whole
from pipeline.kinds import KINDS, kind_of_slot
from pipeline.kinds.base import Pin
from pipeline.stages.work import Work

REMEMBERED = 2000
Cells = dict[str, str]  # Of a row of pins.csv.


def _path(work: Work) -> Path:
    return work.edition.folders.output / "found" / f"{work.edition.code}.json"


def _remembered(work: Work) -> dict[str, Cells]:
    try:
        return dict(json.loads(_path(work).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def remember(work: Work, shown: Iterable[tuple[str, Pin]]) -> None:
    """Some of what `find` shows is made on the spot, and an id alone could not bring it back."""
    new = {
        id_: pin.wish.cells() | {"slot": pin.slot, "waive": " ".join(pin.waived)}
        for id_, pin in shown
    }
    older = [item for item in _remembered(work).items() if item[0] not in new]
    content = json.dumps(dict([*older[-REMEMBERED:], *new.items()])).encode()
    write_whole(_path(work), content, scratch=_path(work).parent)


def _anywhere(work: Work, wanted: str, slot: str) -> Cells | None:
    for _, name, entry in work.books.calendar.entries():
        if entry.puzzle.id == wanted:
            cells = KINDS[entry.puzzle.kind].wish.exactly(entry.puzzle).cells()
            return cells | {"slot": name, "waive": " ".join(entry.waived)}
    for kind in KINDS.values():
        # A link is there in both directions, which may fit different slots.
        if rows := work.table(kind.name).filter(id=wanted).rows(named=True):
            row = max(rows, key=lambda row: slot in row["slots"])
            puzzle = kind.puzzle.from_record(work.edition.code, row)
            return kind.wish.exactly(puzzle).cells() | {"slot": next(iter(row["slots"]), "")}
    return None


def cells_of_id(work: Work, typed: str, slot: str) -> tuple[Cells, str]:
    """The cells that pin exactly this puzzle, and its slot unless one is given."""
    wanted = parse_id(typed)
    if not (cells := _remembered(work).get(wanted) or _anywhere(work, wanted, slot)):
        raise InputError(
            f"No {work.edition.code} puzzle has the id {wanted}. Copy one from `puzzles find`."
        )
    if not (slot := slot or cells["slot"]):
        raise InputError(f"{wanted} fits no slot as it is. Name one with --slot.")
    if not any(map(cells.get, kind_of_slot(slot).wish.columns)):
        raise InputError(f"{wanted} is no {kind_of_slot(slot).noun}, so it cannot fill {slot}.")
    return cells, slot
