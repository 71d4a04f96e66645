"""The filter stage: the words that fit the language, each with a tier and an obscurity."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.config.settings import Language
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.words.families import LEMMA, WORD, Endings, Families, among, rows_of
from pipeline.words.judge import TOO_RARE, Judge
from pipeline.words.lists import UNUSABLE, read_list, tally
from pipeline.words.marks import PICTURES, SHIPPED_PICTURES, Mark
from pipeline.words.tiers import FAMILIAR_TIERS, NO_WORD, Tier, Word, as_word

TIER = pl.col("tier")
EVERYDAY_ZIPF = 5.0  # Obscurity 0: everybody knows a word this frequent.
POINTS_PER_ZIPF = 14
SMALLEST_SIZE = 10
OUTSIDE = "outside the alphabet"
MAX_SCENES = 500
LARGE_PERCENT = 20  # Of a list's lines. Losing so many gets a warning.
NOTES = {"note": str, "source": str, "percent": int, "reason": str, "examples": str}
PLAIN_PATTERN = re.compile(r"[\w^$|()\[\]]+")


def obscurity(commonness: pl.Expr) -> pl.Expr:
    """Turn a Zipf-like value into an obscurity of 0 to 100, on the same scale for every list."""
    return ((EVERYDAY_ZIPF - commonness) * POINTS_PER_ZIPF).round().clip(0, 100).cast(pl.Int16)


def _misfit(language: Language) -> pl.Expr:
    """Why a word does not fit the edition's alphabet or lengths; null if it does."""
    length = WORD.str.len_chars()
    return pl.coalesce(
        pl.when(WORD.str.contains(f"[^{language.alphabet}]")).then(pl.lit(OUTSIDE)),
        pl.when(length < language.min_length).then(pl.lit("too short")),
        pl.when(length > language.max_length).then(pl.lit("too long")),
    )


def _with_added(
    entries: pl.DataFrame, unlisted: pl.DataFrame, sources: Mapping[Word, str]
) -> pl.DataFrame:
    """The sorted entries, with a row for each of these words that they lack, from its source."""
    wanted = pl.DataFrame(sorted(sources.items()), {"word": str, "sources": str}, orient="row")
    added = (
        wanted.filter(~among(WORD, rows_of(entries, wanted["word"])["word"]))
        .join(unlisted, on="word", how="left", maintain_order="left")
        .with_columns(pl.col("zipf").fill_null(0), also_name=False, loan=False)
    )
    return entries.merge_sorted(pl.concat([entries.clear(), added], how="diagonal"), "word")


def _in_play(language: Language, marks: Mapping[Word, Mark], endings: Endings) -> pl.Expr:
    """Whether a rule or a mark could give a word any tier but `accepted`. Only those are judged."""
    tiers = language.tiers
    floor = min(tiers.familiar_zipf, tiers.short_familiar_zipf, tiers.inflection_zipf)
    reaching = [word for word, mark in marks.items() if mark.covers_forms]
    return (
        (pl.col("zipf") >= floor)
        | among(WORD, [*marks, *endings.forms(reaching)["word"]])
        | LEMMA.str.split("|").list.eval(among(pl.element(), reaching)).list.any()
    )


def _judged(entries: pl.DataFrame, language: Language, marks: Mapping[Word, Mark]) -> pl.DataFrame:
    """The tier of each entry that is frequent or marked, by its `row`. All others stay accepted."""
    endings = Endings(language)
    playing = entries.filter(_in_play(language, marks, endings))
    verdicts = Judge(playing, Families(playing, endings), marks, language).verdicts()
    return verdicts.join(playing["word", "row"], "word").drop("word")


def _matches_any(patterns: list[str]) -> pl.Expr:
    """Whether a word matches any of the patterns.

    Simple patterns are joined into one search. Others could clash, or be too large together.
    """
    plain = [pattern for pattern in patterns if PLAIN_PATTERN.fullmatch(pattern)]
    joined = ["|".join(plain)] if plain else []
    others = [pattern for pattern in patterns if pattern not in plain]
    return pl.any_horizontal(False, *map(WORD.str.contains, joined + others))


def _moved(words: pl.DataFrame, which: pl.Expr, tier: Tier, rule: str) -> pl.DataFrame:
    """The words, with those that `which` picks given this tier and rule."""
    rows = words.with_row_index().filter(which)["index"]
    return words.with_columns(
        words["tier"].scatter(rows, tier.value), words["rule"].scatter(rows, rule)
    )


def _labels(
    edition: EditionConfig, path: Path, words: pl.DataFrame
) -> dict[Word, tuple[int, list[str]]]:
    sheet, is_typed = edition.sheet(PICTURES, path), edition.typed_rows(PICTURES, path)
    spelt = {row["word"]: as_word(row["word"], edition.language.alphabet) for row in sheet.rows}
    known = set(rows_of(words[["word"]], list(spelt.values()))["word"].to_list())

    @cache  # Thousands of words share each.
    def label(typed: str, scenes: str) -> tuple[int, list[str]]:
        if (picture := re.sub(r"[.,]0*$", "", typed)) not in ("-1", "0", "1", "2"):
            raise InputError(f'"{typed}" is not a picture. Use -1, 0, 1 or 2.')
        return int(picture), sorted(re.findall(r"[^\s,;]+", scenes.lower()))

    def parse(row: Row) -> tuple[Word, tuple[int, list[str]]]:
        found = label(row["picture"], row["scenes"])
        if (word := spelt[row["word"]]) not in known and is_typed(row):
            raise InputError(NO_WORD.format(word))
        return word, found

    return sheet.keyed(parse)


def _with_pictures(edition: EditionConfig, words: pl.DataFrame) -> pl.DataFrame:
    """The words with `picture` and `scenes`.

    A picture of 1 names something that can be seen or touched, and 2 is also a pleasure to meet.
    An adverb or office word has -1.
    """
    labels = dict(
        each
        for path in edition.inherited(SHIPPED_PICTURES, PICTURES.name)
        for each in _labels(edition, path, words).items()
    )
    if len({scene for _, scenes in labels.values() for scene in scenes}) > MAX_SCENES:
        raise InputError(
            f"{PICTURES.name} of {edition.code} is over the limit of {MAX_SCENES} scenes."
        )
    rows = [(word, picture, " ".join(scenes) or None) for word, (picture, scenes) in labels.items()]
    table = pl.DataFrame(rows, {"word": str, "picture": pl.Int8, "scenes": str}, orient="row")
    labelled = words.join(table, "word", "left", maintain_order="left")
    return labelled.with_columns(pl.col("picture").fill_null(0))


def words_of(
    edition: EditionConfig,
    entries: pl.DataFrame,
    unlisted: pl.DataFrame,
    marks: Mapping[Word, Mark],
    themed: Collection[Word],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The table `words`, and the entries that do not fit the language, each with its `reason`.

    The `themed` words become familiar, unless a mark or the setting hidden_patterns says otherwise.
    """
    language = edition.language
    sources = dict.fromkeys(themed, "themes") | dict.fromkeys(marks, "marks")
    entries = _with_added(entries, unlisted, sources).with_row_index("row")
    # Words that do not fit are judged too: "er" is too short to play, but not to be a lemma's form.
    judged = _judged(entries, language, marks)
    entries = entries.with_columns(reason=_misfit(language))
    weights = language.obscurity
    commonness = (
        (pl.col("zipf") + pl.coalesce("family_zipf", "zipf")) / 2
        - weights.per_size * (pl.col("size").fill_null(SMALLEST_SIZE) - SMALLEST_SIZE)
        - weights.unfamiliar * (TIER == Tier.ACCEPTED)
    )
    words = (
        entries.filter(pl.col("reason").is_null())
        .join(judged, on="row", how="left", suffix="_judged", maintain_order="left")
        .with_columns(
            TIER.fill_null(Tier.ACCEPTED.value),
            pl.col("rule").fill_null(TOO_RARE),
            pl.col("offensive", "plural").fill_null(False),
            lemma=pl.coalesce("lemma_judged", LEMMA.str.split_exact("|", 0).struct[0], "word"),
            length=pl.col("word").str.len_chars().cast(pl.Int8),
        )
        .select(
            *("word", "length", "tier", obscurity(commonness).alias("obscurity"), "lemma"),
            *("zipf", "rank", "offensive", "plural", "rule", "sources"),
        )
    )
    is_unmarked = ~among(WORD, list(marks))
    is_open = is_unmarked & ~pl.col("offensive") & (TIER != Tier.BLOCKED)
    matches = is_open & _matches_any(language.hidden_patterns)
    words = _moved(words, matches, Tier.HIDDEN, "matches hidden_patterns")
    words = words.with_columns(pl.col("offensive") | (TIER == Tier.HIDDEN))
    is_lifted = is_unmarked & among(WORD, themed) & (TIER == Tier.ACCEPTED)
    words = _moved(words, is_lifted, Tier.FAMILIAR, "a theme has it")
    if language.refuse_hidden:
        words = _moved(words, TIER == Tier.HIDDEN, Tier.BLOCKED, "hidden, and refuse_hidden is set")
    if language.only_words:
        listed = read_list(edition.raw(language.only_words), language.alphabet).words["word"]
        is_unlisted = TIER.is_in(FAMILIAR_TIERS) & ~among(WORD, listed)
        words = _moved(words, is_unlisted, Tier.ACCEPTED, "not in only_words")
    return _with_pictures(edition, words), entries.drop_nulls("reason")


def word_notes(misfits: pl.DataFrame, sources: pl.DataFrame, skipped: pl.DataFrame) -> pl.DataFrame:
    """Warnings about the lists: affixes that are not expanded, and many lines lost."""
    notes, foreign = [], misfits.filter(reason=OUTSIDE)
    for source, lines, flagged in sources.rows():
        if flagged:
            notes.append(("affixes", source, 100 * flagged // lines, "", ""))
        unusable = skipped.filter(pl.col("reason").is_in(UNUSABLE), source=source).drop("source")
        its_foreign = foreign.filter(pl.col("sources").str.split(", ").list.contains(source))
        lost = pl.concat([unusable, tally(its_foreign)]).sort("lines", descending=True)
        if (percent := 100 * int(lost["lines"].sum()) // lines) >= LARGE_PERCENT:
            notes.append(("lost-lines", source, percent, lost["reason"][0], lost["examples"][0]))
    return pl.DataFrame(notes, NOTES, orient="row")
