"""Rewrite retired-rows.txt: the rows that a release shipped and this one does not.

Run it after editing a shipped sheet. Otherwise `init --refresh` takes a removed row for an editor's
own, and keeps it.
"""

import subprocess
from pathlib import Path

from pipeline.api.refreshing import OWN_SHEETS, RETIRED, row_hash, rows_of

RELEASED = "c2f143f", "f8a3195"


def retired(name: Path) -> set[str]:
    now = {row_hash(name, row) for row in rows_of(name, name.read_bytes())}
    shows = (["git", "show", f"{commit}:{name.as_posix()}"] for commit in RELEASED)
    contents = filter(None, (subprocess.run(show, capture_output=True).stdout for show in shows))
    return {row_hash(name, row) for content in contents for row in rows_of(name, content)} - now


if __name__ == "__main__":
    names = (path for sheet in OWN_SHEETS for path in Path("curated").glob(f"*/{sheet}"))
    RETIRED.write_text(
        "".join(f"{each}\n" for each in sorted(set().union(*map(retired, names)))), "ascii"
    )
