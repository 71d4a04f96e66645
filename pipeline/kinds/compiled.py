"""The decorators that compile the searches with numba.

A compiled function allocates no array: its caller in Python does. Each numpy call inside one would
be compiled too, which would slow the first run.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

# At its first call numba would import scipy.linalg, only to learn whether it is there: 0.13 s.
if (BLAS := "scipy.linalg.cython_blas") not in sys.modules:
    sys.modules[BLAS] = None  # type: ignore[assignment]
    try:
        import_module("numba.np.arraymath")
    finally:
        del sys.modules[BLAS]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and let other threads run meanwhile.

    The cache misses an edit to a callee in another file, so a compiled function may call only
    those in its own file. The cache also outlives an upgrade, and names the class of each argument,
    so such a class must keep its name.
    """
    try:
        return cast(Function, njit(nogil=True, error_model="numpy", cache=True)(function))
    except RuntimeError:  # There is no writable folder for the cache.
        return cast(Function, njit(nogil=True, error_model="numpy")(function))


@compiled
def start_up() -> None:
    """Does nothing. But the first compiled call takes 0.15 s, so this one can be made early."""


def inner(function: Function) -> Function:
    """Compile a helper that only compiled functions call. It is cached as a part of them."""
    return register_jitable(error_model="numpy")(function)
