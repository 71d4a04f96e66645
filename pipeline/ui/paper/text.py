"""What a printed page and its cards say, in the language of their edition."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline import api
from pipeline.ui.strings import filled, nearest, strings_by_locale

SHIPPED_SOURCES = "SCOWL", "Norsk Ordbank", "wordfreq"  # As a line of credit names them.


class Card(NamedTuple):
    """A puzzle or its solution, with a name and par above it, and notes and clues below."""

    name: str
    picture: api.Picture
    par: str = ""
    notes: Sequence[str] = ()
    clues: Sequence[str] = ()
    is_solved: bool = False

    @property
    def columns(self) -> int:
        return max(map(len, self.picture.rows))


def noun_of(puzzle: api.Puzzle) -> str:
    return puzzle.slot.partition("-")[0]


class Text:
    def __init__(self, printable: api.Printable, branding: api.Branding) -> None:
        known = strings_by_locale(branding)
        self.language = nearest(printable.locale, known)
        self._strings, self._printable = known[self.language], printable
        # The puzzles have a licence of their own where a source asks them to share its terms.
        shared = (terms for _, terms in printable.sources if printable.licence.startswith(terms))
        self.licence = max(shared, key=len, default="")
        # A tile holds one letter, so ß cannot become SS. Beside a dotless ı, i keeps its dot.
        self._capitals = {"ß": "ẞ"} | ({"i": "İ"} if "ı" in printable.alphabet else {})

    def __call__(self, key: str, **values: object) -> str:
        """The text for this key with its values filled in; "" if the key has none."""
        return filled(self._strings.get(key, ""), values)

    def capitals(self, letters: str) -> str:
        return "".join(self._capitals.get(letter, letter.upper()) for letter in letters)

    def dateline(self, day: api.Day) -> str:
        when = day.date
        weekday = self("paper.weekdays").split()[when.weekday()]
        month = self("paper.months").split()[when.month - 1]
        date = self("paper.date", weekday=weekday, day=when.day, month=month, year=when.year)
        return f"{self('number', number=day.number)} · {date}"

    def credit(self, nouns: Sequence[str]) -> str:
        """The line at the foot of a page, which may be handed out alone."""
        sources = [
            next((name for name in SHIPPED_SOURCES if name in credit), f"{credit} {terms}".strip())
            for credit, terms in self._printable.sources
        ]
        parts = (
            self.licence and self("paper.credit.licence", licence=self.licence),
            self("paper.credit.words", sources=", ".join(sources)) if sources else "",
            *(self(f"paper.credit.{noun}") for noun in nouns),
        )
        return " · ".join(filter(None, parts)).replace("https://", "")

    def name(self, puzzle: api.Puzzle) -> str:
        noun, _, label = puzzle.slot.partition("-")
        return self(f"{noun}.name", label=label.replace("x", "×")) or puzzle.slot

    def level(self, puzzle: api.Puzzle) -> str:
        """The name of the puzzle's section in a book."""
        noun, label, *_ = puzzle.slot.split("-")
        plain = self(f"paper.{noun}.level", label=label.replace("x", "×"))
        return self(f"paper.{noun}.level.{label}") or plain or puzzle.slot

    def card(self, puzzle: api.Puzzle, name: str, is_clued: bool) -> Card:
        barred = [self.capitals(word) for word in puzzle.details.get("barred", ())]
        if hidden := puzzle.details.get("barred_hidden"):
            barred.append(self("paper.barredHidden", count=len(hidden)))
        bar = self("paper.barred", words=", ".join(barred)) if barred else ""
        notes = list(filter(None, (self(f"link.{puzzle.link}"), bar, puzzle.theme)))
        clues = self._clues(puzzle) if is_clued else []
        return Card(name, puzzle.picture, self("par", score=puzzle.par), notes, clues)

    def _clues(self, puzzle: api.Puzzle) -> list[str]:
        """A numbered clue for each rung, or the word itself if it has none. A grid has one clue."""
        clues = [(word, self._printable.clue(puzzle, word)) for word in puzzle.to_find]
        if not puzzle.picture.blank:
            return [self("paper.clue", clue=clue) for _, clue in clues if clue]
        return [f"{n}. {clue or self.capitals(word)}" for n, (word, clue) in enumerate(clues, 1)]

    def answer(self, puzzle: api.Puzzle, name: str) -> Card:
        """Its notes are a grid's word, or why a link's ends belong together."""
        words = self.capitals(" ".join(puzzle.solution)) if puzzle.picture.is_path else ""
        notes = list(filter(None, (words, puzzle.details.get("why"))))
        return Card(name, puzzle.picture, notes=notes, is_solved=True)

    def example(self, noun: str) -> list[Card]:
        """A puzzle and its answer, from rows of letters in which capitals mark the answer."""
        rows = self(f"paper.{noun}.example").split()
        lit = [(y, x) for y, row in enumerate(rows) for x, c in enumerate(row) if c.isupper()]
        blank = range(1, len(rows) - 1) if noun == "ladder" else ()
        picture = api.Picture(tuple(rows), tuple(lit), is_path=not blank, blank=tuple(blank))
        solved = Card(self("paper.exampleSolved"), picture, is_solved=True)
        return [Card(self("paper.example"), picture), solved] if rows else []
