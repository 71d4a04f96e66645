"""Pack format 1. These models check packs in `verify` and give the published JSON Schema."""

from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from pipeline.kinds import KINDS
from pipeline.kinds.base import Count, Kind, PackedPuzzle, PackedWord, Part

FORMAT = 1
Date = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$", description="The player's local day.")]


class PackedDay(Part):
    """<language>/<date>.json"""

    format: Literal[1]
    language: str
    date: Date
    number: Count
    revision: Count

    def puzzles(self) -> list[tuple[Kind, PackedPuzzle]]:
        return [(kind, puzzle) for kind in KINDS.values() for puzzle in getattr(self, kind.name)]


@cache
def _day_model(kinds: tuple[Kind, ...]) -> type[PackedDay]:
    lists: dict[str, Any] = {kind.name: (GenericAlias(list, kind.packed), ...) for kind in kinds}
    return create_model("PackedDay", __base__=PackedDay, __doc__=PackedDay.__doc__, **lists)


class PackedLexicon(Part):
    """<language>/lexicons/<hash>.json"""

    accepted: list[PackedWord]
    familiar: list[PackedWord]
    hidden: list[PackedWord]


class Credit(Part):
    credit: str
    licence: str
    licence_text: str = ""


class IndexedDay(Part):
    date: Date
    file: str = Field(pattern=r"^\d{4}-\d\d-\d\d\.json$")
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class PackedIndex(Part):
    """<language>/index.json"""

    format: Literal[1]
    language: str
    name: str
    alphabet: str
    first_number: int = Field(0, ge=0, description="The number of the first day listed.")
    licence: str = Field("", description="The terms of the packs themselves.")
    credits: list[Credit]
    days: list[IndexedDay]


class PackedLanguages(Part):
    """languages.json"""

    format: Literal[1]
    languages: list[str]


def packed_day_model() -> type[PackedDay]:
    """A day, with a list for each kind."""
    return _day_model(tuple(KINDS.values()))


def schemas() -> dict[str, type[Part]]:
    return {
        "day": packed_day_model(),
        "lexicon": PackedLexicon,
        "index": PackedIndex,
        "languages": PackedLanguages,
    }
