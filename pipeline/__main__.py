"""`python -m pipeline` is the `puzzles` command."""

from pipeline.cli import main

main()
