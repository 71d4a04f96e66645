"""Reading calendars of formats 1 and 2, which have a line for each puzzle.

A `from` line gives the terms of the days below it, a `day` line says how many puzzles follow, and
the last line counts the `from` lines. Format 1 has no slots, titles, links, bars or first number.
"""

from datetime import date

from pipeline.calendar.lines import Reader
from pipeline.io.dates import DAY
from pipeline.kinds.base import Record


class OlderReader(Reader):
    """Gathers each day's lines into the one record that format 3 has for it."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.expected: date | None = None
        self.terms: Record | None = None
        self.first_number = self.owed = self.term_lines = 0

    def _take_puzzle(self, record: Record) -> None:
        day = self.lines.days[-1]
        is_twice = any(other["slot"] == record["slot"] for other in day["puzzles"])
        if record["date"] != day["day"] or not self.owed or is_twice:
            raise ValueError(
                f"{record['slot']} of {record['date']} is out of place, or comes twice"
            )
        day["puzzles"].append(record)
        self.owed -= 1

    def take_record(self, record: Record) -> str:
        days = self.lines.days
        if self.expected is None:
            self.check_header(record)
            self.expected = date.fromisoformat(record["first"])
            self.first_number = record.get("first_number", 1)
            return ""
        if self.has_ended:
            raise ValueError("a line comes after the last one")
        if "slot" in record:
            self._take_puzzle(record)
            return str(record["date"])
        if self.owed:
            raise ValueError(f"a puzzle of {days[-1]['day']} is missing")
        if "last" in record:
            if (record["last"], record["from_lines"]) != (days[-1]["day"], self.term_lines):
                raise ValueError("the last line does not agree with those above it")
            self.has_ended = True
            return "end"
        if (stated := record.get("day") or record["from"]) != str(self.expected):
            raise ValueError(f"expected {self.expected} here, not {stated}")
        if "from" in record:
            self.terms, self.term_lines = record, self.term_lines + 1
        elif self.terms is None:
            raise ValueError("the line that names the lexicons is missing")
        else:
            number = self.first_number + len(days)
            days.append(record | {"number": number, "puzzles": [], "terms": self.terms})
            self.owed, self.expected = record["puzzles"], self.expected + DAY
        return str(stated)
