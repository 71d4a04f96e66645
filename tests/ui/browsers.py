"""What the tests of pages share. Import the fixtures that you use, with `browser`."""

from contextlib import contextmanager
from threading import Thread

import pytest
from conftest import tool
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
MARKUP = "=<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    # The shell opens a page for a third of the work, since it builds no window around it.
    path = tool("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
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
def serving(server):
    with server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def write_markup(desk):
    """Put markup in the theme of ladder 1 on 2027-01-09, and in a veto's reason."""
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
    assert all(
        f",'{MARKUP}," in (desk.curated / f).read_text("utf-8") for f in ("pins.csv", "vetoes.csv")
    )
