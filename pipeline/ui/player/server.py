"""Serving the preview page and the packs, on loopback only."""

import logging
import socket
from http import HTTPStatus
from pathlib import Path

from flask import Flask, Response, abort, request, send_from_directory
from werkzeug.serving import BaseWSGIServer, make_server

from pipeline import api

PAGE = Path(__file__).with_name("page")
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


def preview_server(packs: Path, port: int) -> BaseWSGIServer:
    if not (packs / "languages.json").is_file():
        raise api.PuzzleError(f"There are no packs in {api.shown(packs)}. Run `puzzles run` first.")
    app = local_app()

    @app.get("/packs/<path:name>")
    def pack(name: str) -> Response:
        return send_from_directory(packs.absolute(), name)

    @app.get("/")
    @app.get("/<name>")
    def page(name: str = "index.html") -> Response:
        return send_from_directory(api.CLIENT if name == "puzzles.js" else PAGE, name)

    return local_server(app, port)
