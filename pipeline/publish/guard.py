"""Keeping what players have met: no export may change or remove it unasked."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from hashlib import sha256

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar
from pipeline.calendar.file import calendar_path, has_stray_lexicons
from pipeline.calendar.history import CUT_OFF
from pipeline.calendar.releases import Release, save_releases
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError
from pipeline.io.files import file_stamp, shown
from pipeline.publish.export import day_bytes
from pipeline.publish.published import exported_days, indexed_hashes, revision_in

Published = dict[date, set[Release]]
NAMED_DAYS = 31


def release_of(calendar: Calendar, when: date) -> Release:
    return Release(
        when, calendar.days[when].revision, sha256(day_bytes(calendar, when)).hexdigest()
    )


def published(books: Books) -> Published:
    """Every version of a released day that players may have met: on record, or in the packs."""
    edition, versions = books.edition, defaultdict(set)
    for release in books.releases:
        versions[release.day].add(release)
    listed = indexed_hashes(edition)
    for when, path in exported_days(edition).items():
        if when <= books.released and (revision := revision_in(edition, path)):
            found, indexed = file_stamp(path), listed.get(path.name)
            # Where the index vouches for the calendar's bytes, other bytes are mere damage.
            damaged = found != indexed and when in books.calendar.days
            if not (damaged and indexed == release_of(books.calendar, when).sha256):
                versions[when].add(Release(when, revision, found))
    return dict(sorted(versions.items()))


def _follows(new: Release, versions: set[Release]) -> bool:
    return all(old == new or old.revision < new.revision for old in versions)


def departures(calendar: Calendar, met: Published) -> list[date]:
    """The released days that the calendar lacks, or has otherwise and with no newer revision."""
    return [
        when
        for when, versions in met.items()
        if when not in calendar.days or not _follows(release_of(calendar, when), versions)
    ]


def revised(books: Books, planned: Calendar, days: Collection[date], met: Published) -> Calendar:
    """The planned calendar, with a new revision for each of these days whose pack would differ."""
    result = dict(planned.days)
    for when in days:
        versions = set(met.get(when, ()))
        versions |= {release_of(books.calendar, when)} if when in books.calendar.days else set()
        if not _follows(release_of(planned, when), versions):
            result[when] = replace(result[when], revision=max(v.revision for v in versions) + 1)
        elif when in books.calendar.days:
            result[when] = replace(result[when], terms=books.calendar.days[when].terms)
    return replace(planned, days=result)


def record_releases(books: Books, calendar: Calendar) -> None:
    released = {release_of(calendar, when) for when in calendar.days if when <= books.released}
    save_releases(books.edition, books.releases | released)


def last_cut_off(books: Books) -> date | None:
    """The last day of the latest export, if that held later ones back."""
    for event in reversed(books.history):
        if event.action == CUT_OFF:
            return parse_date(event.subject) if event.subject else None
    # The first release kept no history, so there only the packs can tell.
    exported = None if books.releases else max(exported_days(books.edition), default=None)
    return exported if exported and exported < (books.calendar.last or exported) else None


def refuse_lost_calendar(books: Books) -> None:
    edition = books.edition
    if books.calendar.days:
        return
    if books.releases or exported_days(edition) or has_stray_lexicons(edition):
        raise InputError(
            f"{shown(calendar_path(edition))} is missing, but there has been a calendar here, and "
            "a new one would change its days and numbers. Restore it from git, or give it up with "
            f"`puzzles restart --lang {edition.code}`."
        )


def refuse_departures(books: Books, calendar: Calendar, met: Published) -> None:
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
    if not departures(calendar, {day: met.get(day, set()) & books.releases for day in days}):
        ways.append(f"Or, if those packs never went out, delete {shown(books.edition.packs)}.")
    which = named if len(days) <= NAMED_DAYS else f"{len(days):,} days from {days[0]} on"
    raise InputError(
        f"The {code} calendar differs from what was released on {which}. It may be an older one, "
        "and nothing has been written.\n" + "\n".join(ways)
    )


def refuse_cut_off(books: Books, through: date | None) -> None:
    live = [day for day in exported_days(books.edition) if through and through < day <= books.today]
    if live:
        raise InputError(
            f"A cut-off at {through} would remove {books.edition.code} packs that are live, from "
            f"{live[0]} to {live[-1]}. Give --through {books.today} or later."
        )
