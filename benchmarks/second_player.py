"""A second simulated player, to test the ladder scores against. No score is fitted to it.

The scoring player walks one trail, looks two steps ahead and backs up. This one has no trail and
no look-ahead. It keeps every word it has found on a notepad, always works on the most promising,
and thinks of a word as often as that word is written. Its effort is the words it works on.
"""

import heapq
import random
from collections.abc import Mapping
from functools import lru_cache

from pipeline.kinds.ladders import plain
from pipeline.kinds.ladders.plain import Neighbours

PLAYS = 20
PATIENCE = 1000
STEP_COST = 0.3
SECOND_LOOK_COST = 1.5
MISJUDGEMENT = 0.4

differing_letters = lru_cache(4096)(plain.differing_letters)


def _play(
    neighbours: Neighbours, zipf: Mapping[str, float], start: str, end: str, luck: random.Random
) -> int:
    notepad, steps = [(0.0, start)], {start: 0}
    for effort in range(1, PATIENCE):
        promise, word = heapq.heappop(notepad)
        if end in neighbours[word]:
            return effort
        for other in neighbours[word]:
            if other not in steps and luck.random() < min(0.95, 0.2 * zipf[other]):
                steps[other] = steps[word] + 1
                looks = differing_letters(other, end) + STEP_COST * steps[other]
                heapq.heappush(notepad, (looks + luck.gauss(0, MISJUDGEMENT), other))
        again = max(promise, differing_letters(word, end)) + SECOND_LOOK_COST
        heapq.heappush(notepad, (again, word))
    return PATIENCE


def _mean_effort(neighbours: Neighbours, zipf: Mapping[str, float], start: str, end: str) -> float:
    luck = random.Random(f"{start} {end}")
    return sum(_play(neighbours, zipf, start, end, luck) for _ in range(PLAYS)) / PLAYS


def effort(neighbours: Neighbours, zipf: Mapping[str, float], one: str, other: str) -> float:
    """Its mean effort on a ladder when it starts at the end that is easier for it."""
    return min(_mean_effort(neighbours, zipf, *ends) for ends in ((one, other), (other, one)))
