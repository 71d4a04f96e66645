"""Building a pin from words or from a puzzle's id, and remembering the ids that `find` shows."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from pipeline.calendar.decisions import parse_id
from pipeline.calendar.pins import parse_pin, pin_cells, pin_needs
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import write_whole
from pipeline.io.sheets import Row
from pipeline.kinds import KINDS, kind_of_slot
from pipeline.kinds.base import Kind, Pin, Wish
from pipeline.kinds.grids import GRIDS
from pipeline.kinds.grids.pin import Planting, parse_size_slot
from pipeline.kinds.ladders import LADDERS
from pipeline.kinds.ladders.pin import Ends, parse_ends
from pipeline.stages.runner import with_pools
from pipeline.stages.work import Work

REMEMBERED = 2000


def _path(work: Work) -> Path:
    return work.edition.folders.output / "found" / f"{work.edition.code}.json"


def _remembered(work: Work) -> dict[str, dict[str, str]]:
    """By id, the cells of a pin for each puzzle that `find` has shown."""
    try:
        return dict(json.loads(_path(work).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def remember(work: Work, shown: Iterable[tuple[str, Pin]]) -> None:
    """Save a pin for each id that `find` shows, since some of its puzzles are in no table."""
    new = {id_: pin_cells(replace(pin, day=work.books.clock)) for id_, pin in shown}
    older = [item for item in _remembered(work).items() if item[0] not in new]
    content = json.dumps(dict([*older[-REMEMBERED:], *new.items()])).encode()
    write_whole(_path(work), content, scratch=_path(work).parent)


def _own_pin(work: Work, wanted: str) -> tuple[Kind, Pin]:
    """The kind of the puzzle with this id, and a pin for it. The slot is "" if it fits none."""
    if (cells := _remembered(work).get(wanted, {})).get("date"):
        pin = parse_pin(work.edition, Row(_path(work), range(0), cells))
        return kind_of_slot(pin.slot), replace(pin, origin="")
    for day, name, entry in work.books.calendar.entries():
        if entry.puzzle.id == wanted:
            kind = KINDS[entry.puzzle.kind]
            return kind, Pin(day, name, kind.wish.exactly(entry.puzzle), waived=entry.waived)
    for kind in (kind for kind in KINDS.values() if not kind.is_planted):
        for row in with_pools(work).table(kind.name).filter(id=wanted).rows(named=True):
            wish = kind.wish.exactly(kind.puzzle.from_record(work.edition.code, row))
            return kind, Pin(date.max, next(iter(row["slots"]), ""), wish)
    raise InputError(
        f"No {work.edition.code} puzzle has the id {wanted}. Copy one from `puzzles find`."
    )


def pin_of_id(work: Work, typed: str, day: date, slot: str) -> Pin:
    """The pin of exactly this puzzle, in its own slot unless one is given."""
    kind, pin = _own_pin(work, wanted := parse_id(typed))
    if not (slot := slot or pin.slot):
        raise InputError(f"{wanted} fits no slot as it is. Name one with --slot.")
    if kind_of_slot(slot) != kind:
        raise InputError(f"{wanted} is no {kind_of_slot(slot).noun}, so it cannot fill {slot}.")
    return replace(pin, day=day, slot=slot)


def wish_of(
    edition: EditionConfig, slot: str, ends: Sequence[str], word: str, rows: Sequence[str]
) -> Wish:
    """The wish for a ladder's ends or a planted word, whichever the slot takes."""
    kind = slot and kind_of_slot(slot)
    if kind == LADDERS and any(ends) and not (word or rows):
        return Ends(*parse_ends(edition, *ends))
    if kind == GRIDS and word and not any(ends):
        size, _ = parse_size_slot(slot.partition("-")[2])
        return Planting.of(edition, word, size, "/".join(rows))
    raise InputError(pin_needs())
