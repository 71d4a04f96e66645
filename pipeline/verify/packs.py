"""Re-proving exported packs from their files alone."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, RootModel, ValidationError

from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import shown
from pipeline.kinds import KINDS
from pipeline.kinds.base import Kind, PackedPuzzle
from pipeline.publish.schema import (
    DAY_FILES,
    INDEX,
    IndexedDay,
    IndexedPractice,
    PackedClues,
    PackedDay,
    PackedIndex,
    PackedLanguages,
    PackedLexicon,
    PackedMoreClues,
    PackedPractice,
    schemas,
    with_puzzles,
)
from pipeline.verify.grids import GridProof
from pipeline.verify.ladders import LadderProof
from pipeline.verify.proof import Proof, TodaysWords

Model = TypeVar("Model", bound=BaseModel)
PROOFS: dict[str, type[Proof[Any]]] = {"ladders": LadderProof, "grids": GridProof}
OUR_NAMES = re.compile(r"\d{4}-\d\d-\d\d\.json|(lexicons|clues)/[0-9a-f]+\.json")
OUR_CONTENT = re.compile(rb'\{"format":\d+,"language":|\{"accepted":')


def language_folders(packs: Path) -> list[Path]:
    """The folder itself if it holds one language's packs, or else those inside it."""
    for inside in ("", "*/"):
        found = {p.parent for name in ("index.json", DAY_FILES) for p in packs.glob(inside + name)}
        if found:
            return sorted(found)
    raise InputError(f"There are no packs in {shown(packs)}. Run `puzzles run` to make them.")


def files_in(folder: Path) -> dict[str, bytes]:
    """The folder's files by path. Of one that is not JSON, only the first bytes are read."""
    files = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            size = -1 if path.suffix == ".json" else 40
            files[path.relative_to(folder).as_posix()] = file.read(size)
    return files


def _parsed(content: bytes | None, model: type[Model]) -> Model | str:
    """The content as the model, or a message that says why it is not one."""
    if content is None:
        return "No such file"
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])) or 'the file'} breaks the schema: {first['msg']}"


def listing_faults(packs: Path, folders: list[Path]) -> list[str]:
    """The faults of languages.json, which stands above the languages' folders."""
    path, names = packs / "languages.json", [folder.name for folder in folders]
    listing = _parsed(path.read_bytes() if path.is_file() else None, PackedLanguages)
    if isinstance(listing, str):
        return [f"{shown(path)}: {listing}"]
    return (
        [] if listing.languages == names else [f"{shown(path)}: it should list {', '.join(names)}"]
    )


def _lexicon_faults(lexicon: PackedLexicon) -> Iterator[str]:
    familiar, hidden = set(lexicon.familiar), set(lexicon.hidden)
    for word in sorted((familiar | hidden) - set(lexicon.accepted)):
        yield f"{word} is familiar or hidden, but not accepted"
    for word in sorted(familiar & hidden):
        yield f"{word} is both familiar and hidden"


def _describes(content: bytes, model: type[BaseModel]) -> bool:
    """Whether the file is a schema of the model, as this release or an earlier one wrote it."""
    ours = model.model_json_schema()
    try:
        theirs = json.loads(content)
        required = ours.get("required", [])
        return (theirs["title"], theirs.get("required", [])) == (ours["title"], required) and all(
            theirs["properties"][name] == ours["properties"][name] for name in required
        )
    except (ValueError, LookupError, TypeError):
        return False


class Audit:
    """Checks one edition's packs as it is built, into `faults`. `folder` is only for messages."""

    def __init__(self, folder: Path, files: Mapping[str, bytes]) -> None:
        self.folder, self.files = folder, dict(files)
        self.faults: list[str] = []
        self.faulty: set[date | None] = set()  # The days with a fault; None for any other file.
        self.days: dict[date, tuple[PackedDay, bytes]] = {}
        self.practice: list[tuple[Kind, PackedPuzzle]] = []
        self.proofs: dict[str, Proof[Any]] = {}
        self.clues: dict[str, str] = {}  # All of each word's, as one text.
        self._needed: set[str] = set()
        self._first_seen: dict[str, str] = {}
        if index := self._load(INDEX, PackedIndex):
            self.proofs = {kind: PROOFS[kind](index.language, self._lexicon) for kind in KINDS}
            for listed in index.days:
                self._note(listed.file, self._day_faults(index, listed))
            if index.practice:
                self._note(index.practice.file, self._practice_faults(index, index.practice))
            for listing, model in ((index.clues, PackedClues), (index.more_clues, PackedMoreClues)):
                for length, file in listing.items():
                    self._note(file, self._clue_faults(length, file, model))
            self._check_other_files()

    def add_days_after(self, last: date, files: Mapping[str, bytes], words: TodaysWords) -> None:
        """Check the days not exported yet too. `files` has the packs of the whole calendar."""
        for proof in self.proofs.values():
            proof.today = words
        index, self.files = PackedIndex.model_validate_json(files[INDEX]), {**files, **self.files}
        after = str(max([last, *self.days]))
        for listed in index.days if self.proofs else ():
            if listed.date > after:
                self._note(listed.file, self._day_faults(index, listed))

    def add_fault(self, day: date | None, fault: str) -> None:
        self.faults.append(fault)
        self.faulty.add(day)

    def _note(self, file: str, faults: Iterable[str]) -> None:
        for fault in list(faults):
            day = next((when for when in self.days if file == f"{when}.json"), None)
            self.add_fault(day, f"{shown(self.folder / file)}: {fault}")

    def _load(self, file: str, model: type[Model]) -> Model | None:
        self._needed.add(file)
        if isinstance(found := _parsed(self.files.get(file), model), str):
            self._note(file, [found])
            return None
        return found

    def name(self, kind: Kind, puzzle: PackedPuzzle) -> str:
        return f"{kind.noun} {' → '.join(self.proofs[kind.name].headwords(puzzle))} ({puzzle.id})"

    def _lexicon(self, file: str) -> PackedLexicon | None:
        if file in self._needed:  # Its faults are noted already.
            known = _parsed(self.files.get(file), PackedLexicon)
            return None if isinstance(known, str) else known
        if lexicon := self._load(file, PackedLexicon):
            self._note(file, _lexicon_faults(lexicon))
            if not sha256(self.files[file]).hexdigest().startswith(Path(file).stem):
                self._note(file, ["its content does not match its name"])
        return lexicon

    def _clue_faults(self, length: str, file: str, model: type[RootModel[Any]]) -> Iterator[str]:
        if not (clues := self._load(file, model)):
            return
        if not sha256(self.files[file]).hexdigest().startswith(Path(file).stem):
            yield "its content does not match its name"
        for word, its in clues.root.items():
            clue = its if isinstance(its, str) else " ".join(its)
            self.clues[word] = f"{self.clues.get(word, '')} {clue}"
            if str(len(word)) != length:
                yield f"{word} does not have {length} letters"
            if word in clue.lower() and word in re.findall(r"\w+", clue.lower()):
                yield f"the clue for {word} holds it"

    def schema_names(self) -> list[str]:
        """The schemas that go with these packs. Earlier releases wrote fewer."""
        later = {n: f"schema/{n}.schema.json" in self.files for n in ("practice", "more_clues")}
        applies = {"clues": bool(self.clues)} | later
        return [name for name in schemas() if applies.get(name, True)]

    def _check_other_files(self) -> None:
        # A game needs no schema, so a copy may leave them all out.
        for name in self.schema_names() if any("schema/" in n for n in self.files) else ():
            model = schemas()[name]
            if not _describes(self.files.get(file := f"schema/{name}.schema.json", b""), model):
                self._note(file, [f"it is not the schema of a pack's {name}"])
        for file, content in self.files.items():
            if file not in self._needed and (
                OUR_NAMES.fullmatch(file) or OUR_CONTENT.match(content)
            ):
                self._note(file, ["the index does not list it. Delete it"])

    def _day_faults(self, index: PackedIndex, listed: IndexedDay) -> Iterator[str]:
        if not (day := self._load(listed.file, with_puzzles(PackedDay))):
            return
        content = self.files[listed.file]
        for name, proof in self.proofs.items():
            yield from proof.order_faults(getattr(day, name))
        yield from self._puzzle_faults(day, day.date, set(index.alphabet))
        if sha256(content).hexdigest() != listed.sha256:
            yield "its sha256 differs from the index"
        stated = day.language, day.date, f"{day.date}.json"
        if stated != (index.language, listed.date, listed.file):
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
        if not (pack := self._load(listed.file, with_puzzles(PackedPractice))):
            return
        content = self.files[listed.file]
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
