"""Playing both games in Chromium."""

import json
import re

import pytest
from browsers import MARKUP, browser  # noqa: F401
from made_up import HOOK, LADDER, LONE, PATH, TODAY, TWIN, WHY
from playing import CAT, COLD, DESKTOP, player, site, tab  # noqa: F401
from playwright.sync_api import expect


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
    player.is_told("Spell a path")
    expect(player.dialog).to_be_hidden()
    player.press("How to play")
    expect(player.dialog).to_be_visible()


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


def test_a_refused_word_stays_to_be_mended_or_typed_over(player):
    player.go(COLD).enter("cord", "carx")
    player.is_told("exactly one letter")
    player.enter("corx")
    player.is_told("not in the word list")
    expect(player.typed).to_have_text(list("CORX"))
    player.erase(3)
    player.enter("ard")
    expect(player.rungs).to_have_text(LADDER[:3])


def test_an_accent_is_dropped_only_where_the_alphabet_lacks_the_letter(player):
    player.go("barn").page.get_by_label("Ditt neste ord").fill("éåÉ")
    expect(player.typed).to_have_text(list("EÅE"))
    player.go(COLD).page.get_by_label("Your next word").fill("córd")
    player.enter("")
    player.is_told("Step 1: CORD")


def test_undo_brings_back_what_clear_took(player):
    player.go(COLD).enter("cord", "card")
    player.press("Clear")
    expect(player.rungs).to_have_text(["cold"])
    player.press("Undo")
    expect(player.rungs).to_have_text(LADDER[:3])
    player.go(CAT).tap(*PATH[:4])
    player.press("Clear")
    player.press("Undo")
    expect(player.path).to_have_count(4)


def test_a_sound_first_tap_is_no_error_even_after_a_false_start(player):
    player.go(CAT).tap((2, 0))
    player.tap(PATH[0])
    expect(player.message).to_have_text("C… Go on to a letter beside it.")
    expect(player.page.locator("#message .bad, #board .dead")).to_have_count(0)


def test_the_right_word_on_a_wrong_cell_is_told_as_that(player):
    player.go("en/2024-02-26").tap(*TWIN[:-1], (2, 2))
    player.is_told("RANCH is right. Only a cell is wrong")
    player.tap(*TWIN[-2:])
    player.is_told("on par!")


def test_the_rules_explain_the_marks_and_the_levels(player):
    for place, marks in {
        COLD: ["right", "changed", "goal"],
        CAT: ["dead", "far", "pointed"],
    }.items():
        player.go(place).press("How to play")
        for mark in marks:
            expect(player.dialog.locator(f".marks li:has(.{mark})")).to_have_text(
                re.compile("A.{9}")
            )
        expect(player.dialog).to_contain_text("harder from left to right")
        player.press("Play")


def test_puzzles_are_named_by_their_day_and_a_lone_one_has_no_tabs(player):
    name = player.page.locator("#name")
    player.go("en").follow("Hard ladder, 2")
    expect(name).to_contain_text("Hard ladder")
    expect(player.page.locator("#tabs .ladder-tab")).to_have_text(["1", "2"])
    player.go(LONE)
    expect(name).to_have_text("Word ladder Par 4 steps")
    expect(player.page.locator("#tabs")).to_be_hidden()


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


def test_both_languages_have_every_string_with_the_same_blanks(site):
    def blanks(language):
        strings = json.loads((site.folder / f"strings/{language}.json").read_bytes())
        return {key: set(re.findall(r"{\w+}", str(text))) for key, text in strings.items()}

    assert blanks("en") == blanks("nb")
    paths = [*site.folder.rglob("*.js"), site.folder / "index.html"]
    source = "".join(path.read_text("utf-8") for path in paths)
    used = re.findall(r'(?:\bt\(|refusal\(|key: |data-text=|data-label=)"([\w.-]+)"', source)
    assert set(blanks("en")) >= set(used) > {"title"}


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


def test_a_longer_word_shows_no_break_after_a_shorter_one(player):
    player.go(f"en/{TODAY}/grid-8x8").drag((7, 0), (7, 4))
    player.is_told("MOUNT is a word")
    player.tap((7, 5))  # MOUNT and then AIR could go this way too.
    expect(player.page.locator(".spelt")).to_have_text("MOUNTA")
    expect(player.page.locator("#board .break")).to_have_count(0)


def test_a_path_may_leave_the_far_side_as_the_rules_say(player):
    player.go(f"en/{TODAY}/grid-5x5").is_told("touches the opposite side")
    player.press("How to play")
    expect(player.dialog).to_contain_text("It may leave that side again")
    player.press("Play")
    player.tap(*HOOK[:-1])
    player.is_told("You are across, but MONSTE is not a word yet")
    player.tap(HOOK[-1])
    player.is_told("Solved in 7 letters: on par!")


@pytest.mark.parametrize("keys", ["123", "';[", "äöå"])
def test_norwegian_letters_can_be_typed_on_any_keyboard(player, keys):
    language = player.go("en").page.get_by_label("Language")
    language.focus()
    language.select_option("barn")
    expect(player.rungs).to_have_text(["bål"])
    session = player.page.context.new_cdp_session(player.page)
    for key in keys:  # Playwright's own keyboard is American.
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "text": key})
    expect(player.page.locator(".typing .filled")).to_have_text(["Æ", "Ø", "Å"])


def test_a_title_stays_text_and_a_day_may_lack_a_kind(player):
    about = player.go("en/2024-03-03").page.locator("#about")
    expect(about).to_contain_text(MARKUP)
    expect(about.locator("img")).to_have_count(0)
    expect(player.go("en/2024-02-20").page.locator("#name")).to_contain_text("Grid 4×4")


def test_barred_words_are_named_or_counted_before_play_and_a_link_explained_after(player):
    notes = player.page.locator(".notes > span")
    player.go(LONE)
    expect(notes).to_have_text(["Barred: 1 rude word"])
    player.go(COLD)
    expect(notes).to_have_text(["The ends are opposites", "Barred: WOLD, and 1 rude word"])
    assert "colt" not in player.page.content().lower()
    for word in ("wold", "colt"):
        player.enter(word)
        player.is_told("this puzzle bars it")
    player.solve()
    expect(notes).to_have_text([WHY])


def test_reveal_asks_first_and_counts_even_if_played_again(player):
    player.go(COLD).press("Reveal")
    player.press("Keep trying")
    expect(player.rungs).to_have_count(1)
    player.reveal()
    expect(player.reload().rungs).to_have_text(LADDER)
    expect(player.message).to_have_text("The answer was revealed.")
    player.press("Play again")
    player.solve()
    player.is_told("Your first result stands. The answer was revealed.")
    player.go(CAT).reveal()
    player.press("Play again")
    player.tap(*PATH)
    player.is_told("Your first result stands.")
    expect(player.reload().message).to_have_text("The answer was revealed.")
    expect(player.page.locator("#tabs .shown")).to_have_text(["1", "4×4"])
    expect(player.streak).to_be_hidden()


def test_a_win_is_final_and_playing_again_leaves_it_on_record(player):
    player.go(CAT).tap(*PATH)
    for name in ("Undo", "Clear"):
        button = player.page.get_by_text(name, exact=True)
        expect(button).to_be_hidden()
        button.dispatch_event("click")
    for key in ("Backspace", "Escape"):
        player.page.keyboard.press(key)
    player.tap(PATH[2])
    expect(player.path).to_have_count(6)
    player.press("Play again")
    player.tap(*PATH[:2])
    player.press("Clear")
    expect(player.path).to_have_count(0)
    expect(player.reload().path).to_have_count(6)
    player.is_told("on par!")
    expect(player.streak).to_have_text("1")


def test_a_double_tap_on_the_last_move_presses_nothing(player):
    player.go(f"en/{TODAY}/grid-6x6").drag((5, 0), (5, 4))
    # What lies under the finger is asked in the same instant as the win, however slow the machine.
    player.page.evaluate("""() => addEventListener("pointerdown", () => {
        const controls = [...document.querySelectorAll("#controls :is(a, button)")];
        underFinger = controls.filter((control) => {
            const { x, y, width, height } = control.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === control;
        });
    }, { once: true })""")
    player.tap((5, 5), (5, 5))
    assert player.page.evaluate("underFinger") == []
    player.is_told("on par!")
    expect(player.path).to_have_count(6)


def test_a_result_is_shared_without_spoilers_or_a_stray_query(player):
    player.resize(DESKTOP).page.goto(f"{player.address}index.html?utm_source=mail#en")
    player.has_arrived().press("Hint")
    expect(player.clue).to_contain_text("Clue")
    player.solve()
    player.press("Share")
    player.is_told("Copied")
    assert player.page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "Daily puzzles · No. 4 · Easy ladder",
        "🟩🟩🟩🟩💡",
        "Solved in 4 steps: on par, with 1 hint.",
        f"{player.address}#{COLD}",
    ]
    player.follow("Next puzzle")
    expect(player.rungs).to_have_text(["warm"])


def test_a_result_can_be_copied_after_a_share_sheet_is_dismissed(player):
    player.go(COLD).page.evaluate("""async () => {
        await navigator.clipboard.writeText("untouched");
        navigator.share = async ({ text }) => {
            offered = text;
            delete navigator.share;
            throw new DOMException("Dismissed", "AbortError");
        };
    }""")
    player.solve()
    player.press("Share")
    assert player.page.evaluate("navigator.clipboard.readText()") == "untouched"
    player.press("Copy")
    player.is_told("Copied")
    assert player.page.evaluate("async () => offered === await navigator.clipboard.readText()")
