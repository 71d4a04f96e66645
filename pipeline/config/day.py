"""The settings in configs/day.yaml that every kind shares. Each kind adds a section."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from pipeline.config.base import Format, Settings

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
