"""How long an edition's candidates and links last."""

from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

from pipeline.api.notices import notice
from pipeline.api.results import Notice
from pipeline.calendar.books import Books
from pipeline.kinds import KINDS
from pipeline.kinds.base import Slot
from pipeline.kinds.ladders.links import read_links
from pipeline.kinds.ladders.puzzle import Ladder, ladder_id
from pipeline.schedule.slots import weeks_slots
from pipeline.stages.work import Work
from pipeline.words.tiers import Tier

LOW_SUPPLY, LOW_LINKS = 60, 120


def _unused(work: Work, kind: str) -> pl.DataFrame:
    """The kind's candidates that fit a slot, and are not scheduled, vetoed or in practice."""
    books = work.books
    gone = [entry.puzzle.id for _, _, entry in books.calendar.entries()]
    gone += [*books.vetoes, *(puzzle.id for _, puzzle in books.practice)]
    return work.table(kind).filter(~pl.col("id").is_in(gone), pl.col("slots").list.len() > 0)


def _words_to_plant(work: Work, slot: Slot) -> int:
    """The featured words that the slot could plant on the day after the calendar ends."""
    rules, calendar = work.edition.rules, work.books.calendar
    since = (calendar.last or work.books.today) - timedelta(rules.rests.planted_days)
    entries = (e for day, _, e in calendar.entries() if day > since and e.puzzle.kind == slot.kind)
    resting = [word for entry in entries for word in entry.puzzle.headwords]
    lengths = KINDS[slot.kind].settings.of(rules).headword_lengths(slot)
    words = work.table("words").filter(pl.col("length").is_in(lengths), tier=Tier.FEATURED)
    return words.filter(~pl.col("word").is_in(resting)).height


def stock(work: Work) -> tuple[dict[str, int], int]:
    """Each slot's unused candidates, and the number of unused links.

    More grids can always be designed, so a grid slot counts the words that it could still plant.
    """
    unused = {name: _unused(work, name) for name, kind in KINDS.items() if not kind.is_planted}
    supply = {}
    for slot in weeks_slots(work.edition):
        fits = pl.col("slots").list.contains(slot.name) & ~pl.col("linked")
        by_count = KINDS[slot.kind].is_planted
        supply[slot.name] = (
            _words_to_plant(work, slot) if by_count else unused[slot.kind].filter(fits).height
        )
    return supply, sum(table.filter("linked")["id"].n_unique() for table in unused.values())


def supply_notices(work: Work, supply: dict[str, int]) -> Iterator[Notice]:
    for name, slot in {slot.name: slot for slot in weeks_slots(work.edition)}.items():
        if not KINDS[slot.kind].is_planted and supply[name] < LOW_SUPPLY:
            yield notice(work, "low-supply", slot=name, days=supply[name], setting=slot.setting)


def has_link(books: Books, day: date) -> bool:
    return any(entry.puzzle.link for entry in books.calendar.days[day].entries.values())


def link_notices(work: Work, left: int) -> Iterator[Notice]:
    books = work.books
    coming = [day for day in books.calendar.days if not books.is_released(day)]
    ahead = sum(has_link(books, day) for day in coming)
    if coming and left and not ahead:
        yield notice(work, "unlinked", date=coming[0], links=left)
    elif ahead and ahead + left < LOW_LINKS:
        yield notice(work, "low-links", days=ahead + left)
    if own := [link for link in read_links(work.edition) if link.origin]:
        usable = set(work.table(Ladder.kind).filter(pl.col("slots").list.len() > 0)["id"])
        for link in own:
            if ladder_id(work.edition.code, link.start, link.end) not in usable:
                yield notice(work, "unfit-link", place=link.origin, start=link.start, end=link.end)
