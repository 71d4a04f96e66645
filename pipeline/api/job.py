"""The nightly job that `init` writes: a workflow, and a wheel of this release to install.

The job installs from its own repository. It thus runs the release that the editor does, and depends
on no package index having it.
"""

from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pipeline.config.folders import PACKAGE

WORKFLOW = Path(".github/workflows/publish.yml")
PROGRAM = Path(".github/puzzles")
WHEEL = b"Wheel-Version: 1.0\nGenerator: puzzles init\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _record_line(name: str, content: bytes) -> str:
    digest = urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def _wheel() -> tuple[str, bytes]:
    """The installed package as a wheel, less the word data, which the workspace has already."""
    installed = distribution("word-puzzle-pipeline")
    stem = f"word_puzzle_pipeline-{installed.version}"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*.*"))
        if path.is_file()
        and {"defaults", "__pycache__"}.isdisjoint(path.relative_to(PACKAGE).parts)
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join([*map(_record_line, files, files.values()), f"{record},,\n"]).encode()
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # With no date, the same each time.
    return f"{stem}-py3-none-any.whl", content.getvalue()


def program_files(defaults: Path) -> dict[Path, bytes]:
    """What the job installs, by paths from a workspace's root."""
    name, wheel = _wheel()
    pins = (defaults / "constraints.txt").read_bytes()
    return {PROGRAM / name: wheel, PROGRAM / "constraints.txt": pins}


def job_files(defaults: Path) -> dict[Path, bytes]:
    return {WORKFLOW: Path(__file__).with_name(WORKFLOW.name).read_bytes()} | program_files(
        defaults
    )
