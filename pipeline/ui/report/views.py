"""What the pages show, gathered from the API."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from pipeline import api

DAY, WEEK = timedelta(days=1), timedelta(days=7)
RAREST = 100
NOUNS = {"approve": "approval", "unapprove": "unapproval"}


def monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def puzzles_of(days: Iterable[api.Day]) -> list[api.Puzzle]:
    return [puzzle for day in days for puzzle in day.puzzles]


def by_week(days: Iterable[api.Day]) -> dict[date, list[api.Day]]:
    return {monday: list(its) for monday, its in groupby(days, lambda day: monday_of(day.date))}


def by_month(days: Iterable[api.Day]) -> dict[date, list[api.Day]]:
    return {first: list(its) for first, its in groupby(days, lambda day: day.date.replace(day=1))}


def unapproved(days: Iterable[api.Day]) -> list[api.Day]:
    return [day for day in days if not day.released and not day.approval]


class Notes:
    """What a page shows beside a puzzle: its words' tiers, its warnings, and what it replaced."""

    def __init__(
        self,
        edition: api.Edition,
        puzzles: Sequence[api.Puzzle],
        warnings: Iterable[api.Notice] = (),
        news: Iterable[api.Event] = (),
    ) -> None:
        shown = sorted({word for puzzle in puzzles for word in puzzle.solution})
        self.words = {each.word: each for each in edition.words(f"^({'|'.join(shown)})$")}
        self.clues = edition.clues(puzzles)
        self._changes = {c.after.id: c for event in news for c in event.changes if c.after}
        self._warnings = defaultdict(list)
        for notice in warnings:
            self._warnings[notice.facts.get("date"), notice.facts.get("slot")].append(notice)

    def _solution(self, puzzle: api.Puzzle) -> list[api.Word]:
        return [self.words[word] for word in puzzle.solution if word in self.words]

    def rarest(self, puzzle: api.Puzzle) -> api.Word | None:
        return max(self._solution(puzzle), key=lambda word: word.obscurity, default=None)

    def unfamiliar(self, puzzle: api.Puzzle) -> list[api.Word]:
        """The solution's words that are not familiar, as after a mark that is not yet applied."""
        familiar = api.Tier.FAMILIAR, api.Tier.FEATURED
        return [word for word in self._solution(puzzle) if word.tier not in familiar]

    def clued(self, puzzle: api.Puzzle) -> list[str]:
        return [word for word in puzzle.to_find if self.clues.get((puzzle.id, word))]

    def is_vivid(self, puzzle: api.Puzzle) -> bool:
        return all(word in self.words and self.words[word].picture > 0 for word in puzzle.words)

    def warnings(self, puzzle: api.Puzzle) -> list[api.Notice]:
        return self._warnings.get((puzzle.date, puzzle.slot), [])

    def change(self, puzzle: api.Puzzle) -> api.Change | None:
        return self._changes.get(puzzle.id)


def rarest_words(edition: api.Edition, today: date) -> list[tuple[api.Word, list[api.Puzzle]]]:
    """The most obscure words of coming solutions, each with the puzzles that show it."""
    days, showing = edition.days(), defaultdict(list)
    notes = Notes(edition, puzzles_of(days))
    for puzzle in puzzles_of(days):
        for word in puzzle.solution:
            showing[word].append(puzzle)
    coming = {w for day in days if day.date >= today for p in day.puzzles for w in p.solution}
    words = (word for word in notes.words.values() if word.word in coming)
    rarest = sorted(words, key=lambda word: -word.obscurity)[:RAREST]
    return [(word, showing[word.word]) for word in rarest]


@dataclass(frozen=True)
class Brief:
    """What needs attention in one edition."""

    status: api.Status
    waiting: dict[date, list[api.Day]]  # The next unapproved days, by their weeks' Mondays.
    news: Sequence[api.Event]

    @classmethod
    def of(cls, edition: api.Edition, status: api.Status, read: int = 0) -> "Brief":
        """`read` is how many events of the history the reader has seen."""
        done = status.approved_through or status.released_through
        first = done + DAY if done else status.first
        days = edition.days(first, monday_of(first) + 3 * WEEK - DAY) if first else []
        return cls(status, by_week(unapproved(days)), status.history[read:])


def puzzle_names(history: Sequence[api.Event]) -> dict[str, str]:
    """The names of vetoed and replaced puzzles, since a veto's subject is an id alone."""
    rows = (row for event in history for edit in event.decision.sheets for row in edit.added)
    vetoed = {row["id"]: row["puzzle"] for row in rows if "id" in row and "puzzle" in row}
    return vetoed | {c.before.id: c.before.name for event in history for c in event.changes}


def undo_name(events: Sequence[api.Event]) -> str:
    """What undoing these events undoes, such as "the veto of cold → warm"."""
    names, edits = puzzle_names(events), [each for each in events if each.action != "run"]
    told = (
        f"the {NOUNS.get(e.action, e.action)} of {names.get(e.subject, e.subject)}" for e in edits
    )
    return " and ".join(told) or "the applying of waiting edits"
