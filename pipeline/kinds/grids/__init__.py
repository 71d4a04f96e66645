"""Ordlabyrint grids: spell words along a path from one side to the other."""

from pipeline.kinds.base import Kind
from pipeline.kinds.grids.puzzle import Grid, PackedGrid, Planting
from pipeline.kinds.grids.rules import GridSettings, grid_rules
from pipeline.kinds.maker import Maker


def _maker() -> type[Maker]:
    from pipeline.kinds.grids.maker import GridMaker

    return GridMaker


GRIDS = Kind("grid", GridSettings, Grid, Planting, PackedGrid, grid_rules, _maker, is_planted=True)
