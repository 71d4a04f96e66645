"""What a pin says of a ladder."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.kinds.base import Wish
from pipeline.kinds.ladders.settings import level_slot
from pipeline.words.marks import spelt
from pipeline.words.tiers import Word


def parse_ends(edition: EditionConfig, row: Row) -> tuple[Word, Word]:
    start, end = spelt(edition, row["start"]), spelt(edition, row["end"])
    if len(start) != len(end) or start == end:
        raise InputError(f"{start} and {end} must be two words of the same length.")
    return start, end


@dataclass(frozen=True)
class Ends(Wish):
    columns: ClassVar[tuple[str, ...]] = ("level", "start", "end")
    needs: ClassVar[str] = "a ladder's start, end and level"

    start: Word
    end: Word

    @classmethod
    def parse(cls, edition: EditionConfig, row: Row) -> tuple[Self, str]:
        level = re.fullmatch(r"(\d{1,2})([.,]0*)?", row["level"])
        if row["level"] and not level:
            raise InputError(f'"{row["level"]}" is not a level. Write its number.')
        return cls(*parse_ends(edition, row)), level_slot(int(level[1])) if level else ""

    def cells(self) -> dict[str, str]:
        return {"start": self.start, "end": self.end}

    @property
    def headwords(self) -> tuple[Word, ...]:
        return self.start, self.end
