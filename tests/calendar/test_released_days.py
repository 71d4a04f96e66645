"""An editor's ordinary mistakes: none changes a released day."""

import io
import re
import shutil
from dataclasses import replace

import pytest
from conftest import books, moved
from slips import DAY, RELEASED, advice, released, runs_and_is_proved

from pipeline.calendar.files import save_calendar


def files_to_restore(said):
    return re.findall(r"\w+\.jsonl|lexicons", re.search(r"Restore the newer .*", said)[0])


def reissue_first_ladder(desk, day):
    desk("veto", desk.day(day)["ladders"][0]["id"])
    desk.on("reissue", day)


def restore(desk, source, *names):
    for name in names:
        copy = shutil.copytree if (source.curated / name).is_dir() else shutil.copy
        shutil.rmtree(desk.curated / name, ignore_errors=True)
        copy(source.curated / name, desk.curated / name)


@pytest.mark.parametrize(
    ("older", "lost"),
    [
        (".", None),
        (".", "output/packs"),
    ],
)
def test_an_older_calendar_does_not_undo_a_reissue(desk, built_toy, older, lost):
    reissue_first_ladder(desk, "2027-01-02")
    restore(desk, built_toy, older)
    if lost:
        shutil.rmtree(desk.root / lost)
    before = desk.files()
    for command in (["run", "--days", 20], ["export"]):
        said = desk(*command, code=2).err
        assert "differs from what was released on 2027-01-02." in said
        assert desk.files() == before
    assert "differs from what was released, first on 2027-01-02" in desk("status").out

    desk(*advice(said, "puzzles reissue"))
    runs_and_is_proved(desk)
    assert desk.day("2027-01-02")["revision"] > 1


@pytest.mark.parametrize("keeps_output", [True, False])
def test_the_record_mends_an_older_calendar_file(desk, built_toy, keeps_output):
    reissue_first_ladder(desk, "2027-01-02")
    before = released(desk)
    restore(desk, built_toy, "calendar.jsonl")
    if not keeps_output:
        shutil.rmtree(desk.root / "output")
    runs_and_is_proved(desk)
    assert released(desk) == before


def test_the_other_ways_out_of_an_older_calendar_work(desk, built_toy, tmp_path):
    reissue_first_ladder(desk, "2027-01-02")
    newer, before = desk.copy(tmp_path / "newer"), released(desk)
    restore(desk, built_toy, ".")
    said = desk.run(code=2).err

    given_up = desk.copy(tmp_path / "given up")
    given_up(*advice(said, "puzzles restart"), "--yes")
    runs_and_is_proved(given_up)
    assert released(given_up)["2027-01-01"] == before["2027-01-01"]

    restore(desk, newer, *files_to_restore(said))
    runs_and_is_proved(desk)
    assert released(desk) == before


def test_the_advised_reissue_names_every_day_that_needs_one(desk, built_toy):
    for day in RELEASED[:2]:
        desk("veto", desk.day(day)["ladders"][0]["id"])
    desk.on("reissue", *RELEASED[:2])
    restore(desk, built_toy, ".")
    desk(*advice(desk.on("reissue", RELEASED[0], code=2).err, "puzzles reissue"))
    assert [desk.day(day)["revision"] for day in RELEASED] == [3, 3, 1]


def test_the_advised_restore_takes_away_releases_that_a_restart_gave_up(desk, built_toy, tmp_path):
    desk("veto", desk.day("2027-01-03")["ladders"][0]["id"])
    desk.on("restart", "--from", "2027-01-03", "--yes")
    desk.run(days=4)
    newer = desk.copy(tmp_path / "newer")
    restore(desk, built_toy, ".")
    restore(desk, newer, *files_to_restore(desk.run(days=4, code=2).err))
    desk.run(days=4)
    assert released(desk) == released(newer)


def test_an_older_calendar_does_not_change_a_day_that_was_released_since(desk, built_toy, clock):
    desk("veto", desk.day("2027-01-05")["ladders"][0]["id"])
    desk.run()
    clock("2027-01-04")  # No run has seen this date, so only the packs tell.
    restore(desk, built_toy, ".")
    assert "released on 2027-01-05." in desk.run(code=2).err


def test_nor_does_one_from_before_a_restart_with_reissues_of_its_own(desk, tmp_path, clock):
    older = desk.copy(tmp_path / "older")
    reissue_first_ladder(older, "2027-01-02")
    desk("veto", desk.day("2027-01-05")["ladders"][0]["id"])
    desk.on("restart", "--from", "2027-01-05", "--yes")
    desk.run()
    clock("2027-01-04")
    restore(desk, older, ".")
    assert "2027-01-05. It may be an older one" in desk.run(code=2).err


def test_a_reissue_that_was_killed_before_its_index_is_not_taken_for_damage(desk, built_toy):
    reissue_first_ladder(desk, "2027-01-02")
    shutil.copy(built_toy.packs / "index.json", desk.packs)
    restore(desk, built_toy, ".")
    assert "released on 2027-01-02." in desk.run(code=2).err


def test_a_bad_pin_that_stops_the_advised_reissue_can_be_taken_back(desk, built_toy):
    reissue_first_ladder(desk, "2027-01-02")
    restore(desk, built_toy, ".")
    desk.write("curated/no/pins.csv", "date,level,start,end\n2027-01-02,1,bbb,ddd\n")
    reissue = advice(desk.run(code=2).err, "puzzles reissue")
    desk(*advice(desk(*reissue, code=2).err, "puzzles unpin"))
    desk(*reissue)
    runs_and_is_proved(desk)


@pytest.mark.parametrize("keeps_output", [True, False])
def test_a_clock_set_back_frees_no_released_day(desk, clock, keeps_output):
    before = released(desk)
    desk.on("mark", desk.day("2027-01-02")["ladders"][0]["solution"][1], "hidden")
    if not keeps_output:
        shutil.rmtree(desk.root / "output")
    clock("2026-01-01")
    assert "The clock says 2026-01-01, which is behind" in desk.run().err
    assert released(desk) == before
    assert desk("status", "--json").json()["no"]["released_through"] == "2027-01-03"


@pytest.mark.parametrize("command", [["run", "--days", 20], ["export"]])
@pytest.mark.parametrize("through", ["2026-01-31", "2027-01-04"])
def test_a_cut_off_removes_no_live_pack(desk, clock, command, through):
    clock("2027-01-05")
    before = desk.files()
    assert "Give --through 2027-01-05 or later" in desk(*command, "--through", through, code=2).err
    assert desk.files() == before
    desk(*command, "--through", "2027-01-05")
    assert len(desk.days()) == 5
    desk("verify")


def test_a_standing_cut_off_follows_the_clock_and_yields_to_the_flag(desk, clock):
    desk.edit(DAY, "publish_ahead_days: all", "publish_ahead_days: 4")
    for today, flags, last in [
        ("2027-01-01", [], "2027-01-05"),
        ("2027-01-03", [], "2027-01-07"),
        ("2026-01-03", [], "2027-01-07"),
        ("2027-01-03", ["--through", "2027-01-10"], "2027-01-10"),
    ]:
        clock(today)
        desk.run(*flags, days=10)
        assert desk.days()[-1]["date"] == last


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("4x4", "5x5"),
        ("    - {level: 2, par: [4, 6], detour: true}\n", ""),
        ("[4, 6], detour: true", "[2, 2]"),
    ],
)
def test_a_released_day_is_judged_by_the_slots_that_it_was_filled_with(desk, old, new):
    before, day = released(desk), desk.day("2027-01-02")
    desk.edit(DAY, old, new)
    assert "stays as it is" in desk.on("reissue", "2027-01-02").out
    assert released(desk) == before

    for puzzle in (day["ladders"][1], day["grids"][0]):
        desk("veto", puzzle["id"])
    desk.on("reissue", "2027-01-02")
    now = desk.day("2027-01-02")
    assert now["ladders"][0] == day["ladders"][0]
    assert (now["revision"], now["grids"][0]["size"]) == (2, "4x4")
    assert 4 <= now["ladders"][1]["par"] <= 6
    desk("verify")


def test_a_day_released_under_format_1_keeps_its_slots_too(desk):
    before = released(desk)
    calendar = books(desk).calendar
    for when, day in calendar.days.items():
        calendar.days[when] = replace(day, terms=replace(day.terms, slots={}))
    save_calendar(desk.curated, calendar)
    desk.edit(DAY, "4x4", "5x5")
    desk.edit(DAY, "    - {level: 2, par: [4, 6], detour: true}\n", "")
    assert "stays as it is" in desk.on("reissue", "2027-01-02").out
    assert released(desk) == before


@pytest.mark.parametrize(
    ("today", "flags", "warning"),
    [
        ("2027-01-01", ["--start", "2028-01-01"], "starts on 2028-01-01, 365 days from today"),
        ("2090-01-01", [], "starts by PUZZLES_TODAY, 2090-01-01"),
    ],
)
def test_a_first_run_far_ahead_gets_a_warning_and_a_way_back(toy, clock, today, flags, warning):
    clock(today)
    said = toy.run(*flags, days=3).err
    assert warning in said
    given_up = toy.files()["curated/no/calendar.jsonl"]
    clock("2027-01-01")
    toy(*advice(said, "puzzles restart"), "--yes")
    runs_and_is_proved(toy, days=2)
    assert [(d["date"], d["number"]) for d in toy.days()] == [("2027-01-01", 1), ("2027-01-02", 2)]
    assert given_up in toy.files("curated/no/restarts").values()


def test_days_released_by_a_wrong_clock_can_be_given_up(desk, clock):
    before = released(desk)
    clock("2027-04-15")
    said = desk.run(days=1).err
    assert "102 days on from the last run" in said
    clock("2027-01-01")
    restart = [part.replace("DATE", "2027-01-04") for part in advice(said, "puzzles restart")]
    desk(*restart, "--yes")
    assert "Warning" not in desk.run().err
    assert (released(desk), len(desk.days())) == (before, 20)
    desk("verify")


@pytest.mark.parametrize(("answer", "days"), [("n\n", 20), ("y\n", 1)])
def test_restart_says_what_goes_and_asks(desk, monkeypatch, answer, days):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    said = desk.on("restart", "--from", "2027-01-02", code=int(days == 20)).err
    assert "19 days of the no calendar go" in said
    assert "2 of them are released" in said
    assert len(desk.days()) == days


@pytest.mark.parametrize("left", ["lexicons", "releases.jsonl"])
def test_a_deleted_calendar_does_not_start_the_numbers_again(desk, built_toy, left):
    shutil.rmtree(desk.root / "output")
    shutil.rmtree(desk.curated)
    desk.curated.mkdir()
    restore(desk, built_toy, left)
    said = desk.run(code=2).err
    assert "calendar.jsonl is missing" in said
    assert "Restore it from git" in said
    desk(*advice(said, "puzzles restart"), "--yes")
    runs_and_is_proved(desk)


def test_a_restart_past_a_damaged_record_deals_other_puzzles(desk):
    desk.on("restart", "--yes")
    desk.run()
    leaked = desk.ids()
    desk.edit("curated/no/releases.jsonl", "{", "?")
    shutil.rmtree(desk.root / "output")
    desk.on("restart", "--yes")
    desk.run()
    assert len(moved(leaked, desk.ids())) > 0.8 * len(leaked)


def test_giving_up_later_days_forgets_no_reissue_that_git_took_back(desk, tmp_path):
    older = desk.copy(tmp_path / "older")
    desk("veto", desk.day("2027-01-02")["ladders"][0]["id"])
    desk.on("reissue", "2027-01-02")
    reissued = desk.day("2027-01-02")
    shutil.rmtree(desk.curated)
    shutil.copytree(older.curated, desk.curated)
    desk.on("restart", "--yes", "--from", "2027-01-04")
    assert "differs from what was released on 2027-01-02" in desk.run(code=2).err
    assert desk.day("2027-01-02") == reissued
    desk.on("reissue", "2027-01-02")
    desk.run()
    assert desk.day("2027-01-02")["revision"] == 3
