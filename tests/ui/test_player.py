"""The game, in a real browser."""

from http.client import HTTPConnection
from itertools import pairwise

from browsers import MARKUP, browser, fits, page, serving, write_markup  # noqa: F401
from playwright.sync_api import expect

from pipeline import Workspace

ARROWS = {(-1, 0): "ArrowUp", (1, 0): "ArrowDown", (0, -1): "ArrowLeft", (0, 1): "ArrowRight"}


def served(desk):
    return serving(Workspace(desk.root).preview(0))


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


def test_an_editors_text_stays_text(page, desk):
    write_markup(desk)
    with served(desk) as server:
        page.goto(f"http://127.0.0.1:{server.port}/#no/2027-01-09")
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
