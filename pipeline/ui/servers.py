"""Serving to this computer alone: the game's preview, by itself or within the desk."""

import logging
import socket
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from flask import Blueprint, Flask, Response, abort, request
from werkzeug.security import safe_join
from werkzeug.serving import BaseWSGIServer, make_server

from pipeline import api
from pipeline.ui.player.files import preview_files
from pipeline.ui.wording import command_for

# Not left to `mimetypes`, which on Windows may call a script plain text.
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
# Another site could point its own name at this address to read unreleased answers.
LOCAL_HOSTS = ("127.0.0.1", "localhost")


def local_app() -> Flask:
    app = Flask(__name__, static_folder=None)

    @app.before_request
    def refuse_foreign_hosts() -> None:
        if request.host.partition(":")[0] not in LOCAL_HOSTS:
            abort(HTTPStatus.FORBIDDEN)

    return app


def local_server(app: Flask, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # Requests are of no interest here.
    try:
        # Bound here, because werkzeug would answer a port in use by ending the process.
        with socket.create_server((LOCAL_HOSTS[0], port)) as bound:
            return make_server(
                LOCAL_HOSTS[0], bound.getsockname()[1], app, threaded=True, fd=bound.fileno()
            )
    except OSError as error:
        raise api.InputError(f"Cannot use port {port}: {error.strerror}. Try --port 0.") from error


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
