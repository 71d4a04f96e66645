"""The decorators for the hot searches.

A compiled function makes no array: its caller in Python does. Each numpy call inside one would be
compiled too, and counting references to arrays would slow both the compiler and the search.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile on first use, and let other threads run meanwhile.

    The cache misses an edit to a callee in another file, so a compiled function may call only
    those in its own file.
    """
    try:
        return cast(Function, njit(cache=True, nogil=True, **LEAN)(function))
    except RuntimeError:  # There is no writable folder for the cache.
        return cast(Function, njit(nogil=True, **LEAN)(function))


def inner(function: Function) -> Function:
    """For a function that only compiled ones may call. It is cached as a part of them."""
    return register_jitable(**LEAN)(function)


@compiled
def load_compiler() -> None:
    """Nothing. The first compiled call takes most of a second, whichever it is."""
