"""One edition of a workspace. Its commands come from a file for each subject, and these read it."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Unpack

from pipeline.api.call import Call, How, Previews
from pipeline.api.choices import Choices
from pipeline.api.history import History
from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import plan
from pipeline.api.results import Calibration, Day, Printable, Puzzle, Status, Verification
from pipeline.api.runs import Runs, refuse_waiting_edits
from pipeline.api.sets import Sets
from pipeline.api.site import verified
from pipeline.api.status import status
from pipeline.api.themes import Themes
from pipeline.api.words import Words
from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry, easy_to_hard
from pipeline.config.folders import Folders
from pipeline.config.site import load_branding
from pipeline.io.errors import InputError, PuzzleError
from pipeline.publish.packs import files_through
from pipeline.publish.sheet import dated, numbered, sheet_text
from pipeline.verify.packs import language_folders
from pipeline.words.clues import chosen_clue


def _days_to_hand_out(
    call: Call, books: Books, first: date | None, last: date | None, practice: bool
) -> list[date]:
    """The days that are asked for, or none for the practice set. Refused while an edit waits."""
    if bool(first) == practice:
        raise InputError("Give either the days or --practice.")
    if practice and not books.practice:
        raise InputError(
            f"There is no practice set. "
            f"`puzzles practice --lang {books.code} --count 160` makes one."
        )
    days = books.whole_stretch(first, last) if first else []
    planned = plan(call, books.code, may_skip=True)
    if days:
        refuse_waiting_edits(planned, days[0], days[-1])
    elif [p.id for _, p in planned.practice] != [p.id for _, p in books.practice]:
        raise PuzzleError("The practice set is behind the latest edits. Run `puzzles run`.")
    return days


class Edition(Runs, Choices, Themes, Words, History, Sets):
    """One edition's commands. Each call reads the files, and the date, afresh."""

    def __init__(
        self, folders: Folders, today: date | None, code: str, previews: Previews | None = None
    ) -> None:
        folders.require_edition(code)
        super().__init__(folders, today, previews)
        self.code = code

    def __repr__(self) -> str:
        return f"<Edition {self.code} of {self.root}>"

    @cached_property
    def name(self) -> str:
        with self._reading() as (_, books):
            return books.edition.name

    @cached_property
    def locale(self) -> str:
        with self._reading() as (_, books):
            return books.edition.locale

    def status(self) -> Status:
        with self._reading() as (call, _):
            return status(call, self.code)

    def verify(self) -> Verification:
        """Solve every scheduled puzzle again, and check its par, words, rests and pack."""
        with self._reading() as (call, books):
            return verified(call, *language_folders(books.edition.packs))

    def calibrate(self, file: str | PathLike[str], **how: Unpack[How]) -> Calibration:
        """Compare difficulty with play results. With `apply`, adopt the weights if better."""
        from pipeline.api.calibration import calibrate  # It loads scipy.

        how["dry_run"] = how.get("dry_run", False) or not how.get("apply")
        with self._call(**how) as call:
            return calibrate(call, self.code, Path(file))

    def days(self, first: date = date.min, last: date = date.max) -> list[Day]:
        with self._reading() as (_, books):
            return [Day.of(books, when) for when in books.calendar.days if first <= when <= last]

    def day(self, when: date) -> Day:
        with self._reading() as (_, books):
            return Day.of(books, *books.stretch(when, None))

    def exercises(self) -> list[Puzzle]:
        """The practice set."""
        with self._reading() as (_, books):
            return [Puzzle.of(None, slot, Entry(puzzle)) for slot, puzzle in books.practice]

    def clues(self, puzzles: Iterable[Puzzle]) -> dict[tuple[str, str], str]:
        """The clues that the game gives for these puzzles, by a puzzle's id and the word."""
        with self._reading() as (call, _):
            known = call.tables(self.code).clues
        return {
            (p.id, word): chosen_clue(known[word], p.id, p.slot, set(p.solution) - {word})
            for p in puzzles
            for word in p.to_find
            if word in known
        }

    def pack_files(self) -> dict[str, bytes]:
        """The packs of every scheduled day, those held back too, by their paths."""
        with self._reading() as (call, books):
            return files_through(books, call.tables(self.code), date.max)

    def sheet(
        self, first: date | None = None, last: date | None = None, *, practice: bool = False
    ) -> str:
        """The days, or the practice set, as CSV: a row a puzzle."""
        with self._reading() as (call, books):
            days = _days_to_hand_out(call, books, first, last, practice)
            rows = dated(books.calendar, days) if days else numbered(easy_to_hard(books.practice))
            return sheet_text(rows, call.tables(self.code).clues)

    def printable(
        self, first: date | None = None, last: date | None = None, *, practice: bool = False
    ) -> Printable:
        """The days, or the practice set, for paper. The edition must be screened."""
        with self._reading() as (call, books):
            days = _days_to_hand_out(call, books, first, last, practice)
            tables = call.tables(self.code)
            refuse_unscreened(books, tables)
            return Printable.of(
                books, tables, days, easy_to_hard(books.practice if practice else ())
            )

    def _worksheet(self, printable: Printable, clues: bool) -> str:
        from pipeline.ui.paper.pages import Paper

        return Paper(printable, load_branding(self.folders), clues).worksheet()

    def print(
        self,
        first: date | None = None,
        last: date | None = None,
        *,
        out: str | PathLike[str],
        svg: str | PathLike[str] | None = None,
        clues: bool = False,
        practice: bool = False,
        slot: str = "",
        large: bool = False,
    ) -> Path:
        """Write days as pages, or the practice set as a book, and drawings to `svg` if given."""
        from pipeline.ui.paper.pages import Paper

        printable = self.printable(first, last, practice=practice)
        paper = Paper(printable, load_branding(self.folders), clues, slot=slot, large=large)
        paper.write(Path(out), Path(svg) if svg else None)
        return Path(out)
