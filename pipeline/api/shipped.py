"""The shipped settings, lists and marks, and making a workspace of them."""

from pathlib import Path

from pipeline.api.job import job_files
from pipeline.calendar.secret import secret_of, store_secret
from pipeline.calendar.themes import HOLIDAYS
from pipeline.config.folders import DEFAULTS, Folders
from pipeline.io.errors import InputError
from pipeline.io.files import shown, write_whole
from pipeline.kinds.ladders.links import SHIPPED_LINKS
from pipeline.words.marks import PICTURES, SHIPPED_CLUES, SHIPPED_MARKS

SETTINGS = (
    "configs/*.yaml",
    "configs/examples/*.*",
    "configs/site/site.yaml",
    "curated/.gitattributes",
)
NOTEBOOKS = "notebooks/*.ipynb"
SHEETS = (*SHIPPED_MARKS, SHIPPED_LINKS, SHIPPED_CLUES, PICTURES, HOLIDAYS)


def shipped(*globs: str) -> dict[Path, bytes]:
    """The shipped files that match, by their paths from a workspace's root."""
    paths = sorted(path for glob in globs for path in DEFAULTS.glob(glob))
    return {path.relative_to(DEFAULTS): path.read_bytes() for path in paths}


def word_data(code: str) -> dict[Path, bytes]:
    return shipped(f"raw_wordlists/{code}/*.*", *(f"curated/{code}/{name}" for name in SHEETS))


def create_workspace(root: Path) -> None:
    files = shipped(*SETTINGS, NOTEBOOKS) | word_data("*") | job_files(DEFAULTS)
    if taken := [root / name for name in files if (root / name).exists()]:
        raise InputError(
            f"{shown(taken[0])} exists, and init overwrites nothing. Name a new folder, or add "
            "--refresh to bring its shipped lists and marks up to date."
        )
    if root.is_file():
        raise InputError(f"{shown(root)} is a file. Name a folder.")
    for name, content in files.items():
        write_whole(root / name, content)
    store_secret(Folders(root), secret_of(Folders(root)))
    (root / "output").mkdir(exist_ok=True)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text("/output/\n*.partial\n", "utf-8")
