"""The schedule stage: fill the empty places, and work out the next calendar. It writes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import polars as pl

from pipeline.puzzle import Puzzle, Slot
from pipeline.schedule.calendar import Calendar, Day, Entry
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import VETOED, Supply, flavour_of
from pipeline.words.lexicon import Lexicon

Table = Callable[[str], pl.DataFrame]  # Reads a stage's table by its name.


@dataclass(frozen=True)
class Change:
    day: str
    slot: str
    before: str
    after: str
    reason: str


@dataclass(frozen=True)
class Plan:
    calendar: Calendar
    changes: list[Change]
    added: int  # New days.
    reworded: int  # Days whose lexicons or grid word lists changed.
    reissued: bool


def _obstacle(seating: Seating, day: date, slot: str) -> Callable[[Puzzle], str | None]:
    """What tells which rule, if any, keeps a puzzle from this place."""
    rule_sets, old = [seating.rests], seating.stored.entry(day, slot)
    if day == seating.reissue:  # The days around it keep the rules that they were released under.
        rule_sets += {str(d.rests): d.rests for d in seating.stored.days.values()}.values()
    vetoed_words = old.puzzle.headwords if old and old.puzzle.id in seating.vetoes else ()

    def obstacle(puzzle: Puzzle) -> str | None:
        if puzzle.id in seating.vetoes or puzzle.headwords == vetoed_words:
            return VETOED
        for rests in rule_sets:
            if clash := seating.ledger.clash(day, puzzle, rests):
                return clash.rule
        return None

    return obstacle


def _sole_flavour(seating: Seating, day: date, slot: Slot) -> int | None:
    """The flavour of the day's other puzzles of this kind, if all are seated and all have it."""
    others = [s.name for s in seating.slots.values() if s.kind == slot.kind and s != slot]
    entries = (seating.seated.get((day, name)) for name in others)
    flavours = {flavour_of(entry.puzzle) if entry else None for entry in entries}
    return flavours.pop() if len(others) > 1 and len(flavours) == 1 else None


def _fill(seating: Seating, days: list[date], table: Table, batches: range) -> None:
    seated, open_days = seating.seated, [day for day in days if day not in seating.frozen]
    # The hardest slots have the fewest candidates, so they choose first.
    supplies = {
        slot: Supply(seating.makers[slot.kind], slot, table(slot.kind), batches)
        for slot in reversed(seating.slots.values())
        if any((day, slot.name) not in seated for day in open_days)
    }
    for day in days:
        for slot, supply in supplies.items():
            if (day, slot.name) not in seated and day not in seating.frozen:
                avoid = _sole_flavour(seating, day, slot)
                taken = supply.take(day, avoid, _obstacle(seating, day, slot.name))
                if isinstance(taken, dict):
                    unscored = table(f"solved_{slot.kind}").drop_nulls("rejection")
                    raise supply.ran_dry(day, taken, [table(slot.kind), unscored])
                seating.seat((day, slot.name), Entry(taken))
            if entry := seated.get((day, slot.name)):
                supply.note(entry.puzzle)


def _reissued(old: Day, new: Day) -> Day:
    """The corrected day, or the old one itself where its pack would not differ."""
    lengths = {n for entry in new.entries.values() for n in entry.puzzle.lexicon_lengths}
    if new.entries == old.entries and all(new.lexicons[n] == old.lexicons[n] for n in lengths):
        return old
    return replace(new, rests=old.rests, revision=old.revision + 1)


def _next_calendar(seating: Seating, days: list[date], words: pl.DataFrame) -> Calendar:
    stored = seating.stored
    # Every open day names the same lexicons, so that the calendar's file can state them once.
    lengths = {n for entry in seating.seated.values() for n in entry.puzzle.lexicon_lengths}
    current = {length: Lexicon.of(words, length) for length in sorted(lengths)}
    names = {length: lexicon.name for length, lexicon in current.items()}
    lexicons = stored.lexicons | {lexicon.name: lexicon for lexicon in current.values()}

    def next_day(when: date) -> Day:
        if when in seating.frozen:
            return stored.days[when]
        new = Day(
            {slot: seating.seated[when, slot] for slot in seating.slots}, names, seating.rests
        )
        if (old := stored.days.get(when)) is None:
            return new
        return (
            _reissued(old, new) if when == seating.reissue else replace(new, revision=old.revision)
        )

    return replace(stored, days={when: next_day(when) for when in days}, lexicons=lexicons)


def _changes(seating: Seating, calendar: Calendar) -> Iterator[Change]:
    for when, old in seating.stored.days.items():
        new = calendar.days[when]
        for slot in {**old.entries, **new.entries} if new is not old else ():
            sides = old.entries.get(slot), new.entries.get(slot)
            before, after = (e and (e.puzzle.id, e.puzzle.solution, e.theme) for e in sides)
            if before != after:
                was, now = (str(entry.puzzle) if entry else "nothing" for entry in sides)
                yield Change(
                    str(when), slot, was, now, seating.reasons.get((when, slot), "a new slot")
                )


def _words_differ(old: Day, new: Day) -> bool:
    was = {entry.puzzle.id: entry.puzzle.traceable for entry in old.entries.values()}
    now = (entry.puzzle for entry in new.entries.values())
    return any(new.lexicons.get(n, name) != name for n, name in old.lexicons.items()) or any(
        was.get(puzzle.id, puzzle.traceable) != puzzle.traceable for puzzle in now
    )


def plan(
    seating: Seating, days: list[date], words: pl.DataFrame, table: Table, batches: range
) -> Plan:
    """The calendar for these days, with every place that the seating leaves empty filled."""
    _fill(seating, days, cache(table), batches)
    stored, calendar = seating.stored, _next_calendar(seating, days, words)
    return Plan(
        calendar,
        list(_changes(seating, calendar)),
        added=len(days) - len(stored.days),
        reworded=sum(_words_differ(old, calendar.days[when]) for when, old in stored.days.items()),
        reissued=any(
            calendar.days[when].revision != old.revision for when, old in stored.days.items()
        ),
    )
