"""Days as a table for a spreadsheet: a row a puzzle."""

from collections.abc import Iterable
from datetime import date

from pipeline.calendar.days import Calendar
from pipeline.io.cells import line_of
from pipeline.io.sheets import guarded

COLUMNS = (
    *("date", "number", "slot", "id", "words", "par", "solution", "difficulty", "obscurity"),
    *("link", "theme", "title", "rows", "barred"),
)


def sheet_text(calendar: Calendar, days: Iterable[date]) -> str:
    lines = [line_of(COLUMNS)]
    for when in days:
        for slot, entry in calendar.days[when].entries.items():
            puzzle, title = entry.puzzle, calendar.days[when].title
            cells = puzzle.record() | {
                **{"date": when, "number": calendar.number(when), "slot": slot, "id": puzzle.id},
                **{"par": puzzle.par, "theme": guarded(entry.theme), "title": guarded(title)},
                "words": guarded(" ".join(puzzle.headwords)),
                "solution": guarded(" ".join(puzzle.printed)),
            }
            lines.append(line_of(str(cells.get(column, "")) for column in COLUMNS))
    text = "".join(f"{line}\n" for line in lines)
    # Without the byte-order mark, Excel shows æ, ø and å as two characters each.
    return text if text.isascii() else f"\ufeff{text}"
