"""The end of a puzzle, and of a day."""

from browsers import browser  # noqa: F401
from made_up import CLUES, DETOUR, LADDER, PATH, TODAY
from playing import CAT, COLD, player, site, tab  # noqa: F401
from playwright.sync_api import expect

SMALLEST = {"width": 320, "height": 568}


def test_a_win_over_par_shows_the_par_way_beside_the_players_own(player):
    player.resize(SMALLEST).go(COLD).enter(*DETOUR)
    expect(player.page.locator("#cheer h3")).to_have_text("Solved!")
    expect(player.rungs).to_have_text(["cold", *DETOUR])
    expect(player.page.locator(".par-way .spoken")).to_have_text(LADDER)
    expect(player.page.locator(".par-way .clue")).to_have_text([CLUES[w] for w in LADDER[:4]])
    for selector in (".own-way", ".par-way", "#result"):
        player.sees_whole(selector)
    expect(player.page.locator("#controls :is(a, button):visible")).to_have_text(
        ["Your day", "Share", "Copy", "Play again", "Next puzzle"]
    )


def test_a_grid_won_another_way_shows_both_ways_and_the_clue(player):
    player.resize(SMALLEST).go(CAT).drag((3, 0), (3, 3))
    expect(player.path).to_have_text(list("OXEN"))
    expect(player.page.locator(".par-way .spelt")).to_have_text("CAT + NAP")
    expect(player.clue).to_contain_text("It purrs")
    for selector in (".maze > :first-child", ".par-way"):
        player.sees_whole(selector)


def test_par_with_no_hints_gets_the_greatest_cheer(player):
    cheer = player.page.locator("#cheer h3")
    player.go(COLD).solve()
    expect(cheer).to_have_text("Perfect!")
    expect(player.page.locator(".par-way")).to_have_count(0)
    player.go(CAT).press("Hint")
    expect(player.clue).to_contain_text("Clue")
    player.tap(*PATH)
    expect(cheer).to_have_text("On par!")


def test_the_summary_has_each_puzzle_the_streak_the_wait_and_one_share(player):
    player.go(COLD).enter(*DETOUR)
    player.go(f"en/{TODAY}/ladder-3").reveal()
    player.go(CAT).tap(*PATH)
    player.press("Your day")
    expect(player.dialog.locator(".grade")).to_have_text(
        ["+6", "Revealed", "★ Par", *["Not yet"] * 5]
    )
    expect(player.dialog.locator(".figures dd")).to_have_text(["1", "12 h 0 min"])
    player.dialog.get_by_role("button", name="Share").click()
    expect(player.dialog.get_by_role("status")).to_have_text("Copied.")
    assert player.page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "Daily puzzles · No. 4",
        "🟨⬛ ⭐⬜⬜⬜⬜⬜",
        "2 of 8 solved · 6 over par",
        "🔥 Streak: 1 day",
        f"{player.address}#en/{TODAY}",
    ]


def test_the_last_puzzle_of_a_day_leads_to_its_summary(player):
    player.go("en/2024-03-03").solve()
    player.follow("Next puzzle")
    player.solve(LADDER[::-1])
    player.page.click("#result .primary")
    expect(player.dialog).to_have_accessible_name("All solved!")
    expect(player.dialog).to_contain_text("3 March 2024 · 2 of 2 solved · on par")
