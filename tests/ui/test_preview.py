"""The preview: the game with the reviewer's extras."""

import json
import shlex
from http.client import HTTPConnection

from browsers import MARKUP, browser, fits, serving, write_markup  # noqa: F401
from conftest import puzzles
from made_up import made_up_workspace
from playing import DESKTOP, arrive  # noqa: F401
from playwright.sync_api import expect

from pipeline import Workspace


def served(desk):
    return serving(Workspace(desk.root).preview(0))


def test_a_real_day_can_be_played(arrive, real):
    day = real.days()[40]
    with served(real) as server:
        player = arrive(f"http://127.0.0.1:{server.port}/").go(f"{real.lang}/{day['date']}")
        player.page.locator("#show-credits").click()
        notice = player.dialog.locator("#ukacd")
        if real.lang == "en":
            expect(notice).to_contain_text("Copyright (c) J Ross Beresford 1993-1999")
            expect(notice).to_be_in_viewport(ratio=1)
        else:
            expect(player.dialog).to_contain_text("Norsk Ordbank")
            expect(notice).to_have_count(0)
        player.page.keyboard.press("Escape")

    # From here on there is no server.
    place = f"{real.lang}/{day['date']}"
    for ladder in day["ladders"][::4]:
        player.go(f"{place}/ladder-{ladder['level']}").enter(*ladder["solution"][1:])
        player.is_told(" par!")
    hands = (lambda cells: player.tap(*cells)), player.steer, (lambda cells: player.drag(*cells))
    for grid, trace in zip(day["grids"], hands, strict=True):
        player.go(f"{place}/grid-{grid['size']}")
        trace(grid["solution"]["cells"])
        player.is_told(" par!")
    assert fits(player.page)


def test_a_future_puzzles_veto_command_works_and_an_editors_text_stays_text(arrive, desk):
    write_markup(desk)
    id = desk.day("2027-01-15")["grids"][0]["id"]
    with served(desk) as server:
        player = arrive(f"http://127.0.0.1:{server.port}/").go("no/2027-01-15/grid-4x4")
        expect(player.page.locator("#review b")).to_have_text(id)
        puzzles(*shlex.split(player.page.locator("#review code").text_content())[1:])
        desk.run()
        player.page.reload()
        expect(player.page.locator("#review b")).to_have_text(
            desk.day("2027-01-15")["grids"][0]["id"]
        )
        expect(player.go("no/2027-01-09").page.locator("#theme")).to_have_text(MARKUP)
        expect(player.page.locator("main img")).to_have_count(0)
    assert id not in json.dumps(desk.day("2027-01-15"))


def test_typing_works_after_choosing_a_date_or_language(arrive, tmp_path):
    with serving(made_up_workspace(tmp_path).preview(0)) as server:
        player = arrive(f"http://127.0.0.1:{server.port}/").resize(DESKTOP).go("en")
        date, language = (player.page.get_by_label(name) for name in ("Date", "Language"))
        date.fill("2024-03-07")
        expect(player.when).to_have_text("No. 6")
        player.solve()
        player.press("Reset")
        expect(player.rungs).to_have_text(["cold"])
        language.focus()
        language.select_option("barn")
        expect(player.rungs).to_have_text(["bål"])
        expect(player.when).to_have_text("Nr. 6")
        player.page.keyboard.press("b")
        player.enter("år")
        expect(player.rungs).to_have_text(["bål", "bår"])
        expect(player.go("en/2030-01-01").page.get_by_label("Date")).to_have_value("")


def test_reset_takes_a_win_out_of_the_streak_and_the_archive(arrive, tmp_path):
    with serving(made_up_workspace(tmp_path).preview(0)) as server:
        player = arrive(f"http://127.0.0.1:{server.port}/").go("en")
        player.solve()
        expect(player.streak).to_have_text("1")
        player.press("Reset")
        expect(player.streak).to_be_hidden()
        expect(player.reload().rungs).to_have_text(["cold"])
        player.press("Archive")
        expect(player.dialog).to_contain_text("Streak: 0 days")
        expect(player.page.locator("a.done")).to_have_count(0)


def test_the_server_gives_out_only_the_page_and_the_packs(desk):
    with served(desk) as server:
        assert server.server_address[0] == "127.0.0.1"

        def status(path, **headers):
            connection = HTTPConnection("127.0.0.1", server.port)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert status("/") == status("/client/index.js") == status("/packs/no/index.json") == 200
        assert status("/packs/no") == status("/packs/%00") == status("/../server.py") == 404
        assert status("/packs/../stamps.json") == status("/packs/%2e%2e/stamps.json") == 404
        assert status("/packs/no/index.json", Host="puzzles.example") == 403
        assert "--port 0" in desk("preview", "--port", server.port, code=2).err
