"""The record of plays: timed on screen, downloaded for `calibrate`, and sent only by consent."""

import csv
from datetime import timedelta
from queue import Queue
from time import monotonic

import pytest
from browsers import browser  # noqa: F401
from hosts import DOWN, SLOW, hosting
from made_up import LADDER, PATH, TODAY, write_site
from playing import CAT, COLD, NOON, arrive, site  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def plays_of(player):
    with player.download("Download my plays").path().open() as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


@pytest.fixture
def endpoint(tmp_path):
    with hosting(tmp_path / "results") as host:
        yield host


@pytest.fixture
def asked(arrive, desk, site, endpoint, tmp_path):
    """A player who has won a ladder in 30 seconds, on a site with a `results_url`."""
    write_site(desk, tmp_path / "games", f"results_url: {endpoint.address}")
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, may_reach=[endpoint.address, f"{site.origin}receipt"])
        player.stop_the_clock()
        player.go(COLD).wait(30)
        expect(player.banner).to_be_hidden()
        player.solve()
        expect(player.banner).to_contain_text("Send your times")
        yield player


def next_id(endpoint):
    return endpoint.posted.get(timeout=20)[1]["id"]


def test_only_the_time_on_screen_counts_and_by_default_nothing_is_sent(arrive, site):
    player = arrive(site.address)  # A request to any other address fails the test.
    player.stop_the_clock()
    player.go(COLD).wait(10)
    player.enter("cord")
    player.wait(1)
    player.look(away=True)
    player.wait(1000)
    player.look(away=False)
    player.wait(2)
    player.press("How to play")
    player.wait(500)
    player.press("Play")
    expect(player.page.locator("#board")).to_be_focused()
    player.wait(4)
    player.go(CAT).tap(*PATH[:2])
    player.wait(300)
    player.go(COLD).wait(8)
    player.reload().wait(20)
    player.enter(*LADDER[2:])
    player.wait(60)
    expect(player.banner).to_be_hidden()

    plays = plays_of(player)
    [who] = {play.pop("player") for play in plays.values()}
    assert who and plays == {
        f"en{TODAY}a": {"solved": "true", "moves": "4", "seconds": "45", "hints": "0"},
        f"en{TODAY}c": {"solved": "false", "moves": "2", "seconds": "300", "hints": "0"},
    }
    assert site.posted.empty()


def test_a_downloaded_record_goes_through_calibrate_unedited(arrive, desk, tmp_path):
    desk("site", tmp_path / "games")
    day = desk.day("2027-01-01")
    easy, hard = (ladder["solution"] for ladder in day["ladders"])
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, now=NOON.replace(2027, 1, 1)).go("no")
        player.wait(40)
        player.solve(easy)
        player.go("no/today/ladder-2").wait(70)
        player.enter(hard[1])
        player.go("no/today/grid-4x4").wait(25)
        player.tap(*day["grids"][0]["solution"]["cells"])
        player.press("Statistikk")
        with player.page.expect_download() as download:
            player.press("Last ned spillene mine")
    assert download.value.suggested_filename == "plays-no.csv"
    download.value.save_as(tmp_path / "plays-no.csv")
    found = desk.on("calibrate", tmp_path / "plays-no.csv", "--json").json()
    assert (found["ladders"]["plays"], found["grids"]["plays"]) == (2, 1)
    assert (found["unknown"], found["impossible"], found["ladders"]["better"]) == (0, 0, False)


def test_after_a_yes_each_finished_or_abandoned_play_is_posted_once(asked, endpoint):
    assert endpoint.posted.empty()
    asked.press("Yes")
    headers, play = endpoint.posted.get(timeout=20)
    assert headers.get_content_type() == "text/plain"
    assert headers["Cookie"] is headers["Referer"] is None
    assert play.pop("player") == plays_of(asked)[f"en{TODAY}a"]["player"]
    assert play == {
        "id": f"en{TODAY}a",
        "solved": True,
        "moves": 4,
        "seconds": 30,
        "hints": 0,
        "edition": "en",
    }

    asked.go(CAT).tap(PATH[0])
    asked.go("en/2024-03-04").reveal()
    assert next_id(endpoint) == "en2024-03-04a"
    expect(asked.banner).to_be_hidden()
    asked.come_back(NOON + timedelta(days=1))
    abandoned = endpoint.posted.get(timeout=20)[1]
    assert (abandoned["id"], abandoned["solved"], abandoned["moves"]) == (f"en{TODAY}c", False, 1)


def test_after_a_no_nothing_is_sent_or_asked_until_the_player_ticks_the_box(asked, endpoint):
    asked.press("No")
    asked.reload().go("en/2024-03-04").solve()
    asked.press("Statistics")
    expect(asked.banner).to_be_hidden()
    assert endpoint.posted.empty()
    asked.dialog.get_by_label("Send my results").check()
    assert [next_id(endpoint), next_id(endpoint)] == ["en2024-03-04a", f"en{TODAY}a"]


def wins(player, slot, *path):
    player.go(f"en/{TODAY}/{slot}").drag(*path)
    player.is_told("on par!")
    expect(player.banner).to_be_hidden()


def has_tried(player, letter):
    """Wait until the game has noted its try to send one of today's puzzles."""
    noted = f"JSON.parse(localStorage['puzzles /games/ play:en{TODAY}{letter}']).sent"
    deadline = monotonic() + 20
    while not player.page.evaluate(noted):  # The page's own clock is stopped.
        assert monotonic() < deadline


def test_a_failing_endpoint_disturbs_no_play_and_what_it_missed_is_sent_later(asked, endpoint):
    with endpoint.failing("*", DOWN):
        asked.press("Yes")
        assert next_id(endpoint) == f"en{TODAY}a"
        has_tried(asked, "a")
    endpoint.posted = Queue()  # A browser may repeat a request whose connection is cut.
    wins(asked, "grid-4x4", *PATH)
    assert [next_id(endpoint) for _ in "ac"] == [f"en{TODAY}{each}" for each in "ac"]
    has_tried(asked, "c")
    with endpoint.failing("*", SLOW):
        wins(asked, "grid-4x4-2", (3, 0), (3, 3))
        assert next_id(endpoint) == f"en{TODAY}d"
        with asked.page.expect_event("requestfailed"):
            asked.wait(60)  # It gives up, or nothing more would ever be sent.
    asked.reload()
    assert next_id(endpoint) == f"en{TODAY}d"


@pytest.mark.parametrize(
    "headers",
    [
        {"Location": "http://127.0.0.1:{port}/receipt", "Access-Control-Allow-Origin": "*"},
        {"Cross-Origin-Resource-Policy": "same-origin"},
    ],
    ids=["a redirect", "a hidden answer"],
)
def test_each_play_is_posted_once_where_the_answer_is_withheld(asked, endpoint, site, headers):
    endpoint.headers = {name: its.format(port=site.server_port) for name, its in headers.items()}
    asked.press("Yes")
    has_tried(asked, "a")
    wins(asked.reload(), "grid-4x4", *PATH)
    has_tried(asked, "c")
    wins(asked.reload(), "grid-4x4-2", (3, 0), (3, 3))
    assert [next_id(endpoint) for _ in "acd"] == [f"en{TODAY}{each}" for each in "acd"]


def test_a_play_is_sent_again_after_an_error_that_can_be_read(asked, endpoint):
    endpoint.headers = {"Access-Control-Allow-Origin": "*"}
    with endpoint.failing("*", 500), asked.page.expect_response(endpoint.address):
        asked.press("Yes")
    wins(asked, "grid-4x4", *PATH)
    assert [next_id(endpoint) for _ in "aac"] == [f"en{TODAY}{each}" for each in "aac"]


def test_a_play_finished_offline_waits_for_the_network(asked, endpoint):
    endpoint.headers = {"Cross-Origin-Resource-Policy": "same-origin"}
    asked.page.context.set_offline(True)
    with asked.page.expect_event("requestfailed", lambda request: "languages" in request.url):
        asked.press("Yes")
    asked.page.context.set_offline(False)
    assert next_id(endpoint) == f"en{TODAY}a"
