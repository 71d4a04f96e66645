"""Approvals: who signed a day off, and when. One lapses if the day's puzzles change."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from pipeline.calendar.days import Day
from pipeline.calendar.history import Mention
from pipeline.config.edition import EditionConfig
from pipeline.io.journal import read_journal, save_journal
from pipeline.io.seeds import digest


@dataclass(frozen=True)
class Approval:
    day: date
    by: str
    on: date
    content: str  # The fingerprint of the day as it was signed.


def fingerprint(day: Day) -> str:
    """A hash of what a reviewer reads. It leaves out the lexicons, which most marks change."""
    read = (
        (slot, *asdict(Mention.of(entry)).values(), entry.puzzle.link)
        for slot, entry in day.entries.items()
    )
    return digest(day.title, *(part for parts in read for part in parts))[:16]


def approvals_path(edition: EditionConfig) -> Path:
    return edition.curated / "approvals.jsonl"


def read_approvals(edition: EditionConfig) -> list[Approval]:
    return read_journal(approvals_path(edition), Approval)


def save_approvals(edition: EditionConfig, approvals: Iterable[Approval]) -> None:
    save_journal(approvals_path(edition), map(asdict, sorted(approvals, key=lambda a: a.day)))
