"""What is on record in curated/: days, releases, pins, vetoes and history, and their files."""
