"""Word ladders: from one word to another, one letter a step."""

from pipeline.kinds.base import Kind
from pipeline.kinds.ladders.puzzle import Ends, Ladder, PackedLadder
from pipeline.kinds.ladders.rules import LadderSettings, ladder_rules
from pipeline.kinds.maker import Maker


def _maker() -> type[Maker]:
    from pipeline.kinds.ladders.maker import LadderMaker

    return LadderMaker


LADDERS = Kind("ladder", LadderSettings, Ladder, Ends, PackedLadder, ladder_rules, _maker)
