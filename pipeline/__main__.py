"""`python -m pipeline` is the `puzzles` command."""

from pipeline.ui.cli import main

main()
