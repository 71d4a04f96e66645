"""The game's own files, by their paths from its root."""

import json
from hashlib import sha256
from pathlib import Path

from pipeline import api

PAGE = Path(__file__).with_name("page")
WORKER = "worker.js"
PAPER = "#f8f4ec"


def _manifest(language: str, strings: dict[str, str]) -> bytes:
    """What lets a phone put the game on its home screen."""
    icons = [
        {"src": f"icons/icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    names = {"lang": language, "name": strings["title"], "description": strings["description"]}
    looks = {"display": "standalone", "background_color": PAPER, "theme_color": PAPER}
    return json.dumps(names | looks | {"start_url": "./", "icons": icons}).encode()


def _page_files(settings: dict[str, str]) -> dict[str, bytes]:
    paths = sorted(path for path in PAGE.rglob("[!.]*") if path.is_file() and path.name != WORKER)
    files = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in paths}
    for path in sorted(PAGE.glob("strings/*.json")):
        files[f"{path.stem}.webmanifest"] = _manifest(path.stem, json.loads(path.read_bytes()))
    files["puzzles.js"] = (api.CLIENT / "puzzles.js").read_bytes()
    return files | {"settings.json": json.dumps(settings).encode()}


def preview_files(command: str) -> dict[str, bytes]:
    """`command` begins each veto command, and turns the reviewer's extras on."""
    return _page_files({"command": command})


def site_files() -> dict[str, bytes]:
    """The players' page, and last the service worker that keeps it for play offline."""
    files = _page_files({})
    page = {"version": sha256(b"".join(files.values())).hexdigest()[:16], "files": list(files)}
    worker = f"const PAGE = {json.dumps(page)};\n".encode() + (PAGE / WORKER).read_bytes()
    return files | {WORKER: worker}
