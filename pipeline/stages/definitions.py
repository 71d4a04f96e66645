"""The stages, in order. Each reads the tables of those before it, and none calls back."""

from typing import Literal, NamedTuple


class Stage(NamedTuple):
    name: str
    summary: str
    takes: Literal["", "span", "cut-off"] = ""  # Its flags: --start and --days, or --through.


WORD_STAGES = (
    Stage("ingest", "read the word lists and rank them by frequency"),
    Stage("filter", "give each word its tier, picture and clue"),
)
POOL_STAGES = (
    Stage("graph", "build the word graphs"),
    Stage("sample", "list the pairs of words", "span"),
    Stage("solve", "find true pars, and reject unfair candidates"),
    Stage("score", "score difficulty and obscurity"),
)
CALENDAR_STAGES = (
    Stage("schedule", "fill the calendar, and design its grids", "span"),
    Stage("export", "write the calendar as packs", "cut-off"),
)
STAGES = (*WORD_STAGES, *POOL_STAGES, *CALENDAR_STAGES)


class Step(NamedTuple):
    """One stage's work on one pool, such as solving the ladders of four letters.

    A step is what gets stored, and redone when it is out of date. The stages before and after the
    pools have one step each, with no kind, except that `filter` reads the clues in a second.
    """

    stage: str
    kind: str = ""
    length: int = 0  # 0 where the pool draws on words of every length.

    @property
    def name(self) -> str:
        return "-".join(str(part) for part in self if part)
