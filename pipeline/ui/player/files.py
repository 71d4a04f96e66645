"""The game's own files, by their paths from its root."""

import json
import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from jinja2 import Template

from pipeline import api
from pipeline.ui.player import look
from pipeline.ui.strings import Strings, nearest, strings_by_locale

PAGE = Path(__file__).with_name("page")
INDEX, WORKER = "index.html", "worker.js"


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _manifest(locale: str, strings: Strings, paper: str, icons: list[str]) -> bytes:
    """What lets a phone put the game on its home screen."""
    sizes = {f"icons/icon-{size}.png": f"{size}x{size}" for size in look.ICON_SIZES}
    listed = [{"src": name, "sizes": sizes.get(name, "any")} for name in icons if name != look.LOGO]
    names = {"lang": locale, "name": strings["title"], "description": strings["description"]}
    looks = {"display": "standalone", "background_color": paper, "theme_color": paper}
    return _json(names | looks | {"start_url": "./", "icons": listed})


def _as_folder(url: str) -> str:
    return re.sub(r"/*(index\.html)?([?#].*)?$", "/", url, count=1)


def _page_files(branding: "api.Branding", settings: dict[str, str]) -> dict[str, bytes]:
    strings, (icons, logo) = strings_by_locale(branding), look.icons(branding)
    paper, results = branding.settings.colours.paper, urlsplit(settings.get("resultsUrl", ""))
    paths = sorted(path for path in PAGE.rglob("[!.]*") if path.is_file() and path.name != WORKER)
    files = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in paths} | icons
    client = *sorted(api.CLIENT.glob("[!.]*.js")), api.CLIENT / "LICENSE.txt"
    files |= {f"client/{path.name}": path.read_bytes() for path in client}
    # A link's card is read without scripts, so it has one language: the first that has a name.
    card = strings[nearest(next(iter(branding.settings.name), ""), strings)]
    url = branding.settings.url
    page = Template(files[INDEX].decode(), autoescape=True).render(
        title=card["title"],
        description=card["description"],
        url=url,
        picture=url and urljoin(_as_folder(url), "icons/icon-512.png"),
        paper=paper,
        logo=logo,
        modules=[name for name in files if name.endswith(".js")],
        icon=next(iter(icons)),
        results_origin=results.netloc and f"{results.scheme}://{results.netloc}",
    )
    for locale, its in strings.items():
        files[f"strings/{locale}.json"] = _json(its)
        files[f"{locale}.webmanifest"] = _manifest(locale, its, paper, list(icons))
    return files | {
        INDEX: page.encode(),
        "styles/colours.css": look.style_sheet(branding),
        "settings.json": _json(settings | {"locales": list(strings)}),
    }


def preview_files(branding: "api.Branding", command: str) -> dict[str, bytes]:
    """The game with the reviewer's extras. `command` starts the veto commands that it shows."""
    return _page_files(branding, {"command": command})


def site_files(branding: "api.Branding") -> dict[str, bytes]:
    """The players' page, and last the service worker that keeps it for play offline."""
    urls = {"resultsUrl": branding.settings.results_url, "reportUrl": branding.settings.report_url}
    files = _page_files(branding, {name: url for name, url in urls.items() if url})
    version = _hash(b"".join(files.values()))
    files[INDEX] = files[INDEX].replace(b"<html ", f'<html data-version="{version}" '.encode())
    # The game plays without its icons and manifests, which some hosts refuse or recompress.
    optional = [name for name in files if name.startswith("icons/") or name.endswith("manifest")]
    required = {name: _hash(content) for name, content in files.items() if name not in optional}
    page = {"version": version, "required": required, "optional": optional}
    worker = f"const PAGE = {json.dumps(page)};\n".encode() + (PAGE / WORKER).read_bytes()
    return files | {WORKER: worker}
