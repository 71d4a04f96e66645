"""Which words call up a picture, and the scenes that they belong to. Both add to appeal."""

from pathlib import Path

import polars as pl

from pipeline.config.edition import EditionConfig
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.words.marks import PICTURES, SHIPPED_PICTURES
from pipeline.words.tiers import NO_WORD, Word, as_word

MAX_SCENES = 62  # A word's scenes are the bits of one integer.


def _labels(
    edition: EditionConfig, path: Path, words: pl.Series
) -> dict[Word, tuple[int, list[str]]]:
    sheet, is_typed = edition.sheet(PICTURES, path), edition.typed_rows(PICTURES, path)
    spelt = {row.lines: as_word(row["word"], edition.language.alphabet) for row in sheet.rows}
    known = set(words.filter(words.is_in(list(spelt.values()))))

    def parse(row: Row) -> tuple[Word, tuple[int, list[str]]]:
        if (picture := row["picture"].partition(".")[0]) not in ("-1", "0", "1", "2"):
            raise InputError(f'"{row["picture"]}" is not a picture. Use -1, 0, 1 or 2.')
        if (word := spelt[row.lines]) not in known and is_typed(row):
            raise InputError(NO_WORD.format(word))
        return word, (int(picture), row["scenes"].lower().split())

    return sheet.keyed(parse)


def with_pictures(edition: EditionConfig, words: pl.DataFrame) -> pl.DataFrame:
    """The words with `picture`, and with `scenes`, which has a bit set for each scene.

    A picture of 1 names something that can be seen or touched, and 2 is also a pleasure to meet.
    An adverb or office word has -1.
    """
    labels = dict(
        each
        for path in edition.inherited(SHIPPED_PICTURES, PICTURES.name)
        for each in _labels(edition, path, words["word"]).items()
    )
    names = sorted({scene for _, scenes in labels.values() for scene in scenes})
    if len(names) > MAX_SCENES:
        raise InputError(
            f"{PICTURES.name} of {edition.code} is over the limit of {MAX_SCENES} scenes."
        )
    rows = [
        (word, picture, sum(1 << names.index(scene) for scene in set(scenes)))
        for word, (picture, scenes) in labels.items()
    ]
    table = pl.DataFrame(
        rows, {"word": pl.String, "picture": pl.Int8, "scenes": pl.Int64}, orient="row"
    )
    labelled = words.join(table, "word", "left", maintain_order="left")
    return labelled.with_columns(pl.col("picture", "scenes").fill_null(0))
