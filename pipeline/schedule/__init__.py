"""The calendar: which puzzle stands on which day, and the editor's pins and vetoes."""
