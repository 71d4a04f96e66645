"""The editor's desk: the report's pages with the means to edit them, for its own forms alone."""

import json
import secrets
from functools import lru_cache
from http import HTTPStatus
from pathlib import PurePosixPath

from flask import Blueprint, Flask, Response, abort, g, request
from werkzeug.exceptions import HTTPException

from pipeline import api
from pipeline.ui.desk.editing import editing, status_of
from pipeline.ui.desk.reading import reading
from pipeline.ui.desk.serving import HOME, TO, Desk, missed, recalled, render
from pipeline.ui.report.templating import assets, environment
from pipeline.ui.servers import TYPES, local_app, preview_blueprint

HEADERS = {
    # The charts carry their styles inline.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MAX_FORM = 200_000


def _guard(app: Flask) -> str:
    """Refuse requests from other sites. Returns the token that every form must carry."""
    token = secrets.token_urlsafe()
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(HTTPStatus.FORBIDDEN, "The desk answers only its own pages.")
        if request.method == "POST" and not secrets.compare_digest(
            request.form.get("token", "").encode(), token.encode()
        ):
            abort(
                HTTPStatus.FORBIDDEN,
                "That form is not from this desk, or the desk has been restarted since, so "
                "nothing was done. Reload the page.",
            )

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return token


def _playing(workspace: api.Workspace) -> Blueprint:
    """The game, with every scheduled day, those held back too."""

    @lru_cache(maxsize=2)
    def packs(code: str, _version: str) -> dict[str, bytes]:
        return workspace.edition(code).pack_files()

    def read_pack(path: str) -> bytes | None:
        codes, (code, _, name) = workspace.codes(), path.partition("/")
        if path == "languages.json":
            return json.dumps({"languages": codes}).encode()
        return packs(code, workspace.edition(code).version()).get(name) if code in codes else None

    return preview_blueprint(read_pack, workspace)


def desk_app(workspace: api.Workspace) -> Flask:
    workspace.codes()  # Refuses a folder that is no workspace.
    app, templates, files = local_app(), environment(TO, HOME), assets(HOME)
    templates.globals |= {"token": _guard(app), "g": g, "recalled": recalled, "missed": missed}
    templates.tests["stale"] = lambda error: isinstance(error, api.Stale)
    app.extensions["desk"] = Desk(workspace, templates)
    app.register_blueprint(reading)
    app.register_blueprint(editing)
    app.register_blueprint(_playing(workspace), url_prefix="/play")

    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        content = files.get(name) or abort(HTTPStatus.NOT_FOUND)
        return Response(content, mimetype=TYPES[PurePosixPath(name).suffix])

    @app.errorhandler(api.PuzzleError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int]:
        return render("problem.html", problem=error), status_of(error)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response | tuple[str, int]:
        if error.code == HTTPStatus.FORBIDDEN:  # A stranger learns nothing of the workspace.
            return Response(error.description, error.code, mimetype="text/plain")
        return render("problem.html", problem=error.description), error.code or 500

    return app
