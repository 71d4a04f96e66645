"""The filter stage: the words that fit the language, each with a tier and an obscurity."""

from collections.abc import Mapping

import polars as pl

from pipeline.config.language import Language
from pipeline.words.families import Endings, Families
from pipeline.words.judge import Entry, Judge
from pipeline.words.lists import tally
from pipeline.words.marks import Mark
from pipeline.words.tiers import FAMILIAR_TIERS, Tier, Word

EVERYDAY_ZIPF = 5.0  # Obscurity 0: everybody knows a word this frequent.
POINTS_PER_ZIPF = 14
SMALLEST_SIZE = 10
OUTSIDE = "outside the alphabet"


def obscurity(commonness: pl.Expr) -> pl.Expr:
    """0 to 100 from a Zipf-like value, on a scale that is the same for every list."""
    return ((EVERYDAY_ZIPF - commonness) * POINTS_PER_ZIPF).round().clip(0, 100).cast(pl.Int16)


def misfit(language: Language) -> pl.Expr:
    length = pl.col("word").str.len_chars()
    return pl.coalesce(
        pl.when(~pl.col("word").str.contains(f"^[{language.alphabet}]+$")).then(pl.lit(OUTSIDE)),
        pl.when(length < language.min_length).then(pl.lit("too short")),
        pl.when(length > language.max_length).then(pl.lit("too long")),
    )


def _with_marked(
    entries: pl.DataFrame, unlisted: pl.DataFrame, marks: Mapping[Word, Mark]
) -> pl.DataFrame:
    added = (
        pl.DataFrame({"word": list(marks)}, {"word": pl.String})
        .filter(
            ~pl.col("word").is_in(
                entries.filter(pl.col("word").is_in(list(marks)))["word"].implode()
            )
        )
        .join(unlisted, on="word", how="left")
        .with_columns(pl.col("zipf").fill_null(0), sources=pl.lit("marks"))
        .with_columns(also_name=False, loan=False)
    )
    return pl.concat([entries, added], how="diagonal")


def _in_play(
    entries: pl.DataFrame, language: Language, marks: Mapping[Word, Mark], endings: Endings
) -> pl.DataFrame:
    """The few words that a rule or a mark could move from `accepted`, and their lemmas."""
    tiers = language.tiers
    floor = min(tiers.familiar_zipf, tiers.short_familiar_zipf, tiers.inflection_zipf)
    reaching = [word for word, mark in marks.items() if mark.covers_forms]
    named = [*marks, *(form for word in reaching for form in endings.forms(word))]
    lemmas = pl.col("lemma").str.split("|")
    return entries.filter(
        (pl.col("zipf") >= floor)
        | pl.col("word").is_in(pl.Series(named, dtype=pl.String).implode())
        | lemmas.list.eval(pl.element().is_in(reaching)).list.any()
    )


def _judged(entries: pl.DataFrame, language: Language, marks: Mapping[Word, Mark]) -> pl.DataFrame:
    endings = Endings(language)
    playing = _in_play(entries, language, marks, endings)
    words = playing["word"].to_list()
    facts = playing.select("zipf", "size", pl.col("also_name") | pl.col("loan")).rows()
    known = dict(zip(words, map(Entry._make, facts), strict=True))
    families = Families(dict(zip(words, playing["lemma"], strict=True)), endings)
    judge = Judge(known, families, marks, language.tiers)
    plural_endings = tuple(language.plural_endings)

    def zipf(word: Word) -> float:
        return known[word].zipf if word in known else 0

    rows = []
    for word, (tier, rule, offensive) in judge.verdicts().items():
        lemma = (
            word
            if judge.is_base(word)
            else max((x for x in families.lemmas[word] if x != word), key=zipf, default=word)
        )
        plural = lemma != word and word.endswith(plural_endings)
        family_zipf = max(map(zipf, (word, lemma, *families.forms.get(word, ()))))
        rows.append((word, lemma, tier.value, rule, offensive, plural, family_zipf))
    schema = {"word": str, "lemma": str, "tier": str, "rule": str, "offensive": bool}
    return pl.DataFrame(rows, schema | {"plural": bool, "family_zipf": float}, orient="row")


def _hide_compounds(words: pl.DataFrame, patterns: list[str], marked: list[Word]) -> pl.DataFrame:
    if not patterns:
        return words
    hides = words.select(pl.any_horizontal(map(pl.col("word").str.contains, patterns))).to_series()
    hides &= ~words["word"].is_in(marked) & ~words["offensive"] & (words["tier"] != Tier.BLOCKED)
    return words.with_columns(
        tier=pl.when(hides).then(pl.lit(Tier.HIDDEN.value)).otherwise("tier"),
        rule=pl.when(hides).then(pl.lit("matches hidden_patterns")).otherwise("rule"),
        offensive=hides | words["offensive"],
    )


def only_showing(words: pl.DataFrame, listed: pl.Series) -> pl.DataFrame:
    """The words, with the familiar ones that are not listed made merely accepted."""
    lowered = pl.col("tier").is_in(FAMILIAR_TIERS) & ~pl.col("word").is_in(listed.implode())
    return words.with_columns(
        tier=pl.when(lowered).then(pl.lit(Tier.ACCEPTED.value)).otherwise("tier"),
        rule=pl.when(lowered).then(pl.lit("not in only_words")).otherwise("rule"),
    )


def word_table(
    entries: pl.DataFrame, unlisted: pl.DataFrame, language: Language, marks: Mapping[Word, Mark]
) -> dict[str, pl.DataFrame]:
    """The tables `words` and `skipped_words`."""
    entries = _with_marked(entries, unlisted, marks)
    # Words that do not fit are judged too: "er" is too short to play, but not to be a lemma's form.
    judged = _judged(entries, language, marks)
    entries = entries.with_columns(reason=misfit(language))
    weights = language.obscurity
    commonness = (
        (pl.col("zipf") + pl.coalesce("family_zipf", "zipf")) / 2
        - weights.per_size * (pl.col("size").fill_null(SMALLEST_SIZE) - SMALLEST_SIZE)
        - weights.unfamiliar * (pl.col("tier") == Tier.ACCEPTED)
    )
    words = (
        entries.filter(pl.col("reason").is_null())
        .join(judged, on="word", how="left", suffix="_judged")
        .with_columns(
            pl.col("tier").fill_null(Tier.ACCEPTED.value),
            pl.col("rule").fill_null("too rare to be familiar"),
            pl.col("offensive", "plural").fill_null(False),
            lemma=pl.coalesce("lemma_judged", pl.col("lemma").str.replace(r"\|.*", ""), "word"),
            length=pl.col("word").str.len_chars().cast(pl.Int8),
        )
        .select(
            *("word", "length", "tier", obscurity(commonness).alias("obscurity"), "lemma"),
            *("zipf", "rank", "offensive", "plural", "rule", "sources"),
        )
        .sort("word")
    )
    words = _hide_compounds(words, language.hidden_patterns, list(marks))
    return {"words": words, "skipped_words": tally(entries.drop_nulls("reason"))}
