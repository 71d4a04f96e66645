"""Pack format 1. These models check packs in `verify` and give the published JSON Schema."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1
Word = Annotated[str, Field(pattern=r"^[^A-Z\s]+$", description="Lower case and NFC.")]
Date = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$", description="The player's local day.")]
Count = Annotated[int, Field(ge=1)]
Score = Annotated[int, Field(ge=0, le=100)]
Side = Annotated[int, Field(ge=0, le=7)]


class Part(BaseModel):
    # Later releases may add fields, so a reader passes over those that it does not know.
    model_config = ConfigDict(strict=True)


class PackedPuzzle(Part):
    id: str
    par: Count
    difficulty: Score
    obscurity: Score
    theme: str = Field("", description="An editor's text. Show it as text, never as HTML.")


class PackedLadder(PackedPuzzle):
    level: Count
    start: Word
    end: Word
    solution: list[Word] = Field(min_length=2)
    lexicon: str = Field(pattern=r"^lexicons/[0-9a-f]+\.json$")


class GridSolution(Part):
    words: list[Word] = Field(min_length=1)
    cells: list[tuple[Side, Side]] = Field(min_length=1, description="[row, column], from 0.")


class PackedGrid(PackedPuzzle):
    size: str = Field(pattern=r"^[3-8]x[3-8]$", description="Rows by columns.")
    rows: list[Word] = Field(min_length=3, max_length=8)
    solution: GridSolution
    words: list[Word] = Field(description="Every accepted word that can be traced in the grid.")


class PackedDay(Part):
    """<language>/<date>.json"""

    format: Literal[1]
    language: str
    date: Date
    number: Count
    revision: Count
    ladders: list[PackedLadder]
    grids: list[PackedGrid]


class PackedLexicon(Part):
    """<language>/lexicons/<hash>.json"""

    accepted: list[Word]
    familiar: list[Word]
    hidden: list[Word]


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
    credits: list[Credit]
    days: list[IndexedDay]


class PackedLanguages(Part):
    """languages.json"""

    format: Literal[1]
    languages: list[str]


SCHEMAS: dict[str, type[Part]] = {
    "day": PackedDay,
    "lexicon": PackedLexicon,
    "index": PackedIndex,
    "languages": PackedLanguages,
}
