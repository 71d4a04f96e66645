"""The templates, and the addresses that they link to."""

import re
from datetime import date
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from pipeline import api
from pipeline.ui import wording
from pipeline.ui.report import views
from pipeline.ui.report.figures import figures

HOME = Path(__file__).parent


class Addresses:
    """The report's file names. The desk has addresses of its own for the same pages."""

    root = ""
    home = "index.html"

    def page(self, code: str, name: str = "") -> str:
        return f"{code}-{name}.html" if name else f"{code}.html"

    def week(self, code: str, day: date) -> str:
        return self.page(code, str(views.monday_of(day)))

    def month(self, code: str, day: date) -> str:
        return self.page(code, f"{day:%Y-%m}")

    def day(self, code: str, day: date, slot: str = "") -> str:
        return f"{self.week(code, day)}#{day}" + (f"-{slot}" if slot else "")

    def card(self, code: str, puzzle: api.Puzzle) -> str:
        if puzzle.date:
            return self.day(code, puzzle.date, puzzle.slot)
        return f"{self.page(code, 'practice')}#{puzzle.id}"

    def search(self, code: str) -> str:
        return self.page(code, "words")

    def word(self, code: str, word: str) -> str:
        return f"{self.search(code)}?word={quote(word)}"


def with_commands(text: str) -> Markup:
    """A message as HTML, with what it has in backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def environment(addresses: Addresses, *homes: Path) -> Environment:
    """A template in one of `homes` takes the place of the report's of that name."""
    templates = Environment(
        loader=FileSystemLoader([home / "templates" for home in (*homes, HOME)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"to": addresses, "wording": wording, "views": views, "figures": figures}
    templates.filters |= {
        "with_commands": with_commands,
        "plain": wording.in_plain_words,
        "counted": wording.counted,
        "short": lambda day: f"{day:%a} {day.day} {day:%b}",
        "long": lambda day: f"{day.day} {day:%B %Y}",
    }
    return templates


def assets(*homes: Path) -> dict[str, bytes]:
    """The styles and scripts, by name."""
    paths = (path for home in (HOME, *homes) for path in (home / "assets").glob("[!.]*"))
    return {path.name: path.read_bytes() for path in paths}
