"""The books: an edition's records and decisions together, as of one date and under one secret."""

import os
import secrets
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

from pipeline.calendar.days import Entry, Place
from pipeline.calendar.decisions import Decisions, sheet_edits
from pipeline.calendar.files import entry_of, exercises_of
from pipeline.calendar.history import (
    PINNED,
    REDEALT,
    Approval,
    Before,
    fingerprint,
    read_approvals,
)
from pipeline.calendar.releases import Records
from pipeline.calendar.themes import HOLIDAYS, Theme, theme_among
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import Folders
from pipeline.io.errors import InputError
from pipeline.io.files import read_own_text, write_whole
from pipeline.io.journal import MERGE_MARKERS
from pipeline.io.seeds import digest
from pipeline.io.text import one_line
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Subject, subject_of


def _secret_in(path: Path) -> str:
    """The file's secret, or "". Where a merge has kept those of two clones, the lowest counts."""
    lines = map(str.strip, read_own_text(path).splitlines()) if path.is_file() else ()
    return min((line for line in lines if line and not line.startswith(MERGE_MARKERS)), default="")


def secret_of(folders: Folders) -> str:
    """The stored secret, or else the one that the first command to write will store.

    It is mixed into every deal, so no outsider can work out a coming day.
    A new one waits in output/, so that a dry run shows the puzzles that the real run will deal.
    """
    waiting = folders.output / folders.secret.name
    given = one_line(os.environ.get("PUZZLES_SECRET", ""))
    if secret := _secret_in(folders.secret) or given or _secret_in(waiting):
        return secret
    secret = secrets.token_hex(16)
    with suppress(OSError):  # A workspace that cannot be written to can still be read.
        write_whole(waiting, secret.encode())
    return secret


def store_secret(folders: Folders, secret: str) -> None:
    if not _secret_in(folders.secret):
        write_whole(folders.secret, f"{secret}\n".encode())
    (folders.output / folders.secret.name).unlink(missing_ok=True)


class Books(Records, Decisions):
    def __init__(
        self, edition: EditionConfig, clock: date, secret: str, is_publishing: bool = False
    ) -> None:
        super().__init__(edition.folders, edition.code, clock, is_publishing)
        self.edition, self.secret = edition, secret

    @property
    def salt(self) -> str:
        """What every random choice of a deal is seeded with. A restart changes it."""
        return digest(self.secret, self.edition.rules.seed, self.code, self.log.era)

    @property
    def ahead_setting(self) -> str:
        """The setting publish_ahead_days as the record of exports stores it: "" if unset."""
        days = self.edition.rules.publish_ahead_days
        return "" if days is None else str(days)

    @cached_property
    def turned_down(self) -> list[tuple[Subject, date]]:
        """The subjects that an editor has redealt, pinned over or vetoed, each with its day."""
        return [
            (subject_of(kind_of_slot(change.slot).name, change.before.words), change.date)
            for event in self.history
            if not (event.undone and event.before)
            for change in event.changes
            if change.why in (REDEALT, PINNED) or change.before.id in self.vetoes
        ]

    def restored(self, before: Before) -> Self:
        """A copy of the books in which the puzzles that an edit replaced are back."""
        books, days = copy(self), dict(self.calendar.days)
        for record in before.days:
            if (when := date.fromisoformat(record["day"])) in days and not self.is_released(when):
                back = {each["slot"]: entry_of(self.code, each) for each in record["puzzles"]}
                days[when] = replace(
                    days[when],
                    entries={**days[when].entries, **back},
                    title=record["title"],
                    is_salted=record["salted"],
                )
        books.calendar = replace(self.calendar, days=days)
        if before.practice:
            books.practice = exercises_of(self.code, before.practice)
        return books

    @cached_property
    def approvals(self) -> dict[date, Approval]:
        """The approvals of days that have not changed since. Of two for a day, the first counts."""
        days = self.calendar.days
        return {
            each.day: each
            for each in sorted(read_approvals(self.folder), key=lambda approval: approval.on)[::-1]
            if each.day in days and each.content == fingerprint(days[each.day])
        }

    def theme_on(self, day: date, is_redealt: bool = False) -> Theme | None:
        """The day's theme: one of the editor's own that covers it, or else a holiday.

        A holiday applies only to a day that is new, redealt or has it already, so adding one
        changes no scheduled day.
        """
        if own := theme_among(self.themes, day):
            return own
        holiday = theme_among(self.holidays, day)
        if not holiday or is_redealt or not (stored := self.calendar.days.get(day)):
            return holiday
        has_it = stored.title == holiday.title or any(e.themed for e in stored.entries.values())
        return holiday if has_it or self._was_holiday(stored.title) else None

    def _was_holiday(self, title: str) -> bool:
        """Whether a holiday had this title until an edit, saved or drafted, renamed it."""
        if not title:
            return False
        saved = (edit for event in self.history for edit in event.decision.sheets)
        edits = (
            each for each in (*saved, *sheet_edits(self.edition)) if each.name == HOLIDAYS.name
        )
        return any(row.get("title") == title for edit in edits for row in edit.removed)

    def title_on(self, day: date, is_redealt: bool = False) -> str:
        """The title that the day should have: that of a pin, or else of its theme."""
        theme = self.theme_on(day, is_redealt)
        return self.pinned_titles.get(day) or (theme.title if theme else "")

    def is_themed(self, place: Place, entry: Entry) -> bool:
        """Whether the day's theme has chosen the puzzle. It may be stored as a pin."""
        theme = self.theme_on(place[0]) if entry.themed or entry.pinned else None
        if not theme or not theme.has(entry.puzzle):
            return False
        return entry.themed or any(pin.at == place for pin in theme.puzzles)

    def places_of(self, id: str) -> list[tuple[date | None, str, Entry]]:
        """Where the puzzle with this id stands: on a day, or in the practice set."""
        undated = ((None, slot, Entry(puzzle)) for slot, puzzle in self.practice)
        return [each for each in chain(self.calendar.entries(), undated) if each[2].puzzle.id == id]

    def stretch(self, first: date, last: date | None) -> list[date]:
        """The scheduled days from `first` to `last`, or `first` alone. Raises if there are none."""
        days, code = self.calendar.days, self.edition.code
        if last and last < first:
            raise InputError(f"{last} is before {first}. Give the earlier date first.")
        if found := [day for day in days if first <= day <= (last or first)]:
            return found
        if not days:
            raise InputError(f"Nothing is scheduled in {code} yet. Run `puzzles run` first.")
        reach = f"{self.calendar.first} to {self.calendar.last}"
        raise InputError(f"{first} is not in the {code} calendar, which runs from {reach}.")

    def whole_stretch(self, first: date, last: date | None) -> list[date]:
        """As `stretch`, but every day must be scheduled."""
        days, code = self.stretch(first, last), self.edition.code
        if days[0] > first:
            raise InputError(f"The {code} calendar starts on {days[0]}. Start there.")
        if last and days[-1] < last:
            raise InputError(
                f"The {code} calendar ends on {days[-1]}. Stop there, or schedule the rest with "
                f"`puzzles run --lang {code} --start {first} --days {(last - first).days + 1}`."
            )
        return days
