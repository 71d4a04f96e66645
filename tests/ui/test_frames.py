"""The game inside an article, which another origin serves."""

from pathlib import Path

import pytest
from browsers import browser  # noqa: F401
from hosts import hosting
from made_up import DETOUR, TODAY
from playing import NOON, new_context, site, watched  # noqa: F401
from playwright.sync_api import expect

MANUAL = (Path(__file__).parents[2] / "docs/playing.md").read_text("utf-8")
SNIPPET = MANUAL.split("```html\n")[1].split("```")[0]
ARTICLE = """<!doctype html><meta charset="utf-8">
<script>told = []; addEventListener("message", ({ data }) => told.push(data))</script>
<input id="search" autofocus><p style="height: 1500px">Above the fold</p>
"""


@pytest.fixture
def read(browser, site, tmp_path):
    """Opens the article, as a reader who has never played. Returns its page and its frame."""

    def opened(snippet=SNIPPET, before_frame=""):
        article = ARTICLE + snippet.replace("https://example.com/puzzles/", site.address)
        (paper.folder / "index.html").write_text(article, "utf-8")
        context.add_init_script(f"if (parent !== window) {{ {before_frame} }}")
        page = context.new_page()
        page.set_viewport_size({"width": 360, "height": 800})
        page.goto(paper.address)
        frame = page.frame_locator("iframe")
        expect(frame.locator("#board .rung")).to_have_count(1)
        return page, frame

    (tmp_path / "news").mkdir()
    with (
        hosting(tmp_path / "news") as paper,
        new_context(browser, permissions=["clipboard-read", "clipboard-write"]) as context,
        watched(context, paper.address, site.address),
    ):
        context.clock.set_fixed_time(NOON)
        yield opened


def enter(page, frame, *words):
    frame.locator("#word").click()
    page.keyboard.type("".join(f"{word}\n" for word in words))


def fits_its_frame(page, frame):
    """The board has its room, and the frame has nothing to scroll."""
    page.locator("iframe").scroll_into_view_if_needed()
    for part in ("#about", "#board > *", "#controls"):
        expect(frame.locator(part)).to_be_in_viewport(ratio=0.99)
    return frame.locator("html").evaluate("(root) => root.scrollHeight <= innerHeight")


@pytest.mark.parametrize("query", ["?alone&", "?"])
def test_a_frame_leaves_the_article_its_scroll_and_its_keyboard(read, query):
    page, frame = read(SNIPPET.replace("?alone&", query))
    page.keyboard.type("news")
    expect(page.locator("#search")).to_have_value("news")
    assert page.evaluate("scrollY") == 0
    expect(frame.locator("#dialog")).to_be_hidden()
    expect(frame.locator("#tabs")).to_be_visible(visible=query == "?")
    assert fits_its_frame(page, frame)
    steps = page.evaluate("history.length")
    frame.get_by_role("button", name="How to play").click()
    expect(frame.locator("#dialog")).to_be_visible()
    assert page.evaluate("history.length") == steps


def test_the_host_learns_the_height_and_the_result_and_no_answer(read, site):
    page, frame = read()
    expect(page.locator("iframe")).not_to_have_css("height", "560px")
    enter(page, frame, *DETOUR)
    frame.get_by_role("button", name="Copy").click()
    expect(frame.locator("#message")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"\n{page.url}")
    assert fits_its_frame(page, frame)
    expect(frame.get_by_role("link", name="More puzzles")).to_have_attribute(
        "href", f"{site.address}#en"
    )
    told = page.evaluate("told")
    assert [each for each in told if each.keys() != {"type", "height"}] == [
        {"type": "puzzles:result", "id": f"en{TODAY}a", "edition": "en", "date": TODAY}
        | {"slot": "ladder-1", "level": "ladder-1", "par": 4}
        | {"solved": True, "score": 10, "hints": 0}
    ]
    assert len(told) < 12  # The two heights do not chase each other.


def test_a_frame_that_is_refused_storage_plays_and_offers_the_full_game(read, site):
    refuse = """for (const name of ["localStorage", "caches"])
        Object.defineProperty(window, name, { get() { throw Error("refused") } })"""
    page, frame = read(before_frame=refuse)
    enter(page, frame, *DETOUR)
    expect(frame.locator("#message")).to_contain_text("Solved")
    with page.context.expect_page() as opened:
        frame.get_by_role("button", name="Open the full game").click()
    expect(opened.value).to_have_url(f"{site.address}#en/today/ladder-1")
