"""The plan: the next calendar, and how it differs from the stored one.

Every command that changes the calendar, or says what it would change, gets its answer here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from pathlib import Path

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Entry, Exercise, StoredDay, Terms
from pipeline.calendar.decisions import decision_files, own_forms
from pipeline.calendar.files import CALENDAR, entry_record, practice_journal, practice_record
from pipeline.calendar.history import Before, Change, Mention
from pipeline.io.dates import DAY, dates
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import file_stamp
from pipeline.io.sheets import Sheet
from pipeline.schedule.dealing import EmptySlot, deal
from pipeline.schedule.pool import Pool
from pipeline.schedule.practice import stocked
from pipeline.schedule.seating import Placing, Relative, Seating
from pipeline.schedule.standing import IS_VETOED, keep_sound, keep_valid, seat_pins
from pipeline.schedule.themes import Theming
from pipeline.stages.tables import FILTER, Tables
from pipeline.words.tiers import Lexicon

PUT_BACK = "put back"
MAX_DAYS = 7400  # Twenty years.


class Horizon(Enum):
    """When a command may move the last exported day."""

    KEEP = auto()  # Never, as for an edit.
    FOLLOW_SETTING = auto()  # Only if publish_ahead_days has changed since the last export.
    ADVANCE = auto()  # With the clock, as for a run.
    PUBLISH = auto()  # With the clock, whatever a run has exported.


@dataclass(frozen=True)
class Request:
    """What a command asks for. The defaults only apply the waiting decisions."""

    start: date | None = None
    days: int = 0  # How many days from the start must be filled.
    through: date | None = None  # The last day to export, whatever the settings say.
    horizon: Horizon = Horizon.KEEP
    releases: bool = False  # Whether to release the exported days through the day after tomorrow.
    reissue: tuple[date, ...] = ()
    redeal: tuple[date, ...] = ()
    practice: int | None = None  # How many exercises to have, if not as many as now.
    restore: Before = Before()  # Puzzles to put back.

    def first_day(self, books: Books) -> date:
        return self.start or max(books.clock, books.calendar.first or date.min)

    def all_days(self, books: Books) -> list[date]:
        """Every day of the calendar as it will be. There are none before the first run."""
        calendar, start = books.calendar, self.first_day(books)
        if calendar.first and start < calendar.first:
            raise InputError(
                f"{start} is before the first date of the {books.code} calendar, {calendar.first}. "
                "Days are numbered from that date, so start on it or later, or give the calendar "
                f"up with `puzzles restart --lang {books.code}`."
            )
        ends = [calendar.last, *self.reissue, start + (self.days - 1) * DAY if self.days else None]
        if not (last := max(filter(None, ends), default=None)):
            return []
        if (last - (calendar.last + DAY if calendar.last else start)).days >= MAX_DAYS:
            raise InputError(f"That is over the limit of {MAX_DAYS:,} new days in one run.")
        return list(dates(calendar.first or start, last))


@dataclass(frozen=True)
class Plan:
    """The next calendar and practice set, and how they differ from the stored ones.

    The calendar is valid even if there are `troubles`. The caller decides whether those stop it.
    """

    books: Books
    request: Request
    seating: Seating
    calendar: Calendar
    practice: list[Exercise]
    changes: tuple[Change, ...] = ()
    added: int = 0  # New days.
    reworded: int = 0  # Days whose lexicons, grid word lists or title changed.
    revisions: Mapping[date, int] = field(default_factory=dict)  # Of the reissued days that differ.
    empty_slot: EmptySlot | None = None  # One that cannot be filled. No day from it on changes.
    short_practice: PuzzleError | None = None

    @property
    def tables(self) -> Tables:
        return self.seating.pool.tables

    @property
    def is_news(self) -> bool:
        """Whether the plan changes a day or the practice set."""
        is_other_set = self.practice != self.books.practice
        return bool(self.changes or self.added or self.reworded or self.revisions or is_other_set)

    @property
    def troubles(self) -> list[PuzzleError]:
        shortages = filter(None, [self.empty_slot, self.short_practice])
        return [*self.seating.refused.values(), *shortages]

    @property
    def is_settled(self) -> bool:
        """Whether, once it is saved, it need not be made again while its `key` stays the same."""
        return not (self.troubles or self.books.edition.remarks.faults)

    def key(self, decisions: Iterable[object] = ()) -> str:
        """A hash of all that planning reads, as it is now. Releasing days changes none of it.

        Any `decisions` stand for the sheets that hold them.
        """
        books, records = self.books, [*(decisions or decision_files(self.books.edition))]
        for each in (books, *(other.books for other in self.seating.relatives)):
            records += [each.folder / CALENDAR, practice_journal(each.folder).path]
        settings = books.edition.rules, books.edition.language.first_number, books.salt
        mended = self.calendar.overruled, self.calendar.last  # By the record of releases.
        return self.tables.hash_of(
            [FILTER, *self.tables.steps("score"), *settings, *mended, *records]
        )

    def inputs(self) -> Sequence[object]:
        """All that decides where puzzles are seated. The reasons given for edits do not."""
        books, edition, forms = self.books, self.books.edition, own_forms()

        def decided(path: Path) -> object:
            if path not in edition.draft.decided:
                return path
            sheet = Sheet(path, forms[path.name], edition.draft)
            return file_stamp(path), [sorted(sheet.decision(cells)) for cells in sheet.cells]

        key = self.key([decided(path) for path in decision_files(edition)])
        others = [(each.calendar.days, each.practice) for each in self.seating.relatives]
        return (
            key,
            self.request,
            books.clock,
            books.released,
            books.calendar.days,
            books.history,
            books.log.lines,
            others,
        )

    def before(self) -> Before | None:
        """What it takes to put back the puzzles that it replaces; None if that cannot be done."""
        if self.added or self.revisions:
            return None
        days = []
        for when, old in self.books.calendar.days.items():
            new = self.calendar.days[when]
            gone = [
                entry_record(slot, entry)
                for slot, entry in old.entries.items()
                if (now := new.entries.get(slot)) != entry and _differ(entry, now)
            ]
            if gone or (old.title, old.is_salted) != (new.title, new.is_salted):
                about = {"day": str(when), "title": old.title, "salted": old.is_salted}
                days.append(about | {"puzzles": gone})
        practice = self.books.practice
        return Before(tuple(days), practice_record(practice) if practice != self.practice else None)


def _differ(old: Entry, new: Entry | None) -> bool:
    """Whether the entries differ in more than a grid's word list, which follows the words."""
    return not new or Mention.of(old) != Mention.of(new) or replace(new, puzzle=old.puzzle) != old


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


def _next_calendar(
    stored: Calendar, seating: Seating, days: Sequence[date], changed: set[date]
) -> Calendar:
    words = seating.pool.tables.words
    lengths = {n for entry in seating.seated.values() for n in entry.puzzle.lexicon_lengths}
    current = {length: Lexicon.of(words, length) for length in sorted(lengths)}
    names = {length: lexicon.name for length, lexicon in current.items()}
    lexicons = stored.lexicons | {lexicon.name: lexicon for lexicon in current.values()}

    def next_day(when: date) -> StoredDay:
        old = stored.days.get(when)
        if old and when in seating.frozen:
            return old
        slots = seating.slots_on(when)
        entries = {
            name: seating.seated[when, name] for name in slots if (when, name) in seating.seated
        }
        title = seating.books.title_on(when, when in seating.redealt)
        terms = Terms(names, seating.rests, slots)
        if not old:
            return StoredDay(entries, terms, title=title, era=seating.books.log.era)
        if when in seating.reissued:
            terms = replace(old.terms, lexicons=names)
        edits = old.edits + (when in changed or title != old.title)
        is_salted = seating.stored.days[when].is_salted or when in seating.redealt
        now = [*entries.items()], terms, edits, is_salted
        if now == ([*old.entries.items()], old.terms, old.edits, old.is_salted):
            return old
        return replace(
            old, entries=entries, terms=terms, title=title, edits=edits, is_salted=is_salted
        )

    next_days = {when: next_day(when) for when in days}
    return replace(stored, days=next_days, lexicons=lexicons, first_number=_first_number(seating))


def _changes(stored: Calendar, seating: Seating) -> Iterator[Change]:
    """A change for each stored puzzle that has lost its place."""
    for day, slot, old in stored.entries():
        if (new := seating.seated.get((day, slot))) != old:
            before, after = Mention.of(old), Mention.of(new) if new else None
            if before != after:
                is_back = (
                    new == seating.stored.entry(day, slot) or (day, slot) not in seating.reasons
                )
                why = PUT_BACK if is_back else seating.reasons[day, slot]
                if why == IS_VETOED and (reason := seating.books.vetoes[old.puzzle.id]):
                    why = f"{why}: {reason}"
                yield Change(day, slot, before, after, why, seating.edition.code)


def _words_differ(old: StoredDay, new: StoredDay) -> bool:
    """Whether the day's title, a lexicon, or the word list of a grid that it keeps has changed."""
    was = {entry.puzzle.id: entry.puzzle for entry in old.entries.values()}
    pairs = ((was.get(e.puzzle.id, e.puzzle), e.puzzle) for e in new.entries.values())
    lexicons = old.terms.lexicons.items()
    return (
        old.title != new.title
        or any(new.terms.lexicons.get(n, name) != name for n, name in lexicons)
        or any(before != now and before.traceable != now.traceable for before, now in pairs)
    )


def _fill(seating: Seating, days: Sequence[date], first: date | None) -> None:
    """Fill the seating. The order is that of precedence: each step works round those before."""
    keep_sound(seating)
    seat_pins(seating, first)
    theming = Theming(seating, days)
    theming.seat_decided()
    keep_valid(seating)
    theming.fill_gaps()
    deal(seating, days)


def standing(books: Books, pool: Pool, request: Request, relatives: Sequence[Relative]) -> Plan:
    """The plan that leaves all as it is stored, unchecked."""
    seating = Seating(books, pool, relatives, (), ())
    return Plan(books, request, seating, books.calendar, books.practice)


def plan_of(
    books: Books,
    pool: Pool,
    request: Request,
    relatives: Sequence[Relative],
    known: Placing | None = None,
) -> Plan:
    """Plan the next calendar. If a slot cannot be filled, plan again up to the day before it.

    `known` is how a plan with the same `inputs` came out, if there has been one.
    """
    stored, asked, empty_slot = books.calendar, request.all_days(books), None
    start = books.restored(request.restore)
    while True:
        stop = empty_slot.day if empty_slot else date.max
        days = [day for day in asked if day < stop or day in stored.days]
        seating = Seating(start, pool, relatives, request.reissue, request.redeal, stop)
        try:
            if known:
                seating.copy_from(known)
            else:
                _fill(seating, days, min(asked, default=None))
            break
        except EmptySlot as error:
            if error.day in request.reissue:
                raise
            empty_slot = error
    changes = tuple(_changes(stored, seating))
    calendar = _next_calendar(stored, seating, days, {change.date for change in changes})
    count = len(start.practice) if request.practice is None else request.practice
    practice, shortage = stocked(seating, count)
    pool.keep_checked()
    reworded = sum(_words_differ(old, calendar.days[when]) for when, old in stored.days.items())
    calendar = books.revised(calendar, request.reissue)
    revisions = {
        when: calendar.days[when].revision
        for when in request.reissue
        if when not in stored.days or stored.days[when].revision != calendar.days[when].revision
    }
    effects = changes, len(days) - len(stored.days), reworded, revisions
    return Plan(books, request, seating, calendar, practice, *effects, empty_slot, shortage)
