"""One edition's settings, and where its files are."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.config.day import DayRules
from pipeline.config.folders import Folders
from pipeline.config.language import Language
from pipeline.config.load import Document, checked, merged
from pipeline.io.errors import InputError, suggest
from pipeline.io.files import Draft, shown
from pipeline.io.sheets import Sheet


@dataclass(frozen=True)
class EditionConfig:
    folders: Folders
    code: str
    language: Language
    rules: DayRules
    draft: Draft = field(default_factory=Draft)

    @property
    def curated(self) -> Path:
        return self.folders.root / "curated" / self.code

    @property
    def packs(self) -> Path:
        return self.folders.packs / self.code

    def raw(self, name: str) -> Path:
        return self.folders.root / "raw_wordlists" / name

    def sheet(self, name: str, columns: tuple[str, ...], required: int) -> Sheet:
        return Sheet(self.curated / name, columns, required, self.draft)


def load_edition(folders: Folders, code: str, day_model: type[DayRules]) -> EditionConfig:
    if code not in (known := folders.codes()):
        raise InputError(f"There is no configs/{code}.yaml. {suggest(code, known)}")
    own = Document(folders.config(code))
    if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", code, re.ASCII):
        raise InputError(f"{shown(own.path)}: name the file by a language code, like sv.yaml.")
    language = checked(Language, own.values, own)
    shared = Document(folders.day_config)
    rules = checked(day_model, shared.values, shared)
    if language.day:
        rules = checked(day_model, merged(shared.values, language.day), own, under=("day",))
    return EditionConfig(folders, code, language, rules)
