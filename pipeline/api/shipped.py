"""The shipped settings, lists and marks: making a workspace of them, and refreshing one."""

import filecmp
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.api.call import Call, Home, config_of
from pipeline.api.results import Refresh
from pipeline.calendar.history import Event, record_event
from pipeline.config.folders import PACKAGE, Folders
from pipeline.io.errors import InputError
from pipeline.io.files import shown, write_whole
from pipeline.kinds.ladders.links import SHIPPED_LINKS
from pipeline.words.marks import SHIPPED_MARKS

# A wheel carries the defaults inside the package; a checkout has them beside it.
DEFAULTS = PACKAGE / "defaults" if (PACKAGE / "defaults").is_dir() else PACKAGE.parent
SETTINGS = ("configs/*.yaml", "configs/examples/*.yaml", "curated/.gitattributes")
NOTEBOOKS = "notebooks/*.ipynb"


def _shipped(*globs: str) -> list[Path]:
    return sorted(path.relative_to(DEFAULTS) for glob in globs for path in DEFAULTS.glob(glob))


def _word_data(code: str) -> list[Path]:
    return _shipped(
        f"raw_wordlists/{code}/*.*",
        *(f"curated/{code}/{name}" for name in (*SHIPPED_MARKS, SHIPPED_LINKS)),
    )


def _copy(names: list[Path], source: Path, target: Path) -> None:
    for name in names:
        write_whole(target / name, (source / name).read_bytes())


def create_workspace(root: Path) -> None:
    names = _shipped(*SETTINGS, NOTEBOOKS) + _word_data("*")
    if taken := [root / name for name in names if (root / name).exists()]:
        raise InputError(
            f"{shown(taken[0])} exists, and init overwrites nothing. Name a new folder, or add "
            "--refresh to bring its shipped lists and marks up to date."
        )
    if root.is_file():
        raise InputError(f"{shown(root)} is a file. Name a folder.")
    _copy(names, DEFAULTS, root)
    (root / "output").mkdir(exist_ok=True)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text("/output/\n*.partial\n", "utf-8")


def _outdated(root: Path, code: str) -> list[Path]:
    """The shipped files that differ. An edition with lists of its own has none."""
    config, names = config_of(Folders(root), code), _word_data(code)
    if not any(
        config.raw(s.file) == root / name for s in config.language.sources for name in names
    ):
        return []
    return [
        name
        for name in names
        if not (root / name).exists()
        or not filecmp.cmp(root / name, DEFAULTS / name, shallow=False)
    ]


def refresh(call: Call) -> Refresh:
    """Try the new files on a copy of the workspace, and then take them unless this is a dry run."""
    from pipeline.api.edits import foresee

    root = call.folders.root
    outdated = {code: names for code in call.folders.codes() if (names := _outdated(root, code))}
    files = [name for names in outdated.values() for name in names]
    with TemporaryDirectory() as scratch:
        for folder in ("configs", "curated", "raw_wordlists"):
            if (root / folder).exists():
                shutil.copytree(root / folder, Path(scratch, folder))
        _copy(files, DEFAULTS, Path(scratch))
        with Home(Folders(Path(scratch)), call.today).call() as trial:
            forecasts = {
                work.edition.code: foresee(work)
                for work in map(trial.work, trial.folders.codes())
                if outdated.keys() & work.edition.lineage
            }
        result = Refresh(
            files=tuple(files),
            displaces={code: forecast.displaces for code, forecast in forecasts.items()},
            obstacles={
                code: tuple(text.replace(scratch, str(root)) for text in forecast.obstacles)
                for code, forecast in forecasts.items()
            },
            copy=call.folders.output / "replaced" / str(call.today),
            dry_run=True,
        )
    if call.store.is_kept:
        _copy([name for name in files if (root / name).exists()], root, result.copy)
        for code, names in outdated.items():
            subject = " ".join(name.name for name in names)
            record_event(config_of(call.folders, code), Event(call.today, "refresh", subject))
        _copy(files, DEFAULTS, root)
    return replace(result, dry_run=not call.store.is_kept)
