"""Puzzles that an editor could choose for a place, and what each would displace."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import filterfalse, islice
from typing import NamedTuple

import polars as pl

from pipeline.calendar.days import Place
from pipeline.kinds import KINDS
from pipeline.kinds.base import BasePuzzle, Slot, Subject, Use
from pipeline.kinds.rules import On, Rule, passes
from pipeline.schedule.seating import Seating
from pipeline.schedule.supply import ClashTest, Plantings, Supply, luck_of, turn_of
from pipeline.words.tiers import Word

NO_LINK = 10**9  # In place of a link's rank.
LOOKED_AT = 1500  # Options tried for one place. Later ones are no better, and only cost time.


class Option(NamedTuple):
    """A puzzle that could fill a slot, and the places whose puzzles it would push out."""

    merit: tuple[int, ...]  # The lowest is best.
    slot: Slot
    puzzle: BasePuzzle
    displaces: tuple[Place, ...] = ()


def _ranked(seating: Seating, slot: Slot, table: pl.DataFrame, salt: object) -> Iterator[Option]:
    """The table's rows as options, best first.

    Those with more of the requested words lead, then links, then those that a run would deal first.
    """
    merits = (
        -pl.col("named").cast(pl.Int64),
        pl.col("listed"),
        pl.col("link_rank").fill_null(NO_LINK) if "link_rank" in table.columns else pl.lit(NO_LINK),
        ~passes(seating.pool.rules(slot, On.SCORED)),
        turn_of(table, seating.books.salt, salt),
        luck_of(seating.books.salt, salt),
    )
    merit = pl.concat_list(each.cast(pl.Int64) for each in merits)
    ordered = table.with_columns(merit=merit).sort("merit", maintain_order=True)
    ordered = ordered.unique("id", keep="first", maintain_order=True)
    for row in ordered.iter_rows(named=True, buffer_size=32):  # Few are read, so few are converted.
        yield Option(tuple(row["merit"]), slot, seating.pool.puzzle(slot.kind, row))


def next_in_line(
    seating: Seating, slot: Slot, linked: bool | None, salt: object, wanted: int
) -> Iterator[Option]:
    """The candidates that fit the slot, best first. `linked` keeps or drops the links."""
    if KINDS[slot.kind].is_planted:
        puzzles = () if linked else Plantings(seating, slot, seating.books.salt, wanted).coming()
        return (Option((0, 0, NO_LINK, turn), slot, each) for turn, each in enumerate(puzzles))
    pool = seating.pool.fitting(slot).with_columns(named=0, listed=0)
    return _ranked(seating, slot, pool if linked is None else pool.filter(linked=linked), salt)


Made = dict[str, pl.DataFrame]  # By kind.


def made_around(
    seating: Seating, words: Sequence[Word], slots: Iterable[Slot], is_thorough: bool = True
) -> Made:
    """New candidates for the slots, each with one of the words as a headword."""
    by_kind: dict[str, list[Slot]] = defaultdict(list)
    for slot in dict.fromkeys(slots):
        by_kind[slot.kind].append(slot)
    made = {
        kind: seating.pool.maker(kind).around(words, its, seating.books.salt, is_thorough)
        for kind, its in by_kind.items()
    }
    return {kind: table for kind, table in made.items() if table is not None}


class Named:
    """The candidates from `made_around` that have one of these words as a headword.

    The column `named` counts such headwords, and `listed` sums their positions among the words.
    """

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


class Listed(Supply):
    """Deals the named candidates that fit a slot, best first."""

    def __init__(self, named: Named, slot: Slot, salt: str) -> None:
        super().__init__(named.seating.pool, slot, salt)
        self.puzzles = (option.puzzle for option in named.options(slot, salt))

    def take(self, day: date, avoid: int | None, obstacle: ClashTest) -> BasePuzzle | None:
        return next(filterfalse(obstacle, self.puzzles), None)


class Displacer:
    """Works out what pinning a puzzle would displace, without planning the calendar again."""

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
        """Index the puzzle that is seated in this place, if there is one."""
        if entry := self.seating.seated.get(place):
            self.places[entry.puzzle.id] = place
            for use in entry.puzzle.uses():
                self.users[use].append(place)

    def is_free(self, puzzle: BasePuzzle) -> bool:
        """Whether the puzzle is neither vetoed nor reserved."""
        return not (
            puzzle.id in self.seating.books.vetoes or puzzle.subject in self.seating.reserved
        )

    def _near(self, place: Place, puzzle: BasePuzzle) -> set[Place]:
        """The other places that hold this puzzle, or use one of its words within the rest."""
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
        self, place: Place, puzzle: BasePuzzle, waived: Collection[str] = ()
    ) -> tuple[Place, ...] | None:
        """The places whose puzzles would have to go; None if the clash is with one that cannot."""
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
    """Up to `limit` options, those that displace fewest first.

    A subject gets no more options once it has `each_subject` that displace nothing.
    """
    found: dict[BasePuzzle, Option] = {}
    harmless: Counter[Subject] = Counter()
    for option in options:
        puzzle = option.puzzle  # It may fit several slots, and is listed once.
        if harmless[puzzle.subject] < each_subject and puzzle not in found:
            found[puzzle] = option
            harmless[puzzle.subject] += not option.displaces
        if harmless.total() == limit:
            break
    return sorted(found.values(), key=lambda option: len(option.displaces))[:limit]
