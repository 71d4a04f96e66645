"""The practice set: undated puzzles, which the calendar never uses."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from pipeline.config.edition import EditionConfig
from pipeline.io.journal import read_journal, save_journal
from pipeline.kinds import kind_of_slot
from pipeline.kinds.base import Puzzle, Record


class Exercise(NamedTuple):
    """A puzzle of the practice set, and the slot that it was dealt for."""

    slot: str
    puzzle: Puzzle


def easy_to_hard(exercises: Iterable[Exercise]) -> list[Exercise]:
    return sorted(exercises, key=lambda each: each.puzzle.difficulty)


def practice_path(edition: EditionConfig) -> Path:
    return edition.curated / "practice.jsonl"


def read_practice(edition: EditionConfig) -> list[Exercise]:
    def parse(record: Record) -> Exercise:
        puzzle = kind_of_slot(record["slot"]).puzzle.from_record(edition.code, record)
        if puzzle.id != record["id"]:
            raise ValueError
        return Exercise(record["slot"], puzzle)

    return read_journal(practice_path(edition), Annotated[Record, AfterValidator(parse)])


def save_practice(edition: EditionConfig, exercises: list[Exercise]) -> None:
    records = ({"slot": slot, "id": puzzle.id} | puzzle.record() for slot, puzzle in exercises)
    save_journal(practice_path(edition), records)
