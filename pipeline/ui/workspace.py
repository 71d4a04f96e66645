"""The public Workspace and Edition: the API's, with the commands that make pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline import api

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

Progress = Callable[[str, str], None]


class Edition(api.Edition):
    def print(
        self,
        first: date | None = None,
        last: date | None = None,
        *,
        out: str | PathLike[str],
        svg: str | PathLike[str] | None = None,
        clues: bool = False,
        practice: bool = False,
    ) -> Path:
        """Write days as pages, or the practice set as a book, and drawings to `svg` if given."""
        from pipeline.ui.paper.pages import Paper

        printable = self.printable(first, last, practice=practice)
        paper = Paper(printable, api.Workspace(self.root).branding(), clues)
        paper.write(Path(out), Path(svg) if svg else None)
        return Path(out)


class Workspace(api.Workspace):
    def edition(self, code: str) -> Edition:
        return Edition(self.home, code)

    def report(self, lang: Sequence[str] | None = None) -> Path:
        """Write the HTML report. Returns the page to open."""
        from pipeline.ui.report.pages import write_report

        return write_report(self, lang)

    def site(self, folder: str | PathLike[str], *, progress: Progress | None = None) -> api.Site:
        """Apply the waiting edits, and write the game and its proved packs for a static host."""
        from pipeline.ui.player.files import site_files

        return self.deliver(folder, site_files(self.branding()), runs=False, progress=progress)

    def publish(
        self,
        folder: str | PathLike[str],
        *,
        packs_only: bool = False,
        progress: Progress | None = None,
    ) -> api.Site:
        """Run, prove and write the site. The result's `troubles` name what had to be left out."""
        from pipeline.ui.player.files import site_files

        troubles = []
        try:
            page = {} if packs_only else site_files(self.branding())
        except api.InputError as error:
            page = site_files(api.Branding())
            troubles.append(
                f"{error}\nUntil that is mended, the game has its shipped name and look."
            )
        site = self.deliver(folder, page, runs=True, progress=progress)
        return replace(site, troubles=(*site.troubles, *troubles))

    def preview(self, port: int = 8765) -> "BaseWSGIServer":
        """A server for playing the packs, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.player.server import preview_server

        return preview_server(self, port)

    def desk(self, port: int = 8766) -> "BaseWSGIServer":
        """A server for the editor's desk, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.desk.app import desk_app
        from pipeline.ui.local import local_server

        return local_server(desk_app(self), port)
