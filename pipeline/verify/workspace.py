"""What `verify` adds in a workspace: the packs against the calendar, the marks and the settings."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from typing import Any

import polars as pl

from pipeline.calendar.books import Books
from pipeline.calendar.days import Day, Entry
from pipeline.kinds import slots_of
from pipeline.kinds.base import PackedPuzzle, Slot
from pipeline.publish.export import day_bytes, schema_files
from pipeline.publish.schema import PackedDay
from pipeline.verify.packs import Audit
from pipeline.verify.proof import Proof, Words


def _words(table: pl.DataFrame) -> Words:
    return Words(
        dict(zip(table["word"].to_list(), table["tier"].to_list(), strict=True)),
        table.filter(pl.col("tier") != "blocked")["word"].to_list(),
        table.filter("offensive")["word"].to_list(),
    )


class WorkspaceAudit:
    """A released day is held to the terms on record for it, and a later one to today's."""

    def __init__(self, books: Books, audit: Audit, words: pl.DataFrame) -> None:
        self.books, self.audit, self.words = books, audit, _words(words)
        self.used: dict[tuple[str, str], list[date]] = defaultdict(list)

    def _rests(self, when: date, day: Day) -> dict[str, tuple[int, int]]:
        """For each rule: at most so many uses in any span of so many days."""
        if self.books.is_released(when):
            return dict(day.terms.rests)
        rests = self.books.edition.rules.rests
        pauses = {
            "endpoint-rest": rests.endpoint_days,
            "planted-rest": rests.planted_days,
            "passage-rest": rests.passage_days,
        }
        return {rule: (1, days + 1) for rule, days in pauses.items() if days} | {
            "middle-rest": (rests.middle_uses, rests.middle_days),
            "once-a-day": (1, int(rests.ladder_word_once_a_day)),
        }

    def _rest_faults(
        self, when: date, day: Day, uses: Iterator[tuple[str, str]], entry: Entry
    ) -> Iterator[str]:
        rests = self._rests(when, day)
        for rule, word in uses:
            if rule not in entry.waived:
                earlier, (times, days) = self.used[rule, word], rests.get(rule, (1, 0))
                if len(earlier) >= times and (when - earlier[-times]).days < days:
                    yield f"{word} is also used on {earlier[-times]}, against {rule}"
                earlier.append(when)

    def _decision_faults(
        self, when: date, slot: str, puzzle: PackedPuzzle, heads: tuple[str, ...], entry: Entry
    ) -> Iterator[str]:
        pin = self.books.pins.get((when, slot))
        if puzzle.id in self.books.vetoes:
            yield "it is vetoed"
        if pin and pin.wish.headwords != heads:
            yield "another puzzle is pinned there"
        elif puzzle.theme != (pin.theme if pin else ""):
            yield "its theme is not that of its pin"
        if set(entry.waived) - set(pin.waived if pin else ()):
            yield "it has a waiver that no pin gives it"

    def _puzzle_faults(
        self, when: date, name: str, slot: Slot | None, puzzle: PackedPuzzle, proof: Proof[Any]
    ) -> Iterator[str]:
        day = self.books.calendar.days[when]
        entry = day.entries[name]
        if puzzle.id not in self.books.vetoes:  # A released one waits for its reissue.
            yield from self._rest_faults(when, day, proof.uses(puzzle), entry)
        for rule, fault in proof.misfits(puzzle, slot) if slot else ():
            if rule not in entry.waived:
                yield fault
        if not self.books.is_released(when):
            yield from self._decision_faults(when, name, puzzle, proof.headwords(puzzle), entry)
            yield from proof.word_faults(puzzle, self.words, entry.waived)

    def _day_faults(self, when: date, packed: PackedDay, content: bytes) -> Iterator[str]:
        calendar = self.books.calendar
        if when not in calendar.days or day_bytes(calendar, when) != content:
            yield "the pack differs from the calendar"
            return
        day, slots = calendar.days[when], {s.name: s for s in slots_of(self.books.edition.rules)}
        if self.books.is_released(when):
            slots = dict(day.terms.slots)
        if slots and list(slots) != list(day.entries):
            yield f"its slots should be {', '.join(slots)}"
        for name, (kind, puzzle) in zip(day.entries, packed.puzzles(), strict=True):
            proof = self.audit.proofs[kind.name]
            for fault in self._puzzle_faults(when, name, slots.get(name), puzzle, proof):
                yield f"{name} {' → '.join(proof.headwords(puzzle))} ({puzzle.id}): {fault}"

    def faults(self) -> Iterator[str]:
        books, days, code = self.books, self.audit.days, self.books.edition.code
        first = books.calendar.first
        if first and first not in days and (days or first <= books.today):
            yield f"{code} {first}: the calendar starts here, but the packs do not"
        for file in schema_files():
            if not (self.audit.folder / file).exists():
                yield f"{code}: {file} is missing"
        for when, revision, recorded in sorted(books.releases):
            packed, content = days.get(when, (None, b""))
            if packed and packed.revision <= revision and sha256(content).hexdigest() != recorded:
                yield f"{code} {when}: the pack differs from what was released"
        for when, (packed, content) in days.items():
            yield from (f"{code} {when}: {f}" for f in self._day_faults(when, packed, content))
