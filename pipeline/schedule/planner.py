"""The plan: the next calendar, and how it differs from the stored one.

Every command that changes the calendar, or says what it would change, gets its answer here.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Day, Terms
from pipeline.calendar.history import Change, Mention
from pipeline.calendar.practice import Exercise
from pipeline.io.errors import InputError, PuzzleError
from pipeline.schedule.dealing import EmptySlot, deal
from pipeline.schedule.pool import Pool
from pipeline.schedule.practice import stocked
from pipeline.schedule.seating import Relative, Seating
from pipeline.schedule.standing import keep_sound, keep_valid, seat_pins
from pipeline.schedule.theming import Theming
from pipeline.words.lexicon import Lexicon


class Asked(NamedTuple):
    """What a command asks of the planner: the days, and the size of the practice set."""

    days: Sequence[date]  # All that the calendar is to have.
    reissue: Sequence[date]
    redeal: Sequence[date]
    practice: int


@dataclass(frozen=True)
class Plan:
    """The next calendar and practice set, and how they differ from the stored ones.

    The calendar is valid even if there are `troubles`. The caller decides whether those stop it.
    """

    seating: Seating
    calendar: Calendar
    practice: list[Exercise]
    changes: tuple[Change, ...]
    added: int  # New days.
    reworded: int  # Days whose lexicons, grid word lists or title changed.
    empty_slot: EmptySlot | None  # One that cannot be filled. Nothing changes from its day on.
    short_practice: PuzzleError | None
    revisions: Mapping[date, int] = field(default_factory=dict)  # Of the reissued days that differ.

    @property
    def is_news(self) -> bool:
        """Whether the plan changes the calendar at all."""
        return bool(self.changes or self.added or self.reworded)

    @property
    def troubles(self) -> list[PuzzleError]:
        return [
            *self.seating.refused.values(),
            *filter(None, [self.empty_slot, self.short_practice]),
        ]


def _first_number(seating: Seating) -> int:
    """The setting first_number, unless it would renumber released days, which is refused."""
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


def _next_calendar(seating: Seating, days: Sequence[date], changed: set[date]) -> Calendar:
    stored, words = seating.stored, seating.pool.table("words")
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
        title, terms = (
            seating.books.title_on(when, when in seating.redealt),
            Terms(names, seating.rests, slots),
        )
        if not old:
            return Day(entries, terms, title=title, era=seating.books.log.era)
        if when in seating.reissued:
            terms = replace(old.terms, lexicons=names)
        edits = old.edits + (when in changed or title != old.title)
        is_salted = old.is_salted or when in seating.redealt
        return replace(
            old, entries=entries, terms=terms, title=title, edits=edits, is_salted=is_salted
        )

    next_days = {when: next_day(when) for when in days}
    return replace(stored, days=next_days, lexicons=lexicons, first_number=_first_number(seating))


def _changes(seating: Seating) -> Iterator[Change]:
    """A change for each stored puzzle that has lost its place."""
    for day, slot, old in seating.stored.entries():
        if (new := seating.seated.get((day, slot))) != old:
            before, after = Mention.of(old), Mention.of(new) if new else None
            if before != after:
                yield Change(
                    day, slot, before, after, seating.reasons[day, slot], seating.edition.code
                )


def _words_differ(old: Day, new: Day) -> bool:
    """Whether the day's title, a lexicon, or the word list of a grid that it keeps has changed."""
    was = {entry.puzzle.id: entry.puzzle for entry in old.entries.values()}
    pairs = ((was.get(e.puzzle.id, e.puzzle), e.puzzle) for e in new.entries.values())
    lexicons = old.terms.lexicons.items()
    return (
        old.title != new.title
        or any(new.terms.lexicons.get(n, name) != name for n, name in lexicons)
        or any(before != now and before.traceable != now.traceable for before, now in pairs)
    )


def _fill(seating: Seating, days: Sequence[date], asked: Asked) -> None:
    """Fill the seating. The order is that of precedence: each step works round those before."""
    keep_sound(seating)
    seat_pins(seating, min(asked.days, default=None))
    theming = Theming(seating, days)
    theming.seat_decided()
    keep_valid(seating)
    theming.fill_gaps()
    deal(seating, days)


def plan_of(books: Books, pool: Pool, asked: Asked, relatives: Sequence[Relative]) -> Plan:
    """Plan the next calendar. If a slot cannot be filled, plan again up to the day before it."""
    stored, empty_slot = books.calendar, None
    while True:
        stop = empty_slot.day if empty_slot else date.max
        days = [day for day in asked.days if day < stop or day in stored.days]
        seating = Seating(books, pool, relatives, asked.reissue, asked.redeal, untouched_from=stop)
        try:
            _fill(seating, days, asked)
            break
        except EmptySlot as error:
            if error.day in asked.reissue:
                raise
            empty_slot = error
    changes = tuple(_changes(seating))
    calendar = _next_calendar(seating, days, {change.date for change in changes})
    practice, shortage = stocked(seating, asked.practice)
    reworded = sum(_words_differ(old, calendar.days[when]) for when, old in stored.days.items())
    added = len(days) - len(stored.days)
    return Plan(seating, calendar, practice, changes, added, reworded, empty_slot, shortage)
