"""How the command's processes are set up."""

import atexit
import ctypes
import gc
import os
import signal
import sys
from concurrent.futures import Executor

M_ARENA_MAX = -8


def tune() -> None:
    """Set the garbage collector and the allocators for a short, heavy process.

    Each figure is what the default year gains on two cores; see docs/performance.md.
    """
    # A run makes millions of small objects that all stay alive, so collecting is wasted: 8%.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Or every exit would search them all for cycles: 0.1 s.
    # Polars' allocator would keep freed memory for long: 0.25 GB. It would also keep the address
    # space, which `ulimit -v` counts.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "retain:false,dirty_decay_ms:1000,muzzy_decay_ms:0")
    # The C library would keep a heap for each thread: 0.2 GB.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)


def _start_worker() -> None:
    tune()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


def workers() -> Executor:
    """Processes for work in plain Python. None starts until it is needed."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start_worker)
