"""One edition of a workspace: every command as a method."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from pipeline.api import running, status
from pipeline.api.call import Home, config_of
from pipeline.api.results import (
    Day,
    Edit,
    Explanation,
    Marked,
    Restart,
    Run,
    Status,
    Verification,
    Word,
)
from pipeline.api.solving import Words
from pipeline.calendar.decisions import parse_pin
from pipeline.calendar.history import Event
from pipeline.io.errors import InputError
from pipeline.kinds import slot_named
from pipeline.stages.runner import Progress
from pipeline.stages.span import Request
from pipeline.stages.work import Work
from pipeline.words.marks import markable
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, as_tier, as_word

EXPLAINED = ("word", "tier", "rule", "sources", "rank", "zipf", "lemma", "obscurity")


class Edition(Words):
    """It keeps no state: each call sees the files, and the date, as they are then."""

    def __init__(self, home: Home, code: str) -> None:
        self._home, self.code = home, code
        self._alphabet = config_of(home.folders, code).language.alphabet

    def __repr__(self) -> str:
        return f"<Edition {self.code} of {self._home.folders.root}>"

    @contextmanager
    def _work(self, writes: bool = False) -> Iterator[Work]:
        with self._home.call(writes) as call:
            yield call.work(self.code)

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

    def restart(
        self, first: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Restart:
        """Give up the calendar, or its days from a date, released ones too. A copy is kept."""
        with self._home.call(writes=not dry_run) as call:
            return running.restart(call, self.code, first, reason)

    def verify(self) -> Verification:
        """Re-prove the exported packs, against the workspace's words and calendar too."""
        from pipeline.api.verifying import verify

        with self._home.call() as call:
            return verify(call, self._home.folders.packs / self.code)[0]

    # Looking

    def status(self) -> Status:
        with self._work() as work:
            return status.status(work)

    def days(self, first: date = date.min, last: date = date.max) -> list[Day]:
        with self._work() as work:
            wanted = (when for when in work.books.calendar.days if first <= when <= last)
            return [status.day_of(work.books, when) for when in wanted]

    def day(self, when: date) -> Day:
        for day in self.days(when, when):
            return day
        raise InputError(f"{when} is not in the {self.code} calendar.")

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
        own = rows.pop(word, None)
        neighbours = {
            name: tuple(other for other, row in rows.items() if row[1] in tiers)
            for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
        }
        if not own:
            return Explanation(word=word, rule="in no source", neighbours=neighbours)
        facts: dict[str, Any] = dict(zip(EXPLAINED, own, strict=True)) | {"tier": Tier(own[1])}
        return Explanation(**facts, neighbours=neighbours)

    # Editing. These load polars, which an idle run does without.

    def mark(
        self,
        word: str,
        tier: Tier | str,
        *,
        reason: str = "",
        only: bool = False,
        non_word: bool = False,
        dry_run: bool = False,
    ) -> Marked:
        """Give a word a tier. `only` spares its forms, and `non_word` lets grids spell it."""
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.mark(work, word, as_tier(tier), reason, only, non_word)

    def unmark(self, word: str, *, reason: str = "", dry_run: bool = False) -> Marked:
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.unmark(work, word, reason)

    def veto(self, id: str, *, reason: str = "", dry_run: bool = False) -> Edit:
        """Replace one scheduled puzzle on the next run, and never use it again."""
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.veto(work, id, reason)

    def unveto(self, id: str, *, reason: str = "", dry_run: bool = False) -> Edit:
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.unveto(work, id, reason)

    def pin(
        self,
        day: date,
        *,
        ladder: tuple[str, str] | None = None,
        word: str = "",
        level: int | None = None,
        size: str = "",
        slot: str = "",
        theme: str = "",
        waive: Sequence[str] = (),
        reason: str = "",
        dry_run: bool = False,
    ) -> Edit:
        """Put a ladder or a planted word in a slot. `PinRefused` has every reason against it."""
        from pipeline.api import edits

        start, end = ladder or ("", "")
        cells = {"date": str(day), "start": start, "end": end, "word": word, "theme": theme}
        cells["waive"] = " ".join(waive)
        with self._work(not dry_run) as work:
            pin = parse_pin(work.edition, cells, slot=slot_named(slot, level, size))
            return edits.pin(work, [pin], reason)

    def unpin(
        self,
        day: date,
        *,
        level: int | None = None,
        size: str = "",
        slot: str = "",
        reason: str = "",
        dry_run: bool = False,
    ) -> Edit:
        """Take back the day's pin for one slot, or all of the day's pins."""
        from pipeline.api import edits

        name = slot_named(slot, level, size)
        with self._work(not dry_run) as work:
            going = [p for p in work.books.pins.values() if p.day == day and name in ("", p.slot)]
            if not going:
                what = f"{name} is not" if name else "Nothing is"
                raise InputError(f"{what} pinned on {day} in {self.code}.")
            return edits.unpin(work, going, reason)
