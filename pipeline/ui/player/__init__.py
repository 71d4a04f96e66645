"""The playable page, and serving it."""
