"""The game on small screens, in an older browser, translated, and to a screen reader."""

import re
from pathlib import Path

import pytest
from browsers import browser, fits  # noqa: F401
from conftest import tool
from made_up import DETOUR, HOOK, LADDER, NORWEGIAN_LADDER, PATH, TODAY
from playing import (  # noqa: F401
    CAT,
    COLD,
    DESKTOP,
    LAST_MINUTE,
    LOW_WINDOW,
    PHONE,
    SIDEWAYS,
    SMALL_PHONE,
    arrive,
    own_site,
    player,
    site,
    tab,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
# A small phone, the same on its side, and a laptop's window at 200%.
TIGHT = [{"width": w, "height": h} for w, h in [(320, 568), (568, 320), (640, 360)]]
# What is off the screen, is cut short or lies over something else. A dialog may scroll.
MISPLACED = """() => {
    const dialog = document.querySelector("dialog[open]");
    const parts = dialog
        ? dialog.querySelectorAll("h2, .bar button, .figures div, .chart th, .buttons button")
        : document.querySelectorAll(`header .bar > *, #tabs, .banner > *, #about, #board, #clue,
            #message, #cheer h3, #controls :is(a, button)`);
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 1;
    const [faults, seen] = [[], []];
    for (const part of parts) {
        if (!part.checkVisibility({ visibilityProperty: true })) continue;
        const [name, box] = [part.id || part.textContent, part.getBoundingClientRect()];
        if (box.left < -1 || box.right > innerWidth + 1) faults.push(`${name} is off the side`);
        if (!dialog && box.bottom > innerHeight + 1) faults.push(`${name} is below the screen`);
        if (name !== "tabs" && part.scrollWidth > part.clientWidth + 1)
            faults.push(`${name} is cut short`);
        for (const [other, its] of seen)
            if (shared(box, its, "left", "right") && shared(box, its, "top", "bottom"))
                faults.push(`${name} lies on ${other}`);
        seen.push([name, box]);
    }
    return faults;
}"""


@pytest.mark.parametrize(("edition", "words"), [("en", LADDER), ("barn", NORWEGIAN_LADDER)])
def test_on_a_tight_screen_all_is_in_reach_and_nothing_overlaps(arrive, site, edition, words):
    player = arrive(site.address, now=LAST_MINUTE).go(edition)
    page = player.page

    def check(*on_board):
        for size in TIGHT:
            player.resize(size)
            for selector in on_board:
                player.sees_whole(selector)
            assert page.evaluate(MISPLACED) == [], size

    page.click("#hint")
    expect(player.clue).to_contain_text(": ")
    page.click("#hint")
    player.come_back(LAST_MINUTE.replace(day=6))
    expect(player.banner).to_be_visible()
    check("#board .rung:last-child", ".typing", ".target")
    page.keyboard.type("\n".join(words[1:]) + "\n")
    check("#board .rung:last-child")
    for name in ("summary", "statistics", "archive", "rules"):
        page.click(f"#show-{name}")
        check("#dialog")
        page.keyboard.press("Escape")
    player.go(f"{edition}/{TODAY}/grid-6x6").page.click("#hint")
    expect(player.clue).to_contain_text("Small river")
    player.drag((5, 0), (5, 5))
    check(".grid", ".spelt")
    player.go(f"{edition}/practice/ladder-3")
    check(".typing", ".target")


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS])
def test_a_phones_controls_stay_put_and_the_row_stays_in_view(player, size):
    player.resize(size).go(COLD)

    def boxes():
        return player.page.locator("#actions button:visible, #keys button").evaluate_all(
            "all => all.map((each) => each.getBoundingClientRect().toJSON())"
        )

    before = boxes()
    assert all(box["width"] >= 35 and box["height"] >= 34 for box in before)
    assert all(box["bottom"] <= size["height"] and box["right"] <= size["width"] for box in before)
    for word in DETOUR:
        for selector in (".typing", ".target", "#board .rung:last-child"):
            player.sees_whole(selector)
        assert boxes() == before
        player.tap_out(word)
    player.is_told("Solved in 10 steps: 6 over par.")


def test_a_tiny_screen_still_shows_three_rows_under_a_title(player):
    player.resize(SMALL_PHONE).go("en/2024-03-03").enter("cord")
    for selector in ("#board .rung:last-child", ".typing", ".target"):
        player.sees_whole(selector)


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


def test_a_grid_is_playable_without_container_units(arrive, own_site):
    for sheet in own_site.folder.glob("styles/*.css"):  # To an older browser they are nonsense.
        sheet.write_text(re.sub(r"(?<=\d)cq|container", "unknown", sheet.read_text()))
    player = arrive(own_site.address).go(f"en/{TODAY}/grid-5x5")
    player.sees_whole(".grid")
    lefts, tops = zip(*player.points([(n, n) for n in range(5)]), strict=True)
    assert min(lefts[-1] - lefts[0], tops[-1] - tops[0]) >= 4 * 44
    player.tap(*HOOK)
    player.is_told("on par!")


def test_page_translation_leaves_the_tiles_the_keys_and_the_words(player):
    def untranslated(selector):
        """The text that a translator would pass over."""
        return player.page.locator(selector).evaluate("""(root) => {
            const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
            let kept = "";
            while (texts.nextNode())
                if (!texts.currentNode.parentElement.translate) kept += texts.currentNode.data;
            return kept;
        }""")

    def is_left_whole(selector):
        assert untranslated(selector) == player.page.locator(selector).text_content() != ""

    player.go(f"en/{TODAY}/ladder-3").enter("ward")
    is_left_whole("#board")
    is_left_whole("#keys")
    assert [untranslated(each) for each in ("#message", "#about", "#actions")] == [
        "WARD",
        "WOLD",
        "",
    ]
    player.go(CAT).tap(*PATH[:3])
    is_left_whole("#board")
    assert untranslated("#message") == "CAT"
    player.press("How to play")
    is_left_whole(".example")
    player.press("Play")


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
    for name in ("Your day", "Statistics", "Archive", "Credits and licences"):
        player.press(name)
        check()
        player.press("Close")
    player.go(CAT).press("Play")
    player.tap(*PATH[:4], (3, 1))
    check()
    player.go("en/never")
    check()
