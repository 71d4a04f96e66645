"""The decorators for the hot searches.

A compiled function makes no array: its caller in Python does. Each numpy call inside one would be
compiled too, and counting references to arrays would slow both the compiler and the search.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _LeanCache(FunctionCache):
    """numba's own loads its whole compiler before each hit, which lean code has no use for."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


def compiled(function: Function) -> Function:
    """Compile on first use, and let other threads run meanwhile.

    The cache misses an edit to a callee in another file, so a compiled function may call only
    those in its own file.
    """
    dispatcher = njit(nogil=True, **LEAN)(function)
    with suppress(RuntimeError):  # There is no writable folder for the cache.
        dispatcher._cache = _LeanCache(function)  # type: ignore[no-untyped-call]
    return cast(Function, dispatcher)


def inner(function: Function) -> Function:
    """For a function that only compiled ones may call. It is cached as a part of them."""
    return register_jitable(**LEAN)(function)
