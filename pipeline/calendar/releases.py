"""The record of what has been released: each day's revision, and the hash of its pack.

It is kept apart from the calendar, and once more in output/, because git can bring back an older
copy of either.
"""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.journal import read_journal, save_journal


class Release(NamedTuple):
    day: date
    revision: int
    sha256: str


def release_files(edition: EditionConfig) -> list[Path]:
    copy = edition.folders.output / "releases" / f"{edition.code}.jsonl"
    return [edition.curated / "releases.jsonl", copy]


def _release(record: dict[str, Any]) -> Release:
    return Release(date.fromisoformat(record["day"]), int(record["revision"]), record["sha256"])


def read_releases(edition: EditionConfig) -> set[Release]:
    return {release for path in release_files(edition) for release in read_journal(path, _release)}


def save_releases(edition: EditionConfig, releases: Iterable[Release]) -> None:
    records = [release._asdict() for release in sorted(releases)]
    for path in release_files(edition):
        save_journal(path, records)
