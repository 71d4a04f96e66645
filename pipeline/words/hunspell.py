"""Reading Hunspell dictionaries. Affixes are not expanded, and flags only rule out non-words."""

import re
from pathlib import Path

import polars as pl

from pipeline.io.files import affix_file, read_bytes, read_text

HUNSPELL_HEADER = re.compile(r"\d+[ \t]*\n(?:[^\s/]+\n){0,200}[^\W\d]+/\S")
FORBIDDEN = "FORBIDDENWORD"
ONLY_A_PART = ("NEEDAFFIX", "PSEUDOROOT", "ONLYINCOMPOUND")
FLAG_PATTERNS = {"long": "..", "num": r"\d+"}  # Otherwise a flag is one character.


def encoding_of(path: Path) -> str:
    """The encoding that a dictionary's .aff file names; "" for any other list."""
    if ".dic" not in path.suffixes or not affix_file(path).is_file():
        return ""
    named = re.search(rb"(?m)^SET[ \t]+(?:microsoft-)?([\w-]+)", read_bytes(affix_file(path)))
    return named[1].decode().lower() if named else ""


def _is_no_word(path: Path) -> pl.Expr:
    """Whether an entry's flags forbid its word, or allow it only as a part of others."""
    text = (
        read_text(affix_file(path), encoding=encoding_of(path))
        if affix_file(path).is_file()
        else ""
    )
    pairs = re.findall(r"(?m)^(\w+)[ \t]+(\S+)", text)
    settings, flags = dict(pairs), pl.col("flags")
    # AF lines number whole sets of flags. The first of them only counts the others.
    if aliases := [value for name, value in pairs if name == "AF"][1:]:
        flags = flags.replace({str(number): its for number, its in enumerate(aliases, 1)})
    flags = flags.str.extract_all(FLAG_PATTERNS.get(settings.get("FLAG", ""), "."))
    forbidden, *parts = (
        flags.list.contains(settings.get(name, "")).fill_null(False)
        for name in (FORBIDDEN, *ONLY_A_PART)
    )
    return pl.any_horizontal(forbidden.any().over("word"), *parts)


def hunspell_entries(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    entries = rows.with_columns(
        word=text.str.extract(r"^([^/\t]*?)(?: +\w\w:|/|\t|$)"),
        flags=text.str.extract(r"^[^/\t]+/(\S+)"),
    )
    is_count = (pl.int_range(pl.len()) == 0) & text.str.contains(r"^\d")
    reason = pl.coalesce(
        pl.when(is_count).then(pl.lit("title or header")),
        pl.when(_is_no_word(path)).then(pl.lit("no word, by its flags")),
    )
    return entries.select("line", "word", "flags", reason=reason)
