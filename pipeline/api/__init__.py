"""All that a front end may use: one method a job, typed values in and out.

Names are loaded on first use, so that `--help` needs no heavy library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.config.folders import CLIENT as CLIENT
from pipeline.io.dates import parse_date as parse_date
from pipeline.io.errors import InputError as InputError
from pipeline.io.errors import Objection as Objection
from pipeline.io.errors import PinRefused as PinRefused
from pipeline.io.errors import PuzzleError as PuzzleError
from pipeline.io.errors import Stale as Stale
from pipeline.io.errors import suggest as suggest
from pipeline.io.files import shown as shown
from pipeline.io.files import write_whole as write_whole
from pipeline.io.text import printable as printable
from pipeline.io.text import require_utf_8 as require_utf_8
from pipeline.words.tiers import Tier as Tier
from pipeline.words.tiers import as_tier as as_tier

if TYPE_CHECKING:
    from pipeline.api.call import How as How
    from pipeline.api.edition import Edition as Edition
    from pipeline.api.results import *  # noqa: F403
    from pipeline.api.solving import Solver as Solver
    from pipeline.api.solving import WordFile as WordFile
    from pipeline.api.workspace import Workspace as Workspace
    from pipeline.api.workspace import connect as connect
    from pipeline.api.workspace import generate as generate
    from pipeline.calendar.decisions import merge_sheet as merge_sheet
    from pipeline.calendar.history import Approval as Approval
    from pipeline.calendar.history import Change as Change
    from pipeline.calendar.history import Event as Event
    from pipeline.calendar.history import Mention as Mention
    from pipeline.config.site import Branding as Branding
    from pipeline.kinds.base import Picture as Picture

_HOMES = {
    "api.edition": "Edition",
    "api.solving": "WordFile Solver",
    "api.workspace": "Workspace connect generate",
    "calendar.decisions": "merge_sheet",
    "calendar.history": "Approval Change Event Mention",
    "config.site": "Branding",
    "api.call": "How",
}


def __getattr__(name: str) -> Any:
    home = next((home for home, names in _HOMES.items() if name in names.split()), "api.results")
    globals()[name] = value = getattr(import_module(f"pipeline.{home}"), name)
    return value
