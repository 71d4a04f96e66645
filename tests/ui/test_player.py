"""Playing both games in Chromium."""

import json
import re
from pathlib import Path

import pytest
from browsers import MARKUP, browser, fits  # noqa: F401
from conftest import tool
from playing import (  # noqa: F401
    DESKTOP,
    DETOUR,
    LADDER,
    LOW_WINDOW,
    PATH,
    PHONE,
    SIDEWAYS,
    SMALL_PHONE,
    TODAY,
    Player,
    player,
    site,
    tab,
)
from playwright.sync_api import expect

from pipeline.ui.player.files import PAGE

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
COLD, CAT = f"en/{TODAY}/ladder-1", f"en/{TODAY}/grid-4x4"


def test_a_new_player_gets_each_games_rules_once(player):
    player.forget_the_rules().go(COLD)
    expect(player.dialog).to_contain_text("press Enter")
    expect(player.dialog.get_by_role("img", name="Example: cat, cot, dot, dog")).to_be_visible()
    player.press("Play")
    player.enter("cord")
    expect(player.rungs).to_have_count(2)
    player.follow("Grid 4×4")
    expect(player.dialog).to_contain_text(re.compile("three letters.*CAT \\+ NAP.*arrows"))
    player.page.reload()
    player.is_told("Spell your way")
    expect(player.dialog).to_be_hidden()
    player.press("How to play")
    expect(player.dialog).to_be_visible()


def test_play_and_place_outlive_a_reload_and_reach_another_tab(player):
    player.go("en").follow("Ladder 3")
    expect(player.rungs).to_have_text(["warm"])
    player.enter("ward")
    player.follow("Grid 4×4 (2)")
    player.is_told("Spell your way")
    player.tap((3, 0), (3, 1))
    assert player.page.url.endswith(f"#en/{TODAY}/grid-4x4-2")
    player.page.reload()
    expect(player.path).to_have_text(["C", "R"])
    player.page.go_back()
    expect(player.rungs).to_have_text(["warm", "ward"])
    other = Player(player.page.context.new_page(), player.address)
    other.go(f"en/{TODAY}/ladder-3").enter("card")
    expect(player.rungs).to_have_text(["warm", "ward", "card"])
    other.page.close()


def test_a_damaged_save_or_no_storage_stops_nothing(player):
    saves = {"play:en2024-03-05a": '{"moves": ["cord", "warm"], "hinted": 3}', "solved:en": "[1"}
    player.go(COLD).page.evaluate(
        "saves => { for (const key in saves) localStorage['puzzles:' + key] = saves[key] }", saves
    )
    player.page.reload()
    expect(player.rungs).to_have_text(["cold", "cord"])
    player.page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    player.enter(*LADDER[2:])
    player.is_told("on par!")
    player.page.reload()
    expect(player.rungs).to_have_text(["cold", "cord"])


def test_a_bad_address_gets_a_message_and_a_way_to_today(player):
    for place, said in {
        "en/2024-02-30": "“2024-02-30” is not a date",
        "en/%E0%A4%A": "is not a date",
        "en/2024-03-01": "no puzzles for 1 March 2024",
        "en/2024-03-06/ladder-1": "not 6 March 2024 yet",
        f"xx/{TODAY}": "language called “xx”",
        "en/2024-03-04/ladder-2": "no puzzle called “ladder-2”",
    }.items():
        expect(player.go(place).page.get_by_role("alert")).to_contain_text(said)
        expect(player.page.locator("#play")).to_be_hidden()
        player.follow("Today’s puzzles")
        player.page.wait_for_url(f"**/#{COLD}")


def test_reveal_asks_first_and_counts(player):
    player.go(COLD).press("Reveal")
    player.press("Keep trying")
    expect(player.rungs).to_have_count(1)
    player.press("Reveal")
    player.press("Show the answer")
    expect(player.rungs).to_have_text(LADDER)
    player.press("Undo")
    player.page.reload()
    expect(player.rungs).to_have_count(4)
    player.enter("warm")
    expect(player.message).to_have_text("The answer was revealed.")
    player.go(CAT).press("Reveal")
    player.press("Show the answer")
    player.press("Undo")
    player.tap(PATH[-1])
    expect(player.message).to_have_text("The answer was revealed.")
    expect(player.page.locator("#streak")).to_be_hidden()


def test_a_hint_counts_once_in_a_place(player):
    player.go(COLD).press("Hint")
    player.press("Hint")
    player.is_told("Try CORD. You are 4 steps")
    player.enter("", *LADDER[2:])
    player.is_told("on par, with 1 hint.")
    player.go(CAT).tap((0, 0), (1, 0))
    player.press("Hint")
    player.is_told("That way misses par. Try the A in row 1, column 2.")
    player.press("Hint")
    expect(player.page.locator(".pointed")).to_have_text("A")
    player.tap(*PATH[1:])
    player.is_told("on par, with 1 hint.")


def test_a_hint_never_offers_a_word_already_played(player):
    player.go(COLD).enter("bold")
    player.press("Hint")
    player.is_told("goes from COLD. Undo back to it.")


def test_the_browsers_keys_are_left_to_it(player):
    for place, own in ((COLD, "Enter"), (CAT, "ArrowLeft")):
        player.go(place).page.evaluate(
            "taken = []; onkeydown = (e) => { if (e.defaultPrevented) taken.push(e.key) }; null"
        )
        # Alt+Left is only announced, since pressing it could leave the page.
        player.page.dispatch_event("#board", "keydown", {"key": "ArrowLeft", "altKey": True})
        for key in ("Alt+ArrowUp", "Control+a", "Alt+x", "F2", "/", own):
            player.page.keyboard.press(key)
        assert player.page.evaluate("taken") == [own]
        expect(player.page.locator(".filled")).to_have_count(0)


def test_a_refused_word_gets_its_reason_and_is_not_played(player):
    player.go(COLD).enter("cord")
    for word, said in {
        "cold": "COLD is already in your ladder",
        "cards": "Too many letters",
        "ward": "exactly one letter of CORD",
        "corx": "CORX is not in the word list",
        "car": "Type 4 letters",
    }.items():
        player.enter(word)
        player.is_told(said)
        expect(player.rungs).to_have_text(["cold", "cord"])
    player.page.keyboard.type("ds")
    player.is_told("Too many letters")
    player.page.keyboard.press("Backspace")
    player.enter("")
    player.is_told("Step 2: CARD")


def test_titles_links_and_barred_words_are_shown(player):
    about = player.go("en/2024-03-03").page.locator("#about")
    expect(about).to_contain_text(MARKUP)
    expect(about.locator("img")).to_have_count(0)
    expect(about.locator(".notes span")).to_have_text(["The ends are opposites", "Barred: WOLD"])
    for word in ("wold", "colt"):
        player.enter(word)
        player.is_told("this puzzle bars it")
    assert "colt" not in player.page.content().lower()
    expect(player.go("en/2024-02-20").page.locator("#name")).to_contain_text("Grid 4×4")


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS])
def test_a_phones_controls_stay_put_and_the_row_stays_in_view(player, size):
    player.resize(size).go(COLD)

    def boxes():
        return player.page.locator("#actions button, #keys button").evaluate_all(
            "all => all.map((each) => each.getBoundingClientRect().toJSON())"
        )

    before = boxes()
    assert all(box["width"] >= 35 and box["height"] >= 34 for box in before)
    assert all(box["bottom"] <= size["height"] and box["right"] <= size["width"] for box in before)
    for word in DETOUR:
        for selector in (".typing", ".target", "#board .rung:last-child"):
            player.sees_whole(selector)
        player.tap_out(word)
        assert boxes() == before
    player.is_told("Solved in 10 steps: 6 over par.")
    expect(player.page.locator("#result dd")).to_have_text(["10", "4", "0"])


def test_a_tiny_screen_still_shows_three_rows_under_a_title(player):
    player.resize(SMALL_PHONE).go("en/2024-03-03").enter("cord")
    for selector in ("#board .rung:last-child", ".typing", ".target"):
        player.sees_whole(selector)


def test_the_interface_and_the_keys_follow_the_edition(player):
    player.go(f"barn/{TODAY}")
    expect(player.page.locator("html")).to_have_attribute("lang", "nb")
    rows = ["QWERTYUIOPÅ", "ASDFGHJKLØÆ", "↵ZXCVBNM⌫"]
    expect(player.page.locator("#keys div")).to_have_text(rows)
    player.tap_out("bår")
    player.enter("BÆR", "tær")
    player.is_told("Løst på 3 trinn: på par!")
    player.page.get_by_label("Språk").select_option("en")
    expect(player.page.get_by_role("button", name="Undo")).to_be_visible()


def test_both_languages_have_every_string_with_the_same_blanks():
    def blanks(language):
        strings = json.loads((PAGE / f"strings/{language}.json").read_bytes())
        return {key: set(re.findall(r"{\w+}", str(text))) for key, text in strings.items()}

    assert blanks("en") == blanks("nb")
    source = "".join(path.read_text("utf-8") for path in [*PAGE.rglob("*.js"), PAGE / "index.html"])
    used = re.findall(r'(?:\bt\(|refusal\(|key: |data-text=|data-label=)"([\w.-]+)"', source)
    assert set(blanks("en")) >= set(used) > {"title"}


def test_a_screen_reader_gets_words_and_announcements(player):
    player.go(COLD).enter("cord")
    expect(player.page.locator("#board")).to_match_aria_snapshot("""
        - list:
          - listitem: cold
          - listitem: cord
        - textbox "Your next word"
        - paragraph: The goal is warm
    """)
    expect(player.page.get_by_role("status")).to_have_text("Step 1: CORD.")
    player.enter("xxxx")
    expect(player.page.get_by_role("status")).to_contain_text("exactly one letter")
    player.go(CAT).page.get_by_role("button", name="C, row 1, column 1").dispatch_event("click")
    expect(player.page.get_by_label("C, row 1, column 1, letter 1 of your path")).to_be_visible()


def test_a_wrong_trace_gets_its_reason(player):
    player.go(CAT).tap((1, 1))
    player.is_told("Start on an edge")
    player.tap((0, 1), (1, 1))
    player.is_told("at least three letters, and none here starts with AT")
    player.tap((1, 2))
    player.is_told("No word in this grid starts with ATR")
    player.drag((1, 2), (0, 2), (0, 1))
    player.is_told("only once")
    player.drag((0, 2), (1, 3))
    player.is_told("Move up, down, left or right")
    expect(player.path).to_have_count(4)
    player.tap((1, 1))
    player.is_told("only once, so you are back at T")
    player.tap((1, 1))
    expect(player.path).to_have_text(["A"])


@pytest.mark.parametrize("hand", ["drag", "swipe"])
def test_a_drag_can_be_fast_resumed_and_taken_back(player, hand):
    drag = getattr(player.go(CAT), hand)
    drag((0, 0), (0, 1), (3, 1))
    expect(player.path).to_have_text(list("CATNX"))
    drag((3, 1), (2, 1))
    expect(player.path).to_have_text(list("CATN"))
    drag((2, 1), (2, 3))
    player.is_told("Solved in 6 letters: on par!")


def test_a_chain_shows_its_end_and_its_breaks_and_can_be_cleared(player):
    player.go(CAT).tap(*PATH[:5])
    expect(player.page.locator(".head")).to_have_attribute("data-cell", "2,2")
    expect(player.page.locator(".break")).to_have_attribute("data-cell", "2,1")
    expect(player.page.locator(".spelt")).to_have_text("CAT + NA")
    player.press("Clear")
    expect(player.path).to_have_count(0)
    player.steer(PATH[:3])
    player.is_told("CAT is a word")
    player.page.keyboard.press("Escape")
    player.steer(PATH)
    player.is_told("on par!")


@pytest.mark.parametrize("size", [SMALL_PHONE, SIDEWAYS, LOW_WINDOW])
def test_the_whole_grid_is_in_view_on_a_short_screen(player, size):
    player.resize(size)
    for side in (3, 6, 8):
        player.go(f"en/{TODAY}/grid-{side}x{side}")
        for selector in (".grid", ".spelt", "#actions"):
            player.sees_whole(selector)
        player.tap(*[(side - 1, column) for column in range(side)])
        player.is_told("on par!")
        player.sees_whole("#result")
        assert fits(player.page)


def test_a_result_is_shared_without_spoilers(player):
    player.resize(DESKTOP).go(COLD)
    player.press("Hint")
    player.enter("", *LADDER[2:])
    player.press("Share")
    player.is_told("Copied")
    assert player.page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "Daily puzzles · No. 4 · Ladder 1",
        "🟩🟩🟩🟩💡",
        "Solved in 4 steps: on par, with 1 hint.",
        f"{player.address}#{COLD}",
    ]
    player.follow("Next puzzle")
    expect(player.rungs).to_have_text(["warm"])


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_axe_finds_nothing_on_any_screen(player, size, scheme):
    if not AXE.exists():
        tool("axe-core, from `npm install`,")
    player.page.emulate_media(color_scheme=scheme)
    player.resize(size).forget_the_rules().go(COLD)
    player.page.evaluate(AXE.read_text("utf-8") + ";0")

    def check():
        found = player.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in found] == []

    check()
    player.press("Play")
    player.enter("cord", "corx")
    check()
    player.enter(*LADDER[2:])
    check()
    for name in ("Archive", "Credits and licences"):
        player.press(name)
        check()
        player.press("Close")
    player.go(CAT).press("Play")
    player.tap(*PATH[:4], (3, 1))
    check()
    player.go("en/never")
    check()
