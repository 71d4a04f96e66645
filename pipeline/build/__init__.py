"""Running the stages: what is out of date, where tables are kept, and in which order."""
