"""The preview and the report, in a real browser."""

from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import pairwise
from threading import Thread

import pytest
from conftest import tool
from playwright.sync_api import expect, sync_playwright

from pipeline.ui.player.server import preview_server

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
ARROWS = {(-1, 0): "ArrowUp", (1, 0): "ArrowDown", (0, -1): "ArrowLeft", (0, 1): "ArrowRight"}
MARKUP = "=<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A phone. Any console error or outside request fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
    errors, urls = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: urls.append(request.url))
    yield page
    page.close()
    assert errors == []
    assert [
        url for url in urls if not url.startswith(("http://127.0.0.1:", "file:", "data:"))
    ] == []


@contextmanager
def served(desk):
    with preview_server(desk.packs.parent, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_day_can_be_played(page, real):
    day = next(
        d
        for d in real.days()[1:]
        if real.lang == "en" or not "".join(d["ladders"][0]["solution"][1:]).isascii()
    )
    message = page.locator("#message")
    with served(real) as server:
        page.goto(f"http://127.0.0.1:{server.port}/")
        expect(page.locator(".ladder")).to_be_visible()
        page.get_by_label("Language").select_option(real.lang)
        page.get_by_label("Date").fill(day["date"])
        page.wait_for_url(f"**/#{real.lang}/{day['date']}")

    # From here on the game is offline.
    page.get_by_label("Ladder 1").tap()
    for word in day["ladders"][0]["solution"][1:]:
        for key in [*word, "⏎"]:
            page.locator("#keys").get_by_text(key, exact=True).tap()
    expect(message).to_have_text("Solved in 4 steps: on par!")

    ladder = day["ladders"][1]
    page.get_by_label("Ladder 2").click()
    page.keyboard.type("q" * len(ladder["start"]) + "\n")
    expect(message).to_contain_text("exactly one letter")
    page.get_by_text("Hint").click()
    page.keyboard.press("Enter")
    expect(page.locator(".step")).to_have_count(2)
    page.get_by_text("Undo").click()
    expect(page.locator(".step")).to_have_count(1)
    page.get_by_text("Reveal").click()
    expect(page.locator(".step")).to_have_text(ladder["solution"])

    tapped, typed, dragged = (grid["solution"]["cells"] for grid in day["grids"])
    page.get_by_label("Grid 4×4").tap()
    page.locator('[data-cell="1,1"]').tap()
    expect(message).to_have_text("Start on an edge.")
    for row, column in tapped:
        page.locator(f'[data-cell="{row},{column}"]').tap()
    expect(message).to_contain_text("on par!")

    page.get_by_label("Grid 5×5").click()
    keys = ["ArrowDown"] * typed[0][0] + ["ArrowRight"] * typed[0][1] + ["Enter"]
    for key in keys + [ARROWS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(typed)]:
        page.keyboard.press(key)
    expect(message).to_contain_text("on par!")

    page.get_by_label("Grid 6×6").click()
    for step, (row, column) in enumerate(dragged):
        page.locator(f'[data-cell="{row},{column}"]').hover()
        if step == 0:
            page.mouse.down()
    page.mouse.up()
    expect(message).to_contain_text("on par!")
    assert fits(page)


def test_the_report_opens_offline(page, real):
    real("report")
    page.goto((real.root / "output/report/index.html").as_uri())
    expect(page.locator("h3").first).to_have_text("What changed")
    expect(page.locator("svg")).to_have_count(12)
    assert fits(page)
    page.locator(f'.months a[href="{real.lang}-2027-02.html"]').click()
    expect(page.locator("section")).to_have_count(28 * 8)
    expect(page.locator("code").first).to_contain_text(
        f"veto {real.day('2027-02-01')['ladders'][0]['id']}"
    )
    page.locator("code").first.click()
    assert fits(page)


def test_an_editors_text_stays_text(page, desk):
    ladder = desk.day("2027-01-09")["ladders"][0]
    desk.on(
        "pin",
        "2027-01-09",
        "--ladder",
        ladder["start"],
        ladder["end"],
        "--level",
        1,
        "--theme",
        MARKUP,
    )
    desk("veto", desk.day("2027-01-10")["grids"][0]["id"], "--reason", MARKUP)
    desk.run()
    desk("report")
    assert all(
        f",'{MARKUP}," in (desk.curated / f).read_text("utf-8") for f in ("pins.csv", "vetoes.csv")
    )
    with served(desk) as server:
        report = desk.root / "output/report"
        preview = f"http://127.0.0.1:{server.port}/#no/2027-01-09"
        for url in (
            preview,
            (report / "index.html").as_uri(),
            (report / "no-2027-01.html").as_uri(),
        ):
            page.goto(url)
            expect(page.locator("body")).to_contain_text(MARKUP)
            expect(page.locator("img")).to_have_count(0)


def test_the_server_gives_out_only_the_page_and_the_packs(desk):
    with served(desk) as server:
        assert server.server_address[0] == "127.0.0.1"

        def status(path, **headers):
            connection = HTTPConnection("127.0.0.1", server.port)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert status("/packs/no/index.json") == 200
        assert status("/packs/../stamps.json") == status("/packs/%2e%2e/stamps.json") == 404
        assert status("/packs/no/index.json", Host="puzzles.example") == 403
        assert "--port 0" in desk("preview", "--port", server.port, code=2).err
