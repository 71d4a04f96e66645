"""Serving the preview page and the packs, on loopback only."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pipeline.errors import InputError, PuzzleError
from pipeline.files import shown

PAGE = Path(__file__).with_name("preview")
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
}
# Another site could point its own name at this address to read unreleased answers.
LOCAL_HOSTS = ("127.0.0.1", "localhost")


def preview_server(packs: Path, port: int) -> ThreadingHTTPServer:
    if not (packs / "languages.json").is_file():
        raise PuzzleError(f"There are no packs in {shown(packs)}. Run `puzzles run` first.")

    class Handler(BaseHTTPRequestHandler):
        def _file(self) -> Path | None:
            name = unquote(urlsplit(self.path).path).lstrip("/") or "index.html"
            root = (packs if name.startswith("packs/") else PAGE).resolve()
            file = (root / name.removeprefix("packs/").replace("\0", "")).resolve()
            return (
                file
                if file.is_relative_to(root) and file.suffix in TYPES and file.is_file()
                else None
            )

        def do_GET(self) -> None:
            if self.headers.get("Host", LOCAL_HOSTS[0]).partition(":")[0] not in LOCAL_HOSTS:
                self.send_error(HTTPStatus.FORBIDDEN)
            elif file := self._file():
                content = file.read_bytes()
                self.send_response(HTTPStatus.OK)
                self.send_header("Content-Type", f"{TYPES[file.suffix]}; charset=utf-8")
                self.send_header("Content-Length", str(len(content)))
                self.send_header("Cache-Control", "no-cache")
                self.end_headers()
                self.wfile.write(content)
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def log_message(self, format: str, *args: object) -> None:
            """Requests are of no interest to a reviewer."""

    try:
        return ThreadingHTTPServer((LOCAL_HOSTS[0], port), Handler)
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Try --port 0.") from error
