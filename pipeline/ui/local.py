"""A web application that only this computer can reach: the preview, or the desk."""

import logging
import socket
from http import HTTPStatus

from flask import Flask, abort, request
from werkzeug.serving import BaseWSGIServer, make_server

from pipeline import api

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
