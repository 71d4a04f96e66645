"""The record of what has gone out: how far, and which version of each day, whole.

Lines are only ever added, so no later edit or merge touches them. A restart too is a line, which
voids earlier ones. A copy in output/ shows when git has brought back an older curated/.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple, Self

from pipeline.config.folders import Folders
from pipeline.io.dates import DAY
from pipeline.io.journal import extend_journal, read_journal, save_journal
from pipeline.kinds.base import Record

FORMAT = 2  # Format 1 has only released versions, each as its hash.


class Version(NamedTuple):
    """One version of a day, as it went out."""

    day: date
    revision: int
    sha256: str  # Of its pack.
    on: date = date.min  # When it went out.
    is_released: bool = True
    is_published: bool = False  # Whether `publish` or `site` put it in a folder to upload.
    era: int = 0  # How many restarts came before.


class Export(NamedTuple):
    """How far one export reached."""

    on: date
    through: date  # date.min for no day.
    setting: str  # What publish_ahead_days was, or "" if it was unset.
    era: int = 0


class Restart(NamedTuple):
    era: int  # The era that it begins.
    first: date  # The first day given up; date.min for all.


def release_path(folders: Folders, code: str) -> Path:
    return folders.curated(code) / "releases.jsonl"


def copy_path(folders: Folders, code: str) -> Path:
    return folders.output / "releases" / f"{code}.jsonl"


@dataclass
class ReleaseLog:
    versions: list[Version] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    restarts: list[Restart] = field(default_factory=list)
    wholes: dict[str, Record] = field(default_factory=dict)  # Days, by the hashes of their packs.
    heading: Record = field(default_factory=dict)  # The index, less its days.
    unsaved: list[Record] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        log = cls()
        read_journal(path, log._take, FORMAT)
        return log

    def _take(self, line: Record) -> None:
        on, era = date.fromisoformat(line.get("on", str(date.min))), int(line.get("era", 0))
        if "heading" in line:
            self.heading = dict(line["heading"])
        elif "restart" in line:
            self.restarts.append(Restart(era, date.fromisoformat(line["restart"])))
        elif "through" in line:
            through = date.fromisoformat(line["through"])
            self.exports.append(Export(on, through, str(line["setting"]), era))
        else:
            which = date.fromisoformat(line["day"]), int(line["revision"]), str(line["sha256"])
            state = line.get("is_released", True), line.get("is_published", False)
            self.versions.append(Version(*which, on, *state, era))
            if "whole" in line:
                self.wholes.setdefault(line["sha256"], dict(line["whole"]))

    def _add(self, line: Record) -> None:
        line = {key: str(its) if isinstance(its, date) else its for key, its in line.items()}
        self.unsaved.append({"format": FORMAT} | line)
        self._take(line)

    def add_version(self, version: Version, whole: Record) -> None:
        self._add(version._asdict() | ({} if version.sha256 in self.wholes else {"whole": whole}))

    def add_export(self, today: date, through: date, setting: str) -> None:
        """Note how far the packs reach, unless that is on record. A wrong clock cannot hide it."""
        last = self.last_export
        if not last or (last.through, last.setting, last.era) != (through, setting, self.era):
            on = max(today, last.on) if last and last.era == self.era else today
            self._add(Export(on, through, setting, self.era)._asdict())

    def add_heading(self, heading: Record) -> None:
        if heading != self.heading:
            self._add({"heading": heading})

    def add_restart(self, today: date, first: date, after: int) -> None:
        """Void all that was done from this day on. The new era is later than `after` too."""
        last = self.last_export
        self._add({"restart": first, "on": today, "era": max(self.era, after) + 1})
        if last:
            self.add_export(today, self._reach(last), last.setting)

    def save(self, path: Path) -> None:
        if self.unsaved:
            extend_journal(path, self.unsaved)
        self.unsaved = []

    def save_copy(self, path: Path) -> None:
        """Write all but the whole days, which is enough to tell whether curated/ is older."""
        marks = [*map(Version._asdict, self.versions), *map(Export._asdict, self.exports)]
        restarts = ({"restart": each.first, "era": each.era} for each in self.restarts)
        save_journal(path, ({"format": FORMAT} | line for line in (*marks, *restarts)))

    def is_newer_than(self, other: Self) -> bool:
        """Whether it records something that the other does not."""
        known = {*other.versions, *other.exports, *other.restarts}
        return not known.issuperset([*self.versions, *self.exports, *self.restarts])

    @property
    def era(self) -> int:
        return max((restart.era for restart in self.restarts), default=0)

    def given_up_from(self, era: int) -> date:
        """The first day that later restarts have taken from what was done in this era."""
        return min((each.first for each in self.restarts if each.era > era), default=date.max)

    def _reach(self, export: Export) -> date:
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
        return [each for each in versions if each.day < self.given_up_from(each.era)]

    def last_published(self) -> dict[date, Version]:
        """The version of each day that the published site has."""
        published = (each for each in self.in_force(self.versions) if each.is_published)
        return {each.day: each for each in sorted(published, key=lambda v: (v.revision, v.on))}

    def released(self, begun: date, is_publishing: bool) -> dict[date, Version]:
        """The version that stands for each day on record. Days up to `begun` may be in play.

        A day that began while no run happened stands as it was last published. To the publisher
        that also outranks what a run has released since, which never reached the site.
        """
        rivals = defaultdict(list)
        for version in self.in_force(self.versions):
            if version.is_released:
                rivals[version.day].append(version)
        for day, version in self.last_published().items():
            if day <= begun and (is_publishing or day not in rivals):
                rivals[day].append(version._replace(on=date.max, is_released=False))
        return {day: min(rivals[day], key=self._precedence) for day in sorted(rivals)}

    def _precedence(self, version: Version) -> tuple[int, bool, date, int, str]:
        """Of a day's versions the lowest stands: a reissue, a published one, then the first."""
        edits = self.wholes.get(version.sha256, {}).get("edits", 0)
        return -version.revision, not version.is_published, version.on, edits, version.sha256
