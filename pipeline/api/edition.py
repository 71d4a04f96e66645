"""One edition of a workspace: every command as a method.

The modules that load polars are imported by the methods that need them, so that a run with
nothing to do stays quick.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self, Unpack

from pipeline.api import approving, edits, found, looking, restarting, running, snapshots
from pipeline.api.call import Home, locked
from pipeline.api.planning import Editing, How, editing
from pipeline.api.results import (
    Calibration,
    Day,
    Edit,
    Explanation,
    Found,
    Imported,
    Marked,
    Printable,
    Puzzle,
    Restart,
    Run,
    Signed,
    Status,
    Themed,
    Verification,
    Word,
)
from pipeline.api.solving import Words
from pipeline.calendar.days import Entry
from pipeline.calendar.history import Event
from pipeline.calendar.pins import parse_waivers
from pipeline.config.edition import EditionConfig, load_edition
from pipeline.io.errors import InputError, Stale
from pipeline.io.files import Draft
from pipeline.io.text import label
from pipeline.kinds import day_model, slot_named
from pipeline.kinds.base import Pin
from pipeline.kinds.ladders.pin import Ends
from pipeline.stages.exporting import files_through
from pipeline.stages.request import Request
from pipeline.stages.runner import with_clues
from pipeline.stages.work import Progress, Work
from pipeline.words.tiers import Tier, as_tier, as_word

WordsOrFile = Sequence[str] | str | PathLike[str]  # The words, or the path of a file with them.


class Edition(Words):
    """One edition's commands. Each call reads the files, and the date, afresh."""

    def __init__(self, home: Home, code: str) -> None:
        home.folders.require_edition(code)
        self._home, self.root, self.code = home, home.folders.root, code

    def __repr__(self) -> str:
        return f"<Edition {self.code} of {self.root}>"

    def _config(self) -> EditionConfig:
        return load_edition(self._home.folders, self.code, day_model(), Draft())

    @cached_property
    def name(self) -> str:
        return self._config().name

    @cached_property
    def locale(self) -> str:
        return self._config().locale

    @contextmanager
    def _work(self) -> Iterator[Work]:
        with self._home.call() as call:
            yield call.work(self.code)

    def _editing(self, **how: Unpack[How]) -> AbstractContextManager[Editing]:
        return editing(self._home, lambda call: self.code, **how)

    def _run(
        self, request: Request, dry_run: bool = False, progress: Progress | None = None
    ) -> Run:
        with self._home.call(not dry_run, progress) as call:
            return running.run(call, [self.code], request)[0]

    # Making packs

    def run(
        self,
        start: date | None = None,
        days: int = 365,
        *,
        through: date | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        """Run every stage that is out of date, keeping what is scheduled."""
        return self._run(running.filling(start, days, through), dry_run, progress)

    def ingest(self) -> Run:
        return self._run(running.one_stage("ingest"))

    def filter(self) -> Run:
        return self._run(running.one_stage("filter"))

    def graph(self) -> Run:
        return self._run(running.one_stage("graph"))

    def sample(self, start: date | None = None, days: int = 365) -> Run:
        return self._run(running.one_stage("sample", start, days))

    def solve(self) -> Run:
        return self._run(running.one_stage("solve"))

    def score(self) -> Run:
        return self._run(running.one_stage("score"))

    def schedule(self, start: date | None = None, days: int = 365) -> Run:
        return self._run(running.one_stage("schedule", start, days))

    def export(self, through: date | None = None) -> Run:
        return self._run(running.one_stage("export", through=through))

    def reissue(
        self, *days: date, reason: str = "", dry_run: bool = False, progress: Progress | None = None
    ) -> Run:
        """Correct released days by today's marks, vetoes and pins, under a new revision."""
        with self._home.call(not dry_run, progress) as call:
            request = running.reissuing(call.work(self.code).books, days, reason)
            return running.run(call, [self.code], request)[0]

    def apply(self, *, dry_run: bool = False, progress: Progress | None = None) -> Run:
        """Update the calendar and packs by the saved decisions and settings. Add no day."""
        return self._run(running.APPLYING, dry_run, progress)

    def redeal(
        self,
        first: date,
        last: date | None = None,
        *,
        reason: str = "",
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        """Fill unreleased, unpinned slots anew, up to the last day or the calendar's end."""
        with self._home.call(not dry_run, progress) as call:
            request = running.redealing(call.work(self.code).books, first, last, reason)
            return running.run(call, [self.code], request)[0]

    def practice(
        self,
        count: int,
        *,
        reason: str = "",
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        """Make the practice set `count` puzzles in all, keeping those that it has."""
        return self._run(running.practising(count, reason), dry_run, progress)

    def restart(
        self, first: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Restart:
        """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
        with self._home.call(writes=not dry_run) as call:
            return restarting.restart(call, self.code, first, reason)

    def verify(self) -> Verification:
        """Solve every scheduled puzzle again, and check its par, words, rests and pack."""
        from pipeline.api.verifying import verify

        return verify(self._home, self._home.folders.packs / self.code)[0]

    # Editing. `How` lists the keywords that all of these take.

    def mark(
        self,
        word: str,
        tier: Tier | str,
        *,
        only: bool = False,
        non_word: bool = False,
        **how: Unpack[How],
    ) -> Marked:
        """Give a word a tier. `only` spares its forms, and `non_word` lets grids spell it."""
        from pipeline.api import marking

        with self._editing(**how) as edit:
            return marking.mark(edit, word, as_tier(tier), only, non_word)

    def unmark(self, word: str, **how: Unpack[How]) -> Marked:
        from pipeline.api import marking

        with self._editing(**how) as edit:
            return marking.unmark(edit, word)

    def clue(self, word: str, text: str, **how: Unpack[How]) -> Edit:
        """Give a word the editor's own clue. An empty text takes that back."""
        from pipeline.api import marking

        with self._editing(**how) as edit:
            return marking.clue(edit, word, text)

    def veto(self, id: str, **how: Unpack[How]) -> Edit:
        """Replace one scheduled puzzle, and never use it again."""
        with self._editing(**how) as edit:
            return edits.veto(edit, id)

    def unveto(self, id: str, **how: Unpack[How]) -> Edit:
        with self._editing(**how) as edit:
            return edits.unveto(edit, id)

    def find(
        self,
        day: date | None = None,
        slot: str = "",
        *,
        word: str = "",
        words: WordsOrFile | None = None,
        linked: bool = False,
        waive: Sequence[str] = (),
        limit: int = 20,
        remember: bool = True,
    ) -> list[Found]:
        """Puzzles to choose from, best first. Their ids are remembered in output/, for `pin`."""
        from pipeline.api import choosing

        with self._work() as work:
            listed = choosing.listed(work, words or ())
            typed = [*filter(None, [word]), *listed] if word or words else None
            place = day, slot_named(slot)
            return choosing.find(work, place, typed, linked, parse_waivers(waive), limit, remember)

    def pin(
        self,
        day: date,
        *,
        id: str = "",
        ladder: tuple[str, str] | None = None,
        word: str = "",
        rows: Sequence[str] = (),
        level: int | None = None,
        size: str = "",
        slot: str = "",
        theme: str = "",
        title: str = "",
        waive: Sequence[str] = (),
        bar_shortcuts: bool = False,
        **how: Unpack[How],
    ) -> Edit:
        """Put a puzzle, a pair or a planted word in a slot. `PinRefused` lists every objection."""
        ends, name = ladder or ("", ""), slot_named(slot, level, size)
        if id and any([*ends, word, rows]):
            raise InputError("Give either --id or the puzzle's words, not both.")
        with self._editing(**how) as edit:
            if id:
                new = found.pin_of_id(edit.work, id, day, name)
            else:
                new = Pin(day, name, found.wish_of(edit.work.edition, name, ends, word, rows))
            if bar_shortcuts and isinstance(new.wish, Ends):
                new = replace(new, wish=replace(new.wish, bars_shortcuts=True))
            new = replace(new, theme=label(theme, "theme"), title=label(title, "title"))
            waived = parse_waivers([*new.waived, *waive])
            return edits.pin(edit, replace(new, waived=waived, reason=edit.reason))

    def unpin(
        self,
        day: date,
        *,
        level: int | None = None,
        size: str = "",
        slot: str = "",
        **how: Unpack[How],
    ) -> Edit:
        """Take back the day's pin for one slot, or all of the day's pins."""
        with self._editing(**how) as edit:
            return edits.unpin(edit, day, slot_named(slot, level, size))

    def swap(
        self,
        one: date,
        other: date,
        *,
        slot: str = "",
        waive: Sequence[str] = (),
        **how: Unpack[How],
    ) -> Edit:
        """Exchange two unreleased days, or one slot of them, by pinning each puzzle."""
        from pipeline.api import choosing

        with self._editing(**how) as edit:
            return choosing.swap(edit, one, other, slot_named(slot), parse_waivers(waive))

    def theme(
        self,
        first: date,
        last: date,
        *,
        words: WordsOrFile,
        title: str,
        waive: Sequence[str] = (),
        every_year: bool = False,
        **how: Unpack[How],
    ) -> Themed:
        """Give each day a ladder and a grid from the words, and the title."""
        from pipeline.api import choosing

        with self._editing(**how) as edit:
            typed = choosing.listed(edit.work, words)
            return choosing.theme(
                edit, (first, last), typed, title, parse_waivers(waive), every_year
            )

    def untheme(
        self, first: date, last: date | None = None, *, every_year: bool = False, **how: Unpack[How]
    ) -> Edit:
        """Take the days out of their themes. With `every_year`, a repeating one goes for good."""
        from pipeline.api import choosing

        with self._editing(**how) as edit:
            return choosing.untheme(edit, first, last or first, every_year)

    def import_(self, file: str | PathLike[str], **how: Unpack[How]) -> Imported:
        """Record what was published before this calendar."""
        with self._editing(**how) as edit:
            return edits.import_archive(edit, Path(file))

    def calibrate(self, file: str | PathLike[str], **how: Unpack[How]) -> Calibration:
        """Compare difficulty with play results. With `apply`, adopt the weights if better."""
        from pipeline.api.calibrating import calibrate

        how["dry_run"] = how.get("dry_run", False) or not how.get("apply")
        with self._editing(**how) as edit:
            return calibrate(edit, Path(file))

    def approve(
        self, first: date, last: date | None = None, *, by: str, **how: Unpack[How]
    ) -> Signed:
        """Sign the days off as they are scheduled. A change to a day clears its approval."""
        with self._editing(**how) as edit:
            return approving.approve(edit, first, last, by)

    def unapprove(self, first: date, last: date | None = None, **how: Unpack[How]) -> Signed:
        with self._editing(**how) as edit:
            return approving.unapprove(edit, first, last)

    def take_back(self, event: int, **how: Unpack[How]) -> Edit | Signed:
        """Take back the decision at this index of `history`, unless a later one replaced it."""
        from pipeline.api.taking_back import take_back

        with self._editing(**how) as edit:
            return take_back(edit, event)

    # Looking

    def status(self) -> Status:
        from pipeline.api.status import status

        with self._work() as work:
            return status(work)

    def days(self, first: date = date.min, last: date = date.max) -> list[Day]:
        with self._work() as work:
            wanted = (when for when in work.books.calendar.days if first <= when <= last)
            return [Day.of(work.books, when) for when in wanted]

    def day(self, when: date) -> Day:
        with self._work() as work:
            return Day.of(work.books, *work.books.stretch(when, None))

    def exercises(self) -> list[Puzzle]:
        """The practice set."""
        with self._work() as work:
            return [Puzzle.of(None, slot, Entry(puzzle)) for slot, puzzle in work.books.practice]

    def sheet(
        self, first: date | None = None, last: date | None = None, *, practice: bool = False
    ) -> str:
        """The days, or the practice set, as CSV: a row a puzzle."""
        with self._work() as work:
            return looking.sheet(work, first, last, practice)

    def printable(
        self, first: date | None = None, last: date | None = None, *, practice: bool = False
    ) -> Printable:
        """The days, or the practice set, for paper.

        Paper cannot be recalled, so it is refused if the edition is unscreened or edits are
        waiting.
        """
        with self._work() as work:
            return looking.printable(work, first, last, practice)

    def pack_files(self) -> dict[str, bytes]:
        """The packs of every scheduled day, those held back too, by their paths."""
        with self._work() as work:
            return files_through(with_clues(work), date.max)

    def history(self) -> list[Event]:
        """Every edit and every change to the calendar, oldest first."""
        with self._work() as work:
            return work.books.history

    def _spelt(self, typed: str) -> str:
        return as_word(typed, self._config().language.alphabet)

    def words(self, pattern: str = "") -> list[Word]:
        with self._work() as work:
            return looking.words(work, pattern)

    def explain(self, word: str) -> Explanation:
        """A word's tier, the rule or mark that gave it, and the words one letter from it."""
        with self._work() as work:
            return looking.explain(work, word)

    # Editing as one step, for a front end that several people may have open

    def version(self) -> str:
        """A text that changes whenever the calendar, a decision or a setting does."""
        return snapshots.version_of(self._config())

    @contextmanager
    def _held(self, version: str) -> Iterator[Self]:
        """This edition with the lock held. Raises `Stale` if a version is given and has changed."""
        with locked(self._home.folders):
            if version not in ("", self.version()):
                raise Stale(f"{self.code} has changed since you read it, so nothing was done.")
            yield type(self)(replace(self._home, holds_lock=True), self.code)

    @contextmanager
    def transaction(self, version: str = "") -> Iterator[Self]:
        """Hold the lock over several calls, such as an edit and `apply`, as one step for `undo`.

        Given a `version`, it raises `Stale` if the edition has changed since. An edit whose run is
        refused is taken back.
        """
        with self._held(version) as held, snapshots.one_step(self._config(), self._home.clock()[0]):
            yield held

    def can_undo(self) -> bool:
        return snapshots.can_undo(self._config())

    def undo(self, version: str = "", *, progress: Progress | None = None) -> Run:
        """Put decisions and calendar back as they were before the latest transaction."""
        with self._held(version) as held, snapshots.undone(self._config(), self._home.clock()[0]):
            return held.apply(progress=progress)
