"""One edition's settings, and where its files are."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from pipeline.config.documents import Document, checked, merged
from pipeline.config.folders import Folders
from pipeline.config.settings import DaySettings, Language, TierSettings
from pipeline.io.errors import InputError
from pipeline.io.files import Draft, shown
from pipeline.io.journal import parser_of
from pipeline.io.sheets import Form, Remarks, Row, Sheet

AS_SHIPPED = "as-shipped.zip"  # In curated/, the sheets that were shipped to an edition.
MAX_GENERATIONS = 8
NOT_INHERITED = ("name", "first_number", "publish")
# An edition that chooses other words does not inherit the claim that its words have been read.
CHOOSING_WORDS = {"sources", "frequencies", "tiers"}
VOUCHING = "screened", "needs_offensive_marks"
# For each shipped list, its language and how far down its words have been read.
READ = {
    "en/scowl.tsv.xz": ("en", TierSettings(inflection_zipf=2.3)),
    "nb/ordbank.tsv.xz": ("nb", TierSettings(inflection_zipf=2.8)),
}


def _shipped_content(path: Path) -> bytes | None:
    try:
        with ZipFile(path.with_name(AS_SHIPPED)) as archive:
            return archive.read(path.name)
    except (OSError, BadZipFile, KeyError):
        return None


@dataclass(frozen=True)
class EditionConfig:
    folders: Folders
    lineage: tuple[str, ...]  # The editions that it extends, eldest first, and then itself.
    language: Language
    rules: DaySettings
    draft: Draft
    remarks: Remarks

    @property
    def code(self) -> str:
        return self.lineage[-1]

    @property
    def locale(self) -> str:
        """The language that frequencies, lemmas and interface text follow."""
        return self.lineage[0]

    @property
    def name(self) -> str:
        return self.language.name or self.code

    @property
    def curated(self) -> Path:
        return self.folders.curated(self.code)

    @property
    def has_shipped_words(self) -> bool:
        """Whether it can show only words of a shipped list that have been read."""
        language, own = self.language, self.language.tiers
        locale, read = READ.get(language.sources[0].file, ("", own))
        floors = "familiar_zipf", "short_familiar_zipf", "inflection_zipf"
        return (
            (len(language.sources), locale) == (1, self.locale)
            and (language.frequencies.wordfreq or locale, language.frequencies.file) == (locale, "")
            and all(getattr(own, name) >= getattr(read, name) for name in floors)
            and own.familiar_size <= read.familiar_size
        )

    def inherited(self, *names: str) -> list[Path]:
        """The paths of these files in curated/, for each ancestor and then the edition itself.

        A later file overrules an earlier one. They need not exist.
        """
        return [self.folders.curated(code) / name for code in self.lineage for name in names]

    @property
    def packs(self) -> Path:
        return self.folders.packs / self.code

    def raw(self, name: str) -> Path:
        return self.folders.root / "raw_wordlists" / name

    def sheet(self, form: Form, path: Path | None = None) -> Sheet:
        """The edition's own sheet of this form, or the file at `path` read as one."""
        return Sheet(path or self.curated / form.name, form, self.draft, self.remarks)

    def as_shipped(self, form: Form, path: Path) -> Sheet | None:
        """A shipped sheet as it came, before any edit; None if the workspace has no record."""
        return Sheet.of(content, path, form) if (content := _shipped_content(path)) else None

    def typed_rows(self, form: Form, path: Path) -> Callable[[Row], bool]:
        """A test of whether the editor wrote a row. A shipped one need not suit the words."""

        @cache
        def shipped() -> Callable[[Row], bool]:
            content = _shipped_content(path)
            if content is None or sha256(content).hexdigest() == self.draft.stamp(path):
                return lambda _: True
            return (sheet := Sheet.of(content, path, form)).deciding(sheet.cells)

        return lambda row: path.name == form.name or not shipped()(row)


def _documents(folders: Folders, code: str, draft: Draft) -> dict[str, Document]:
    """The edition's YAML file and those of the editions that it extends, eldest first."""
    origin = ""
    documents: dict[str, Document] = {}
    while code:
        folders.require_edition(code, origin)
        if code in documents:
            circle = " extends ".join([*documents, code])
            raise InputError(f"{origin}{circle}, which is a cycle. Remove one `extends`.")
        if len(documents) == MAX_GENERATIONS:
            raise InputError(f"{origin}That is over the limit of {MAX_GENERATIONS} generations.")
        own = documents[code] = Document(folders.config(code), draft)
        if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", code, re.ASCII):
            raise InputError(f"{shown(own.path)}: name the file by a language code, like sv.yaml.")
        code, origin = str(own.values.get("extends", "")), f"{own.origin(('extends',))}: extends: "
    return dict(reversed(documents.items()))


def load_edition(
    folders: Folders, code: str, day_model: type[DaySettings], draft: Draft, goes_on: bool = False
) -> EditionConfig:
    documents, shared = _documents(folders, code, draft), Document(folders.day_config)
    rules = checked(day_model, shared.values, shared)
    values: dict[str, Any] = {}
    # Each generation is checked in turn, so that an error names the file that has it.
    for own in documents.values():
        replaced = [*NOT_INHERITED, *own.values.keys() & {"frequencies"}]
        replaced += VOUCHING if own.values.keys() & CHOOSING_WORDS else ()
        values = merged({k: v for k, v in values.items() if k not in replaced}, own.values)
        language = checked(Language, values, own)
        if "day" in own.values:
            rules = checked(day_model, merged(shared.values, language.day), own, under=("day",))
    return EditionConfig(folders, tuple(documents), language, rules, draft, Remarks(goes_on))


def is_published(folders: Folders, code: str) -> bool:
    """Whether the edition is scheduled and published. One that cannot be read is meant to be."""
    try:
        return bool(parser_of(bool)(Document(folders.config(code)).values.get("publish", True)))
    except (InputError, ValueError):
        return True


def published_codes(folders: Folders) -> list[str]:
    return [code for code in folders.codes() if is_published(folders, code)]
