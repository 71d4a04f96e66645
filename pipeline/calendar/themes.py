"""Themes, as the rows of themes.csv: some days, their title, and the words for their puzzles."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from pipeline.calendar.days import Place
from pipeline.calendar.history import Event
from pipeline.calendar.pins import parse_pin, parse_waivers, wish_cells
from pipeline.config.edition import EditionConfig
from pipeline.io.dates import DAY, dates, parse_date
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row, Sheet
from pipeline.io.text import label
from pipeline.kinds.base import Pin, Puzzle
from pipeline.words.marks import spelt
from pipeline.words.tiers import Word

THEMES = "themes.csv"
COLUMNS = ("first", "last", "title", "words", "waive", "reason", "puzzles")
MAX_DAYS, MAX_WORDS = 62, 300


@dataclass(frozen=True)
class Theme:
    first: date
    last: date
    title: str
    words: tuple[Word, ...] = ()
    waived: tuple[str, ...] = ()
    reason: str = ""
    puzzles: tuple[Pin, ...] = ()  # Those chosen for it. Others step in for any that cannot stand.
    place: str = field(default="", compare=False)  # Its file and line.

    def __post_init__(self) -> None:
        if not 0 <= (self.last - self.first).days < MAX_DAYS:
            raise InputError(f"A theme takes 1 to {MAX_DAYS} days, with the earlier date first.")
        if not self.title:
            raise InputError("A theme needs a title.")
        if len(self.words) > MAX_WORDS:
            raise InputError(f"{len(self.words):,} words is over the limit of {MAX_WORDS}.")

    @property
    def days(self) -> list[date]:
        return list(dates(self.first, self.last))

    def has(self, puzzle: Puzzle) -> bool:
        return not set(self.words).isdisjoint(puzzle.headwords)

    def within(self, first: date, last: date) -> "Theme":
        kept = tuple(pin for pin in self.puzzles if first <= pin.day <= last)
        return replace(self, first=first, last=last, puzzles=kept)

    def without(self, first: date, last: date) -> Iterator["Theme"]:
        """What is left of it before and after these days."""
        if self.first < first:
            yield self.within(self.first, min(self.last, first - DAY))
        if last < self.last:
            yield self.within(max(self.first, last + DAY), self.last)


def theme_sheet(edition: EditionConfig) -> Sheet:
    return edition.sheet(THEMES, COLUMNS, required=1)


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
        "waive": " ".join(theme.waived),
        "reason": theme.reason,
        "puzzles": " | ".join(map(_pin_text, theme.puzzles)),
    }


def parse_theme(edition: EditionConfig, row: Row) -> Theme:
    chosen = (dict(re.findall(r"(\w+)=(\S+)", text)) for text in row["puzzles"].split("|"))
    return Theme(
        parse_date(row["first"]),
        parse_date(row["last"] or row["first"]),
        label(row["title"], "title"),
        tuple(spelt(edition, word) for word in re.findall(r"[^\s,;]+", row["words"])),
        parse_waivers([row["waive"]]),
        row["reason"],
        tuple(parse_pin(edition, replace(row, cells=cells)) for cells in chosen if cells),
        row.place,
    )


def themes_among(pins: Mapping[Place, Pin], history: Sequence[Event]) -> Iterator[Theme]:
    """The themes that release 1.1 stored as titled pins. Its history tells them from others."""
    owners: dict[Place, Event] = {}
    for event in history:
        if event.action == "theme":
            start, _, end, title = event.subject.split(" ", 3)
            first, last = date.fromisoformat(start), date.fromisoformat(end)
            owners |= {
                at: event
                for at, pin in pins.items()
                if first <= pin.day <= last and (pin.title, pin.reason) == (title, event.reason)
            }
        elif event.action == "pin":
            day, slot, *_ = event.subject.split()
            owners.pop((date.fromisoformat(day), slot), None)
    for event in dict.fromkeys(owners.values()):
        yield from _unbroken([pins[at] for at in sorted(owners) if owners[at] is event])


def _unbroken(pins: Iterable[Pin]) -> list[Theme]:
    """A theme for each run of days among the pins, which are in order."""
    themes: list[Theme] = []
    for pin in pins:
        if not themes or pin.day > themes[-1].last + DAY:
            themes.append(Theme(pin.day, pin.day, pin.title, reason=pin.reason))
        theme = themes[-1]
        themes[-1] = replace(
            theme,
            last=pin.day,
            words=tuple(dict.fromkeys([*theme.words, *pin.wish.headwords])),
            waived=parse_waivers([*theme.waived, *pin.waived]),
            puzzles=(*theme.puzzles, replace(pin, title="")),
        )
    return themes
