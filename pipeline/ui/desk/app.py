"""The desk as a web application."""

from http import HTTPStatus
from pathlib import PurePosixPath

from flask import Flask, Response, abort, g
from werkzeug.exceptions import HTTPException

from pipeline import api
from pipeline.ui.desk.editing import editing, status_of
from pipeline.ui.desk.guard import guard
from pipeline.ui.desk.playing import playing
from pipeline.ui.desk.reading import reading
from pipeline.ui.desk.serving import HOME, TO, Desk, recalled, render
from pipeline.ui.local import TYPES, local_app
from pipeline.ui.report.templating import assets, environment


def desk_app(workspace: api.Workspace) -> Flask:
    workspace.codes()  # Refuses a folder that is no workspace.
    app, templates, files = local_app(), environment(TO, HOME), assets(HOME)
    templates.globals |= {"token": guard(app), "g": g, "recalled": recalled}
    app.extensions["desk"] = Desk(workspace, templates)
    app.register_blueprint(reading)
    app.register_blueprint(editing)
    app.register_blueprint(playing(workspace), url_prefix="/play")

    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        content = files.get(name) or abort(HTTPStatus.NOT_FOUND)
        return Response(content, mimetype=TYPES[PurePosixPath(name).suffix])

    @app.errorhandler(api.PuzzleError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int]:
        return render("problem.html", problem=str(error)), status_of(error)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response | tuple[str, int]:
        if error.code == HTTPStatus.FORBIDDEN:  # A stranger learns nothing of the workspace.
            return Response(error.description, error.code, mimetype="text/plain")
        return render("problem.html", problem=error.description), error.code or 500

    return app
