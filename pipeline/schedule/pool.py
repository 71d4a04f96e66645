"""The planner's view of the tables: the candidates, and checks of puzzles from outside them."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.seeds import digest, seed_of
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Record, Slot
from pipeline.kinds.maker import Maker
from pipeline.kinds.rules import On, Rule, passes, rejections, rules_of
from pipeline.words.tiers import Word

DESIGN_NOTES = "plan", "seed", "easiest", "hardest", "rejection"  # Columns that only designs have.
ATTEMPTS = range(1), range(1, 12)  # The designs tried for a word: one, and if need be some more.


class Pool:
    def __init__(
        self,
        edition: EditionConfig,
        table: Callable[[str], pl.DataFrame],
        has_table: Callable[[str], bool],
        maker: Callable[[str], Maker],
        checked: dict[str, pl.DataFrame],
    ) -> None:
        """Give the scheduler the stages' tables, and a way to solve puzzles that those lack.

        `checked` has, by kind, the puzzles that earlier commands solved that way with the same
        words. It spares loading a maker, which takes a second.
        """
        self.edition, self.maker, self.checked = edition, maker, checked
        self.table, self._has_table = cache(table), has_table
        self.rules: Callable[[Slot, On], list[Rule]] = cache(
            lambda slot, on: rules_of(slot, edition, on)
        )

    @property
    def words(self) -> pl.DataFrame:
        return self.table("words")

    def puzzle(self, kind: str, row: Record) -> Puzzle:
        return KINDS[kind].puzzle.from_record(self.edition.code, row)

    def fitting(self, slot: Slot) -> pl.DataFrame:
        """The candidates that the slot could take, were it empty."""
        return self.table(slot.kind).filter(passes(self.rules(slot, On.SCORED)))

    def _among(self, table: pl.DataFrame, puzzles: Sequence[Puzzle]) -> dict[Puzzle, int]:
        """The row number of each of the puzzles that the table has, equal in every field."""
        ids = pl.Series([puzzle.id for puzzle in puzzles]).implode()
        rows = table.with_row_index("row").filter(pl.col("id").is_in(ids))
        return {self.puzzle(puzzles[0].kind, row): row["row"] for row in rows.iter_rows(named=True)}

    def vouches_for(self, slot: Slot, puzzles: Sequence[Puzzle]) -> set[Puzzle]:
        """The puzzles that need no `check`: the pool has them, and they pass the slot's rules."""
        if not self._has_table(slot.kind):
            return set()
        lasting = [rule for rule in self.rules(slot, On.SCORED) if rule.on & On.CHOSEN]
        return set(self._among(self.table(slot.kind).filter(passes(lasting)), puzzles))

    def _remember(self, kind: str, rows: pl.DataFrame) -> range:
        """Add the rows to `checked`, and return their numbers there."""
        earlier = self.checked.get(kind, rows.clear())
        self.checked[kind] = pl.concat([earlier, rows], how="diagonal_relaxed")
        return range(earlier.height, self.checked[kind].height)

    def _design(self, slot: Slot, plans: dict[str, Word]) -> pl.DataFrame:
        """For each plan, by its name, the first design that fits the slot, or else its first."""
        rounds = []
        for attempts in ATTEMPTS:
            tried = [(plan, word, n) for plan, word in plans.items() for n in attempts]
            rows = self.maker(slot.kind).planted(slot, [(w, seed_of(p, n)) for p, w, n in tried])
            broken = rejections([self.rules(slot, On.SCORED)], rows)
            rounds.append(rows.with_columns(broken, plan=pl.Series([p for p, _, _ in tried])))
            served = set(rounds[-1].filter(broken.is_null())["plan"])
            if not (plans := {plan: word for plan, word in plans.items() if plan not in served}):
                break
        best_first = pl.concat(rounds).sort(pl.col("rejection").is_not_null(), maintain_order=True)
        return best_first.unique("plan", keep="first", maintain_order=True)

    def planted(self, slot: Slot, words: Sequence[tuple[Word, str]]) -> list[Puzzle | str]:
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

    def check(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        """A row for each of these puzzles, all of one kind, as solved by today's words."""
        kind = puzzles[0].kind
        known = self._among(self.checked[kind], puzzles) if kind in self.checked else {}
        if new := [puzzle for puzzle in dict.fromkeys(puzzles) if puzzle not in known]:
            solved = self.maker(kind).recheck(new).with_columns(id=pl.Series([p.id for p in new]))
            known |= zip(new, self._remember(kind, solved), strict=True)
        return self.checked[kind][[known[puzzle] for puzzle in puzzles]]

    def unpooled(
        self, kind: str, puzzles: Sequence[Puzzle], imported: Sequence[Sequence[Word]]
    ) -> pl.DataFrame | None:
        """Rows for those of the puzzles, and of the imported ones, that the pool lacks."""
        if KINDS[kind].is_planted:
            return self.check(puzzles).drop(DESIGN_NOTES, strict=False) if puzzles else None
        pooled = set(self.table(kind)["id"].to_list())
        pooled.update(self.checked[kind]["id"].to_list() if kind in self.checked else ())
        if new := [puzzle for puzzle in puzzles if puzzle.id not in pooled]:
            self.check(new)
        parts = [self.maker(kind).imported(imported) if imported else None]
        if kind in self.checked:
            wanted = pl.Series([puzzle.id for puzzle in puzzles], dtype=pl.String).implode()
            parts.append(self.checked[kind].filter(pl.col("id").is_in(wanted)))
        if not (found := [part for part in parts if part is not None]):
            return None
        rows = pl.concat(found, how="diagonal_relaxed").unique(
            "id", keep="last", maintain_order=True
        )
        rows = rows.filter(~pl.col("id").is_in(self.table(kind)["id"].implode()))
        return rows.select(pl.selectors.by_name(self.table(kind).columns, require_all=False))
