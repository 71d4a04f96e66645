"""The books: an edition's calendar, releases and decisions, read as of one date."""

from datetime import date, timedelta
from functools import cached_property

from pipeline.calendar.approvals import Approval, fingerprint, read_approvals
from pipeline.calendar.days import Calendar, Entry, Place
from pipeline.calendar.decisions import Decisions
from pipeline.calendar.file import calendar_of, read_lines
from pipeline.calendar.lines import FORMAT, Lines
from pipeline.calendar.practice import Exercise, read_practice
from pipeline.calendar.releases import ReleaseLog, Version, copy_path, release_path
from pipeline.calendar.themes import Theme, theme_among
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import DAY, parse_date
from pipeline.io.errors import InputError
from pipeline.io.seeds import digest

RELEASED_AHEAD = timedelta(days=2)  # A run releases this far ahead, before any time zone is there.


class Books(Decisions):
    """One edition's records in curated/, each read when first needed. `clock` is today's date."""

    def __init__(
        self,
        edition: EditionConfig,
        clock: date,
        secret: str,
        is_publishing: bool = False,
    ) -> None:
        super().__init__(edition)
        self.clock, self.secret, self.is_publishing = clock, secret, is_publishing

    @property
    def salt(self) -> str:
        """What every random choice of a deal is seeded with. A restart changes it."""
        return digest(self.secret, self.edition.rules.seed, self.edition.code, self.log.era)

    @cached_property
    def _lines(self) -> Lines:
        return read_lines(self.edition)

    @property
    def ahead_setting(self) -> str:
        """The setting publish_ahead_days as the record of exports stores it: "" if unset."""
        days = self.edition.rules.publish_ahead_days
        return "" if days is None else str(days)

    def _older_cut_off(self, log: ReleaseLog) -> date:
        """The last day that a release before 1.2 exported, from its history or its packs."""
        for event in reversed(self.history):
            if event.action == "cut-off":
                return parse_date(event.subject) if event.subject else date.max
        days = {record["day"] for record in self._lines.days}
        packed = days.intersection(path.stem for path in self.edition.packs.glob("*.json"))
        return date.fromisoformat(max(packed)) if packed and not log.versions else date.max

    @cached_property
    def log(self) -> ReleaseLog:
        """The record of releases.

        An older workspace has no record of exports, so all its scheduled days are entered as seen.
        """
        log = ReleaseLog.read(release_path(self.edition.folders, self.edition.code))
        if self._lines.format < FORMAT and not log.exports:
            last = date.fromisoformat(self._lines.days[-1]["day"])
            for through in (last, min(last, self._older_cut_off(log))):
                log.add_export(self.clock, through, self.ahead_setting)
        return log

    @cached_property
    def copy_of_log(self) -> ReleaseLog:
        """The copy of the record of releases in output/; empty if it is missing or damaged."""
        try:
            return ReleaseLog.read(copy_path(self.edition.folders, self.edition.code))
        except InputError:  # Nothing in output/ may stop a run by being damaged.
            return ReleaseLog()

    @cached_property
    def _frozen_by_clock(self) -> date:
        """The last exported day that may have begun somewhere."""
        # The first release recorded no releases, and froze by the clock alone.
        ahead = RELEASED_AHEAD if self._lines.format == 1 else DAY
        return min(self.clock + ahead, self.log.seen)

    @cached_property
    def versions(self) -> dict[date, Version]:
        """For each released day on record, the version that counts."""
        return self.log.released(self._frozen_by_clock, self.is_publishing)

    @cached_property
    def forgotten(self) -> list[Version]:
        """The released versions that only output/ has, because git brought back an old curated/."""
        return [
            each
            for each in self.log.in_force(self.copy_of_log.in_force(self.copy_of_log.versions))
            if each.is_released
            and (
                not (known := self.versions.get(each.day))
                or (each.era, each.revision) > (known.era, known.revision)
            )
        ]

    @cached_property
    def calendar(self) -> Calendar:
        """The stored calendar, less what a restart gave up, with released days as they went out."""
        log, wholes = self.log, self.log.wholes
        days = (
            record
            for record in self._lines.days
            if record["day"] < str(log.given_up_from(record.get("era", 0)))
        )
        released = {d: wholes[v.sha256] for d, v in self.versions.items() if v.sha256 in wholes}
        calendar = calendar_of(self.edition.curated, days, released)
        calendar.comments = self._lines.comments
        return calendar

    @cached_property
    def practice(self) -> list[Exercise]:
        return read_practice(self.edition)

    @cached_property
    def approvals(self) -> dict[date, Approval]:
        """The approvals of days that have not changed since. Of two for a day, the first counts."""
        days = self.calendar.days
        return {
            each.day: each
            for each in sorted(read_approvals(self.edition), key=lambda approval: approval.on)[::-1]
            if each.day in days and each.content == fingerprint(days[each.day])
        }

    @cached_property
    def recorded(self) -> date | None:
        """The last day that the records show as released. A reissued day must have been."""
        reissued = (when for when, day in self.calendar.days.items() if day.revision > 1)
        return max([*self.versions, *(v.day for v in self.forgotten), *reissued], default=None)

    @cached_property
    def released(self) -> date:
        """The last released date; date.min for none.

        A clock set back cannot undo a recorded one.
        """
        return max(self._frozen_by_clock, self.recorded or date.min)

    @cached_property
    def today(self) -> date:
        """The clock's date, or that of an earlier run if the clock has gone back."""
        return max(self.clock, (self.recorded or self.clock) - RELEASED_AHEAD)

    def is_released(self, day: date) -> bool:
        return day <= self.released and day in self.calendar.days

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
        return holiday if has_it else None

    def title_on(self, day: date, is_redealt: bool = False) -> str:
        """The title that the day should have: that of a pin, or else of its theme."""
        theme = self.theme_on(day, is_redealt)
        return self.pinned_titles.get(day) or (theme.title if theme else "")

    def is_themed(self, place: Place, entry: Entry) -> bool:
        """Whether the day's theme has chosen the puzzle. Release 1.1 stored that as a pin."""
        theme = self.theme_on(place[0]) if entry.themed or entry.pinned else None
        if not theme or not theme.has(entry.puzzle):
            return False
        return entry.themed or any(pin.at == place for pin in theme.puzzles)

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
