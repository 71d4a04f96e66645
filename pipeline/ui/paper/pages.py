"""Days, a worksheet or a book as one HTML file to print, and each puzzle as a drawing."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline import api
from pipeline.ui.paper import layout
from pipeline.ui.paper.layout import Section
from pipeline.ui.paper.text import Card, Text, noun_of

TEMPLATES = PackageLoader("pipeline.ui.paper")
Named = Sequence[tuple[str, api.Puzzle]]  # Each with the name or number on its card.


class Paper:
    def __init__(
        self,
        printable: api.Printable,
        branding: api.Branding,
        clues: bool = False,
        *,
        slot: str = "",
        large: bool = False,
    ) -> None:
        self.text, self.is_clued = Text(printable, branding), clues
        dated = [puzzle for day in printable.days for puzzle in day.puzzles]
        slots = dict.fromkeys(puzzle.slot for puzzle in (*dated, *printable.exercises))
        wanted = {slot.strip().lower()} if slot else slots.keys()
        if not wanted <= slots.keys():
            raise api.InputError(f'There is no "{slot}" to print. Give one of {", ".join(slots)}.')
        self.days = [
            (day, named)
            for day in printable.days
            if (named := [(self.text.name(p), p) for p in day.puzzles if p.slot in wanted])
        ]
        # One slot's puzzles keep the numbers that they have in the whole set.
        numbered = enumerate(printable.exercises, 1)
        self.exercises = [(str(number), p) for number, p in numbered if p.slot in wanted]
        self.templates = Environment(
            loader=TEMPLATES, autoescape=True, undefined=StrictUndefined, trim_blocks=True
        )
        self.templates.globals.update(paper=self, text=self.text, layout=layout)
        self.templates.globals.update(printable=printable, site=branding.settings, large=large)

    def nouns(self, named: Named) -> list[str]:
        return list(dict.fromkeys(noun_of(puzzle) for _, puzzle in named))

    def cards(self, named: Named) -> list[Card]:
        return [self.text.card(puzzle, name, self.is_clued) for name, puzzle in named]

    def answers(self, named: Named) -> list[Card]:
        return [self.text.answer(puzzle, name) for name, puzzle in named]

    def answers_by_day(self) -> list[Section]:
        """Days of one puzzle share a section, where their dates name the cards."""
        dated = [(self.text.dateline(day), named) for day, named in self.days]
        if any(len(named) > 1 for _, named in dated):
            return [Section(date, cards=self.answers(named)) for date, named in dated]
        return [Section("", cards=self.answers([(date, p) for date, [(_, p)] in dated]))]

    def by_kind(self, named: Named) -> list[Section]:
        """A section for each kind, under its rules. Kinds that are mixed share one."""
        rules = {noun: self.text(f"paper.{noun}.rules") for noun in self.nouns(named)}
        runs = [(noun, list(run)) for noun, run in groupby(named, lambda each: noun_of(each[1]))]
        if len(runs) > len(rules):
            return [Section("", list(rules.values()), self.cards(named))]
        return [Section(self.text(f"paper.{n}"), [rules[n]], self.cards(run)) for n, run in runs]

    def by_level(self) -> list[Section]:
        runs = groupby(self.exercises, lambda each: self.text.level(each[1]))
        return [Section(level, cards=self.cards(list(run))) for level, run in runs]

    def html(self) -> str:
        """The days, a day a page, or else the exercises as a book."""
        return self.templates.get_template("days.html" if self.days else "book.html").render()

    def worksheet(self) -> str:
        """The exercises in their order on A4 or Letter, and then their answers."""
        return self.templates.get_template("worksheet.html").render()

    def drawings(self) -> Iterator[tuple[str, str]]:
        """Each puzzle and each solution as the name and the content of an SVG file."""
        template = self.templates.get_template("drawing.svg")
        dated = [(str(day.date), puzzle) for day, named in self.days for _, puzzle in named]
        for stem, puzzle in (*dated, *((n.zfill(4), puzzle) for n, puzzle in self.exercises)):
            named = [(self.text.name(puzzle), puzzle)]
            for card in (*self.cards(named), *self.answers(named)):
                suffix = "-solution" if card.is_solved else ""
                yield f"{stem}-{puzzle.slot}{suffix}.svg", template.render(card=card)

    def write(self, out: Path, svg: Path | None) -> None:
        if out.suffix.lower() not in (".html", ".htm"):
            raise api.InputError(
                f"{api.shown(out)} must end in .html. For a PDF, print that file from a browser."
            )
        if svg:
            for name, drawing in self.drawings():
                api.write_whole(svg / name, drawing.encode(), scratch=svg)
        api.write_whole(out, self.html().encode())
