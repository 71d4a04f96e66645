"""Stamps: hashes of all that a step reads. A step is out of date when its stamp changes."""

from functools import cache
from importlib.metadata import version

from pipeline.calendar.decisions import decision_files
from pipeline.calendar.file import calendar_path
from pipeline.calendar.practice import practice_path
from pipeline.calendar.releases import copy_path, release_path
from pipeline.calendar.themes import holidays_path, own_theme_words
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import PACKAGE
from pipeline.io.files import affix_file, file_stamp, touch_stamp
from pipeline.io.seeds import digest
from pipeline.words.marks import CLUES, PICTURES, SHIPPED_CLUES, SHIPPED_PICTURES, mark_files

LIBRARIES = (
    *("beautifulsoup4", "duckdb", "lemminflect", "networkx", "numba", "numpy", "polars"),
    *("pydantic", "python-dateutil", "simplemma", "wordfreq"),
)
NOT_RUN_BY_STAGES = ("ui", "defaults")
NO_TIER_SETTINGS = {"name", "first_number", "sources", "frequencies", "day"}


def code_files() -> list[str]:
    """The package's files, less the front ends.

    Every stage depends on them all, since a list for each stage would go out of date.
    """
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc")
    return sorted(
        path.as_posix()
        for path in paths
        if path.parts[0] not in NOT_RUN_BY_STAGES and "__pycache__" not in path.parts
    )


@cache
def code_stamp() -> str:
    return digest(*(file_stamp(PACKAGE / name) for name in code_files()), *map(version, LIBRARIES))


def lists_stamp(edition: EditionConfig) -> str:
    """A hash of what `ingest` reads."""
    language = edition.language
    sources = [(source.file, source.capitals_are_names) for source in language.sources]
    origin = language.frequencies.wordfreq, language.frequencies.file
    paths = [edition.raw(name) for name in (*dict(sources), origin[1]) if name]
    files = edition.draft.stamps([*paths, *map(affix_file, paths)])
    settings = language.alphabet, language.lemmatizer, language.tiers.borrows_from
    return digest(code_stamp(), edition.locale, sources, origin, settings, files)


def word_settings(edition: EditionConfig) -> object:
    return edition.language.model_dump(exclude=NO_TIER_SETTINGS)


def marks_stamp(edition: EditionConfig) -> str:
    """A hash of what `filter` reads, other than the tables of `ingest`."""
    shown = [edition.raw(name) for name in [edition.language.only_words] if name]
    files = [*mark_files(edition), *edition.inherited(SHIPPED_PICTURES, PICTURES.name), *shown]
    return digest(word_settings(edition), edition.draft.stamps(files), own_theme_words(edition))


def clues_stamp(edition: EditionConfig) -> str:
    return digest(edition.draft.stamps(edition.inherited(SHIPPED_CLUES, CLUES.name)))


def records_stamp(edition: EditionConfig) -> str:
    """A hash of the calendar, the decisions, the record of releases and the day's settings."""
    logs = (path(edition.folders, edition.code) for path in (release_path, copy_path))
    files = [calendar_path(edition), practice_path(edition), *decision_files(edition), *logs]
    files.append(holidays_path(edition))
    return digest(edition.rules, edition.language.first_number, edition.draft.stamps(files))


def packs_stamp(edition: EditionConfig) -> str:
    """A hash of the sizes and times of the exported files, and of what goes into the index."""
    language, packs = edition.language, edition.folders.packs
    credited = (*language.sources, language.frequencies)
    licences = [edition.raw(each.licence_file) for each in credited if each.licence_file]
    written = [*edition.packs.rglob("*.json"), *packs.glob("client/*")]
    untouched = sorted((path.name, touch_stamp(path)) for path in written)
    listed = edition.folders.codes(), (packs / "languages.json").exists()
    return digest(language, edition.draft.stamps(licences), untouched, listed)
