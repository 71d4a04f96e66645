"""Puzzles as a table for a spreadsheet: a row each."""

from collections.abc import Iterable, Iterator
from datetime import date

from pipeline.calendar.days import Calendar, Exercise
from pipeline.io.cells import guarded, line_of
from pipeline.kinds.base import BasePuzzle, Record
from pipeline.words.clues import Clues, chosen_clue

COLUMNS = (
    *("date", "number", "slot", "id", "words", "par", "solution", "difficulty", "obscurity"),
    *("link", "theme", "title", "rows", "barred", "why", "clues"),
)
TEXTS = ("words", "solution", "theme", "title", "why", "clues")
Placed = tuple[BasePuzzle, Record]  # With the cells that say where it stands.


def dated(calendar: Calendar, days: Iterable[date]) -> Iterator[Placed]:
    for when in days:
        day = {"date": when, "number": calendar.number(when), "title": calendar.days[when].title}
        for slot, entry in calendar.days[when].entries.items():
            yield entry.puzzle, day | {"slot": slot, "theme": entry.theme}


def numbered(exercises: Iterable[Exercise]) -> Iterator[Placed]:
    for number, (slot, puzzle) in enumerate(exercises, 1):
        yield puzzle, {"number": number, "slot": slot}


def sheet_text(puzzles: Iterable[Placed], clues: Clues) -> str:
    lines = [line_of(COLUMNS)]
    for puzzle, place in puzzles:
        cells = puzzle.record() | place | {"id": puzzle.id, "par": puzzle.par}
        cells |= {"words": " ".join(puzzle.headwords), "solution": " ".join(puzzle.printed)}
        others = set(puzzle.printed)
        chosen = (
            chosen_clue(clues.get(word, [""]), puzzle.id, place["slot"], others - {word})
            for word in puzzle.to_find
        )
        # A clue's own bar would pass for the next clue's beginning.
        cells["clues"] = " | ".join(clue.replace("|", "¦") for clue in chosen)
        cells |= {name: guarded(str(cells.get(name, ""))) for name in TEXTS}
        lines.append(line_of(str(cells.get(column, "")) for column in COLUMNS))
    text = "".join(f"{line}\n" for line in lines)
    # Without the byte-order mark, Excel shows æ, ø and å as two characters each.
    return text if text.isascii() else f"\ufeff{text}"
