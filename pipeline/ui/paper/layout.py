"""How large a day's tiles can be on one page. Lengths are in millimetres, as in style.css.

The browser does the real layout. Where a day outgrows this estimate, it runs on to another page.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline import api

WIDTH, HEIGHT = 186, 252  # Inside the margins of A4, the narrower, and of Letter, the shorter.
SMALLEST_TILE, LARGEST_TILE, TILE_STEP = 6.0, 12.0, 0.25  # The smallest still takes handwriting.
GAP, NARROWEST_CARD, HEADER = 5, 28, 17
NARROWEST_CLUED_CARD = 33  # Five still stand side by side.
TITLE, BODY, CLUE, SMALL = 4.6, 3.0, 2.5, 2.3  # Type sizes.
LETTER_WIDTH, LINE_HEIGHT = 0.56, 1.25  # As shares of the type size.


def wrapped(text: str, width: float, size: float = BODY) -> list[str]:
    return textwrap.wrap(text, int(width / (size * LETTER_WIDTH)))


def text_height(text: str, width: float = WIDTH, size: float = BODY) -> float:
    return len(wrapped(text, width, size)) * size * LINE_HEIGHT


@dataclass(frozen=True)
class Card:
    """A puzzle or its solution, with a name above it and notes below."""

    name: str
    picture: api.Picture
    notes: Sequence[str]
    clues: Sequence[str] = ()

    @property
    def columns(self) -> int:
        return max(map(len, self.picture.rows))

    def width(self, tile: float) -> float:
        return max(self.columns * tile, NARROWEST_CLUED_CARD if self.clues else NARROWEST_CARD)

    def height(self, tile: float) -> float:
        words = sum(text_height(line, self.width(tile)) for line in (self.name, *self.notes))
        clues = sum(text_height(clue, self.width(tile), CLUE) for clue in self.clues)
        return len(self.picture.rows) * tile + words + clues + GAP


@dataclass
class Section:
    """A day's puzzles of one kind, under their rules."""

    rules: str
    cards: Sequence[Card]
    tile: float = SMALLEST_TILE

    def rows(self) -> list[float]:
        """The height of each row that the cards need, side by side."""
        rows: list[float] = []
        room = 0.0
        for card in self.cards:
            if card.width(self.tile) > room:
                rows.append(0)
                room = WIDTH
            room -= card.width(self.tile) + GAP
            rows[-1] = max(rows[-1], card.height(self.tile))
        return rows

    def height(self) -> float:
        return text_height(self.rules) + GAP + sum(self.rows())


def enlarge(sections: Sequence[Section], title: str, credits: str) -> None:
    """Grow each section's tiles in turn, while it needs no extra row and the day fits a page."""
    room = HEIGHT - HEADER - text_height(title, size=TITLE) - text_height(credits, size=SMALL)
    for _ in range(round((LARGEST_TILE - SMALLEST_TILE) / TILE_STEP)):
        for section in sections:
            rows = len(section.rows())
            section.tile += TILE_STEP
            is_too_wide = any(card.width(section.tile) > WIDTH for card in section.cards)
            is_too_tall = sum(each.height() for each in sections) > room
            if is_too_wide or is_too_tall or len(section.rows()) > rows:
                section.tile -= TILE_STEP
