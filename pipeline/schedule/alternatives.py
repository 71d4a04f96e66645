"""Puzzles that an editor could choose for a place, and what each would displace."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import filterfalse, islice
from typing import NamedTuple

import polars as pl

from pipeline.calendar.days import Place
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Slot, Subject, Use
from pipeline.kinds.rules import On, Rule, passes
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import luck_of, turn_of
from pipeline.words.tiers import Word

LOOKED_AT = 1500  # For one place. Those further down are no better, and only cost time.


class Option(NamedTuple):
    merit: tuple[int, ...]  # The lowest is best.
    slot: Slot
    puzzle: Puzzle
    displaces: tuple[Place, ...] = ()


def _ranked(seating: Seating, slot: Slot, table: pl.DataFrame, salt: object) -> Iterator[Option]:
    """By the asked words that it has, then links, then what a run would deal first."""
    merits = (
        -pl.col("named").cast(pl.Int64),
        pl.col("listed"),
        pl.col("link_rank").fill_null(10**9) if "link_rank" in table.columns else pl.lit(10**9),
        ~passes(seating.pool.rules(slot, On.SCORED)),
        turn_of(table, salt),
        luck_of(salt),
    )
    merit = pl.concat_list(each.cast(pl.Int64) for each in merits)
    ordered = table.with_columns(merit=merit).sort("merit", maintain_order=True)
    for row in ordered.unique("id", keep="first", maintain_order=True).iter_rows(named=True):
        yield Option(tuple(row["merit"]), slot, seating.pool.puzzle(slot.kind, row))


def from_pool(seating: Seating, slot: Slot, linked: bool | None, salt: object) -> Iterator[Option]:
    """The sampled candidates that fit the slot: the linked ones, the plain ones, or all."""
    pool = seating.pool.fitting(slot).with_columns(named=0, listed=0)
    wanted = pool if linked is None else pool.filter(linked=linked)
    return _ranked(seating, slot, wanted, salt)


Made = dict[str, pl.DataFrame]  # By kind.


def made_around(
    seating: Seating, words: Sequence[Word], slots: Iterable[Slot], is_thorough: bool = True
) -> Made:
    """New candidates for the slots, each with one of the words as a headword."""
    by_kind: dict[str, list[Slot]] = defaultdict(list)
    for slot in dict.fromkeys(slots):
        by_kind[slot.kind].append(slot)
    made = {k: seating.pool.maker(k).around(words, its, is_thorough) for k, its in by_kind.items()}
    return {kind: table for kind, table in made.items() if table is not None}


class Named:
    """Those of the new candidates that have one of the words as a headword."""

    def __init__(
        self, seating: Seating, made: Made, words: Sequence[Word], waived: Collection[str]
    ) -> None:
        self.seating, self.waived, self.tables = seating, waived, {}
        for kind, table in made.items():
            heads = pl.col(KINDS[kind].wish.named_by)
            places = heads.replace_strict(
                list(words), range(len(words)), default=0, return_dtype=pl.Int64
            )
            self.tables[kind] = table.with_columns(
                named=pl.sum_horizontal(heads.is_in(list(words))), listed=pl.sum_horizontal(places)
            ).filter(pl.col("named") > 0)

    def rules(self, slot: Slot) -> list[Rule]:
        rules = self.seating.pool.rules(slot, On.CHOSEN)
        return [rule for rule in rules if not (rule.waivable and rule.name in self.waived)]

    def options(self, slot: Slot, salt: object) -> Iterator[Option]:
        if (table := self.tables.get(slot.kind)) is None:
            return iter(())
        return _ranked(self.seating, slot, table.filter(passes(self.rules(slot))), salt)


class Room:
    """What a pin would do to a full seating, worked out from its neighbours alone."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.places: dict[str, Place] = {}
        self.users: dict[Use, list[Place]] = defaultdict(list)
        self.past: dict[Use, list[date]] = defaultdict(list)
        for place in seating.seated:
            self.note(place)
        for past in seating.books.imported:
            for use in past.uses():
                self.past[use].append(past.day)

    def note(self, place: Place) -> None:
        """Take account of the puzzle that is seated there, if one is."""
        if entry := self.seating.seated.get(place):
            self.places[entry.puzzle.id] = place
            for use in entry.puzzle.uses():
                self.users[use].append(place)

    def is_free(self, puzzle: Puzzle) -> bool:
        return not (
            puzzle.id in self.seating.books.vetoes or puzzle.subject in self.seating.reserved
        )

    def _near(self, place: Place, puzzle: Puzzle) -> set[Place]:
        rests = self.seating.rests
        near = {
            other
            for use in puzzle.uses()
            if use[0] in rests
            for other in self.users.get(use, ())
            if abs((other[0] - place[0]).days) < rests[use[0]].days
        }
        return near.union([self.places.get(puzzle.id, place)]) - {place}

    def displaced(
        self, place: Place, puzzle: Puzzle, waived: Collection[str] = ()
    ) -> tuple[Place, ...] | None:
        """The other puzzles that would give way; None where a released or pinned one would not."""
        seating, near = self.seating, sorted(self._near(place, puzzle))
        ledger = seating.fixed_uses(near)
        for use in puzzle.uses():
            for day in self.past.get(use, ()):
                ledger.book_uses(day, [use])
        if any(c.rule not in waived for c in ledger.clashes(place[0], puzzle, seating.rests)):
            return None
        ledger.book(place[0], puzzle)
        going = []
        for other in filterfalse(seating.is_fixed, near):
            if any(ledger.clashes(other[0], seating.seated[other].puzzle, seating.rests)):
                going.append(other)
            else:
                ledger.book(other[0], seating.seated[other].puzzle)
        return tuple(going)

    def possible(
        self, day: date | None, options: Iterable[Option], waived: Collection[str] = ()
    ) -> Iterator[Option]:
        """The options that could be pinned on the day. With no day, those that are unused."""
        free = (option for option in options if self.is_free(option.puzzle))
        for option in islice(free, LOOKED_AT):
            stands = self.places.get(option.puzzle.id)
            if day is None:
                yield from () if stands else [option]
            elif stands != (place := (day, option.slot.name)):
                going = self.displaced(place, option.puzzle, waived)
                yield from () if going is None else [option._replace(displaces=going)]


def best(options: Iterable[Option], limit: int, each_subject: int = 1) -> list[Option]:
    """The first that displace nothing, and after those the ones that displace least."""
    found: dict[Puzzle, Option] = {}
    harmless: Counter[Subject] = Counter()
    for option in options:
        puzzle = option.puzzle  # It may fit several slots, and is listed once.
        if harmless[puzzle.subject] < each_subject and puzzle not in found:
            found[puzzle] = option
            harmless[puzzle.subject] += not option.displaces
        if harmless.total() == limit:
            break
    return sorted(found.values(), key=lambda option: len(option.displaces))[:limit]
