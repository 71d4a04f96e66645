"""What went out: the record of releases, and the calendar as that record leaves it.

Lines are only ever added to the record, so no edit or merge touches them. A restart too is a line,
which voids earlier ones and begins a new era. The one witness is a copy in output/, which shows
when git has brought back an older curated/. Nothing here needs an edition's settings.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple, Self

from pipeline import upgrade
from pipeline.calendar.days import Calendar, Exercise
from pipeline.calendar.files import (
    CALENDAR,
    Lines,
    calendar_of,
    day_record,
    has_stray_lexicons,
    read_lines,
    read_practice,
)
from pipeline.calendar.history import Event, history_journal, read_history
from pipeline.config.folders import Folders
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.io.files import shown
from pipeline.io.journal import Journal, parser_of
from pipeline.kinds.base import Record

FORMAT = 3
RELEASED_AHEAD = timedelta(days=2)  # A run releases this far ahead, before any time zone is there.
# Published days are on record this far ahead, so that a month without a run moves none of them.
RECORDED_AHEAD = timedelta(days=31)
NAMED_DAYS = 31


@dataclass(frozen=True)
class Version:
    """One version of a day, as it went out."""

    day: date
    revision: int
    sha256: str  # Of its pack.
    on: date = date.min  # When it went out.
    is_released: bool = True
    is_published: bool = False  # Whether `publish` or `site` put it in a folder to upload.
    era: int = 0  # How many restarts came before.
    # The day as the calendar stores it. Only the first version with this hash has it.
    whole: Record | None = field(default=None, compare=False)

    def may_follow(self, earlier: Iterable["Version"]) -> bool:
        """Whether each of the earlier versions is the same, or has a lower revision."""
        return all(old.sha256 == self.sha256 or old.revision < self.revision for old in earlier)


def version_of(calendar: Calendar, when: date) -> Version:
    return Version(when, calendar.days[when].revision, sha256(calendar.pack(when)).hexdigest())


@dataclass(frozen=True)
class Export:
    """How far the packs reached."""

    on: date
    through: date  # date.min for no day.
    setting: str  # What publish_ahead_days was, or "" if it was unset.
    era: int = 0
    is_published: bool = False
    is_screened: bool = True  # If not, its days were for the editor's eyes alone.
    turn: int = field(default=0, compare=False)  # How many exports came before.


@dataclass(frozen=True)
class GivingUp:
    """A restart."""

    era: int  # The era that it begins.
    restart: date  # The first day that it gives up; date.min for every day.


Line = Version | Export | GivingUp


def _stored(line: Line) -> Record:
    return {name: value for name, value in vars(line).items() if value is not None}


class Log:
    """The lines of a record of releases."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self.lines = list(lines)
        self.exports = [line for line in self.lines if isinstance(line, Export)]
        self.restarts = [line for line in self.lines if isinstance(line, GivingUp)]
        self.era = max((restart.era for restart in self.restarts), default=0)
        versions = [line for line in self.lines if isinstance(line, Version)]
        self.versions = self.in_force(versions)
        self.wholes = {each.sha256: each.whole for each in reversed(versions) if each.whole}

    @classmethod
    def read(cls, journal: Journal) -> Self:
        return cls(journal.read(parser_of(Line), upgrade.release_lines))

    def given_up_from(self, era: int) -> date:
        """The first day of this era's work that a later restart voided; date.max for none."""
        return min((each.restart for each in self.restarts if each.era > era), default=date.max)

    def in_force(self, versions: Iterable[Version]) -> list[Version]:
        return [each for each in versions if each.day < self.given_up_from(each.era)]

    def reach(self, export: Export | None) -> date:
        """The last day of the export that no later restart has voided; date.min for none."""
        first = self.given_up_from(export.era) if export else date.min
        return min(export.through, first - DAY) if export and first > date.min else date.min

    def last_export(self, is_published: bool = False) -> Export | None:
        exports = (each for each in reversed(self.exports) if each.is_published >= is_published)
        return max(exports, key=lambda each: (each.era, each.on, each.turn), default=None)

    @property
    def exported(self) -> date:
        """The last day in the packs."""
        return self.reach(self.last_export())

    @property
    def seen(self) -> date:
        """The last day that has ever been in screened packs, and so may have been read."""
        screened = (export for export in self.exports if export.is_screened)
        return max(map(self.reach, screened), default=date.min)

    @cached_property
    def on_site(self) -> dict[date, Version]:
        """The version of each day that was published last."""
        published = (each for each in self.versions if each.is_published)
        return {each.day: each for each in sorted(published, key=lambda v: (v.revision, v.on))}

    def precedence(self, version: Version) -> tuple[int, bool, date, int, str]:
        """The order of a day's versions, winner first: highest revision, published, earliest."""
        edits = self.wholes.get(version.sha256, {}).get("edits", 0)
        return -version.revision, not version.is_published, version.on, edits, version.sha256


class Outgoing(NamedTuple):
    """What a command sends out, for the record."""

    through: date  # The last day in the packs.
    setting: str
    released: date  # The last day that is then released.
    is_screened: bool = True


class Records:
    """An edition's calendar, releases, practice set and history, each read when first needed."""

    def __init__(self, folders: Folders, code: str, clock: date, is_publishing: bool) -> None:
        self.folders, self.code, self.folder = folders, code, folders.curated(code)
        self.clock, self.is_publishing = clock, is_publishing
        self.journal = Journal(self.folder / "releases.jsonl", FORMAT)
        self.witness = Journal(folders.output / "releases" / f"{code}.jsonl", FORMAT)
        self._unsaved: list[Line] = []

    @cached_property
    def lines(self) -> Lines:
        return read_lines(self.folder)

    def keep_to_published_days(self) -> None:
        """Pass over a damaged calendar file, and take the days as the site last had them."""
        self.lines = Lines()
        wholes = (self.log.wholes.get(each.sha256) for each in self.log.on_site.values())
        self.lines = Lines(days=list(filter(None, wholes)))

    @cached_property
    def practice(self) -> list[Exercise]:
        return read_practice(self.folder)

    @cached_property
    def history(self) -> list[Event]:
        return read_history(self.folder)

    @cached_property
    def log(self) -> Log:
        log, days = Log.read(self.journal), [record["day"] for record in self.lines.days]
        if days and not log.exports:
            packed = [] if log.lines else self.folders.packs.glob(f"{self.code}/*.json")
            facts = history_journal(self.folder).records(), list({p.stem for p in packed} & {*days})
            reaches = upgrade.unrecorded_exports(self.lines.format, days[-1], *facts)
            self._unsaved += [Export(self.clock, through, "") for through in reaches]
        return Log([*log.lines, *self._unsaved])

    @cached_property
    def _witnessed(self) -> Log:
        try:
            return Log.read(self.witness)
        except InputError:  # Nothing in output/ may stop a run by being damaged.
            return Log()

    @cached_property
    def _begun(self) -> date:
        """The last exported day that may have begun somewhere, which the clock alone freezes."""
        return min(self.clock + upgrade.days_frozen_ahead(self.lines.format) * DAY, self.log.seen)

    @cached_property
    def versions(self) -> dict[date, Version]:
        """For each released day on record, the version that counts.

        A day that began while no run happened counts as it was last published. When publishing,
        that version also outranks one that a run has released since, which never reached the site.
        """
        log, rivals = self.log, defaultdict(list)
        for version in log.versions:
            if version.is_released:
                rivals[version.day].append(version)
        for day, version in log.on_site.items():
            if day <= self._begun and (self.is_publishing or day not in rivals):
                rivals[day].append(replace(version, on=date.max, is_released=False))
        return {day: min(rivals[day], key=log.precedence) for day in sorted(rivals)}

    @cached_property
    def _forgotten(self) -> list[Version]:
        """The versions that only the witness has: released ones, and those in its packs."""
        log, witness = self.log, self._witnessed
        is_behind = log.era >= witness.era and not set(witness.lines).issuperset(log.lines)

        def is_news(each: Version) -> bool:
            known = self.versions.get(each.day)
            if each.is_released:
                return not known or (each.era, each.revision) > (known.era, known.revision)
            # Packs that are older than curated/ do not overrule it.
            is_packed = not each.is_published and not is_behind and each.day <= self._begun
            return is_packed and each.revision > (known.revision if known else 0)

        return list(filter(is_news, log.in_force(witness.versions)))

    @cached_property
    def met(self) -> dict[date, list[Version]]:
        """Every version of a released day that players may have met."""
        met = defaultdict(list)
        for version in (*self.versions.values(), *self._forgotten):
            met[version.day].append(version)
        return dict(sorted(met.items()))

    @cached_property
    def calendar(self) -> Calendar:
        """The stored calendar, less what a restart gave up, with released days as they went out.

        Of two lines that a merge has kept for a day, the one that has been changed more counts.
        """

        def newness(line: Record) -> tuple[int, int, int, str]:
            return line.get("era", 0), line["revision"], line.get("edits", 0), line.get("seal", "")

        def ids(line: Record) -> list[str]:
            return [puzzle["id"] for puzzle in line["puzzles"]]

        log, overruled = self.log, []
        lines = {
            line["day"]: line
            for line in sorted(self.lines.days, key=newness)
            if line["day"] < str(log.given_up_from(line.get("era", 0)))
        }
        for when, version in self.versions.items():
            whole = log.wholes.get(version.sha256)
            if whole and (own := lines.get(str(when), whole))["revision"] <= version.revision:
                lines[str(when)] = whole
                if ids(own) != ids(whole) and own["revision"] == version.revision:
                    overruled.append(when)
        calendar = calendar_of(self.folder, lines.values())
        return replace(calendar, comments=self.lines.comments, overruled=tuple(overruled))

    @cached_property
    def recorded(self) -> date | None:
        """The last day that the records show as released. A reissued day must have been."""
        reissued = (when for when, day in self.calendar.days.items() if day.revision > 1)
        witnessed = (each.day for each in self._forgotten if each.is_released)
        return max([*self.versions, *witnessed, *reissued], default=None)

    @cached_property
    def released(self) -> date:
        """The last released date; date.min for none. No clock can undo a recorded one."""
        return max(self._begun, self.recorded or date.min)

    @cached_property
    def today(self) -> date:
        """The clock's date, or that of an earlier run if the clock has gone back."""
        return max(self.clock, (self.recorded or self.clock) - RELEASED_AHEAD)

    def is_released(self, day: date) -> bool:
        return day <= self.released and day in self.calendar.days

    def unpublished(self) -> list[date]:
        """The days whose puzzles or title differ from those published, and can still go out."""

        def is_other(version: Version) -> bool:
            whole, day = self.log.wholes.get(version.sha256), self.calendar.days.get(version.day)
            if not (whole and day):
                return False
            published = whole.get("title", ""), [puzzle["id"] for puzzle in whole["puzzles"]]
            return published != (day.title, [entry.puzzle.id for entry in day.entries.values()])

        on_site = sorted(self.log.on_site.items())
        return [when for when, each in on_site if when > self._begun and is_other(each)]

    # The guard: no export may change or remove a released day, unless it is reissued.

    def departures(self, calendar: Calendar) -> list[date]:
        """The released days that the calendar lacks, or has changed under the same revision."""
        return [
            when
            for when, versions in self.met.items()
            if when not in calendar.days or not version_of(calendar, when).may_follow(versions)
        ]

    def revised(self, planned: Calendar, days: Collection[date]) -> Calendar:
        """The planned calendar, with a new revision for each of these days whose pack differs."""
        result, stored = dict(planned.days), self.calendar
        for when in days:
            own = [version_of(stored, when)] if when in stored.days else []
            if not version_of(planned, when).may_follow(earlier := self.met.get(when, []) + own):
                result[when] = replace(result[when], revision=max(v.revision for v in earlier) + 1)
            elif own:
                result[when] = replace(result[when], terms=stored.days[when].terms)
        return replace(planned, days=result)

    def refuse_lost_calendar(self) -> None:
        """Refuse to start a new calendar where there are signs that one has gone missing."""
        if (path := self.folder / CALENDAR).exists():
            return
        was_given_up = GivingUp(self.log.era, date.min) in self.log.restarts
        has_traces = self.log.in_force(self._witnessed.versions) or has_stray_lexicons(self.folder)
        if self.versions or (has_traces and not was_given_up):
            raise InputError(
                f"{shown(path)} is missing, but there has been a calendar here, and a new one "
                "would change its days and numbers. Restore it from git, or give it up with "
                f"`puzzles restart --lang {self.code}`."
            )

    def refuse_departures(self, calendar: Calendar) -> None:
        """Refuse a calendar that differs from what was released, and name the ways out."""
        if not (departed := self.departures(calendar)):
            return
        # Nothing is written, so the days that this plan would have mended need a way out too.
        days, code = sorted({*departed, *self.departures(self.calendar)}), self.code
        named = " ".join(map(str, days))
        ways = [
            f"Restore the newer calendar.jsonl, releases.jsonl and lexicons/ in curated/{code}/ "
            "from git."
        ]
        if len(days) <= NAMED_DAYS and days[0] >= (calendar.first or days[0]):
            ways.append(
                f"Or publish it as a new revision: `puzzles reissue {named} --lang {code}`."
            )
        restart = f"puzzles restart --lang {code} --from {days[0]}"
        ways.append(f"Or give up the days from there: `{restart}`.")
        if {version.day for version in self._forgotten}.issuperset(departed):
            ways.append(f"Or, if its packs never went out, delete {shown(self.folders.output)}.")
        which = named if len(days) <= NAMED_DAYS else f"{len(days):,} days from {days[0]} on"
        raise InputError(
            f"The {code} calendar differs from what was released on {which}. It may be an older "
            "one, and nothing has been written.\n" + "\n".join(ways)
        )

    # Writing

    def _new_export(self, sent: Outgoing, log: Log) -> list[Line]:
        """A line for how far the packs reach, if that is news.

        It is dated no earlier than the last one, so it counts even if the clock has gone back.
        """
        last = log.last_export()
        on = max(self.today, last.on) if last and last.era == log.era else self.today
        new = Export(on, sent.through, sent.setting, log.era, self.is_publishing, sent.is_screened)
        is_known = last and new == replace(
            last, on=on, is_published=last.is_published and self.is_publishing
        )
        return [] if is_known else [replace(new, turn=len(log.exports))]

    def _new_versions(self, calendar: Calendar, released: date, published: date) -> list[Line]:
        """A line for each day that is released or published, unless it is on record already."""
        log, new = self.log, list[Line]()
        on_record = {
            (each.day, each.sha256, each.is_released, is_published)
            for each in log.versions
            if each.sha256 in log.wholes
            for is_published in {False, each.is_published}
        }
        published = min(published, self.today + RECORDED_AHEAD)
        for when in (when for when in calendar.days if when <= max(released, published)):
            version, state = version_of(calendar, when), (when <= released, when <= published)
            is_known = (when, version.sha256, *state) in on_record
            if not is_known or (when <= published and log.on_site[when].sha256 != version.sha256):
                whole = None if version.sha256 in log.wholes else day_record(calendar, when)
                about = self.today, *state, log.era, whole
                new.append(Version(when, version.revision, version.sha256, *about))
        return new

    def save_implied(self) -> None:
        """Record what only an older calendar's format tells, before that calendar is replaced."""
        self.journal.extend(map(_stored, self._unsaved))

    def record(self, calendar: Calendar, sent: Outgoing | None) -> None:
        """Put on record what goes out. Call it before the packs are written."""
        published = sent.through if sent and self.is_publishing else date.min
        versions = self._new_versions(calendar, sent.released if sent else self.released, published)
        exports = self._new_export(sent, self.log) if sent else []
        # The nightly job adds its lines at the end, and an editor at the top, so the two merge.
        self.journal.extend(map(_stored, [*versions, *exports]), atop=not self.is_publishing)
        if sent:
            packed = (version_of(calendar, when) for when in calendar.days if when <= sent.through)
            unreleased = [replace(each, is_released=False, era=self.log.era) for each in packed]
            self._save_witness([*self.log.lines, *versions, *exports, *unreleased])

    def _save_witness(self, lines: Iterable[Line]) -> None:
        records = (_stored(line) for line in lines)
        self.witness.save({k: v for k, v in each.items() if k != "whole"} for each in records)

    def give_up(self, first: date) -> None:
        """Void the record from this day on. If all goes, a damaged record is given up too."""
        try:
            log = self.log if first > date.min else Log.read(self.journal)
        except InputError:
            # Its eras still count, or the next deal could be the one that is given up.
            eras = re.findall(rb'"era": (\d{1,9})', self.journal.path.read_bytes())
            self.journal.path.unlink()
            log = Log(GivingUp(int(era), date.min) for era in set(eras))
        # After git has brought back an older curated/, the witness knows of later restarts.
        new: list[Line] = [GivingUp(era := max(log.era, self._witnessed.era) + 1, first)]
        if last := log.last_export():
            through = Log([*log.lines, *new]).reach(last)
            new.append(replace(last, on=self.clock, through=through, era=era, is_published=False))
        witnessed = self._forgotten if first > date.min else []  # It still counts for earlier days.
        self.save_implied()
        self.journal.extend(map(_stored, new))
        self._save_witness([*log.lines, *new, *witnessed])
