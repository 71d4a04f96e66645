"""Clues: the shipped ones and an editor's own, each checked so that it gives nothing away."""

import re
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.words.families import LEMMA, WORD, rows_of
from pipeline.words.lists import lowered
from pipeline.words.marks import (
    CLUES,
    MAX_TEXT,
    MORE_CLUES,
    SHIPPED_CLUES,
    read_spellings,
    respelt,
    spelling_files,
)
from pipeline.words.tiers import FAMILIAR_TIERS, NO_WORD, Word, as_word

Clues = Mapping[Word, Sequence[str]]  # Each word's plain clue, and then any livelier ones.

CLUE_FILES = SHIPPED_CLUES, MORE_CLUES, CLUES.name
LIVELY_FROM = 4  # The level from which a ladder gets the livelier clues.
SHORTEST_STEM = 4  # A shorter word is too often inside another by chance.
SHORTEST_FIRST_HALF = 3  # Of a compound.
DERIVING = ("er", "ers", "ing", "ings", "ful", "less", "like", "ness")
OTHER = pl.col("other")  # A word of a clue.
LETTERS = re.compile(r"[^\W\d_]+")


def clue_files(edition: EditionConfig) -> list[Path]:
    return [*edition.inherited(*CLUE_FILES), *spelling_files(edition)]


def words_in(clue: str) -> list[Word]:
    return LETTERS.findall(as_word(clue))


def _is_derived(word: pl.Expr, stem: pl.Expr) -> pl.Expr:
    """Whether the word is built on a stem too short to count by chance, as runner is on run."""
    is_short = (stem.str.len_chars() == SHORTEST_STEM - 1) & word.str.starts_with(stem)
    return is_short & word.str.strip_prefix(stem).str.strip_prefix(stem.str.tail(1)).is_in(DERIVING)


def _reveals(other: pl.Expr, its_lemma: pl.Expr) -> pl.Expr:
    """Whether another word, in a clue, would reveal the word: by its lemma, or as a part."""
    length, stem = WORD.str.len_chars(), its_lemma.str.len_chars()
    ends_compound = WORD.str.ends_with(its_lemma) & (length >= stem + SHORTEST_FIRST_HALF)
    return pl.any_horizontal(
        its_lemma == LEMMA,
        other == WORD,
        (stem >= SHORTEST_STEM) & (WORD.str.starts_with(its_lemma) | ends_compound),
        (length >= SHORTEST_STEM) & other.str.contains(WORD, literal=True),
        _is_derived(other, WORD),
        _is_derived(WORD, other),
    )


def checked(words: pl.DataFrame, clues: Sequence[tuple[Word, str]]) -> list[tuple[str, Word]]:
    """For each word and clue, why it cannot be given, and an offensive word in it; "" for none."""
    given = pl.DataFrame(clues, dict.fromkeys(("word", "clue"), pl.String), orient="row")
    given = given.with_row_index("row").with_columns(other=lowered(given["clue"], ""))
    parts = given.select("row", other=OTHER.str.extract_all(LETTERS.pattern)).explode("other")
    known = rows_of(words["word", "lemma", "offensive"], pl.concat([given["word"], parts["other"]]))
    given = given.drop("other").join(known["word", "lemma"], "word", "left", maintain_order="left")
    found = (
        parts.join(
            known.select("offensive", other=WORD, its=LEMMA), "other", "left", maintain_order="left"
        )
        .with_columns(given["word", "lemma"][parts["row"]])
        .select(
            "row",
            related=pl.when(_reveals(OTHER, pl.coalesce("its", OTHER))).then(OTHER),
            offensive=pl.when("offensive").then(OTHER),
        )
        .group_by("row")
        .agg(pl.all().first(ignore_nulls=True))
    )
    length = pl.col("clue").str.len_chars()
    too_long = f"The clue for {{}} has {{}} characters, and {MAX_TEXT} is the limit."
    fault = pl.coalesce(
        pl.when(LEMMA.is_null()).then(pl.format(NO_WORD, WORD)),
        pl.when(length > MAX_TEXT).then(pl.format(too_long, WORD, length)),
        pl.format('The clue for {} holds "{}", which gives it away.', WORD, "related"),
    )
    judged = given.join(found, "row", "left", maintain_order="left")
    return judged.select(fault.alias("fault"), "offensive").fill_null("").rows()


def _clues_in(edition: EditionConfig, path: Path, words: pl.DataFrame) -> list[tuple[Word, str]]:
    """A sheet's words and clues. One that may not be shown becomes "", and cancels any earlier."""
    sheet, is_typed = edition.sheet(CLUES, path), edition.typed_rows(CLUES, path)
    clues = [(as_word(row["word"], edition.language.alphabet), row["clue"]) for row in sheet.rows]
    lines = (row.lines for row in sheet.rows)
    verdicts = dict(zip(lines, zip(clues, checked(words, clues), strict=True), strict=True))

    def parse(row: Row) -> tuple[Word, str]:
        (word, clue), (fault, offensive) = verdicts[row.lines]
        if fault and is_typed(row):
            raise InputError(fault)
        if offensive and is_typed(row):
            said = f'this clue holds "{offensive}", which is never shown, so neither is the clue'
            edition.remarks.add(warnings=[f"{row.origin}: {said}. Reword it."])
        return word, "" if offensive or fault else clue

    return sheet.parsed(parse) if path.name == MORE_CLUES else list(sheet.keyed(parse).items())


def clue_table(edition: EditionConfig, words: pl.DataFrame) -> pl.DataFrame:
    """For each word that can be shown, the `clue` in force and any `more`."""
    clues: dict[Word, list[str]] = {}
    for path in filter(edition.draft.has, edition.inherited(*CLUE_FILES)):
        # Livelier clues are sorted, so that the order of a sheet's rows changes no puzzle's clue.
        for word, clue in sorted(_clues_in(edition, path, words)):
            if path.name != MORE_CLUES:
                clues[word] = [clue]
            elif clue and word in clues:
                clues[word].append(clue)
    if spellings := read_spellings(edition):
        clues = {spellings[word]: its for word, its in clues.items() if word in spellings} | clues
        clues = {word: [respelt(each, spellings) for each in its] for word, its in clues.items()}
    rows = [(word, "\n".join(its)) for word, its in clues.items() if its[0]]
    table = pl.DataFrame(rows, dict.fromkeys(("word", "clue"), pl.String), orient="row")
    its = pl.col("clue").str.split("\n").list
    shown = words["word", "length"].filter(words["tier"].is_in(FAMILIAR_TIERS))
    clued = table.with_columns(clue=its.first(), more=its.slice(1))
    return shown.join(clued, "word", maintain_order="left")


def plain_and_further(clues: Clues) -> tuple[dict[Word, str], dict[Word, Sequence[str]]]:
    """Each word's plain clue, and the further ones of the words that have any."""
    plain = {word: its[0] for word, its in clues.items()}
    return plain, {word: its[1:] for word, its in clues.items() if its[1:]}


def chosen_clue(known: Sequence[str], id: str, slot: str, other_rungs: Set[Word]) -> str:
    """Which of a word's clues a puzzle gives, the plain one being first. `clueFor` is its twin.

    The harder levels get a livelier one. A clue that names another rung is avoided.
    """
    plain, *more = known
    turn = sum(map(ord, id)) % max(len(more), 1)
    more, (noun, _, level) = more[turn:] + more[:turn], slot.partition("-")
    if noun != "ladder":
        return plain
    options = list(filter(None, [*more, plain] if int(level) >= LIVELY_FROM else [plain, *more]))
    fair = (clue for clue in options if other_rungs.isdisjoint(words_in(clue)))
    return next(fair, options[0] if options else "")
