"""The workspace's secret. It is mixed into every deal, so no outsider can work out a coming day."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from pipeline.config.folders import Folders
from pipeline.io.files import read_own_text, write_whole
from pipeline.io.journal import MERGE_MARKERS
from pipeline.io.text import one_line


def _secret_in(path: Path) -> str:
    """The file's secret, or "". Where a merge has kept those of two clones, the lowest counts."""
    lines = map(str.strip, read_own_text(path).splitlines()) if path.is_file() else ()
    return min((line for line in lines if line and not line.startswith(MERGE_MARKERS)), default="")


def secret_of(folders: Folders) -> str:
    """The stored secret, or else the one that the first command to write will store.

    A new one waits in output/, so that a dry run shows the puzzles that the real run will deal.
    """
    waiting = folders.output / folders.secret.name
    given = one_line(os.environ.get("PUZZLES_SECRET", ""))
    if secret := _secret_in(folders.secret) or given or _secret_in(waiting):
        return secret
    secret = secrets.token_hex(16)
    with suppress(OSError):  # A workspace that cannot be written to can still be read.
        write_whole(waiting, secret.encode())
    return secret


def store_secret(folders: Folders, secret: str) -> None:
    if not _secret_in(folders.secret):
        write_whole(folders.secret, f"{secret}\n".encode())
    (folders.output / folders.secret.name).unlink(missing_ok=True)
