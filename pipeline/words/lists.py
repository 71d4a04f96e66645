"""The one reader for word lists, in whatever shape an editor brings them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.io.errors import InputError
from pipeline.io.files import Draft, at, shown
from pipeline.words.columns import (
    FIELDS,
    HUNSPELL_HEADER,
    MAX_LINE_LENGTH,
    column_entries,
    encoding_of,
    hunspell_entries,
    read_lines,
)
from pipeline.words.tiers import odd_capitals

MAX_ENTRIES = 2_500_000
EXAMPLES = 5
TOTALS = ("total", "totalt", "sum")  # A last row with one of these may be a sum, and no word.
UNUSABLE = ("not only letters",)  # The reasons for skipping a line that may lose a word.
ENDINGS = r"\s*/\s*-.*"  # As a learner's list gives them: hytte/-a el. -en.
STRING = re.compile(
    r"""(["'`])((?:\\.|(?!\1)[^\\\n]){0,200})\1|//[^\n]*|#[^\n]*|/\*.*?(?:\*/|$)""", re.DOTALL
)
COMMENTS = re.compile(r"(?:\s|#[^\n]*|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
ASSIGNMENT = re.compile(r"(?:[\w .:<>\[\]]+=|export default\b)[^\n]*[\[({]")
CODE_SUFFIXES = {".js", ".mjs", ".ts", ".py", ".java", ".kt", ".swift", ".cs", ".go", ".rs", ".rb"}
ARRAY = re.compile(r"""[\[({]\s*(?:(?://|#)[^\n]*\s*)*["'`]""")


@dataclass(frozen=True)
class WordList:
    words: pl.DataFrame  # word, count, size, lemma, also_name; in the file's order
    skipped: pl.DataFrame  # reason, lines, examples
    unusable: pl.Series  # The skipped entries that may have been meant as words.
    lines: int  # The entries that were meant as words, usable or not.
    flagged: int  # Those that had Hunspell's affix flags, which are not expanded.


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{shown(path)} is over the limit of {MAX_ENTRIES:,} lines or entries.")


def _json_entry(item: Any) -> tuple[Any, Any]:
    """The word and count of "cat", ["cat", 3] or {"word": "cat", "count": 3}."""
    if isinstance(item, dict):
        return item.get("word"), item.get("count", item.get("frequency"))
    if isinstance(item, list | tuple) and len(item) == 2:
        return item[0], item[1]
    return item, None


def _json_entries(path: Path, text: str) -> pl.DataFrame:
    _check_count(path, text.count(",") // 2)
    _check_count(path, text.count("[") + text.count("{") - 2)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{at(path, error.lineno)}: not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{shown(path)} is not a JSON array of words.") from error
    if isinstance(data, dict):
        arrays = [value for value in data.values() if isinstance(value, list)]
        if len(arrays) > 1:
            raise InputError(f"{shown(path)} holds several arrays. Keep the one with the words.")
        data = arrays[0] if arrays else list(data.items())
    _check_count(path, len(data))
    entries = [_json_entry(item) for item in data]
    for number, (word, count) in enumerate(entries, 1):
        if not isinstance(word, str) or not isinstance(count, int | float | str | None):
            raise InputError(f"{shown(path)}, entry {number}: expected a word in quotes.")
    columns = {
        "word": [word.encode(errors="replace").decode().strip() for word, _ in entries],
        "count": [None if count is None else str(count) for _, count in entries],
    }
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_row_index("line", 1)


def _code_entries(path: Path, text: str) -> pl.DataFrame:
    """The strings of an array in source code, such as `export const WORDS = ["lamp", 'rope'];`."""
    _check_count(path, text.count(","))
    start = array.start() if (array := ARRAY.search(text)) else len(text)
    strings = [found[2] for found in STRING.finditer(text, start) if found[1]]
    return pl.DataFrame({"word": strings}, {"word": pl.String}).with_row_index("line", 1)


def _entries(path: Path, text: str) -> pl.DataFrame:
    """The file's entries, by the reader that its suffix or its first line calls for."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    body = COMMENTS.sub("", text, count=1)
    if body.startswith(("[", "{")):
        return _json_entries(path, "\n" * (text.count("\n") - body.count("\n")) + body)
    if suffixes & CODE_SUFFIXES or ASSIGNMENT.match(body[:MAX_LINE_LENGTH]):
        return _code_entries(path, body)
    _check_count(path, text.count("\n"))
    is_hunspell = ".dic" in suffixes or HUNSPELL_HEADER.match(body)
    entries = read_lines(path, text, hunspell_entries if is_hunspell else column_entries)
    _check_count(path, entries.height)
    return entries


def _counts(path: Path, entries: pl.DataFrame) -> pl.Series:
    """The counts as numbers. "1.234" is read as 1234, unless the column has decimals."""
    if not entries["count"].count():
        return entries["count"].cast(pl.Float64)
    text = entries["count"].str.replace_all(r"[\s'’_]", "").replace("", None)
    for mark in ".,":
        pattern = re.escape(mark)
        grouped = text.str.contains(rf"^[1-9]\d{{0,2}}({pattern}\d{{3}})+([^\d{pattern}]\d+)?$")
        if (grouped | ~text.str.contains(pattern)).all():
            text = text.str.replace_all(pattern, "")
    counts = text.str.replace(",", ".").cast(pl.Float64, strict=False)
    usable = (counts.is_finite() & (counts >= 0)).fill_null(False)
    if (wrong := entries.filter(text.is_not_null() & ~usable)).height:
        raise InputError(
            f'{at(path, wrong["line"][0])}: "{wrong["count"][0]}" is not a count. '
            "Write a number such as 1234, or leave it out."
        )
    return counts


def tally(rejected: pl.DataFrame) -> pl.DataFrame:
    """Skipped words as counts by reason, with a few examples of each."""
    examples = (
        pl.col("word")
        .head(EXAMPLES)
        .str.slice(0, 40)
        .str.replace_all(r"[\p{Cc}\xa0]", " ")
        .str.join(", ")
    )
    return (
        rejected.group_by("reason")
        .agg(lines=pl.len(), examples=examples)
        .with_columns(pl.col("examples").fill_null(""))
        .sort("reason")
    )


def lowered(texts: pl.Series, alphabet: str) -> pl.Series:
    """A column of texts in lower case and NFC, as `as_word` gives one text."""
    odd = texts.str.contains("[^a-zß-ÿ|]").arg_true()  # Normalizing the rest too would be slow.
    lower = texts[odd].str.normalize("NFC").str.replace_many(odd_capitals(alphabet))
    return texts.clone().scatter(odd, lower.str.to_lowercase().str.normalize("NFC"))


def _sorted_out(
    entries: pl.DataFrame, alphabet: str, capitals_are_names: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entries that are words, and the others as `typed`, each with its `reason`."""
    # Most of a list is plain lower-case Latin, and needs none of this.
    is_plain = entries["word"].str.contains("^[a-zß-öø-ÿ]+$") & entries["reason"].is_null()
    odd = entries.with_row_index().filter(~is_plain.fill_null(False))
    typed = odd["word"].fill_null("").str.normalize("NFC").str.replace(ENDINGS, "")
    # Without an alphabet, only the list's own dotted İ or dotless ı shows that it is Turkish.
    alphabet = alphabet or ("ı" if typed.str.contains("[İı]").any() else "")
    odd = odd.with_columns(typed=typed, word=lowered(typed, alphabet)).with_columns(
        reason=pl.coalesce(
            "reason",
            pl.when(pl.col("word") == "").then(pl.lit("blank")),
            pl.when(~pl.col("word").str.contains(r"^\p{L}+$")).then(pl.lit("not only letters")),
            pl.when(pl.col("typed") != pl.col("word"), capitals_are_names).then(pl.lit("name")),
        )
    )
    kept = entries.with_columns(
        entries["word"].scatter(odd["index"], odd["word"]),
        lemma=lowered(entries["lemma"], alphabet).replace("", None),
    ).filter(is_plain.scatter(odd["index"], odd["reason"].is_null()))
    return kept, odd.drop_nulls("reason")


def read_list(
    path: Path, alphabet: str = "", *, capitals_are_names: bool = False, draft: Draft | None = None
) -> WordList:
    """The file's words in lower case and NFC, each once, and what was skipped."""
    entries = _entries(path, (draft or Draft()).read(path, encoding=encoding_of(path)))
    absent = [name for name in (*FIELDS, "reason", "flags") if name not in entries.columns]
    entries = entries.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    lines, flagged = entries["reason"].null_count(), entries["flags"].count()
    kept, skipped = _sorted_out(entries, alphabet, capitals_are_names)
    if kept.is_empty():
        why = ", ".join(f"{n} {reason}" for reason, n, _ in tally(skipped).iter_rows())
        raise InputError(f"{shown(path)} holds no words (lines skipped: {why or 'none'}).")
    names = skipped.filter(reason="name")["word"].implode()
    kept = kept.with_columns(
        count=_counts(path, kept),
        size=pl.col("size").cast(pl.Int16, strict=False),
        also_name=pl.col("also_name").eq_missing("yes") | pl.col("word").is_in(names),
    )
    if (
        kept.height > 2
        and kept["word"][-1] in TOTALS
        and kept["count"][-1] == kept["count"][:-1].sum()
    ):
        kept, total = kept[:-1], kept[-1:].select(typed="word", reason=pl.lit("total row"))
        skipped = pl.concat([skipped["typed", "reason"], total])
    is_rising = (kept["word"] > kept["word"].shift()).all()  # Far quicker than seeking repeats.
    again = kept.clear() if is_rising else kept.filter(~pl.col("word").is_first_distinct())
    repeats = again.select("word", reason=pl.lit("duplicate"))
    if repeats.height:
        # A repeated line must not make a word more frequent, so counts are never added up.
        lemmas = pl.col("lemma").drop_nulls().unique().sort().str.join("|").replace("", None)
        kept = kept.group_by("word", maintain_order=True).agg(
            pl.col("count", "also_name").max(), pl.col("size").min(), lemmas
        )
    rejected = pl.concat([skipped.select(word="typed", reason="reason"), repeats])
    unusable = rejected.filter(pl.col("reason").is_in(UNUSABLE))["word"]
    return WordList(kept.select(FIELDS), tally(rejected), unusable, lines, flagged)
