"""What a printed page says, in the game's own words where it has them."""

from collections.abc import Mapping
from datetime import date

from pipeline import api
from pipeline.ui.strings import filled, nearest, strings_by_locale


def noun_of(puzzle: api.Puzzle) -> str:
    return puzzle.slot.partition("-")[0]


class Text:
    def __init__(self, locale: str, alphabet: str, branding: api.Branding) -> None:
        known = strings_by_locale(branding)
        self.language = nearest(locale, known)
        self._strings = known[self.language]
        # A tile holds one letter, so ß cannot become SS. Beside a dotless ı, i keeps its dot.
        self._capitals = {"ß": "ẞ"} | ({"i": "İ"} if "ı" in alphabet else {})

    def __call__(self, key: str, **values: object) -> str:
        """The text for this key with its values filled in; "" if the key has none."""
        return filled(self._strings.get(key, ""), values)

    def capitals(self, letters: str) -> str:
        return "".join(self._capitals.get(letter, letter.upper()) for letter in letters)

    def date(self, day: date) -> str:
        weekday = self("paper.weekdays").split()[day.weekday()]
        month = self("paper.months").split()[day.month - 1]
        return self("paper.date", weekday=weekday, day=day.day, month=month, year=day.year)

    def rules(self, noun: str) -> str:
        return " ".join(self(f"rules.{noun}.{part}") for part in (1, 2, 3)).strip()

    def name(self, puzzle: api.Puzzle) -> str:
        noun, _, label = puzzle.slot.partition("-")
        return self(f"{noun}.name", label=label.replace("x", "×")) or puzzle.slot

    def par(self, puzzle: api.Puzzle) -> str:
        return self("par", score=self(f"{noun_of(puzzle)}.score", count=puzzle.par) or puzzle.par)

    def notes(self, puzzle: api.Puzzle) -> list[str]:
        """The notes beside the tiles: par, link and barred words. A dealt link's go unsaid."""
        link, barred = puzzle.details.get("link"), ", ".join(puzzle.details.get("barred", ()))
        is_told = barred and (puzzle.pinned or not link)
        lines = (
            self.par(puzzle),
            link and self(f"link.{link}"),
            is_told and self("paper.barred", words=self.capitals(barred)),
        )
        return [line for line in lines if line]

    def clues(self, puzzle: api.Puzzle, clues: Mapping[str, str]) -> list[str]:
        """A numbered clue for each rung, or the word itself if it has none. A grid has one clue."""
        if not puzzle.picture.blank:
            return [self("paper.clue", clue=clues[w]) for w in puzzle.to_find if w in clues]
        return [
            f"{number}. {clues.get(word) or self.capitals(word)}"
            for number, word in enumerate(puzzle.to_find, 1)
        ]

    def answers(self, puzzle: api.Puzzle) -> list[str]:
        """The notes under a solution: a grid's word, or why a link's ends belong together."""
        words = self.capitals(" ".join(puzzle.solution)) if puzzle.picture.is_path else ""
        return [line for line in (words, puzzle.details.get("why")) if line]
