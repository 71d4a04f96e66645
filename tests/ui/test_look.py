"""The publisher's colours, logo, name and addresses, as a player meets them."""

from contextlib import ExitStack
from io import BytesIO
from urllib.parse import unquote

import pytest
from browsers import browser, fits  # noqa: F401
from hosts import hosting
from made_up import TODAY, write_site
from PIL import Image
from playing import CAT, COLD, DESKTOP, arrive, player, site, tab  # noqa: F401
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SMALLEST = {"width": 320, "height": 568}
BLACK_LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>'
)
SURFACES = ["paper", "card", "key", "accent-wash", "highlight-wash", "red-wash"]
# What lies on what, and the ratio that WCAG asks of it.
PAIRS = [
    *((ink, on, 4.5) for ink in ("ink", "faint", "accent-ink", "red") for on in SURFACES),
    *((f"on-{fill}", fill, 4.5) for fill in ("accent", "highlight", "blue")),
    *((shape, "paper", 3) for shape in ("accent", "highlight-line", "blue")),
]


@pytest.fixture
def visit(arrive, desk, tmp_path):
    """Opens a puzzle on a site with these settings."""
    with ExitStack() as stack:

        def opened(settings, place=COLD):
            host = stack.enter_context(hosting(write_site(desk, tmp_path / "games", settings)))
            return arrive(host.address).resize(SMALLEST).go(place)

        yield opened


def contrast(*colours):
    def luminance(colour):
        shares = [value / 255 for value in colour[:3]]
        linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize(
    "colours",
    [
        '{accent: "#14213d", highlight: "#222222"}',
        '{accent: "#e5484d", highlight: white}',
        '{accent: "#777777", highlight: "#777777", paper: "#777777"}',
        '{accent: black, highlight: yellow, paper: "#14213d"}',
    ],
)
def test_any_colours_stay_readable_by_day_and_by_night(visit, colours):
    page = visit(f"colours: {colours}").page

    def colour(name):
        return bytes.fromhex(values[name].strip(" #"))

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        values = page.evaluate(
            """(names) => Object.fromEntries(names.map((name) =>
                [name, getComputedStyle(document.body).getPropertyValue(`--${name}`)]))""",
            [name for pair in PAIRS for name in pair[:2]],
        )
        assert [p for p in PAIRS if contrast(colour(p[0]), colour(p[1])) < p[2]] == [], scheme


def test_a_black_logo_gets_a_light_ground_by_night_only(visit, desk):
    desk.write("configs/site/logo.svg", BLACK_LOGO)
    page = visit("logo: logo.svg").page
    logo = page.locator("#logo")
    page.emulate_media(color_scheme="dark")
    expect(logo).to_have_class("backed")
    seen = Image.open(BytesIO(logo.screenshot()))
    assert contrast(*(colour for _, colour in seen.getcolors(10_000))) > 15
    page.emulate_media(color_scheme="light")
    expect(logo).not_to_have_class("backed")


def test_a_long_name_and_a_wide_logo_are_whole_and_legible_on_a_phone(visit, desk):
    Image.new("RGB", (900, 200), "teal").save(desk.write("configs/site/logo.png", ""))
    player = visit("name: Morgenbladsordstiger\nlogo: logo.png")
    expect(player.page.locator("#logo")).to_have_js_property("complete", True)
    logo, name, tools = (
        player.page.locator(each).bounding_box() for each in ("#logo", "h1 span", "#editions")
    )
    assert logo["width"] >= 110 and logo["width"] / logo["height"] == pytest.approx(4.5, 0.02)
    assert 12 <= name["height"] < 20 and name["x"] + name["width"] <= tools["x"]  # One line.
    assert player.page.locator("h1 span").evaluate("(it) => it.scrollWidth <= it.clientWidth")
    player.sees_whole("#keys")


def test_zoom_makes_a_grids_letters_larger_and_needs_no_sideways_scrolling(player):
    def letter_size(zoom):
        player.resize({side: length // zoom for side, length in DESKTOP.items()})
        tile = player.go(f"en/{TODAY}/grid-6x6").page.locator("#board .tile").first
        player.page.evaluate("new Promise((painted) => new ResizeObserver(painted).observe(board))")
        assert fits(player.page)
        return zoom * tile.evaluate("(tile) => parseFloat(getComputedStyle(tile).fontSize)")

    plain, doubled, quadrupled = map(letter_size, (1, 2, 4))
    assert plain < doubled < quadrupled and quadrupled >= 2 * plain


def test_a_shared_link_has_a_card_and_the_code_its_notice(visit):
    player = visit("name: {no: Ord & <Stiger>}\nurl: https://example.com/spill")
    for name, content in {
        "title": "Ord & <Stiger>",
        "description": "Ordstiger og ordlabyrinter, nye hver dag.",
        "url": "https://example.com/spill",
        "image": "https://example.com/spill/icons/icon-512.png",
    }.items():
        expect(player.page.locator(f'[property="og:{name}"]')).to_have_attribute("content", content)
    expect(player.page.locator("[name=description]")).to_have_count(1)
    player.press("Credits and licences")
    with player.page.expect_popup() as opened:
        player.follow("The full licence text")
    expect(opened.value.locator("body")).to_contain_text("Permission is hereby granted")


@pytest.mark.parametrize(
    ("url", "filled"),
    [
        (
            "https://example.com/r?a=1",
            f"https://example.com/r?a=1&word=bæl&edition=barn&date={TODAY}",
        ),
        ("https://example.com/{edition}?q={word}", "https://example.com/barn?q=bæl"),
        ("mailto:ord@example.com", f"mailto:ord@example.com?body=bæl barn {TODAY}"),
    ],
)
def test_a_refused_word_offers_a_link_that_reports_it(visit, url, filled):
    player = visit(f'report_url: "{url}"', "barn")  # A request to that address fails the test.
    player.tap_out("bæl")
    assert unquote(player.message.get_by_role("link").get_attribute("href")) == filled
    player.go(CAT).tap((0, 1), (1, 1), (1, 2))
    assert "atr" in player.message.get_by_role("link", name="Report it").get_attribute("href")


def test_with_no_address_for_reports_there_is_no_link(player):
    player.go(COLD).enter("colx")
    player.is_told("not in the word list")
    expect(player.message.get_by_role("link")).to_have_count(0)
