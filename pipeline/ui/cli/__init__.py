"""The `puzzles` command. Commands import what they need when called, so `--help` stays quick."""

import atexit
import gc
import io
import os
import sys

from pipeline.api import PuzzleError
from pipeline.ui.cli import building, choosing, editing, redoing, reviewing, solving  # noqa: F401
from pipeline.ui.cli.app import app, note


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A run makes millions of small objects that all stay alive, and its threads often trade the
    # interpreter lock for a moment. The defaults for both cost seconds.
    gc.set_threshold(200_000)
    sys.setswitchinterval(0.0005)
    atexit.register(gc.freeze)  # Or the exit would search them all for cycles.
    # Polars' allocator would keep freed memory for a while, and its address space, which
    # `ulimit -v` counts, for good.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "retain:false,dirty_decay_ms:50,muzzy_decay_ms:0")
    try:
        app(prog_name="puzzles")
    except PuzzleError as error:
        note(str(error))
        sys.exit(error.exit_code)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        note(f"{where}{error.strerror or error}. Mend that and run again.")
        sys.exit(1)
