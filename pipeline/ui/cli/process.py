"""The command's process: how it is set up, how it shows progress, and how it stops."""

import atexit
import ctypes
import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from pipeline import api

M_ARENA_MAX = -8
INTERRUPTED = 130
SHOW_CURSOR = "\x1b[?25h"


def note(text: str) -> None:
    """Progress and errors go to standard error, which leaves standard output to results."""
    sys.stderr.write(f"{api.printable(text)}\n")


def tune() -> None:
    """Set the garbage collector, the allocators and the libraries for a short, heavy process.

    Each figure is what the default year gains on two cores; see docs/figures.md.
    """
    gc.disable()  # A run makes millions of small objects that all stay alive: 8%.
    atexit.register(gc.freeze)  # Or every exit would search them all for cycles: 0.1 s.
    # Beautiful Soup only decodes text for us, so it can do without its CSS selectors: 0.04 s.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin: 0.1 s.
    # Polars' allocator would keep freed memory for each thread apart: 0.3 GB. It would also keep
    # the address space, which `ulimit -v` counts, and ask the system anew for each big block: 3%.
    sharing = "narenas:1,oversize_threshold:0,dirty_decay_ms:5000,muzzy_decay_ms:0,retain:false"
    os.environ.setdefault("_RJEM_MALLOC_CONF", sharing)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)  # The C library would keep a heap for each thread: 0.2 GB.
        os.environ.setdefault("POLARS_THP", "1")  # Huge pages spare half the page faults: 5%.


def _start_worker() -> None:
    tune()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


def workers() -> Executor:
    """Processes for work in plain Python. None starts until it is needed."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start_worker)


def _stop(*_: object) -> None:
    cursor = SHOW_CURSOR if sys.stderr.isatty() else ""
    os.write(2, f"{cursor}\nStopped. Run it again before you publish.\n".encode())
    # A compiled search cannot be interrupted, and a run is made to survive a kill.
    os._exit(INTERRUPTED)


def progress_line(edition: str, stage: str) -> None:
    note(f"{edition}: {stage}")


@contextmanager
def progress() -> Iterator[Callable[[str, str], None]]:
    """A spinner on a terminal, and a line for each stage elsewhere."""
    earlier = signal.signal(signal.SIGINT, _stop)
    try:
        if sys.stderr.isatty():
            from rich.console import Console

            with Console(stderr=True).status("") as spinner:
                yield lambda edition, stage: spinner.update(f"{edition}: {stage}")
        else:
            yield progress_line
    finally:
        signal.signal(signal.SIGINT, earlier)
