"""Days as one HTML file to print, and each puzzle as a drawing for a layout program."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline import api
from pipeline.ui.paper import layout
from pipeline.ui.paper.layout import Card, Section
from pipeline.ui.paper.text import Text, noun_of

DRAWING_TILE = 10.0


class Paper:
    def __init__(self, printable: api.Printable, branding: api.Branding) -> None:
        self.text = Text(printable.locale, printable.alphabet, branding)
        self.days, self.credits = printable.days, printable
        self.templates = Environment(
            loader=PackageLoader("pipeline.ui.paper"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.globals |= {"text": self.text, "layout": layout}

    def _small_print(self, day: api.Day) -> str:
        """Every day has the credits, since its page may be handed out alone."""
        has_grids = any(noun_of(puzzle) == "grid" for puzzle in day.puzzles)
        parts = [self.text("credits.game")] if has_grids else []
        for credit, licence in self.credits.sources:
            parts += [credit, licence and self.text("credits.licence", licence=f"{licence}.")]
        parts.append(self.text("credits.packs", licence=self.credits.licence))
        return " ".join(filter(None, parts))

    def _card(self, puzzle: api.Puzzle, *notes: str) -> Card:
        return Card(self.text.name(puzzle), puzzle.picture, list(filter(None, notes)))

    def _sections(self, day: api.Day) -> list[Section]:
        sections = [
            Section(
                self.text.rules(noun),
                [self._card(puzzle, *self.text.clues(puzzle), puzzle.theme) for puzzle in puzzles],
            )
            for noun, puzzles in groupby(day.puzzles, noun_of)
        ]
        layout.enlarge(sections, day.title, self._small_print(day))
        return sections

    def _solutions(self, day: api.Day) -> Iterator[list[Card]]:
        for _, puzzles in groupby(day.puzzles, noun_of):
            yield [self._card(puzzle, *self.text.answers(puzzle)) for puzzle in puzzles]

    def html(self) -> str:
        return self.templates.get_template("pages.html").render(
            days=self.days,
            sections=self._sections,
            small_print=self._small_print,
            solutions=self._solutions,
        )

    def drawings(self) -> Iterator[tuple[str, str]]:
        """Each puzzle and each solution as the name and the content of an SVG file."""
        template = self.templates.get_template("drawing.svg")
        for day in self.days:
            for puzzle in day.puzzles:
                for suffix, notes in (("", self.text.clues), ("-solution", self.text.answers)):
                    card = self._card(puzzle, *notes(puzzle))
                    drawing = template.render(card=card, tile=DRAWING_TILE, solved=bool(suffix))
                    yield f"{day.date}-{puzzle.slot}{suffix}.svg", drawing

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
