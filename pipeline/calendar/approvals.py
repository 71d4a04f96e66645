"""Approvals: who signed a day off, and when. One lapses if the day's puzzles change."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from pipeline.calendar.days import Day
from pipeline.calendar.history import Mention
from pipeline.config.edition import EditionConfig
from pipeline.io.journal import extend_journal, read_journal
from pipeline.io.seeds import digest

FORMAT = 2  # Format 1 has no withdrawals.


@dataclass(frozen=True)
class Approval:
    day: date
    by: str
    on: date
    content: str  # The fingerprint of the day as it was signed.


@dataclass(frozen=True)
class Withdrawal:
    withdrawn: Approval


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
    """The approvals that have not been withdrawn."""
    standing: dict[Approval, None] = {}
    for line in read_journal(approvals_path(edition), Approval | Withdrawal, FORMAT):
        if isinstance(line, Withdrawal):
            standing.pop(line.withdrawn, None)
        else:
            standing[line] = None
    return list(standing)


def record_approvals(edition: EditionConfig, lines: Iterable[Approval | Withdrawal]) -> None:
    """Lines are only ever added, so that no merge can bring a withdrawn approval back."""
    extend_journal(approvals_path(edition), ({"format": FORMAT} | asdict(line) for line in lines))
