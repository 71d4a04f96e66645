"""From a seating to the next calendar, and what differs from the stored one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from pipeline.calendar.days import Calendar, Day, Terms
from pipeline.calendar.history import Change, Mention
from pipeline.io.errors import InputError
from pipeline.schedule.seating import Seating
from pipeline.words.lexicon import Lexicon


@dataclass(frozen=True)
class Plan:
    calendar: Calendar
    changes: tuple[Change, ...]
    added: int  # New days.
    reworded: int  # Days whose lexicons, grid word lists or title changed.


def _first_number(seating: Seating) -> int:
    code, stored = seating.edition.code, seating.stored
    wanted = seating.edition.language.first_number
    if wanted != stored.first_number and any(map(seating.books.is_released, stored.days)):
        raise InputError(
            f"configs/{code}.yaml: first_number is {wanted}, but {stored.first} was released as "
            f"number {stored.first_number}, and released days keep their numbers. Set "
            f"`first_number: {stored.first_number}`, or start again with "
            f"`puzzles restart --lang {code}`."
        )
    return wanted


def _next_calendar(seating: Seating, days: Sequence[date], words: pl.DataFrame) -> Calendar:
    stored = seating.stored
    # Every open day names the same lexicons, so that the calendar's file can state them once.
    lengths = {n for entry in seating.seated.values() for n in entry.puzzle.lexicon_lengths}
    current = {length: Lexicon.of(words, length) for length in sorted(lengths)}
    names = {length: lexicon.name for length, lexicon in current.items()}
    lexicons = stored.lexicons | {lexicon.name: lexicon for lexicon in current.values()}

    def next_day(when: date) -> Day:
        old = stored.days.get(when)
        if old and when in seating.frozen:
            return old
        slots = seating.slots_on(when)
        entries = {
            name: seating.seated[when, name] for name in slots if (when, name) in seating.seated
        }
        title = seating.books.titles.get(when, "")
        if old and when in seating.reissued:
            return Day(entries, replace(old.terms, lexicons=names), old.revision, title)
        return Day(entries, Terms(names, seating.rests, slots), old.revision if old else 1, title)

    next_days = {when: next_day(when) for when in days}
    return replace(stored, days=next_days, lexicons=lexicons, first_number=_first_number(seating))


def changes_of(seating: Seating) -> Iterator[Change]:
    """The stored puzzles that have lost their place, and those that have taken it so far."""
    for day, slot, old in seating.stored.entries():
        if (new := seating.seated.get((day, slot))) != old:
            before, after = Mention.of(old), Mention.of(new) if new else None
            if before != after:
                yield Change(day, slot, before, after, seating.reasons[day, slot])


def _words_differ(old: Day, new: Day) -> bool:
    was = {entry.puzzle.id: entry.puzzle for entry in old.entries.values()}
    pairs = ((was.get(e.puzzle.id, e.puzzle), e.puzzle) for e in new.entries.values())
    lexicons = old.terms.lexicons.items()
    return (
        old.title != new.title
        or any(new.terms.lexicons.get(n, name) != name for n, name in lexicons)
        or any(before != now and before.traceable != now.traceable for before, now in pairs)
    )


def plan_of(seating: Seating, days: Sequence[date], words: pl.DataFrame) -> Plan:
    stored, calendar = seating.stored, _next_calendar(seating, days, words)
    return Plan(
        calendar,
        tuple(changes_of(seating)),
        added=len(days) - len(stored.days),
        reworded=sum(_words_differ(old, calendar.days[when]) for when, old in stored.days.items()),
    )
