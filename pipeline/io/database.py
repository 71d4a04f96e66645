"""Opening the tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_IDLE: "SimpleQueue[DuckDBPyConnection]" = SimpleQueue()


def attach(
    engine: "DuckDBPyConnection", database: Path, option: str = "READ_ONLY"
) -> "DuckDBPyConnection":
    # Connecting by path would share any older connection's view of a file that was swapped out.
    quoted = str(database).replace("'", "''")
    return engine.execute(f"ATTACH '{quoted}' AS puzzles ({option}); USE puzzles")


def open_read_only(database: Path) -> "DuckDBPyConnection":
    """A connection to the file as it is now."""
    import duckdb

    return attach(duckdb.connect(), database)


@contextmanager
def reading(database: Path) -> Iterator["DuckDBPyConnection"]:
    """The same, for a while. The engine is kept, as starting one takes longer than a query."""
    try:
        engine = attach(_IDLE.get_nowait(), database)
    except Empty:
        engine = open_read_only(database)
    yield engine
    _IDLE.put(engine.execute("USE memory; DETACH puzzles"))
