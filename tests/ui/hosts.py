"""A static host that a test can make fail, and that keeps what is posted to it."""

import json
import mimetypes
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Event
from urllib.parse import urlsplit

from browsers import serving

SLOW, DOWN = "slow", "down"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.server.folder.parent / urlsplit(self.path).path.lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        self.answer(path.read_bytes() if path.is_file() else 404, mimetypes.guess_type(path)[0])

    def do_HEAD(self):
        self.answer(405)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(204, posted=(self.headers, json.loads(body)))

    def answer(self, usual, kind=None, posted=None):
        """An answer is a file's bytes, or a status."""
        fault, mended = self.server.fault_for(urlsplit(self.path).path)
        if posted:
            self.server.posted.put(posted)
        if fault == DOWN:
            return
        if fault == SLOW:
            mended.wait()
        answer = usual if fault in (None, SLOW) else fault
        status, content = (200, answer) if isinstance(answer, bytes) else (answer, b"")
        with suppress(ConnectionError):  # The page may have been closed.
            self.send_response(302 if "Location" in self.server.headers else status)
            for name, value in self.server.headers.items():
                self.send_header(name, value)
            self.send_header("Content-Type", kind or "text/plain")
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves a folder under its name, as a sub-path, and so the folders beside it too."""

    request_queue_size = 64  # A page asks for all its modules at once.

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.faults, self.posted = folder, {}, Queue()
        self.headers = {}  # Sent with every answer.
        self.origin = f"http://127.0.0.1:{self.server_port}/"
        self.address = f"{self.origin}{folder.name}/"

    def fault_for(self, path):
        found = (its for name, its in self.faults.copy().items() if fnmatch(path, f"*/{name}"))
        return next(found, (None, None))

    @contextmanager
    def failing(self, name, fault):
        """Answer for the files that match with a status, with other bytes, late or not at all."""
        self.faults[name] = fault, Event()
        try:
            yield
        finally:
            self.faults.pop(name)[1].set()


def hosting(folder):
    return serving(Host(folder))


def upload_next_release(folder):
    """Turn a site's game into a newer one, which the older clock.js would break."""
    first_line, worker = (folder / "worker.js").read_text("utf-8").split("\n", 1)
    page = json.loads(first_line.removeprefix("const PAGE = ").removesuffix(";"))
    assert b"everyTick" in (folder / "clock.js").read_bytes()
    for name in page["required"]:
        content = (folder / name).read_bytes().replace(b"everyTick", b"eachTick")
        (folder / name).write_bytes(content.replace(page["version"].encode(), b"next"))
        page["required"][name] = sha256(content).hexdigest()
    page["version"] = "next"
    (folder / "worker.js").write_text(f"const PAGE = {json.dumps(page)};\n{worker}", "utf-8")
