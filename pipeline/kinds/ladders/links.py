"""Links: the pairs of words that belong together."""

import re
from pathlib import Path
from typing import NamedTuple

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError, one_of
from pipeline.io.sheets import Form, Row
from pipeline.kinds.ladders.puzzle import parse_ends
from pipeline.words.marks import MAX_TEXT, read_spellings, respelt
from pipeline.words.tiers import Word

SHIPPED_LINKS = "links.csv"
# Players see `why`, and never `reason`. The lowest `rank` is dealt first.
LINKS = Form("pairs.csv", ("start", "end", "link", "why", "reason", "rank"), required=2)
COMPOUND, STRUCK = "compound", "none"
SORTS = ("opposite", COMPOUND, "related")


class Link(NamedTuple):
    start: Word
    end: Word
    link: str
    why: str
    origin: str  # Its file and line, if an editor added it.


def link_files(edition: EditionConfig) -> list[Path]:
    return edition.inherited(SHIPPED_LINKS, LINKS.name)


def _links_in(edition: EditionConfig, path: Path) -> dict[frozenset[Word], Link]:
    """A sheet's links by their pairs, best first."""

    def parse(row: Row) -> tuple[frozenset[Word], tuple[float, Link]]:
        if (link := row["link"].lower() or "related") not in (*SORTS, STRUCK):
            raise InputError(
                f'"{row["link"]}" is not a link. Use {one_of(SORTS)}, or {STRUCK} to strike it.'
            )
        if len(why := row["why"]) > MAX_TEXT:
            raise InputError(f"Its why has {len(why)} characters, and {MAX_TEXT} is the limit.")
        if not (rank := re.fullmatch(r"(\d{0,9})([.,]0{0,2})?", row["rank"])):
            raise InputError(f'"{row["rank"]}" is not a rank. Write a number, or leave it out.')
        ends = parse_ends(edition, row["start"], row["end"])
        origin = row.origin if path.name == LINKS.name else ""
        return frozenset(ends), (float(rank[1] or "inf"), Link(*ends, link, why, origin))

    ranked = sorted(edition.sheet(LINKS, path).keyed(parse).items(), key=lambda item: item[1][0])
    return {pair: link for pair, (_, link) in ranked}


def _by_pair(edition: EditionConfig) -> dict[frozenset[Word], Link]:
    """The row that counts for each pair, which is that of the last file that has the pair."""
    links: dict[frozenset[Word], Link] = {}
    for path in reversed(link_files(edition)):
        for pair, link in _links_in(edition, path).items():
            links.setdefault(pair, link)
    return links


def read_links(edition: EditionConfig) -> list[Link]:
    spellings, links = read_spellings(edition), _by_pair(edition).values()
    return [its._replace(why=respelt(its.why, spellings)) for its in links if its.link != STRUCK]


def struck_pairs(edition: EditionConfig) -> set[frozenset[Word]]:
    """The pairs whose link an editor has set to "none".

    Only these are taken off the calendar. A scheduled link that a newer list merely lacks stays.
    """
    return {pair for pair, link in _by_pair(edition).items() if link.link == STRUCK}
