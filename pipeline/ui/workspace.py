"""The public Workspace: the API's, with the commands that make pages."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline import api

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer


class Workspace(api.Workspace):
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
