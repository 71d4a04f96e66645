"""Re-proving exported packs from their files alone."""

import json
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

from pydantic import ValidationError

from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import shown
from pipeline.kinds import KINDS
from pipeline.kinds.base import Kind, PackedPuzzle, Part
from pipeline.publish.published import DAY_FILES
from pipeline.publish.schema import (
    IndexedDay,
    IndexedPractice,
    PackedDay,
    PackedIndex,
    PackedLanguages,
    PackedLexicon,
    PackedPractice,
    schemas,
    with_puzzles,
)
from pipeline.verify.proof import Proof

Model = TypeVar("Model", bound=Part)
OUR_NAMES = re.compile(r"\d{4}-\d\d-\d\d\.json|lexicons/[0-9a-f]+\.json")
OUR_CONTENT = re.compile(rb'\{"format":\d+,"language":|\{"accepted":')


def language_folders(packs: Path) -> list[Path]:
    """The folder itself if it holds one language's packs, or else those inside it."""
    for inside in ("", "*/"):
        found = {p.parent for name in ("index.json", DAY_FILES) for p in packs.glob(inside + name)}
        if found:
            return sorted(found)
    raise InputError(f"There are no packs in {shown(packs)}. Run `puzzles run` to make them.")


def _load(path: Path, model: type[Model], faults: list[str]) -> tuple[Model | None, bytes]:
    try:
        content = path.read_bytes()
        return model.model_validate_json(content), content
    except OSError as error:
        faults.append(f"{shown(path)}: {error.strerror}")
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the file"
        faults.append(f"{shown(path)}: {field} breaks the schema: {first['msg']}")
    return None, b""


def listing_faults(packs: Path, folders: list[Path]) -> list[str]:
    """The faults of languages.json, which stands above the languages' folders."""
    faults: list[str] = []
    listing = _load(packs / "languages.json", PackedLanguages, faults)[0]
    if listing and listing.languages != (names := [folder.name for folder in folders]):
        faults.append(f"{shown(packs / 'languages.json')}: it should list {', '.join(names)}")
    return faults


def _lexicon_faults(lexicon: PackedLexicon) -> Iterator[str]:
    familiar, hidden = set(lexicon.familiar), set(lexicon.hidden)
    for word in sorted((familiar | hidden) - set(lexicon.accepted)):
        yield f"{word} is familiar or hidden, but not accepted"
    for word in sorted(familiar & hidden):
        yield f"{word} is both familiar and hidden"


def _describes(path: Path, model: type[Part]) -> bool:
    """Whether the file is a schema of the model, as this release or an earlier one wrote it."""
    ours = model.model_json_schema()
    try:
        theirs = json.loads(path.read_bytes())
        return (theirs["type"], theirs["required"]) == (ours["type"], ours["required"]) and all(
            theirs["properties"][name] == ours["properties"][name] for name in ours["required"]
        )
    except (OSError, ValueError, LookupError, TypeError):
        return False


class Audit:
    """One language's folder, checked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[str] = []
        self.days: dict[date, tuple[PackedDay, bytes]] = {}
        self.practice: list[tuple[Kind, PackedPuzzle]] = []
        self.proofs: dict[str, Proof[Any]] = {}
        self._needed = {"index.json"}
        self._first_seen: dict[str, str] = {}
        if index := _load(folder / "index.json", PackedIndex, self.faults)[0]:
            lexicon = cache(self._lexicon)
            self.proofs = {
                n: resolve_name(k.proof)(index.language, lexicon) for n, k in KINDS.items()
            }
            for listed in index.days:
                self._note(listed.file, self._day_faults(index, listed))
            if index.practice:
                self._note(index.practice.file, self._practice_faults(index, index.practice))
            self._check_other_files()

    def _note(self, file: str, faults: Iterator[str] | list[str]) -> None:
        self.faults += [f"{shown(self.folder / file)}: {fault}" for fault in list(faults)]

    def name(self, kind: Kind, puzzle: PackedPuzzle) -> str:
        return f"{kind.noun} {' → '.join(self.proofs[kind.name].headwords(puzzle))} ({puzzle.id})"

    def _lexicon(self, file: str) -> PackedLexicon | None:
        self._needed.add(file)
        lexicon, content = _load(self.folder / file, PackedLexicon, self.faults)
        if lexicon:
            self._note(file, _lexicon_faults(lexicon))
            if not sha256(content).hexdigest().startswith(Path(file).stem):
                self._note(file, ["its content does not match its name"])
        return lexicon

    def _check_other_files(self) -> None:
        # A game needs no schema, so a copy may leave them all out.
        for name, model in schemas().items() if (self.folder / "schema").exists() else ():
            if not _describes(self.folder / (file := f"schema/{name}.schema.json"), model):
                self._note(file, [f"it is not the schema of a pack's {name}"])
        for path in sorted(self.folder.rglob("*")):
            file = path.relative_to(self.folder).as_posix()
            if file not in self._needed and path.is_file():
                with path.open("rb") as content:
                    if OUR_NAMES.fullmatch(file) or OUR_CONTENT.match(content.read(40)):
                        self._note(file, ["the index does not list it. Delete it"])

    def _day_faults(self, index: PackedIndex, listed: IndexedDay) -> Iterator[str]:
        self._needed.add(listed.file)
        day, content = _load(self.folder / listed.file, with_puzzles(PackedDay), self.faults)
        if day is None:
            return
        for name, proof in self.proofs.items():
            yield from proof.order_faults(getattr(day, name))
        yield from self._puzzle_faults(day, day.date, set(index.alphabet))
        if sha256(content).hexdigest() != listed.sha256:
            yield "its sha256 differs from the index"
        if (day.language, day.date, f"{day.date}.json") != (
            index.language,
            listed.date,
            listed.file,
        ):
            yield "its language or date differs from the index"
        try:
            when = date.fromisoformat(day.date)
        except ValueError:
            yield f"{day.date} is not a date"
            return
        if self.days:
            first, previous = next(iter(self.days)), next(reversed(self.days))
            if (when - previous).days != 1:
                yield f"the index goes to it straight from {previous}"
            if day.number != (number := self.days[first][0].number + (when - first).days):
                yield f"its number should be {number}"
        elif day.number != (index.first_number or day.number):
            yield f"the index starts with it, and not with number {index.first_number}"
        self.days[when] = day, content

    def subject(self, kind: Kind, puzzle: PackedPuzzle) -> tuple[str, ...]:
        return kind.name, *sorted(self.proofs[kind.name].headwords(puzzle))

    def _practice_faults(self, index: PackedIndex, listed: IndexedPractice) -> Iterator[str]:
        self._needed.add(listed.file)
        pack, content = _load(self.folder / listed.file, with_puzzles(PackedPractice), self.faults)
        if pack is None:
            return
        self.practice = pack.puzzles()
        if (sha256(content).hexdigest(), pack.language) != (listed.sha256, index.language):
            yield "its sha256 or language differs from the index"
        yield from self._puzzle_faults(pack, "the practice set", set(index.alphabet))
        dated = {self.subject(*p): day.date for day, _ in self.days.values() for p in day.puzzles()}
        for each in self.practice:
            if when := dated.get(self.subject(*each)):
                yield f"{self.name(*each)}: its words also stand on {when}"

    def _puzzle_faults(self, day: PackedPractice, where: str, alphabet: set[str]) -> Iterator[str]:
        for kind, puzzle in day.puzzles():
            proof = self.proofs[kind.name]
            try:
                faults = list(proof.faults(puzzle))
            except PuzzleError as gave_up:
                faults = [str(gave_up)]
            if not alphabet.issuperset(proof.letters(puzzle)):
                faults.append("it has letters outside the alphabet")
            if puzzle.id in self._first_seen:
                faults.append(f"it also stands on {self._first_seen[puzzle.id]}")
            self._first_seen.setdefault(puzzle.id, where)
            yield from (f"{self.name(kind, puzzle)}: {fault}" for fault in faults)
