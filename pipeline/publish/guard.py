"""The guard on released days: no export may change or remove one, unless it is reissued."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date, timedelta
from hashlib import sha256
from typing import NamedTuple

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.file import calendar_path, has_stray_lexicons
from pipeline.calendar.lines import day_record
from pipeline.calendar.releases import Version
from pipeline.io.errors import InputError
from pipeline.io.files import file_stamp, shown
from pipeline.publish.export import day_bytes
from pipeline.publish.exported import exported_days, indexed_hashes, revision_in

NAMED_DAYS = 31
# Published days are on record this far ahead, so that a month without a run moves none of them.
RECORDED_AHEAD = timedelta(days=31)


class PackVersion(NamedTuple):
    revision: int
    sha256: str


PackVersions = dict[date, set[PackVersion]]


def version_of(calendar: Calendar, when: date) -> PackVersion:
    return PackVersion(calendar.days[when].revision, sha256(day_bytes(calendar, when)).hexdigest())


def _in_the_packs(books: Books) -> Iterator[tuple[date, PackVersion]]:
    """The released days in output/packs/ whose revision is higher than the one on record."""
    folder, copy = books.edition.packs, books.copy_of_log
    if (copy.versions or copy.exports) and books.log.is_newer_than(copy):
        return  # These packs are older than curated/, which overrules them.
    listed = indexed_hashes(folder)
    for when, path in exported_days(folder).items():
        known = books.versions[when].revision if when in books.versions else 0
        if when <= books.released and (revision := revision_in(path) or 0) > known:
            found, indexed = file_stamp(path), listed.get(path.name)
            # If the index lists the calendar's day, a file of no later revision is only damaged.
            own = version_of(books.calendar, when) if when in books.calendar.days else None
            if not (own and found != indexed == own.sha256 and revision <= own.revision):
                yield when, PackVersion(revision, found)


def released_versions(books: Books) -> PackVersions:
    """Every version of a released day that players may have met: on record, or in the packs."""
    versions = defaultdict(set)
    for version in (*books.versions.values(), *books.forgotten):
        versions[version.day].add(PackVersion(version.revision, version.sha256))
    for when, release in _in_the_packs(books):
        versions[when].add(release)
    return dict(sorted(versions.items()))


def _follows(new: PackVersion, versions: set[PackVersion]) -> bool:
    """Whether `new` may go out: each of the versions is the same, or has a lower revision."""
    return all(old == new or old.revision < new.revision for old in versions)


def departures(calendar: Calendar, met: PackVersions) -> list[date]:
    """The released days that the calendar lacks, or has changed without raising the revision."""
    return [
        when
        for when, versions in met.items()
        if when not in calendar.days or not _follows(version_of(calendar, when), versions)
    ]


def revised(books: Books, planned: Calendar, days: Collection[date], met: PackVersions) -> Calendar:
    """The planned calendar, with a new revision for each of these days whose pack would differ."""
    result = dict(planned.days)
    for when in days:
        versions = set(met.get(when, ()))
        versions |= {version_of(books.calendar, when)} if when in books.calendar.days else set()
        if not _follows(version_of(planned, when), versions):
            result[when] = replace(result[when], revision=max(v.revision for v in versions) + 1)
        elif when in books.calendar.days:
            result[when] = replace(result[when], terms=books.calendar.days[when].terms)
    return replace(planned, days=result)


def record_versions(
    books: Books, calendar: Calendar, released: date, published_through: date
) -> None:
    """Put on record each day that is released or published, unless it is there already."""
    log = books.log
    on_record = {
        (each.day, each.sha256, each.is_released, is_published)
        for each in log.in_force(log.versions)
        if each.sha256 in log.wholes
        for is_published in {False, each.is_published}
    }
    on_site, limit = log.last_published(), books.today + RECORDED_AHEAD
    for when in calendar.days:
        is_released, is_published = when <= released, when <= min(published_through, limit)
        if is_released or is_published:
            revision, digest = version_of(calendar, when)
            is_known = (when, digest, is_released, is_published) in on_record
            if not is_known or (is_published and on_site[when].sha256 != digest):
                state = books.today, is_released, is_published, log.era
                log.add_version(Version(when, revision, digest, *state), day_record(calendar, when))


def refuse_lost_calendar(books: Books) -> None:
    """Refuse to start a new calendar where there are signs that one has gone missing."""
    edition, log = books.edition, books.log
    if calendar_path(edition).exists():
        return
    was_given_up = any(each.first == date.min and each.era == log.era for each in log.restarts)
    is_in_output = books.forgotten or exported_days(edition.packs)
    if books.versions or (not was_given_up and (is_in_output or has_stray_lexicons(edition))):
        raise InputError(
            f"{shown(calendar_path(edition))} is missing, but there has been a calendar here, and "
            "a new one would change its days and numbers. Restore it from git, or give it up with "
            f"`puzzles restart --lang {edition.code}`."
        )


def refuse_departures(books: Books, calendar: Calendar, met: PackVersions) -> None:
    """Refuse a calendar that differs from what was released, and name the ways out."""
    if not (days := departures(calendar, met)):
        return
    # Nothing is written, so the days that this plan would have mended need a way out too.
    days = sorted({*days, *departures(books.calendar, met)})
    code, named = books.edition.code, " ".join(map(str, days))
    ways = [
        f"Restore the newer calendar.jsonl, releases.jsonl and lexicons/ in curated/{code}/ from "
        "git.",
        f"Or give up the days from there: `puzzles restart --lang {code} --from {days[0]}`.",
    ]
    if len(days) <= NAMED_DAYS and days[0] >= (calendar.first or days[0]):
        ways.insert(1, f"Or publish it as a new revision: `puzzles reissue {named} --lang {code}`.")
    on_record = {day: {PackVersion(v.revision, v.sha256)} for day, v in books.versions.items()}
    if not departures(calendar, on_record):
        ways.append(
            f"Or, if its packs never went out, delete {shown(books.edition.folders.output)}."
        )
    which = named if len(days) <= NAMED_DAYS else f"{len(days):,} days from {days[0]} on"
    raise InputError(
        f"The {code} calendar differs from what was released on {which}. It may be an older one, "
        "and nothing has been written.\n" + "\n".join(ways)
    )


def refuse_cut_off(books: Books, through: date) -> None:
    """Refuse a --through that would remove the pack of today or of an earlier day."""
    last = min(books.log.exported, books.today)
    if live := [day for day in books.calendar.days if through < day <= last]:
        raise InputError(
            f"A cut-off at {through} would remove {books.edition.code} packs that are live, from "
            f"{live[0]} to {live[-1]}. Give --through {books.today} or later."
        )
