"""configs/<language>.yaml: where a language's words come from and how they get their tiers."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from pipeline.config.base import Format, Settings

MAX_LETTERS = 60  # A trie node keeps its letters as the bits of one integer.


def _letters(text: str) -> str:
    letters = unicodedata.normalize("NFC", "".join(text.lower().replace(",", " ").split()))
    if not letters.isalpha() or len(set(letters)) != len(letters) or len(letters) > MAX_LETTERS:
        raise ValueError(f"give each letter once, and {MAX_LETTERS} at most")
    return letters


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f'"{text}" is not a regular expression: {error}') from error
    if not text or re.search(r"\(\?[=!<]|\\\d", text):
        raise ValueError("give a plain pattern, without look-around or back references")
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


class TierRules(Settings):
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
    name: str = ""
    alphabet: Letters
    vowels: Letters = "aeiouyæøåäöü"
    min_length: int = Field(3, ge=2)
    max_length: int = Field(15, le=64)
    sources: list[Source] = Field(min_length=1)
    frequencies: Frequencies = Frequencies()
    lemmatizer: Literal["none", "lemminflect", "simplemma"] = "none"
    endings: list[str] = []
    plural_endings: list[str] = []
    hidden_patterns: list[Annotated[str, AfterValidator(_pattern)]] = []
    tiers: TierRules = TierRules()
    obscurity: ObscurityRules = ObscurityRules()
    day: dict[str, Any] = {}

    @model_validator(mode="after")
    def _some_length(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError("min_length is above max_length. Swap them")
        return self
