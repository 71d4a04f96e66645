"""The planner's view of the tables: the candidates, and checks of puzzles from outside them."""

from collections.abc import Callable, Sequence
from functools import cache

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.kinds import KINDS
from pipeline.kinds.base import Puzzle, Record, Slot
from pipeline.kinds.maker import Maker
from pipeline.kinds.rules import On, Rule, passes, rules_of
from pipeline.words.tiers import Word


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

    def check(self, puzzles: Sequence[Puzzle]) -> pl.DataFrame:
        """A row for each of these puzzles, all of one kind, as solved by today's words."""
        kind = puzzles[0].kind
        known = self._among(self.checked[kind], puzzles) if kind in self.checked else {}
        if new := [puzzle for puzzle in dict.fromkeys(puzzles) if puzzle not in known]:
            solved = self.maker(kind).recheck(new).with_columns(id=pl.Series([p.id for p in new]))
            earlier = self.checked.get(kind, solved.clear())
            known |= {puzzle: earlier.height + row for row, puzzle in enumerate(new)}
            self.checked[kind] = pl.concat([earlier, solved], how="diagonal_relaxed")
        return self.checked[kind][[known[puzzle] for puzzle in puzzles]]

    def unpooled(
        self, kind: str, puzzles: Sequence[Puzzle], imported: Sequence[Sequence[Word]]
    ) -> pl.DataFrame | None:
        """Rows for those of the puzzles, and of the imported ones, that the pool lacks."""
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
