"""The vocabulary of words: what a word is, what each tier allows, and the lexicons of a game."""

import json
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Self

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
    if (word := unicodedata.normalize("NFC", typed.strip())).islower():
        return word
    for capital, letter in odd_capitals(alphabet).items():
        word = word.replace(capital, letter)
    return unicodedata.normalize("NFC", word.lower())


def as_tier(typed: str) -> Tier:
    try:
        return Tier(as_word(typed))
    except ValueError:
        raise InputError(f'"{typed}" is not a tier. Use {one_of(Tier)}.') from None


if TYPE_CHECKING:
    import polars as pl

NAME_LENGTH = 10
LEXICON_FILES = f"lexicons/{'[0-9a-f]' * NAME_LENGTH}.json"


def compact_json(value: object) -> bytes:
    """The bytes of a pack file. Released days depend on them, so they must never change."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


@dataclass(frozen=True)
class Lexicon:
    accepted: list[Word]
    familiar: list[Word]
    hidden: list[Word]

    @classmethod
    def of(cls, words: "pl.DataFrame", length: int) -> Self:
        rows = words.filter(length=length)["word", "tier"].rows()
        return cls(
            [word for word, tier in rows if tier != Tier.BLOCKED],
            [word for word, tier in rows if tier in FAMILIAR_TIERS],
            [word for word, tier in rows if tier == Tier.HIDDEN],
        )

    def without(self, barred: tuple[Word, ...]) -> "Lexicon":
        """The lexicon less a ladder's barred words."""
        if barred and barred not in self._lesser:
            kept = ([word for word in part if word not in barred] for part in self.parts().values())
            self._lesser[barred] = Lexicon(*kept)
        return self._lesser[barred] if barred else self

    @cached_property
    def _lesser(self) -> dict[tuple[Word, ...], "Lexicon"]:
        """The cache of `without`."""
        return {}

    def parts(self) -> dict[str, list[Word]]:
        return {"accepted": self.accepted, "familiar": self.familiar, "hidden": self.hidden}

    @cached_property
    def content(self) -> bytes:
        return compact_json(self.parts())

    @property
    def file(self) -> str:
        """The lexicon's path from an edition's folder, both in curated/ and in the packs."""
        return f"lexicons/{self.name}.json"

    @cached_property
    def name(self) -> str:
        """The start of the content's hash, which names the file."""
        return sha256(self.content).hexdigest()[:NAME_LENGTH]
