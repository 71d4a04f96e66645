"""Holidays, and other themes that come back every year."""

import csv
import re
from datetime import date, timedelta

import pytest
from conftest import jan, moved
from slips import publishing_at_most

HOLIDAYS = {
    "en": {
        "01-01": "New Year's Day",
        "02-14": "Valentine's Day",
        "03-01": "Spring is here",
        "03-28": "Easter Sunday",
        "06-01": "Summer is here",
        "09-01": "Autumn is here",
        "10-31": "Halloween",
        "12-01": "Winter is here",
        "12-25": "Christmas Day",
    },
    "nb": {
        "01-01": "Godt nytt år",
        "02-07": "Fastelavn",
        "03-28": "Første påskedag",
        "05-17": "17. mai",
        "06-23": "Sankthans",
        "06-24": "Sankthans",
        "12-24": "Julaften",
    },
}


def featured(desk, short, long):
    words = [each.word for each in desk.edition.words() if each.tier == "featured"]
    return [w for w in words if len(w) == 3][:short] + [w for w in words if len(w) > 3][:long]


def write_holiday(desk, day, words, repeats="yearly"):
    row = f"{day},,Feast,{' '.join(words)},{repeats}"
    desk.write("curated/no/holidays.csv", f"first,last,title,words,repeats\n{row}\n")


def titles(desk):
    return {day.date: day.title for day in desk.edition.days() if day.title}


@pytest.fixture
def endless(toy):
    """The toy language with a grid alone, whose words last for years."""
    toy.write("configs/day.yaml", "grids: {slots: [{size: 4x4}]}\nrests: {planted_days: 10}\n")
    return toy


def test_a_fresh_workspace_has_its_holidays_with_puzzles_that_fit(real):
    days = [day for day in real.edition.days() if day.title]
    assert {f"{day.date:%m-%d}": day.title for day in days} == HOLIDAYS[real.lang]
    with (real.curated / "holidays.csv").open(encoding="utf-8-sig") as file:
        rows = {row["title"]: row for row in csv.DictReader(file)}
    for day in days:
        words, pairs = (re.findall(r"\w+", rows[day.title][name]) for name in ("words", "pairs"))
        assert sum(p.kind == "grids" and p.words[0] in words for p in day.puzzles) == 3, day
        chosen = [set(pair) for pair in zip(pairs[::2], pairs[1::2], strict=True)]
        assert not chosen or any(p.link and set(p.words) in chosen for p in day.puzzles), day


def test_a_word_that_no_source_has_is_planted_for_its_holiday(english):
    planted = {p.words[0] for p in english.edition.day(date(2027, 12, 25)).puzzles}
    assert "christmas" in planted
    assert english.edition.explain("christmas").sources == "themes"


def test_a_themes_own_word_is_screened_as_any_other(toy):
    toy.edit("configs/no.yaml", "endings:", "hidden_patterns: [mmm]\nendings:")
    write_holiday(toy, "2000-01-05", ["kammmel", "kamelen"])
    toy.run(days=6)
    assert toy.edition.day(jan(5)).puzzles[-1].words == ("kamelen",)
    assert toy.edition.explain("kammmel").tier == "hidden"


def test_a_movable_holiday_follows_easter_and_has_other_puzzles_each_year(endless):
    write_holiday(endless, "2000-04-22", words := featured(endless, 0, 6), repeats="easter")
    endless.run(days=480)
    eves = [easter - timedelta(1) for easter in (date(2027, 3, 28), date(2028, 4, 16))]
    assert titles(endless) == dict.fromkeys(eves, "Feast")
    one, other = (endless.edition.day(day).puzzles[0] for day in eves)
    assert {*one.words, *other.words} <= set(words)
    assert one.id != other.id


def test_where_its_words_run_out_the_title_stays_and_the_run_goes_on(toy):
    write_holiday(toy, "2000-01-05", ["ooo"])
    toy.run(days=6)
    assert toy.day("2027-01-05")["title"] == "Feast"
    assert [(p.pinned, p.themed) for p in toy.edition.day(jan(5)).puzzles] == [(False, False)] * 3
    toy("verify")


def test_a_new_holiday_moves_no_scheduled_day_until_that_is_redealt(desk):
    before = desk.ids()
    write_holiday(desk, "2000-01-10", featured(desk, 9, 9))
    desk.run()
    assert (desk.ids(), titles(desk)) == (before, {})
    desk.on("redeal", jan(10), jan(10))
    assert titles(desk) == {jan(10): "Feast"}
    assert {day for day, _ in moved(before, desk.ids())} == {jan(10)}


def test_an_editors_theme_returns_each_year_and_leaves_for_one_or_for_good(endless):
    endless.run(days=400)
    listed = endless.write("words.txt", "\n".join(featured(endless, 0, 20)))
    endless.on("theme", jan(9), jan(9), "--words", listed, "--title", "Ours", "--every-year")
    assert titles(endless) == {jan(9): "Ours", date(2028, 1, 9): "Ours"}
    endless.on("untheme", jan(9))
    assert titles(endless) == {date(2028, 1, 9): "Ours"}
    endless.on("untheme", "2028-01-09", "--every-year")
    assert titles(endless) == {}


def test_a_holiday_can_be_taken_off_a_day(toy):
    write_holiday(toy, "2000-01-09", featured(toy, 9, 9))
    toy.run(days=10)
    toy.on("untheme", jan(9))
    toy.run(days=10)
    assert titles(toy) == {}


def test_a_theme_takes_its_words_in_order_and_the_first_on_its_last_day(endless):
    endless.run(days=12)
    used = {p.words[0] for day in endless.edition.days() for p in day.puzzles}
    words = [word for word in featured(endless, 0, 30) if word not in used][::-1]
    endless.edition.theme(jan(8), jan(9), words=words, title="Order", apply=True)
    assert [endless.edition.day(jan(n)).puzzles[0].words[0] for n in (9, 8)] == words[:2]


def test_taking_a_holiday_off_reaches_the_editions_that_inherit_it(endless):
    write_holiday(endless, "2000-01-09", featured(endless, 0, 9))
    endless.write("configs/no-x.yaml", 'extends: "no"\n')
    endless.run(days=10)
    changes = endless.on("untheme", jan(9), "--json").json()["changes"]
    assert {change["edition"] for change in changes} == {"no", "no-x"}


def test_renaming_a_holiday_leaves_its_released_days_in_peace(toy):
    toy.write(
        "curated/no/holidays.csv", "first,last,title,repeats\n2000-01-02,2000-01-05,Old,yearly\n"
    )
    toy.run(days=6)
    toy.edition.retheme(jan(5), title="New", words=[], apply=True)
    assert [day.title for day in toy.edition.days()] == ["", "Old", "Old", "New", "New", ""]
    assert "released-theme" not in {notice.code for notice in toy.edition.status().warnings}
    toy.edition.take_back(len(toy.edition.history()) - 1, apply=True)
    assert [day.title for day in toy.edition.days()] == ["", "Old", "Old", "Old", "Old", ""]


def test_a_new_title_alone_is_an_edit_to_publish(toy):
    toy.write("curated/no/holidays.csv", "first,title,repeats\n2000-01-05,Old,yearly\n")
    with publishing_at_most(8):
        toy("publish", toy.root / "output/site")
    toy.edition.retheme(jan(5), title="New", words=[], apply=True)
    first = toy.edition.status().warnings[0]
    assert (first.code, first.facts["date"]) == ("unpublished", jan(5))
