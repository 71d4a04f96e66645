"""The record of releases: how far the packs have reached, and each day as it went out.

Lines are only ever added, so no later edit or merge touches them. A restart too is a line, which
voids earlier ones. A copy in output/ shows when git has brought back an older curated/.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from pipeline.config.folders import Folders
from pipeline.io.dates import DAY
from pipeline.io.journal import extend_journal, read_journal, save_journal
from pipeline.kinds.base import Record

FORMAT = 2  # Format 1 has only released versions, each as its hash.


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


@dataclass(frozen=True)
class Export:
    """How far one export reached."""

    on: date
    through: date  # date.min for no day.
    setting: str  # What publish_ahead_days was, or "" if it was unset.
    era: int = 0


@dataclass(frozen=True)
class Restart:
    era: int  # The era that it begins.
    first: Annotated[
        date, Field(validation_alias="restart")
    ]  # The first day given up; date.min for all.


@dataclass(frozen=True)
class Heading:
    """What the index last said of the edition itself, such as its name and credits."""

    heading: Record


LogLine = Version | Export | Restart | Heading


def _stored(line: LogLine) -> Record:
    fields = {name: value for name, value in vars(line).items() if value is not None}
    if isinstance(line, Restart):
        fields["restart"] = fields.pop("first")
    return {"format": FORMAT} | fields


def release_path(folders: Folders, code: str) -> Path:
    return folders.curated(code) / "releases.jsonl"


def copy_path(folders: Folders, code: str) -> Path:
    return folders.output / "releases" / f"{code}.jsonl"


@dataclass
class ReleaseLog:
    """The content of releases.jsonl. New lines wait in `unsaved` until `save`."""

    versions: list[Version] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    restarts: list[Restart] = field(default_factory=list)
    wholes: dict[str, Record] = field(default_factory=dict)  # Days, by the hashes of their packs.
    heading: Record = field(default_factory=dict)  # The index, less its days.
    unsaved: list[LogLine] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        log = cls()
        for line in read_journal(path, LogLine, FORMAT):
            log._take(line)
        return log

    def _take(self, line: LogLine) -> None:
        match line:
            case Heading():
                self.heading = line.heading
            case Restart():
                self.restarts.append(line)
            case Export():
                self.exports.append(line)
            case Version():
                self.versions.append(line)
                if line.whole:
                    self.wholes.setdefault(line.sha256, line.whole)

    def _add(self, line: LogLine) -> None:
        self.unsaved.append(line)
        self._take(line)

    def add_version(self, version: Version, whole: Record) -> None:
        self._add(version if version.sha256 in self.wholes else replace(version, whole=whole))

    def add_export(self, today: date, through: date, setting: str) -> None:
        """Record how far the packs reach, if that has changed.

        The line is dated no earlier than the last one, so it counts even if the clock has gone
        back.
        """
        last = self.last_export
        if not last or (last.through, last.setting, last.era) != (through, setting, self.era):
            on = max(today, last.on) if last and last.era == self.era else today
            self._add(Export(on, through, setting, self.era))

    def add_heading(self, heading: Record) -> None:
        if heading != self.heading:
            self._add(Heading(heading))

    def add_restart(self, today: date, first: date, after: int) -> None:
        """Void the record from the day `first` on, and begin an era later than `after`."""
        last = self.last_export
        self._add(Restart(max(self.era, after) + 1, first))
        if last:
            self.add_export(today, self._reach(last), last.setting)

    def save(self, path: Path) -> None:
        if self.unsaved:
            extend_journal(path, map(_stored, self.unsaved))
        self.unsaved = []

    def save_copy(self, path: Path) -> None:
        """Write all but the whole days, which is enough to tell whether curated/ is older."""
        versions = (replace(version, whole=None) for version in self.versions)
        lines: list[LogLine] = [*versions, *self.exports, *self.restarts]
        save_journal(path, map(_stored, lines))

    def is_newer_than(self, other: Self) -> bool:
        """Whether it records something that the other does not, and lacks no later restart."""
        known = {*other.versions, *other.exports, *other.restarts}
        lines = [*self.versions, *self.exports, *self.restarts]
        return self.era >= other.era and not known.issuperset(lines)

    @property
    def era(self) -> int:
        return max((restart.era for restart in self.restarts), default=0)

    def given_up_from(self, era: int) -> date:
        """The first day of this era's work that a later restart voided; date.max for none."""
        return min((each.first for each in self.restarts if each.era > era), default=date.max)

    def _reach(self, export: Export) -> date:
        """The last day of the export that no later restart has voided."""
        first = self.given_up_from(export.era)
        return min(export.through, first - DAY) if first > date.min else date.min

    @property
    def last_export(self) -> Export | None:
        return max(reversed(self.exports), key=lambda each: (each.era, each.on), default=None)

    @property
    def exported(self) -> date:
        """The last day in the packs; date.min for none."""
        return self._reach(self.last_export) if self.last_export else date.min

    @property
    def seen(self) -> date:
        """The last day that has ever been in the packs, and so may have been read."""
        return max(map(self._reach, self.exports), default=date.min)

    def in_force(self, versions: Iterable[Version]) -> list[Version]:
        """The versions that no restart has voided."""
        return [each for each in versions if each.day < self.given_up_from(each.era)]

    def last_published(self) -> dict[date, Version]:
        """The version of each day that the published site has."""
        published = (each for each in self.in_force(self.versions) if each.is_published)
        return {each.day: each for each in sorted(published, key=lambda v: (v.revision, v.on))}

    def released(self, begun: date, is_publishing: bool) -> dict[date, Version]:
        """For each released day, the version that counts. Players may have seen days to `begun`.

        A day that began while no run happened counts as it was last published. When publishing,
        that version also outranks one that a run has released since, which never reached the site.
        """
        rivals = defaultdict(list)
        for version in self.in_force(self.versions):
            if version.is_released:
                rivals[version.day].append(version)
        for day, version in self.last_published().items():
            if day <= begun and (is_publishing or day not in rivals):
                rivals[day].append(replace(version, on=date.max, is_released=False))
        return {day: min(rivals[day], key=self._precedence) for day in sorted(rivals)}

    def _precedence(self, version: Version) -> tuple[int, bool, date, int, str]:
        """A sort key, winner first: highest revision, then published, then earliest."""
        edits = self.wholes.get(version.sha256, {}).get("edits", 0)
        return -version.revision, not version.is_published, version.on, edits, version.sha256
