"""Passing tables between polars and DuckDB."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import polars as pl


@cache
def _engine() -> duckdb.DuckDBPyConnection:
    """The one in-memory DuckDB database. Starting one takes longer than most queries."""
    return duckdb.connect(config={"threads": 1})


class Stream:
    """A table seen only through Arrow's C interface, so that neither side asks for pyarrow."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


def fetch(connection: duckdb.DuckDBPyConnection, query: str, values: Any = None) -> pl.DataFrame:
    """Run the query, and return its rows as a polars table."""
    return pl.DataFrame(Stream(connection.sql(query, params=values)))


@contextmanager
def _holding(name: str, table: pl.DataFrame) -> Iterator[duckdb.DuckDBPyConnection]:
    """A new cursor with a temporary copy of the table, since a stream can be read only once."""
    with _engine().cursor() as connection:
        connection.register("stream", Stream(table))
        yield connection.execute(f"CREATE TEMP TABLE {name} AS FROM stream")


def scored(script: Path, features: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """The features with the columns that the script computes from them."""
    numbers = features.select(pl.selectors.numeric()).with_row_index("position")
    with _holding("features", numbers) as connection:
        scores = fetch(connection, script.read_text("utf-8"), dict(weights))
    return features.with_columns(scores)
