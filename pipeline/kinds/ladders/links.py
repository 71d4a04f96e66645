"""Links: the pairs of words that belong together."""

from pathlib import Path
from typing import NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Row, Sheet
from pipeline.kinds.ladders.pin import parse_ends
from pipeline.words.tiers import Word

SHIPPED_LINKS, OWN_LINKS = "links.csv", "pairs.csv"
COLUMNS = ("start", "end", "link", "reason", "why")  # Players see `why`, and never `reason`.
MAX_WHY = 60
COMPOUND, STRUCK = "compound", "none"
LINKS = ("opposite", COMPOUND, "related")


class Link(NamedTuple):
    start: Word
    end: Word
    link: str
    why: str
    origin: str  # Its file and line, if an editor added it.


def link_files(edition: EditionConfig) -> list[Path]:
    return edition.inherited(SHIPPED_LINKS, OWN_LINKS)


def _links_in(edition: EditionConfig, path: Path) -> list[Link]:
    def parse(row: Row) -> Link:
        if (link := row["link"].lower() or "related") not in (*LINKS, STRUCK):
            raise InputError(
                f'"{row["link"]}" is not a link. Use {one_of(LINKS)}, or {STRUCK} to strike it.'
            )
        if len(why := row["why"]) > MAX_WHY:
            raise InputError(f"Its why has {len(why)} characters, and {MAX_WHY} is the limit.")
        return Link(
            *parse_ends(edition, row["start"], row["end"]),
            link,
            why,
            row.origin if path.name == OWN_LINKS else "",
        )

    return Sheet(path, COLUMNS, 2, edition.draft).parsed(parse)


def _by_pair(edition: EditionConfig) -> dict[frozenset[Word], Link]:
    """The row that counts for each pair: the last, from the last file that has the pair."""
    links: dict[frozenset[Word], Link] = {}
    for path in reversed(link_files(edition)):
        for pair, link in {frozenset(each[:2]): each for each in _links_in(edition, path)}.items():
            links.setdefault(pair, link)
    return links


def read_links(edition: EditionConfig) -> list[Link]:
    return [link for link in _by_pair(edition).values() if link.link != STRUCK]


def struck_pairs(edition: EditionConfig) -> set[frozenset[Word]]:
    """The pairs whose link an editor has set to "none".

    Only these are taken off the calendar. A scheduled link that a newer list merely lacks stays.
    """
    return {pair for pair, link in _by_pair(edition).items() if link.link == STRUCK}
