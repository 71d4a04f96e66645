"""The variety rules: no puzzle twice, and a rest for each word that has been used."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from pipeline.calendar.days import Rest, Rests
from pipeline.config.settings import RestSettings
from pipeline.kinds.base import BasePuzzle, Use

REPEAT, RESERVED = "repeat", "reserved"
REST_SETTINGS = {
    "endpoint-rest": "rests.endpoint_days",
    "planted-rest": "rests.planted_days",
    "middle-rest": "rests.middle_uses",
    "passage-rest": "rests.passage_days",
    "once-a-day": "rests.ladder_word_once_a_day",
}
FRESHNESS_SETTINGS = {
    "corridor-rest": "rests.corridor_days",
    "headword-rest": "rests.headword_days",
    "worn-step": "rests.middle_uses_a_year",
}


def _once_and_then(days: int) -> Rest:
    """The rest that leaves this many whole days between two uses. 0 is no rest."""
    return Rest(1, days and days + 1)


def rests_of(rules: RestSettings) -> Rests:
    return {
        "endpoint-rest": _once_and_then(rules.endpoint_days),
        "planted-rest": _once_and_then(rules.planted_days),
        "middle-rest": Rest(rules.middle_uses, rules.middle_days),
        "passage-rest": _once_and_then(rules.passage_days),
        "once-a-day": Rest(1, int(rules.ladder_word_once_a_day)),
    }


def freshness_of(rules: RestSettings) -> Rests:
    """The rests that apply only when a slot is filled, and never replace a scheduled puzzle."""
    return {
        "corridor-rest": _once_and_then(rules.corridor_days),
        "headword-rest": _once_and_then(rules.headword_days),
        "worn-step": Rest(rules.middle_uses_a_year, 365),
    }


class Clash(NamedTuple):
    """Why a puzzle cannot have a day: the rule, and the word or puzzle that breaks it."""

    rule: str
    subject: str = ""
    others: Sequence[int] = ()  # The ordinals of the days that it clashes with.
    until: int = 0  # The ordinal of the first day on which it is worth trying again.

    def __str__(self) -> str:
        days = ", ".join(str(date.fromordinal(day)) for day in self.others)
        if self.rule == REPEAT:
            return f"{self.subject} also stands on {days}, and no puzzle comes twice"
        if self.rule == RESERVED:
            return self.subject
        return f"{self.subject} is also used on {days} (rule {self.rule})"


class Ledger:
    """The days on which each puzzle and word is used, to find clashes with past or later days."""

    def __init__(self) -> None:
        self.puzzles: dict[str, int] = {}
        self.uses: dict[Use, list[int]] = defaultdict(list)

    def book(self, day: date, puzzle: BasePuzzle, waived: Collection[str] = ()) -> None:
        self.puzzles[puzzle.id] = day.toordinal()
        self.book_uses(day, puzzle.uses(), waived)

    def book_uses(self, day: date, uses: Iterable[Use], waived: Collection[str] = ()) -> None:
        ordinal = day.toordinal()
        for use in uses:
            if use[0] not in waived:
                insort(self.uses[use], ordinal)

    def days_of(self, use: Use) -> Sequence[int]:
        """The ordinals of the days that have this use, in order."""
        return self.uses.get(use, ())

    def clashes(self, day: date, puzzle: BasePuzzle, rests: Rests) -> Iterator[Clash]:
        """The rules that the puzzle would break on this day, a repeat first."""
        if puzzle.id in self.puzzles:
            yield Clash(REPEAT, str(puzzle), [self.puzzles[puzzle.id]])
            return
        ordinal = day.toordinal()
        for use in puzzle.uses():
            if (used := self.uses.get(use)) and (rest := rests.get(use[0])):
                times, days = rest
                if len(used) < times or used[-times] <= ordinal - days:
                    continue
                # It clashes if `times` consecutive uses and this day all fit in `days` days.
                first = bisect_left(used, ordinal - days + 1)
                while (
                    first + times <= len(used)
                    and (last := used[first + times - 1]) < ordinal + days
                ):
                    if max(last, ordinal) - min(used[first], ordinal) < days:
                        yield Clash(*use, used[first : first + times], used[first] + days)
                        break
                    first += 1
