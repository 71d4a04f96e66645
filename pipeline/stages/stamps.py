"""The stamp of the code, on which every stage depends."""

from functools import cache
from importlib.metadata import version

from pipeline.config.folders import PACKAGE
from pipeline.io.files import file_stamp
from pipeline.io.seeds import digest

LIBRARIES = (
    *("beautifulsoup4", "duckdb", "lemminflect", "numba", "numpy", "polars"),
    *("pydantic", "simplemma", "wordfreq"),
)
NOT_RUN_BY_STAGES = ("ui", "defaults")


def code_files() -> list[str]:
    """All of the package below the front ends. A list for each stage would sooner or later lie."""
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc")
    return sorted(
        path.as_posix()
        for path in paths
        if path.parts[0] not in NOT_RUN_BY_STAGES and "__pycache__" not in path.parts
    )


@cache
def code_stamp() -> str:
    return digest(*(file_stamp(PACKAGE / name) for name in code_files()), *map(version, LIBRARIES))
