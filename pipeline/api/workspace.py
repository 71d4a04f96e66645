"""A workspace: the commands that span its editions."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pipeline.api import running, shipped
from pipeline.api.call import Home
from pipeline.api.edition import Edition
from pipeline.api.results import Edit, Refresh, Run, Status, Verification
from pipeline.calendar.decisions import parse_id
from pipeline.config.folders import Folders
from pipeline.io.database import open_read_only
from pipeline.io.errors import PuzzleError
from pipeline.publish.site import Site, write_site
from pipeline.stages.runner import Progress
from pipeline.stages.span import Request

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Codes = Sequence[str] | None  # Editions by their codes; None for all.


def connect(workspace: str | PathLike[str] = ".") -> "DuckDBPyConnection":
    """A read-only connection to the workspace's tables, as of the last run. See docs/tables.md."""
    database = Folders(Path(workspace)).database
    if not database.is_file():
        raise PuzzleError(f"There is no {database} yet. Run `puzzles run` first.")
    return open_read_only(database)


class Workspace:
    """A folder with configs/, raw_wordlists/, curated/ and output/. `today` overrides the clock."""

    def __init__(self, root: str | PathLike[str] = ".", *, today: date | None = None) -> None:
        self.root = Path(root)
        self._home = Home(Folders(self.root), today)

    @classmethod
    def init(cls, root: str | PathLike[str]) -> Self:
        """Make a workspace from the shipped settings, word lists and marks."""
        shipped.create_workspace(Path(root))
        return cls(root)

    def refresh(self, *, dry_run: bool = False) -> Refresh:
        """Bring the shipped lists and marks up to this release, and never an editor's own files."""
        with self._home.call(writes=not dry_run) as call:
            return shipped.refresh(call)

    @property
    def today(self) -> date:
        return self._home.clock()[0]

    @property
    def output(self) -> Path:
        return self._home.folders.output

    @property
    def packs(self) -> Path:
        return self._home.folders.packs

    def codes(self) -> list[str]:
        """The editions' codes. It reads none of their settings."""
        return self._home.folders.codes()

    def _codes(self, lang: Codes) -> list[str]:
        named = [lang] if isinstance(lang, str) else lang
        return list(dict.fromkeys(named or self.codes()))

    def edition(self, code: str) -> Edition:
        return Edition(self._home, code)

    def editions(self, lang: Codes = None) -> list[Edition]:
        return [self.edition(code) for code in self._codes(lang)]

    def run(
        self,
        start: date | None = None,
        days: int = 365,
        *,
        lang: Codes = None,
        through: date | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> list[Run]:
        """Run the editions side by side. Nothing is written unless all of them can be filled."""
        request = running.filling(start, days, through)
        with self._home.call(writes=not dry_run) as call:
            return running.run(call, self._codes(lang), request, progress)

    def run_stage(
        self,
        name: str,
        start: date | None = None,
        days: int | None = None,
        *,
        lang: Codes = None,
        through: date | None = None,
        progress: Progress | None = None,
    ) -> list[Run]:
        """Run one stage for several editions, whether it is out of date or not."""
        request = Request(through=through) if days is None else running.filling(start, days)
        with self._home.call(writes=True) as call:
            return running.run(call, self._codes(lang), request, progress, name)

    def verify(
        self,
        packs: str | PathLike[str] | None = None,
        *,
        progress: Progress | None = None,
        executor: Executor | None = None,
    ) -> list[Verification]:
        """Re-prove a folder of packs: this workspace's own, or any other.

        Given a `ProcessPoolExecutor`, it proves the editions side by side.
        """
        from pipeline.api.verifying import verify

        return verify(self._home, Path(packs or self.packs), progress, executor)

    def _write_site(self, folder: Path, page: Mapping[str, bytes]) -> Site:
        with self._home.call(writes=True):  # So that no run changes the packs meanwhile.
            return write_site(self.packs, folder, page)

    def status(self, lang: Codes = None) -> list[Status]:
        return [edition.status() for edition in self.editions(lang)]

    def _owner(self, id: str, lang: Codes) -> Edition:
        """The edition that has scheduled or vetoed the puzzle; failing that, the first."""
        wanted, codes = parse_id(id), self._codes(lang)
        with self._home.call() as call:
            for books in (call.work(code).books for code in codes):
                dated = (entry.puzzle.id for _, _, entry in books.calendar.entries())
                if wanted in {*books.vetoes, *dated, *(p.id for _, p in books.practice)}:
                    return self.edition(books.edition.code)
        return self.edition(codes[0])

    def veto(self, id: str, *, lang: Codes = None, reason: str = "", dry_run: bool = False) -> Edit:
        return self._owner(id, lang).veto(id, reason=reason, dry_run=dry_run)

    def unveto(
        self, id: str, *, lang: Codes = None, reason: str = "", dry_run: bool = False
    ) -> Edit:
        return self._owner(id, lang).unveto(id, reason=reason, dry_run=dry_run)
