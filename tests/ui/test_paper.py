"""`print`: the pages as a real browser prints them, and the drawings."""

import csv
import json
import math
import re
import subprocess
from dataclasses import replace
from importlib.resources import files
from io import BytesIO
from itertools import groupby
from xml.etree import ElementTree

import numpy as np
import pytest
from browsers import MARKUP, browser, page, write_markup  # noqa: F401
from conftest import jan, tool
from PIL import Image

import pipeline
from pipeline import api
from pipeline.ui.paper.pages import Paper

SVG = "{http://www.w3.org/2000/svg}"
MARGIN = 33  # In points, and a hair under the page's 12 mm.
PAPERS = pytest.mark.parametrize("paper", ["A4", "Letter"])
SITE = "configs/site/site.yaml"
WORDS = "aaaaa baaaa bbaaa bbbaa bbbba bbbbb cbbbb ccbbb cccbb"
CLUE = "A clue of the usual length, or so"
SECTIONS = [
    *(f"{name} ladders" for name in ("Warm-up", "Easy", "Medium", "Hard", "Expert")),
    *(f"{side}×{side} grids" for side in (4, 5, 6)),
]


class Printed:
    """A file as the browser's PDF. With no `paper`, the file names its own size."""

    def __init__(self, page, path, paper=None):
        page.goto(path.as_uri())
        self.pdf = page.pdf(format=paper, prefer_css_page_size=not paper)
        self.sheets = self.converted("pdftotext", "-bbox", "-", "-").findall(".//{*}page")
        self.sizes = {(float(s.get("width")), float(s.get("height"))) for s in self.sheets}
        for sheet in self.sheets:
            for word in sheet:
                for axis, side in (("x", "width"), ("y", "height")):
                    low, high = (float(word.get(axis + end)) for end in ("Min", "Max"))
                    assert MARGIN <= low <= high <= float(sheet.get(side)) - MARGIN, word.text
        # A browser would shrink a page that is too wide, so the PDF alone cannot show that.
        spilt = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
        assert page.eval_on_selector_all("figure, .cards, .masthead, footer", spilt) == 0
        # No page has run over, so each has the number that it shows.
        assert len(self.sheets) == page.locator("article").count()
        self.pages = [" ".join(word.text for word in sheet) for sheet in self.sheets]

    def converted(self, program, *options):
        output = subprocess.check_output([tool(program), *options], input=self.pdf)
        return ElementTree.fromstring(output)

    def smallest_type(self):
        """In points, at the least: poppler rounds it to a third of one."""
        xml = self.converted("pdftohtml", "-xml", "-i", "-stdout", "-zoom", "3", "-", "-")
        return (min(int(font.get("size")) for font in xml.iter("fontspec")) - 0.5) / 3

    def thinnest_line(self, number):
        """In points. A tile's edge is a stroke, and a rule is a filled box."""
        options = "-svg", "-f", str(number), "-l", str(number), "-", "-"
        drawing = self.converted("pdftocairo", *options)
        drawing.remove(drawing.find(f"{SVG}defs"))
        widths = []
        for path in drawing.iter(f"{SVG}path"):
            if path.get("stroke-width"):
                scale = math.hypot(*numbers_in(path.get("transform"))[:2])
                widths.append(float(path.get("stroke-width")) * scale)
            else:
                heights = numbers_in(path.get("d"))[1::2]
                widths.append(round(max(heights) - min(heights), 2))
        return min(widths)

    def tallest_blank(self, number):
        """The tallest band across the page that has no ink, as a share of the page."""
        options = "-gray", "-r", "30", "-f", str(number), "-l", str(number), "-"
        image = subprocess.check_output([tool("pdftoppm"), *options], input=self.pdf)
        is_blank = np.asarray(Image.open(BytesIO(image))).min(axis=1) == 255
        return max(len(list(band)) for blank, band in groupby(is_blank) if blank) / len(is_blank)

    def last_word(self, number):
        return max(self.sheets[number - 1], key=lambda word: float(word.get("yMin"))).text


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def letters_of(drawing):
    return "".join(tile.text for tile in drawing.find(f"{SVG}g").iter(f"{SVG}text")).lower()


@pytest.fixture(scope="module")
def toy_day(built_toy):
    """The toy language's first day, with its text in English."""
    return replace(built_toy.edition.printable(jan(1)), locale="en")


@pytest.fixture(scope="module")
def made_up(toy_day):
    """Makes a printable with `count` exercises for each of the usual slots, whatever is dealt."""
    ladder, _, grid = toy_day.days[0].puzzles
    puzzles = []
    for level in range(1, 6):
        words = tuple(WORDS.split()[: level + 4])
        picture = api.Picture(words, ((1, 0),), blank=tuple(range(1, level + 3)))
        parts = {"solution": words, "to_find": words[1:-1], "par": level + 3, "picture": picture}
        puzzles.append(replace(ladder, slot=f"ladder-{level}", link="", details={}, **parts))
    for side in (4, 5, 6):
        picture = api.Picture(("monkey"[:side],) * side, ((0, 0), (0, 1)), is_path=True)
        parts = {"solution": ("zebra",), "to_find": ("zebra",), "picture": picture}
        puzzles.append(replace(grid, slot=f"grid-{side}x{side}", **parts))

    def make(count):
        exercises = tuple(puzzle for puzzle in puzzles for _ in range(count))
        clues = dict.fromkeys([*WORDS.split(), "zebra"], CLUE)
        return replace(toy_day, days=(), exercises=exercises, clues=clues)

    return make


def as_day(printable, toy_day, **changes):
    day = replace(toy_day.days[0], puzzles=printable.exercises, **changes)
    return replace(printable, days=(day,), exercises=())


@pytest.fixture
def show(page, tmp_path):
    def print_html(html, paper=None):
        (tmp_path / "paper.html").write_text(html, "utf-8")
        return Printed(page, tmp_path / "paper.html", paper)

    return print_html


def test_a_day_takes_a_page_and_the_solutions_come_apart(real, page, tmp_path):
    real.on("print", jan(4), jan(6), "--out", tmp_path / "days.html")
    dateline, heading, rules, source, solutions = {
        "en": ("No. 4 · Monday 4 January 2027", "Letter grids", "one letter", "SCOWL", "Solutions"),
        "nb": ("Nr. 4 · mandag 4. januar 2027", "Ordlabyrinter", "én bokstav", "Ordbank", "Fasit"),
    }[real.lang]
    answer = real.day("2027-01-04")["grids"][2]["solution"]["words"][0].upper()
    for paper in ("A4", "Letter"):
        pages = Printed(page, tmp_path / "days.html", paper).pages
        assert dateline in pages[0]
        for text in pages[:3]:
            for part in (heading, rules, "6×6", "Evan Charlton", "CC BY-SA 4.0", source):
                assert part in text
            assert solutions not in text
        assert all(text.startswith(solutions) for text in pages[3:])
        assert answer in pages[3]
        assert answer not in pages[0]
        assert "SUBTLEX" in pages[-1]
    lines = """credit => { const text = new Range(); text.selectNodeContents(credit);
                           return text.getClientRects().length; }"""
    assert page.locator(".credit").first.evaluate(lines) == 1


@PAPERS
def test_a_clued_day_fills_one_page_with_room_to_write(made_up, toy_day, show, page, paper):
    printable = made_up(1)
    ladders = [replace(p, picture=narrower(p.picture)) for p in printable.exercises[:5]]
    printable = replace(printable, exercises=(*ladders, *printable.exercises[5:]))
    printed = show(Paper(as_day(printable, toy_day), api.Branding(), clues=True).html(), paper)
    assert page.locator(".day").count() == 1
    assert printed.smallest_type() >= 7
    assert printed.thinnest_line(1) >= 0.75
    assert printed.tallest_blank(1) < 0.15
    clues = page.locator(".day figure").nth(4).locator(".clues p")
    assert clues.all_inner_texts() == [f"{n}. {CLUE}" for n in range(1, 8)]
    assert clues.first.evaluate("clue => getComputedStyle(clue).fontSize") == "12px"  # 9 pt.
    cell = page.locator(".day rect").first
    assert min(float(cell.get_attribute(side)) for side in ("width", "height")) >= 7.5


def narrower(picture):
    return replace(picture, rows=tuple(row[:4] for row in picture.rows))


@pytest.mark.parametrize(("paper", "large"), [("A4", False), ("Letter", False), ("Letter", True)])
def test_the_largest_day_runs_on_and_loses_nothing(toy_day, show, page, paper, large):
    ladder, _, grid = toy_day.days[0].puzzles
    bars = {"link": "opposite", "details": {"barred": ("wwwwww", "mmmmmm", "straße")}}
    tall = api.Picture(("wwwwww",) * 11, (), blank=tuple(range(1, 10)))
    wide = api.Picture(("mwmwmwmw",) * 8, ((0, 0), (0, 1)), is_path=True)
    puzzles = [
        *(replace(ladder, slot=f"ladder-{n}", picture=tall, **bars) for n in range(1, 21)),
        replace(ladder, slot="ladder-21", picture=replace(tall, rows=("w" * 15,) * 11)),
        *(replace(grid, slot=f"grid-8x8-{n}", picture=wide, theme="W" * 200) for n in (2, 3, 4)),
        replace(grid, slot="riddle-1"),  # A kind that paper has no words for.
    ]
    german = replace(toy_day, exercises=tuple(puzzles), locale="de", alphabet="ß")
    largest = as_day(german, toy_day, title="Lørdag " * 28)
    printed = show(Paper(largest, api.Branding(), large=large).html(), paper)
    text, _, solutions = " ".join(printed.pages).partition("Solut")
    for part in (text, solutions):
        assert all(f"Ladder {n} " in part for n in range(1, 22))
        assert part.count("8×8") == 3
        assert "riddle-1" in part
    assert text.count("STRAẞE") == text.count("opposites") == 20
    assert text.count("Lørdag") == 28


@pytest.mark.parametrize("clues", [False, True])
def test_the_book_has_sections_that_its_contents_find(made_up, show, page, clues):
    notice = "Keep this\nnotice.\n\nSee https://example.org/terms"
    printable = replace(made_up(8), licence_texts=(notice,))
    printed = show(Paper(printable, api.Branding(), clues).html())
    title, imprint, contents, lesson, *_ = pages = printed.pages
    assert printed.sizes == {(6 * 72, 9 * 72)}
    assert title == "Word puzzles 64 puzzles, from easy to hard"
    listed = [line.rsplit(maxsplit=1) for line in page.locator(".contents p").all_inner_texts()]
    starts = {name: int(number) for name, number in listed}
    assert list(starts) == ["How to play", *SECTIONS, "Solutions", "Sources and licences"]
    assert all(name in contents and name in pages[at - 1] for name, at in starts.items())
    for number in range(4, len(pages) + 1):
        assert printed.last_word(number) == str(number)
        chapter = [name for name, at in starts.items() if at <= number][-1]
        assert ("Word puzzles" if number % 2 == 0 else chapter) in pages[number - 1]
    assert f"page {starts['Sources and licences']}" in imprint
    assert all(part in pages[-1] for part in ("Made up", " ".join(notice.split())))

    ladders, _, grids = lesson.partition("Letter grids")
    assert "CAT becomes COT" in ladders and "PLANET" in grids
    assert ("rung has a clue" in ladders, "rung" in grids) == (clues, False)
    names = page.locator("figcaption b").all_inner_texts()
    assert names == ["Puzzle", "Solution"] * 2 + [str(n) for n in range(1, 65)] * 2
    assert "ZEBRA" not in " ".join(pages[: starts["Solutions"] - 1])

    assert printed.smallest_type() >= 7
    assert min(map(printed.thinnest_line, (1, 3, 4, 5, starts["Solutions"]))) >= 0.75
    assert max(map(printed.tallest_blank, range(4, starts["Solutions"]))) < 0.2


def test_the_worked_examples_are_at_par(real):
    strings = json.loads((files("pipeline.ui.paper") / f"strings/{real.lang}.json").read_bytes())
    ladder, rows = (strings[f"paper.{noun}.example"].split() for noun in ("ladder", "grid"))
    assert real.on("ladder", ladder[0], ladder[-1].lower()).out.startswith("par 3")
    assert "".join(filter(str.isupper, "".join(rows))) == "PLANET"
    assert "par 6: planet" in real.on("grid", "/".join(rows).lower()).out


def test_the_book_is_the_publishers_and_is_numbered_like_the_sheet(desk, page, tmp_path):
    book = {"title": MARKUP, "author": "Åse", "publisher": "Fjord", "isbn": "978-0-306-40615-7"}
    desk.write(SITE, json.dumps({"book": book}))
    desk.on("practice", "--count", 6)
    desk.on("print", "--practice", "--out", tmp_path / "book.html", "--svg", tmp_path / "svg")
    title, imprint, *_ = Printed(page, tmp_path / "book.html").pages
    assert all(part in title for part in (MARKUP, "Åse", "Fjord"))
    assert all(part in imprint for part in (MARKUP, "© Åse", "Fjord", "ISBN 978-0-306-40615-7"))
    rows = list(csv.DictReader(desk.on("sheet", "--practice").out.lstrip("\ufeff").splitlines()))
    levels = {slot: list(run) for slot, run in groupby(rows, lambda row: row["slot"])}
    assert [(slot, len(run)) for slot, run in levels.items()] == [
        (slot, 2) for slot in ("ladder-1", "ladder-2", "grid-4x4")
    ]
    assert all(int(a["difficulty"]) <= int(b["difficulty"]) for a, b in levels.values())
    for row in rows[:4]:
        drawing = ElementTree.parse(tmp_path / f"svg/{row['number']:0>4}-{row['slot']}.svg")
        assert letters_of(drawing) == row["words"].replace(" ", "")

    desk.on("print", "--practice", "--slot", "ladder-2", "--out", tmp_path / "book.html")
    page.goto((tmp_path / "book.html").as_uri())
    assert page.locator("figcaption b").all_inner_texts()[2:] == ["3", "4"] * 2


@pytest.mark.parametrize(
    ("isbn", "code"),
    [("0-8044-2957-X", 0), ("9780306406157", 0), ("9780306406158", 2), ("12345", 2)],
)
def test_an_isbn_is_checked(desk, tmp_path, isbn, code):
    desk.write(SITE, f"book:\n  isbn: {isbn}\n")
    done = desk.on("print", jan(1), "--out", tmp_path / "day.html", code=code)
    assert ("is not an ISBN" in done.err) == bool(code)


def test_a_printable_has_the_licence_texts(english):
    assert "J Ross Beresford" in english.edition.printable(jan(1)).licence_texts[0]


@pytest.mark.parametrize("kind", ["day", "worksheet", "book"])
def test_large_print_has_no_type_under_16_points(made_up, toy_day, show, kind):
    printable = as_day(made_up(1), toy_day) if kind == "day" else made_up(1)
    paper = Paper(printable, api.Branding(), clues=True, large=True)
    html = paper.worksheet() if kind == "worksheet" else paper.html()
    printed = show(html, None if kind == "book" else "Letter")
    assert printed.smallest_type() >= 16
    assert printed.sizes == {(8 * 72, 10 * 72) if kind == "book" else (8.5 * 72, 11 * 72)}


def test_one_slot_in_large_print(built_toy, page, tmp_path):
    out = "--out", tmp_path / "days.html", "--svg", tmp_path / "svg"
    built_toy.on("print", jan(1), jan(2), "--slot", "ladder-2", "--large", *out)
    assert Printed(page, tmp_path / "days.html", "A4").smallest_type() >= 16
    dates = ["Nr. 1 · fredag 1. januar 2027", "Nr. 2 · lørdag 2. januar 2027"]
    assert page.locator("figcaption b").all_inner_texts() == ["Stige 2", "Stige 2", *dates]
    assert ["ladder-2" in path.name for path in (tmp_path / "svg").iterdir()] == [True] * 4


@pytest.mark.parametrize(("paper", "clues"), [("A4", False), ("Letter", True)])
def test_a_worksheet_is_numbered_and_keeps_its_answers_apart(made_up, show, page, paper, clues):
    printed = show(Paper(made_up(5), api.Branding(), clues=clues).worksheet(), paper)
    count = page.locator(".worksheet").count()
    for part in (".worksheet", ".solutions"):
        names = page.locator(f"{part} figcaption b").all_inner_texts()
        assert names == [str(n) for n in range(1, 41)]
    folios = page.locator(".folio").all_inner_texts()
    assert folios == [str(n) for n in range(1, len(printed.pages) + 1)]
    for text in printed.pages[:count]:
        assert "Par is the fewest" in text and "Made up" in text and "ZEBRA" not in text
    assert all(text.startswith("Solutions") for text in printed.pages[count:])
    assert printed.smallest_type() >= 7
    assert max(map(printed.tallest_blank, range(1, count + 1))) < 0.25


@pytest.mark.parametrize("order", [[7], [7, 0, 5, 1, 0]])
def test_a_worksheet_keeps_the_given_order_and_says_each_rule_once(made_up, show, page, order):
    exercises = tuple(made_up(1).exercises[at] for at in order)
    printable = replace(made_up(1), exercises=exercises)
    sheet, _ = show(Paper(printable, api.Branding()).worksheet(), "Letter").pages
    assert sheet.count("Par is the fewest") == len({puzzle.kind for puzzle in exercises})
    tiles = [figure.locator("rect").count() for figure in page.locator(".worksheet figure").all()]
    assert tiles == [len("".join(puzzle.picture.rows)) for puzzle in exercises]


@pytest.mark.parametrize(
    ("barred", "hidden", "told"),
    [
        (("wold",), (), "WOLD"),
        (("wold",), ("colt",), "WOLD, 1 word that we do not print"),
        ((), ("colt", "bolt"), "2 words that we do not print"),
    ],
)
def test_barred_words_are_told_and_hidden_ones_counted(made_up, toy_day, barred, hidden, told):
    details = {"barred": barred, "barred_hidden": hidden}
    linked = replace(made_up(1).exercises[0], link="related", pinned=False, details=details)
    printable = replace(made_up(1), exercises=(linked,))
    undated = Paper(printable, api.Branding())
    day = Paper(as_day(printable, toy_day), api.Branding())
    for source in (day.html(), undated.html(), undated.worksheet(), next(day.drawings())[1]):
        text = " ".join(re.sub(r"<[^>]*>", " ", source).split())
        assert f"Not allowed here: {told}" in text
        assert "colt" not in text.lower()


def test_the_printable_chooses_each_clue(made_up, monkeypatch):
    printable = made_up(1)
    assert [printable.clue(printable.exercises[5], word) for word in ("zebra", "x")] == [CLUE, ""]
    chosen = {"baaaa": "First", "zebra": "Striped"}
    monkeypatch.setattr(api.Printable, "clue", lambda _, puzzle, word: chosen.get(word, ""))
    text = re.sub(r"<[^>]*>", "", Paper(printable, api.Branding(), clues=True).worksheet())
    assert all(clue in text for clue in ("1. First", "2. BBAAA", "Clue: Striped"))
    assert CLUE not in text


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
    for place in (".day h2", ".notes", "footer"):
        assert MARKUP in page.locator(place).first.inner_text()


def test_drawings_hold_the_puzzle_and_only_solutions_the_answer(built_toy, toy_day, tmp_path):
    edition = pipeline.Workspace(built_toy.root).edition("no")
    assert isinstance(edition, pipeline.Edition)
    out = edition.print(jan(1), out=tmp_path / "new/day.html", svg=tmp_path / "svg")
    assert out.is_file()
    drawings = {path.stem: ElementTree.parse(path) for path in (tmp_path / "svg").iterdir()}
    ladder, _, grid = puzzles = toy_day.days[0].puzzles
    assert len(drawings) == 2 * len(puzzles)
    assert letters_of(drawings["2027-01-01-ladder-1"]) == "".join(ladder.words)
    assert len(drawings["2027-01-01-ladder-1"].findall(f".//{SVG}rect")) == 3 * (ladder.par + 1)
    assert letters_of(drawings["2027-01-01-ladder-1-solution"]) == "".join(ladder.solution)
    assert letters_of(drawings["2027-01-01-grid-4x4"]) == "".join(grid.details["rows"])
    assert drawings["2027-01-01-grid-4x4"].find(f"{SVG}polyline") is None
    path = drawings["2027-01-01-grid-4x4-solution"].find(f"{SVG}polyline").get("points").split()
    cells = [[int(number) // 10 for number in point.split(",")] for point in path]
    assert "".join(grid.details["rows"][row][column] for column, row in cells) == grid.words[0]


@pytest.mark.parametrize(("alphabet", "word", "shown"), [("ıi", "kıi", "KIİ"), ("iå", "iå", "IÅ")])
def test_capitals_follow_the_alphabet(toy_day, alphabet, word, shown):
    paper = Paper(replace(toy_day, alphabet=alphabet), api.Branding())
    assert paper.text.capitals(word) == shown


def test_both_languages_have_the_same_strings():
    folder = files("pipeline.ui.paper") / "strings"
    english, norwegian = (json.loads((folder / f"{t}.json").read_bytes()) for t in ("en", "nb"))
    assert english.keys() == norwegian.keys()


@pytest.mark.parametrize(
    ("asked", "name", "message"),
    [
        (["2027-01-01"], "day.pdf", "must end in .html"),
        (["2030-01-01"], "day.html", "2030-01-01"),
        (["2027-01-05", "2027-01-02"], "day.html", "2027-01-0"),
        (["2027-01-01", "--slot", "ladder-9"], "day.html", "ladder-1, ladder-2, grid-4x4"),
    ],
)
def test_a_refusal_writes_nothing(built_toy, tmp_path, asked, name, message):
    out = "--out", tmp_path / name, "--svg", tmp_path / "svg"
    assert message in built_toy.on("print", *asked, *out, code=2).err
    assert list(tmp_path.iterdir()) == []
