"""A host that fails, a network that goes, and what is uploaded meanwhile."""

import json
from datetime import timedelta

import pytest
from browsers import browser  # noqa: F401
from hosts import upload_next_release
from made_up import LADDER, PATH, reissue
from playing import CAT, NOON, arrive, own_site, site  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def installed(arrive, host):
    return arrive(host.address, service_workers="allow").go("en").is_ready_for_offline()


def test_one_visit_is_enough_to_play_the_coming_days_offline_with_clues(arrive, site):
    player = installed(arrive, site)
    session = player.page.context.new_cdp_session(player.page)
    manifest = session.send("Page.getAppManifest")
    faults = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert manifest["errors"] == [] and json.loads(manifest["data"])["name"] == "Daily puzzles"
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
    session.send("Network.clearBrowserCache")
    with player.offline(site):
        player.page.clock.set_system_time(NOON + timedelta(days=2))
        player.page.goto(f"{site.address}index.html?from=home")
        expect(player.when).to_have_text("TodayNo. 6")
        player.solve()
        player.go("barn").press("Hint")  # A ladder needs its further clues too.
        expect(player.clue).to_contain_text("Ledetråd")
        player.go("barn/practice/grid-4x4").press("Hint")
        expect(player.clue).to_contain_text("It purrs")
        player.swipe(*PATH)
        player.is_told("på par, med 1 hint.")
        expect(player.go("en/2024-02-20").alert).to_contain_text("connection")
    player.wait(15)
    expect(player.page.locator("#name")).to_contain_text("Grid 4×4")


def test_a_lost_cache_is_refilled(arrive, site):
    player = installed(arrive, site)
    player.page.evaluate(
        "async () => { for (const name of await caches.keys()) await caches.delete(name) }"
    )
    player.reload().is_ready_for_offline()
    with player.offline(site):
        player.page.clock.set_system_time(NOON + timedelta(days=1))
        player.reload().solve()


def test_a_refused_manifest_or_practice_set_does_not_end_offline_play(arrive, site):
    with site.failing("*.webmanifest", 404), site.failing("practice.json", 500):
        player = installed(arrive, site)
    with player.offline(site):
        player.page.clock.set_system_time(NOON + timedelta(days=2))
        expect(player.reload().when).to_have_text("TodayNo. 6")
        player.solve()


def test_a_stale_file_in_a_deploy_leaves_the_old_game_until_the_new_is_whole(arrive, own_site):
    player = installed(arrive, own_site)
    old, stale = player.version, (own_site.folder / "clock.js").read_bytes()
    upload_next_release(own_site.folder)
    with own_site.failing("clock.js", stale):
        assert player.version_after_update() == old
        player.enter("cord")
    new = player.version_after_update()
    assert new != old
    with player.offline(own_site):
        assert player.reload().version == new
        player.enter(*LADDER[2:])
        player.is_told("on par!")


def test_a_reissue_whose_file_fails_arrives_with_the_network(arrive, own_site):
    player = installed(arrive, own_site)
    reissue(own_site.folder)
    with own_site.failing("2024-03-05.json", 503):
        expect(player.reload().rungs).to_have_text(["cold"])
        expect(player.page.locator("html")).to_have_attribute("data-offline", "interrupted")
    player.wait(15)
    expect(player.rungs).to_have_text(["cord"])
    with player.is_ready_for_offline().offline(own_site):
        expect(player.reload().rungs).to_have_text(["cord"])


def test_a_reissue_waits_for_a_player_in_the_middle_of_its_puzzle(arrive, own_site):
    player = arrive(own_site.address).go("en")
    other = player.in_new_tab().go(CAT)
    other.tap(*PATH[:2])
    player.enter("cord")
    with player.offline(own_site):
        reissue(own_site.folder)
    expect(player.banner).to_contain_text("This puzzle has been replaced")
    player.enter(*LADDER[2:])
    player.is_told("Solved in 4 steps")
    player.press("Open the new one")
    expect(player.rungs).to_have_text(["cord"])
    expect(player.streak).to_have_text("1")

    other.tap(*PATH[2:])  # Its puzzle is the same in both issues.
    other.is_told("on par!")
    expect(other.banner).to_be_hidden()


def test_a_server_error_does_not_pass_for_a_missing_language(arrive, site):
    with site.failing("barn/index.json", 503):
        player = arrive(site.address)
        player.stop_the_clock()  # Or the game might try again first.
        player.go("barn")
        expect(player.alert).to_contain_text("Check your connection")
        player.go("en").solve()
        player.go("barn")
    player.press("Try again")
    expect(player.rungs).to_have_text(["bål"])


def test_a_login_page_in_place_of_the_packs_is_a_connection_fault(arrive, site):
    with site.failing("packs/*", b"<h1>Welcome to the hotel's network</h1>"):
        player = arrive(site.address).go("")
        expect(player.alert).to_contain_text("Check your connection")
    player.wait(15)  # It tries again by itself.
    player.solve()
