"""A workspace's folders, and one language's settings within it."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipeline.config.day import DayRules
from pipeline.config.language import Language
from pipeline.config.load import Document, checked, merged
from pipeline.errors import InputError, PuzzleError, suggest
from pipeline.files import shown

PACKAGE = Path(__file__).parent
DEFAULT_FILES = (
    "configs/*.yaml",
    "raw_wordlists/**/*.*",
    "curated/*/familiarity.csv",
    "curated/*/offensive.csv",
)


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def output(self) -> Path:
        return self.root / "output"

    @property
    def packs(self) -> Path:
        return self.output / "packs"

    @property
    def database(self) -> Path:
        return self.output / "puzzles.duckdb"

    @property
    def day_config(self) -> Path:
        return self.root / "configs" / "day.yaml"

    def languages(self) -> list[str]:
        """The codes of the configured languages."""
        if not self.day_config.is_file():
            raise InputError(
                f"{self.root.absolute()} is not a workspace: it has no configs/day.yaml. "
                "Name one with -C, or make one with `puzzles init DIR`."
            )
        configs = (path for path in self.root.glob("configs/*.yaml") if path != self.day_config)
        if codes := sorted(path.stem for path in configs if not path.name.startswith(".")):
            return codes
        raise InputError("configs/ has no language. Add one as configs/<code>.yaml.")

    def edition(self, code: str) -> "Edition":
        if code not in (known := self.languages()):
            raise InputError(f"There is no configs/{code}.yaml. {suggest(code, known)}")
        own = Document(self.day_config.with_name(f"{code}.yaml"))
        if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", code, re.ASCII):
            raise InputError(f"{shown(own.path)}: name the file by a language code, like sv.yaml.")
        language = checked(Language, own.values, own)
        shared = Document(self.day_config)
        rules = checked(DayRules, shared.values, shared)
        if language.day:
            rules = checked(DayRules, merged(shared.values, language.day), own, under=("day",))
        return Edition(self, code, language, rules)

    def editions(self, codes: Sequence[str] | None = None) -> list["Edition"]:
        """The named languages, or all."""
        return [self.edition(code) for code in dict.fromkeys(codes or self.languages())]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the workspace's only writer. The system frees the lock if the process dies."""
        from filelock import FileLock, Timeout

        self.output.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.output / ".lock").acquire(blocking=False)
        except Timeout:
            raise PuzzleError(
                "Another run is already writing to this workspace. Try again when it ends."
            ) from None
        with lock:
            yield


@dataclass(frozen=True)
class Edition:
    """One language's puzzles: its settings and its files."""

    workspace: Workspace
    code: str
    language: Language
    rules: DayRules

    @property
    def curated(self) -> Path:
        return self.workspace.root / "curated" / self.code

    @property
    def packs(self) -> Path:
        return self.workspace.packs / self.code

    def raw(self, name: str) -> Path:
        return self.workspace.root / "raw_wordlists" / name


def create_workspace(root: Path) -> None:
    """Copy the default settings, word lists and marks into a folder that has none."""
    # A wheel carries the defaults inside the package; a checkout has them beside it.
    defaults = PACKAGE / "defaults" if (PACKAGE / "defaults").is_dir() else PACKAGE.parent
    names = [path.relative_to(defaults) for glob in DEFAULT_FILES for path in defaults.glob(glob)]
    if taken := [root / name for name in names if (root / name).exists()]:
        raise InputError(
            f"{shown(taken[0])} exists, and init overwrites nothing. Name a new folder."
        )
    if root.is_file():
        raise InputError(f"{shown(root)} is a file. Name a folder.")
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(defaults / name, root / name)
    (root / "output").mkdir(exist_ok=True)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text("/output/\n*.partial\n", "utf-8")
