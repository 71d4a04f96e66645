"""A workspace: the commands that span its editions."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from pipeline.api import choices, runs, shipped
from pipeline.api.call import Call, How, Opened
from pipeline.api.edition import Edition
from pipeline.api.results import Edit, Generated, Refresh, Run, Scored, Site, Status, Verification
from pipeline.api.site import deliver, verified
from pipeline.calendar.books import Books
from pipeline.calendar.decisions import parse_id
from pipeline.config.edition import is_published, published_codes
from pipeline.config.folders import DEFAULTS, Folders
from pipeline.config.site import Branding, load_branding, sound_branding
from pipeline.io.errors import InputError, PuzzleError, one_of
from pipeline.io.sql import add_views
from pipeline.io.threads import side_by_side
from pipeline.stages.cache import Progress
from pipeline.verify.packs import language_folders, listing_faults

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from werkzeug.serving import BaseWSGIServer

ENGLISH = "en"
Codes = Sequence[str] | None  # Editions by their codes; None for all that are published.


def connect(workspace: str | PathLike[str] = ".") -> "DuckDBPyConnection":
    """A connection with the workspace's tables as views. See docs/tables.md."""
    import duckdb

    if not (tables := Folders(Path(workspace)).tables).is_dir():
        raise PuzzleError(f"There are no tables in {tables} yet. Run `puzzles run` first.")
    return add_views(duckdb.connect(), tables)


def generate(*, lang: str | None = None, **asked: Any) -> Generated:
    """Make undated puzzles, as the command does in this folder. See `Edition.generate`."""
    return Workspace().generate(lang=lang, **asked)


class Workspace(Opened):
    """A folder with configs/, raw_wordlists/, curated/ and output/. `today` overrides the clock."""

    def __init__(self, root: str | PathLike[str] = ".", *, today: date | None = None) -> None:
        super().__init__(Folders(Path(root)), today)
        self.output, self.packs = self.folders.output, self.folders.packs

    @classmethod
    def init(cls, root: str | PathLike[str], *, lang: Codes = None, preset: str = "") -> Self:
        """Make a workspace from the shipped settings, word lists and marks."""
        shipped.create_workspace(Path(root), cls(DEFAULTS).codes(lang), preset)
        return cls(root)

    def refresh(self, *, apply: bool = False, dry_run: bool = False) -> Refresh:
        """Bring the shipped lists and marks up to this release. An editor's own rows are kept."""
        with self._call(apply=apply, dry_run=dry_run) as call:
            return shipped.refresh(call)

    @property
    def today(self) -> date:
        return self._clock()[0]

    def codes(self, lang: Codes = None) -> list[str]:
        """The codes of the published editions, or else those that are named, each once."""
        named = [lang] if isinstance(lang, str) else lang
        return list(dict.fromkeys(named or published_codes(self.folders)))

    def edition(self, code: str | None = None) -> Edition:
        """The edition with this code, which may be left out where only one is published."""
        if code is None and len(codes := self.codes()) != 1:
            raise InputError(f"Name the edition with --lang: {one_of(self.folders.codes())}.")
        return Edition(
            self.folders, self._today, codes[0] if code is None else code, self._previews
        )

    def edition_or_shipped(self, code: str | None = None) -> Edition:
        """As `edition`. In a folder that is no workspace, the shipped one: English unless told."""
        if (self.root / "curated").exists() or self.folders.day_config.exists():
            return self.edition(code)
        if not self.root.is_dir():
            raise InputError(f"There is no folder {self.root}.")
        from platformdirs import user_cache_path

        folders = Folders(DEFAULTS, user_cache_path("word-puzzle-pipeline", appauthor=False))
        return Edition(folders, self._today, code or ENGLISH)

    def generate(self, *, lang: str | None = None, **asked: Any) -> Generated:
        """As `Edition.generate`, with or without a workspace. It is in English unless told."""
        has_english = self.folders.config(ENGLISH).exists() and is_published(self.folders, ENGLISH)
        return self.edition_or_shipped(lang or (ENGLISH if has_english else None)).generate(**asked)

    def editions(self, lang: Codes = None) -> list[Edition]:
        return [self.edition(code) for code in self.codes(lang)]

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
        request = runs.filling(start, days, through)
        with self._call(dry_run=dry_run, progress=progress) as call:
            return runs.run(call, self.codes(lang), request)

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
        request = replace(runs.filling(start, 1 if days is None else days, through), days=days or 0)
        with self._call(progress=progress) as call:
            return runs.run_stage(call, self.codes(lang), name, request)

    def status(self, lang: Codes = None) -> list[Status]:
        return side_by_side(Edition.status, self.editions(lang))

    def _verified(self, folder: Path) -> Verification:
        with self._call(dry_run=True) as call:
            return verified(call, folder)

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
        folders = language_folders(top := Path(packs or self.packs))
        prove = Workspace(self.root, today=self.today)._verified
        apart = {each: executor.submit(prove, each) for each in folders[1:]} if executor else {}
        results = []
        for folder in folders:
            if progress:
                progress(folder.name, "verify")
            results.append(apart[folder].result() if folder in apart else prove(folder))
        shared = [] if folders == [top] else listing_faults(top, folders)
        return [replace(results[0], faults=(*shared, *results[0].faults)), *results[1:]]

    def _owner(self, call: Call, id: str, lang: Codes) -> Books:
        """The books of the edition that has scheduled or vetoed the puzzle, or else the first's."""
        wanted, codes = parse_id(id), self.codes(lang)
        owners = (
            b for b in map(call.books, codes) if wanted in b.vetoes or choices.scheduled(b, wanted)
        )
        return next(owners, None) or call.books(codes[0] if codes else self.edition().code)

    def explain_puzzle(self, id: str, *, lang: Codes = None) -> Scored:
        with self._call(dry_run=True) as call:
            code = self._owner(call, id, lang).code
        return self.edition(code).explain_puzzle(id)

    def veto(self, id: str, *, lang: Codes = None, **how: Unpack[How]) -> Edit:
        with self._call(**how) as call:
            return choices.veto(call, self._owner(call, id, lang), id)

    def unveto(self, id: str, *, lang: Codes = None, **how: Unpack[How]) -> Edit:
        with self._call(**how) as call:
            return choices.unveto(call, self._owner(call, id, lang), id)

    # Pages. These load the front ends that draw them.

    def branding(self) -> Branding:
        """The game's name, colours, logo and interface text, from configs/site/."""
        return load_branding(self.folders)

    def site(self, folder: str | PathLike[str], *, progress: Progress | None = None) -> Site:
        """Apply the waiting edits, and write the game and its proved packs for a static host."""
        from pipeline.ui.player.files import site_files

        with self._call(progress=progress) as call:
            return deliver(call, Path(folder), site_files(self.branding()), goes_on=False)

    def publish(
        self,
        folder: str | PathLike[str],
        *,
        packs_only: bool = False,
        progress: Progress | None = None,
    ) -> Site:
        """Run, prove and write the site. The result's `troubles` name what had to be left out."""
        from pipeline.ui.player.files import site_files

        troubles = []
        try:
            page = {} if packs_only else site_files(self.branding())
        except InputError as error:
            page = site_files(sound_branding(self.folders, site_files))
            troubles.append(f"{error}\nUntil that is mended, the game goes without it.")
        with self._call(progress=progress) as call:
            site = deliver(call, Path(folder), page, goes_on=True)
        return replace(site, troubles=(*site.troubles, *troubles))

    def report(self, lang: Codes = None) -> Path:
        """Write the HTML report. Returns the page to open."""
        from pipeline.ui.report.pages import write_report

        return write_report(self, lang)

    def preview(self, port: int = 8765) -> "BaseWSGIServer":
        """A server for playing the packs, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.servers import preview_server

        return preview_server(self, port)

    def desk(self, port: int = 8766) -> "BaseWSGIServer":
        """A server for the editor's desk, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.desk import desk_app
        from pipeline.ui.servers import local_server

        return local_server(desk_app(self), port)
