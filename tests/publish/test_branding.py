"""The publisher's name, colours, logo and text."""

import json

import pytest
from PIL import Image

SITE = "configs/site/site.yaml"


def test_name_colours_and_logo_reach_the_page_the_manifest_and_the_icon(desk):
    desk.write(SITE, 'name: Ord & <Bilde>\ncolours: {accent: navy, paper: "#fff8e7"}\n')
    desk("site", www := desk.root / "www")
    manifest = json.loads((www / "nb.webmanifest").read_bytes())
    assert (manifest["name"], manifest["theme_color"]) == ("Ord & <Bilde>", "#fff8e7")
    assert "<title>Ord &amp; &lt;Bilde&gt;</title>" in (www / "index.html").read_text("utf-8")
    assert "--accent: #000080;" in (www / "styles/colours.css").read_text("utf-8")
    assert Image.open(www / "icons/icon-192.png").getpixel((5, 5)) == (0, 0, 128)
    Image.new("RGB", (40, 40), "red").save(desk.root / "configs/site/logo.png")
    desk.write(SITE, "logo: logo.png\n")
    desk("site", www)
    assert Image.open(www / "icons/icon-512.png").getpixel((256, 256)) == (255, 0, 0)


def test_strings_overrule_the_text_or_add_a_language_for_the_site_and_paper(desk):
    desk.write("configs/site/strings/no.json", '{"par": "Mål {score}", "hint": "Vink"}')
    desk.write("configs/site/strings/sv.json", '{"hint": "Ledtråd", "allDone": "Retired"}')
    desk("site", www := desk.root / "www")
    norwegian, swedish = (
        json.loads((www / f"strings/{t}.json").read_bytes()) for t in ("no", "sv")
    )
    assert (norwegian["hint"], norwegian["undo"]) == ("Vink", "Angre")
    assert (swedish["hint"], swedish["undo"], swedish["locale"]) == ("Ledtråd", "Undo", "sv")
    desk.on("print", "2027-01-09", "--out", paper := desk.root / "a.html")
    assert "Mål 3" in paper.read_text("utf-8")


def test_a_name_under_no_is_the_norwegian_one(desk):
    desk.write(SITE, "name: {no: Morgenstiger, en: Morning Ladders}")
    desk("site", www := desk.root / "www")
    titles = [json.loads((www / f"strings/{t}.json").read_bytes())["title"] for t in ("nb", "en")]
    assert titles == ["Morgenstiger", "Morning Ladders"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (SITE, "colours:\n  accent: #123456\n", "line 2: colours.accent: it is empty"),
        (SITE, "colours: {accent: 'red; }'}", "is not a colour"),
        (SITE, "\nname: {no: A, english: B}", 'line 2: name: the game has no language "english"'),
        (SITE, "report_url: javascript:alert(1)", "not a web address"),
        (SITE, "url: example.com", "not a web address"),
        (SITE, "logo: lost.png", "line 1: there is no"),
        (SITE, "logo: site.yaml", "is not a picture"),
        (SITE, "results_url: javascript:alert(1)", "not a web address"),
        ("configs/site/strings/en.json", '{\n"hint": }', "en.json, line 2"),
        ("configs/site/strings/en.json", '{"hnit": "A"}', 'Did you mean "hint"'),
        ("configs/site/strings/en.json", '{"par": "{points}"}', "{points} has no value"),
        ("configs/site/strings/en.json", '{"hint": 3}', "give a text"),
        pytest.param("configs/site/strings/en.json", "[" * 100_000, "a flat object", id="deep"),
    ],
)
def test_bad_branding_is_named(desk, name, text, message):
    desk.write(name, text)
    assert message in desk("site", desk.root / "www", code=2).err


@pytest.mark.parametrize(
    "bad", ["colours: {accent: nonsense}", "logo: none.png", "url: [unclosed", "colour: red"]
)
def test_a_bad_setting_costs_a_night_only_that_setting(toy, tmp_path, bad):
    toy.write("configs/site/site.yaml", f"{bad}\nname: Wordbridge\n")
    toy.write("configs/site/strings/en.json", "{")
    assert "goes without it" in toy("publish", tmp_path / "www", code=1).err
    assert "Wordbridge" in (tmp_path / "www/index.html").read_text("utf-8")
