"""Dated packs of daily word puzzles. See docs/api.md.

The public API is what `__all__` names; every submodule is private and may change. Names are loaded
on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.api import *  # noqa: F403

__all__ = [
    "Workspace", "Edition", "WordFile", "connect", "generate", "Generated",
    "PuzzleError", "InputError", "PinRefused", "Objection", "Stale",
    "Found", "Themed", "Imported", "Signed", "Approval",
    "Day", "Puzzle", "Picture", "Tier", "Notice", "Event", "Change", "Mention",
    "Run", "Restart", "Refresh", "Status", "Verification", "Edit", "Marked", "Skipped",
    "Word", "Explanation", "SolvedLadder", "SolvedGrid", "Hint", "Site", "Scored", "Term", "OnDay",
    "Calibration", "Calibrated", "Played",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    return getattr(import_module("pipeline.api"), name)
