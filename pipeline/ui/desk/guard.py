"""Keeping other sites out. `local_app` has refused foreign hosts already."""

import secrets
from http import HTTPStatus

from flask import Flask, Response, abort, request

HEADERS = {
    # The charts carry their styles inline.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MAX_FORM = 200_000


def guard(app: Flask) -> str:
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
