"""What a player has earned: the saves, the statistics, and moving them to another device."""

import json
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from browsers import browser  # noqa: F401
from hosts import hosting
from made_up import DETOUR, LADDER, PATH, TODAY, with_packs
from playing import CAT, COLD, NOON, Player, arrive, own_site, player, site, tab  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "released"
WARM = f"en/{TODAY}/ladder-3"


def store(player, items):
    player.page.evaluate("(items) => { Object.assign(localStorage, items) }", items)


def stored(player):
    return player.page.evaluate("({ ...localStorage })")


def progress_of(player):
    return player.download("Save progress").path().read_bytes()


def as_file(saves, **fields):
    return json.dumps({"kind": "puzzles-progress", "format": 2, "saves": saves} | fields).encode()


def won_on(date):
    result = {"solved": True, "score": 4, "hints": 0}
    facts = {"edition": "en", "level": "ladder-1", "par": 4, "date": date, "began": date}
    return facts | {"moves": LADDER[1:], "result": result}


def test_play_and_place_outlive_a_reload_and_reach_another_tab(player):
    player.go("en").follow("Hard ladder, 2")
    expect(player.rungs).to_have_text(["warm"])
    player.enter("ward")
    player.follow("Grid 4×4 (2)")
    player.is_told("Spell a path")
    player.tap((3, 0), (3, 1))
    assert player.page.url.endswith("#en/today/grid-4x4-2")
    player.page.reload()
    expect(player.path).to_have_text(["C", "R"])
    player.page.go_back()
    expect(player.rungs).to_have_text(["warm", "ward"])
    other = player.in_new_tab()
    other.go(f"en/{TODAY}/ladder-3").enter("card")
    expect(player.rungs).to_have_text(["warm", "ward", "card"])
    other.page.close()


def test_a_tab_that_slept_through_a_win_does_not_undo_it(player):
    player.go(COLD).enter("cord")
    # What a tab writes itself raises no event in it, as with a change that it slept through.
    store(player, {f"puzzles /games/ play:en{TODAY}a": json.dumps(won_on(TODAY))})
    player.look(away=True)
    player.look(away=False)
    expect(player.rungs).to_have_text(LADDER)
    expect(player.reload().rungs).to_have_text(LADDER)


def test_a_damaged_save_stops_nothing(player):
    damaged = {
        f"puzzles /games/ play:en{TODAY}a": '{"moves": ["cord", "warm"], "hinted": 3}',
        f"puzzles /games/ play:en{TODAY}c": "[1",
        f"puzzles:play:en{TODAY}b": '{"moves": ["ward", 7], "hinted": {}}',
        "puzzles:solved:en": "[1",
    }
    store(player.go(COLD), damaged)
    expect(player.reload().rungs).to_have_text(["cold", "cord"])
    player.enter(*LADDER[2:])
    player.is_told("on par!")
    expect(player.go(WARM).rungs).to_have_text(["warm", "ward"])
    player.go(CAT).tap(*PATH)
    player.is_told("on par!")


def test_when_storage_fills_up_the_game_says_so_and_keeps_what_was_saved(arrive, site):
    player = arrive(site.address).go(COLD)
    player.enter("cord")
    player.page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    player.enter(*LADDER[2:])
    player.is_told("on par!")
    expect(player.banner).to_contain_text("can’t save your progress")
    expect(player.reload().rungs).to_have_text(["cold", "cord"])


def test_with_no_storage_at_all_it_plays_says_so_and_can_save_to_a_file(arrive, site):
    player = arrive(site.address)
    player.page.context.add_init_script("""for (const name of ["localStorage", "caches"])
        Object.defineProperty(window, name, { get() { throw Error("refused") } })
    """)
    player.go(COLD).press("Play")
    expect(player.banner).to_contain_text("can’t save your progress")
    player.press("Close")
    player.solve()
    player.go("en/2024-03-04")
    player.go(COLD).is_told("on par!")
    expect(player.banner).to_be_hidden()
    assert list(json.loads(progress_of(player))["saves"]) == [f"en{TODAY}a"]


def test_two_sites_of_one_origin_keep_their_saves_apart(arrive, own_site):
    shutil.copytree(own_site.folder, own_site.folder.with_name("other"))
    player = arrive(own_site.address, may_reach=[own_site.origin]).go("en")
    player.solve()
    other = Player(player.page, f"{own_site.origin}other/").go("en")
    expect(other.rungs).to_have_text(["cold"])
    expect(other.streak).to_be_hidden()
    other.enter("bold")
    expect(player.go("en").streak).to_have_text("1")
    expect(player.go(COLD).rungs).to_have_text(LADDER)


def test_saves_of_format_1_carry_over_whole(arrive, site, tmp_path):
    with_packs(site.folder, RELEASED / "format-2/exported/packs", tmp_path / "games")
    old = json.loads((RELEASED / "format-2/progress.json").read_bytes())
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, now=NOON.replace(2027, 1, 6))
        player.page.goto(f"{host.address}settings.json")
        store(player, old)
        expect(player.go("").when).to_contain_text("I dag")  # The edition last played.
        player.press("Statistikk")
        player.sees_figures(played=1, solved=1, at_par=1, streak=1, best=1)
        player.go("en").press("Statistics")
        player.sees_figures(played=6, solved=4, at_par=4, streak=3, best=3)
        expect(player.dialog.locator(".calendar .done")).to_have_text(["3", "4", "5"])
        expect(player.dialog.locator(".calendar .late")).to_have_text(["1"])

        for place in ("01/ladder-2", "03/ladder-1", "04/ladder-1", "05/ladder-1"):
            player.go(f"en/2027-01-{place}").is_told("on par!")
        player.go("nb/2027-01-05/grid-4x4").is_told("på par!")
        player.go("en/2027-01-05/ladder-5").is_told("The answer was revealed.")
        expect(player.go("en/2027-01-05/ladder-3").rungs).to_have_text(["pork", "perk", "peek"])
        player.enter("peer", "beer", "beef")
        player.is_told("on par, with 1 hint.")
        player.reload().is_told("on par, with 1 hint.")
        assert old.items() <= stored(player).items()  # Another site may still need them.
        # Their time is unknown, so they would mislead `calibrate`.
        assert len(player.download("Download my plays").path().read_text().splitlines()) == 1


def test_saves_of_format_1_are_looked_for_only_once(arrive, site):
    player = arrive(site.address).go(COLD)
    store(player, {f"puzzles:play:en{TODAY}a": '{"moves": ["cord"], "hinted": []}'})
    expect(player.reload().rungs).to_have_text(["cold"])


@pytest.mark.parametrize("source", ["progress.json", "progress-file.json"])
def test_saves_of_format_2_carry_over_from_the_browser_and_from_a_file(
    arrive, site, tmp_path, source
):
    with_packs(site.folder, RELEASED / "format-3/exported/packs", tmp_path / "games")
    old = (RELEASED / "format-3" / source).read_bytes()
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, now=NOON.replace(2027, 1, 5))
        if source == "progress.json":
            player.page.goto(f"{host.address}settings.json")
            store(player, json.loads(old))
        player.go("en").press("Statistics")
        if source == "progress-file.json":
            expect(player.load_progress(old)).to_contain_text("Loaded")
        # One more was saved, of a single letter that was deleted.
        player.sees_figures(played=10, solved=7, at_par=6, streak=3, best=3)
        for place, said in {
            "en/2027-01-02/ladder-2": "on par!",
            "en/today/ladder-2": "1 over par, with 2 hints.",
            "en/today/ladder-5": "The answer was revealed.",
            "en/today/grid-4x4": "on par, with 1 hint.",
            "en/practice/ladder-1": "on par!",
            "nb/today/grid-4x4": "på par!",
        }.items():
            player.go(place).is_told(said)
        expect(player.go("en/today/grid-5x5").clue).to_contain_text("Spell BISCUIT")
        expect(player.path).to_have_count(2)
        expect(player.page.locator(".pointed")).to_have_text("S")
        expect(player.go("en/today/ladder-3").clue).to_have_text("Clue: Goes brown in the sun")
        player.enter("tape", "tale", "talk")
        player.is_told("on par, with 1 hint.")


def test_the_statistics_count_chart_and_open_the_archive(player):
    earlier = {date: won_on(date) for date in ("2024-02-20", "2024-02-21", "2024-02-22")}
    player.go(COLD).press("Statistics")
    player.sees_figures(played=0, solved=0, at_par=0, streak=0, best=0)
    expect(player.load_progress(as_file(earlier))).to_have_text("Loaded 3 puzzles.")
    player.press("Close")
    player.enter(*DETOUR)
    player.go(CAT).tap(*PATH)
    player.go(WARM).reveal()
    player.go("en/2024-03-04").enter("cord")
    player.go("barn").enter("bår", "bær", "tær")
    player.go("en").press("Statistics")
    expect(player.dialog).to_have_accessible_name("Statistics: English")
    player.sees_figures(played=7, solved=5, at_par=4, streak=1, best=3)
    expect(player.dialog.get_by_role("table")).to_match_aria_snapshot("""
        - row "Par +1 +2 +3…"
        - row "Easy ladder 3 0 0 1"
        - row "Grid 4×4 1 0 0 0"
    """)
    expect(player.dialog.locator(".calendar .done")).to_have_text(["5"])
    player.follow("4 March 2024, begun")
    expect(player.dialog).to_be_hidden()
    expect(player.rungs).to_have_text(["cold", "cord"])


def test_the_calendar_tells_a_late_day_and_a_begun_one_from_the_streaks(player):
    player.go("en/2024-03-03").enter("cord")
    player.go("en/2024-03-04").solve()
    player.go(COLD).solve()
    player.press("Archive")
    days = player.dialog.locator(".calendar a")
    for day, mark in zip(days.all(), ["begun", "solved later", "solved on the day"], strict=True):
        expect(day).to_have_accessible_name(re.compile(f"2024, {mark}$"))
    look = "(day) => [getComputedStyle(day).background, getComputedStyle(day).borderStyle].join()"
    assert len({day.evaluate(look) for day in days.all()}) == 3


def test_a_stray_letter_that_is_taken_back_is_no_play(player):
    player.go(COLD).page.keyboard.type("x")
    player.erase(1)
    player.go(CAT).tap(PATH[0])
    player.press("Undo")
    assert len(player.download("Download my plays").path().read_text().splitlines()) == 1
    player.press("Statistics")
    player.sees_figures(played=0, solved=0, at_par=0, streak=0, best=0)


def test_a_file_merges_with_what_is_there_and_loses_nothing_of_either(arrive, site, player):
    phone = arrive(site.address, now=NOON - timedelta(days=1)).go("en")
    phone.solve()
    phone.come_back(NOON)
    expect(phone.rungs).to_have_text(["cold"])
    phone.enter(*DETOUR)
    phone.go(CAT).tap(*PATH)
    phone.go(WARM).enter("ward", "card")

    player.go("en/2024-03-04").reveal()
    player.go(COLD).solve()
    player.go(CAT).tap(*PATH[:2])
    player.go(WARM).press("Hint")
    expect(player.clue).to_contain_text("Clue")
    for device, file in {player: progress_of(phone), phone: progress_of(player)}.items():
        device.press("Statistics")
        for _ in range(2):
            expect(device.load_progress(file)).to_have_text("Loaded 4 puzzles.")
            device.sees_figures(played=4, solved=3, at_par=3, streak=2, best=2)
        device.press("Close")
        expect(device.streak).to_have_text("2")
        device.enter("cord", "cold")
        device.is_told("on par, with 1 hint.")


def test_a_win_asks_for_lasting_storage_and_a_long_streak_is_offered_its_file_once(arrive, site):
    week = [str(NOON.date() - timedelta(days=n)) for n in range(1, 7)]
    player = arrive(site.address).go(COLD)
    store(player, {f"puzzles /games/ play:{date}": json.dumps(won_on(date)) for date in week})
    player.page.evaluate("asked = 0; navigator.storage.persist = async () => ++asked; null")
    player.solve()
    expect(player.banner).to_contain_text("A long streak")
    with player.page.expect_download() as download:
        player.press("Save progress")
    assert len(json.loads(download.value.path().read_bytes())["saves"]) == 7
    player.go(WARM).solve(LADDER[::-1])
    expect(player.banner).to_be_hidden()
    assert player.page.evaluate("asked") == 1


def test_a_bad_file_gets_a_message_and_changes_nothing(player):
    player.go(COLD).enter("cord")
    player.press("Statistics")
    before, good = stored(player), {"good": won_on(TODAY)}
    bad, newer = "That is not a file of saved progress", "from a newer version"
    for content, said in [
        (b"", bad),
        (b"null", bad),
        (b"\x89PNG\r\n\x1a\n\xff", bad),
        (b"id,player,solved,moves,seconds\n", bad),
        (as_file(good)[:-9], bad),
        (as_file(good, kind="another game"), bad),
        (as_file([good]), bad),
        (as_file(good | {"half": {"moves": 3}}), bad),
        (as_file(good | {"=1+1": won_on(TODAY)}), bad),
        (as_file(good | {"retyped": won_on("5/3/2024")}), bad),
        (as_file(good, format=3), newer),
    ]:
        player.dialog.get_by_role("status").evaluate("(status) => status.replaceChildren()")
        expect(player.load_progress(content)).to_contain_text(said)
        assert stored(player) == before
    # Notepad's mark at the start does no harm.
    expect(player.load_progress(b"\xef\xbb\xbf" + as_file(good))).to_have_text("Loaded 1 puzzle.")
