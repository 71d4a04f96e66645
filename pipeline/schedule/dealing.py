"""Dealing: filling the empty places with candidates from the pool."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from operator import itemgetter

import polars as pl

from pipeline.calendar.days import Entry
from pipeline.calendar.history import PINNED, REDEALT
from pipeline.io.dates import YEAR
from pipeline.io.errors import PuzzleError
from pipeline.io.seeds import seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Slot, Subject
from pipeline.schedule.rests import RESERVED, Clash
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import ELSEWHERE, VETOED, ClashTest, Queue, flavour_of, supply_of

SEASON = 90  # Days.
SHUFFLE = YEAR  # The best links go first, but so many at a time are shuffled.
FEW_LINKS = 26  # The last so many, or the last tenth of a short list, come one a week.
SATURDAY = 5


class EmptySlot(PuzzleError):
    """No candidate is left for a slot on this day."""

    def __init__(self, text: str, day: date) -> None:
        super().__init__(text)
        self.day = day


class Unwanted:
    """Keeps a puzzle from being dealt for reasons other than the rests.

    It may be vetoed, or in a related edition's practice set. Its subject also stays a year away
    from where an editor turned it down, and from where a related edition has it.
    """

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.turned_down: dict[Subject, list[date]] = defaultdict(list)
        self.shared: dict[Subject, list[date]] = defaultdict(list)
        self.practised = {p.subject for other in seating.relatives for _, p in other.practice}
        for subject, day in seating.books.turned_down:
            self.turned_down[subject].append(day)
        for place, why in seating.reasons.items():
            old = seating.stored.entry(*place)
            if old and (why in (REDEALT, PINNED) or old.puzzle.id in seating.books.vetoes):
                self.turned_down[old.puzzle.subject].append(place[0])
        for other in seating.relatives:
            for day, _, entry in other.calendar.entries():
                self.shared[entry.puzzle.subject].append(day)

    def clash(self, day: date, puzzle: BasePuzzle) -> Clash | None:
        subject = puzzle.subject
        if puzzle.id in self.seating.books.vetoes:
            return Clash(VETOED)
        if subject in self.practised:
            return Clash(RESERVED)
        shared = (
            other for other in self.shared.get(subject, ()) if other != day or not puzzle.link
        )
        for other in (*self.turned_down.get(subject, ()), *shared):
            # Were it a year exactly, a calendar that was given up would tell what next year holds.
            away = YEAR + seed_of(self.seating.books.salt, subject) % SEASON
            if abs((other - day).days) <= away:
                return Clash(ELSEWHERE, until=other.toordinal() + away + 1)
        return None

    def obstacle(self, day: date, slot: Slot) -> ClashTest:
        """The test of all that could keep a puzzle from this place, rests included.

        The replacement for a vetoed or redealt puzzle may share no word with it.
        """
        seating, gone = self.seating, set()
        if (old := seating.stored.entry(day, slot.name)) and (
            old.puzzle.id in seating.books.vetoes or seating.reasons[day, slot.name] == REDEALT
        ):
            gone = set(old.puzzle.printed)

        def obstacle(puzzle: BasePuzzle) -> Clash | None:
            if gone and not gone.isdisjoint(puzzle.printed):
                return Clash(ELSEWHERE)
            # Most candidates must rest, so that is asked first.
            return seating.clash(day, puzzle, is_new=True) or self.clash(day, puzzle)

        return obstacle


class Links:
    """The links that fit these slots, queued in the order in which they are dealt."""

    def __init__(self, seating: Seating, slots: Iterable[Slot]) -> None:
        self.seating, pool, ranked = seating, seating.pool, []
        for slot in (slot for slot in dict.fromkeys(slots) if not KINDS[slot.kind].is_planted):
            for order, row in enumerate(pool.fitting(slot).filter("linked").rows(named=True)):
                luck = seed_of(seating.books.salt, row["id"])
                rank = row["link_rank"] // SHUFFLE, luck, order, slot.name
                ranked.append((rank, slot, pool.puzzle(slot.kind, row)))
        self.offers = [(slot, puzzle) for _, slot, puzzle in sorted(ranked, key=itemgetter(0))]
        self.turns: dict[Subject, list[int]] = defaultdict(list)
        for turn, (_, puzzle) in enumerate(self.offers):
            self.turns[puzzle.subject].append(turn)
        saved = {subject for theme in seating.books.yearly_themes for subject in theme.subjects}
        turns = (turn for subject in self.turns.keys() - saved for turn in self.turns[subject])
        self.queue = Queue(sorted(turns))
        # Counted over the whole week's slots, so that an edit sees as many left as a run does.
        kinds = {slot.kind for slot, _ in self.offers}
        rows = (pool.table(kind).filter("linked", pl.col("slots").list.len() > 0) for kind in kinds)
        ids = {id for table in rows for id in table["id"].to_list()}
        ids -= {puzzle.id for subject in saved for _, puzzle in self.offers_of(subject)}
        unused = ids.difference(seating.all_uses.puzzles, seating.books.vetoes)
        self.spare = len(unused) - min(FEW_LINKS, len(ids) // 10)

    def offers_of(self, subject: Subject) -> list[tuple[Slot, BasePuzzle]]:
        return [self.offers[turn] for turn in self.turns.get(subject, ())]

    def _shared(self, day: date) -> Iterable[int]:
        """The positions in `offers` of the links that related editions have on this day."""
        for _, calendar, _ in self.seating.relatives:
            for entry in calendar.days[day].entries.values() if day in calendar.days else ():
                yield from self.turns.get(entry.puzzle.subject, ())

    def take(
        self, day: date, empty: Sequence[Slot], obstacle_in: Callable[[Slot], ClashTest]
    ) -> tuple[Slot, BasePuzzle] | None:
        """The first link that one of the empty slots can take. Days must come in order."""
        obstacles = {slot: obstacle_in(slot) for slot in empty}

        def obstacle(turn: int) -> Clash | None:
            slot, puzzle = self.offers[turn]
            return obstacles[slot](puzzle) if slot in obstacles else Clash(ELSEWHERE)

        # Links are scarce, so related editions share one. On the same day it gives nothing away.
        turn = next((turn for turn in self._shared(day) if not obstacle(turn)), None)
        if turn is None and empty and (self.spare > 0 or day.weekday() == SATURDAY):
            turn = self.queue.take(day, obstacle)
        self.spare -= turn is not None
        return None if turn is None else self.offers[turn]


def _sole_flavour(seating: Seating, day: date, slot: Slot) -> int | None:
    """The flavour to avoid: the one that the day's other puzzles of this kind all have, if any."""
    others = [s.name for s in seating.slots_on(day).values() if s.kind == slot.kind and s != slot]
    entries = (seating.seated.get((day, name)) for name in others)
    flavours = {flavour_of(entry.puzzle) if entry else None for entry in entries}
    return flavours.pop() if len(others) > 1 and len(flavours) == 1 else None


def empty_slots(seating: Seating, day: date) -> list[Slot]:
    """The day's empty slots, hardest first, since those have the fewest candidates."""
    slots = () if day in seating.frozen else reversed(seating.slots_on(day).values())
    return [slot for slot in slots if (day, slot.name) not in seating.seated]


def _wanted(seating: Seating, days: Sequence[date]) -> Counter[Slot]:
    return Counter(slot for day in days for slot in empty_slots(seating, day))


def _deal_links(seating: Seating, days: Sequence[date], unwanted: Unwanted) -> None:
    days = [day for day in days if not seating.linked_slots(day)]
    links = Links(seating, _wanted(seating, days))
    for day in days if links.offers else ():
        if taken := links.take(day, empty_slots(seating, day), partial(unwanted.obstacle, day)):
            seating.seat((day, taken[0].name), Entry(taken[1]))


def deal(seating: Seating, days: Sequence[date]) -> None:
    """Fill the days' empty places, or raise `EmptySlot`.

    Links are dealt first, on all the days, or the other puzzles' rests would crowd them out.
    """
    if not (unfilled := [day for day in days if empty_slots(seating, day)]):
        return
    _deal_links(seating, unfilled, unwanted := Unwanted(seating))
    supplies = {
        slot: supply_of(seating, slot, seating.books.salt, count)
        for slot, count in _wanted(seating, unfilled).items()
    }
    for day in days:
        for slot in empty_slots(seating, day):
            supply, avoid = supplies[slot], _sole_flavour(seating, day, slot)
            if not (taken := supply.take(day, avoid, unwanted.obstacle(day, slot))):
                where = f"{slot.name} on {day} in {seating.edition.code}"
                raise EmptySlot(f"Cannot fill {where}: {supply.shortage()}", day)
            seating.seat((day, slot.name), Entry(taken))
        for slot, supply in supplies.items():
            if entry := seating.seated.get((day, slot.name)):
                supply.note(entry.puzzle)
