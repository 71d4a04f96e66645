"""Opening the tables for reading."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def open_read_only(database: Path) -> "DuckDBPyConnection":
    """A connection to the file as it is now."""
    import duckdb

    # Connecting by path would share any older connection's view of a file that was swapped out.
    connection = duckdb.connect()
    quoted = str(database).replace("'", "''")
    connection.execute(f"ATTACH '{quoted}' AS puzzles (READ_ONLY); USE puzzles")
    return connection
