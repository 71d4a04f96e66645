"""The `puzzles` command. Commands import what they need when called, so `--help` stays quick."""

import io
import os
import sys

from pipeline.api import PuzzleError, require_utf_8
from pipeline.ui.cli import edits, questions, runs  # noqa: F401  Each adds its commands to the app.
from pipeline.ui.cli.app import app
from pipeline.ui.cli.process import note, tune


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    tune()
    try:
        for argument in sys.argv[1:]:
            require_utf_8(argument)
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
