"""Questions about an edition that change nothing."""

from datetime import date
from typing import TYPE_CHECKING, Any

from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import planned
from pipeline.api.results import Day, Explanation, Printable, Puzzle, Word
from pipeline.api.running import refuse_waiting_edits
from pipeline.calendar.books import Books
from pipeline.calendar.days import Entry
from pipeline.calendar.practice import easy_to_hard
from pipeline.io.errors import InputError, PuzzleError
from pipeline.publish.credits import credits_of, licence_of
from pipeline.publish.sheet import dated, numbered, sheet_text
from pipeline.stages.runner import with_clues, with_words
from pipeline.stages.work import Work
from pipeline.words.marks import MARKS, markable, spelt
from pipeline.words.tiers import FAMILIAR_TIERS, Tier

if TYPE_CHECKING:
    import polars as pl

EXPLAINED = ("word", "tier", "rule", "sources", "rank", "zipf", "lemma", "obscurity", "picture")


def _matching(work: Work, pattern: str) -> "pl.DataFrame":
    """The rows of the words that match the regular expression, sorted."""
    import polars as pl

    words = with_words(work).table("words")
    try:
        return words.filter(pl.col("word").str.contains(pattern))
    except pl.exceptions.ComputeError as error:
        raise InputError(f'"{pattern}" is not a plain regular expression.') from error


def words(work: Work, pattern: str) -> list[Word]:
    rows, clues = (
        _matching(work, pattern)["word", "tier", "obscurity", "picture"],
        with_clues(work).clues(),
    )
    return [
        Word(w, Tier(tier), score, picture, clues.get(w, ""))
        for w, tier, score, picture in rows.rows()
    ]


def explain(work: Work, typed: str) -> Explanation:
    word = markable(work.edition, typed)
    alike = "|".join(f"{word[:i]}.{word[i + 1 :]}" for i in range(len(word)))
    rows = {row[0]: row for row in _matching(work, f"^({alike})$")[EXPLAINED].rows()}
    own = rows.pop(word, None)
    neighbours = {
        name: tuple(other for other, row in rows.items() if row[1] in tiers)
        for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
    }
    if not own:
        return Explanation(word=word, rule="in no source", neighbours=neighbours)
    marked = work.edition.sheet(MARKS).parsed(lambda row: spelt(work.edition, row["word"]))
    facts: dict[str, Any] = dict(zip(EXPLAINED, own, strict=True)) | {"tier": Tier(own[1])}
    clue = with_clues(work).clues().get(word, "")
    return Explanation(**facts, clue=clue, neighbours=neighbours, is_marked=word in marked)


def _days(books: Books, first: date | None, last: date | None, practice: bool) -> list[date]:
    """The days that are asked for; none if the practice set is asked for instead."""
    code = books.edition.code
    if bool(first) == practice:
        raise InputError("Give either the days or --practice.")
    if practice and not books.practice:
        raise InputError(
            f"There is no practice set. Make one: `puzzles practice --lang {code} --count 160`."
        )
    return books.whole_stretch(first, last) if first else []


def _refuse_behind(work: Work, days: list[date]) -> None:
    """Refuse to hand out these days, or else the practice set, while an edit to them waits."""
    plan, practice = planned(work), work.books.practice
    if days:
        refuse_waiting_edits(work, days[0], days[-1])
    elif {puzzle.id for _, puzzle in plan.practice} != {puzzle.id for _, puzzle in practice}:
        raise PuzzleError("The practice set is behind the latest edits. Run `puzzles run`.")


def sheet(work: Work, first: date | None, last: date | None, practice: bool) -> str:
    books, days = work.books, _days(work.books, first, last, practice)
    _refuse_behind(work, days)
    rows = dated(books.calendar, days) if days else numbered(books.practice)
    return sheet_text(rows, work.clues())


def printable(work: Work, first: date | None, last: date | None, practice: bool) -> Printable:
    edition, books, days = work.edition, work.books, _days(work.books, first, last, practice)
    refuse_unscreened(with_words(work))
    _refuse_behind(work, days)
    exercises = easy_to_hard(books.practice if practice else ())
    return Printable(
        days=tuple(Day.of(books, when) for when in days),
        exercises=tuple(Puzzle.of(None, slot, Entry(puzzle)) for slot, puzzle in exercises),
        clues=work.clues(),
        name=edition.name,
        locale=edition.locale,
        alphabet=edition.language.alphabet,
        sources=tuple((each["credit"], each["licence"]) for each in credits_of(edition)),
        licence=licence_of(edition),
    )
