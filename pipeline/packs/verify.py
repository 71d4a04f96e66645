"""`verify`: re-proving exported packs from their files alone."""

from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from pipeline.errors import InputError, PuzzleError
from pipeline.files import shown
from pipeline.packs.proofs import LexiconGraph, grid_faults, ladder_faults
from pipeline.packs.schema import IndexedDay, PackedDay, PackedIndex, PackedLexicon, Part

Model = TypeVar("Model", bound=Part)


def language_folders(packs: Path) -> list[Path]:
    """The folder itself if it holds one language's packs, or else those inside it."""
    folders = {
        path.parent for glob in ("index.json", "????-??-??.json") for path in packs.glob(glob)
    }
    folders = folders or {
        p.parent for g in ("*/index.json", "*/????-??-??.json") for p in packs.glob(g)
    }
    if not folders:
        raise InputError(f"There are no packs in {shown(packs)}. Run `puzzles run` to make them.")
    return sorted(folders)


class Audit:
    """One language's folder, checked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[str] = []
        self.days: dict[date, bytes] = {}
        self.puzzles = 0
        self._lexicons: dict[str, LexiconGraph | None] = {}
        self._first_seen: dict[str, str] = {}
        self._day_zero: int | None = None
        if index := self._load("index.json", PackedIndex)[0]:
            for listed in index.days:
                self.faults += [f"{self._name(listed.file)}: {f}" for f in self._day(index, listed)]
            listed_files = {listed.file for listed in index.days}
            for path in sorted(folder.glob("????-??-??.json")):
                if path.name not in listed_files:
                    self.faults.append(f"{shown(path)}: the index does not list it")

    def _name(self, file: str) -> str:
        return shown(self.folder / file)

    def _load(self, file: str, model: type[Model]) -> tuple[Model | None, bytes]:
        try:
            content = (self.folder / file).read_bytes()
            return model.model_validate_json(content), content
        except OSError as error:
            self.faults.append(f"{self._name(file)}: {error.strerror}")
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "the file"
            self.faults.append(f"{self._name(file)}: {field} breaks the schema: {first['msg']}")
        return None, b""

    def _lexicon(self, file: str) -> LexiconGraph | None:
        if file not in self._lexicons:
            lexicon, content = self._load(file, PackedLexicon)
            graph = self._lexicons[file] = LexiconGraph(lexicon) if lexicon else None
            faults = list(graph.faults()) if graph else []
            if graph and not sha256(content).hexdigest().startswith(Path(file).stem):
                faults.append("its content does not match its name")
            self.faults += [f"{self._name(file)}: {fault}" for fault in faults]
        return self._lexicons[file]

    def _day(self, index: PackedIndex, listed: IndexedDay) -> list[str]:
        day, content = self._load(listed.file, PackedDay)
        if day is None:
            return []
        faults = list(self._puzzles(day, set(index.alphabet)))
        if sha256(content).hexdigest() != listed.sha256:
            faults.append("its sha256 differs from the index")
        if (day.language, day.date, f"{day.date}.json") != (
            index.language,
            listed.date,
            listed.file,
        ):
            faults.append("its language or date differs from the index")
        try:
            when = date.fromisoformat(day.date)
        except ValueError:
            return [*faults, f"{day.date} is not a date"]
        if self.days and (when - (previous := next(reversed(self.days)))).days != 1:
            faults.append(f"the index goes to it straight from {previous}")
        self._day_zero = self._day_zero or when.toordinal() - day.number
        if day.number != when.toordinal() - self._day_zero:
            faults.append(f"its number should be {when.toordinal() - self._day_zero}")
        if (levels := [ladder.level for ladder in day.ladders]) != sorted(set(levels)):
            faults.append("its ladders are not in level order")
        self.days[when] = content
        return faults

    def _puzzles(self, day: PackedDay, alphabet: set[str]) -> Iterator[str]:
        checks = [
            (
                f"ladder {p.start} → {p.end}",
                p.id,
                p.solution,
                ladder_faults(day.language, p, lexicon),
            )
            for p in day.ladders
            if (lexicon := self._lexicon(p.lexicon))
        ]
        checks += [
            (f"grid {p.size}", p.id, p.rows, grid_faults(day.language, p)) for p in day.grids
        ]
        for name, identity, letters, proof in checks:
            self.puzzles += 1
            try:
                faults = list(proof)
            except PuzzleError as gave_up:
                faults = [str(gave_up)]
            if not alphabet.issuperset("".join(letters)):
                faults.append("it has letters outside the alphabet")
            if identity in self._first_seen:
                faults.append(f"it also stands on {self._first_seen[identity]}")
            self._first_seen.setdefault(identity, day.date)
            yield from (f"{name} ({identity}): {fault}" for fault in faults)
