"""output/puzzles.duckdb, and the record of what it was built from."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from threading import Lock
from typing import TYPE_CHECKING, Any

from pipeline.build.stamps import file_stamp
from pipeline.files import write_whole
from pipeline.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

FORMAT = 1
MEMORY = "400MB"  # DuckDB would otherwise keep every table that passes through it.


class Store:
    """Each language's tables. Writes go to a copy that `commit` swaps in.

    A notebook's open connection, even a read-only one, would make a writer of the file itself fail.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.state_path = workspace.output / "stamps.json"
        self.copy = workspace.output / "building" / workspace.database.name
        self.database_stamp = file_stamp(workspace.database)
        self.state: dict[str, dict[str, Any]] = defaultdict(dict, self._trusted_state())
        # `export` alone records a state without having looked at the database.
        self.trusted = any("ingest" in stamps for stamps in self.state.values())
        self.latest: dict[str, dict[str, pl.DataFrame]] = {}  # Saves the next stage a read.
        self.connection: DuckDBPyConnection | None = None
        self.writer = ThreadPoolExecutor(1)
        self.writes: list[Future[None]] = []
        self.lock = Lock()

    def _trusted_state(self) -> dict[str, dict[str, Any]]:
        """Nothing is trusted of a database that is not the very one that was committed."""
        try:
            state = json.loads(self.state_path.read_bytes())
            same = (state["format"], state["database"]) == (FORMAT, self.database_stamp)
            return dict(state["languages"]) if same else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    @contextmanager
    def _cursor(self) -> "Iterator[DuckDBPyConnection]":
        import duckdb

        try:
            with self.lock:
                if self.connection is None:
                    shutil.rmtree(self.copy.parent, ignore_errors=True)
                    self.copy.parent.mkdir(parents=True)
                    if self.trusted and self.workspace.database.exists():
                        shutil.copyfile(self.workspace.database, self.copy)
                    self.connection = duckdb.connect(
                        self.copy, config={"memory_limit": MEMORY, "threads": 1}
                    )
                cursor = self.connection.cursor()
            with cursor:
                yield cursor
        except (duckdb.OperationalError, duckdb.FatalException) as error:  # Such as a full disk.
            raise OSError(f"Cannot write the tables: {error}") from error

    @contextmanager
    def reading(self) -> "Iterator[DuckDBPyConnection | None]":
        """The committed database, without the lock; None if it is untrusted or held by a writer."""
        import duckdb

        try:
            connection = (
                duckdb.connect(self.workspace.database, read_only=True) if self.trusted else None
            )
        except duckdb.Error:
            connection = None
        with connection or nullcontext():
            yield connection

    def read(self, language: str, name: str) -> "pl.DataFrame":
        from pipeline.sql import fetch

        if name in self.latest.get(language, {}):
            return self.latest[language][name]
        self.flush()
        with self._cursor() as cursor:
            return fetch(cursor, f'FROM "{language}".{name}')

    def _write(self, language: str, tables: dict[str, "pl.DataFrame"]) -> None:
        from pipeline.sql import Stream

        with self._cursor() as cursor:
            cursor.execute(f'CREATE SCHEMA IF NOT EXISTS "{language}"')
            for name, table in tables.items():
                cursor.register("stream", Stream(table))
                cursor.execute(f'CREATE OR REPLACE TABLE "{language}".{name} AS FROM stream')

    def write(self, language: str, tables: dict[str, "pl.DataFrame"]) -> None:
        """Store the tables in the background, while the next stage works on them."""
        self.latest[language] = tables
        self.writes.append(self.writer.submit(self._write, language, tables))

    def flush(self) -> None:
        for write in list(self.writes):
            write.result()

    def _join_languages(self, connection: "DuckDBPyConnection") -> None:
        """One view for each table, with all the languages in it."""
        selects = defaultdict(list)
        listing = "SELECT schema_name, table_name FROM duckdb_tables() ORDER BY ALL"
        for language, name in connection.execute(listing).fetchall():
            selects[name].append(f"""SELECT '{language}' AS language, * FROM "{language}".{name}""")
        for name, parts in selects.items():
            connection.execute(
                f"CREATE OR REPLACE VIEW {name} AS {' UNION ALL BY NAME '.join(parts)}"
            )

    def commit(self) -> None:
        database = self.workspace.database
        self.flush()
        if self.connection is not None and self.writes:
            with self._cursor() as cursor:
                self._join_languages(cursor)
                cursor.execute("CHECKPOINT")
            self.connection.close()
            # A log that a notebook's connection left behind belongs to the file being replaced.
            database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            self.copy.replace(database)
            self.database_stamp = file_stamp(database)
        self.close()
        state = {"format": FORMAT, "database": self.database_stamp, "languages": self.state}
        content = json.dumps(state, indent=1, sort_keys=True).encode()
        write_whole(self.state_path, content, scratch=self.workspace.output)

    def close(self) -> None:
        self.writer.shutdown(cancel_futures=True)
        if self.connection is not None:
            self.connection.close()
        self.connection = None
        shutil.rmtree(self.copy.parent, ignore_errors=True)
