"""Reading text within limits, and writing so that a kill never leaves half a file."""

import bz2
import gzip
import io
import logging
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, Any, cast
from uuid import uuid4

from pipeline.io.errors import InputError

MIB = 2**20
MAX_BYTES = 64 * MIB
PARTIAL = ".*.partial"
ENCODINGS = ("utf-8", "windows-1252", "utf-16le", "utf-16be", "utf-32le", "utf-32be")

# It would warn of bytes that are no text, which `read_text` refuses in plainer words.
logging.getLogger("bs4.dammit").disabled = True


def shown(path: Path) -> str:
    """The path for a message: relative to the current folder, if it lies inside that."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def at(path: Path, line: int) -> str:
    """A file and line, for an error message."""
    return f"{shown(path)}, line {line}"


def _unpacked(path: Path, raw: "io.BufferedReader[Any]") -> IO[bytes]:
    """The file's stream, decompressed if its first bytes show zip, gzip, xz or bzip2."""
    magic = raw.peek(6)
    if magic.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(raw)
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise InputError(
                f"{shown(path)} is a workbook or an archive of several files. "
                "Save the list on its own, as CSV or text."
            )
        return archive.open(names[0])
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(raw))
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(raw)
    return bz2.open(raw) if magic.startswith(b"BZh") else raw


def read_bytes(path: Path) -> bytes:
    """Read a file that this program wrote or ships. A failure is an `InputError`."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {shown(path)}: {error.strerror}.") from error


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_own_text(path: Path) -> str:
    """Read a file that this program wrote. It must be UTF-8, so no encoding is guessed."""
    data = read_bytes(path)
    try:
        return _with_line_feeds(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{at(path, line)}: this is not UTF-8. Restore it from git.") from error


def read_text(
    path: Path, limit: int = MAX_BYTES, content: bytes | None = None, encoding: str = ""
) -> str:
    """Read a file that a person saved: decompress it, guess its encoding, and unify line ends.

    Given `content`, it reads those bytes in place of what is on the disk. An `encoding` that
    the file is known to have is tried first, after UTF-8.
    """
    from bs4 import UnicodeDammit

    try:
        with path.open("rb") if content is None else io.BufferedReader(io.BytesIO(content)) as raw:
            data = _unpacked(path, raw).read(limit + 1)
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as e:
        raise InputError(f"Cannot read {shown(path)}: {getattr(e, 'strerror', None) or e}.") from e
    if len(data) > limit:
        raise InputError(f"{shown(path)} is over the limit of {limit // MIB} MiB unpacked.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", encoding or "windows-1252"])
    if decoded.original_encoding not in (*ENCODINGS, encoding) or decoded.unicode_markup is None:
        raise InputError(f"{shown(path)} is not UTF-8, UTF-16 or Latin-1 text. Save it as UTF-8.")
    return _with_line_feeds(decoded.unicode_markup)


def affix_file(dictionary: Path) -> Path:
    """The .aff file that goes with a Hunspell .dic, packed or not."""
    return dictionary.with_name(f"{dictionary.name.rpartition('.dic')[0] or dictionary.stem}.aff")


def file_stamp(path: Path) -> str:
    """The SHA-256 of the file's content, or "unreadable"."""
    try:
        with path.open("rb") as file:
            return file_digest(file, sha256).hexdigest()
    except OSError:
        return "unreadable"


def touch_stamp(path: Path) -> list[int]:
    """The file's size and modification time: a cheap stand-in for a hash of our own output."""
    try:
        return [(status := path.stat()).st_size, status.st_mtime_ns]
    except OSError:
        return []


def write_whole(path: Path, data: bytes, *, scratch: Path | None = None) -> bool:
    """Write the file atomically, through a temporary one. Returns whether it changed.

    For a file that can be rebuilt, give a `scratch` folder, which keeps the temporary file out of
    what gets published. Without one, the data is flushed to the disk before the swap.
    """
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = (scratch or path.parent) / PARTIAL.replace("*", uuid4().hex)
    try:
        with partial.open("wb") as file:
            file.write(data)
            if scratch is None:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, shown(path)) from error
    return True


def remove_others(folder: Path, pattern: str, keep: Iterable[Path] = ()) -> None:
    """Delete the folder's files that match the pattern and are not to be kept."""
    for path in set(folder.glob(pattern)).difference(keep):
        path.unlink()


class Draft:
    """Edited files, held in memory until saved. Reading through the draft sees the edits."""

    def __init__(self) -> None:
        self.edited: dict[Path, bytes] = {}
        self._adopted: dict[Path, bytes] = {}
        self._stamps: dict[tuple[object, ...], str] = {}

    def adopt(self, path: Path, content: bytes) -> None:
        """Rewrite a file in a way that is no decision, as an upgrade does."""
        self.edited[path] = self._adopted[path] = content

    def unedited(self) -> "Draft":
        """A draft with the adopted files alone."""
        draft = Draft()
        for path, content in self._adopted.items():
            draft.adopt(path, content)
        return draft

    @property
    def decided(self) -> list[Path]:
        """The files that have been edited, and not merely adopted."""
        return [path for path, data in self.edited.items() if self._adopted.get(path) != data]

    def has(self, path: Path) -> bool:
        return path in self.edited or path.exists()

    def read(self, path: Path, limit: int = MAX_BYTES, encoding: str = "") -> str:
        return read_text(path, limit, self.edited.get(path), encoding)

    def stamp(self, path: Path) -> str:
        """A hash of the file's content, as the draft has it."""
        if path in self.edited:
            return sha256(self.edited[path]).hexdigest()
        if (touched := (path, *touch_stamp(path))) not in self._stamps:
            self._stamps[touched] = file_stamp(path)
        return self._stamps[touched]

    def save(self) -> None:
        for path, data in self.edited.items():
            write_whole(path, data)
        self.edited.clear()
