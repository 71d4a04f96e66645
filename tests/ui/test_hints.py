"""Hints in steps, and the clues that they come from."""

import json

import pytest
from browsers import MARKUP, browser  # noqa: F401
from hosts import SLOW, hosting
from made_up import (
    CLUES,
    DETOUR,
    LADDER,
    LONE,
    PATH,
    TODAY,
    change_ladders,
    ladder,
    put,
    with_packs,
)
from playing import CAT, COLD, NOON, arrive, own_site, player, site, tab  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def is_hinted(player, *steps):
    for shown in steps:
        player.press("Hint")
        expect(player.clue).to_have_text(shown)


def is_pointed(player, *steps):
    for said in steps:
        player.press("Hint")
        expect(player.message).to_have_text(said)


def test_a_ladder_gives_the_clue_the_letter_and_the_word_and_each_counts_once(player):
    clue = "Clue: Thin rope"
    word = f"{clue} · Try CORD: 4 steps to go."
    is_hinted(player.go(COLD), clue, f"{clue} · The new letter is R.", word, word)
    player.enter("")
    expect(player.clue).to_be_empty()
    is_hinted(player, "Clue: Ace or king")
    expect(player.reload().clue).to_have_text("Clue: Ace or king")
    player.enter(*LADDER[2:])
    player.is_told("on par, with 4 hints.")


def test_what_a_hint_gave_outlasts_a_wrong_guess_and_an_undo(player):
    is_hinted(player.go(COLD), "Clue: Thin rope")
    player.enter("colx")
    player.is_told("not in the word list")
    expect(player.clue).to_have_text("Clue: Thin rope")
    player.enter("bold")
    player.press("Undo")
    expect(player.clue).to_have_text("Clue: Thin rope")
    player.solve()
    player.is_told("with 1 hint.")


def test_a_clue_is_not_charged_again_from_another_rung(arrive, own_site):
    # CORD is the next word from CORK, as it is from CORN.
    words = [*LADDER, "corn", "cork"]
    parts = {"accepted": words, "familiar": words, "hidden": []}
    lexicon = put(own_site.folder / "packs/en", "lexicons/{}.json", parts)["file"]
    change_ladders(
        own_site.folder, TODAY, lambda _: [ladder("a", 1, ["corn", *LADDER[1:]], lexicon)]
    )
    player = arrive(own_site.address).go(COLD)
    is_hinted(player, "Clue: Thin rope")
    player.enter("cork")
    player.is_told("Step 1")
    expect(player.clue).to_have_text("Clue: Thin rope")
    player.enter(*LADDER[1:])
    player.is_told("with 1 hint.")


def test_a_double_click_or_tap_is_one_hint_and_the_last_rung_costs_none(player):
    is_hinted(player.go(COLD), "Clue: Thin rope")  # So the clues have loaded.
    player.enter("cord")
    player.page.dblclick("#hint")
    expect(player.clue).to_have_text("Clue: Ace or king")
    player.enter("card")
    for _ in range(2):  # As Safari reports them: each tap is a first click.
        player.page.dispatch_event("#hint", "pointerdown", {"pointerType": "touch"})
        player.page.dispatch_event("#hint", "click", {"detail": 1})
    expect(player.clue).to_have_text(f"Clue: {MARKUP}")
    player.enter("ward")
    is_pointed(player, *["You need no hint: the next word is WARM."] * 3)
    player.enter("warm")
    player.is_told("with 3 hints.")


def test_hints_work_off_the_solution_and_a_word_with_no_clue_is_given_at_once(player):
    player.go(COLD).enter(*DETOUR[:4])
    is_hinted(player, "Clue: The price")
    player.enter("cost")
    is_hinted(player, "Try CAST: 5 steps to go.")
    player.enter("", *DETOUR[6:])
    player.is_told("6 over par, with 2 hints.")


def test_a_hint_never_offers_a_word_already_played(player):
    player.go(COLD).enter("bold")
    is_hinted(player, "The best way goes from COLD. Undo back to it.")


def test_a_hard_ladder_takes_a_further_clue_that_holds_no_other_rung(player):
    is_hinted(player.go(LONE), "Clue: Thin rope")
    player.enter("cord")
    is_hinted(player, "Clue: It may be wild")
    player.reveal()
    expect(player.page.locator(".rung .clue").nth(2)).to_have_text("It may be wild")


def test_a_grids_clue_and_word_stay_in_view_and_the_word_pays_for_its_letters(player):
    clue = "Clue, 6 letters: It purrs + Short sleep"
    is_hinted(player.go(CAT), clue)
    before = player.page.locator("#board").bounding_box()
    player.tap(PATH[0])
    assert player.page.locator("#board").bounding_box() == before
    is_pointed(player, "Try the A in row 1, column 2.")
    is_hinted(player, f"{clue} · Spell CAT + NAP.")
    player.enter("")
    expect(player.path).to_have_text(["C", "A"])
    expect(player.reload().clue).to_contain_text("Spell CAT + NAP.")
    is_pointed(player, "Try the T in row 2, column 2.")
    player.tap(*PATH[2:])
    player.is_told("on par, with 3 hints.")


@pytest.mark.parametrize(
    ("wrong", "lit"),
    [
        ([(0, 0), (1, 0), (2, 0)], "far from the path"),
        ([(0, 0), (1, 0), (1, 1)], "beside the path's end"),
        ([(0, 0), (1, 0), (1, 1), (0, 1)], "at the path's end"),
        ([(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)], "within the path"),
    ],
)
def test_a_wrong_path_stays_until_the_lit_cell_is_tapped(player, wrong, lit):
    player.go(CAT).tap(*wrong)
    is_hinted(player, "Clue, 6 letters: It purrs + Short sleep")
    player.press("Hint")
    player.is_told("That way misses par. Tap the lit A in row 1, column 2")
    expect(player.path).to_have_count(len(wrong))
    player.page.click(".pointed")
    expect(player.path, lit).to_have_text(["C", "A"])


def test_a_grid_with_no_clue_gives_the_cell_and_counts_it_once(player):
    cell = "Try the C in row 3, column 1."
    is_pointed(player.go(f"en/{TODAY}/grid-3x3"), cell, cell)
    player.enter("")
    player.tap((2, 1), (2, 2))
    player.is_told("on par, with 1 hint.")


def test_a_clue_stays_text_as_a_hint_and_beside_the_solution(player):
    player.go(COLD).enter("cord", "card")
    is_hinted(player, f"Clue: {MARKUP}")
    player.reveal()
    expect(player.page.locator(".rung .clue")).to_have_text([CLUES[word] for word in LADDER[:4]])
    expect(player.page.locator("main img")).to_have_count(0)


def test_slow_clues_delay_no_play_and_a_second_press_costs_no_second_hint(arrive, site):
    player = arrive(site.address)
    player.stop_the_clock()
    with site.failing("clues/*", SLOW):
        player.go(COLD).enter("cord")
        player.is_told("Step 1: CORD")
        is_pointed(player, "Loading…", "Loading…")
    expect(player.clue).to_have_text("Clue: Ace or king")
    player.enter(*LADDER[2:])
    player.is_told("with 1 hint.")


def test_a_hint_that_is_waited_for_is_dropped_if_the_player_moves_on(arrive, site):
    player = arrive(site.address)
    player.stop_the_clock()
    with site.failing("clues/*", SLOW):
        is_pointed(player.go(COLD), "Loading…")
        player.enter("cord")
    expect(player.page.locator("#hint")).not_to_have_attribute("aria-busy", "true")
    player.enter(*LADDER[2:])
    player.is_told("on par!")


def test_where_the_clues_fail_the_game_says_so_before_it_charges_for_a_letter(arrive, site):
    with site.failing("clues/*", 500):
        player = arrive(site.address).go(COLD)
        player.press("Hint")
        player.is_told("The clues cannot be loaded, so no hint was spent.")
        expect(player.clue).to_be_empty()
        is_hinted(player, "The new letter is R.", "Try CORD: 4 steps to go.")
        player.enter("")
    is_hinted(player, "Clue: Ace or king")
    player.enter(*LADDER[2:])
    player.is_told("with 3 hints.")


def test_a_real_level_5_ladder_can_be_finished_from_clues_alone(arrive, site, real, tmp_path):
    """The player knows what each clue means, and sees only the screen."""
    with_packs(site.folder, real.packs.parent, tmp_path / "games")
    index, clues = json.loads((real.packs / "index.json").read_bytes()), []
    for file in [*index["clues"].values(), *index.get("more_clues", {}).values()]:
        for word, its in json.loads((real.packs / file).read_bytes()).items():
            clues += [(word, clue) for clue in ([its] if isinstance(its, str) else its)]
    hardest = real.day("2027-02-10")["ladders"][4]
    with hosting(tmp_path / "games") as host:
        player = arrive(host.address, now=NOON.replace(2027, 2, 10))
        player.go(f"{real.lang}/today/ladder-5")
        for _ in range(hardest["par"] - 1):
            player.press("Hint")
            expect(player.clue).to_contain_text({"en": "Clue: ", "nb": "Ledetråd: "}[real.lang])
            clue, rung = player.clue.text_content().split(": ", 1)[1], player.rungs.last
            above = rung.text_content()
            fitting = [w for w, its in clues if its == clue and is_one_letter_off(w, above)]
            word = max(fitting, key=hardest["solution"].count)  # Two words may share a clue.
            player.enter(word)
            expect(rung).to_have_text(word)
        player.enter(hardest["end"])
        player.is_told(f" par, {'with' if real.lang == 'en' else 'med'} {hardest['par'] - 1} hint")
        expect(player.page.locator(".rung .clue")).to_have_count(hardest["par"] + 1)


def is_one_letter_off(word, other):
    return len(word) == len(other) and sum(map(str.__ne__, word, other)) == 1
