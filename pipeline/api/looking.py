"""Questions about an edition that change nothing."""

from datetime import date
from typing import TYPE_CHECKING, Any

from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import planned
from pipeline.api.results import Day, Explanation, Printable
from pipeline.api.running import refuse_waiting_edits
from pipeline.io.errors import InputError
from pipeline.publish.credits import credits_of, licence_of
from pipeline.stages.runner import with_words
from pipeline.stages.work import Work
from pipeline.words.marks import markable, own_marks, spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Tier

if TYPE_CHECKING:
    import polars as pl

EXPLAINED = ("word", "tier", "rule", "sources", "rank", "zipf", "lemma", "obscurity")


def matching(work: Work, pattern: str) -> "pl.DataFrame":
    """The rows of the words that match the regular expression, sorted."""
    import polars as pl

    words = with_words(work).table("words")
    try:
        return words.filter(pl.col("word").str.contains(pattern))
    except pl.exceptions.ComputeError as error:
        raise InputError(f'"{pattern}" is not a plain regular expression.') from error


def explain(work: Work, typed: str) -> Explanation:
    word = markable(work.edition, typed)
    alike = "|".join(f"{word[:i]}.{word[i + 1 :]}" for i in range(len(word)))
    rows = {row[0]: row for row in matching(work, f"^({alike})$")[EXPLAINED].rows()}
    own = rows.pop(word, None)
    neighbours = {
        name: tuple(other for other, row in rows.items() if row[1] in tiers)
        for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
    }
    if not own:
        return Explanation(word=word, rule="in no source", neighbours=neighbours)
    marked = own_marks(work.edition).parsed(lambda row: spelt(work.edition, row["word"]))
    facts: dict[str, Any] = dict(zip(EXPLAINED, own, strict=True)) | {"tier": Tier(own[1])}
    return Explanation(**facts, neighbours=neighbours, is_marked=word in marked)


def printable(work: Work, first: date, last: date | None) -> Printable:
    edition, days = work.edition, work.books.whole_stretch(first, last)
    refuse_unscreened(with_words(work))
    planned(work)
    refuse_waiting_edits(work, days[0], days[-1])
    return Printable(
        days=tuple(Day.of(work.books, when) for when in days),
        name=edition.name,
        locale=edition.locale,
        alphabet=edition.language.alphabet,
        sources=tuple((each["credit"], each["licence"]) for each in credits_of(edition)),
        licence=licence_of(edition),
    )
