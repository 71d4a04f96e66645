"""The failures that a user is told about, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class PuzzleError(Exception):
    """A check or a run failed. The message says what, where and what to do."""

    exit_code = 1


class InputError(PuzzleError):
    """An argument or a file is wrong."""

    exit_code = 2


def one_of(choices: Iterable[str]) -> str:
    """The choices as a phrase: "a, b or c"."""
    *rest, last = choices
    return f"{', '.join(rest)} or {last}" if rest else last


def suggest(typed: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or else all of them."""
    known = list(choices)
    near = get_close_matches(typed.lower(), known, n=1)
    return f'Did you mean "{near[0]}"?' if near else f"Use {one_of(known)}."
