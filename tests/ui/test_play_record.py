"""The record of plays: timed on screen, downloaded for `calibrate`, and sent only by consent."""

import csv
from datetime import timedelta

import pytest
from browsers import browser  # noqa: F401
from hosts import DOWN, SLOW, hosting
from made_up import LADDER, PATH, TODAY, write_site
from playing import CAT, COLD, NOON, arrive, site  # noqa: F401
from playwright.sync_api import expect


def plays_of(player):
    with player.download("Download my plays").path().open() as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


@pytest.fixture
def endpoint(tmp_path):
    with hosting(tmp_path / "results") as host:
        yield host


@pytest.fixture
def asked(arrive, desk, endpoint, tmp_path):
    """A player who has won a ladder in 30 seconds, on a site with a `results_url`."""
    write_site(desk, tmp_path / "games", f"results_url: {endpoint.address}")
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, may_reach=[endpoint.address])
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


def test_a_failing_endpoint_disturbs_no_play_and_what_it_missed_is_sent_later(asked, endpoint):
    def wins(slot, *path):
        asked.go(f"en/{TODAY}/{slot}").drag(*path)
        asked.is_told("on par!")
        expect(asked.banner).to_be_hidden()

    with endpoint.failing("*", DOWN):
        with asked.page.expect_event("requestfailed"):
            asked.press("Yes")
        assert next_id(endpoint) == f"en{TODAY}a"
    with endpoint.failing("*", SLOW):
        wins("grid-4x4", *PATH)
        assert next_id(endpoint) == f"en{TODAY}a"
        with asked.page.expect_event("requestfailed"):
            asked.wait(60)  # It gives up, or nothing more would ever be sent.
    with endpoint.failing("*", 500):
        wins("grid-4x4-2", (3, 0), (3, 3))
        assert [next_id(endpoint) for _ in "acd"] == [f"en{TODAY}{each}" for each in "acd"]
        wins("grid-3x3", (2, 0), (2, 2))
