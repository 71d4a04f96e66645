"""Finding the delimiter, the header and the columns of a word list."""

import re
from pathlib import Path

import polars as pl

FIELDS = ("word", "count", "size", "lemma", "also_name")
HEADINGS = {
    "word": ("word", "words", "ord", "term", "token", "form", "wordform", "ordform"),
    "count": ("count", "counts", "frequency", "freq", "occurrences", "antall", "frekvens"),
    "size": ("size",),
    "lemma": ("lemma",),
    "also_name": ("also_name",),
}
RANK_HEADINGS = ("rank", "rang", "nr", "no", "id", "index", "")
NUMBER = re.compile(r"\d[\d\s.,'’_]*([eE][-+]?\d+)?")
# A comma between digits groups thousands, and a space only parts a word from a number.
DELIMITERS = {"\t": r"\t", ";": ";", ",": r"\D,|,\D", " ": r'^\S*\D +"?\d|^\d\S* +\D'}
SAMPLE = 200
PADDING = '" \t\xa0\ufeff\u200b'


def _delimiter(texts: list[str]) -> str | None:
    for delimiter, pattern in DELIMITERS.items():
        if 2 * sum(bool(re.search(pattern, text)) for text in texts) >= max(len(texts), 1):
            return delimiter
    return None


def _cells(texts: pl.Series, delimiter: str | None) -> pl.Series:
    if delimiter is None:
        return texts.reshape((-1, 1)).arr.to_list()
    if delimiter == " ":
        return texts.str.extract_all(r'"[^"]*"|[^ ]+')
    if not texts.str.contains('"', literal=True).any():
        return texts.str.split(delimiter)
    # Splitting each line by itself keeps a stray quote from swallowing the lines below it.
    cells = (delimiter + texts).str.extract_all(f'{delimiter} *(?:"[^"]*")?[^{delimiter}]*')
    return cells.list.eval(pl.element().str.slice(1))


def _plain(rows: pl.Series) -> list[list[str]]:
    return [[cell.strip(PADDING).lower() for cell in row] for row in rows.to_list()]


def _header(top: list[list[str]], named_table: bool) -> int | None:
    """The index of the header among the first rows, if there is one."""
    numbered = [i for i, row in enumerate(top) if any(map(NUMBER.fullmatch, row)) and len(row) > 1]
    for index, row in enumerate(top):
        if index not in numbered and set(row) & set(HEADINGS["word"]):
            # In a plain list, "word" is a word. It is a heading only atop a .csv or .tsv file.
            below_titles = all(not above[0].isalpha() for above in top[:index])
            if sum(map(bool, row)) > 1 or (named_table and below_titles):
                return index
    if numbered and numbered[0] and sum(map(bool, top[numbered[0] - 1])) > 1:
        return numbered[0] - 1
    return None


def _positions(header: list[str], rows: list[list[str]]) -> dict[str, int]:
    """Which column holds which field: by its heading, or else by what it holds."""
    found = {
        f: header.index(h) for f, names in HEADINGS.items() for h in names[::-1] if h in header
    }
    numeric, textual = [], []
    for index in range(max(map(len, rows), default=1)):
        filled = [row[index] for row in rows if len(row) > index and row[index]]
        if 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in filled) > len(filled):
            numeric.append(index)
        elif filled:
            textual.append(index)
    word = found.setdefault("word", textual[0] if textual else 0)
    ranks = {index for index, heading in enumerate(header) if heading in RANK_HEADINGS}
    for index in sorted(set(numeric) - ranks - set(found.values()), key=lambda i: (i < word, i)):
        values = [int(row[index]) for row in rows if len(row) > index and row[index].isdecimal()]
        if index > word or values != sorted(set(values)):  # A rising first column is a rank.
            found.setdefault("count", index)
    return found


def split_columns(path: Path, lines: pl.DataFrame) -> pl.DataFrame:
    """The lines (line, text) as fields, with a reason on each line that is no entry."""
    text = pl.col("text")
    lines = lines.with_columns(text.str.strip_chars(" \xa0")).with_columns(
        reason=pl.when(text.str.contains(r'^[\s,;"]*$'))
        .then(pl.lit("blank"))
        .when(text.str.starts_with("#"))
        .then(pl.lit("comment"))
    )
    others, rows = lines.drop_nulls("reason"), lines.filter(pl.col("reason").is_null())
    if rows.is_empty():
        return others.rename({"text": "word"})
    delimiter = _delimiter(rows["text"].tail(SAMPLE).to_list())
    rows = rows.with_columns(cells=_cells(rows["text"], delimiter))
    top = _plain(rows["cells"].head(20))
    header_index = _header(top, bool({".csv", ".tsv"} & {s.lower() for s in path.suffixes}))
    header, above = ([], 0) if header_index is None else (top[header_index], header_index + 1)
    titles = rows.head(above).select("line", "text", reason=pl.lit("title or header"))
    rows = rows.slice(above)
    positions = _positions(header, _plain(rows["cells"].tail(SAMPLE)))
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
    if "zipf" in header:
        zipf = cells.get(header.index("zipf"), null_on_oob=True).str.strip_chars(PADDING)
        uses = 10 ** zipf.str.replace(",", ".").cast(pl.Float64, strict=False)
        fields["count"] = pl.coalesce(
            uses.round().cast(pl.Int64, strict=False).cast(pl.String), zipf
        )
    not_entries = pl.concat([titles, others]).rename({"text": "word"})
    return pl.concat([rows.select("line", **fields), not_entries], how="diagonal")
