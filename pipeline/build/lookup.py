"""Today's words for the commands that only look: stored if that is up to date, else worked out."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.build.stamps import table_stamps
from pipeline.build.store import Store
from pipeline.words.marks import Mark, read_marks
from pipeline.words.tiers import Tier, Word
from pipeline.workspace import Edition

if TYPE_CHECKING:
    import polars as pl


class Listed(NamedTuple):
    word: Word
    tier: Tier
    obscurity: int


class Lookup:
    def __init__(self, edition: Edition) -> None:
        self.edition, self.store = edition, Store(edition.workspace)
        self.stamps = table_stamps(edition, through="filter")

    def _is_fresh(self, stage: str) -> bool:
        return bool(self.store.state[self.edition.code].get(stage) == self.stamps[stage])

    def _stored(self, stage: str, *names: str) -> "dict[str, pl.DataFrame] | None":
        from pipeline.sql import fetch

        with self.store.reading() as connection:
            if connection and self._is_fresh(stage):
                return {
                    name: fetch(connection, f'FROM "{self.edition.code}".{name}') for name in names
                }
        return None

    @cached_property
    def ingested(self) -> "dict[str, pl.DataFrame]":
        from pipeline.words.ingest import ingest

        return self._stored("ingest", "entries", "unlisted") or ingest(self.edition)

    def words_under(self, marks: Mapping[Word, Mark]) -> "pl.DataFrame":
        from pipeline.words.table import word_table

        tables = self.ingested
        return word_table(tables["entries"], tables["unlisted"], self.edition.language, marks)[
            "words"
        ]

    @cached_property
    def words(self) -> "pl.DataFrame":
        stored = self._stored("filter", "words")
        return stored["words"] if stored else self.words_under(read_marks(self.edition))

    def matching(
        self, pattern: str, columns: str = "word, tier, obscurity"
    ) -> list[tuple[Any, ...]]:
        """The rows of the words that match, sorted. Fresh tables need no polars."""
        query = f'SELECT {columns} FROM "{self.edition.code}".words WHERE regexp_matches(word, ?)'
        with self.store.reading() as connection:
            if connection and self._is_fresh("filter"):
                return connection.execute(f"{query} ORDER BY word", [pattern]).fetchall()
        words = self.words
        return words.filter(words["word"].str.contains(pattern))[columns.split(", ")].rows()


def file_words(
    path: Path, pattern: str, capitals_are_names: bool
) -> tuple[list[Listed], list[str]]:
    """A list's matching words, all familiar, and a sentence on each kind of skipped line."""
    import polars as pl

    from pipeline.words.frequencies import from_counts
    from pipeline.words.lists import read_list
    from pipeline.words.table import obscurity

    listed = read_list(path, capitals_are_names=capitals_are_names)
    words = (
        listed.words.filter(pl.col("word").str.contains(pattern))
        .join(from_counts(listed), "word", "left")
        .select("word", obscurity(pl.col("zipf")).fill_null(0))
        .sort("word")
    )
    notes = [skipped_note(*row) for row in listed.skipped.rows()]
    return [Listed(word, Tier.FAMILIAR, score) for word, score in words.rows()], notes


def skipped_note(reason: str, lines: int, examples: str) -> str:
    such_as = f", such as {examples}" if examples.strip(", ") else ""
    return f"{lines:,} skipped: {reason}{such_as}"
