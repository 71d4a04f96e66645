"""The vocabulary of words: what a word is, and what each tier allows."""

import unicodedata
from enum import StrEnum

from pipeline.errors import one_of

Word = str


class Tier(StrEnum):
    BLOCKED = "blocked"
    HIDDEN = "hidden"
    ACCEPTED = "accepted"
    FAMILIAR = "familiar"
    FEATURED = "featured"


FAMILIAR_TIERS = (Tier.FAMILIAR, Tier.FEATURED)
UNSHOWN_TIERS = (Tier.BLOCKED, Tier.HIDDEN)


def as_word(typed: str) -> Word:
    """The spelling that everything is compared in: trimmed, lower case, NFC."""
    return unicodedata.normalize("NFC", typed.strip().lower())


def as_tier(typed: str) -> Tier:
    try:
        return Tier(as_word(typed))
    except ValueError:
        raise ValueError(f'"{typed}" is not a tier. Use {one_of(Tier)}.') from None
