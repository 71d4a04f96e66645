"""What earlier releases stored, turned into today's values. No other module knows those formats."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pipeline.io.dates import dates
from pipeline.io.seeds import digest
from pipeline.io.text import one_line

Record = dict[str, Any]
Cells = Mapping[str, str]

# Settings that no longer do anything. A file that has them still opens.
RETIRED_SETTINGS = {("rests", "barred_days_a_week"), ("grids", "designs_per_day")}


def is_retired_setting(key: tuple[str | int, ...]) -> bool:
    return key[-2:] in RETIRED_SETTINGS


# Sheets

REMOVAL_NOTE = re.compile(r'[" ]*# row ([0-9a-f]{8}) was (?:removed|put back) \((\d{1,9})\)')
PIN_COLUMNS = "date", "level", "start", "end", "bar_shortcuts", "size", "word", "rows", "waive"
UNION_OF_SHEETS = "*.csv merge=union"


def without_removed_rows(text: str) -> str:
    """A sheet without the removal notes of release 1.2, and the rows that they name by a hash.

    Their lines are left blank, so that a message names the same line before and after.
    """
    lines = text.split("\n")
    notes = sorted((found[1], int(found[2])) for found in map(REMOVAL_NOTE.match, lines) if found)
    # Of two notes for one row the later counts. An odd one is a removal, and an even one a return.
    gone = {key for key, turn in dict(notes).items() if turn % 2}

    def goes(line: str) -> bool:
        key = digest(line.replace('"', "").rstrip("; \t"))[:8]
        return key in gone or bool(REMOVAL_NOTE.match(line))

    return "\n".join("" if goes(line) else line for line in lines) if notes else text


def themes_among(
    pins: Sequence[Cells], history: Sequence[Record]
) -> list[tuple[Cells, list[Cells]]]:
    """The themes that release 1.1 stored as titled pins: each as a row, with the pins that it was.

    The history shows which pins those are.
    """

    def place(pin: Cells) -> tuple[str, str]:
        level = pin.get("level")
        return pin["date"], f"ladder-{level}" if level else f"grid-{pin.get('size')}"

    owned: dict[tuple[str, str], tuple[int, Cells]] = {}
    for number, event in enumerate(history):
        if event["action"] == "theme":
            first, _, last, title = event["subject"].split(" ", 3)
            named = title, event.get("reason", "")
            alike = (pin for pin in pins if (pin.get("title"), pin.get("reason", "")) == named)
            owned |= {place(pin): (number, pin) for pin in alike if first <= pin["date"] <= last}
        elif event["action"] == "pin":
            day, slot, *_ = event["subject"].split()
            owned.pop((day, slot), None)
    runs: list[tuple[int, date, list[Cells]]] = []  # Each has the days of one event, with no gap.
    for (day, _), (number, pin) in sorted(owned.items(), key=lambda item: (item[1][0], item[0])):
        when = date.fromisoformat(day)
        goes_on = runs and runs[-1][0] == number and (when - runs[-1][1]).days <= 1
        runs.append((number, when, [*(runs.pop()[2] if goes_on else ()), pin]))
    return [(_theme_row(its), its) for _, _, its in runs]


def _theme_row(pins: Sequence[Cells]) -> Cells:
    def text(pin: Cells) -> str:
        cells = {**pin, "waive": pin.get("waive", "").replace(" ", ",")}
        return " ".join(f"{name}={cells[name]}" for name in PIN_COLUMNS if cells.get(name))

    def joined(*names: str) -> str:
        return " ".join(dict.fromkeys(w for p in pins for n in names for w in p.get(n, "").split()))

    return {
        "first": pins[0]["date"],
        "last": pins[-1]["date"],
        "title": pins[0]["title"],
        "words": joined("start", "end", "word"),
        "waive": joined("waive"),
        "reason": pins[0].get("reason", ""),
        "puzzles": " | ".join(map(text, pins)),
    }


# The calendar


class CalendarLines:
    """Turns the lines of a calendar of format 1 or 2 into today's, and passes later ones on.

    Those have a line for each puzzle. A `from` line gives the terms of the days below it, a `day`
    line says how many puzzles follow, and the last line counts the `from` lines.
    """

    def __init__(self, text: str) -> None:
        self.is_older = bool(re.search(r'(?m)^\{"format": [12],', text))
        self.days: list[Record] = []
        self.header: Record = {}
        self.terms: list[Record] = []
        self.owed, self.has_ended = 0, False

    def _take_puzzle(self, record: Record) -> Record:
        day = self.days[-1]
        is_twice = any(other["slot"] == record["slot"] for other in day["puzzles"])
        if record["date"] != day["day"] or not self.owed or is_twice:
            raise ValueError(
                f"{record['slot']} of {record['date']} is out of place, or comes twice"
            )
        day["puzzles"].append(record)
        self.owed -= 1
        return {"done": record["date"]}

    def take(self, record: Record) -> Record:
        """The line as today's format has it. A bad one raises ValueError with the reason."""
        if not self.is_older:
            return record
        if not self.header:
            self.header = record
            return record
        if self.has_ended:
            raise ValueError("a line comes after the last one")
        if "slot" in record:
            return self._take_puzzle(record)
        if self.owed:
            raise ValueError(f"a puzzle of {self.days[-1]['day']} is missing")
        if "last" in record:
            if (record["last"], record["from_lines"]) != (self.days[-1]["day"], len(self.terms)):
                raise ValueError("the last line does not agree with those above it")
            self.has_ended = True
            return {"end": True}
        expected = str(date.fromisoformat(self.header["first"]) + timedelta(len(self.days)))
        if (stated := record.get("day") or record["from"]) != expected:
            raise ValueError(f"expected {expected} here, not {stated}")
        if "from" in record:
            self.terms.append(record)
            return {"done": stated}
        if not self.terms:
            raise ValueError("the line that names the lexicons is missing")
        number = self.header.get("first_number", 1) + len(self.days)
        self.days.append(record | {"number": number, "puzzles": [], "terms": self.terms[-1]})
        self.owed = record["puzzles"]
        return self.days[-1]


def days_frozen_ahead(calendar_format: int) -> int:
    """How far ahead the clock alone freezes days. Release 1.0 recorded no releases."""
    return 2 if calendar_format == 1 else 1


def unrecorded_exports(
    calendar_format: int, last: str, history: Sequence[Record], packed: Sequence[str]
) -> list[date]:
    """How far releases before 1.2 have exported: every day, and then up to any cut-off.

    `packed` has the days in the packs, where there is no record of releases to go by.
    """
    if calendar_format > 2:
        return []
    cuts = [event.get("subject") or last for event in history if event["action"] == "cut-off"]
    cut_off = cuts[-1] if cuts else max(packed, default=last)
    return [date.fromisoformat(last), date.fromisoformat(min(last, cut_off))]


# Journals


def release_lines(records: list[Record]) -> list[Record]:
    """Format 2 did not say which exports were published, but dated their days alike."""
    published = {record["on"] for record in records if record.get("is_published")}
    older = (record for record in records if record["format"] < 3 and "through" in record)
    for export in older:
        export["is_published"] = export["on"] in published
    return [record for record in records if "heading" not in record]


def last_heading(records: list[Record]) -> Record:
    """Format 2 kept the heading of the published index among the releases."""
    return next((record["heading"] for record in reversed(records) if "heading" in record), {})


def practice_sets(records: list[Record]) -> list[Record]:
    """Format 1 had a line for each puzzle."""
    return [record for record in records if record["format"] > 1] or [{"puzzles": records}]


def _decision_in(event: Record) -> Record:
    """An event's decision, as far as the subject of format 1 tells it."""
    cells: Cells
    match event["action"], *event.get("subject", "").split(" ", 3):
        case "veto", id:
            sheet, cells = "vetoes.csv", {"id": id}
        case "mark", word, tier:
            sheet, cells = "words.csv", {"word": word, "tier": tier}
        case "clue", word, _, *_:
            sheet, cells = "my-clues.csv", {"word": word, "clue": event["subject"][len(word) + 1 :]}
        case "pin", day, slot, *rest:
            words, label = " ".join(rest).split(" → "), slot.partition("-")[2]
            names = ("level", "start", "end") if words[1:] else ("size", "word")
            wish = dict(zip(names, [label, *words], strict=True))
            sheet, cells = "pins.csv", {"date": day, **wish}
        case "theme", first, _, last, title:
            sheet, cells = "themes.csv", {"first": first, "last": last, "title": title}
        case "approve", first, _, last, by:
            days = dates(date.fromisoformat(first), date.fromisoformat(last))
            signed = {"by": by.removeprefix("by "), "on": event["on"], "content": ""}
            return {"signed": [{"day": day, **signed} for day in days]}
        case _:
            return {}
    return {"sheets": [{"name": sheet, "added": [cells]}]}


def history_line(event: Record, edition: str) -> Record:
    """Format 1 has only the text that it showed, as it was typed, control characters and all."""
    if event["format"] > 1:
        return event
    changes = [
        change
        | {"edition": edition, "why": one_line(change["why"])}
        | {
            side: mention | {"words": mention["name"].split(" → ")}
            for side in ("before", "after")
            if (mention := change[side])
        }
        for change in event.get("changes", ())
    ]
    texts = {name: one_line(event.get(name, "")) for name in ("subject", "reason")}
    return event | texts | {"changes": changes, "decision": _decision_in(event | texts)}


# Shipped files

# The hashes of the rows that releases up to 1.2 shipped, which kept no record in a workspace.
SHIPPED_ROWS = Path(__file__).with_name("shipped-before.txt")
HASHED_COLUMNS = {
    "familiarity.csv": ("word", "tier"),
    "offensive.csv": ("word", "tier"),
    "links.csv": ("start", "end", "link"),
    "clues.csv": ("word", "clue"),
    "pictures.csv": ("word", "picture", "scenes"),
}
SHIPPED_WORKFLOW = "c1930921d13a07c5d94071054fd5450db5056dcea4b1f7f9a8d598bc5633830c"


@cache
def _shipped_rows() -> set[str]:
    return set(SHIPPED_ROWS.read_text("ascii").split())


def row_hash(name: Path, cells: Cells) -> str:
    decided = (cells.get(column, "").lower() for column in HASHED_COLUMNS.get(name.name, ()))
    return digest(name.as_posix(), *decided)[:8]


def was_shipped(name: Path, cells: Cells) -> bool:
    """Whether an early release had this row in the sheet with this path from the root."""
    return row_hash(name, cells) in _shipped_rows()


def is_shipped_workflow(content: bytes) -> bool:
    return sha256(content).hexdigest() == SHIPPED_WORKFLOW
