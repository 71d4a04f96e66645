"""The calendar on disk, with its lexicons."""

import json
from pathlib import Path

from pipeline.calendar.days import Calendar
from pipeline.calendar.lines import Reader, calendar_lines
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.files import at, read_own_text, remove_others, shown, write_whole
from pipeline.io.journal import MERGE_MARKERS
from pipeline.words.lexicon import LEXICON_FILES, Lexicon

RESTORE = "Restore it from git; `puzzles pin`, `veto` and `reissue` are the ways to change it."
# Stands while a first calendar is saved, so that a kill then is not taken for a lost calendar.
FIRST_SAVE = ".first-save"


def calendar_path(edition: EditionConfig) -> Path:
    return edition.curated / "calendar.jsonl"


def calendar_files(edition: EditionConfig) -> list[Path]:
    return [calendar_path(edition), *edition.curated.glob(LEXICON_FILES)]


def has_stray_lexicons(edition: EditionConfig) -> bool:
    """Whether there are lexicons that a calendar, now gone, must have left."""
    return any(edition.curated.glob(LEXICON_FILES)) and not (edition.curated / FIRST_SAVE).exists()


def _lexicon_paths(edition: EditionConfig, calendar: Calendar) -> dict[str, Path]:
    names = sorted({name for day in calendar.days.values() for name in day.terms.lexicons.values()})
    return {name: edition.curated / "lexicons" / f"{name}.json" for name in names}


def save_calendar(edition: EditionConfig, calendar: Calendar) -> None:
    """Write the lexicons first, so that the calendar never names one that is missing."""
    if not calendar_path(edition).exists():
        write_whole(edition.curated / FIRST_SAVE, b"")
    for name, path in _lexicon_paths(edition, calendar).items():
        text = json.dumps(calendar.lexicons[name].parts(), ensure_ascii=False, indent=0)
        write_whole(path, f"{text}\n".encode())
    write_whole(calendar_path(edition), "\n".join([*calendar_lines(calendar), ""]).encode())


def remove_leftovers(edition: EditionConfig, calendar: Calendar) -> None:
    remove_others(edition.curated, LEXICON_FILES, _lexicon_paths(edition, calendar).values())
    remove_others(edition.curated, FIRST_SAVE)


def _take_from(edition: EditionConfig, commit: str, *names: str) -> str:
    paths = " ".join(f"curated/{edition.code}/{name}" for name in names)
    return f"`git checkout {commit} -- {paths}`"


def _load_lexicon(edition: EditionConfig, path: Path) -> Lexicon:
    try:
        lexicon = Lexicon(**json.loads(read_own_text(path)))
    except (InputError, ValueError, TypeError):
        lexicon = None
    if lexicon is None or lexicon.name != path.stem:
        raise InputError(
            f"{shown(path)} is {'damaged' if path.exists() else 'missing'}, and the calendar needs "
            f"it. Take the lexicons from the commit that the calendar came from: "
            f"{_take_from(edition, 'COMMIT', 'lexicons')}. In a merge, that is HEAD or MERGE_HEAD."
        )
    return lexicon


def _refuse_conflicts(edition: EditionConfig, lines: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if line.startswith(MERGE_MARKERS):
            raise InputError(
                f"{at(calendar_path(edition), number)}: a git conflict marker. Take the side that "
                f"was published, with {_take_from(edition, 'HEAD', 'calendar.jsonl', 'lexicons')} "
                "(MERGE_HEAD for the other side), then run again."
            )


def load_calendar(edition: EditionConfig) -> Calendar:
    """The stored calendar, checked whole; an empty one if there is none."""
    path, reader = calendar_path(edition), Reader(edition.code)
    if not path.exists():
        return reader.calendar
    lines, number = read_own_text(path).removesuffix("\n").split("\n"), 0
    _refuse_conflicts(edition, lines)
    try:
        for number, line in enumerate(lines, 1):  # noqa: B007  The error names it.
            reader.take(line.strip())
        calendar = reader.finish()
    except (InputError, ValueError, LookupError, TypeError, AttributeError) as error:
        reason = error if type(error) is ValueError else "this line is damaged"
        raise InputError(f"{at(path, number)}: {reason}. {RESTORE}") from error
    for name, lexicon_path in _lexicon_paths(edition, calendar).items():
        calendar.lexicons[name] = _load_lexicon(edition, lexicon_path)
    return calendar
