"""Ordlabyrint grids: spell words along a path from one side to the other."""

from pipeline.kinds.base import Kind
from pipeline.kinds.grids.pin import Planting
from pipeline.kinds.grids.puzzle import Grid, PackedGrid
from pipeline.kinds.grids.settings import GridSettings

GRIDS = Kind(
    "grid",
    GridSettings,
    Grid,
    Planting,
    PackedGrid,
    rules="pipeline.kinds.grids.rules:grid_rules",
    maker="pipeline.kinds.grids.maker:GridMaker",
    proof="pipeline.verify.grids:GridProof",
    is_planted=True,
)
