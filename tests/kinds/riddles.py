"""A third kind of puzzle, in one file and two lines: guess a word."""

from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from pipeline.kinds import base
from pipeline.kinds.maker import Maker
from pipeline.kinds.rules import Rule, score_rules
from pipeline.verify.proof import Proof


class Settings(base.KindSettings):
    key: ClassVar[str] = "riddles"

    slots: list[int] = []

    def day_slots(self):
        return [base.Slot(f"riddle-{n}", self.key, (n, n)) for n in self.slots]


class Packed(base.PackedPuzzle):
    word: str


@dataclass(frozen=True)
class Riddle(base.BasePuzzle):
    kind: ClassVar[str] = "riddles"
    columns: ClassVar = ("answer",)

    word: str
    difficulty: int = 1
    obscurity: int = 1
    id = property(lambda self: base.puzzle_id("riddle", "", self.word))
    par = property(lambda self: len(self.word))
    headwords = property(lambda self: (self.word,))

    @classmethod
    def from_record(cls, language, record):
        return cls(record["answer"])

    def record(self):
        return {"answer": self.word}

    def packed(self, slot, lexicons):
        return {"id": self.id, "par": self.par, "word": self.word, "difficulty": 1, "obscurity": 1}

    def picture(self):
        return base.Picture((self.word,), ((0, 1),))


@dataclass(frozen=True)
class Answer(base.Wish):
    columns: ClassVar = ("letters", "answer")
    needs: ClassVar = "an answer and its letters"

    word: str
    headwords = property(lambda self: (self.word,))

    @classmethod
    def parse(cls, edition, row):
        return cls(row["answer"]), f"riddle-{row['letters']}"

    @classmethod
    def exactly(cls, puzzle):
        return cls(puzzle.word)

    def cells(self):
        return {"answer": self.word}


def rules(slot, edition):
    return [
        Rule("featured", pl.col("tier") == "featured", "{answer} is {tier}"),
        *score_rules(slot),
    ]


class RiddleMaker(Maker):
    def sample(self, slots, length):
        return self.words.select("length", "tier", answer="word")

    def solve(self, candidates):
        return candidates.with_columns(par="length")

    def score(self, solved):
        ids = pl.Series([Riddle(word).id for word in solved["answer"]], dtype=pl.String)
        return solved.with_columns(id=ids, difficulty=1, obscurity=1)

    def _rows(self, words):
        scored = self.score(self.solve(self.sample((), 0)))
        return pl.DataFrame({"answer": words}).join(scored, "answer", "left", maintain_order="left")

    def offers(self, pin, slot):
        return self._rows([pin.wish.word])

    def recheck(self, puzzles):
        return self._rows([puzzle.word for puzzle in puzzles])


class RiddleProof(Proof):
    def headwords(self, puzzle):
        return (puzzle.word,)

    def letters(self, puzzle):
        return puzzle.word

    def faults(self, puzzle):
        if puzzle.par != len(puzzle.word):
            yield "its par is not its length"


RIDDLES = base.Kind(
    "riddle",
    Settings,
    Riddle,
    Answer,
    Packed,
    rules,
    lambda: RiddleMaker,
)
