"""`print`: the pages as a real browser prints them, and the drawings."""

import csv
import subprocess
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest
from browsers import MARKUP, browser, page, write_markup  # noqa: F401
from conftest import jan, tool

import pipeline
from pipeline import api
from pipeline.ui.paper.pages import Paper
from pipeline.ui.paper.text import Text

SVG = "{http://www.w3.org/2000/svg}"
MARGIN = 33  # In points, and a hair under the page's 12 mm.
BOOK_PAGE = 6 * 72, 9 * 72
PAPERS = pytest.mark.parametrize("paper", ["A4", "Letter"])
FIRST = date(2027, 1, 1)


def printed(page, path, paper=None):
    """Each page's text, from a PDF in which no word lies outside the margins."""
    page.goto(path.as_uri())
    pdf = page.pdf(format=paper, prefer_css_page_size=not paper)
    boxes = subprocess.check_output([tool("pdftotext"), "-bbox", "-", "-"], input=pdf)
    sheets = ElementTree.fromstring(boxes).findall(".//{*}page")
    assert paper or {(float(s.get("width")), float(s.get("height"))) for s in sheets} == {BOOK_PAGE}
    for sheet in sheets:
        if not paper:  # From top to bottom, which puts a book's page number last.
            sheet[:] = sorted(sheet, key=lambda word: float(word.get("yMin")))
        for word in sheet:
            for axis, side in (("x", "width"), ("y", "height")):
                low, high = (float(word.get(axis + end)) for end in ("Min", "Max"))
                assert MARGIN <= low <= high <= float(sheet.get(side)) - MARGIN, word.text
    # A browser would shrink a page that is too wide, so the PDF alone cannot show that.
    spilt = "figures => figures.filter(f => f.scrollWidth > f.clientWidth + 1).length"
    assert page.eval_on_selector_all("figure, header, footer", spilt) == 0
    return [" ".join(word.text for word in sheet) for sheet in sheets]


def letters_of(drawing):
    return "".join(tile.text for tile in drawing.find(f"{SVG}g").iter(f"{SVG}text")).lower()


@pytest.fixture
def day(built_toy):
    return pipeline.Workspace(built_toy.root).edition("no").day(FIRST)


def test_a_day_takes_a_page_and_the_solutions_come_apart(real, page, tmp_path):
    real.on("print", "2027-01-04", "2027-01-10", "--out", tmp_path / "week.html")
    dateline, rules, solutions = {
        "en": ("No. 4 · Monday 4 January 2027", "Change exactly one letter", "Solutions"),
        "nb": ("Nr. 4 · mandag 4. januar 2027", "Bytt nøyaktig én bokstav", "Fasit"),
    }[real.lang]
    answer = real.day("2027-01-04")["grids"][2]["solution"]["words"][0].upper()
    for paper in ("A4", "Letter"):
        pages = printed(page, tmp_path / "week.html", paper)
        assert dateline in pages[0]
        for text in pages[:7]:
            assert all(part in text for part in (rules, "6×6", "Evan Charlton", "CC BY-SA 4.0"))
            assert solutions not in text
        assert all(text.startswith(solutions) for text in pages[7:])
        assert answer in pages[7]
        assert answer not in pages[0]


@PAPERS
def test_the_largest_day_runs_on_and_loses_nothing(built_toy, day, page, tmp_path, paper):
    ladder, _, grid = day.puzzles
    clues = {"link": "opposite", "barred": ("wwwwww", "mmmmmm", "straße")}
    tall = api.Picture(("wwwwww",) * 13, (), blank=tuple(range(1, 12)))
    wide = api.Picture(("mwmwmwmw",) * 8, ((0, 0), (0, 1)), is_path=True)
    puzzles = [
        *(
            replace(ladder, slot=f"ladder-{n}", picture=tall, details=clues, pinned=True)
            for n in range(1, 21)
        ),
        *(replace(grid, slot=f"grid-8x8-{n}", picture=wide, theme="W" * 200) for n in (2, 3, 4)),
        replace(grid, slot="riddle-1"),  # A kind that the game has no words for.
    ]
    largest = replace(day, puzzles=tuple(puzzles), title="Lørdag " * 28)
    german = replace(built_toy.edition.printable(FIRST), days=(largest,), locale="de", alphabet="ß")
    Paper(german, api.Branding()).write(tmp_path / "day.html", None)
    text, _, solutions = " ".join(printed(page, tmp_path / "day.html", paper)).partition("Solut")
    for part in (text, solutions):
        assert all(f"Ladder {n} " in part for n in range(1, 21))
        assert part.count("8×8") == 3
        assert "riddle-1" in part
    assert text.count("STRAẞE") == text.count("opposites") == 20
    assert text.count("Lørdag") == 28


@pytest.mark.slow
def test_clued_days_number_their_rungs_and_still_take_a_page(real, page, tmp_path):
    real.on("print", "2027-01-04", "2027-01-10", "--clues", "--out", tmp_path / "week.html")
    pages, clues = (
        printed(page, tmp_path / "week.html", "Letter"),
        real.edition.printable(FIRST).clues,
    )
    shown = page.locator(".day").all_inner_texts()
    for day, text, whole in zip(real.edition.days(jan(4), jan(10)), pages, shown, strict=False):
        assert real.edition.printable(FIRST).licence in text  # The small print ends the day.
        assert f"{day.number} ·" in text
        for ladder in day.puzzles[:5]:
            assert all(f"{n}. {clues[w]}" in whole for n, w in enumerate(ladder.to_find, 1))


@pytest.mark.slow
def test_the_book_has_numbered_pages_whole_puzzles_and_the_answers_last(english, page, tmp_path):
    desk = english.copy(tmp_path / "desk")
    desk.on("practice", "--count", 160)
    desk.on("print", "--practice", "--clues", "--out", tmp_path / "book.html")
    title, rules, *pages = printed(page, tmp_path / "book.html")
    assert "160" in title and "How to play" in rules
    # No page has run over, so none has split a puzzle.
    assert len(pages) + 2 == page.locator("article").count()
    assert [text.split()[-1] for text in pages] == [str(n) for n in range(3, len(pages) + 3)]
    first_answers = next(n for n, text in enumerate(pages, 3) if text.startswith("Solutions"))
    assert f"page {first_answers}" in rules
    rows = list(csv.DictReader(desk.on("sheet", "--practice").out.lstrip("\ufeff").splitlines()))
    scores = [int(row["difficulty"]) for row in rows]
    assert (len(rows), scores) == (160, sorted(scores))
    for row, text in zip(rows, page.locator(".puzzle").all_inner_texts(), strict=True):
        assert text.startswith(f"{row['number']}. ")
        assert all(clue.lstrip("'") in text for clue in row["clues"].split(" | "))


def test_an_editors_text_stays_text(desk, page, tmp_path):
    write_markup(desk)
    start, end = (desk.day("2027-01-09")["ladders"][1][key] for key in ("start", "end"))
    desk.on("pin", "2027-01-09", "--ladder", start, end, "--level", 2, "--title", MARKUP)
    desk.edit("configs/no.yaml", "credit: Made up", f"credit: '{MARKUP}'")
    desk.on("clue", desk.day("2027-01-09")["ladders"][0]["solution"][1], MARKUP)
    desk.run()
    desk.on("print", "2027-01-09", "--clues", "--out", tmp_path / "day.html")
    page.goto((tmp_path / "day.html").as_uri())
    assert page.locator("img").count() == 0
    assert f"1. {MARKUP}" in page.locator("figure").first.inner_text()
    for place in (".day h2", "figcaption", "footer"):
        assert MARKUP in page.locator(place).first.inner_text()


def test_drawings_hold_the_puzzle_and_only_solutions_the_answer(built_toy, day, tmp_path):
    edition = pipeline.Workspace(built_toy.root).edition("no")
    assert isinstance(edition, pipeline.Edition)
    out = edition.print(FIRST, out=tmp_path / "new/day.html", svg=tmp_path / "svg")
    assert out.is_file()
    drawings = {path.stem: ElementTree.parse(path) for path in (tmp_path / "svg").iterdir()}
    assert len(drawings) == 2 * len(day.puzzles)
    ladder, _, grid = day.puzzles
    assert letters_of(drawings["2027-01-01-ladder-1"]) == "".join(ladder.words)
    assert len(drawings["2027-01-01-ladder-1"].findall(f".//{SVG}rect")) == 3 * (ladder.par + 1)
    assert letters_of(drawings["2027-01-01-ladder-1-solution"]) == "".join(ladder.solution)
    assert letters_of(drawings["2027-01-01-grid-4x4"]) == "".join(grid.details["rows"])
    assert drawings["2027-01-01-grid-4x4"].find(f"{SVG}polyline") is None
    path = drawings["2027-01-01-grid-4x4-solution"].find(f"{SVG}polyline").get("points").split()
    cells = [[int(number) // 10 for number in point.split(",")] for point in path]
    assert "".join(grid.details["rows"][row][column] for column, row in cells) == grid.words[0]


def test_capitals_follow_the_alphabet():
    assert Text("tr", "ıi", api.Branding()).capitals("kıi") == "KIİ"
    assert Text("nn", "iå", api.Branding()).capitals("iå") == "IÅ"


@pytest.mark.parametrize(
    ("days", "name", "message"),
    [
        (["2027-01-01"], "day.pdf", "must end in .html"),
        (["2030-01-01"], "day.html", "2030-01-01"),
        (["2027-01-05", "2027-01-02"], "day.html", "2027-01-0"),
    ],
)
def test_a_refusal_writes_nothing(built_toy, tmp_path, days, name, message):
    files = "--out", tmp_path / name, "--svg", tmp_path / "svg"
    assert message in built_toy.on("print", *days, *files, code=2).err
    assert list(tmp_path.iterdir()) == []
