"""The report, in a real browser."""

from browsers import MARKUP, browser, fits, page, write_markup  # noqa: F401
from playwright.sync_api import expect


def test_the_report_opens_offline(page, real):
    real("report")
    page.goto((real.root / "output/report/index.html").as_uri())
    expect(page.locator("h3").first).to_have_text("What changed")
    expect(page.locator("svg")).to_have_count(12)
    assert fits(page)
    page.locator(f'.months a[href="{real.lang}-2027-02.html"]').click()
    expect(page.locator("section")).to_have_count(28 * 8)
    expect(page.locator("code").first).to_contain_text(
        f"veto {real.day('2027-02-01')['ladders'][0]['id']}"
    )
    page.locator("code").first.click()
    assert fits(page)


def test_an_editors_text_stays_text_in_the_report(page, desk):
    write_markup(desk)
    desk("report")
    for name in ("index.html", "no-2027-01.html"):
        page.goto((desk.root / "output/report" / name).as_uri())
        expect(page.locator("body")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
