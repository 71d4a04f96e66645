"""All that a front end may use: one method a job, typed values in and out.

Names are loaded on first use, so that `--help` needs no heavy library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.api.edition import Edition as Edition
    from pipeline.api.planning import How as How
    from pipeline.api.results import *  # noqa: F403
    from pipeline.api.solving import WordFile as WordFile
    from pipeline.api.solving import Words as Words
    from pipeline.api.workspace import Workspace as Workspace
    from pipeline.api.workspace import connect as connect
    from pipeline.api.workspace import merge_sheet as merge_sheet
    from pipeline.calendar.approvals import Approval as Approval
    from pipeline.calendar.history import Change as Change
    from pipeline.calendar.history import Event as Event
    from pipeline.calendar.history import Mention as Mention
    from pipeline.config.folders import CLIENT as CLIENT
    from pipeline.config.site import Branding as Branding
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
    from pipeline.kinds.base import Picture as Picture
    from pipeline.stages.definitions import STAGES as STAGES
    from pipeline.words.tiers import Tier as Tier

_HOMES = {
    "api.edition": "Edition",
    "api.solving": "WordFile Words",
    "api.workspace": "Workspace connect merge_sheet",
    "calendar.approvals": "Approval",
    "calendar.history": "Change Event Mention",
    "config.folders": "CLIENT",
    "io.dates": "parse_date",
    "io.errors": "InputError Objection PinRefused PuzzleError Stale suggest",
    "io.files": "shown write_whole",
    "io.text": "printable require_utf_8",
    "kinds.base": "Picture",
    "config.site": "Branding",
    "api.planning": "How",
    "stages.definitions": "STAGES",
    "words.tiers": "Tier",
}


def __getattr__(name: str) -> Any:
    home = next((home for home, names in _HOMES.items() if name in names.split()), "api.results")
    return getattr(import_module(f"pipeline.{home}"), name)
