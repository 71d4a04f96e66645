"""The calendar as text: a line for each day, with all that the day's pack needs.

No line depends on another, so git can merge two calendars by keeping the lines of both. Where a day
then comes twice, the newer version counts. Each line ends in a checksum, so that one that has been
altered is refused rather than published.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from zlib import crc32

from pipeline.calendar.days import Calendar, Day, Entry, Rest, Terms
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Record, Slot

FORMAT = 3
SEAL = ', "seal": "'


@dataclass
class Lines:
    """The content of calendar.jsonl, before the record of releases is applied to it."""

    format: int = FORMAT
    days: list[Record] = field(default_factory=list)
    comments: dict[str, list[str]] = field(default_factory=dict)


def sealed(record: Record) -> str:
    """The record as a line of JSON that ends in its checksum."""
    body = json.dumps(record, ensure_ascii=False)[:-1]
    return f'{body}{SEAL}{crc32(body.encode()):08x}"}}'


def is_intact(line: str) -> bool:
    body, _, seal = line.rpartition(SEAL)
    return seal == f'{crc32(body.encode()):08x}"}}'


def _set_only(**fields: object) -> Record:
    """The fields that are not empty, zero or false."""
    return {key: value for key, value in fields.items() if value}


def _entry_record(slot: str, entry: Entry) -> Record:
    chosen = _set_only(
        pinned=entry.pinned, themed=entry.themed, theme=entry.theme, waived=entry.waived
    )
    return {"slot": slot, "id": entry.puzzle.id} | chosen | entry.puzzle.record()


def _entry(language: str, record: Record) -> Entry:
    return Entry(
        kind_of_slot(record["slot"]).puzzle.from_record(language, record),
        record.get("pinned", False),
        record.get("theme", ""),
        tuple(record.get("waived", ())),
        record.get("themed", False),
    )


def _terms_record(terms: Terms) -> Record:
    slots = {
        name: _set_only(par=s.par, difficulty=s.difficulty, detour=s.detour, size=s.size)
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


def day_record(calendar: Calendar, when: date) -> Record:
    day = calendar.days[when]
    return {
        "day": str(when),
        "number": calendar.number(when),
        "revision": day.revision,
        **_set_only(era=day.era, edits=day.edits, title=day.title, salted=day.is_salted),
        "puzzles": [_entry_record(slot, entry) for slot, entry in day.entries.items()],
        "terms": _terms_record(day.terms),
    }


def days_of(language: str, records: list[Record]) -> Iterator[tuple[date, Day]]:
    """Parse the records that `day_record` wrote."""
    written, terms = None, Terms({}, {}, {})
    for record in records:
        if record["terms"] != written:  # Most days have the terms of the day before.
            terms = _terms(written := record["terms"])
        entries = {each["slot"]: _entry(language, each) for each in record["puzzles"]}
        versions = record.get("salted", False), record.get("era", 0), record.get("edits", 0)
        day = Day(entries, terms, record["revision"], record.get("title", ""), *versions)
        yield date.fromisoformat(record["day"]), day


def newness(record: Record) -> tuple[int, int, int, str]:
    """A sort key for the versions of one day, newest last. It is the same in every clone."""
    return record.get("era", 0), record["revision"], record.get("edits", 0), record.get("seal", "")


def calendar_lines(calendar: Calendar) -> Iterator[str]:
    yield from calendar.comments.get("", ())
    yield sealed({"format": FORMAT, "language": calendar.language})
    for when in calendar.days:
        yield from calendar.comments.get(str(when), ())
        yield sealed(day_record(calendar, when))
    yield sealed({"end": True})
    yield from calendar.comments.get("end", ())


class Reader:
    """Parses calendar.jsonl a line at a time. A bad line raises ValueError with the reason."""

    def __init__(self, language: str) -> None:
        self.language, self.lines, self.has_ended = language, Lines(), False
        self._comments: list[str] = []

    def check_header(self, record: Record) -> None:
        if record["format"] > FORMAT:
            raise ValueError(f"format {record['format']} needs a newer release")
        if record["language"] != self.language:
            raise ValueError(f"this is the calendar of {record['language']}")
        self.lines.format = record["format"]

    def take_record(self, record: Record) -> str:
        """Take in one parsed line. Returns the key in `comments` for the comments above it."""
        if "format" in record:
            self.check_header(record)
            return ""
        if "end" in record:
            self.has_ended = True
            return "end"
        if "terms" not in record:
            raise ValueError("this line is of an earlier format. Upgrade every clone")
        self.lines.days.append(record)
        return str(record["day"])

    def _file_comments(self, name: str) -> None:
        if self._comments:
            self.lines.comments.setdefault(name, []).extend(self._comments)
            self._comments = []

    def take(self, line: str) -> None:
        if line.startswith("#"):
            self._comments.append(line)
        elif line:
            self._file_comments(self.take_record(json.loads(line)))
            if not is_intact(line):
                raise ValueError("this line has been altered")

    def finish(self) -> Lines:
        if not self.has_ended:
            raise ValueError("the calendar is cut short")
        self._file_comments("end")
        return self.lines
