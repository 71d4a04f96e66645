"""Themes, as the rows of themes.csv: some days, their title, and the words for their puzzles."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from pipeline.calendar.pins import parse_pin, parse_waivers, wish_cells
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import DAY, dates, dates_typed_in, parse_date
from pipeline.io.errors import InputError
from pipeline.io.sheets import Form, Row
from pipeline.io.text import label
from pipeline.kinds.base import BasePuzzle, Pin, Subject, subject_of
from pipeline.kinds.ladders.puzzle import Ladder, parse_ends
from pipeline.words.marks import spelt
from pipeline.words.tiers import Word, as_word

COLUMNS = "first last title words repeats pairs except waive reason puzzles"
THEMES, HOLIDAYS = (
    Form(name, tuple(COLUMNS.split()), required=1) for name in ("themes.csv", "holidays.csv")
)
YEARLY, WITH_EASTER = "yearly", "easter"
SHORTEST_OWN_WORD = 5  # A shorter one could not be planted, and would alter the ladders.
MAX_DAYS, MAX_WORDS = 62, 300


@cache
def _moved(first: date, repeats: str, year: int) -> date:
    """The day on which a repeating theme starts in that year."""
    moved: date = first + relativedelta(year=year)
    return easter(year) + (first - easter(first.year)) if repeats == WITH_EASTER else moved


@dataclass(frozen=True)
class Theme:
    first: date
    last: date
    title: str
    words: tuple[Word, ...] = ()
    waived: tuple[str, ...] = ()
    reason: str = ""
    puzzles: tuple[Pin, ...] = ()  # Chosen by `theme`. One that turns invalid is replaced.
    repeats: str = ""  # On the same dates, or as far from Easter Sunday, in each later year.
    skipped: tuple[date, ...] = ()  # The days that a repeating theme passes over.
    # Its own links, best first. It takes no other ladder.
    pairs: tuple[tuple[Word, Word], ...] = ()
    origin: str = field(default="", compare=False)  # Its file and line.

    def __post_init__(self) -> None:
        if not 0 <= (self.last - self.first).days < MAX_DAYS:
            raise InputError(f"A theme takes 1 to {MAX_DAYS} days, with the earlier date first.")
        if not self.title:
            raise InputError("A theme needs a title.")
        if self.repeats not in ("", YEARLY, WITH_EASTER):
            raise InputError(
                f'Under repeats, write {YEARLY} or {WITH_EASTER}, not "{self.repeats}".'
            )
        if len(self.words) > MAX_WORDS:
            raise InputError(f"{len(self.words):,} words is over the limit of {MAX_WORDS}.")

    @property
    def days(self) -> list[date]:
        return list(dates(self.first, self.last))

    @property
    def allowed(self) -> tuple[str, ...]:
        """The rules that its puzzles may break. Its words need not be featured."""
        return *self.waived, "featured"

    def has_day(self, day: date) -> bool:
        if not self.repeats or day < self.first:
            return self.first <= day <= self.last
        starts = (_moved(self.first, self.repeats, year) for year in (day.year - 1, day.year))
        length = self.last - self.first
        return day not in self.skipped and any(first <= day <= first + length for first in starts)

    @property
    def precedence(self) -> tuple[bool, timedelta, date, str]:
        """A sort key for the themes of one day, winner first: the one most particular to it."""
        return bool(self.repeats), self.last - self.first, self.first, self.title

    def has(self, puzzle: BasePuzzle) -> bool:
        """Whether the puzzle is one of the theme's pairs, or has one of its words as a headword."""
        return not set(self.words).isdisjoint(puzzle.headwords) or puzzle.subject in self.subjects

    @property
    def subjects(self) -> list[Subject]:
        return [subject_of(Ladder.kind, pair) for pair in self.pairs]

    def within(self, first: date, last: date) -> "Theme":
        kept = tuple(pin for pin in self.puzzles if first <= pin.day <= last)
        return replace(self, first=first, last=last, puzzles=kept)

    def without(self, first: date, last: date) -> Iterator["Theme"]:
        """The parts of the theme that remain when these days are taken out."""
        if self.repeats:
            skipped = sorted({*self.skipped, *filter(self.has_day, dates(first, last))})
            kept = tuple(pin for pin in self.puzzles if pin.day not in skipped)
            yield replace(self, skipped=tuple(skipped), puzzles=kept)
            return
        if self.first < first:
            yield self.within(self.first, min(self.last, first - DAY))
        if last < self.last:
            yield self.within(max(self.first, last + DAY), self.last)


def theme_among(themes: Iterable[Theme], day: date) -> Theme | None:
    covering = (theme for theme in themes if theme.has_day(day))
    return min(covering, key=lambda theme: theme.precedence, default=None)


def holidays_path(edition: EditionConfig) -> Path:
    """The edition's own holidays, or else those of its nearest ancestor that has some."""
    paths = edition.inherited(HOLIDAYS.name)[::-1]
    return next(filter(edition.draft.has, paths), paths[0])


def _words_in(cell: str) -> list[str]:
    return re.findall(r"[^\s,;]+", cell)


def own_theme_words(edition: EditionConfig) -> list[Word]:
    """The words that themes add to the edition. Bad rows are left for the planner to report."""
    words = set()
    for path in (edition.curated / THEMES.name, holidays_path(edition)):
        with suppress(InputError):
            for row in edition.sheet(THEMES, path).rows:
                words |= {
                    as_word(word, edition.language.alphabet) for word in _words_in(row["words"])
                }
    letters = set(edition.language.alphabet)
    return sorted(w for w in words if len(w) >= SHORTEST_OWN_WORD and letters.issuperset(w))


def _pin_text(pin: Pin) -> str:
    """A chosen puzzle as the cells of its pin, such as "date=2027-01-12 level=2 start=ship"."""
    cells = {"date": str(pin.day), **wish_cells(pin), "waive": ",".join(pin.waived)}
    return " ".join(f"{name}={value}" for name, value in cells.items() if value)


def theme_cells(theme: Theme) -> dict[str, str]:
    return {
        "first": str(theme.first),
        "last": str(theme.last),
        "title": theme.title,
        "words": " ".join(theme.words),
        "repeats": theme.repeats,
        "pairs": " ".join(map("-".join, theme.pairs)),
        "except": " ".join(map(str, theme.skipped)),
        "waive": " ".join(theme.waived),
        "reason": theme.reason,
        "puzzles": " | ".join(map(_pin_text, theme.puzzles)),
    }


def _parse_pair(edition: EditionConfig, typed: str) -> tuple[Word, Word]:
    if typed.count("-") != 1:
        raise InputError(f'"{typed}" is not a pair. Join its two words by a hyphen, as in egg-hen.')
    return parse_ends(edition, *typed.split("-"))


def parse_theme(edition: EditionConfig, row: Row) -> Theme:
    chosen = (dict(re.findall(r"(\w+)=(\S+)", text)) for text in row["puzzles"].split("|"))
    return Theme(
        parse_date(row["first"]),
        parse_date(row["last"] or row["first"]),
        label(row["title"], "title"),
        tuple(spelt(edition, word) for word in _words_in(row["words"])),
        parse_waivers([row["waive"]]),
        row["reason"],
        tuple(parse_pin(edition, replace(row, cells=cells)) for cells in chosen if cells),
        row["repeats"].lower(),
        tuple(map(parse_date, dates_typed_in(row["except"]))),
        tuple(_parse_pair(edition, pair) for pair in _words_in(row["pairs"])),
        row.origin,
    )
