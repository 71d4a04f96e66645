"""Planning the calendar: which puzzle takes which place. Start at planner.py. Writes no file."""
