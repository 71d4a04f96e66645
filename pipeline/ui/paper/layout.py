"""Which cards share a page, and how large their tiles can be. Lengths are in millimetres.

Pages are made here because a browser cannot give a table of contents their numbers. The browser
still sets the text, by style.css, so a page that outgrows its estimate runs on and loses nothing.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from pipeline.ui.paper.text import Card

POINT = 25.4 / 72
GAP, MARGIN, LEADING = 4, 2, 1.2  # Below a row and a paragraph, and between lines.
STEP = 0.25  # By which a tile grows.
WELL_FILLED = 0.75  # Of a page's height.
SMALL_LETTER, CAPITAL = 0.49, 0.76  # Generous mean widths in Helvetica and Arial, in ems.
NARROWEST_CLUE = 12  # In ems, beside a ladder.
TALLEST_RUNG = 1.4  # Times its width. Where a row is full, height still gives room to write.
Page = list["Block"]


@lru_cache(maxsize=1024)
def wrapped(text: str, width: float, points: float) -> list[str]:
    letter = fmean(CAPITAL if each.isupper() else SMALL_LETTER for each in text or " ")
    return textwrap.wrap(text, int(width / (points * POINT * letter)))


def text_height(text: str, width: float, points: float) -> float:
    return len(wrapped(text, width, points)) * points * POINT * LEADING


@dataclass(frozen=True, eq=False)
class Section:
    """Cards under a heading and paragraphs, which stand again on each page that they run on to."""

    heading: str
    paragraphs: Sequence[str] = ()
    cards: Sequence[Card] = ()


class Style(NamedTuple):
    points: float  # The type size.
    abreast: int  # The most cards in a row.
    smallest_tile: float
    largest_tile: float
    gutter: float = 4  # Between the cards of a row.
    clues_beside: bool = True  # Whether a ladder takes two columns, to have its clues by its rungs.


@dataclass(frozen=True)
class Block:
    """The part of a section that stands on one page."""

    section: Section
    style: Style
    width: float
    tile: float
    rung: float  # The height of a tile to write in.
    rows: Sequence[Sequence[Card]] = ()

    def tile_of(self, card: Card) -> tuple[float, float]:
        width = min(self.tile, self.width / card.columns)
        is_for_writing = card.picture.blank and not card.is_solved
        return width, min(self.rung, width * TALLEST_RUNG) if is_for_writing else width

    def has_clues_beside(self, card: Card) -> bool:
        fits = card.columns * self.style.smallest_tile < self.width / 2
        return bool(self.style.clues_beside and card.picture.blank and card.clues and fits)

    def _least_width(self, card: Card) -> float:
        column = (self.width + self.style.gutter) / self.style.abreast - self.style.gutter
        tiles = card.columns * self.tile_of(card)[0]
        if self.has_clues_beside(card):
            clues = NARROWEST_CLUE * self.style.points * POINT
            return max(2 * column + self.style.gutter, tiles + GAP + clues)
        return max(column, tiles)

    def spare(self, row: Sequence[Card]) -> float:
        taken = sum(map(self._least_width, row)) + self.style.gutter * (len(row) - 1)
        return round(self.width - taken, 3)  # Or columns that just fill a row might seem too wide.

    def card_width(self, card: Card) -> float:
        """A lone row spreads over the page. Several keep to their columns."""
        share = self.spare(self.rows[0]) / len(self.rows[0]) if len(self.rows) == 1 else 0
        return self._least_width(card) + share

    def _card_height(self, card: Card) -> float:
        width, points, (tile, rung) = self.card_width(card), self.style.points, self.tile_of(card)
        lines, tiles = [f"{card.name} {card.par}", *card.notes], len(card.picture.rows) * rung
        if self.has_clues_beside(card):
            clues = (text_height(c, width - card.columns * tile - GAP, points) for c in card.clues)
            tiles = max(tiles, rung + sum(max(rung, clue) for clue in clues))
        else:
            lines += card.clues
        return tiles + sum(text_height(line, width, points) for line in lines) + MARGIN + GAP

    def height(self) -> float:
        heading = text_height(self.section.heading, 0.9 * self.width, 1.4 * self.style.points)
        texts = (text_height(p, self.width, self.style.points) for p in self.section.paragraphs)
        cards = sum(max(map(self._card_height, row), default=0) for row in self.rows)
        return sum(height + MARGIN for height in (heading, *texts) if height) + cards


def _by_section(page: Page) -> Page:
    runs = (list(run) for _, run in groupby(page, lambda block: block.section))
    return [replace(run[0], rows=[row for block in run for row in block.rows]) for run in runs]


def _height(page: Page) -> float:
    return sum(block.height() for block in _by_section(page))


def _flowed(sections: Sequence[Section], style: Style, width: float, height: float) -> list[Page]:
    """As many rows on each page as it holds at the smallest tile. Each row is still a block."""
    pages: list[Page] = []
    for section in sections:
        block = Block(section, style, width, style.smallest_tile, style.smallest_tile)
        rows: list[list[Card]] = [[]]
        for card in section.cards:
            if rows[-1] and block.spare([*rows[-1], card]) < 0:
                rows.append([])
            rows[-1].append(card)
        for row in (replace(block, rows=[cards]) for cards in rows):
            if not pages or _height([*pages[-1], row]) > height:
                pages.append([])
            pages[-1].append(row)
    return pages


def _enlarged(page: Page, height: float) -> Page:
    """Grow each block's tiles in turn, for as long as its rows and the page hold them."""
    before: Page = []
    while page != before:
        before = page.copy()
        for at, block in enumerate(before):
            taller = replace(block, rung=min(block.rung + STEP, block.style.largest_tile))
            for grown in (replace(taller, tile=min(block.tile + STEP, taller.rung)), taller):
                fits = all(grown.spare(row) >= 0 for row in grown.rows)
                if fits and _height([*page[:at], grown, *page[at + 1 :]]) <= height:
                    page[at] = grown
                    break
    return page


def _filled(page: Page, height: float) -> Page:
    """The page enlarged. Where full rows keep its tiles small, fewer cards stand abreast."""
    enlarged, style = _enlarged(_by_section(page), height), page[0].style
    if _height(enlarged) > WELL_FILLED * height or style.abreast <= 2:
        return enlarged
    sections = [replace(block.section, cards=list(chain(*block.rows))) for block in enlarged]
    pages = _flowed(sections, style._replace(abreast=style.abreast - 1), page[0].width, height)
    return _filled(pages[0], height) if len(pages) == 1 else enlarged


def paged(
    sections: Sequence[Section], styles: Sequence[Style], width: float, height: float
) -> list[Page]:
    """The sections on filled pages, in the first of the styles that needs the fewest."""
    pages = min((_flowed(sections, style, width, height) for style in styles), key=len)
    # Rows move on toward the last page, which would otherwise be left nearly empty.
    for earlier, later in reversed(list(pairwise(pages))):
        while _height([earlier[-1], *later]) < _height(earlier):
            later.insert(0, earlier.pop())
    return [_filled(page, height) for page in pages]
