"""Showing a run's progress, and stopping it at once."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pipeline import api
from pipeline.ui.cli.app import note

INTERRUPTED = 130
SHOW_CURSOR = "\x1b[?25h"


def _stop(*_: object) -> None:
    cursor = SHOW_CURSOR if sys.stderr.isatty() else ""
    os.write(2, f"{cursor}\nStopped. Run it again before you publish.\n".encode())
    # A compiled search cannot be interrupted, and a run is made to survive a kill.
    os._exit(INTERRUPTED)


@contextmanager
def _bars() -> Iterator[Callable[[str, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TimeElapsedColumn

    names = [stage.name for stage in api.STAGES]
    columns = SpinnerColumn(), "{task.description:<14}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, TaskID] = {}

        def advance(edition: str, stage: str) -> None:
            if edition not in tasks:
                tasks[edition] = bars.add_task("", total=len(names))
            bars.update(
                tasks[edition], description=f"{edition}: {stage}", completed=names.index(stage)
            )

        yield advance


def progress_line(edition: str, stage: str) -> None:
    note(f"{edition}: {stage}")


@contextmanager
def progress() -> Iterator[Callable[[str, str], None]]:
    """A spinner for each edition on a terminal, and a line for each stage elsewhere."""
    earlier = signal.signal(signal.SIGINT, _stop)
    try:
        if sys.stderr.isatty():
            with _bars() as advance:
                yield advance
        else:
            yield progress_line
    finally:
        signal.signal(signal.SIGINT, earlier)
