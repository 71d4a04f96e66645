"""The planner's view of the tables: the candidates, and checks of puzzles from outside them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress, takewhile
from typing import NamedTuple, TypeVar

import polars as pl

from pipeline.io.seeds import digest, seed_of
from pipeline.kinds import KINDS, rules_of
from pipeline.kinds.base import BasePuzzle, Record, Slot
from pipeline.kinds.rules import On, Rule, passes, rejections, with_broken_rules
from pipeline.stages.cache import Made
from pipeline.stages.tables import Tables
from pipeline.words.families import among
from pipeline.words.tiers import Word

ID = pl.col("id")
DESIGN_NOTES = "plan", "rejection"  # Columns that only designs have.
ATTEMPTS = range(1), range(1, 4), range(4, 12)  # The designs tried for a word, round by round.


Key = TypeVar("Key")
Verdict = BasePuzzle | str  # The puzzle, updated for today's words, or why it must be replaced.


class Stored(NamedTuple):
    """A stored puzzle to check, with its slot and waivers."""

    slot: Slot
    puzzle: BasePuzzle
    waived: Collection[str] = ()
    is_met: bool = False  # Players may have seen it, so no rule of taste can remove it.


class Pool:
    """The stages' tables, and a way to solve the puzzles that those lack."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.edition, self.maker = tables, tables.edition, tables.maker
        self.table: Callable[[str], pl.DataFrame] = cache(lambda k: tables.table("score", k, k))
        self.rules: Callable[[Slot, On], list[Rule]] = cache(
            lambda slot, on: rules_of(slot, self.edition, on)
        )
        self.fitting: Callable[[Slot], pl.DataFrame] = cache(self._fitting)
        # By kind, what has been solved or designed with these words. That spares loading a maker.
        self.checked: dict[str, pl.DataFrame] = {}
        for kind in KINDS:
            if made := tables.cache.get(tables.code, f"checked-{kind}", tables.maker_key(kind)):
                with suppress(OSError):  # Another call may be replacing it.
                    self.checked[kind] = made["checked"]
        self._grown: set[str] = set()

    def keep_checked(self) -> None:
        """Cache what has been solved or designed, for later calls."""
        for kind in self._grown:
            key, made = self.tables.maker_key(kind), Made({"checked": self.checked[kind]})
            self.tables.cache.put(self.tables.code, f"checked-{kind}", key, made)
        self._grown.clear()

    def puzzle(self, kind: str, row: Record) -> BasePuzzle:
        return KINDS[kind].puzzle.from_record(self.edition.code, row)

    def puzzles(self, kind: str, rows: pl.DataFrame) -> Callable[[int], BasePuzzle]:
        """A function that gives the puzzle of a row, by its number. It builds each only once."""
        names = [name for name in KINDS[kind].puzzle.columns if name in rows.columns]
        read = rows[names].rechunk().row
        return cache(lambda at: self.puzzle(kind, dict(zip(names, read(at), strict=True))))

    def _fitting(self, slot: Slot) -> pl.DataFrame:
        """The candidates that the slot could take, were it empty."""
        return self.table(slot.kind).filter(passes(self.rules(slot, On.SCORED)))

    def _among(self, table: pl.DataFrame, puzzles: Sequence[BasePuzzle]) -> dict[BasePuzzle, int]:
        """The row number of each of the puzzles that the table has, equal in every field."""
        numbers = table.select(among(ID, [puzzle.id for puzzle in puzzles]).arg_true()).to_series()
        found = self.puzzles(puzzles[0].kind, table[numbers])
        return {found(at): number for at, number in enumerate(numbers)}

    def _sound(self, kind: str, stored: Collection[Stored]) -> set[tuple[Slot, BasePuzzle]]:
        """The puzzles that need no `check`: the pool has them, and they pass their slot's rules."""
        if not self.tables.has_pool(kind):
            return set()
        puzzles, sound = [each.puzzle for each in stored], set()
        known = self._among(self.table(kind), puzzles)
        rows, pooled = self.table(kind)[list(known.values())], list(known)
        for slot in {each.slot for each in stored}:
            lasting = [rule for rule in self.rules(slot, On.SCORED) if rule.on & On.CHOSEN]
            fits = rows.with_columns(fits=passes(lasting))["fits"].to_list()
            sound |= {(slot, puzzle) for puzzle in compress(pooled, fits)}
        return sound

    def _verdict(self, stored: Stored, row: Record, broken: list[Rule]) -> Verdict:
        binding = (rule for rule in broken if not (rule.is_taste and stored.is_met))
        if rule := next((rule for rule in binding if rule.name not in stored.waived), None):
            return f"{rule.complaint.format_map(row)} (rule {rule.name})"
        puzzle = self.puzzle(stored.slot.kind, row)
        return stored.puzzle if puzzle == stored.puzzle else puzzle  # The old one knows its id.

    def _judged(self, stored: Sequence[Stored]) -> Iterator[tuple[int, Verdict]]:
        """The verdicts on puzzles of one kind, each with its position."""
        rows, by_slot = self.check([each.puzzle for each in stored]), defaultdict(list)
        for at, each in enumerate(stored):
            by_slot[each.slot].append(at)
        for slot, its in by_slot.items():
            judged = with_broken_rules(self.rules(slot, On.CHOSEN), rows[its])
            for at, found in zip(its, judged, strict=True):
                yield at, self._verdict(stored[at], *found)

    def verdicts(self, stored: Mapping[Key, Stored]) -> dict[Key, Verdict]:
        """Check stored puzzles against today's words and settings, a kind's at a time."""
        verdicts: dict[Key, Verdict] = {key: each.puzzle for key, each in stored.items()}
        for kind in dict.fromkeys(each.slot.kind for each in stored.values()):
            its = {key: each for key, each in stored.items() if each.slot.kind == kind}
            sound = self._sound(kind, its.values())
            if keys := [key for key, each in its.items() if (each.slot, each.puzzle) not in sound]:
                judged = self._judged([its[key] for key in keys])
                verdicts |= {keys[at]: verdict for at, verdict in judged}
        return verdicts

    def _remember(self, kind: str, rows: pl.DataFrame) -> range:
        """Add the rows to `checked`, and return their numbers there."""
        earlier = self.checked.get(kind, rows.clear())
        self._grown.add(kind)
        self.checked[kind] = pl.concat([earlier, rows], how="diagonal_relaxed")
        return range(earlier.height, self.checked[kind].height)

    def _design(self, slot: Slot, plans: dict[str, Word]) -> pl.DataFrame:
        """For each plan, by its name, the first design that fits the slot, or else its first."""
        rounds, rules = [], self.rules(slot, On.SCORED)
        # A maker tries hard to be fair, so only a design that misses on taste is worth another.
        tastes = [rule.name for rule in rules if rule.is_taste]
        is_settled = ~pl.col("rejection").is_in(tastes).fill_null(False)
        for attempts in ATTEMPTS:
            tried = [(plan, word, n) for plan, word in plans.items() for n in attempts]
            rows = self.maker(slot.kind).planted(slot, [(w, seed_of(p, n)) for p, w, n in tried])
            broken = rejections([rules], rows)
            rounds.append(rows.with_columns(broken, plan=pl.Series([p for p, _, _ in tried])))
            settled = set(rounds[-1].filter(is_settled)["plan"])
            if not (plans := {plan: word for plan, word in plans.items() if plan not in settled}):
                break
        best_first = pl.concat(rounds).sort(pl.col("rejection").is_not_null(), maintain_order=True)
        return best_first.unique("plan", keep="first", maintain_order=True)

    def planted(self, slot: Slot, words: Sequence[tuple[Word, str]]) -> list[BasePuzzle | str]:
        """For each word and salt, a puzzle for the slot, or the rule that no design could keep.

        If the first is at hand, the list ends where those at hand do, so that no maker is loaded.
        """
        bands = slot.par, slot.difficulty
        plans = {digest(bands, word, salt)[:16]: word for word, salt in words}
        table = self.checked.get(slot.kind, pl.DataFrame())
        names = table.get_column("plan", default=pl.Series())
        rows = {plan: row for row, plan in enumerate(names)}
        if next(iter(plans)) not in rows:
            made = self._design(slot, {p: word for p, word in plans.items() if p not in rows})
            rows |= zip(made["plan"], self._remember(slot.kind, made), strict=True)
        found = self.checked[slot.kind][[rows[p] for p in takewhile(rows.__contains__, plans)]]
        return [row["rejection"] or self.puzzle(slot.kind, row) for row in found.rows(named=True)]

    def check(self, puzzles: Sequence[BasePuzzle]) -> pl.DataFrame:
        """A row for each of these puzzles, all of one kind, as solved by today's words."""
        kind = puzzles[0].kind
        known = self._among(self.checked[kind], puzzles) if kind in self.checked else {}
        if new := [puzzle for puzzle in dict.fromkeys(puzzles) if puzzle not in known]:
            solved = self.maker(kind).recheck(new).with_columns(id=pl.Series([p.id for p in new]))
            known |= zip(new, self._remember(kind, solved), strict=True)
        return self.checked[kind][[known[puzzle] for puzzle in puzzles]]

    def unpooled(
        self, kind: str, puzzles: Sequence[BasePuzzle], imported: Sequence[Sequence[Word]]
    ) -> pl.DataFrame | None:
        """Rows for those of the puzzles, and of the imported ones, that the pool lacks."""
        pooled = self.table(kind) if self.tables.has_pool(kind) else None
        # By id, since today's words may never again solve a released grid as it is stored.
        tables = (each for each in (pooled, self.checked.get(kind)) if each is not None)
        ids = [puzzle.id for puzzle in puzzles]
        known = {
            id for table in tables for id in table[["id"]].filter(among(ID, ids))["id"].to_list()
        }
        if new := [puzzle for puzzle in puzzles if puzzle.id not in known]:
            self.check(new)
        parts = [self.maker(kind).imported(imported) if imported and pooled is not None else None]
        if kind in self.checked and puzzles:
            parts.append(self.checked[kind].filter(among(ID, ids)))
        if not (found := [part for part in parts if part is not None]):
            # Even an empty table keeps the views from being made again, once it has a row.
            return None if pooled is None else pooled.clear()
        rows = pl.concat(found, how="diagonal_relaxed")
        rows = rows.unique("id", keep="last", maintain_order=True)
        if pooled is None:
            return rows.drop(DESIGN_NOTES, strict=False)
        columns = pl.selectors.by_name(pooled.columns, require_all=False)
        return rows.filter(~among(ID, pooled["id"])).select(columns)
