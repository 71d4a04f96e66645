"""What earlier releases stored, turned into today's values. No other module knows those formats."""

from typing import Any

Record = dict[str, Any]

# Settings that no longer do anything. A file that has them still opens.
RETIRED_SETTINGS = {("rests", "barred_days_a_week"), ("grids", "designs_per_day")}


def is_retired_setting(key: tuple[str | int, ...]) -> bool:
    return key[-2:] in RETIRED_SETTINGS
