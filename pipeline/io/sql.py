"""Passing tables between polars and DuckDB."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

_ENGINE = duckdb.connect(config={"threads": 1})  # Starting one takes longer than most scripts.


class Stream:
    """A table seen only through Arrow's C interface, so that neither side asks for pyarrow."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


def fetch(connection: duckdb.DuckDBPyConnection, query: str, values: Any = None) -> pl.DataFrame:
    return pl.DataFrame(Stream(connection.sql(query, params=values)))


def rows_of(table: pl.DataFrame, query: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
    """The rows of a query on the table, which it calls {}."""
    with _ENGINE.cursor() as connection:
        connection.register("stream", Stream(table))
        connection.execute("CREATE TEMP TABLE given AS FROM stream")
        return connection.execute(query.format("given"), values).fetchall()


def scored(script: Path, features: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """The features with the columns that the script computes from them."""
    numbers = features.select(pl.selectors.numeric()).with_row_index("position")
    with _ENGINE.cursor() as connection:
        connection.register("stream", Stream(numbers))
        connection.execute("CREATE TEMP TABLE features AS FROM stream")
        scores = fetch(connection, script.read_text("utf-8"), dict(weights))
    return features.with_columns(scores)
