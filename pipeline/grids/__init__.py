"""Ordlabyrint grids: spell words along a path from one side to the other."""
