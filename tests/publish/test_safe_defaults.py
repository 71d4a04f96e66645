"""Nothing goes out early, unproved or unscreened, with no setting changed."""

import json
import shutil
from collections import Counter

import pytest
from conftest import Desk, config, jan, make_toy
from slips import DAY, advice, published_days, publishing_at_most, released


@pytest.fixture(scope="module")
def built(tmp_path_factory, fixed_today):
    desk = make_toy(tmp_path_factory.mktemp("defaults") / "toy")
    desk.edit(DAY, "publish_ahead_days: all\n", "")
    assert "end on 2027-01-15, and hold back 15 days" in desk.run(days=30).out
    return desk


@pytest.fixture
def desk(built, tmp_path):
    return built.copy(tmp_path / "desk")


def site(desk, code=0):
    said = desk("site", desk.root / "www", code=code)
    return published_days(desk.root / "www") if code == 0 else said.err


def test_a_site_has_today_and_fourteen_more_days(desk, clock):
    assert len(site(desk)["no"]) == 15
    clock("2027-01-03")
    desk("veto", desk.day("2027-01-09")["grids"][0]["id"])
    assert len(site(desk)["no"]) == 15  # Neither an edit nor `site` exposes a day.
    desk.run()
    assert len(site(desk)["no"]) == 17


def test_the_default_withdraws_no_day(desk):
    desk.run("--through", "2027-01-25")
    shutil.rmtree(desk.root / "output")
    desk.run()
    assert len(desk.days()) == 25


@pytest.mark.parametrize(("setting", "days"), [("3", 4), ("20", 21), ("All", 30)])
def test_a_new_horizon_reaches_the_site_and_apply(desk, tmp_path, setting, days):
    desk.edit(DAY, "seed: 1", f"seed: 1\npublish_ahead_days: {setting}")
    desk("veto", desk.day("2027-01-09")["grids"][0]["id"])
    assert len(desk.days()) == 15
    assert "behind" in [notice.code for notice in desk.edition.status().warnings]
    (other := desk.copy(tmp_path / "other")).edition.apply()
    assert len(site(desk)["no"]) == len(other.days()) == days


def test_a_decision_applies_before_its_day_is_released(desk, clock):
    ladder, _, grid = desk.edition.day(jan(4)).puzzles
    desk.write("curated/no/words.csv", f"word,tier\n{grid.words[0]},blocked\n")
    desk.edition.veto(ladder.id)
    clock("2027-01-02")
    desk.run()
    day = desk.edition.day(jan(4))
    assert day.released and {ladder.id, grid.id}.isdisjoint(p.id for p in day.puzzles)


@pytest.mark.parametrize("decision", ["veto", "word"])
def test_one_that_came_too_late_is_told_with_its_command(desk, clock, decision):
    grid = desk.edition.day(jan(4)).puzzles[2]
    sheet = {
        "veto": ("vetoes", f"id\n{grid.id}"),
        "word": ("words", f"word,tier\n{grid.words[0]},blocked"),
    }
    desk.write(f"curated/no/{sheet[decision][0]}.csv", sheet[decision][1])
    clock("2027-01-03")
    said = desk.run().err
    assert desk.edition.day(jan(4)).puzzles[2].id == grid.id
    desk(*advice(said, "puzzles reissue"))
    assert desk.edition.day(jan(4)).puzzles[2].id != grid.id


def test_the_clock_freezes_no_day_that_was_never_exported(desk, clock):
    grid = desk.edition.day(jan(20)).puzzles[2]
    desk.edition.veto(grid.id)
    clock("2027-01-21")
    shutil.rmtree(desk.root / "output")
    desk.run(days=5)
    assert desk.day("2027-01-20")["grids"][0]["id"] != grid.id


def test_a_fresh_clone_keeps_its_live_days(desk, clock):
    shutil.rmtree(desk.root / "output")
    clock("2027-01-10")
    assert "are live" in desk.run("--through", "2027-01-05", code=2).err


def test_an_older_output_does_not_overrule_a_restart(desk, tmp_path):
    other = desk.copy(tmp_path / "other")
    other.on("restart", "--yes")
    other.edit(DAY, "seed: 1", "seed: 2")
    other.run()
    for folder in ("curated", "configs"):
        shutil.rmtree(desk.root / folder)
        shutil.copytree(other.root / folder, desk.root / folder)
    desk.run()
    assert released(desk) == released(other)


@pytest.fixture
def child(desk):
    desk.write("configs/no-x.yaml", "extends: no\n")
    desk.run(days=12)
    return Desk(desk.root, "no-x")


def test_a_parents_mark_reaches_its_child(desk, child):
    first, second = (child.edition.day(jan(day)).puzzles[2].words[0] for day in (8, 9))
    changes = desk.on("mark", first, "hidden", "--json").json()["changes"]
    assert ("no-x", "2027-01-08") in [(each["edition"], each["date"]) for each in changes]
    desk.edition.mark(second, "hidden")
    desk.run("--lang", "no")
    packs = [pack.decode() for day, pack in site(desk)["no-x"].items() if day > "2027-01-03"]
    assert packs and not any(f'"{word}"' in pack for word in (first, second) for pack in packs)


def test_a_deleted_edition_goes(desk, child):
    assert list(site(desk)) == ["no", "no-x"]
    (desk.root / "configs/no-x.yaml").unlink()
    assert list(site(desk)) == ["no"]
    assert not child.packs.exists() and not (desk.root / "www/packs/no-x").exists()
    assert json.loads((desk.root / "www/packs/languages.json").read_bytes())["languages"] == ["no"]


def test_an_unscreened_edition_is_neither_published_nor_printed(desk):
    desk.edit("configs/no.yaml", "needs_offensive_marks: false\n", "")
    assert "puzzles mark WORD hidden --lang no" in site(desk, code=1)
    assert "not screened" in desk("publish", desk.root / "www", code=1).err
    assert (
        "not screened" in desk.on("print", "2027-01-09", "--out", desk.root / "a.html", code=1).err
    )
    assert not (desk.root / "www").exists()
    desk.on("mark", "bbb", "hidden")
    assert "not screened" in site(desk, code=1)
    desk.edit("configs/no.yaml", "name: Toy", "name: Toy\nscreened: true")
    assert list(site(desk)) == ["no"]
    desk.edit("configs/no.yaml", "screened: true", "")
    assert list(site(desk)) == ["no"]  # It is live, and stays so.


@pytest.mark.parametrize("vouching", ["screened: true", "needs_offensive_marks: false"])
@pytest.mark.parametrize("choice", ["sources: [{file: no/more.txt}]", "tiers: {familiar_zipf: 1}"])
def test_an_edition_with_other_words_inherits_no_screening(toy, vouching, choice):
    toy.edit("configs/no.yaml", "needs_offensive_marks: false", vouching)
    toy.write("raw_wordlists/no/more.txt", "bad\nbed\n")
    toy.write("configs/no-x.yaml", f"extends: no\n{choice}")
    assert "no-x is not screened" in toy("generate", "--lang", "no-x", code=1).err
    toy.write("configs/no-x.yaml", "extends: no")
    toy("generate", "--lang", "no-x", "--ladders", 1)


def test_no_day_is_released_until_its_words_have_been_read(toy, clock):
    toy.edit("configs/no.yaml", "needs_offensive_marks: false\n", "")
    toy.run(days=10)
    clock("2027-01-02")
    assert not any(day.released for day in toy.edition.days())
    uses = Counter(word for day in toy.edition.days() for p in day.puzzles for word in p.solution)
    listed = [row["word"] for row in toy.on("words", "--scheduled", "--json").json()]
    assert listed == sorted(uses, key=lambda word: (-uses[word], word))
    slur = toy.edition.day(jan(2)).puzzles[0].words[0]
    toy.write("curated/no/words.csv", f"word,tier\n{slur},blocked\n")
    toy.edit("configs/no.yaml", "name: Toy", "name: Toy\nscreened: true")
    toy.run(days=10)
    assert (day := toy.edition.day(jan(2))).released and slur not in day.puzzles[0].solution


@pytest.mark.parametrize(
    ("settings", "is_screened"),
    [
        ("", True),
        ("tiers: {familiar_zipf: 2}", False),
        ("sources: [{file: en/scowl.tsv.xz}, {file: en/children.txt}]", False),
    ],
)
def test_only_the_shipped_words_have_been_read(english, settings, is_screened, tmp_path):
    shutil.copytree(english.root / "configs", tmp_path / "configs")
    (heir := Desk(tmp_path, "en-x")).write("configs/en-x.yaml", f"extends: en\n{settings}")
    assert config(heir).has_shipped_words == is_screened


def test_a_run_with_a_wrong_date_exposes_nothing_more(desk, clock):
    with publishing_at_most(21):
        desk("publish", desk.root / "www")
        clock("2027-03-01")
        desk.run(days=20)
        clock("2027-01-03")
        shutil.rmtree(desk.root / "output")
        said = desk("publish", desk.root / "www", code=1).err
        assert max(published_days(desk.root / "www")["no"]) == "2027-01-17"
        assert "restart" in site(desk, code=1)
        seen = published_days(desk.root / "www")["no"]["2027-01-05"]
        desk(*advice(said, "puzzles restart"), "--yes")
        desk("publish", desk.root / "www")
    days = published_days(desk.root / "www")["no"]
    assert (max(days), days["2027-01-05"]) == ("2027-01-17", seen)


def test_the_site_always_has_tomorrow(desk):
    desk.edit(DAY, "seed: 1", "seed: 1\npublish_ahead_days: 0")
    with publishing_at_most(21):
        assert desk("publish", desk.root / "www", "--json").json()["days"] == {"no": 2}


def test_a_parent_and_its_child_share_only_a_link_and_that_on_one_day(toy, built_toy):
    links = built_toy.rows("""SELECT start, "end" FROM no.ladders WHERE len(slots) > 0 LIMIT 60""")
    toy.write("curated/no/links.csv", "start,end\n" + "\n".join(map(",".join, links)))
    toy.write("configs/no-x.yaml", "extends: no\n")
    for days in (10, 20):
        toy.run(days=days)
    ours, theirs = (
        {frozenset(p.words): p for day in Desk(toy.root, code).edition.days() for p in day.puzzles}
        for code in ("no", "no-x")
    )
    shared = ours.keys() & theirs.keys()
    assert len(shared) > 15
    assert all(ours[each].link and ours[each].date == theirs[each].date for each in shared)


def test_a_site_leaves_out_an_edition_that_has_no_days_yet(desk):
    desk.write("configs/no-x.yaml", "extends: no\nname: Another\n")
    assert list(site(desk)) == ["no"]


def test_a_parents_pin_replaces_its_childs_puzzle(desk, child):
    theirs = child.edition.day(jan(8)).puzzles[-1]
    said = desk.on("pin", jan(12), "--word", *theirs.words, "--size", "4x4").out
    assert "no has it pinned on 2027-01-12" in said and "gives the other away" not in said
    assert child.edition.day(jan(8)).puzzles[-1].words != theirs.words


def test_or_is_warned_of_a_released_one(desk, child):
    theirs = child.edition.day(jan(2)).puzzles[-1]
    said = desk.on("pin", jan(12), "--word", *theirs.words, "--size", "4x4").out
    assert "no-x has it on 2027-01-02" in said
    desk(*advice(said, "puzzles unpin"))
    assert "gives the other away" not in desk("status").out


def test_a_childs_pin_that_gives_its_parent_away_is_told_with_its_remedy(desk, child):
    theirs = desk.edition.day(jan(8)).puzzles[-1]
    said = child.on("pin", jan(12), "--word", *theirs.words, "--size", "4x4").out
    assert "no has it on 2027-01-08" in said
    desk(*advice(said, "puzzles veto"))
    assert "gives the other away" not in desk("status").out


def test_a_sheet_waits_for_an_edit_to_its_days(desk):
    desk("veto", desk.edition.day(jan(9)).puzzles[0].id, "--no-apply")
    assert "behind the latest edits" in desk.on("sheet", jan(9), code=1).err
    assert "2027-01-08" in desk.on("sheet", jan(8)).out
