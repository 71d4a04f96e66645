"""What each stage depends on. A stage is out of date when its stamp differs from the stored one."""

from collections.abc import Iterable
from functools import cache
from hashlib import file_digest
from importlib.metadata import version
from pathlib import Path

from pipeline.seeds import digest
from pipeline.words.marks import MARK_FILES
from pipeline.workspace import PACKAGE, Edition

TABLE_STAGES = ("ingest", "filter", "graph", "sample", "solve", "score")
STAGES = (*TABLE_STAGES, "schedule", "export")
# The code that each stage runs and no earlier stage does.
CODE = {
    "ingest": "files.py sql.py build/store.py build/stages.py config/language.py words/ingest.py "
    "words/lists.py words/columns.py words/frequencies.py",
    "filter": "sheets.py words/*.py",
    "graph": "compiled.py kinds.py maker.py */maker.py ladders/graph.py "
    "grids/arrays.py grids/search.py",
    "sample": "seeds.py puzzle.py config/day.py grids/*.py grids/*.sql",
    "solve": "ladders/*.py",
    "score": "ladders/*.sql",
    "schedule": "schedule/*.py build/*.py",
    "export": "packs/export.py packs/schema.py",
}
LIBRARIES = {
    "ingest": "polars duckdb wordfreq lemminflect simplemma charset-normalizer",
    "graph": "networkx numpy numba",
    "export": "pydantic",
}


def file_stamp(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def files_stamp(paths: Iterable[Path]) -> str:
    return digest(*((path.name, file_stamp(path)) for path in sorted(paths)))


@cache
def code_stamp(stage: str) -> str:
    files = files_stamp(path for glob in CODE[stage].split() for path in PACKAGE.glob(glob))
    return digest(files, *map(version, LIBRARIES.get(stage, "").split()))


def _inputs(edition: Edition, stage: str) -> tuple[object, ...]:
    language, rules = edition.language, edition.rules
    ladders = rules.ladders
    match stage:
        case "ingest":
            sources = [(s.file, s.capitals_are_names) for s in language.sources]
            origin = language.frequencies.wordfreq, language.frequencies.file
            files = [edition.raw(name) for name in (*dict(sources), origin[1]) if name]
            return (
                sources,
                origin,
                language.lemmatizer,
                language.tiers.borrows_from,
                files_stamp(files),
            )
        case "filter":
            settings = language.model_dump(exclude={"name", "sources", "frequencies", "day"})
            return settings, files_stamp(edition.curated / name for name in MARK_FILES)
        case "graph":
            return (ladders.lengths,)
        case "sample":
            return rules.seed, ladders.pairs_per_length, bool(ladders.levels), rules.grids
        case "solve":
            return ladders.kept_per_par, [(level.par, level.detour) for level in ladders.levels]
        case _:
            return (ladders,)


def table_stamps(edition: Edition, through: str = "score") -> dict[str, str]:
    """The stamp of each stage that makes tables. Each includes the one before."""
    stamps, stamp = {}, ""
    for stage in TABLE_STAGES[: TABLE_STAGES.index(through) + 1]:
        stamp = stamps[stage] = digest(stamp, code_stamp(stage), *_inputs(edition, stage))
    return stamps


def curated_stamp(edition: Edition) -> str:
    names = "calendar.jsonl", "lexicons/*.json", "pins.csv", "vetoes.csv"
    return files_stamp(path for name in names for path in edition.curated.glob(name))


def export_stamp(edition: Edition, *request: object) -> str:
    language = edition.language
    licences = [edition.raw(s.licence_file) for s in (*language.sources, language.frequencies)]
    packs = files_stamp(edition.packs.rglob("*.json"))
    code = code_stamp("schedule"), code_stamp("export")
    return digest(*code, language, files_stamp(licences), curated_stamp(edition), packs, *request)
