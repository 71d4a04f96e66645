"""The calendar and the practice set on disk.

The calendar has a line for each day, with all that its pack needs, so git can merge two calendars
by keeping the lines of both. A short line follows each, since git takes changes to neighbouring
lines for a conflict. A day's line ends in a checksum, so one that has been altered is refused.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from zlib import crc32

from pipeline import upgrade
from pipeline.calendar.days import Calendar, Entry, Exercise, StoredDay, Terms
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.io.files import at, read_own_text, shown, write_whole
from pipeline.io.journal import DAMAGE, MERGE_MARKERS, Journal, parser_of
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Record
from pipeline.words.tiers import LEXICON_FILES, Lexicon

CALENDAR, FORMAT = "calendar.jsonl", 4
SEAL = ', "seal": "'
RESTORE = "Restore it from git; `puzzles pin`, `veto` and `reissue` are the ways to change it."
# This file exists during the first save, so that a kill then is not mistaken for a lost calendar.
FIRST_SAVE = ".first-save"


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


def entry_record(slot: str, entry: Entry) -> Record:
    chosen = _set_only(
        pinned=entry.pinned, themed=entry.themed, theme=entry.theme, waived=entry.waived
    )
    return {"slot": slot, "id": entry.puzzle.id} | chosen | entry.puzzle.record()


def entry_of(language: str, record: Record) -> Entry:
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


@lru_cache
def _terms(text: str) -> Terms:
    record = json.loads(text)
    stored = record.get("slots", {}).items()
    slots = {name: its | {"name": name, "kind": kind_of_slot(name).name} for name, its in stored}
    terms: Terms = parser_of(Terms)(record | {"slots": slots})
    return terms


def day_record(calendar: Calendar, when: date) -> Record:
    day = calendar.days[when]
    return {
        "day": str(when),
        "number": calendar.number(when),
        "revision": day.revision,
        **_set_only(era=day.era, edits=day.edits, title=day.title, salted=day.is_salted),
        "puzzles": [entry_record(slot, entry) for slot, entry in day.entries.items()],
        "terms": _terms_record(day.terms),
    }


@lru_cache(2**14)
def _day_in(language: str, line: str) -> tuple[date, StoredDay]:
    """Parse what `day_record` wrote. It is cached, since each page of the desk reads every day."""
    record = json.loads(line)
    entries = {each["slot"]: entry_of(language, each) for each in record["puzzles"]}
    versions = record.get("salted", False), record.get("era", 0), record.get("edits", 0)
    about = _terms(json.dumps(record["terms"])), record["revision"], record.get("title", "")
    day = StoredDay(MappingProxyType(entries), *about, *versions)
    object.__setattr__(day, "line", line)
    return date.fromisoformat(record["day"]), day


def _day_line(calendar: Calendar, when: date) -> str:
    line, place = calendar.days[when].line, f'{{"day": "{when}", "number": {calendar.number(when)},'
    return (
        line if line.startswith(place) and is_intact(line) else sealed(day_record(calendar, when))
    )


def _lines_of(calendar: Calendar) -> Iterator[str]:
    yield from calendar.comments.get("", ())
    yield sealed({"format": FORMAT, "language": calendar.language})
    for when in calendar.days:
        yield from calendar.comments.get(str(when), ())
        yield _day_line(calendar, when)
        yield sealed({"done": str(when)})
    yield sealed({"end": True})
    yield from calendar.comments.get("end", ())


def _lexicon_paths(folder: Path, calendar: Calendar) -> dict[str, Path]:
    names = sorted({name for day in calendar.days.values() for name in day.terms.lexicons.values()})
    return {name: folder / "lexicons" / f"{name}.json" for name in names}


def save_calendar(folder: Path, calendar: Calendar) -> None:
    """Write the lexicons first, so that the calendar never names one that is missing.

    No lexicon is ever deleted here. Another clone may have released a day with it, and git would
    take a deleted one and a new one for a renaming, which can conflict.
    """
    if not (folder / CALENDAR).exists():
        write_whole(folder / FIRST_SAVE, b"")
    for name, path in _lexicon_paths(folder, calendar).items():
        if not path.exists():
            text = json.dumps(calendar.lexicons[name].parts(), ensure_ascii=False, indent=0)
            write_whole(path, f"{text}\n".encode())
    write_whole(folder / CALENDAR, "\n".join([*_lines_of(calendar), ""]).encode())
    (folder / FIRST_SAVE).unlink(missing_ok=True)


def has_stray_lexicons(folder: Path) -> bool:
    """Whether lexicons show that there has been a calendar. Ask only if its file is missing."""
    return any(folder.glob(LEXICON_FILES)) and not (folder / FIRST_SAVE).exists()


def _take_from(code: str, commit: str, *names: str) -> str:
    """The git command that restores these files from a commit, for an error message."""
    return f"`git checkout {commit} -- {' '.join(f'curated/{code}/{name}' for name in names)}`"


def _load_lexicon(code: str, path: Path) -> Lexicon:
    try:
        lexicon = Lexicon(**json.loads(read_own_text(path)))
    except (InputError, ValueError, TypeError):
        lexicon = None
    if lexicon is None or lexicon.name != path.stem:
        raise InputError(
            f"{shown(path)} is {'damaged' if path.exists() else 'missing'}, and the calendar needs "
            f"it. Take the lexicons from the commit that the calendar came from: "
            f"{_take_from(code, 'COMMIT', 'lexicons')}. In a merge, that is HEAD or MERGE_HEAD."
        )
    return lexicon


def _take_line(lines: Lines, record: Record, language: str) -> str:
    """Add the record to the lines. Returns the key in `comments` for the comments above it."""
    if "format" in record:
        if record["format"] > FORMAT:
            raise ValueError(f"format {record['format']} needs a newer release")
        if record["language"] != language:
            raise ValueError(f"this is the calendar of {record['language']}")
        lines.format = record["format"]
        return ""
    if "terms" in record:
        lines.days.append(record)
    elif "end" not in record and "done" not in record:
        raise ValueError("this line is of an earlier format. Upgrade every clone")
    return str(record.get("day") or record.get("done") or "end")


def read_lines(folder: Path) -> Lines:
    """The days in the calendar's file, each line checked; none if there is no file."""
    path = folder / CALENDAR
    return _lines_in(path, read_own_text(path)) if path.exists() else Lines()


@lru_cache(4)  # A page of the desk makes several calls, and each reads the calendar.
def _lines_in(path: Path, text: str) -> Lines:
    folder, number = path.parent, 0
    numbered = list(enumerate(map(str.strip, text.removesuffix("\n").split("\n")), 1))
    if marker := next((n for n, line in numbered if line.startswith(MERGE_MARKERS)), None):
        raise InputError(
            f"{at(path, marker)}: a git conflict marker. Take either side, with "
            f"{_take_from(folder.name, 'HEAD', CALENDAR)}, then run again."
        )
    lines, older, comments, keys = Lines(), upgrade.CalendarLines(text), [], set()
    try:
        for number, line in numbered:  # noqa: B007  The error names it.
            if line.startswith("#"):
                comments.append(line)
            elif line:
                record = older.take(json.loads(line) | ({} if older.is_older else {"text": line}))
                keys.add(key := _take_line(lines, record, folder.name))
                if not is_intact(line):
                    raise ValueError("this line has been altered")
                if comments:
                    lines.comments[key], comments = lines.comments.get(key, []) + comments, []
        if "end" not in keys:
            raise ValueError("the calendar is cut short")
    except DAMAGE as error:
        reason = error if type(error) is ValueError else "this line is damaged"
        raise InputError(f"{at(path, number)}: {reason}. {RESTORE}") from error
    lines.comments.setdefault("end", []).extend(comments)
    return lines


def calendar_of(folder: Path, records: Iterable[Record]) -> Calendar:
    """Build the calendar from one record for each day, and load its lexicons from `folder`."""
    ordered, calendar = sorted(records, key=lambda record: record["day"]), Calendar(folder.name)
    try:
        lines = (record.get("text") or json.dumps(record) for record in ordered)
        calendar.days = dict(_day_in(folder.name, line) for line in lines)
        calendar.first_number = ordered[0]["number"] if ordered else 1
    except DAMAGE as error:
        raise InputError(f"A day in {shown(folder)} is damaged. Restore it from git.") from error
    for before, after in pairwise(calendar.days):
        if after != before + DAY:
            raise InputError(f"{shown(folder / CALENDAR)}: {before + DAY} is missing. {RESTORE}")
    for name, path in _lexicon_paths(folder, calendar).items():
        calendar.lexicons[name] = _load_lexicon(folder.name, path)
    return calendar


# The practice set


def practice_journal(folder: Path) -> Journal:
    """The whole set is one line, so that a merge of two sets keeps them apart."""
    return Journal(folder / "practice.jsonl", 2)


def practice_record(exercises: Sequence[Exercise]) -> Record:
    return {"puzzles": [entry_record(slot, Entry(puzzle)) for slot, puzzle in exercises]}


def exercises_of(language: str, record: Record) -> list[Exercise]:
    exercises = [Exercise(r["slot"], entry_of(language, r).puzzle) for r in record["puzzles"]]
    if [puzzle.id for _, puzzle in exercises] != [each["id"] for each in record["puzzles"]]:
        raise ValueError("a puzzle has been altered")
    return exercises


def read_practice(folder: Path) -> list[Exercise]:
    """The practice set. Of two that a merge has kept, the larger counts."""
    sets = practice_journal(folder).read(partial(exercises_of, folder.name), upgrade.practice_sets)
    return max(sets, key=lambda its: (len(its), [puzzle.id for _, puzzle in its]))
