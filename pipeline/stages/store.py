"""output/puzzles.duckdb, and the record of what it was built from."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock
from typing import TYPE_CHECKING, Any

from pipeline.config.folders import Folders
from pipeline.io.database import attach, reading
from pipeline.io.files import touch_stamp, write_whole

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

FORMAT = 4
UNCOMPRESSED = ("word", "lemma")  # Compressing them would be half the work of storing the words.
WRITER = {
    "threads": "1",
    "memory_limit": "64MB",  # DuckDB would otherwise keep every table that passes through it.
    "disabled_compression_methods": "bitpacking,alp,alprd",  # They take long and save little.
}


class Store:
    """Each language's tables. Writes go to a copy that `commit` swaps in.

    A notebook's open connection, even a read-only one, would make a writer of the file itself fail.
    """

    def __init__(self, folders: Folders, is_kept: bool = False) -> None:
        """Only the holder of the workspace's lock may keep what it writes."""
        self.folders, self.is_kept = folders, is_kept
        self.state_path = folders.output / "stamps.json"
        self.copy = folders.output / "building" / folders.database.name
        self.database_stamp = touch_stamp(folders.database)
        self.state: dict[str, dict[str, Any]] = defaultdict(dict, self._trusted_state())
        # `export` alone records a state without having looked at the database.
        self.trusted = any("ingest" in stamps for stamps in self.state.values())
        self.reader: DuckDBPyConnection | None = None
        self.connection: DuckDBPyConnection | None = None
        self.opened = ExitStack()
        self.written: set[str] = set()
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

    def _open_copy(self) -> "DuckDBPyConnection":
        import duckdb

        shutil.rmtree(self.copy.parent, ignore_errors=True)
        self.copy.parent.mkdir(parents=True)
        if self.trusted and self.folders.database.exists():
            shutil.copyfile(self.folders.database, self.copy)
        spill = str(self.copy.with_suffix(".spill"))
        engine = self.opened.enter_context(
            duckdb.connect(config={**WRITER, "temp_directory": spill})
        )
        # A copy that is left unfinished is thrown away, so it needs no log to recover from.
        return attach(engine, self.copy, "RECOVERY_MODE no_wal_writes")

    @contextmanager
    def _cursor(self) -> "Iterator[DuckDBPyConnection]":
        import duckdb

        try:
            with self.lock:
                if self.connection is None:
                    self.connection = self._open_copy()
                cursor = self.connection.cursor().execute("USE puzzles")
            with cursor:
                yield cursor
        except (duckdb.OperationalError, duckdb.FatalException) as error:  # Such as a full disk.
            raise OSError(f"Cannot write the tables: {error}") from error

    def is_open(self) -> bool:
        """Whether the committed tables can be read: not if another program is writing to them."""
        import duckdb

        with self.lock, suppress(duckdb.Error):
            if self.reader is None and self.trusted:
                self.reader = self.opened.enter_context(reading(self.folders.database))
        return self.reader is not None

    def _reading(self) -> "DuckDBPyConnection":
        assert self.reader, "Ask is_open first."
        return self.reader.cursor().execute("USE puzzles")

    def read(self, language: str, name: str, columns: Sequence[str] = "*") -> "pl.DataFrame":
        from pipeline.io.sql import fetch

        with self._reading() as cursor:
            return fetch(cursor, f'SELECT {", ".join(columns)} FROM "{language}".{name}')

    def rows(self, query: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._reading() as cursor:
            return cursor.execute(query, values).fetchall()

    def _write(self, language: str, tables: dict[str, "pl.DataFrame"]) -> None:
        from pipeline.io.sql import put

        with self._cursor() as cursor:
            cursor.execute(f'CREATE SCHEMA IF NOT EXISTS "{language}"')
            for name, table in tables.items():
                put(cursor, f'"{language}".{name}', table, UNCOMPRESSED)

    def write(self, language: str, tables: dict[str, "pl.DataFrame"]) -> None:
        """Store the tables in the background, while the next stage works on them."""
        if self.is_kept and tables:
            self.written.update(tables)
            self.writes.append(self.writer.submit(self._write, language, tables))

    def flush(self) -> None:
        for write in list(self.writes):
            write.result()

    def _join_languages(self, connection: "DuckDBPyConnection") -> None:
        """A view for each table that was written, with all the languages in it."""
        selects = defaultdict(list)
        listing = "SELECT schema_name, table_name FROM duckdb_tables() ORDER BY ALL"
        for language, name in connection.execute(listing).fetchall():
            selects[name].append(f"""SELECT '{language}' AS language, * FROM "{language}".{name}""")
        for name in sorted(self.written):
            union = " UNION ALL BY NAME ".join(selects[name])
            connection.execute(f"CREATE OR REPLACE VIEW {name} AS {union}")

    def _finish(self) -> None:
        with self._cursor() as cursor:
            self._join_languages(cursor)
            cursor.execute("CHECKPOINT")

    def finish(self) -> None:
        """Wait for the tables to be stored. The copy is then completed in the background."""
        self.flush()
        if self.written:
            self.writes.append(self.writer.submit(self._finish))

    def commit(self) -> None:
        """Swap the finished copy in, and record what it was built from."""
        database = self.folders.database
        self.flush()
        if self.written:
            self._disconnect()
            # A log that a notebook's connection left behind belongs to the file being replaced.
            database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            self.copy.replace(database)
            self.database_stamp = touch_stamp(database)
        self.close()
        state = {"format": FORMAT, "database": self.database_stamp, "languages": self.state}
        content = json.dumps(state, indent=1, sort_keys=True).encode()
        write_whole(self.state_path, content, scratch=self.folders.output)

    def _disconnect(self) -> None:
        self.opened.close()
        self.connection = self.reader = None

    def close(self) -> None:
        self.writer.shutdown(cancel_futures=True)
        self._disconnect()
        if self.is_kept:
            shutil.rmtree(self.copy.parent, ignore_errors=True)
