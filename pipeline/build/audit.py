"""What `verify` adds in a workspace: the packs against the calendar, the marks and the rules."""

from collections.abc import Iterator, Mapping
from datetime import date

from pipeline.build.lookup import Lookup
from pipeline.errors import InputError
from pipeline.kinds import slots_of
from pipeline.ladders.plain import differing_letters
from pipeline.packs.export import packed_day
from pipeline.puzzle import Slot
from pipeline.schedule.calendar import Day, Entry
from pipeline.schedule.calendar_file import load_calendar
from pipeline.schedule.dates import last_released
from pipeline.schedule.decisions import read_decisions
from pipeline.schedule.rests import rests_of
from pipeline.words.lexicon import Lexicon, compact_json
from pipeline.words.tiers import FAMILIAR_TIERS, Tier
from pipeline.workspace import Edition


class _Today:
    """Today's words and rules, to which every day that is not yet released is held."""

    def __init__(self, edition: Edition) -> None:
        self.words = words = Lookup(edition).words
        self.tiers = dict(words.filter(words["tier"].is_in(FAMILIAR_TIERS))["word", "tier"].rows())
        self.accepted = words.filter(words["tier"] != Tier.BLOCKED)["word"].to_list()
        self.offensive = words.filter("offensive")["word"].to_list()
        self.slots = {slot.name: slot for slot in slots_of(edition.rules)}
        self.rests = rests_of(edition.rules.rests)
        self.decisions = read_decisions(edition)
        self.lexicons: dict[int, str] = {}

    def _entry_faults(self, slot: Slot, entry: Entry) -> Iterator[str]:
        puzzle = entry.puzzle
        if puzzle.id in self.decisions.vetoes:
            yield "it is vetoed"
        for word in puzzle.solution:
            if word not in self.tiers:
                yield f"{word} is not familiar"
            elif word in puzzle.headwords and "featured" not in (self.tiers[word], *entry.waived):
                yield f"{word} is not featured"
        for word in sorted(puzzle.shows(self.offensive)):
            yield f"it shows {word}, which is hidden or blocked"
        # A puzzle without a lexicon carries its own word list.
        if not puzzle.lexicon_lengths and (
            odd := puzzle.shows(self.accepted) ^ set(puzzle.traceable)
        ):
            yield f"its word list is wrong about {', '.join(sorted(odd))}"
        for name, (low, high) in (("par", slot.par), ("difficulty", slot.difficulty)):
            if name not in entry.waived and not low <= getattr(puzzle, name) <= high:
                yield f"its {name} is outside {low} to {high}"
        must_detour = slot.detour and "detour" not in entry.waived
        if must_detour and puzzle.par <= differing_letters(*puzzle.headwords):
            yield "it needs no detour"

    def faults(self, when: date, day: Day) -> Iterator[str]:
        if list(day.entries) != list(self.slots) or day.rests != self.rests:
            yield "its slots or rests are not those of configs/day.yaml"
            return
        for length, name in day.lexicons.items():
            if length not in self.lexicons:
                self.lexicons[length] = Lexicon.of(self.words, length).name
            if name != self.lexicons[length]:
                yield f"its lexicon of {length} letters is out of date"
        for slot, entry in day.entries.items():
            faults = list(self._entry_faults(self.slots[slot], entry))
            if self.decisions.displaces(when, slot, entry.puzzle):
                faults.append("another puzzle is pinned there")
            yield from (f"{slot} {entry.puzzle} ({entry.puzzle.id}): {fault}" for fault in faults)


def workspace_faults(edition: Edition, exported: Mapping[date, bytes]) -> Iterator[str]:
    today, released = _Today(edition), last_released()
    try:
        calendar = load_calendar(edition, today.decisions.vetoes)
    except InputError as error:
        yield str(error)
        return
    for when, content in exported.items():
        if when not in calendar.days or compact_json(packed_day(calendar, when)) != content:
            yield f"{edition.code} {when}: the pack differs from the calendar"
        if when > released and when in calendar.days:
            faults = today.faults(when, calendar.days[when])
            yield from (f"{edition.code} {when}: {fault}" for fault in faults)
