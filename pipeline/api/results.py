"""What the API returns. The command line, `--json` and the pages are views of these."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry, Exercise
from pipeline.calendar.history import Approval, Change, Event
from pipeline.kinds.base import Cell, Picture
from pipeline.publish.packs import credits_of, licence_of
from pipeline.stages.tables import Tables
from pipeline.words.clues import chosen_clue, plain_and_further
from pipeline.words.tiers import Tier


@dataclass(frozen=True)
class Notice:
    """A warning as data. `code` picks its sentence in ui/wording.py, and `facts` fill it in."""

    code: str
    facts: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    id: str
    kind: str
    date: dt.date | None
    slot: str
    words: tuple[str, ...]  # A ladder's ends, or the planted word.
    solution: tuple[str, ...]
    to_find: tuple[str, ...] = field(repr=False)  # The solution's words that a player must find.
    par: int
    difficulty: int
    obscurity: int
    details: Mapping[str, Any]  # What is particular to its kind.
    picture: Picture = field(repr=False)
    pinned: bool = False
    themed: bool = False  # Whether the day's theme chose it.
    theme: str = ""
    waived: tuple[str, ...] = ()
    link: str = ""  # How its ends belong together, where they do.
    vetoed: bool = False  # It is vetoed, and stays until a run or a reissue replaces it.

    @classmethod
    def of(cls, date: dt.date | None, slot: str, entry: Entry, **more: Any) -> Self:
        puzzle = entry.puzzle
        return cls(
            id=puzzle.id,
            kind=puzzle.kind,
            date=date,
            slot=slot,
            words=puzzle.headwords,
            solution=puzzle.printed,
            to_find=puzzle.to_find,
            par=puzzle.par,
            difficulty=puzzle.difficulty,
            obscurity=puzzle.obscurity,
            details=puzzle.facts(),
            picture=puzzle.picture(),
            pinned=entry.pinned,
            themed=entry.themed,
            theme=entry.theme,
            waived=entry.waived,
            link=puzzle.link,
            **more,
        )

    def __str__(self) -> str:
        return " → ".join(self.words)


@dataclass(frozen=True, kw_only=True)
class Found(Puzzle):
    """A puzzle that `find` offers."""

    displaces: tuple[Puzzle, ...]  # Those that pinning it would replace, beside its slot's own.


@dataclass(frozen=True, kw_only=True)
class Day:
    date: dt.date
    number: int
    revision: int
    released: bool
    held_back: bool = False  # Whether the packs lack it, so that nobody outside can read it yet.
    puzzles: tuple[Puzzle, ...]  # In the order of the pack.
    title: str = ""
    theme: str = ""  # The title of its theme, which that of a pin overrules.
    theme_words: tuple[str, ...] = ()
    is_holiday: bool = False  # Whether its theme comes back every year.
    approval: Approval | None = None

    @classmethod
    def of(cls, books: Books, when: dt.date) -> Self:
        day, theme = books.calendar.days[when], books.theme_on(when)
        return cls(
            date=when,
            number=books.calendar.number(when),
            revision=day.revision,
            released=books.is_released(when),
            held_back=when > max(books.log.exported, books.released),
            puzzles=tuple(
                Puzzle.of(when, slot, entry, vetoed=entry.puzzle.id in books.vetoes)
                for slot, entry in day.entries.items()
            ),
            title=day.title,
            theme=theme.title if theme else "",
            theme_words=theme.words if theme else (),
            is_holiday=bool(theme and theme.repeats),
            approval=books.approvals.get(when),
        )


@dataclass(frozen=True, kw_only=True)
class Printable:
    """What is to go on paper, with the credits that must go with it."""

    days: tuple[Day, ...]
    exercises: tuple[Puzzle, ...]  # The practice set, from easy to hard.
    clues: Mapping[str, str]  # By word.
    name: str
    locale: str
    alphabet: str
    sources: tuple[tuple[str, str], ...]  # Each one's credit and licence.
    licence: str  # The puzzles' own.
    licence_texts: tuple[str, ...] = ()  # The sources' notices in full.
    more_clues: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Livelier ones, by word.

    def clue(self, puzzle: Puzzle, word: str) -> str:
        """The clue that the game gives for this word of the puzzle; "" if it has none."""
        known = [self.clues.get(word, ""), *self.more_clues.get(word, ())]
        return chosen_clue(known, puzzle.id, puzzle.slot, set(puzzle.solution) - {word})

    @classmethod
    def of(
        cls,
        books: Books,
        tables: Tables,
        dates: Iterable[dt.date],
        exercises: Iterable[Exercise],
        is_clued: bool = True,
    ) -> Self:
        edition, credits = books.edition, credits_of(books.edition)
        plain, further = plain_and_further(tables.clues if is_clued else {})
        return cls(
            days=tuple(Day.of(books, when) for when in dates),
            exercises=tuple(Puzzle.of(None, slot, Entry(puzzle)) for slot, puzzle in exercises),
            clues=plain,
            more_clues=further,
            name=edition.name,
            locale=edition.locale,
            alphabet=edition.language.alphabet,
            sources=tuple((each["credit"], each["licence"]) for each in credits),
            licence_texts=tuple(each["licence_text"] for each in credits if "licence_text" in each),
            licence=licence_of(edition),
        )


@dataclass(frozen=True, kw_only=True)
class Generated:
    """A set of undated puzzles, from easy to hard."""

    seed: str  # The same call with this seed gives the same set.
    printable: Printable = field(repr=False)
    pack: Mapping[str, Any] = field(repr=False)  # What `--json` prints.
    unused: Mapping[str, str]  # The given words that no puzzle may show, and why.

    @property
    def ladders(self) -> list[Puzzle]:
        return [each for each in self.printable.exercises if each.kind == "ladders"]

    @property
    def grids(self) -> list[Puzzle]:
        return [each for each in self.printable.exercises if each.kind == "grids"]


@dataclass(frozen=True, kw_only=True)
class Run:
    edition: str
    first: dt.date | None
    last: dt.date | None
    days: int
    puzzles: int
    added: int = 0  # New days.
    reworded: int = 0  # Days whose lexicons or grid word lists were refreshed.
    changes: tuple[Change, ...] = ()  # Replaced puzzles. A newly filled slot is no change.
    incoming: tuple[Puzzle, ...] = field(default=(), repr=False)  # Those that take their places.
    revisions: Mapping[dt.date, int] = field(default_factory=dict)  # Of the reissued days.
    through: dt.date | None  # The last day in the packs, if they hold later ones back.
    held_back: int  # The scheduled days that the packs lack.
    practice: int  # The undated puzzles.
    stages: Mapping[str, Mapping[str, int]]  # Those that ran, with the rows of each table made.
    warnings: tuple[Notice, ...]
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Site:
    """What `site` or `publish` wrote."""

    folder: Path
    days: Mapping[str, int]  # By edition.
    removed: tuple[Path, ...]  # Its own earlier files.
    runs: tuple[Run, ...]
    troubles: tuple[str, ...]  # What `publish` had to leave out or pass over, each with its remedy.


@dataclass(frozen=True, kw_only=True)
class Restart:
    edition: str
    first: dt.date | None  # The days that go. None where the calendar is lost or damaged.
    last: dt.date | None
    days: int
    released: int  # How many of them players may have met.
    copy: Path
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Edit:
    """An edit on record. Unless it is `applied`, it reaches the calendar with the next run."""

    edition: str
    action: str
    subject: str
    puzzles: tuple[Puzzle, ...] = ()  # Those that it names.
    applied: bool = False
    changes: tuple[Change, ...] = ()  # Each puzzle that is replaced, now or by the next run.
    incoming: tuple[Puzzle, ...] = field(default=(), repr=False)  # Those that take their places.
    revisions: Mapping[dt.date, int] = field(default_factory=dict)  # Of the days that it reissued.
    obstacles: tuple[str, ...] = ()  # The troubles at which the next run would stop.
    warnings: tuple[Notice, ...] = ()
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Marked(Edit):
    word: str
    tier: Tier | None  # None if it is no longer a word.
    is_new: bool  # Whether the mark adds it to the language.
    forms: Mapping[str, Tier]  # The other words that changed with it.
    spared: tuple[str, ...]  # Those that look like its forms, and were left alone.


@dataclass(frozen=True, kw_only=True)
class Themed(Edit):
    unused: Mapping[str, str]  # The words that it could not use, and why.
    spare: tuple[str, ...]  # Those that it could have used, and did not need.


@dataclass(frozen=True, kw_only=True)
class Imported(Edit):
    added: int
    known: int  # Those that were on record already.
    kinds: Mapping[str, int]  # How many of the file's puzzles were taken as each kind.
    unused_columns: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Signed:
    edition: str
    action: str
    days: tuple[dt.date, ...]  # Those that were approved, or are no longer.
    changes: tuple[Change, ...] = ()  # Always none, as for any edit that replaces no puzzle.
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Refresh:
    files: tuple[Path, ...]  # From the workspace's root.
    kept: tuple[str, ...]  # The rows added by hand to those files, and where each has gone.
    applied: bool
    changes: tuple[Change, ...]
    obstacles: Mapping[str, tuple[str, ...]]
    copy: Path  # Where the replaced files are kept.
    offered: Path | None  # The new workflow, where the workspace keeps one that was edited.
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Played:
    """How one puzzle went with players."""

    id: str
    words: tuple[str, ...]
    slot: str
    plays: int
    solve_rate: float
    seconds: float  # What an average player takes.
    difficulty: int  # As it was given.
    as_played: int  # The players' times, on the same scale.
    predicted: int  # By weights that were fitted without this puzzle.


@dataclass(frozen=True, kw_only=True)
class Calibrated:
    """The result of `calibrate` for one kind."""

    plays: int
    before: float | None  # Rank correlations with players' times. None with too few puzzles.
    after: float | None
    better: bool
    needs: int | None  # About how many plays it would take to tell, where these are too few.
    weights: Mapping[str, float]
    misplaced: tuple[Played, ...]
    puzzles: tuple[Played, ...] = field(repr=False)  # All that were played.


@dataclass(frozen=True, kw_only=True)
class Calibration:
    edition: str
    ladders: Calibrated
    grids: Calibrated
    unknown: int  # Rows whose id is no puzzle of this edition.
    impossible: int
    left_open: int  # Plays of over an hour, whose time is not used.
    applied: bool
    changes: tuple[Change, ...]


@dataclass(frozen=True, kw_only=True)
class Skipped:
    source: str
    reason: str
    lines: int
    examples: str


@dataclass(frozen=True, kw_only=True)
class Status:
    edition: str
    name: str
    first: dt.date | None
    released_through: dt.date | None
    exported_through: dt.date | None
    scheduled_through: dt.date | None
    waiting: tuple[Change, ...]  # What the decisions that are not applied yet would replace.
    approved_through: dt.date | None
    linked_through: dt.date | None  # From today up to here, every day has a linked ladder.
    links_left: int  # The unused links that fit a slot.
    unclued: tuple[str, ...]  # The words of coming solutions that have no clue.
    days_ahead: int
    supply: Mapping[str, int]  # Each slot's unused ladders, or the words left for it to plant.
    funnel: tuple[tuple[str, str, int], ...]  # Kind, outcome and candidates.
    skipped: tuple[Skipped, ...]
    history: tuple[Event, ...]
    warnings: tuple[Notice, ...]


@dataclass(frozen=True, kw_only=True)
class Verification:
    edition: str
    days: int
    puzzles: int
    practice: int
    in_workspace: bool  # Whether it was held to the workspace's words and calendar too.
    faults: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    tier: Tier
    obscurity: int
    picture: int = 0  # 1 if it can be seen or touched, and 2 if it is also a pleasure to meet.
    clue: str = ""


@dataclass(frozen=True, kw_only=True)
class Explanation:
    word: str
    tier: Tier | None = None
    rule: str
    sources: str | None = None
    rank: int | None = None
    zipf: float | None = None
    lemma: str | None = None
    obscurity: int | None = None
    picture: int = 0
    clue: str = ""
    neighbours: Mapping[str, tuple[str, ...]]
    is_marked: bool = False  # Whether it has an editor's own mark, which `unmark` takes back.
    day: "OnDay | None" = None


@dataclass(frozen=True, kw_only=True)
class OnDay:
    """What one day's puzzles make of a word."""

    date: dt.date
    is_taken: bool  # Whether some puzzle takes it, and none refuses it.
    verdicts: Mapping[str, str]  # By slot, for those where it could be played.
    remedy: str


@dataclass(frozen=True)
class Term:
    term: str
    value: float
    points: float  # The value times its weight.


@dataclass(frozen=True, kw_only=True)
class Scored(Puzzle):
    """Why a puzzle has its difficulty."""

    terms: tuple[Term, ...]
    band: tuple[int, int] | None  # The difficulty that its slot takes, if it fits one.
    appeal: int | None


@dataclass(frozen=True, kw_only=True)
class SolvedLadder:
    par: int | None
    solution: tuple[str, ...] | None  # Longer than par where every way at par shows a hidden word.
    unfamiliar: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SolvedGrid:
    rows: tuple[str, ...]
    par: int | None
    words: tuple[str, ...]  # As for a ladder, these may take more letters than par.
    cells: tuple[Cell, ...]
    needs_hidden_word: bool


@dataclass(frozen=True, kw_only=True)
class Hint:
    next: str | None
    remaining: int | None
    clue: str = ""  # For the next word.
