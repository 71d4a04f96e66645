"""Links: the pairs of words that belong together."""

from pathlib import Path
from typing import NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Row, Sheet
from pipeline.kinds.ladders.pin import parse_ends
from pipeline.words.tiers import Word

SHIPPED_LINKS, OWN_LINKS = "links.csv", "pairs.csv"
COLUMNS = ("start", "end", "link", "reason")
COMPOUND, STRUCK = "compound", "none"
LINKS = ("opposite", COMPOUND, "related")


class Link(NamedTuple):
    start: Word
    end: Word
    link: str
    place: str  # Its file and line, if an editor added it.


def link_files(edition: EditionConfig) -> list[Path]:
    return edition.inherited(SHIPPED_LINKS, OWN_LINKS)


def _links_in(edition: EditionConfig, path: Path) -> list[Link]:
    def parse(row: Row) -> Link:
        if (link := row["link"].lower() or "related") not in (*LINKS, STRUCK):
            raise InputError(
                f'"{row["link"]}" is not a link. Use {one_of(LINKS)}, or {STRUCK} to strike it.'
            )
        return Link(
            *parse_ends(edition, row["start"], row["end"]),
            link,
            row.place if path.name == OWN_LINKS else "",
        )

    return Sheet(path, COLUMNS, 2, edition.draft).parsed(parse)


def read_links(edition: EditionConfig) -> list[Link]:
    """The links in force, an editor's own first. In one file, a pair's last row counts."""
    links: dict[frozenset[Word], Link] = {}
    for path in reversed(link_files(edition)):
        for pair, link in {frozenset(each[:2]): each for each in _links_in(edition, path)}.items():
            links.setdefault(pair, link)
    return [link for link in links.values() if link.link != STRUCK]


def both_ways(links: list[Link]) -> list[tuple[Word, Word, str, int]]:
    """Start, end, link and rank: each link as written, then reversed unless it is a compound."""
    return [
        (*ends, link, rank)
        for rank, (start, end, link, _) in enumerate(links)
        for ends in ([(start, end)] if link == COMPOUND else [(start, end), (end, start)])
    ]
