"""The cache of tables in output/cache/, and the copies in output/tables/ that reviewers read.

An entry is named by the hash of all that it was made from, so any call may add one without a lock.
"""

import json
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import polars as pl

from pipeline.config.folders import PACKAGE, Folders
from pipeline.io.files import PARTIAL, file_stamp, remove_others, touch_stamp, write_whole
from pipeline.io.seeds import digest
from pipeline.io.sql import write_views
from pipeline.kinds.maker import Maker, warm_up

Progress = Callable[[str, str], None]  # Told the edition and the stage, as each stage starts.

KEPT = 3  # Entries of one step: enough for an edit's preview, and for going back.
FACTS = "facts.json"
LIBRARIES = (
    *("beautifulsoup4", "duckdb", "lemminflect", "numba", "numpy", "polars", "pydantic"),
    *("python-dateutil", "simplemma", "wordfreq"),
)


@dataclass
class Made:
    """What a step has made: tables, which are read when first needed, and some small facts."""

    tables: dict[str, pl.DataFrame | Path] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> pl.DataFrame:
        if isinstance(table := self.tables[name], Path):
            table = self.tables[name] = pl.read_parquet(table, glob=False)
        return table


def _store(folder: Path, tables: Mapping[str, pl.DataFrame], facts: Mapping[str, Any]) -> None:
    (new := folder.with_name(PARTIAL.replace("*", uuid4().hex))).mkdir(parents=True)
    try:
        for name, table in tables.items():
            table.write_parquet(new / f"{name}.parquet", compression="lz4", statistics=False)
        stamps = {name: touch_stamp(new / f"{name}.parquet") for name in tables}
        (new / FACTS).write_text(json.dumps({"tables": stamps, "facts": facts}), "utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # Another call has just stored the same.
            new.rename(folder)
    except pl.exceptions.ComputeError as error:  # Such as a full disk.
        raise OSError(f"Cannot write the tables: {error}") from error
    finally:
        shutil.rmtree(new, ignore_errors=True)
    for old in sorted(folder.parent.iterdir(), key=lambda each: touch_stamp(each)[1:])[:-KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def _stored(folder: Path) -> Made | None:
    """The entry in this folder, if its files are untouched."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder / FACTS).read_bytes())
        paths = {name: folder / f"{name}.parquet" for name in record["tables"]}
        if all(touch_stamp(path) == record["tables"][name] for name, path in paths.items()):
            with suppress(OSError):
                os.utime(folder)  # So that it is among the last to be removed.
            return Made(dict(paths), record["facts"])
    return None


class Cache:
    """One call's use of the cache. It also notes which stages have had to run."""

    def __init__(self, folders: Folders, progress: Progress | None = None) -> None:
        self.folders, self.progress, self.lock = folders, progress, Lock()
        self.ran: dict[str, dict[str, Counter[str]]] = defaultdict(dict)  # Rows by stage and table.
        self.makers: dict[str, Maker] = {}
        self._held: dict[Path, Made] = {}
        self._writer, self._writes = ThreadPoolExecutor(1), list[Future[None]]()

    def _folder(self, code: str, step: str, key: str) -> Path:
        return self.folders.output / "cache" / code / step / key[:20]

    def get(self, code: str, step: str, key: str) -> Made | None:
        folder = self._folder(code, step, key)
        if folder not in self._held and (stored := _stored(folder)):
            self._held[folder] = stored
        return self._held.get(folder)

    def put(self, code: str, step: str, key: str, made: Made) -> None:
        """Keep what a step has made. It is stored in the background, while the next one works."""
        self._held[folder := self._folder(code, step, key)] = made
        tables = {name: made[name] for name in made.tables}
        self._writes.append(self._writer.submit(_store, folder, tables, made.facts))

    def expect_makers(self) -> None:
        """Load their libraries in the background, while the words are being judged."""
        self._writer.submit(warm_up)

    def begin(self, code: str, stage: str) -> Counter[str]:
        """Note that the stage runs, and tell of it once. Returns its count of each table's rows."""
        with self.lock:
            if stage not in self.ran[code] and self.progress:
                self.progress(code, stage)
            return self.ran[code].setdefault(stage, Counter())

    def flush(self) -> None:
        """Wait until all is stored, and raise what went wrong. A call that only reads need not."""
        for write in self._writes:
            write.result()

    def close(self) -> None:
        self._writer.shutdown()

    def show(self, keys: Mapping[str, Mapping[str, str]], is_whole: bool = True) -> None:
        """Copy these entries, by edition and step, to output/tables/.

        If that `is_whole`, an edition's other tables are out of date, and go.
        """
        self.flush()
        root, scratch = self.folders.tables, self.folders.output / PARTIAL.replace("*", "table")
        for code, steps in keys.items():
            wanted = {
                root / code / path.stem / f"{step}.parquet": path
                for step, key in steps.items()
                for path in self._folder(code, step, key).glob("*.parquet")
            }
            for copy, path in wanted.items():
                if touch_stamp(copy) != touch_stamp(path):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    scratch.unlink(missing_ok=True)
                    try:
                        scratch.hardlink_to(path)
                    except OSError:  # Not every file system can.
                        shutil.copy2(path, scratch)
                    scratch.replace(copy)
            if is_whole:
                remove_others(root / code, "*/*.parquet", keep=wanted)
        for gone in (*root.glob("*/"), *self.folders.output.glob("cache/*/")):
            if gone.name not in self.folders.codes():
                shutil.rmtree(gone)
        self._update_views()

    def _update_views(self) -> None:
        database, record = self.folders.database, self.folders.output / "views.json"
        files = sorted(str(path.absolute()) for path in self.folders.tables.glob("*/*/*.parquet"))

        def state() -> bytes:
            return json.dumps([code_stamp(), files, touch_stamp(database)]).encode()

        if not record.exists() or record.read_bytes() != state():
            write_views(self.folders.tables, database)
            write_whole(record, state(), scratch=self.folders.output)


def code_files() -> list[Path]:
    """The package's files, less the front ends. A list for each stage would go out of date."""
    folders = (path for path in PACKAGE.iterdir() if path.name not in ("ui", "defaults"))
    paths = (path for each in folders for path in (each, *each.rglob("*.*")))
    return sorted(path for path in paths if path.suffix in (".py", ".sql"))


@cache
def code_stamp() -> str:
    return digest(*map(file_stamp, code_files()), *map(version, LIBRARIES))
