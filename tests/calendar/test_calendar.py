import json
import random
import re
import shutil
from dataclasses import replace
from datetime import date, timedelta
from operator import itemgetter

import pytest
from conftest import books, jan, moved

from pipeline.calendar.files import save_calendar

CALENDAR = "curated/no/calendar.jsonl"


def changed(before, after):
    facts = itemgetter("id", "solution")
    return {place for place in before if facts(before[place]) != facts(after[place])}


def released_files(desk, last="2027-01-03"):
    days = [day for day in desk.days() if day["date"] <= last]
    names = [f"{day['date']}.json" for day in days] + [
        x["lexicon"] for d in days for x in d["ladders"]
    ]
    return {name: (desk.packs / name).read_bytes() for name in names}


def pin_ladder(desk, day, ladder, *more, code=0, turned=False):
    ends = (ladder["start"], ladder["end"])[:: -1 if turned else 1]
    return desk.on("pin", day, "--ladder", *ends, "--level", ladder["level"], *more, code=code)


def test_a_rerun_appends(desk):
    before = desk.slots()
    assert "5 days added" in desk.run(days=25).out
    assert {place: desk.slots()[place] for place in before} == before
    desk.run(days=3)
    assert len(desk.days()) == 25


def test_leap_day(toy):
    toy.run("--start", "2028-02-28", days=3)
    days = [(day["date"], day["number"]) for day in toy.days()]
    assert days == [("2028-02-28", 1), ("2028-02-29", 2), ("2028-03-01", 3)]


def test_hiding_a_word_changes_only_the_puzzles_that_show_it(desk):
    before, released = desk.slots(), released_files(desk)
    word = desk.day("2027-01-02")["ladders"][1]["solution"][1]
    showing = {
        place
        for place, puzzle in before.items()
        if place[0] > "2027-01-03" and word in puzzle.get("words", puzzle["solution"])
    }
    said = desk.on("mark", word, "hidden", "--no-apply").out
    assert showing
    assert f"To be replaced: {len(showing)} puzzle" in said
    assert "reissue 2027-01-02" in said
    assert "verify" in desk("verify", code=1).err
    assert f"{len(showing)} puzzle" in desk.run().out
    assert changed(before, desk.slots()) == showing
    assert released_files(desk) == released
    assert f"Released 2027-01-02 ladder-2 shows {word}" in desk("status").out
    desk("verify")

    said = desk.on("reissue", "2027-01-02", "--dry-run").out
    assert "would be revision 2.\nThis was a dry run" in said
    desk.on("reissue", "2027-01-02", "--reason", "a complaint")
    assert desk.day("2027-01-02")["revision"] == 2
    assert word not in json.dumps(desk.day("2027-01-02")["ladders"], ensure_ascii=False).split('"')
    assert "# Reissued: a complaint" in (desk.root / CALENDAR).read_text("utf-8")
    assert "stays as it is" in desk.on("reissue", "2027-01-02").out
    assert (desk.packs / "2027-01-01.json").read_bytes() == released["2027-01-01.json"]
    desk("verify")


def test_a_new_word_that_beats_a_par_replaces_the_puzzle(desk):
    grid = desk.day("2027-01-10")["grids"][0]
    said = desk.on("mark", grid["rows"][0], "accepted").out
    assert "another path wins in 4 (rule beatable-par)" in said
    assert desk.day("2027-01-10")["grids"][0]["id"] != grid["id"]

    ladder = next(ladder for day in desk.days()[5:] for ladder in day["ladders"][1:])
    start, end = ladder["start"], ladder["end"]
    for step in {end[:1] + start[1:], end[:2] + start[2:]} - {start, end}:
        desk.on("mark", step, "accepted")
    desk.run()
    assert ladder["id"] not in {puzzle["id"] for puzzle in desk.slots().values()}
    desk("verify")


def test_a_struck_non_word_leaves_its_grid_standing(desk):
    day, grid = next(
        (d["date"], g) for d in desk.days()[3:] for g in d["grids"] if len(g["words"]) > 1
    )
    word = next(word for word in grid["words"] if word not in grid["solution"]["words"])
    desk.on("mark", word, "blocked", "--non-word")
    desk.run()
    assert desk.day(day)["grids"][0] == grid | {"words": [w for w in grid["words"] if w != word]}


def test_released_days_outlive_settings_and_output(desk):
    released = released_files(desk)
    desk.edit("configs/day.yaml", "seed: 1", "seed: 9")
    desk.edit("configs/day.yaml", "4x4", "5x5")
    desk.edit("configs/day.yaml", "endpoint_days: 3", "endpoint_days: 6")
    shutil.rmtree(desk.root / "output")
    desk.run()
    assert released_files(desk) == released
    assert desk.day("2027-01-04")["grids"][0]["size"] == "5x5"
    desk("verify")


def test_a_veto_changes_one_slot_for_good(desk):
    before = desk.slots()
    ladder = before["2027-01-10", 0]
    assert "vetoed: dull" in desk("veto", ladder["id"], "--reason", "dull").out
    assert changed(before, desk.slots()) == {("2027-01-10", 0)}
    assert "vetoed" in pin_ladder(desk, "2027-03-01", ladder, turned=True, code=2).err
    desk.run(days=90)
    assert ladder["id"] not in {puzzle["id"] for puzzle in desk.slots().values()}
    desk("unveto", ladder["id"])
    pin_ladder(desk, "2027-06-01", ladder, turned=True)


def test_a_pin_moves_a_puzzle_and_reserves_its_rest(desk):
    ladder, word = (
        desk.day("2027-01-15")["ladders"][0],
        desk.day("2027-01-12")["grids"][0]["solution"]["words"][0],
    )
    pin_ladder(desk, "2027-01-10", ladder, "--theme", "God jul")
    desk.on(
        "pin", "2027-01-21", "--word", word, "--size", "4x4"
    )  # ImportedPuzzle the calendar's end.
    desk.run()
    assert desk.day("2027-01-10")["ladders"][0] == ladder | {"theme": "God jul"}
    assert desk.day("2027-01-15")["ladders"][0]["id"] != ladder["id"]
    assert desk.day("2027-01-12")["grids"][0]["solution"]["words"] != [word]
    desk.run(days=25)
    assert desk.day("2027-01-21")["grids"][0]["solution"]["words"] == [word]
    desk("verify")
    desk.on("unpin", "2027-01-10")
    desk.run()
    assert "theme" not in desk.day("2027-01-10")["ladders"][0]


def test_a_pin_that_is_not_applied_yet_is_reported(desk):
    for day, other in (("2027-01-02", "2027-01-16"), ("2027-01-05", "2027-01-19")):
        desk.on(
            "pin",
            day,
            "--word",
            desk.day(other)["grids"][0]["solution"]["words"][0],
            "--size",
            "4x4",
            "--no-apply",
        )
    assert "Released 2027-01-02 grid-4x4 has a newer pin" in desk("status").out
    assert desk("verify", code=1).out.count("another puzzle is pinned there") == 1


def test_a_pair_pinned_twice_is_refused_with_both_dates(desk):
    ladder = desk.day("2027-01-15")["ladders"][0]
    pin_ladder(desk, "2027-02-01", ladder)
    refusals = [pin_ladder(desk, "2027-03-01", ladder, turned=True, code=2).err]
    with (desk.curated / "pins.csv").open("a", encoding="utf-8") as pins:
        pins.write(f"01.03.2027,1,{ladder['end']},{ladder['start']}\n")
    refusals.append(desk.run(code=2).err)
    assert all("2027-02-01" in said and "2027-03-01" in said for said in refusals)
    assert "pins.csv, line 3" in refusals[1]


def test_taste_can_be_waived_but_promises_cannot(desk):
    ladder = desk.day("2027-01-15")["ladders"][0] | {"level": 2}
    assert "--waive par" in pin_ladder(desk, "2027-01-10", ladder, code=2).err
    pin_ladder(desk, "2027-01-10", ladder, "--waive", "par", "--waive", "detour")
    desk.run()
    desk("verify")
    assert desk.day("2027-01-10")["ladders"][1]["par"] == 3
    assert (
        "cannot be waived"
        in pin_ladder(desk, "2027-02-10", ladder, "--waive", "beatable-par", code=2).err
    )
    desk.write("curated/no/words.csv", f"word,tier\n{ladder['start']},blocked\n")
    assert f"{ladder['start']} is blocked" in desk.run(code=2).err


def test_a_refusal_names_the_shortcut(english, tmp_path):
    desk = english.copy(tmp_path / "copy")
    said = desk.on("pin", "2027-05-01", "--ladder", "head", "tail", "--level", 3, code=2).err
    assert "head to tail takes 5 familiar steps, but 4 through heil" in said


def test_through_takes_future_answers_back_and_reissue_keeps_them_back(desk):
    desk.on("mark", "bbb", "accepted")
    desk.run()
    desk.run("--through", "2027-01-03")
    desk("veto", desk.day("2027-01-01")["grids"][0]["id"])
    desk.on("reissue", "2027-01-01")
    assert [day["number"] for day in desk.days()] == [1, 2, 3]
    assert len(json.loads((desk.packs / "index.json").read_bytes())["days"]) == 3
    desk("verify")


def test_running_dry_names_date_slot_and_rule_and_keeps_the_packs(toy):
    (toy.root / "raw_wordlists/toy.txt").write_text("bal 9\nbak 9\nbok 9\nlok 9\nløk 9\n", "utf-8")
    (toy.root / "configs/day.yaml").write_text(
        "ladders: {lengths: [3], levels: [{level: 1, par: 2}]}\n"
        "rests: {endpoint_days: 0, passage_days: 0}"
    )
    toy.run(days=3)
    before = toy.files()
    assert 'ladder-1 on 2027-01-04 in no: the rule "repeat"' in toy.run(days=4, code=1).err
    assert toy.files() == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("endpoint_days: 3", "endpoint_days: 300", ["endpoint-rest", "rests.endpoint_days"]),
        ("[4, 6]", "[40, 41]", ["ladder-2 on 2027-01-01", '"par"', "ladders.levels[1].par"]),
        ("4x4", "4x4, difficulty: [99, 100]", ["grid-4x4", "grids.slots[0].difficulty"]),
        ("4x4", "8x8", ["grid-8x8", "grids.slots[0]"]),
    ],
)
def test_an_impossible_slot_names_the_setting(toy, old, new, words):
    toy.edit("configs/day.yaml", old, new)
    said = toy.run(days=60, code=1).err
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: [*lines[:9], "<<<<<<< HEAD", *lines[9:]],
        lambda lines: lines[:-6],
        lambda lines: lines[:9] + lines[11:],
        lambda lines: lines[:7] + lines[12:],
        lambda lines: [*lines[:5], lines[5][:30], *lines[6:]],
        lambda lines: [line.replace('"difficulty": ', '"difficulty": 1', 1) for line in lines],
        lambda lines: [],
    ],
)
def test_a_damaged_calendar_is_refused_and_left_alone(desk, damage):
    path = desk.root / CALENDAR
    path.write_text("\n".join(damage(path.read_text("utf-8").splitlines())), "utf-8")
    before = desk.files()
    assert re.search(
        r"calendar.jsonl(, line \d+|: 2027-01-\d\d is missing)", desk.run(days=30, code=2).err
    )
    assert desk.files() == before


def test_a_released_day_that_the_calendar_lacks_comes_back_from_the_record(desk):
    lines, before = (desk.root / CALENDAR).read_text("utf-8").splitlines(), desk.files()
    desk.write(CALENDAR, "\n".join(line for line in lines if '"2027-01-03"' not in line))
    desk.run()
    assert desk.files() == before


def test_a_lost_calendar_is_not_replaced_under_its_packs(desk):
    (desk.root / CALENDAR).unlink()
    assert "Restore it from git" in desk.run(code=2).err


def test_a_lexicon_that_no_day_uses_leaves_the_packs(desk):
    for word in ("bbb", "ddd"):
        desk.on("mark", word, "accepted")
    assert len(list(desk.packs.glob("lexicons/*"))) == 2


def test_a_damaged_lexicon_is_refused(desk):
    (path,) = desk.curated.glob("lexicons/*.json")
    desk.edit(path, '"hidden": []', '"hidden": ["bal"]')
    assert path.name in desk.run(code=2).err


def test_a_puzzle_that_a_merge_has_brought_twice_keeps_its_first_day(desk):
    calendar, before = books(desk).calendar, desk.ids()
    day, again = calendar.days[jan(18)], calendar.entry(jan(8), "ladder-1")
    calendar.days[jan(18)] = replace(day, entries=day.entries | {"ladder-1": again})
    save_calendar(desk.curated, calendar)
    assert "also stands on 2027-01-08" in desk.run().out
    assert moved(before, desk.ids()) <= {(jan(18), "ladder-1")}
    desk("verify")


def test_the_calendar_keeps_comments_and_survives_windows_line_ends(desk):
    desk.edit(CALENDAR, '{"day": "2027-01-09"', '# Launch week\n{"day": "2027-01-09"')
    for path in desk.curated.rglob("*.json*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    desk.run(days=22)
    assert '# Launch week\n{"day": "2027-01-09"' in (desk.root / CALENDAR).read_text("utf-8")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_edits_runs_and_passing_days(desk, monkeypatch, seed):
    luck, today = random.Random(seed), date(2027, 1, 1)
    vetoed, pinned = set(), set()
    for _ in range(8):
        desk.run()
        last = str(today + timedelta(2))
        released, before = released_files(desk, last), desk.slots()
        place = luck.choice([p for p in before if p[0] > last and p[0] not in pinned])
        puzzle, action = before[place], luck.choice(["veto", "mark", "pin", "seed", "clean"])
        if action == "veto":
            desk("veto", puzzle["id"])
            vetoed.add(puzzle["id"])
        elif action == "mark" and not pinned:
            word = luck.choice(puzzle.get("words", puzzle["solution"]))
            desk.on("mark", word, luck.choice(["hidden", "blocked", "accepted"]))
        elif action == "pin" and "start" in puzzle:
            pin_ladder(desk, place[0], puzzle, turned=True)
            pinned.add(place[0])
        elif action == "seed":
            desk.edit("configs/day.yaml", "seed: ", "seed: 1")
        elif action == "clean":
            shutil.rmtree(desk.root / "output")
        desk.run()
        assert released_files(desk, last) == released
        if action != "mark":
            assert changed(before, desk.slots()) <= (
                {place} if action in ("veto", "pin") else set()
            )
        assert vetoed.isdisjoint(puzzle["id"] for puzzle in desk.slots().values())
        desk("verify")
        today += timedelta(luck.randrange(4))
        monkeypatch.setenv("PUZZLES_TODAY", str(today))
