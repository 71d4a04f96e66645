"""The failures that a user is told about, without a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class PuzzleError(Exception):
    """A check or a run failed. The message says what, where and what to do."""

    exit_code = 1


class InputError(PuzzleError):
    """An argument or a file is wrong."""

    exit_code = 2


class Stale(PuzzleError):
    """The edition has changed since the version that an edit was meant for."""


@dataclass(frozen=True)
class Objection:
    """One reason why a pin is refused."""

    rule: str
    text: str
    flag: str = ""  # The command-line flag that overrides it, if there is one.


class PinRefused(InputError):
    """A pin breaks rules. `objections` has them all, and `fits` the slots that would suit it."""

    def __init__(self, text: str, objections: tuple[Objection, ...], fits: tuple[str, ...]) -> None:
        super().__init__(text)
        self.objections, self.fits = objections, fits


def one_of(choices: Iterable[str]) -> str:
    """The choices as a phrase: "a, b or c"."""
    *rest, last = choices
    return f"{', '.join(rest)} or {last}" if rest else last


def suggest(typed: str, choices: Iterable[str]) -> str:
    """A sentence for an error message: "Did you mean ...?", or else a list of the choices."""
    known = list(choices)
    near = get_close_matches(typed.lower(), known, n=1)
    return f'Did you mean "{near[0]}"?' if near else f"Use {one_of(known)}."
