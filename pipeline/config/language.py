"""configs/<language>.yaml: where a language's words come from and how they get their tiers."""

import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import SchemaError, SchemaValidator, core_schema

from pipeline.config.base import Format, Settings

MAX_LETTERS = 60  # A trie node keeps its letters as the bits of one integer.


def _letters(text: str) -> str:
    letters = unicodedata.normalize("NFC", "".join(text.lower().replace(",", " ").split()))
    if not letters.isalpha() or len(set(letters)) != len(letters) or len(letters) > MAX_LETTERS:
        raise ValueError(f"give each letter once, and {MAX_LETTERS} at most")
    return letters


def _pattern(text: str) -> str:
    # Pydantic compiles patterns with Rust's regex crate, as polars does when it runs them.
    try:
        SchemaValidator(core_schema.str_schema(pattern=text))
    except SchemaError as error:
        reason = str(error).rpartition("error: ")[2]
        raise ValueError(f'"{text}" is not a plain regular expression: {reason}') from error
    return text


Letters = Annotated[str, AfterValidator(_letters)]


class Credited(Settings):
    credit: str = ""
    licence: str = ""
    licence_file: str = ""


class Source(Credited):
    file: str
    capitals_are_names: bool = False


class Frequencies(Credited):
    wordfreq: str = ""
    file: str = ""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.wordfreq and self.file:
            raise ValueError("give wordfreq or file, not both")
        return self


class TierSettings(Settings):
    familiar_zipf: float = 3.0
    short_familiar_zipf: float = 3.5
    inflection_zipf: float = 2.5
    featured_zipf: float = 3.5
    familiar_size: int = 35
    borrows_from: str = ""


class ObscurityRules(Settings):
    per_size: float = 0.03
    unfamiliar: float = 1.0


class Language(Settings):
    format: Format = 1
    extends: str = ""
    name: str = ""
    first_number: int = Field(1, ge=1, le=10**9)
    alphabet: Letters
    vowels: Letters = "aeiouyæøåäöü"
    min_length: int = Field(3, ge=2)
    max_length: int = Field(15, le=64)
    sources: list[Source] = Field(min_length=1)
    frequencies: Frequencies = Frequencies()
    lemmatizer: Literal["none", "lemminflect", "simplemma"] = "none"
    endings: list[str] = []
    plural_endings: list[str] = []
    hidden_patterns: list[Annotated[str, Field(min_length=1), AfterValidator(_pattern)]] = []
    glue_words: list[str] = []
    marks: list[str] = []
    spellings: str = ""
    only_words: str = ""
    refuse_hidden: bool = False
    screened: bool = False
    needs_offensive_marks: bool = True
    publish: bool = True
    tiers: TierSettings = TierSettings()
    obscurity: ObscurityRules = ObscurityRules()
    day: dict[str, Any] = {}

    @model_validator(mode="after")
    def _some_length(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError("min_length is above max_length. Swap them")
        return self
