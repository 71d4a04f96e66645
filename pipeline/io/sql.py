"""Passing tables between polars and DuckDB."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import duckdb
import polars as pl

_BUSY = Lock()  # One connection serves all threads, as a new one costs as much as a query.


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


def scored(script: Path, features: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """The features with the columns that the script computes from them."""
    numbers = features.select(pl.selectors.numeric().exclude("points")).with_row_index("position")
    with _BUSY:
        connection = _engine().register("features", Stream(numbers))
        return features.with_columns(fetch(connection, script.read_text("utf-8"), dict(weights)))
