"""The static report, in a real browser."""

import re
import subprocess

from browsers import MARKUP, browser, fits, page, write_markup  # noqa: F401
from conftest import TOY_LANGUAGE, jan
from playwright.sync_api import expect

from pipeline.ui.wording import OUTCOMES


def visit(page, desk, name):
    page.goto((desk.root / "output/report" / name).as_uri())


def test_the_report_opens_offline_and_leads_to_a_week_that_prints(page, desk):
    vetoed, released = desk.edition.day(jan(5)).puzzles[0], desk.edition.day(jan(2)).puzzles[1]
    desk.edition.veto(vetoed.id)
    desk.edition.veto(released.id)
    desk("report")
    visit(page, desk, "index.html")
    expect(page.locator(".heading")).to_contain_text("written on 2027-01-01")
    assert (
        page.locator(".warning").last.bounding_box()["y"]
        < page.locator(".box").first.bounding_box()["y"]
    )
    page.locator(".warning", has_text="is vetoed").get_by_text("Show").click()
    expect(page.locator(".card:target")).to_contain_text("Released 2027-01-02 ladder-2 is vetoed")
    expect(page.locator(".card:target code")).to_have_text("puzzles reissue 2027-01-02 --lang no")
    page.get_by_text("Later").first.click()
    expect(page.locator(".card")).to_have_count(7 * 3)
    expect(page.locator(".card", has_text="veto waiting")).to_have_attribute(
        "data-puzzle", vetoed.id
    )
    page.emulate_media(media="print")
    expect(page.locator("button:visible, .button:visible, nav:visible")).to_have_count(0)
    expect(page.locator("#legend")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2

    folder = desk.root / "output/report"
    for path in folder.glob("*.html"):
        for link in set(
            re.findall(r'(?:href|src|action)="([^"#?:]+)["#?]', path.read_text("utf-8"))
        ):
            assert (folder / link).is_file(), (path.name, link)
    page.emulate_media(media="screen")
    for name in ("", "-2027-01", "-calendar", "-practice", "-words", "-history", "-charts"):
        visit(page, desk, f"no{name}.html")
        assert fits(page), name
    expect(page.locator(".chart h3")).to_contain_text(
        ["candidate ladders", "by slot", "obscurity: ladders", "obscurity: grids", "vivid", "links"]
    )
    expect(page.locator("svg")).to_have_count(6)
    outcomes = [outcome for _, outcome, _ in desk.edition.status().funnel]
    expect(page.locator(".outcomes dt")).to_have_text(outcomes)
    expect(page.locator(".outcomes dd")).to_have_text([OUTCOMES[each] for each in outcomes])


def test_a_search_gives_every_date_and_a_veto_works_as_pasted(page, desk, tmp_path):
    desk = desk.copy(tmp_path / "Åse's own folder")
    puzzles = [puzzle for day in desk.edition.days() for puzzle in day.puzzles]
    shown = [word for puzzle in puzzles for word in puzzle.solution]
    word = max(shown, key=shown.count)
    desk("report")
    visit(page, desk, "no-2027-01-04.html")
    page.get_by_role("searchbox").fill(word.upper())
    page.keyboard.press("Enter")
    places = [f"{each.date} {each.slot}" for each in puzzles if word in each.solution]
    assert len(places) > 2
    expect(page.locator("#found ul").first.locator("a")).to_have_text(places)

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, desk, "no-2027-01-04.html")
    page.get_by_text("Copy veto").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    subprocess.run(command, shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert desk.edition.day(jan(4)).puzzles[0].id != puzzles[9].id

    visit(page, desk, "no-words.html")
    page.get_by_role("searchbox").fill(word)
    page.locator("#found a").first.click()
    page.go_back()
    expect(page.locator("#found ul").first.locator("a")).to_have_text(places)


def test_the_history_outlasts_a_second_run_and_an_editors_text_stays_text(page, desk):
    grid = desk.edition.day(jan(10)).puzzles[-1]
    write_markup(desk)
    desk.run()
    desk("report")
    for name in ("index.html", "no-2027-01-04.html", "no-history.html"):
        visit(page, desk, name)
        expect(page.locator("body")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
    now = desk.edition.day(jan(10)).puzzles[-1]
    expect(page.locator(".events")).to_contain_text(f"2027-01-10 grid-4x4: {grid} is now {now}")
    expect(page.locator(".events")).to_contain_text("now has the theme")


def test_a_report_of_one_edition_leaves_the_others_alone(desk):
    desk.write("configs/da.yaml", TOY_LANGUAGE)
    desk.run(days=3)
    desk("report", "--lang", "da")
    before = {name: page for name, page in desk.files("output/report").items() if "/da" in name}
    gone = desk.write("output/report/no-2020-01-06.html", "A week that was given up.")
    desk.on("report")
    after = desk.files("output/report")
    assert len(before) > 5
    assert before.items() <= after.items()
    assert b'<section class="brief" id="da">' in after["output/report/index.html"]
    assert not gone.exists()


def test_the_practice_set_is_shown_and_searched(page, desk):
    desk.on("practice", "--count", 6)
    desk("report")
    exercises = desk.edition.exercises()
    visit(page, desk, "no.html")
    page.get_by_role("link", name="Practice", exact=True).click()
    expect(page.locator(".card")).to_have_count(6)
    grid = next(each for each in exercises if each.kind == "grids")
    page.get_by_role("searchbox").fill(grid.words[0])
    page.keyboard.press("Enter")
    page.locator("#found").get_by_text("practice grid-4x4").first.click()
    expect(page.locator(".card:target")).to_have_attribute("data-puzzle", grid.id)
