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
    """Set the garbage collector, thread switching and allocators for a short, heavy process."""
    # A run makes millions of small objects that all stay alive, and its threads often trade the
    # interpreter lock for a moment. The defaults for both cost seconds.
    gc.set_threshold(1_000_000)
    sys.setswitchinterval(0.0005)
    atexit.register(gc.freeze)  # Or the exit would search them all for cycles.
    # Polars' allocator would keep freed memory for long, and its address space, which `ulimit -v`
    # counts, for good. The C library's would keep a heap for each thread.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "retain:false,dirty_decay_ms:1000,muzzy_decay_ms:0")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
    # No matrix here is large enough for numpy's threads, which would spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _start_worker() -> None:
    tune()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


def workers() -> Executor:
    """Processes for work in plain Python. None starts until it is needed."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start_worker)
