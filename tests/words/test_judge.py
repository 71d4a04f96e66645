"""The tier rules, worked out for all words at once, against the same rules word by word."""

import random

import polars as pl
import pytest
from plain_judge import verdict_rows

from pipeline.config.settings import Language
from pipeline.words.families import Endings, Families
from pipeline.words.judge import Judge
from pipeline.words.marks import Mark
from pipeline.words.tiers import Tier

LANGUAGE = Language(
    alphabet="bdeså",
    sources=[{"file": "none"}],
    endings=["s", "e", "e>ed", "+ed", "å>es"],
    plural_endings=["s"],
)
COLUMNS = "word", "lemma", "tier", "rule", "offensive", "plural", "family_zipf"


def random_entries(luck):
    """So few letters that most words are forms of others, by their endings or by their source."""
    stems = ["".join(luck.choices("bdeå", k=luck.randint(2, 3))) for _ in range(40)]
    endings = "", "", "s", "e", "d", "es", "bed", "ded"
    words = sorted({stem + luck.choice(endings) for stem in stems * 6})
    rows = [
        {
            "word": word,
            "lemma": "|".join(
                luck.sample([word, word[:-1], word[:-2] + "å", luck.choice(words)], count)
            )
            or None,
            "zipf": luck.choice([0, 2.4, 2.5, 3.0, 3.5, 3.5, 4.2]),
            "size": luck.choice([None, 10, 35, 50]),
            "also_name": luck.random() < 0.2,
            "loan": luck.random() < 0.2,
        }
        for word in words
        for count in [luck.choice([0, 1, 1, 2, 3])]
    ]
    return pl.DataFrame(rows)


def random_marks(luck, words):
    return {
        word: Mark(
            word, luck.choice(list(Tier)), "", luck.random() < 0.8, luck.random() < 0.5, layer, word
        )
        for word in luck.sample(words, len(words) // 3)
        for layer in [luck.randrange(3)]
    }


@pytest.mark.parametrize("seed", range(12))
def test_the_judge_agrees_with_its_plain_twin(seed):
    entries = random_entries(luck := random.Random(seed))
    marks = random_marks(luck, entries["word"].to_list()) if seed else {}
    verdicts = Judge(entries, Families(entries, Endings(LANGUAGE)), marks, LANGUAGE).verdicts()
    assert sorted(verdicts[COLUMNS].rows()) == verdict_rows(entries, LANGUAGE, marks)
