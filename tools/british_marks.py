"""Rewrite raw_wordlists/en/british.csv from the spelling lists of Debian's scowl package.

An American spelling is no longer shown, and its British twin takes its tier.
"""

import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from pipeline import Tier, Workspace

ROOT = Path(__file__).parent.parent
LARGEST_SIZE, LIKENESS = 55, 0.74
FALSE_TWINS = {"matt", "prised", "sweepstake"}
# Check, tire and the like are British words too, so SCOWL gives these no twin.
TWINS_OF_SHARED_WORDS = ("cheque", "kerb", "licence", "metre", "programme", "storey", "tyre")
HEADER = ["word,tier,reason,forms", "# From SCOWL, by tools/british_marks.py."]


def spelt_in(lists: Path, spelling: str) -> set[str]:
    paths = (
        path for path in lists.glob(f"{spelling}-words.*") if int(path.suffix[1:]) <= LARGEST_SIZE
    )
    return {word for path in paths for word in path.read_text("utf-8").split()}


def twin_of(word: str, others: list[str]) -> str | None:
    """The word's other spelling: an anagram, as with centre, or else the most alike, if any."""
    alike = [other for other in others if other[0] == word[0] and abs(len(other) - len(word)) < 3]
    turned = [other for other in alike if sorted(other) == sorted(word)]
    return next(iter(get_close_matches(word, turned or alike, 1, LIKENESS)), None)


def marks(lists: Path) -> Iterator[str]:
    tiers = {word.word: word.tier for word in Workspace(ROOT).edition("en").words()}
    shown = {word for word, tier in tiers.items() if tier in (Tier.FAMILIAR, Tier.FEATURED)}
    american, british, both = (spelt_in(lists, s) for s in ("american", "british", "english"))
    theirs = sorted(tiers.keys() & american - british - both)
    ours = sorted(tiers.keys() & british - american - both - FALSE_TWINS)
    for word in shown.intersection(theirs):
        yield f"{word},accepted,an American spelling,no"
    for word in ours:
        if (twin := twin_of(word, theirs)) and twin in shown and twin_of(twin, ours) == word:
            yield f"{word},{tiers[twin]},the British spelling of {twin},no"
    for word in TWINS_OF_SHARED_WORDS:
        yield f"{word},familiar,a British spelling,no"


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/dict/scowl")
    text = "\n".join([*HEADER, *sorted(marks(folder)), ""])
    (ROOT / "raw_wordlists/en/british.csv").write_text(text, "utf-8")
