"""The tables in output/tables/, as Parquet, and the record of what each was made from."""

import json
import shutil
from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.config.folders import Folders
from pipeline.io.database import write_views
from pipeline.io.files import touch_stamp, write_whole
from pipeline.io.seeds import digest
from pipeline.stages.definitions import Step
from pipeline.stages.stamps import code_stamp

if TYPE_CHECKING:
    import polars as pl

FORMAT = 5
Record = dict[str, Any]  # A step's stamp, its tables' sizes and times, and its `facts`.


def _write_parquet(table: "pl.DataFrame", path: Path) -> None:
    import polars as pl

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        table.write_parquet(path, compression="lz4", statistics=False)
    except pl.exceptions.ComputeError as error:  # Such as a full disk.
        raise OSError(f"Cannot write the tables: {error}") from error


class Store:
    """The stored tables. New ones wait in output/building/, so a refused run leaves none."""

    def __init__(self, folders: Folders, writes: bool = False) -> None:
        """Unless it `writes`, nothing is written. Only the holder of the lock may set that."""
        self.folders, self.writes = folders, writes
        self._path, self._waiting = folders.output / "stamps.json", folders.output / "building"
        self._new: dict[tuple[str, Step], Record] = {}
        self._writer = ThreadPoolExecutor(1)
        self._writes: dict[Path, Future[None]] = {}
        try:
            state = json.loads(self._path.read_bytes())
            self._views = state["views"]
            self._records: dict[str, Record] = dict(
                state["steps"] if state["format"] == FORMAT else {}
            )
        except (OSError, ValueError, LookupError, TypeError):
            self._views, self._records = None, {}

    @staticmethod
    def _file(code: str, step: Step, table: str) -> Path:
        return Path(code, table, f"{step.name}.parquet")

    def tables(self, code: str, step: Step, stamp: str) -> dict[str, Path] | None:
        """The step's files by table, if they were made from these inputs and are untouched."""
        record = self._records.get(f"{code}/{step.name}")
        if not record or record["stamp"] != stamp:
            return None
        paths = {t: self.folders.tables / self._file(code, step, t) for t in record["tables"]}
        is_whole = all(touch_stamp(path) == record["tables"][t] for t, path in paths.items())
        return paths if is_whole else None

    def facts(self, code: str, step: Step) -> Any:
        """The small values stored with a step, which can be read without opening its tables."""
        return self._records.get(f"{code}/{step.name}", {}).get("facts")

    def put(
        self,
        code: str,
        step: Step,
        stamp: str,
        tables: Mapping[str, "pl.DataFrame"],
        facts: Any = None,
    ) -> None:
        """Store the tables in the background, while the next stage works on them."""
        if self.writes:
            self._new[code, step] = {"stamp": stamp, "tables": list(tables), "facts": facts}
            for name, table in tables.items():
                path = self._waiting / self._file(code, step, name)
                self._writes[path] = self._writer.submit(_write_parquet, table, path)

    def new_files(self, code: str, step: Step) -> dict[str, Path]:
        """The files that this command has made for the step, by table. They last until `commit`."""
        names = self._new.get((code, step), {}).get("tables", ())
        paths = {name: self._waiting / self._file(code, step, name) for name in names}
        for path in paths.values():
            self._writes[path].result()
        return paths

    def restamp(self, code: str, step: Step, stamp: str) -> None:
        self._new[code, step]["stamp"] = stamp

    def flush(self) -> None:
        for write in self._writes.values():
            write.result()

    def _take_in(self, code: str, step: Step, record: Record) -> None:
        touched = {}
        for table in record["tables"]:
            target = self.folders.tables / (file := self._file(code, step, table))
            target.parent.mkdir(parents=True, exist_ok=True)
            touched[table] = touch_stamp((self._waiting / file).replace(target))
        self._records[f"{code}/{step.name}"] = record | {"tables": touched}

    def _remove_unused(self, steps: Mapping[str, Collection[Step]]) -> list[Path]:
        """Delete the tables of editions and steps that are gone. Returns the files that remain."""
        codes, kept = self.folders.codes(), []
        for key, record in list(self._records.items()):
            code, name = key.split("/")
            if code not in codes or (code in steps and all(s.name != name for s in steps[code])):
                del self._records[key]
            else:
                folder = self.folders.tables / code
                kept += [folder / table / f"{name}.parquet" for table in record["tables"]]
        for path in set(self.folders.tables.glob("*/*/*.parquet")).difference(kept):
            path.unlink()
        return sorted(kept)

    def commit(self, steps: Mapping[str, Collection[Step]]) -> None:
        """Move the new tables into place, and update the views.

        `steps` has each edition's steps.
        """
        self.flush()
        for (code, step), record in self._new.items():
            self._take_in(code, step, record)
        self._new.clear()
        database, files = self.folders.database, self._remove_unused(steps)
        views = digest(code_stamp(), database.absolute(), *(path.absolute() for path in files))
        if self._views != [views, touch_stamp(database)]:
            write_views(self.folders.tables, database, scratch=self._waiting)
            self._views = [views, touch_stamp(database)]
        state = {"format": FORMAT, "views": self._views, "steps": self._records}
        content = json.dumps(state, indent=1, sort_keys=True).encode()
        write_whole(self._path, content, scratch=self.folders.output)

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        if self.writes:
            shutil.rmtree(self._waiting, ignore_errors=True)
