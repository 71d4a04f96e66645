"""The public Workspace and Edition: the API's, with the commands that make pages."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline import api

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer


class Edition(api.Edition):
    def print(
        self,
        first: date,
        last: date | None = None,
        *,
        out: str | PathLike[str],
        svg: str | PathLike[str] | None = None,
    ) -> Path:
        """Write the days as pages for paper, and as drawings in the folder `svg`. Returns `out`."""
        from pipeline.ui.paper.pages import Paper
        from pipeline.ui.paper.text import Text

        paper = Paper(Text(self.locale, self._alphabet), *self._for_print(first, last))
        paper.write(Path(out), Path(svg) if svg else None)
        return Path(out)


class Workspace(api.Workspace):
    def edition(self, code: str) -> Edition:
        return Edition(self._home, code)

    def report(self, lang: Sequence[str] | None = None) -> Path:
        """Write the HTML report. Returns the page to open."""
        from pipeline.ui.report.pages import write_report

        return write_report(self, lang)

    def site(self, folder: str | PathLike[str]) -> api.Site:
        """Write the game and the exported packs to a folder that any static host can serve."""
        from pipeline.ui.player.files import site_files

        return self._write_site(Path(folder), site_files())

    def preview(self, port: int = 8765) -> "BaseWSGIServer":
        """A server for playing the packs, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.player.server import preview_server

        return preview_server(self, port)

    def desk(self, port: int = 8766) -> "BaseWSGIServer":
        """A server for the editor's desk, on this computer only. Call its `serve_forever`."""
        from pipeline.ui.desk.app import desk_app
        from pipeline.ui.local import local_server

        return local_server(desk_app(self), port)
