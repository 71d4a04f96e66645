"""Pack format 1. These models check packs in `verify` and give the published JSON Schema."""

from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, RootModel, create_model

from pipeline.kinds import KINDS
from pipeline.kinds.base import ALWAYS_LISTED, Count, Kind, PackedPuzzle, PackedWord, Part

INDEX, PRACTICE, DAY_FILES = "index.json", "practice.json", "????-??-??.json"

Date = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$", description="The player's local day.")]
Clue = Annotated[str, Field(min_length=1, max_length=60)]
ClueFile = Annotated[str, Field(pattern=r"^clues/[0-9a-f]+\.json$")]


class PackedPractice(Part):
    """<language>/practice.json"""

    format: Literal[1]
    language: str

    def puzzles(self) -> list[tuple[Kind, PackedPuzzle]]:
        return [(kind, puzzle) for kind in KINDS.values() for puzzle in getattr(self, kind.name)]


class PackedDay(PackedPractice):
    """<language>/<date>.json"""

    date: Date
    number: Count
    revision: Count
    title: str = Field("", description="An editor's text. Show it as text, never as HTML.")


Pack = TypeVar("Pack", bound=PackedPractice)


@cache
def _with_lists(base: Any, kinds: tuple[Kind, ...]) -> Any:
    lists: dict[str, Any] = {
        kind.name: (GenericAlias(list, kind.packed), ... if kind.name in ALWAYS_LISTED else [])
        for kind in kinds
    }
    return create_model(base.__name__, __base__=base, __doc__=base.__doc__, **lists)


def with_puzzles(base: type[Pack]) -> type[Pack]:
    """The model, with a list for each kind."""
    model: type[Pack] = _with_lists(base, tuple(KINDS.values()))
    return model


class PackedLexicon(Part):
    """<language>/lexicons/<hash>.json"""

    accepted: list[PackedWord]
    familiar: list[PackedWord]
    hidden: list[PackedWord]


class PackedClues(RootModel[dict[PackedWord, Clue]]):
    """<language>/clues/<hash>.json: the clue for each word of one length. Show it as text."""

    model_config = ConfigDict(defer_build=True)


class PackedMoreClues(RootModel[dict[PackedWord, list[Clue]]]):
    """A file that `more_clues` lists: the further clues for each word of one length."""

    model_config = ConfigDict(defer_build=True)


class Credit(Part):
    credit: str
    licence: str
    licence_text: str = ""


class IndexedDay(Part):
    date: Date
    file: str = Field(pattern=r"^\d{4}-\d\d-\d\d\.json$")
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class IndexedPractice(Part):
    file: Literal["practice.json"]
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class PackedIndex(Part):
    """<language>/index.json"""

    format: Literal[1]
    language: str
    name: str
    locale: str = Field("", description="The language of an edition such as nb-barn.")
    alphabet: str
    first_number: int = Field(0, ge=0, description="The number of the first day listed.")
    licence: str = Field("", description="The terms of the packs themselves.")
    credits: list[Credit]
    days: list[IndexedDay]
    practice: IndexedPractice | None = None
    clues: dict[str, ClueFile] = Field({}, description="By word length, the file with the clues.")
    more_clues: dict[str, ClueFile] = Field(
        {}, description="By word length, the file with each word's list of further clues."
    )


class PackedLanguages(Part):
    """languages.json"""

    format: Literal[1]
    languages: list[str]


def schemas() -> dict[str, type[BaseModel]]:
    return {
        "day": with_puzzles(PackedDay),
        "practice": with_puzzles(PackedPractice),
        "lexicon": PackedLexicon,
        "clues": PackedClues,
        "more_clues": PackedMoreClues,
        "index": PackedIndex,
        "languages": PackedLanguages,
    }
