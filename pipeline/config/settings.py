"""The models of configs/day.yaml, to which each kind adds a section, and of a language's file."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import SchemaError, SchemaValidator, core_schema


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _as_pair(value: Any) -> Any:
    if isinstance(value, str) and value.strip().isdigit():
        return [value, value]
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("write a range as [lowest, highest], such as [4, 5]")
    return value


def _ascending(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"the range {list(span)} is empty. Did you mean {list(span[::-1])}?")
    return span


def _known_format(number: int) -> int:
    if number != 1:
        raise ValueError(f"this release reads format 1, not {number}. Upgrade it")
    return number


Percent = Annotated[int, Field(ge=0, le=100)]
Span = Annotated[tuple[Percent, Percent], BeforeValidator(_as_pair), AfterValidator(_ascending)]
Weight = Annotated[float, Field(ge=0, le=1000)]
Format = Annotated[int, AfterValidator(_known_format)]


Days = Annotated[int, Field(ge=0, le=36_600)]


class RestSettings(Settings):
    endpoint_days: Days = 30
    planted_days: Days = 365
    middle_uses: int = Field(5, ge=1)
    middle_days: Days = 30
    passage_days: Days = 7
    ladder_word_once_a_day: bool = True
    # Those below apply only when a slot is filled, so tightening them replaces no puzzle.
    corridor_days: Days = 0
    headword_days: Days = 0
    middle_uses_a_year: int = Field(366, ge=1)


def _days_or_all(value: object) -> object:
    if not re.fullmatch(r"all|\d{1,5}", str(value).lower()):
        raise ValueError(f'"{value}" is neither a number of days nor "all"')
    return str(value).lower()


class DaySettings(Settings):
    format: Format = 1
    seed: str = "1"
    publish_ahead_days: Annotated[int | Literal["all"] | None, BeforeValidator(_days_or_all)] = None
    rests: RestSettings = RestSettings()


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
