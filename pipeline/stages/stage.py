"""What a stage is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

if TYPE_CHECKING:
    import polars as pl

Context = TypeVar("Context")


@dataclass(frozen=True)
class Stage(Generic[Context]):
    """A stage is out of date when its inputs, or those of a stage before it, have changed."""

    name: str
    summary: str
    inputs: Callable[[Context], object]  # All that it reads, beside earlier tables and the code.
    run: Callable[[Context], "dict[str, pl.DataFrame]"]  # Changes nothing that a user sees.
    outputs: Callable[[], Iterable[str]] = tuple  # The names of the tables that `run` returns.
    write: Callable[[Context], None] | None = None  # Called once every edition has run.
    takes: Literal["", "span", "cut-off"] = ""  # Which part of a request concerns it.
    is_lasting: bool = False  # Whether later stages than the next one read its tables.
    stands_alone: bool = False  # Whether it can do without the tables of the stages before it.
