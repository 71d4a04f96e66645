"""Hints in steps, and the clues that they come from."""

import json

from browsers import MARKUP, browser  # noqa: F401
from hosts import SLOW, hosting
from made_up import CLUES, DETOUR, LADDER, PATH, TODAY, with_packs
from playing import CAT, COLD, NOON, arrive, player, site, tab  # noqa: F401
from playwright.sync_api import expect


def is_hinted(player, *steps):
    for said in steps:
        player.press("Hint")
        expect(player.message).to_have_text(said)


def test_a_ladder_gives_the_clue_the_letter_and_the_word_and_each_counts_once(player):
    word = "Try CORD. You are 4 steps from the end."
    is_hinted(player.go(COLD), "Clue: Thin rope", "Thin rope · The new letter is R.", word, word)
    player.enter("")
    is_hinted(player, "Clue: Ace or king")
    player.page.keyboard.type("ca")
    player.is_told("Ace or king")  # It stays in view while the player types.
    player.reload().is_told("Ace or king")
    player.enter(*LADDER[2:])
    player.is_told("on par, with 4 hints.")
    expect(player.page.locator("#result dd")).to_have_text(["4", "4", "4"])


def test_hints_work_off_the_solution_and_a_word_with_no_clue_is_given_at_once(player):
    player.go(COLD).enter(*DETOUR[:4])
    is_hinted(player, "Clue: The price")
    player.enter("cost")
    is_hinted(player, "Try CAST. You are 5 steps from the end.")
    player.enter("", *DETOUR[6:])
    player.is_told("6 over par, with 2 hints.")


def test_a_hint_never_offers_a_word_already_played(player):
    player.go(COLD).enter("bold")
    player.press("Hint")
    player.is_told("goes from COLD. Undo back to it.")


def test_a_grid_gives_the_clue_the_cell_and_the_word_and_stays_put(player):
    player.go(CAT)
    is_hinted(player, "Clue, 6 letters: It purrs + Short sleep")
    before = player.page.locator("#board").bounding_box()
    player.tap(PATH[0])
    expect(player.page.locator(".notes")).to_have_text("It purrs + Short sleep")
    assert player.page.locator("#board").bounding_box() == before
    word = "Spell CAT + NAP. Next is the A in row 1, column 2."
    is_hinted(player, "Try the A in row 1, column 2.", word, word)
    player.enter("")
    expect(player.path).to_have_text(["C", "A"])
    player.tap(*PATH[2:])
    player.is_told("on par, with 3 hints.")


def test_a_hint_keeps_a_half_built_chain_until_the_player_follows_it(player):
    player.go(CAT).tap((0, 0), (1, 0), (2, 0))
    player.press("Hint")
    player.is_told("It purrs")
    player.press("Hint")
    player.is_told("That way misses par. Try the A in row 1, column 2.")
    expect(player.path).to_have_text(["C", "I", "S"])
    expect(player.page.locator(".pointed")).to_have_text("A")
    player.enter("")
    expect(player.path).to_have_text(["C", "A"])


def test_a_grid_with_no_clue_gives_the_cell_and_counts_it_once(player):
    cell = "Try the C in row 3, column 1."
    is_hinted(player.go(f"en/{TODAY}/grid-3x3"), cell, cell)
    player.enter("")
    player.tap((2, 1), (2, 2))
    player.is_told("on par, with 1 hint.")


def test_a_clue_stays_text_as_a_hint_and_beside_the_solution(player):
    player.go(COLD).enter("cord", "card")
    is_hinted(player, f"Clue: {MARKUP}", f"{MARKUP} · The new letter is W.")
    player.reveal()
    expect(player.page.locator(".rung .clue")).to_have_text([CLUES[word] for word in LADDER[:4]])
    expect(player.page.locator("main img")).to_have_count(0)


def test_slow_clues_delay_no_play_and_a_second_press_costs_no_second_hint(arrive, site):
    player = arrive(site.address)
    player.stop_the_clock()
    with site.failing("clues/*", SLOW):
        player.go(COLD).enter("cord")
        player.is_told("Step 1: CORD")
        is_hinted(player, "Loading…", "Loading…")
    player.is_told("Clue: Ace or king")
    player.enter(*LADDER[2:])
    player.is_told("with 1 hint.")


def test_a_hint_that_is_waited_for_is_dropped_if_the_player_moves_on(arrive, site):
    player = arrive(site.address)
    player.stop_the_clock()
    with site.failing("clues/*", SLOW):
        is_hinted(player.go(COLD), "Loading…")
        player.enter("cord")
    expect(player.page.locator("#hint")).not_to_have_attribute("aria-busy", "true")
    player.enter(*LADDER[2:])
    player.is_told("on par!")


def test_without_its_clues_a_ladder_gives_the_letter_and_the_word(arrive, site):
    with site.failing("clues/*", 500):
        player = arrive(site.address).go(COLD)
        is_hinted(player, "The new letter is R.", "Try CORD. You are 4 steps from the end.")
        player.enter("")
    is_hinted(player, "Clue: Ace or king")


def test_a_real_level_5_ladder_can_be_finished_from_clues_alone(arrive, site, real, tmp_path):
    """The player knows what each clue means, and sees only the screen."""
    with_packs(site.folder, real.packs.parent, tmp_path / "games")
    files = json.loads((real.packs / "index.json").read_bytes())["clues"].values()
    clues = [
        pair for file in files for pair in json.loads((real.packs / file).read_bytes()).items()
    ]
    ladder = real.day("2027-02-10")["ladders"][4]
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, now=NOON.replace(2027, 2, 10))
        player.go(f"{real.lang}/today/ladder-5")
        for _ in range(ladder["par"]):
            player.press("Hint")
            player.is_told({"en": "Clue: ", "nb": "Ledetråd: "}[real.lang])
            clue, rung = player.message.text_content().split(": ", 1)[1], player.rungs.last
            above = rung.text_content()
            [word] = [w for w, its in clues if its == clue and is_one_letter_off(w, above)]
            player.enter(word)
            expect(rung).to_have_text(word)
        expect(player.page.locator("#result dd")).to_have_text([str(ladder["par"])] * 3)
        expect(player.page.locator(".rung .clue")).to_have_count(ladder["par"] + 1)


def is_one_letter_off(word, other):
    return len(word) == len(other) and sum(map(str.__ne__, word, other)) == 1
