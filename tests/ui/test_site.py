"""The site over days: today, the archive, the streak, and play offline."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from browsers import browser  # noqa: F401
from playing import (  # noqa: F401
    LADDER,
    NOON,
    PATH,
    TODAY,
    arrive,
    hosting,
    made_up_workspace,
    player,
    site,
    tab,
    write_site,
)
from playwright.sync_api import expect

from pipeline import Workspace


def is_ready(player):
    expect(player.page.locator("html")).to_have_attribute("data-offline", "ready", timeout=20_000)


def test_it_opens_on_the_local_today_in_the_browsers_language(arrive, site):
    player = arrive(site, timezone_id="Pacific/Kiritimati", locale="nn-NO").go("")
    assert player.page.url.endswith("#barn/2024-03-06/ladder-1")
    expect(player.page.locator("#review")).to_be_hidden()


def test_a_tab_left_open_moves_on_and_the_streak_counts_days(arrive, site):
    player = arrive(site, now=NOON + timedelta(hours=11, minutes=59)).go("en")
    page, streak = player.page, player.page.locator("#streak")
    player.enter(*LADDER[1:])
    expect(streak).to_have_accessible_name("Streak: 1 day")
    page.clock.fast_forward("01:30")
    assert TODAY in page.url  # Midnight does not interrupt play.
    page.clock.fast_forward("08:00:00")
    page.wait_for_url("**/#en/2024-03-06/ladder-1")
    player.enter(*LADDER[1:])
    expect(streak).to_have_text("2")

    page.clock.set_system_time(NOON + timedelta(days=2))
    page.reload()  # As a browser does with a tab that it put to sleep.
    page.wait_for_url("**/#en/2024-03-07/ladder-1")
    player.go("en/2024-03-04").enter(*LADDER[1:])
    player.is_told("on par!")
    expect(streak).to_have_text("2")  # A day made up later does not count.

    page.clock.fast_forward("24:00:00")
    expect(streak).to_be_hidden()
    assert "2024-03-04" in page.url  # A day chosen from the archive stays open.
    expect(player.go("en").page.get_by_role("alert")).to_have_text(
        "There are no puzzles for today."
    )
    player.follow("The latest puzzles")
    page.wait_for_url("**/#en/2024-03-07/ladder-1")


def test_the_archive_has_the_past_and_practice_and_no_future(player):
    expect(player.go("en").page.get_by_label("The day after")).to_be_disabled()
    player.enter(*LADDER[1:])
    player.is_told("on par!")
    player.press("Archive")
    days = player.dialog.locator(".calendar a")
    expect(days).to_have_text(["3", "4", "5"])
    expect(days.last).to_have_accessible_name("5 March 2024, solved")
    player.press("The month before")
    player.follow("20 February 2024")
    player.page.wait_for_url("**/#en/2024-02-20/grid-4x4")
    player.press("Archive")
    player.follow("Practice")
    player.page.wait_for_url("**/#en/practice/ladder-1")
    player.enter(*LADDER[1:])
    player.is_told("on par!")


def test_one_visit_is_enough_to_play_the_coming_days_offline(arrive, tmp_path):
    write_site(made_up_workspace(tmp_path), tmp_path / "host/games")
    with hosting(tmp_path / "host/games") as address:
        player = arrive(address, service_workers="allow").go("en")
        is_ready(player)
        session = player.page.context.new_cdp_session(player.page)
        manifest = session.send("Page.getAppManifest")
        faults = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert manifest["errors"] == [] and json.loads(manifest["data"])["name"] == "Daily puzzles"
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
        session.send("Network.clearBrowserCache")
    player.page.clock.set_system_time(NOON + timedelta(days=2))
    player.page.goto(f"{address}index.html?from=home")
    player.page.wait_for_url("**/*#en/2024-03-07/ladder-1")
    player.enter(*LADDER[1:])
    player.is_told("on par!")
    player.go("barn/practice/grid-4x4").swipe(*PATH)
    player.is_told("på par!")
    expect(player.go("en/2024-02-20").page.get_by_role("alert")).to_contain_text("connection")


def test_a_reissued_day_and_a_new_page_arrive_when_online_again(arrive, desk, tmp_path):
    folder, workspace = tmp_path / "host/games", Workspace(desk.root)
    write_site(workspace, folder)
    old = desk.day("2027-01-01")["ladders"][0]
    with hosting(folder) as address:
        now = datetime(2027, 1, 1, 12, tzinfo=UTC)
        player = arrive(address, now=now, service_workers="allow").go("no")
        is_ready(player)
    player.page.reload()
    expect(player.rungs).to_have_text([old["start"]])

    desk("veto", old["id"])
    desk.on("reissue", "2027-01-01")
    new = desk.day("2027-01-01")["ladders"][0]
    assert new["start"] != old["start"]
    desk.write("configs/site/site.yaml", 'colours: {paper: "#123456"}')
    write_site(workspace, folder)
    player.page.context.set_offline(True)
    with hosting(folder, urlsplit(address).port):
        player.page.context.set_offline(False)
        expect(player.rungs).to_have_text([new["start"]])
        is_ready(player)
        player.page.evaluate("""async () => {
            const workers = navigator.serviceWorker;
            const changed = new Promise((done) => (workers.oncontrollerchange = done));
            const registration = await (await workers.ready).update();
            if (registration.installing || registration.waiting) await changed;
        }""")
    player.page.reload()
    expect(player.rungs).to_have_text([new["start"]])
    assert "#123456" in player.page.evaluate("fetch('nb.webmanifest').then((r) => r.text())")
