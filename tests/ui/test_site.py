"""The site over days: today, midnight, the archive and practice."""

import csv
import json
from contextlib import ExitStack
from datetime import timedelta

import pytest
from browsers import browser  # noqa: F401
from hosts import SLOW, hosting
from made_up import LADDER, TODAY, change_ladders
from playing import LAST_MINUTE, NOON, SIDEWAYS, arrive, own_site, player, site, tab  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

DAY, MORNING = timedelta(days=1), NOON + timedelta(hours=20)


def test_it_opens_on_the_local_today_in_the_browsers_language(arrive, site):
    player = arrive(site.address, timezone_id="Pacific/Kiritimati", locale="nn-NO").go("")
    expect(player.when).to_have_text("I dagNr. 5")
    expect(player.rungs).to_have_text(["bål"])
    expect(player.page.locator("#review")).to_be_hidden()


def test_a_bookmark_means_today_and_a_past_day_leads_to_today(arrive, site):
    player = arrive(site.address, now=NOON - timedelta(days=14))
    page = player.page
    page.goto(site.address)
    expect(player.when).to_have_text("TodayNo. 1")
    bookmarks = [page.url]
    player.follow("Grid 6×6")
    bookmarks.append(page.url)
    assert bookmarks == [site.address, f"{site.address}#en/today/grid-6x6"]
    page.clock.set_system_time(NOON)
    for bookmark, name in zip(bookmarks, ["Easy ladder", "Grid 6×6"], strict=True):
        page.goto(bookmark)
        expect(player.when).to_have_text("TodayNo. 4")
        expect(page.locator("#name")).to_contain_text(name)
    expect(page.locator("#to-today")).to_be_hidden()
    player.press("The day before")
    expect(player.when).to_contain_text("4 Mar")
    player.follow("Today")
    expect(player.when).to_have_text("TodayNo. 4")
    assert page.url == f"{site.address}#en"


def test_a_bad_address_gets_a_message_and_a_way_to_today(player):
    for place, said in {
        "en/2024-02-30": "“2024-02-30” is not a date",
        "en/%E0%A4%A": "is not a date",
        "en/2024-03-01": "no puzzles for 1 March 2024",
        "en/2024-03-06/ladder-1": "not 6 March 2024 yet",
        f"xx/{TODAY}": "language called “xx”",
        "en/2024-03-04/ladder-2": "no puzzle called “ladder-2”",
    }.items():
        expect(player.go(place).alert).to_contain_text(said)
        expect(player.page.locator("#play")).to_be_hidden()
        player.follow("Today’s puzzles")
        expect(player.when).to_have_text("TodayNo. 4")
        expect(player.rungs).to_have_text(["cold"])


def test_a_play_over_midnight_gets_a_notice_and_keeps_the_streak(arrive, site):
    player = arrive(site.address, now=NOON - 2 * DAY).go("en")
    for when in (NOON - DAY, NOON, LAST_MINUTE + DAY):
        player.solve()
        player.come_back(when)
    expect(player.rungs).to_have_text(["cold"])
    expect(player.streak).to_have_text("3")
    player.enter("cord")
    player.wait(80)
    expect(player.banner).to_contain_text("A new day has begun")
    player.wait(3600)  # However long the player thinks.
    player.enter(*LADDER[2:])
    expect(player.streak).to_have_accessible_name("Streak: 4 days")
    player.press("Today’s puzzles")
    expect(player.when).to_have_text("TodayNo. 6")
    expect(player.banner).to_be_hidden()
    player.solve()
    expect(player.streak).to_have_text("5")


def test_a_player_who_only_thinks_over_midnight_keeps_the_puzzle_and_the_day(arrive, site):
    player = arrive(site.address, now=LAST_MINUTE).go("en")
    player.wait(80)
    expect(player.banner).to_contain_text("You can finish this one first")
    player.wait(300)
    player.solve()
    expect(player.when).to_contain_text("5 Mar")
    expect(player.streak).to_have_text("1")


def test_midnights_notice_does_not_move_the_board_under_a_finger(arrive, site):
    player = arrive(site.address).resize(SIDEWAYS)
    player.stop_the_clock(LAST_MINUTE)
    player.go("en/today/grid-8x8").tap((0, 0))
    player.page.clock.set_system_time(LAST_MINUTE + timedelta(seconds=61))
    player.tap((1, 0))
    expect(player.path).to_have_count(2)


def test_reveals_question_stays_with_its_puzzle_over_midnight(arrive, site):
    player = arrive(site.address, now=LAST_MINUTE).go("en")
    player.press("Reveal")
    player.wait(3600)
    player.press("Show the answer")
    expect(player.rungs).to_have_text(LADDER)
    expect(player.when).to_contain_text("5 Mar")
    player.press("Today’s puzzles")
    expect(player.rungs).to_have_text(["cold"])
    expect(player.page.locator("#tabs .shown")).to_have_count(0)


@pytest.mark.parametrize("slow", ["index.json", "2024-03-06.json"])
def test_a_woken_tab_gives_its_first_keys_to_todays_puzzle(arrive, site, slow):
    player = arrive(site.address).go("en")
    with site.failing(slow, SLOW):
        player.page.clock.set_system_time(MORNING)  # No timer has run, and no event has come.
        player.enter("cord")
        player.page.keyboard.type("ca")
    expect(player.when).to_have_text("TodayNo. 5")
    expect(player.rungs).to_have_text(["cold", "cord"])
    expect(player.page.locator(".filled")).to_have_text(["C", "A"])
    expect(player.go(f"en/{TODAY}").rungs).to_have_text(["cold"])


def test_a_tab_left_open_moves_on_and_the_streak_counts_days(arrive, site):
    player = arrive(site.address, now=LAST_MINUTE).go("en")
    player.solve()
    expect(player.streak).to_have_accessible_name("Streak: 1 day")
    player.wait(90)
    expect(player.banner).to_be_visible()  # Midnight does not take the result away.
    player.is_told("on par!")
    player.wait(8 * 3600)
    expect(player.when).to_have_text("TodayNo. 5")
    player.solve()
    expect(player.streak).to_have_text("2")

    player.page.clock.set_system_time(NOON + 2 * DAY)
    player.reload()  # As a browser does with a tab that it put to sleep.
    expect(player.when).to_have_text("TodayNo. 6")
    player.go("en/2024-03-04").solve()
    expect(player.streak).to_have_text("2")  # A day made up later does not count.

    player.wait(24 * 3600)
    expect(player.streak).to_be_hidden()
    expect(player.when).to_contain_text("4 Mar")  # A day chosen from the archive stays open.
    expect(player.go("en").alert).to_have_text("There are no puzzles for today.")
    player.follow("The latest puzzles")
    expect(player.when).to_contain_text("7 Mar")


def test_the_archive_has_the_past_and_practice_and_no_future(player):
    expect(player.go("en").page.get_by_label("The day after")).to_be_disabled()
    player.solve()
    player.press("Archive")
    days = player.dialog.locator(".calendar a")
    expect(days).to_have_text(["3", "4", "5"])
    expect(days.last).to_have_accessible_name("5 March 2024, solved on the day")
    player.press("The month before")
    player.follow("20 February 2024")
    expect(player.when).to_contain_text("20 Feb")
    expect(player.page.locator("#name")).to_contain_text("Grid 4×4")
    expect(player.page.locator("#board")).to_be_focused()  # Or Enter would open the archive again.
    player.press("Archive")
    player.follow("Practice")
    expect(player.page.locator("#turn")).to_have_value("1")
    player.solve()


def test_a_slow_change_shows_that_it_is_loading_and_the_old_puzzle_takes_no_input(arrive, site):
    changes = {
        "en/2024-03-04.json": lambda: player.press("The day before"),
        "barn/2024-03-04.json": lambda: player.page.select_option("#language", "barn"),
        "barn/practice.json": lambda: player.page.evaluate("location.hash = 'barn/practice'"),
    }
    with ExitStack() as faults:
        # All are slow from the start, or the offline copy might fetch one before it is asked for.
        waits = {file: faults.enter_context(ExitStack()) for file in changes}
        for file, wait in waits.items():
            wait.enter_context(site.failing(file, SLOW))
        player = arrive(site.address).go("en")
        for file, change in changes.items():
            change()
            expect(player.page.locator("#loading")).to_be_visible()
            player.enter("cord", "bår")
            player.page.touchscreen.tap(*player.centre('[data-key="b"]'))
            expect(player.page.locator("#board .rung, #board .filled")).to_have_count(1)
            waits[file].close()
            expect(player.page.locator("#loading")).to_be_hidden()
            expect(player.page.locator("#board .rung, #board .filled")).to_have_count(1)


def test_the_practice_strip_shows_the_place_among_2000_puzzles(arrive, own_site):
    def many(ladders):
        return [ladders[1] | {"id": f"p{n}", "level": 1 + n // 400} for n in range(1994)]

    change_ladders(own_site.folder, "practice", many)
    player = arrive(own_site.address).go("en/practice")
    turn, tabs = player.page.locator("#turn"), player.page.locator("#tabs a")

    def is_at(number):
        expect(player.page.locator("#tabs [aria-current]")).to_have_text(str(number))
        player.sees_whole("#tabs [aria-current]")
        expect(turn).to_have_value(str(number))

    def turn_to(number):
        turn.fill(str(number))
        turn.press("Enter")

    expect(player.page.locator("#turns")).to_have_text("of 2000")
    turn_to(1500)
    is_at(1500)
    expect(tabs).to_have_text([str(number) for number in range(1488, 1513)])
    player.solve(LADDER[::-1])
    player.follow("Next puzzle")
    is_at(1501)
    player.reload().press("The puzzle before")
    is_at(1500)
    player.is_told("on par!")
    turn_to(2001)
    is_at(1500)
    player.is_told("on par!")
    turn_to(2000)
    is_at(2000)
    expect(player.page.get_by_label("The puzzle after")).to_be_disabled()


def test_back_closes_a_dialog_and_wastes_no_step_on_a_closed_one(arrive, site):
    player = arrive(site.address).go("en")
    player.follow("Grid 4×4")
    player.press("Statistics")
    player.page.evaluate("history.back()")
    expect(player.dialog).to_be_hidden()
    expect(player.page.locator("#name")).to_contain_text("Grid 4×4")
    for name in ("Archive", "How to play"):
        player.press(name)
        player.press("Close")
    player.page.evaluate("history.back()")
    expect(player.rungs).to_have_text(["cold"])


def test_a_reload_after_midnight_leads_back_to_the_begun_puzzle_and_on_to_today(arrive, site):
    player = arrive(site.address, now=LAST_MINUTE).go("en/today/ladder-3")
    player.enter("ward", "card")
    player.page.clock.set_system_time(LAST_MINUTE + timedelta(seconds=70))
    expect(player.reload().when).to_have_text("TodayNo. 5")
    player.press("Finish it")
    expect(player.rungs).to_have_text(["warm", "ward", "card"])
    player.enter("cord", "cold")
    expect(player.streak).to_have_text("1")
    player.follow("Next puzzle")
    expect(player.when).to_have_text("TodayNo. 5")
    expect(player.reload().banner).to_be_hidden()


def test_after_a_finish_past_midnight_next_opens_today(arrive, site):
    player = arrive(site.address, now=LAST_MINUTE).go("en")
    player.enter("cord")
    player.page.clock.set_system_time(LAST_MINUTE + timedelta(seconds=70))
    player.enter(*LADDER[2:])
    player.follow("Next puzzle")
    expect(player.when).to_have_text("TodayNo. 5")
    expect(player.rungs).to_have_text(["cold"])


def test_practice_says_so_and_reopens_where_the_player_was(player):
    name = player.go("en/practice/5").page.locator("#name")
    expect(name).to_contain_text("Practice 5")
    player.go("en").press("Archive")
    player.follow("Practice")
    expect(name).to_contain_text("Practice 5")


def test_practice_is_numbered_as_the_book_is(arrive, desk, tmp_path):
    desk.on("practice", "--count", 24)
    desk("site", tmp_path / "games")
    book = [row["id"] for row in csv.DictReader(desk.edition.sheet(practice=True).splitlines())]
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address).go("no/practice/1")
        opened = []
        for number in range(1, len(book) + 1):
            player.page.evaluate(f"location.hash = 'no/practice/{number}'")
            expect(player.page.locator("#name")).to_contain_text(f"Øving {number} ")
            opened.append(
                json.loads(player.page.evaluate("localStorage['puzzles /games/ practice:no']"))
            )
    assert opened == book
