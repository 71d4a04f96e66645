"""Choosing puzzles: slots, rests, seating and supply. Nothing here writes a file."""
