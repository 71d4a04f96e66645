"""What `init` puts in a workspace: settings, word data and the nightly job. And refreshing it."""

from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import yaml

from pipeline.api.call import Call
from pipeline.api.planning import plan_edit, save
from pipeline.api.results import Refresh
from pipeline.calendar.books import secret_of, store_secret
from pipeline.calendar.decisions import own_forms, shipped_forms
from pipeline.calendar.history import Event
from pipeline.calendar.themes import HOLIDAYS
from pipeline.config.documents import with_setting
from pipeline.config.edition import AS_SHIPPED, EditionConfig
from pipeline.config.folders import DEFAULTS, PACKAGE, Folders
from pipeline.io.errors import InputError, one_of
from pipeline.io.files import remove_others, shown, write_whole
from pipeline.io.sheets import Row, Sheet
from pipeline.schedule.planner import Request
from pipeline.upgrade import is_shipped_workflow, was_shipped

Files = dict[Path, bytes]  # By their paths from a workspace's root.

SETTINGS = (
    "configs/*.yaml",
    "configs/examples/*.*",
    "configs/site/site.yaml",
    "curated/.gitattributes",
    "notebooks/*.ipynb",
)
WORKFLOW, PROGRAM = Path(".github/workflows/publish.yml"), Path(".github/puzzles")
WHEEL = b"Wheel-Version: 1.0\nGenerator: puzzles init\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
IGNORED = "/output/", "*.partial"
# The levels of one ladder a day: easy on Monday, hard on Saturday, and a gentler Sunday.
CURVE = {"mon": 1, "tue": 2, "wed": 3, "thu": 3, "fri": 4, "sat": 5, "sun": 3}


def _shipped(*globs: str) -> Files:
    paths = sorted(path for glob in globs for path in DEFAULTS.glob(glob))
    return {path.relative_to(DEFAULTS): path.read_bytes() for path in paths}


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # With no date, the same each time.
    return content.getvalue()


def _word_data(code: str) -> Files:
    sheets = (f"curated/{code}/{name}" for name in (*shipped_forms(), HOLIDAYS.name))
    return _shipped(f"raw_wordlists/{code}/*.*", *sheets)


def _record_of(code: str) -> Files:
    """The record of the sheets that are shipped to an edition."""
    sheets = {n.name: its for n, its in _word_data(code).items() if n.name in shipped_forms()}
    return {Path("curated", code, AS_SHIPPED): _zipped(sheets)}


def _record_line(name: str, content: bytes) -> str:
    digest = urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def _program() -> Files:
    """What the nightly job installs: this package as a wheel, less the word data, and its pins.

    The job thus runs the release that the editor does, and needs no package index to have it. The
    workflow as it ships is kept beside them.
    """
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
    return {
        PROGRAM / f"{stem}-py3-none-any.whl": _zipped(files),
        PROGRAM / "constraints.txt": (DEFAULTS / "constraints.txt").read_bytes(),
        PROGRAM / WORKFLOW.name: Path(__file__).with_name(WORKFLOW.name).read_bytes(),
    }


def _ignoring_output(root: Path) -> bytes:
    """The folder's .gitignore, with the lines that it lacks."""
    old = path.read_bytes() if (path := root / ".gitignore").exists() else b""
    missing = "".join(f"{line}\n" for line in IGNORED if line.encode() not in old.split())
    return old + (b"\n" if old and missing else b"") + missing.encode()


def _preset(name: str, day: str) -> dict[str, str]:
    """The settings that the preset changes in this day.yaml, as YAML."""
    levels = yaml.safe_load(day)["ladders"]["levels"]
    one = [
        yaml.safe_dump([level], default_flow_style=True, sort_keys=False, width=200)
        for level in levels
    ]
    curve = {f"weekdays.{d}.ladders": f"{{levels: {one[n - 1].strip()}}}" for d, n in CURVE.items()}
    curve = dict(reversed(curve.items()))  # Each new key goes first.
    presets = {
        "ladders": {"grids.slots": "[]"},
        "grids": {"ladders.levels": "[]"},
        "one-a-day": {"grids.slots": "[]", "ladders.lengths": "[4]", **curve},
    }
    if name and name not in presets:
        raise InputError(f'"{name}" is not a preset. Give {one_of(presets)}.')
    return presets.get(name, {})


def _settings(codes: Sequence[str], preset: str) -> Files:
    """The settings of these editions. A preset's settings take the place of the day's own."""
    files, shipped = _shipped(*SETTINGS), Folders(DEFAULTS)
    if unknown := [code for code in codes if code not in shipped.codes()]:
        raise InputError(f'"{unknown[0]}" is not shipped. Give {one_of(shipped.codes())}.')
    for code in set(shipped.codes()).difference(codes):
        del files[Folders(Path()).config(code)]
    text = files[day := Folders(Path()).day_config].decode()
    for key, value in _preset(preset, text).items():
        text = with_setting(text, key.split("."), value)
    return files | {day: text.encode()}


def create_workspace(root: Path, codes: Sequence[str], preset: str) -> None:
    files, program = _settings(codes, preset), _program()
    files |= program | {WORKFLOW: program[PROGRAM / WORKFLOW.name]}
    for code in codes:
        own = {Path("curated", code, name): form.blank for name, form in own_forms().items()}
        files |= own | _word_data(code) | _record_of(code)
    if taken := [root / name for name in files if (root / name).exists()]:
        raise InputError(
            f"{shown(taken[0])} exists, and init overwrites nothing. Name a new folder, or add "
            "--refresh to bring its shipped lists and marks up to date."
        )
    if root.is_file():
        raise InputError(f"{shown(root)} is a file. Name a folder.")
    for name, content in (files | {Path(".gitignore"): _ignoring_output(root)}).items():
        write_whole(root / name, content)
    store_secret(Folders(root), secret_of(Folders(root)))
    (root / "output").mkdir(exist_ok=True)


# Refreshing


def _text(path: Path) -> bytes | None:
    """The file's content, whichever line ends git has given it; None if there is no file."""
    return path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None


def _outdated(root: Path, files: Files) -> Files:
    return {n: its for n, its in files.items() if _text(root / n) != its.replace(b"\r\n", b"\n")}


def newer_word_data(edition: EditionConfig) -> Files:
    """The shipped files that differ from the edition's; none if it uses no shipped word list."""
    root, files = edition.folders.root, _word_data(edition.code)
    if (edition.curated / HOLIDAYS.name).exists():  # From then on they are the editor's to change.
        files = {name: its for name, its in files.items() if name.name != HOLIDAYS.name}
    sources = {edition.raw(source.file) for source in edition.language.sources}
    return _outdated(root, files) if any(root / name in sources for name in files) else {}


def _newer_job(root: Path) -> tuple[Files, Path | None]:
    """The job's files that differ. An edited workflow is kept, and the new one's path returned."""
    if not (root / PROGRAM).is_dir():
        return {}, None
    files, own, offered = _program(), _text(root / WORKFLOW), PROGRAM / WORKFLOW.name
    if own and (own == _text(root / offered) or is_shipped_workflow(own)):
        files[WORKFLOW] = files[offered]
    newer = _outdated(root, files)
    return newer, offered if own and offered in newer and WORKFLOW not in files else None


def _keep_added_rows(edition: EditionConfig, name: Path, newer: bytes) -> Iterator[str]:
    """Move the rows that an editor put in a shipped sheet to their own. Yields a line for each."""
    form, path = shipped_forms()[name.name], edition.folders.root / name
    own, earlier = edition.sheet(form), edition.as_shipped(form, path)
    naming = [column for column in form.columns if column in ("word", "start", "end")]

    def about(row: Row) -> frozenset[str]:
        return frozenset(row[column].lower() for column in naming)

    is_shipped = own.deciding(
        [*Sheet.of(newer, path, form).cells, *(earlier.cells if earlier else ())]
    )
    overruled = set(map(about, own.rows))
    moved = {
        about(row): row
        for row in edition.sheet(form, path).rows
        if not (is_shipped(row) or about(row) in overruled)
        and (earlier or not was_shipped(name, row.cells))
    }
    own.change(new=(row.cells for row in moved.values()))
    for subject, row in moved.items():
        yield f"{row.origin}: {' '.join(sorted(subject))} is now in {shown(own.path)}."


def refresh(call: Call) -> Refresh:
    root, copy = call.folders.root, call.folders.output / "replaced" / str(call.today)
    editions = [call.books(code).edition for code in call.folders.codes()]
    (job, offered), kept = _newer_job(root), list[str]()
    files: Files = {}
    changed = set()
    for edition in editions:
        for name, content in (newer := newer_word_data(edition)).items():
            if name.name in shipped_forms() and (root / name).exists():
                kept += _keep_added_rows(edition, name, content)
        if newer:
            files |= newer
            changed.add(edition.code)
            call.draft.edited |= {root / n: its for n, its in _record_of(edition.code).items()}
    call.draft.edited |= {root / name: content for name, content in (files | job).items()}
    touched = (edition.code for edition in editions if changed.intersection(edition.lineage))
    outcomes = plan_edit(call, dict.fromkeys(touched, Request()))
    if call.writes:
        for name in (name for name in files | job if (root / name).exists()):
            write_whole(copy / name, (root / name).read_bytes())
        subject = " ".join(dict.fromkeys(name.name for name in files))
        save(call, outcomes, Event(call.today, "refresh", subject), call.applies)
        store_secret(call.folders, call.secret)
        if wheels := [root / name for name in job if name.suffix == ".whl"]:
            remove_others(root / PROGRAM, "*.whl", keep=wheels)
    return Refresh(
        files=(*files, *job),
        kept=tuple(kept),
        applied=call.applies and call.writes,
        changes=tuple(change for plan, _ in outcomes for change in plan.changes),
        obstacles={plan.books.code: tuple(map(str, plan.troubles)) for plan, _ in outcomes},
        copy=copy,
        offered=offered,
        dry_run=not call.writes,
    )
