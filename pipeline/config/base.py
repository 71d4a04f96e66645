"""The base model and the field types that all settings share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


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
