"""The calendar as text: one JSON object a line, so that a diff shows one line a puzzle.

Each line ends in a checksum. Nothing could rebuild a released day, so a line that has been
changed or lost is refused rather than published.
"""

import json
from collections.abc import Iterator
from datetime import date, timedelta
from zlib import crc32

from pipeline.calendar.days import Calendar, Day, Entry, Rest, Terms
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Record, Slot

FORMAT = 2  # Format 1 is the same, less slots, titles, links, bars and the first number.
SEAL = ', "seal": "'


def sealed(record: Record) -> str:
    body = json.dumps(record, ensure_ascii=False)[:-1]
    return f'{body}{SEAL}{crc32(body.encode()):08x}"}}'


def is_intact(line: str) -> bool:
    body, _, seal = line.rpartition(SEAL)
    return seal == f'{crc32(body.encode()):08x}"}}'


def _set_only(record: Record) -> Record:
    return {key: value for key, value in record.items() if value}


def _entry_record(when: date, slot: str, entry: Entry) -> Record:
    pin = _set_only({"pinned": entry.pinned, "theme": entry.theme, "waived": entry.waived})
    return {"date": str(when), "slot": slot, "id": entry.puzzle.id} | pin | entry.puzzle.record()


def _terms_record(terms: Terms) -> Record:
    slots = {
        name: _set_only(
            {"par": s.par, "difficulty": s.difficulty, "detour": s.detour, "size": s.size}
        )
        for name, s in terms.slots.items()
    }
    return {"lexicons": terms.lexicons, "rests": terms.rests, "slots": slots}


def _terms(record: Record) -> Terms:
    slots = {
        name: Slot(
            name,
            kind_of_slot(name).name,
            tuple(slot["par"]),
            tuple(slot["difficulty"]),
            slot.get("detour", False),
            slot.get("size", ""),
        )
        for name, slot in record.get("slots", {}).items()
    }
    lexicons = {int(length): name for length, name in record["lexicons"].items()}
    return Terms(lexicons, {rule: Rest(*rest) for rule, rest in record["rests"].items()}, slots)


def calendar_lines(calendar: Calendar) -> Iterator[str]:
    yield from calendar.comments.get("", ())
    header = {"format": FORMAT, "language": calendar.language, "first": str(calendar.first)}
    yield sealed(header | {"first_number": calendar.first_number})
    terms, changes = None, 0
    for when, day in calendar.days.items():
        yield ""
        yield from calendar.comments.get(str(when), ())
        # The terms are written only where they change, so a mark is a small diff.
        if terms != (terms := day.terms):
            changes += 1
            yield sealed({"from": str(when)} | _terms_record(terms))
        head = {"day": str(when), "revision": day.revision, "puzzles": len(day.entries)}
        yield sealed(head | _set_only({"title": day.title}))
        for slot, entry in day.entries.items():
            yield from calendar.comments.get(f"{when} {slot}", ())
            yield sealed(_entry_record(when, slot, entry))
    yield ""
    yield from calendar.comments.get("last", ())
    yield sealed({"last": str(calendar.last), "from_lines": changes})
    yield from calendar.comments.get("end", ())


class Reader:
    """Takes the lines in order. Raises ValueError with the reason where one is out of place."""

    def __init__(self, language: str) -> None:
        self.calendar = Calendar(language)
        self.expected: date | None = None
        self.terms: Terms | None = None
        self.comments: list[str] = []
        self.owed = self.changes = 0
        self.ended = False

    def _header(self, record: Record) -> None:
        if record["format"] > FORMAT:
            raise ValueError(f"format {record['format']} needs a newer release")
        if record["language"] != self.calendar.language:
            raise ValueError(f"this is the calendar of {record['language']}")
        self.expected = date.fromisoformat(record["first"])
        self.calendar.first_number = record.get("first_number", 1)

    def _entry(self, record: Record) -> None:
        when, slot = date.fromisoformat(record["date"]), record["slot"]
        if when != self.calendar.last or not self.owed or slot in self.calendar.days[when].entries:
            raise ValueError(f"{slot} of {when} is out of place, or comes twice")
        puzzle = kind_of_slot(slot).puzzle.from_record(self.calendar.language, record)
        pin = record.get("pinned", False), record.get("theme", ""), tuple(record.get("waived", ()))
        self.calendar.days[when].entries[slot] = Entry(puzzle, *pin)
        self.owed -= 1

    def _record(self, record: Record) -> str:
        """Returns the name under which the comments above this record are kept."""
        if self.expected is None:
            self._header(record)
            return ""
        if self.ended:
            raise ValueError("a line comes after the last one")
        if "slot" in record:
            self._entry(record)
            return f"{record['date']} {record['slot']}"
        if self.owed:
            raise ValueError(f"a puzzle of {self.calendar.last} is missing")
        if "last" in record:
            if (record["last"], record["from_lines"]) != (str(self.calendar.last), self.changes):
                raise ValueError("the last line does not agree with those above it")
            self.ended = True
            return "last"
        if (stated := record.get("day") or record["from"]) != str(self.expected):
            raise ValueError(f"expected {self.expected} here, not {stated}")
        if "from" in record:
            self.terms = _terms(record)
            self.changes += 1
        elif self.terms is None:
            raise ValueError("the line that names the lexicons is missing")
        else:
            day = Day({}, self.terms, record["revision"], record.get("title", ""))
            self.calendar.days[self.expected] = day
            self.owed, self.expected = record["puzzles"], self.expected + timedelta(days=1)
        return str(stated)

    def _file_comments(self, name: str) -> None:
        if self.comments:
            self.calendar.comments.setdefault(name, []).extend(self.comments)
            self.comments = []

    def take(self, line: str) -> None:
        if line.startswith("#"):
            self.comments.append(line)
        elif line:
            self._file_comments(self._record(json.loads(line)))
            if not is_intact(line):
                raise ValueError("this line has been altered")

    def finish(self) -> Calendar:
        if not self.ended:
            raise ValueError("the calendar is cut short")
        self._file_comments("end")
        return self.calendar
