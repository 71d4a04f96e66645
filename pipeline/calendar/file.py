"""The calendar on disk, with its lexicons."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import pairwise
from pathlib import Path

from pipeline.calendar.days import Calendar
from pipeline.calendar.lines import Lines, Reader, calendar_lines, days_of, newness
from pipeline.calendar.older_lines import OlderReader
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.io.files import at, read_own_text, shown, write_whole
from pipeline.io.journal import MERGE_MARKERS
from pipeline.kinds.base import Record
from pipeline.words.lexicon import LEXICON_FILES, Lexicon

CALENDAR = "calendar.jsonl"
RESTORE = "Restore it from git; `puzzles pin`, `veto` and `reissue` are the ways to change it."
# This file exists during the first save, so that a kill then is not mistaken for a lost calendar.
FIRST_SAVE = ".first-save"
OLDER_HEADER = re.compile(r'(?m)^\{"format": [12],')


def calendar_path(edition: EditionConfig) -> Path:
    return edition.curated / CALENDAR


def calendar_files(edition: EditionConfig) -> list[Path]:
    return [calendar_path(edition), *edition.curated.glob(LEXICON_FILES)]


def has_stray_lexicons(edition: EditionConfig) -> bool:
    """Whether lexicons show that there has been a calendar. Ask only if its file is missing."""
    return any(edition.curated.glob(LEXICON_FILES)) and not (edition.curated / FIRST_SAVE).exists()


def _lexicon_paths(folder: Path, calendar: Calendar) -> dict[str, Path]:
    names = sorted({name for day in calendar.days.values() for name in day.terms.lexicons.values()})
    return {name: folder / "lexicons" / f"{name}.json" for name in names}


def save_calendar(edition: EditionConfig, calendar: Calendar) -> None:
    """Write the lexicons first, so that the calendar never names one that is missing.

    No lexicon is ever deleted here. Another clone may have released a day with it, and git would
    take a deleted one and a new one for a renaming, which can conflict.
    """
    if not calendar_path(edition).exists():
        write_whole(edition.curated / FIRST_SAVE, b"")
    for name, path in _lexicon_paths(edition.curated, calendar).items():
        if not path.exists():
            text = json.dumps(calendar.lexicons[name].parts(), ensure_ascii=False, indent=0)
            write_whole(path, f"{text}\n".encode())
    write_whole(calendar_path(edition), "\n".join([*calendar_lines(calendar), ""]).encode())
    (edition.curated / FIRST_SAVE).unlink(missing_ok=True)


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


def read_lines(edition: EditionConfig) -> Lines:
    """The days in the calendar's file, each line checked; none if there is no file."""
    if not (path := calendar_path(edition)).exists():
        return Lines()
    text, number = read_own_text(path), 0
    lines = text.removesuffix("\n").split("\n")
    for number, line in enumerate(lines, 1):
        if line.startswith(MERGE_MARKERS):
            raise InputError(
                f"{at(path, number)}: a git conflict marker. Take either side, with "
                f"{_take_from(edition.code, 'HEAD', CALENDAR)}, then run again."
            )
    reader = (OlderReader if OLDER_HEADER.search(text) else Reader)(edition.code)
    try:
        for number, line in enumerate(lines, 1):  # noqa: B007  The error names it.
            reader.take(line.strip())
        return reader.finish()
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        reason = error if type(error) is ValueError else "this line is damaged"
        raise InputError(f"{at(path, number)}: {reason}. {RESTORE}") from error


def _ids(record: Record) -> list[str]:
    return [puzzle["id"] for puzzle in record["puzzles"]]


def calendar_of(folder: Path, days: Iterable[Record], released: Mapping[date, Record]) -> Calendar:
    """Build the calendar from the days' records, and load its lexicons from `folder`.

    Where a day comes twice the newest record counts, but a released one overrules any that has no
    higher revision.
    """
    records = {date.fromisoformat(each["day"]): each for each in sorted(days, key=newness)}
    overruled = []
    for when, whole in released.items():
        if (own := records.get(when, whole))["revision"] <= whole["revision"]:
            overruled += (
                [when] if _ids(own) != _ids(whole) and own["revision"] == whole["revision"] else []
            )
            records[when] = whole
    for before, after in pairwise(sorted(records)):
        if after != before + DAY:
            raise InputError(f"{shown(folder / CALENDAR)}: {before + DAY} is missing. {RESTORE}")
    ordered = [record for _, record in sorted(records.items())]
    calendar = Calendar(folder.name, overruled=tuple(sorted(overruled)))
    try:
        calendar.days = dict(days_of(folder.name, ordered))
        calendar.first_number = ordered[0]["number"] if ordered else 1
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"A day in {shown(folder)} is damaged. Restore it from git.") from error
    for name, path in _lexicon_paths(folder, calendar).items():
        calendar.lexicons[name] = _load_lexicon(folder.name, path)
    return calendar
