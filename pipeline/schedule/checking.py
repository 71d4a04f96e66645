"""Checking stored puzzles against today's words and settings."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple, TypeVar

from pipeline.kinds.base import Puzzle, Record, Slot
from pipeline.kinds.rules import On, Rule, with_broken_rules
from pipeline.schedule.pool import Pool

Key = TypeVar("Key")
Verdict = Puzzle | str  # The puzzle, updated for today's words, or why it must be replaced.


class Stored(NamedTuple):
    """A stored puzzle to check, with its slot and waivers."""

    slot: Slot
    puzzle: Puzzle
    waived: Collection[str] = ()
    is_met: bool = False  # Players may have seen it, so no rule of taste can remove it.


def _verdict(pool: Pool, stored: Stored, row: Record, broken: list[Rule]) -> Verdict:
    binding = (rule for rule in broken if not (rule.is_taste and stored.is_met))
    if rule := next((rule for rule in binding if rule.name not in stored.waived), None):
        return f"{rule.complaint.format_map(row)} (rule {rule.name})"
    puzzle = pool.puzzle(stored.slot.kind, row)
    return stored.puzzle if puzzle == stored.puzzle else puzzle  # The old one knows its id already.


def verdicts_on(pool: Pool, stored: Mapping[Key, Stored]) -> dict[Key, Verdict]:
    """A verdict for each stored puzzle, in order. A slot's are judged together, for speed."""
    verdicts: dict[Key, Verdict] = {key: each.puzzle for key, each in stored.items()}
    by_slot = defaultdict(list)
    for key, each in stored.items():
        by_slot[each.slot].append(key)
    for slot, keys in by_slot.items():
        sound = pool.vouches_for(slot, [stored[key].puzzle for key in keys])
        if doubtful := [key for key in keys if stored[key].puzzle not in sound]:
            rows = pool.check([stored[key].puzzle for key in doubtful])
            for key, found in zip(
                doubtful, with_broken_rules(pool.rules(slot, On.CHOSEN), rows), strict=True
            ):
                verdicts[key] = _verdict(pool, stored[key], *found)
    return verdicts
