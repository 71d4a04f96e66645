"""One edition of a workspace: every command as a method."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any, Self

from pipeline.api import running, snapshots, status
from pipeline.api.call import config_of, locked
from pipeline.api.editor import Editor
from pipeline.api.results import (
    Credits,
    Day,
    Explanation,
    Puzzle,
    Restart,
    Run,
    Status,
    Verification,
    Word,
)
from pipeline.api.solving import Words
from pipeline.calendar.days import Entry
from pipeline.calendar.history import Event
from pipeline.config.edition import EditionConfig
from pipeline.io.errors import Stale
from pipeline.publish.credits import credits_of, licence_of
from pipeline.publish.sheet import sheet_text
from pipeline.stages.publishing import files_through
from pipeline.stages.runner import Progress
from pipeline.stages.span import Request
from pipeline.words.marks import markable, own_marks, spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, as_word

EXPLAINED = ("word", "tier", "rule", "sources", "rank", "zipf", "lemma", "obscurity")


class Edition(Editor, Words):
    """It keeps no state: each call sees the files, and the date, as they are then."""

    def __repr__(self) -> str:
        return f"<Edition {self.code} of {self._home.folders.root}>"

    def _run(
        self,
        request: Request,
        only: str = "",
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        with self._home.call(writes=not dry_run) as call:
            return running.run(call, [self.code], request, progress, only)[0]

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
        return self._run(running.filling(start, days, through), "", dry_run, progress)

    def ingest(self) -> Run:
        return self._run(Request(), "ingest")

    def filter(self) -> Run:
        return self._run(Request(), "filter")

    def graph(self) -> Run:
        return self._run(Request(), "graph")

    def sample(self, start: date | None = None, days: int = 365) -> Run:
        return self._run(running.filling(start, days), "sample")

    def solve(self) -> Run:
        return self._run(Request(), "solve")

    def score(self) -> Run:
        return self._run(Request(), "score")

    def schedule(self, start: date | None = None, days: int = 365) -> Run:
        return self._run(running.filling(start, days), "schedule")

    def export(self, through: date | None = None) -> Run:
        return self._run(Request(through=through), "export")

    def reissue(
        self, *days: date, reason: str = "", dry_run: bool = False, progress: Progress | None = None
    ) -> Run:
        """Correct released days by today's marks, vetoes and pins, under a new revision."""
        with self._home.call(writes=not dry_run) as call:
            return running.reissue(call, self.code, days, " ".join(reason.split()), progress)

    def apply(self, *, progress: Progress | None = None) -> Run:
        """Bring the waiting edits into the calendar and packs. It adds no day, and exposes none."""
        return self._run(running.applying(), progress=progress)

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
        with self._home.call(writes=not dry_run) as call:
            request = running.redealing(call.work(self.code).books, first, last, reason)
            return running.run(call, [self.code], request, progress)[0]

    def practice(
        self,
        count: int,
        *,
        reason: str = "",
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Run:
        """Have so many undated puzzles in all, keeping those that there are."""
        return self._run(running.practising(count, reason), "", dry_run, progress)

    def restart(
        self, first: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Restart:
        """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
        with self._home.call(writes=not dry_run) as call:
            return running.restart(call, self.code, first, reason)

    def verify(self) -> Verification:
        """Re-prove the exported packs, against the workspace's words and calendar too."""
        from pipeline.api.verifying import verify

        return verify(self._home, self._home.folders.packs / self.code)[0]

    # Looking

    def status(self) -> Status:
        with self._work() as work:
            return status.status(work)

    def days(self, first: date = date.min, last: date = date.max) -> list[Day]:
        with self._work() as work:
            wanted = (when for when in work.books.calendar.days if first <= when <= last)
            return [status.day_of(work.books, when) for when in wanted]

    def day(self, when: date) -> Day:
        with self._work() as work:
            return status.day_of(work.books, *work.books.stretch(when, None))

    def exercises(self) -> list[Puzzle]:
        """The practice set."""
        with self._work() as work:
            return [Puzzle.of(None, slot, Entry(puzzle)) for slot, puzzle in work.books.practice]

    def sheet(self, first: date, last: date | None = None) -> str:
        """The days as CSV, a row a puzzle."""
        with self._work() as work:
            return sheet_text(work.books.calendar, work.books.stretch(first, last))

    def _for_print(self, first: date, last: date | None) -> tuple[list[Day], Credits]:
        with self._work() as work:
            days = [status.day_of(work.books, when) for when in work.books.stretch(first, last)]
            sources = tuple((each["credit"], each["licence"]) for each in credits_of(work.edition))
            return days, Credits(sources=sources, licence=licence_of(work.edition))

    def pack_files(self) -> dict[str, bytes]:
        """The packs of every scheduled day, withheld ones too, by their paths."""
        with self._work() as work:
            return files_through(work, None)

    def history(self) -> list[Event]:
        """Every edit and every change to the calendar, oldest first."""
        with self._work() as work:
            return work.books.history

    def _spelt(self, typed: str) -> str:
        return as_word(typed, self._alphabet)

    def words(self, pattern: str = "") -> list[Word]:
        query = "SELECT word, tier, obscurity FROM {} WHERE regexp_matches(word, ?) ORDER BY word"
        with self._work() as work:
            return [
                Word(w, Tier(tier), score)
                for w, tier, score in work.select("words", query, pattern)
            ]

    def explain(self, word: str) -> Explanation:
        """A word's tier, the rule or mark that gave it, and the words one letter from it."""
        query = (
            f"SELECT {', '.join(EXPLAINED)} FROM {{}} WHERE regexp_matches(word, ?) ORDER BY word"
        )
        with self._work() as work:
            word = markable(work.edition, word)
            alike = "|".join(f"{word[:i]}.{word[i + 1 :]}" for i in range(len(word)))
            rows = {row[0]: row for row in work.select("words", query, f"^({alike})$")}
            marked = own_marks(work.edition).parsed(lambda row: spelt(work.edition, row["word"]))
        own = rows.pop(word, None)
        neighbours = {
            name: tuple(other for other, row in rows.items() if row[1] in tiers)
            for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
        }
        if not own:
            return Explanation(word=word, rule="in no source", neighbours=neighbours)
        facts: dict[str, Any] = dict(zip(EXPLAINED, own, strict=True)) | {"tier": Tier(own[1])}
        return Explanation(**facts, neighbours=neighbours, is_marked=word in marked)

    # Editing as one step, for a front end that several people may have open

    def _config(self) -> EditionConfig:
        return config_of(self._home.folders, self.code)

    def version(self) -> str:
        """A text that changes whenever the calendar, a decision or a setting does."""
        return snapshots.version_of(self._config())

    @contextmanager
    def _held(self, version: str) -> Iterator[Self]:
        with locked(self._home.folders):
            if version not in ("", self.version()):
                raise Stale(f"{self.code} has changed since you read it, so nothing was done.")
            yield type(self)(replace(self._home, holds_lock=True), self.code)

    @contextmanager
    def transaction(self, version: str = "") -> Iterator[Self]:
        """Hold the lock over several calls, such as an edit and `apply`, as one step for `undo`.

        It is refused unless the edition still has the version, where one is given. An edit whose
        run is refused is taken back.
        """
        with self._held(version) as held, snapshots.one_step(self._config(), self._home.clock()[0]):
            yield held

    def can_undo(self) -> bool:
        return snapshots.can_undo(self._config())

    def undo(self, version: str = "", *, progress: Progress | None = None) -> Run:
        """Put decisions and calendar back as they were before the latest transaction."""
        with self._held(version) as held, snapshots.undone(self._config(), self._home.clock()[0]):
            return held.apply(progress=progress)
