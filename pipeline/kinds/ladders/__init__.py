"""Word ladders: from one word to another, one letter a step."""

from pipeline.kinds.base import Kind
from pipeline.kinds.ladders.pin import Ends
from pipeline.kinds.ladders.puzzle import Ladder, PackedLadder
from pipeline.kinds.ladders.settings import LadderSettings

LADDERS = Kind(
    "ladder",
    LadderSettings,
    Ladder,
    Ends,
    PackedLadder,
    rules="pipeline.kinds.ladders.rules:ladder_rules",
    maker="pipeline.kinds.ladders.maker:LadderMaker",
    proof="pipeline.verify.ladders:LadderProof",
)
