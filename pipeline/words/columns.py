"""A word list in lines: a table whose layout is guessed, or a Hunspell dictionary."""

import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import polars as pl

from pipeline.io.cells import NUMBER, PADDING, cells_of, delimiter_of
from pipeline.io.errors import InputError
from pipeline.io.files import affix_file, at, read_bytes, read_text

Rows = list[list[str]]
FIELDS = ("word", "count", "size", "lemma", "also_name")
HEADINGS = {
    "word": ("word", "words", "ord", "term", "token", "form", "wordform", "ordform", "oppslag"),
    "count": ("count", "counts", "frequency", "freq", "occurrences", "antall", "frekvens"),
    "zipf": ("zipf",),
    "size": ("size",),
    "lemma": ("lemma", "grunnform"),
    "also_name": ("also_name",),
}
RANK_HEADINGS = ("rank", "rang", "nr", "no", "id", "index", "loepenr", "")
DELIMITERS = "\t;, "
SAMPLE, TOP, MAX_LINE_LENGTH, MAX_COLUMNS = 200, 20, 10_000, 24


def _split(texts: pl.Series, delimiter: str | None) -> pl.Series:
    """Split each line into cells, dropping those past the limit.

    Only a line with quotes goes through the csv module, which is slow.
    """
    if delimiter is None:
        return texts.reshape((-1, 1)).arr.to_list()
    if delimiter == " ":
        texts = texts.str.replace_all(" +", " ")
    quoted = texts.str.contains(f'"[^"]*{delimiter}[^"]*"')
    if quoted.any():
        parted = ["\x1f".join(cells_of(line, delimiter)) for line in texts.filter(quoted)]
        texts = texts.str.replace_all(delimiter, "\x1f").scatter(quoted.arg_true(), parted)
        delimiter = "\x1f"
    counts = texts.filter(texts.str.len_bytes() > MAX_COLUMNS).str.count_matches(delimiter)
    if counts.gt(MAX_COLUMNS).any():
        texts = texts.str.extract(f"^((?:[^{delimiter}]*{delimiter}?){{0,{MAX_COLUMNS}}})")
    return texts.str.split(delimiter)


def _sample(texts: pl.Series, delimiter: str | None) -> Rows:
    return [[cell.strip(PADDING) for cell in row] for row in _split(texts, delimiter).to_list()]


def _header(top: Rows, named_table: bool) -> int | None:
    """The index of the header among the first rows, if there is one."""
    numbered = [i for i, row in enumerate(top) if any(map(NUMBER.fullmatch, row)) and len(row) > 1]
    for index, row in enumerate(top):
        if index not in numbered and set(row) & set(HEADINGS["word"]):
            # In a plain list, "word" is a word. It is a heading only atop a .csv or .tsv file.
            is_table = named_table or sum(map(bool, row)) > 1
            # And "word,noun" is an entry where other lines say "noun" too.
            tags = set(row[1:]).difference([""], *HEADINGS.values())
            is_entry = any(tags & set(other[1:]) for other in top if other is not row)
            return index if is_table and not is_entry else None
        if row[0].isalpha() and len(row) >= len(top[-1]):
            break  # Only titles stand above a header.
    if numbered and numbered[0] and sum(map(bool, top[numbered[0] - 1])) > 1:
        return numbered[0] - 1
    return None


def _are_forms(forms: list[str], lemmas: list[str]) -> bool:
    """Whether one column holds the inflections of another, as in `17 lampe lampen`."""
    alike = sum(form[:2] == lemma[:2] for form, lemma in zip(forms, lemmas, strict=True))
    return len(set(forms)) > len(set(lemmas)) and 2 * alike > len(forms)


def _positions(header: list[str], rows: Rows) -> dict[str, int]:
    """Which column holds which field: by its heading, or else by what it holds."""
    found = {
        f: header.index(h) for f, names in HEADINGS.items() for h in names[::-1] if h in header
    }
    width = max(map(len, rows), default=1)
    columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
    numeric = [
        index
        for index, cells in enumerate(columns)
        if 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > sum(map(bool, cells))
    ]
    first, *later = [i for i in range(width) if i not in numeric and any(columns[i])] or [0]
    if "word" not in found and later and _are_forms(columns[later[0]], columns[first]):
        return {"lemma": first, "word": later[0]}  # A number beside them is an id, not a count.
    word = found.setdefault("word", first)
    ranks = {i for i, name in enumerate(header) if name in RANK_HEADINGS or name.endswith("_id")}
    for index in sorted(set(numeric) - ranks - set(found.values()), key=lambda i: (i < word, i)):
        values = [int(cell) for cell in columns[index] if cell.isdecimal() and len(cell) < 20]
        if index > word or values != sorted(set(values)):  # A rising first column is a rank.
            found.setdefault("count", index)
    return found


def _fields(header: list[str], positions: dict[str, int]) -> dict[str, pl.Expr]:
    """An expression for each field, which picks it from a row's `cells`."""
    cells = pl.col("cells").list
    fields = {
        name: cells.get(index, null_on_oob=True).str.strip_chars(PADDING)
        for name, index in positions.items()
    }
    if positions.get("count", -1) >= max(len(header) - 1, positions["word"]):
        # "the 1 234" and "the,1,234" part their thousands with the delimiter itself.
        rest = cells.slice(positions["count"]).list.join(" ")
        grouped = rest.str.contains(r"^\d{1,3}( \d{3})+$")
        fields["count"] = pl.when(grouped).then(rest).otherwise(fields["count"])
    if (zipf := fields.pop("zipf", None)) is not None:
        uses = 10 ** zipf.str.replace(",", ".").cast(pl.Float64, strict=False)
        fields["count"] = pl.coalesce(
            uses.round().cast(pl.Int64, strict=False).cast(pl.String), zipf
        )
    return fields


def _has_notes(lines: pl.Series) -> bool:
    """Whether what follows each line's first word is a tag or a definition, and not a phrase."""
    texts = [[cell for cell in line.split() if not NUMBER.fullmatch(cell)] for line in lines]
    noted = [cells for cells in texts if len(cells) > 1]
    if 10 * len(noted) < 9 * len(texts) or not noted:
        return False
    firsts, lasts = {cells[0] for cells in noted}, {cells[-1] for cells in noted}
    return (
        sum(map(len, noted)) >= 3 * len(noted)
        or 2 * len(lasts) <= len(noted)  # Tags repeat.
        or all(map(str.isupper, firsts)) != all(map(str.isupper, lasts))
        or not all(map(str.isalpha, lasts))
        or _are_forms([cells[1] for cells in noted], [cells[0] for cells in noted])
    )


def _phrases_joined(texts: pl.Series) -> pl.Series:
    """The lines with no-break spaces inside phrases, so that `ice cream 12` splits in two."""
    if _has_notes(texts.tail(SAMPLE)):
        return texts
    is_header = texts.str.to_lowercase().str.split(" ").list.eval(
        pl.element().is_in([*chain(*HEADINGS.values()), *RANK_HEADINGS])
    ).list.all() & (pl.int_range(len(texts), eager=True) < TOP)
    joined = texts.str.replace_all(r"(\p{L}) +(\p{L})", "${1}\xa0${2}")
    return texts.zip_with(is_header, joined)


def _table(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    """The entries of a list with one entry a line, in one column or several."""
    if (long := rows.filter(pl.col("text").str.len_chars() > MAX_LINE_LENGTH)).height:
        raise InputError(
            f"{at(path, long['line'][0])}: over the limit of {MAX_LINE_LENGTH:,} characters. "
            "Put one word on each line."
        )
    delimiter = delimiter_of(rows["text"].tail(SAMPLE).to_list(), DELIMITERS)
    if delimiter == " ":
        rows = rows.with_columns(_phrases_joined(rows["text"]))
    top = _sample(rows["text"].head(TOP).str.to_lowercase(), delimiter)
    index = _header(top, bool({".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes}))
    header, above = ([], 0) if index is None else (top[index], index + 1)
    titles = rows.head(above).select("line", word="text", reason=pl.lit("title or header"))
    rows = rows.slice(above)
    fields = _fields(header, _positions(header, _sample(rows["text"].tail(SAMPLE), delimiter)))
    # Slice by slice, since cells take several times the room of their lines.
    parts = (
        part.with_columns(cells=_split(part["text"], delimiter)).select("line", **fields)
        for part in rows.iter_slices(200_000)
    )
    return pl.concat([*parts, titles], how="diagonal")


def _running_words(texts: pl.Series) -> pl.Expr:
    """An expression that splits a line into words: at commas if the list has any, else spaces."""
    has_commas = texts.tail(SAMPLE).str.contains("[,;]").any()
    return pl.col("text").str.extract_all(r"[^\s,;][^,;]*" if has_commas else r"\S+")


def _is_running_text(rows: pl.DataFrame) -> bool:
    """Whether the words follow each other along the lines, as in `lamp, rope, tent`."""
    lines = rows.tail(SAMPLE).select(pl.col("text").str.slice(0, MAX_LINE_LENGTH))
    words = lines.select(_running_words(lines["text"]))["text"].explode().str.strip_chars(PADDING)
    if 10 * words.str.contains(r"^\p{L}+( \p{L}+){0,2}$").sum() < 9 * len(words):
        return False
    if rows.height == 1:
        is_header = words.str.to_lowercase().is_in(list(chain(*HEADINGS.values()))).all()
        return len(words) > 1 and not is_header
    # Tags repeat, and so do the words of definitions, which also differ from a headword's case.
    is_one_case = (words.str.to_lowercase() == words).n_unique() == 1
    return len(words) >= 3 * len(lines) and is_one_case and 50 * words.n_unique() > 49 * len(words)


def column_entries(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    """The entries of a table, of a plain list, or of words that run along the lines."""
    if not _is_running_text(rows):
        return _table(path, rows)
    words = rows.select("line", word=_running_words(rows["text"])).explode("word")
    return words.with_columns(pl.col("word").str.strip_chars(PADDING))


def read_lines(
    path: Path, content: str, reader: Callable[[Path, pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Split the content into lines, and have `reader` turn them into entries.

    Blank lines and comments bypass it, and come back with that as their `reason` to be skipped.
    """
    texts: pl.Series = pl.Series("text", [content.removesuffix("\n")]).str.split("\n")[0]
    lines = texts.str.strip_chars(" \xa0").to_frame("text").with_row_index("line", 1)
    is_other = lines["text"].str.contains(r'^(#|[\s,;"]*$)')
    reason = pl.when(pl.col("text").str.starts_with("#")).then(pl.lit("comment"))
    others = lines.filter(is_other).select("line", word="text", reason=reason.fill_null("blank"))
    if is_other.all():
        return others
    return pl.concat([reader(path, lines.filter(~is_other)), others], how="diagonal")


# Hunspell. Affixes are not expanded, and flags only rule out non-words.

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
