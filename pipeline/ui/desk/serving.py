"""What the desk's routes share: the workspace, the addresses, and what a browser remembers."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

from flask import Response, current_app, g, request, url_for
from jinja2 import Environment

from pipeline import api
from pipeline.ui.report.templating import Addresses
from pipeline.ui.report.views import monday_of

HOME = Path(__file__).parent
REMEMBERED = timedelta(days=365)


class DeskAddresses(Addresses):
    root = "/assets/"
    home = "/"

    def page(self, code: str, name: str = "") -> str:
        return f"/{code}/{name}"

    def week(self, code: str, day: date) -> str:
        return self.page(code, f"week/{monday_of(day)}")

    def month(self, code: str, day: date) -> str:
        return self.page(code, f"month/{day.replace(day=1)}")

    def search(self, code: str) -> str:
        return self.page(code, "word")

    def puzzle(self, code: str, puzzle: api.Puzzle, page: str = "puzzle") -> str:
        return self.page(code, f"{page}/{puzzle.date}/{puzzle.slot}")

    def edit(self, code: str, action: str, **fields: Any) -> str:
        """Where an edit is previewed, and where it is posted."""
        return url_for("editing.preview", code=code, action=action, **fields)


TO = DeskAddresses()


@dataclass(frozen=True)
class Desk:
    workspace: api.Workspace
    templates: Environment
    stages: dict[str, str] = field(default_factory=dict)  # Of the runs under way, by edition.


def desk() -> Desk:
    return cast(Desk, current_app.extensions["desk"])


def opened(code: str) -> api.Edition:
    """The web request's edition. Flask's `g` gets it too, with its version for the forms.

    The version is read before the page's data, so a form never claims a newer one than it shows.
    """
    edition = g.edition = desk().workspace.edition(code)
    note_version(edition)
    return edition


def note_version(edition: api.Edition) -> None:
    """A page's version is the edition's, and the length of the history, to tell what came later."""
    version, g.history = edition.version(), edition.history()
    g.version = f"{version}-{len(g.history)}"


def missed() -> list[api.Event]:
    """The events since the page that sent this request was read."""
    read = request.values.get("version", "").partition("-")[2]
    return list(g.history[int(read) :]) if read.isdecimal() else []


def render(template: str, **values: Any) -> str:
    workspace = desk().workspace
    shared = {"edition": g.get("edition"), "today": workspace.today, "codes": workspace.codes()}
    return desk().templates.get_template(template).render(shared | values)


def _cookie(name: str) -> str:
    """The cookie's name for this workspace. Browsers share cookies between ports."""
    return f"{name}-{sha256(bytes(desk().workspace.root.absolute())).hexdigest()[:8]}"


def recalled(name: str) -> str:
    return request.cookies.get(_cookie(name), "")


def remember(response: Response, name: str, value: str) -> Response:
    response.set_cookie(_cookie(name), value, REMEMBERED, httponly=True, samesite="Strict")
    return response


def events_read(code: str, history_length: int) -> int:
    """How many events this browser has seen; 0 if git has brought back a shorter history."""
    read = request.cookies.get(_cookie(f"read-{code}"), 0, type=int)
    return read if 0 <= read <= history_length else 0
