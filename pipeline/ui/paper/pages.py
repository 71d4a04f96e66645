"""Days or a book as one HTML file to print, and each puzzle as a drawing for a layout program."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline import api
from pipeline.ui.paper import book, layout
from pipeline.ui.paper.layout import Card, Section
from pipeline.ui.paper.text import Text, noun_of

DRAWING_TILE = 10.0


class Paper:
    def __init__(
        self, printable: api.Printable, branding: api.Branding, clues: bool = False
    ) -> None:
        self.text = Text(printable.locale, printable.alphabet, branding)
        self.days, self.printable, self.is_clued = printable.days, printable, clues
        self.templates = Environment(
            loader=PackageLoader("pipeline.ui.paper"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.globals |= {"text": self.text, "layout": layout, "book": book}

    def _small_print(self, puzzles: Sequence[api.Puzzle]) -> str:
        """The credits. Every day has them, since its page may be handed out alone."""
        has_grids = any(noun_of(puzzle) == "grid" for puzzle in puzzles)
        parts = [self.text("credits.game")] if has_grids else []
        for credit, licence in self.printable.sources:
            parts += [credit, licence and self.text("credits.licence", licence=f"{licence}.")]
        parts.append(self.text("credits.packs", licence=self.printable.licence))
        parts.append(self.text("credits.clues") if self.is_clued else "")
        return " ".join(filter(None, parts))

    def _card(self, puzzle: api.Puzzle, *notes: str) -> Card:
        clues = self.text.clues(puzzle, self.printable.clues) if self.is_clued else []
        told = filter(None, [*self.text.notes(puzzle), *notes])
        return Card(self.text.name(puzzle), puzzle.picture, list(told), clues)

    def _answer(self, puzzle: api.Puzzle) -> Card:
        return Card(self.text.name(puzzle), puzzle.picture, self.text.answers(puzzle))

    def _sections(self, day: api.Day) -> list[Section]:
        sections = [
            Section(self.text.rules(noun), [self._card(each, each.theme) for each in puzzles])
            for noun, puzzles in groupby(day.puzzles, noun_of)
        ]
        layout.enlarge(sections, day.title, self._small_print(day.puzzles))
        return sections

    def _solutions(self, day: api.Day) -> Iterator[list[Card]]:
        for _, puzzles in groupby(day.puzzles, noun_of):
            yield list(map(self._answer, puzzles))

    def _book(self) -> str:
        puzzles = self.printable.exercises
        numbered = list(enumerate(puzzles, 1))
        cards = [replace(self._card(p), name=f"{n}. {self.text.name(p)}") for n, p in numbered]
        return self.templates.get_template("book.html").render(
            count=len(puzzles),
            is_clued=self.is_clued,
            nouns=sorted(set(map(noun_of, puzzles)), reverse=True),
            small_print=self._small_print(puzzles),
            puzzles=book.puzzle_pages(cards),
            answers=book.answer_pages([replace(self._answer(p), name=str(n)) for n, p in numbered]),
        )

    def html(self) -> str:
        if not self.days:
            return self._book()
        return self.templates.get_template("pages.html").render(
            days=self.days,
            sections=self._sections,
            small_print=self._small_print,
            solutions=self._solutions,
        )

    def drawings(self) -> Iterator[tuple[str, str]]:
        """Each puzzle and each solution as the name and the content of an SVG file."""
        template = self.templates.get_template("drawing.svg")
        dated = [(str(day.date), puzzle) for day in self.days for puzzle in day.puzzles]
        numbered = [(f"{n:04}", each) for n, each in enumerate(self.printable.exercises, 1)]
        for name, puzzle in (*dated, *numbered):
            for suffix, card in (("", self._card(puzzle)), ("-solution", self._answer(puzzle))):
                drawing = template.render(card=card, tile=DRAWING_TILE, solved=bool(suffix))
                yield f"{name}-{puzzle.slot}{suffix}.svg", drawing

    def write(self, out: Path, svg: Path | None) -> None:
        if out.suffix.lower() not in (".html", ".htm"):
            raise api.InputError(
                f"{api.shown(out)} must end in .html. For a PDF, print that file from a browser."
            )
        if svg:
            svg.mkdir(parents=True, exist_ok=True)
            for name, drawing in self.drawings():
                api.write_whole(svg / name, drawing.encode(), scratch=svg)
        api.write_whole(out, self.html().encode())
