"""The decorator for the hot searches."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and let other threads run meanwhile.

    The cache misses an edit to a callee in another file, so a compiled function may call only
    those in its own file.
    """
    try:
        return cast(Function, njit(cache=True, nogil=True)(function))
    except RuntimeError:  # There is no writable folder for the cache.
        return cast(Function, njit(nogil=True)(function))
