"""The stages, in order. Their functions are loaded when called, so listing them is instant."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pipeline.stages.stage import Stage

if TYPE_CHECKING:
    from pipeline.stages.work import Work


def _call(name: str, *first: str) -> Callable[..., Any]:
    return lambda *rest: resolve_name(f"pipeline.stages.{name}")(*first, *rest)


STAGES: "tuple[Stage[Work], ...]" = (
    Stage(
        "ingest",
        "read the word lists and rank them by frequency",
        inputs=_call("inputs:lists"),
        run=_call("tables:ingest"),
        outputs=lambda: ("entries", "unlisted", "skipped_lines", "sources"),
    ),
    Stage(
        "filter",
        "give each word its tier, by rules and marks",
        inputs=_call("inputs:marks"),
        run=_call("tables:words"),
        outputs=lambda: ("words", "skipped_words", "word_notes"),
        is_lasting=True,
    ),
    Stage(
        "graph",
        "build the word graphs and the trie",
        inputs=_call("inputs:kinds", "graph"),
        run=_call("tables:graph"),
        outputs=_call("inputs:graph_tables"),
    ),
    Stage(
        "sample",
        "draw candidate pairs and design grids",
        inputs=_call("inputs:draws"),
        run=_call("tables:sample"),
        outputs=_call("inputs:kind_tables", "sampled_{}"),
        takes="span",
    ),
    Stage(
        "solve",
        "find true pars, and reject unfair candidates",
        inputs=_call("inputs:kinds", "solve"),
        run=_call("tables:solve"),
        outputs=_call("inputs:kind_tables", "solved_{}"),
    ),
    Stage(
        "score",
        "score difficulty and obscurity",
        inputs=_call("inputs:kinds", "score"),
        run=_call("tables:score"),
        outputs=_call("inputs:kind_tables", "{}", "funnel"),
    ),
    Stage(
        "schedule",
        "fill the calendar",
        inputs=_call("inputs:books"),
        run=_call("scheduling:plan"),
        outputs=lambda: ("calendar",),
        write=_call("scheduling:save"),
        takes="span",
    ),
    Stage(
        "export",
        "write the calendar as packs",
        inputs=_call("inputs:packs"),
        run=_call("publishing:pack"),
        write=_call("publishing:write"),
        takes="cut-off",
        stands_alone=True,
    ),
)
