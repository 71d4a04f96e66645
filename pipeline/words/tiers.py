"""The vocabulary of words: what a word is, and what each tier allows."""

import unicodedata
from enum import StrEnum

from pipeline.io.errors import InputError, one_of

Word = str
NO_WORD = '"{}" is not a word. Correct it, or add it with `puzzles mark`.'


class Tier(StrEnum):
    BLOCKED = "blocked"
    HIDDEN = "hidden"
    ACCEPTED = "accepted"
    FAMILIAR = "familiar"
    FEATURED = "featured"


FAMILIAR_TIERS = (Tier.FAMILIAR, Tier.FEATURED)
UNSHOWN_TIERS = (Tier.BLOCKED, Tier.HIDDEN)


def odd_capitals(alphabet: str) -> dict[str, str]:
    """The capitals that do not lower as usual. An alphabet with a dotless ı keeps I for it."""
    return {"İ": "i"} | ({"I": "ı"} if "ı" in alphabet else {})


def as_word(typed: str, alphabet: str = "") -> Word:
    """The spelling that everything is compared in: trimmed, lower case, NFC."""
    word = unicodedata.normalize("NFC", typed.strip())
    for capital, letter in odd_capitals(alphabet).items():
        word = word.replace(capital, letter)
    return unicodedata.normalize("NFC", word.lower())


def as_tier(typed: str) -> Tier:
    try:
        return Tier(as_word(typed))
    except ValueError:
        raise InputError(f'"{typed}" is not a tier. Use {one_of(Tier)}.') from None
