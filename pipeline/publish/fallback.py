"""Rebuilding an edition's packs from its record of releases, when nothing else can be read."""

from datetime import date
from itertools import takewhile

from pipeline.calendar.file import calendar_of
from pipeline.calendar.releases import ReleaseLog, release_path
from pipeline.config.folders import Folders
from pipeline.io.dates import DAY, dates
from pipeline.publish.export import pack_files


def as_last_published(folders: Folders, code: str, today: date) -> dict[str, bytes]:
    """The packs of the released days, and of later ones as last published; {} if there are none."""
    log = ReleaseLog.read(release_path(folders, code))
    versions = log.last_published() | log.released(today + DAY, is_publishing=True)
    wholes = {day: log.wholes[v.sha256] for day, v in versions.items() if v.sha256 in log.wholes}
    if not wholes or not log.heading:
        return {}
    days = takewhile(wholes.__contains__, dates(min(wholes), log.exported))
    calendar = calendar_of(folders.curated(code), map(wholes.__getitem__, days), {})
    return pack_files(log.heading, calendar, date.max, {}, {})
