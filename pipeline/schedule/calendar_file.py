"""The calendar on disk: one JSON object a line, so that a diff shows one line a puzzle.

Each line ends in a checksum. Nothing could rebuild a released day, so a line that has been
changed or lost is refused rather than published.
"""

import json
from collections.abc import Collection, Iterator
from datetime import date, timedelta
from pathlib import Path
from zlib import crc32

from pipeline.errors import InputError
from pipeline.files import at, read_text, remove_others, shown, write_whole
from pipeline.kinds import KINDS
from pipeline.puzzle import Lexicons, Record
from pipeline.schedule.calendar import Calendar, Day, Entry
from pipeline.schedule.rests import Rest, Rests
from pipeline.words.lexicon import Lexicon
from pipeline.workspace import Edition

FORMAT = 1
RESTORE = "Restore it from git; `puzzles pin`, `veto` and `reissue` are the ways to change it."
SEAL = ', "seal": "'


def calendar_path(edition: Edition) -> Path:
    return edition.curated / "calendar.jsonl"


def _sealed(record: Record) -> str:
    body = json.dumps(record, ensure_ascii=False)[:-1]
    return f'{body}{SEAL}{crc32(body.encode()):08x}"}}'


def _entry_record(when: date, slot: str, entry: Entry) -> Record:
    pin = {"pinned": entry.pinned, "theme": entry.theme, "waived": entry.waived}
    place = {"date": str(when), "slot": slot, "id": entry.puzzle.id}
    return place | {key: value for key, value in pin.items() if value} | entry.puzzle.record()


def _lines(calendar: Calendar) -> Iterator[str]:
    yield from calendar.comments.get("", ())
    yield _sealed({"format": FORMAT, "language": calendar.language, "first": str(calendar.first)})
    terms, changes = None, 0
    for when, day in calendar.days.items():
        yield ""
        yield from calendar.comments.get(str(when), ())
        # Lexicons and rules are written only where they change, so a mark is a small diff.
        if terms != (terms := (day.lexicons, day.rests)):
            changes += 1
            yield _sealed({"from": str(when), "lexicons": day.lexicons, "rests": day.rests})
        yield _sealed({"day": str(when), "revision": day.revision, "puzzles": len(day.entries)})
        for slot, entry in day.entries.items():
            yield from calendar.comments.get(f"{when} {slot}", ())
            yield _sealed(_entry_record(when, slot, entry))
    yield ""
    yield from calendar.comments.get("last", ())
    yield _sealed({"last": str(calendar.last), "from_lines": changes})
    yield from calendar.comments.get("end", ())


def _lexicon_paths(edition: Edition, calendar: Calendar) -> dict[str, Path]:
    names = sorted({name for day in calendar.days.values() for name in day.lexicons.values()})
    return {name: edition.curated / "lexicons" / f"{name}.json" for name in names}


def save_calendar(edition: Edition, calendar: Calendar) -> None:
    """Write the lexicons first, so that the calendar never names one that is missing."""
    for name, path in _lexicon_paths(edition, calendar).items():
        text = json.dumps(calendar.lexicons[name].parts(), ensure_ascii=False, indent=0)
        write_whole(path, f"{text}\n".encode())
    write_whole(calendar_path(edition), "\n".join([*_lines(calendar), ""]).encode())


def remove_unused_lexicons(edition: Edition, calendar: Calendar) -> None:
    remove_others(edition.curated, "lexicons/*.json", _lexicon_paths(edition, calendar).values())


def _load_lexicon(path: Path) -> Lexicon:
    try:
        lexicon = Lexicon(**json.loads(read_text(path)))
    except (ValueError, TypeError) as error:
        place = at(path, getattr(error, "lineno", 1))
        raise InputError(f"{place}: this lexicon is damaged. {RESTORE}") from error
    if lexicon.name != path.stem:
        raise InputError(
            f"{shown(path)} no longer holds the words that gave it its name. {RESTORE}"
        )
    return lexicon


class _Reader:
    """Takes the records in order. Raises ValueError with the reason where one is out of place."""

    def __init__(self, language: str) -> None:
        self.calendar = Calendar(language)
        self.kinds = {name.removesuffix("s"): kind for name, kind in KINDS.items()}
        self.expected: date | None = None
        self.terms: tuple[Lexicons, Rests] | None = None
        self.owed = self.changes = 0
        self.ended = False

    def _header(self, record: Record) -> None:
        if record["format"] != FORMAT:
            raise ValueError(f"format {record['format']} needs a newer release")
        if record["language"] != self.calendar.language:
            raise ValueError(f"this is the calendar of {record['language']}")
        self.expected = date.fromisoformat(record["first"])

    def _entry(self, record: Record) -> None:
        when, slot = date.fromisoformat(record["date"]), record["slot"]
        if when != self.calendar.last or not self.owed or slot in self.calendar.days[when].entries:
            raise ValueError(f"{slot} of {when} is out of place, or comes twice")
        puzzle = self.kinds[slot.partition("-")[0]].from_record(self.calendar.language, record)
        pin = record.get("pinned", False), record.get("theme", ""), tuple(record.get("waived", ()))
        self.calendar.days[when].entries[slot] = Entry(puzzle, *pin)
        self.owed -= 1

    def take(self, record: Record) -> str:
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
            lexicons = {int(length): name for length, name in record["lexicons"].items()}
            self.terms = lexicons, {rule: Rest(*rest) for rule, rest in record["rests"].items()}
            self.changes += 1
        elif self.terms is None:
            raise ValueError("the line that names the lexicons is missing")
        else:
            self.calendar.days[self.expected] = Day({}, *self.terms, record["revision"])
            self.owed, self.expected = record["puzzles"], self.expected + timedelta(days=1)
        return str(stated)


def _is_intact(line: str) -> bool:
    body, _, seal = line.rpartition(SEAL)
    return seal == f'{crc32(body.encode()):08x}"}}'


def load_calendar(edition: Edition, vetoed: Collection[str] | None) -> Calendar:
    """The stored calendar, checked whole; an empty one if there is none.

    The vetoed puzzles are excused from the variety rules. None skips those rules, for one
    thing so that an editor can veto the puzzle that breaks them.
    """
    path, reader = calendar_path(edition), _Reader(edition.code)
    calendar, comments, places, altered = reader.calendar, [], {}, []
    if not path.exists():
        return calendar
    lines = read_text(path).removesuffix("\n").split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            comments.append(line)
        elif line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise InputError(
                f"{at(path, number)}: a git conflict marker. Keep the whole of the side that "
                "was published, then run again."
            )
        elif line:
            try:
                name = reader.take(json.loads(line))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                reason = error if type(error) is ValueError else "this line is damaged"
                raise InputError(f"{at(path, number)}: {reason}. {RESTORE}") from error
            places[name] = number
            if comments:
                calendar.comments.setdefault(name, []).extend(comments)
                comments = []
            if not _is_intact(line):
                altered.append(number)
    if not reader.ended:
        raise InputError(f"{at(path, len(lines))}: the calendar is cut short. {RESTORE}")
    calendar.comments |= {"end": comments} if comments else {}
    if vetoed is not None and (found := calendar.first_clash(vetoed)):
        when, slot, clash = found
        mend = f"Run `puzzles veto {calendar.days[when].entries[slot].puzzle.id}`, then run again."
        place = at(path, places[f"{when} {slot}"])
        raise InputError(f"{place}: on {when}, {clash}. {RESTORE if altered else mend}")
    if altered:
        raise InputError(f"{at(path, altered[0])}: this line has been altered. {RESTORE}")
    for name, lexicon_path in _lexicon_paths(edition, calendar).items():
        calendar.lexicons[name] = _load_lexicon(lexicon_path)
    return calendar
