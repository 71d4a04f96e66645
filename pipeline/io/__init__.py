"""Whole-file writes, text, sheets, dates and errors: nothing here knows about puzzles."""
