"""Laying the practice set out on a book's pages. Lengths are in millimetres, as in book.css.

The pages are made here, and not by the browser, so that every browser prints their numbers.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pipeline.ui.paper.layout import BODY, GAP, LINE_HEIGHT, Card, text_height

Item = TypeVar("Item")

WIDTH, HEIGHT = 120, 184  # Inside the margins of 6 by 9 inches, and above the page number.
TILE, ANSWER_TILE = 8.5, 4.2
WIDEST_PICTURE, ANSWER_WIDTH, HEADING = 60, 26, 12
ANSWERS_ABREAST = 4


def tile_of(card: Card) -> float:
    return min(TILE, WIDEST_PICTURE / card.columns, (HEIGHT - 30) / len(card.picture.rows))


def answer_tile_of(card: Card) -> float:
    return min(ANSWER_TILE, ANSWER_WIDTH / card.columns)


def _puzzle_height(card: Card) -> float:
    tile = tile_of(card)
    beside = WIDTH - card.columns * tile - GAP
    clues = tile + sum(max(tile, text_height(clue, beside)) for clue in card.clues)
    heading = text_height(" · ".join((card.name, *card.notes)), WIDTH) + BODY * LINE_HEIGHT
    return heading + max(clues, len(card.picture.rows) * tile) + GAP


def _answers_height(row: Sequence[Card]) -> float:
    return GAP + max(
        len(card.picture.rows) * answer_tile_of(card)
        + sum(text_height(line, ANSWER_WIDTH) for line in (card.name, *card.notes))
        for card in row
    )


def _paged(items: Sequence[Item], height: Callable[[Item], float], room: float) -> list[list[Item]]:
    pages: list[list[Item]] = []
    left = 0.0
    for item in items:
        if height(item) > left:
            pages.append([])
            left = room
        pages[-1].append(item)
        left -= height(item)
    return pages


def puzzle_pages(cards: Sequence[Card]) -> list[list[Card]]:
    return _paged(cards, _puzzle_height, HEIGHT)


def answer_pages(cards: Sequence[Card]) -> list[list[Sequence[Card]]]:
    """Each page's rows of answers."""
    rows = [cards[at : at + ANSWERS_ABREAST] for at in range(0, len(cards), ANSWERS_ABREAST)]
    return _paged(rows, _answers_height, HEIGHT - HEADING)
