"""A workspace: the commands that span its editions."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from pipeline.api import edits, running, shipped
from pipeline.api.call import Call, Home
from pipeline.api.edition import Edition
from pipeline.api.planning import How, editing
from pipeline.api.results import Edit, Refresh, Run, Site, Status, Verification
from pipeline.calendar.decisions import honour_removals, own_forms, parse_id, shipped_forms
from pipeline.config.folders import Folders
from pipeline.config.site import Branding, load_branding
from pipeline.io.database import add_views
from pipeline.io.errors import PuzzleError
from pipeline.io.files import Draft
from pipeline.io.merging import merge_files
from pipeline.stages.work import Progress

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Codes = Sequence[str] | None  # Editions by their codes; None for all.


def connect(workspace: str | PathLike[str] = ".") -> "DuckDBPyConnection":
    """A connection with the workspace's tables as views. See docs/tables.md."""
    import duckdb

    if not (tables := Folders(Path(workspace)).tables).is_dir():
        raise PuzzleError(f"There are no tables in {tables} yet. Run `puzzles run` first.")
    return add_views(duckdb.connect(), tables)


class Workspace:
    """A folder with configs/, raw_wordlists/, curated/ and output/. `today` overrides the clock."""

    def __init__(self, root: str | PathLike[str] = ".", *, today: date | None = None) -> None:
        self.root = Path(root)
        self.home = Home(Folders(self.root), today)

    @classmethod
    def init(cls, root: str | PathLike[str]) -> Self:
        """Make a workspace from the shipped settings, word lists and marks."""
        shipped.create_workspace(Path(root))
        return cls(root)

    def refresh(self, *, apply: bool = False, dry_run: bool = False) -> Refresh:
        """Bring the shipped lists and marks up to this release. An editor's own rows are kept."""
        from pipeline.api.refreshing import refresh

        with self.home.call(writes=not dry_run) as call:
            return refresh(call, apply)

    @property
    def today(self) -> date:
        return self.home.clock()[0]

    @property
    def output(self) -> Path:
        return self.home.folders.output

    @property
    def packs(self) -> Path:
        return self.home.folders.packs

    def codes(self) -> list[str]:
        """The editions' codes. It reads none of their settings."""
        return self.home.folders.codes()

    def _codes(self, lang: Codes) -> list[str]:
        named = [lang] if isinstance(lang, str) else lang
        return list(dict.fromkeys(named or self.codes()))

    def edition(self, code: str) -> Edition:
        return Edition(self.home, code)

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
        with self.home.call(not dry_run, progress) as call:
            return running.run(call, self._codes(lang), request)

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
        with self.home.call(True, progress) as call:
            return running.run(
                call, self._codes(lang), running.one_stage(name, start, days, through)
            )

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

        return verify(self.home, Path(packs or self.packs), progress, executor)

    def branding(self) -> Branding:
        """The game's name, colours, logo and interface text, from configs/site/."""
        return load_branding(self.home.folders)

    def deliver(
        self,
        folder: str | PathLike[str],
        page: Mapping[str, bytes],
        *,
        runs: bool,
        progress: Progress | None = None,
    ) -> Site:
        """Write the game's files, `page`, and the proved packs to a folder. `page` may be empty.

        With `runs` this is `publish`: it fills days, and goes on past troubles. Otherwise it is
        `site`.
        """
        from pipeline.api.publishing import deliver

        request = running.filling(None, 365) if runs else replace(running.APPLYING, releases=True)
        with self.home.call(True, progress, is_publishing=True, skips_bad_rows=runs) as call:
            return deliver(call, Path(folder), page, request, goes_on=runs)

    def status(self, lang: Codes = None) -> list[Status]:
        return [edition.status() for edition in self.editions(lang)]

    def _owner(self, id: str, lang: Codes, call: Call) -> str:
        """The code of the edition that has scheduled or vetoed the puzzle, or else the first."""
        wanted, codes = parse_id(id), self._codes(lang)
        for work in map(call.work, codes):
            if wanted in work.books.vetoes or edits.scheduled(work, wanted):
                return work.edition.code
        return codes[0]

    def veto(self, id: str, *, lang: Codes = None, **how: Unpack[How]) -> Edit:
        with editing(self.home, partial(self._owner, id, lang), **how) as edit:
            return edits.veto(edit, id)

    def unveto(self, id: str, *, lang: Codes = None, **how: Unpack[How]) -> Edit:
        with editing(self.home, partial(self._owner, id, lang), **how) as edit:
            return edits.unveto(edit, id)


def merge_sheet(base: Path, ours: Path, theirs: Path, name: Path) -> bool:
    """Merge three versions of the sheet of this name into ours. Returns whether that is clean."""
    draft, form = Draft(), (own_forms() | shipped_forms()).get(name.name)
    for path in (base, ours, theirs):
        honour_removals(path, draft)
    return merge_files(form, draft, base, ours, theirs)
