"""Serving the preview page and the packs."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from flask import Blueprint, Response, abort
from werkzeug.security import safe_join
from werkzeug.serving import BaseWSGIServer

from pipeline import api
from pipeline.ui.local import TYPES, local_app, local_server
from pipeline.ui.player.files import preview_files
from pipeline.ui.wording import command_for


def _answer(name: str, content: bytes | None) -> Response:
    if content is None:
        abort(HTTPStatus.NOT_FOUND)
    kind = TYPES.get(PurePosixPath(name).suffix, "text/plain")
    return Response(content, mimetype=kind, headers={"Cache-Control": "no-cache"})


def preview_blueprint(
    read_pack: Callable[[str], bytes | None], workspace: api.Workspace
) -> Blueprint:
    """The game with the reviewer's extras, to mount under any prefix.

    `read_pack` turns a path such as "en/index.json" into its bytes, or None if there is no such
    file. The veto commands name the `workspace`. A puzzle's address is
    `#<edition>/<date>/<slot>`.
    """
    blueprint = Blueprint("preview", __name__)
    files = preview_files(workspace.branding(), command_for(workspace.root))

    @blueprint.get("/packs/<path:name>")
    def pack(name: str) -> Response:
        return _answer(name, read_pack(name) if safe_join("packs", name) else None)

    @blueprint.get("/")
    @blueprint.get("/<path:name>")
    def page(name: str = "index.html") -> Response:
        return _answer(name, files.get(name))

    return blueprint


def read_exported(packs: Path, name: str) -> bytes | None:
    try:
        return (packs / name).read_bytes()
    except (OSError, ValueError):
        return None


def preview_server(workspace: api.Workspace, port: int) -> BaseWSGIServer:
    packs = workspace.packs.absolute()
    if not (packs / "languages.json").is_file():
        raise api.PuzzleError(f"There are no packs in {api.shown(packs)}. Run `puzzles run` first.")
    app = local_app()
    app.register_blueprint(preview_blueprint(partial(read_exported, packs), workspace))
    return local_server(app, port)
