"""DuckDB, which is loaded only on use: scoring polars tables, and the stored ones as views."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

COPIED = "This database was copied from another workspace. Run `puzzles run` here to renew it."
UNBOUND = "WITH (DEFER_BINDING)"  # So that making a view opens none of its files.
_BUSY = Lock()  # One connection serves all threads, as a new one costs as much as a query.


@cache
def engine() -> "DuckDBPyConnection":
    """The one in-memory DuckDB database. Starting one takes longer than most queries."""
    import duckdb

    return duckdb.connect(config={"threads": 1})


class Stream:
    """A table seen only through Arrow's C interface, so that neither side asks for pyarrow."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


def fetch(connection: "DuckDBPyConnection", query: str, values: Any = None) -> pl.DataFrame:
    """Run the query, and return its rows as a polars table."""
    return pl.DataFrame(Stream(connection.sql(query, params=values)))


def scored(script: Path, features: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """The features with the columns that the script computes from them."""
    query = script.read_text("utf-8")
    # Planning costs more than a few grids' arithmetic, and grows with the columns.
    named = pl.selectors.by_name(set(re.findall(r"\w+", query)) - {"points"}, require_all=False)
    numbers = features.select(pl.selectors.numeric() & named).with_row_index("position")
    with _BUSY:
        connection = engine().register("features", Stream(numbers))
        return features.with_columns(**connection.execute(query, dict(weights)).fetchnumpy())


def _quoted(text: object) -> str:
    """The text as an SQL literal. A view cannot take parameters, so values are written in."""
    return "'" + str(text).replace("'", "''") + "'"


def _rows(files: list[Path]) -> str:
    """A query for the rows of the Parquet files, with empty strings turned into NULL."""
    # Brackets make a glob take the next character as it is.
    literal = (str(path.absolute()).translate({ord(c): f"[{c}]" for c in "[*?"}) for path in files)
    source = f"read_parquet([{', '.join(map(_quoted, literal))}], union_by_name = true)"
    schemas = (pl.scan_parquet(path, glob=False).collect_schema() for path in files)
    kinds = {name: its for schema in schemas for name, its in schema.items()}
    columns = (
        f"""nullif("{name}", '') AS "{name}\"""" if kind == pl.String else f'"{name}"'
        for name, kind in kinds.items()
    )
    return f"SELECT {', '.join(columns)} FROM {source}"


def add_views(
    connection: "DuckDBPyConnection", tables: Path, condition: str = "true"
) -> "DuckDBPyConnection":
    """Create a view for each table in `tables`, a folder of <edition>/<table>/*.parquet."""
    by_edition = defaultdict(list)
    for folder in sorted(tables.glob("*/*/")):
        code, name = folder.parent.name, folder.name
        if files := sorted(folder.glob("*.parquet")):
            connection.execute(f'CREATE SCHEMA IF NOT EXISTS "{code}"')
            rows = f"{_rows(files)} WHERE {condition}"
            connection.execute(f'CREATE VIEW "{code}".{name} {UNBOUND} AS {rows}')
            by_edition[name].append(f'SELECT {_quoted(code)} AS language, * FROM "{code}".{name}')
    for name, selects in by_edition.items():
        connection.execute(f"CREATE VIEW {name} {UNBOUND} AS {' UNION ALL BY NAME '.join(selects)}")
    return connection


def write_views(tables: Path, database: Path) -> None:
    """Save the views as a database, for tools that open one by its path."""
    import duckdb

    # Views name their files by full paths, so a copy of the database would read the original's.
    home = _quoted(database.resolve())
    is_at_home = f"if({home} IN (SELECT path FROM duckdb_databases()), true, error('{COPIED}'))"
    (new := database.with_name("new.duckdb")).unlink(missing_ok=True)
    try:
        with duckdb.connect(new, config={"threads": 1}) as connection:
            add_views(connection.begin(), tables, is_at_home).commit()
    except (duckdb.OperationalError, duckdb.FatalException) as error:  # Such as a full disk.
        raise OSError(f"Cannot write the tables: {error}") from error
    # A log that a notebook's connection left behind belongs to the file being replaced.
    database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    new.replace(database)
