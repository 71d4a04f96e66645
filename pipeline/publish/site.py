"""A folder for a static host: a page, and the exported packs beside it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from pipeline.config.folders import CLIENT
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import shown, write_whole
from pipeline.publish.export import GITATTRIBUTES
from pipeline.publish.published import DAY_FILES

RECORD = ".puzzles-site.json"
Written = dict[str, list[str]]  # Each file's stamps: two, if a run was stopped while replacing it.


@dataclass(frozen=True)
class Site:
    """What `site` wrote. `strays` look like days, but are not exported and not ours to delete."""

    folder: Path
    days: Mapping[str, int]
    removed: tuple[Path, ...]
    strays: tuple[Path, ...]


@contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    try:
        yield path.read_bytes()
    except (FileNotFoundError, ValueError, LookupError, TypeError) as error:
        raise PuzzleError(
            f"{shown(path)} is missing or damaged. Run `puzzles run` to export the packs."
        ) from error


def _edition_files(folder: Path) -> dict[Path, bytes]:
    """What the index names and no more, so no withheld day. The index comes last."""
    with _reading(folder / "index.json") as index_bytes:
        index = json.loads(index_bytes)
        listed = [*index["days"], *filter(None, [index.get("practice")])]
        hashes = {folder / each["file"]: each["sha256"] for each in listed}
    files = {path: path.read_bytes() for path in sorted(folder.glob("schema/*.schema.json"))}
    for path, expected in hashes.items():
        with _reading(path) as content:
            if sha256(content).hexdigest() != expected:
                raise ValueError("The index gives another hash.")
            lexicons = {folder / ladder["lexicon"] for ladder in json.loads(content)["ladders"]}
        for lexicon in sorted(lexicons - files.keys()):
            with _reading(lexicon) as words:
                if not sha256(words).hexdigest().startswith(lexicon.stem):
                    raise ValueError("Its name gives another hash.")
                files[lexicon] = words
        files[path] = content
    return files | {folder / "index.json": index_bytes}


def _exported(packs: Path) -> dict[Path, bytes]:
    with _reading(packs / "languages.json") as content:
        folders = [packs / code for code in json.loads(content)["languages"]]
    files = {path: data for folder in folders for path, data in _edition_files(folder).items()}
    files |= {packs / "client" / path.name: path.read_bytes() for path in CLIENT.glob("[!.]*")}
    return files | {packs / ".gitattributes": GITATTRIBUTES, packs / "languages.json": content}


def _stamp(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends.


def _written_before(folder: Path) -> Written:
    """Nothing, if the record is lost: then no file is known to be ours."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {
            name: list(stamps)
            for name, stamps in record.items()
            if (folder / name).resolve().is_relative_to(folder.resolve())
        }
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def _refuse_foreign_files(folder: Path, ours: Written) -> None:
    foreign = [
        shown(path)
        for name, stamps in ours.items()
        if (path := folder / name).exists()
        and not (path.is_file() and _stamp(path.read_bytes()) in stamps)
    ]
    if foreign:
        more = f", and {len(foreign) - 3} more" if len(foreign) > 3 else ""
        raise InputError(
            f"The site would replace or remove files that are not as it wrote them: "
            f"{', '.join(foreign[:3])}{more}. Move them away, or name another folder."
        )


def write_site(packs: Path, folder: Path, page: Mapping[str, bytes]) -> Site:
    """Bring the folder up to date, and touch no file that an earlier call did not write."""
    source, target = packs.resolve(), (folder / "packs").resolve()
    if target.is_relative_to(source) or source.is_relative_to(target):
        raise InputError(
            f"A site in {shown(folder)} would mix with the packs. Name another folder."
        )
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{shown(folder)} is a file. Name a folder for the site.")
    exported = _exported(packs)
    files = {f"packs/{path.relative_to(packs).as_posix()}": data for path, data in exported.items()}
    files |= page

    before, after = _written_before(folder), {name: [_stamp(data)] for name, data in files.items()}
    either = {
        name: sorted({*before.get(name, ()), *after.get(name, ())}) for name in before | after
    }
    _refuse_foreign_files(folder, either)
    write_whole(folder / RECORD, json.dumps(either).encode())
    for name, content in files.items():
        write_whole(folder / name, content, scratch=folder)
    removed = [folder / name for name in before if name not in after and (folder / name).exists()]
    for path in removed:
        path.unlink()
    write_whole(folder / RECORD, json.dumps(after).encode())

    editions = [path.parent for path in exported if path.name == "index.json"]
    days = {
        each.name: sum(path.parent == each and path.match(DAY_FILES) for path in exported)
        for each in editions
    }
    strays = set(folder.glob(f"packs/*/{DAY_FILES}")) - {folder / name for name in files}
    return Site(folder, days, tuple(removed), tuple(sorted(strays)))
