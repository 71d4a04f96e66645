"""Dated packs of daily word puzzles.

The product is the `puzzles` command and its files. The public Python API is only what is named
here; every submodule is private and may change.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError, PuzzleError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["InputError", "PuzzleError", "connect"]


def connect(workspace: str | PathLike[str] = ".") -> "DuckDBPyConnection":
    """A read-only connection to the workspace's tables, as of the last run. See docs/tables.md."""
    import duckdb

    database = Path(workspace, "output", "puzzles.duckdb")
    if not database.is_file():
        raise PuzzleError(f"There is no {database} yet. Run `puzzles run` first.")
    return duckdb.connect(database, read_only=True)
