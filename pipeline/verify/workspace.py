"""What `verify` adds in a workspace: the packs against the calendar, the marks and the settings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from hashlib import sha256
from typing import Any

from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Entry, Exercise, Place, StoredDay
from pipeline.kinds import slots_by_weekday
from pipeline.kinds.base import PackedPuzzle, Pin, Slot
from pipeline.publish.schema import PackedDay
from pipeline.verify.packs import Audit
from pipeline.verify.proof import Proof, TodaysWords


class WorkspaceAudit:
    """Checks the packs against the workspace.

    A released day must meet the terms stored with it, and a later day today's words and settings.
    """

    def __init__(
        self,
        books: Books,
        audit: Audit,
        words: TodaysWords,
        calendar: Calendar,
        practice: Sequence[Exercise],
        pins: Mapping[Place, Pin],
    ) -> None:
        """The calendar, practice set and pins are those on record, or those about to be."""
        self.books, self.audit, self.words = books, audit, words
        self.week = slots_by_weekday(books.edition.rules)
        self.calendar, self.practice, self.pins = calendar, practice, pins
        self.used: dict[tuple[str, str], list[date]] = defaultdict(list)
        self.past_uses: dict[tuple[str, str], list[date]] = defaultdict(list)
        for past in books.imported:
            for use in past.uses():
                self.past_uses[use].append(past.day)
        self.imported = {past.subject for past in books.imported if len(past.words) > 1}

    def _rests(self, when: date, day: StoredDay) -> dict[str, tuple[int, int]]:
        """The day's rests, each as the most uses allowed and the span of days."""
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
        self, when: date, day: StoredDay, uses: Iterator[tuple[str, str]], entry: Entry
    ) -> Iterator[str]:
        rests = self._rests(when, day)
        for rule, word in uses:
            if rule not in entry.waived:
                earlier, (times, days) = self.used[rule, word], rests.get(rule, (1, 0))
                if len(earlier) >= times and (when - earlier[-times]).days < days:
                    yield f"{word} is also used on {earlier[-times]}, against {rule}"
                earlier.append(when)
                for past in () if self.books.is_released(when) else self.past_uses[rule, word]:
                    if abs((when - past).days) < days:
                        yield f"{word} was published on {past}, against {rule}"

    def _decision_faults(
        self, when: date, slot: str, puzzle: PackedPuzzle, proof: Proof[Any], entry: Entry
    ) -> Iterator[str]:
        pin, heads = self.pins.get((when, slot)), proof.headwords(puzzle)
        theme = self.books.theme_on(when) if self.books.is_themed((when, slot), entry) else None
        # A link that was dealt before there were secrets may bar words with no pin.
        if pin or self.calendar.days[when].is_salted or not entry.puzzle.link:
            yield from proof.pin_faults(puzzle, pin.wish.cells() if pin else {})
        if (entry.puzzle.kind, *sorted(heads)) in self.imported:
            yield "it was published before this calendar"
        if puzzle.id in self.books.vetoes:
            yield "it is vetoed"
        if pin and pin.wish.headwords != heads:
            yield "another puzzle is pinned there"
        elif puzzle.theme != (pin.theme if pin else ""):
            yield "its theme is not that of its pin"
        if set(entry.waived) - set(pin.waived if pin else theme.allowed if theme else ()):
            yield "it has a waiver that no pin or theme gives it"

    def _puzzle_faults(
        self, when: date, name: str, slot: Slot | None, puzzle: PackedPuzzle, proof: Proof[Any]
    ) -> Iterator[str]:
        day = self.calendar.days[when]
        entry = day.entries[name]
        if puzzle.id not in self.books.vetoes:  # A released one waits for its reissue.
            yield from self._rest_faults(when, day, proof.uses(puzzle), entry)
        for rule, fault in proof.misfits(puzzle, slot) if slot else ():
            if rule not in entry.waived:
                yield fault
        if not self.books.is_released(when):
            yield from self._decision_faults(when, name, puzzle, proof, entry)
            yield from proof.word_faults(puzzle, self.words, entry.waived)

    def _day_faults(self, when: date, packed: PackedDay, content: bytes) -> Iterator[str]:
        calendar = self.calendar
        if when not in calendar.days or calendar.pack(when) != content:
            yield "the pack differs from the calendar"
            return
        day, books = calendar.days[when], self.books
        slots = self.week[when.weekday()]
        if books.is_released(when):
            slots = dict(day.terms.slots)
        elif packed.title != books.title_on(when):
            yield "its title is not that of its pins or its theme"
        if slots and list(slots) != list(day.entries):
            yield f"its slots should be {', '.join(slots)}"
        for name, (kind, puzzle) in zip(day.entries, packed.puzzles(), strict=True):
            proof = self.audit.proofs[kind.name]
            for fault in self._puzzle_faults(when, name, slots.get(name), puzzle, proof):
                yield f"{name} {' → '.join(proof.headwords(puzzle))} ({puzzle.id}): {fault}"

    def _practice_faults(self) -> Iterator[str]:
        books, audit = self.books, self.audit
        if {p.id for _, p in audit.practice} != {puzzle.id for _, puzzle in self.practice}:
            yield "the pack differs from the set on record"
        dated = {entry.puzzle.subject for _, _, entry in self.calendar.entries()} | self.imported
        for kind, puzzle in audit.practice:
            faults = list(audit.proofs[kind.name].word_faults(puzzle, self.words, ["featured"]))
            if puzzle.id in books.vetoes:
                faults.append("it is vetoed")
            if audit.subject(kind, puzzle) in dated:
                faults.append("a day has its words")
            yield from (f"{audit.name(kind, puzzle)}: {fault}" for fault in faults)

    def _faults(self) -> Iterator[tuple[date | None, str]]:
        books, days, code = self.books, self.audit.days, self.books.edition.code
        first = self.calendar.first
        if first and first not in days and (days or first <= books.today):
            yield None, f"{code} {first}: the calendar starts here, but the packs do not"
        for file in (f"schema/{name}.schema.json" for name in self.audit.schema_names()):
            if file not in self.audit.files:
                yield None, f"{code}: {file} is missing"
        for word, clue in self.audit.clues.items():
            if not self.words.offensive.isdisjoint([word, *re.findall(r"\w+", clue.lower())]):
                yield None, f"{code}: the clue for {word} shows a hidden or blocked word"
        for when, version in books.versions.items():
            packed, content = days.get(when, (None, b""))
            is_other = sha256(content).hexdigest() != version.sha256
            if packed and packed.revision <= version.revision and is_other:
                yield when, f"{code} {when}: the pack differs from what was released"
        for when, (packed, content) in days.items():
            for fault in self._day_faults(when, packed, content):
                yield when, f"{code} {when}: {fault}"
        yield from ((None, f"{code} practice: {fault}") for fault in self._practice_faults())

    def check(self) -> None:
        """Run the checks, and add their faults to the audit."""
        for day, fault in self._faults():
            self.audit.add_fault(day, fault)
