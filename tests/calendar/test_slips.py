"""An editor's ordinary mistakes: none changes a released day, and none leaves a workspace stuck."""

import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from conftest import config, puzzles, tool

from pipeline.calendar.file import load_calendar, save_calendar
from pipeline.config.folders import PACKAGE
from pipeline.io.files import write_whole

DAY = "configs/day.yaml"
RELEASED = "2027-01-01", "2027-01-02", "2027-01-03"


def advice(said, beginning):
    """The arguments of the command that a message gives in backticks."""
    return shlex.split(re.search(rf"`({beginning}[^`]*)`", said)[1])[1:]


def files_to_restore(said):
    return re.findall(r"\w+\.jsonl|lexicons", re.search(r"Restore the newer .*", said)[0])


def released(desk):
    return {day: (desk.packs / f"{day}.json").read_bytes() for day in RELEASED}


def planted(desk, day, place=0):
    return desk.day(day)["grids"][place]["solution"]["words"][0]


def reissue_first_ladder(desk, day):
    desk("veto", desk.day(day)["ladders"][0]["id"])
    desk.on("reissue", day)


def restore(desk, source, *names):
    for name in names:
        copy = shutil.copytree if (source.curated / name).is_dir() else shutil.copy
        shutil.rmtree(desk.curated / name, ignore_errors=True)
        copy(source.curated / name, desk.curated / name)


def runs_and_is_proved(desk, days=20):
    desk.run(days=days)
    desk("verify")


@pytest.fixture
def clock(monkeypatch):
    return lambda day: monkeypatch.setenv("PUZZLES_TODAY", day)


# Released days


@pytest.mark.parametrize(
    ("older", "lost"),
    [
        ("calendar.jsonl", None),
        ("calendar.jsonl", "output"),
        (".", None),
        (".", "output/packs"),
        (".", "output/releases"),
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


def test_the_other_ways_out_of_an_older_calendar_work(desk, built_toy, tmp_path):
    reissue_first_ladder(desk, "2027-01-02")
    newer, before = desk.copy(tmp_path / "newer"), released(desk)
    restore(desk, built_toy, "calendar.jsonl")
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


@pytest.mark.parametrize("keeps_output", [True, False])
def test_a_forgotten_cut_off_gets_a_warning_that_counts_the_days(desk, keeps_output):
    assert "Warning" not in desk.run("--through", "2027-01-08").err
    if not keeps_output:
        shutil.rmtree(desk.root / "output")
    said = desk.run().err
    assert "the answers of 12 no days after 2027-01-08" in said
    assert "publish_ahead_days" in said
    assert "Warning" not in desk.run().err


def test_a_standing_cut_off_follows_the_clock_and_yields_to_the_flag(desk, clock):
    desk.edit(DAY, "seed: 1", "seed: 1\npublish_ahead_days: 4")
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
    edition, before = config(desk), released(desk)
    calendar = load_calendar(edition)
    for when, day in calendar.days.items():
        calendar.days[when] = replace(day, terms=replace(day.terms, slots={}))
    save_calendar(edition, calendar)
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
    assert "104 days on from the last run" in said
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


# Stuck workspaces


def test_a_waiver_still_holds_when_its_day_is_released(desk, clock):
    word = planted(desk, "2027-01-16")
    desk.on("pin", "2027-01-16", "--word", word, "--size", "4x4")
    second = "pin", "2027-01-12", "--word", word, "--size", "4x4"
    assert "--waive planted-rest" in desk.on(*second, code=2).err
    desk.on(*second, "--waive", "planted-rest")
    for today in ("2027-01-01", "2027-01-10", "2027-01-14"):
        clock(today)
        desk.edit(DAY, "seed: ", "seed: 1")  # So that nothing is taken as proved.
        runs_and_is_proved(desk, days=8)
        assert planted(desk, "2027-01-12") == planted(desk, "2027-01-16") == word


@pytest.mark.parametrize("day", ["2027-01-03", "2027-01-06"])
def test_a_pin_then_tighter_rests_then_a_reissue(desk, clock, day):
    ladder = desk.day(day)["ladders"][0]
    desk.on("pin", day, "--ladder", ladder["start"], ladder["end"], "--level", 1, "--theme", "Thaw")
    desk.run()
    clock("2027-01-10")
    desk.edit(DAY, "endpoint_days: 3", "endpoint_days: 9")
    desk.edit(DAY, "middle_uses: 3", "middle_uses: 2")
    desk("veto", desk.day(day)["ladders"][1]["id"])
    desk.on("reissue", day)
    assert desk.day(day)["ladders"][0] == ladder | {"theme": "Thaw"}
    desk("verify")
    runs_and_is_proved(desk, days=12)


def test_two_slots_of_one_size_have_a_name_each(desk):
    first, second = planted(desk, "2027-01-19"), planted(desk, "2027-01-20")
    desk.edit(DAY, "{size: 4x4}", "{size: 4x4}, {size: 4x4}")
    desk.on("pin", "2027-01-15", "--word", first, "--slot", "grid-4x4")
    desk.on("pin", "2027-01-15", "--word", second, "--slot", "grid-4x4-2", "--theme", "Second")
    runs_and_is_proved(desk)
    assert [planted(desk, "2027-01-15", place) for place in (0, 1)] == [first, second]
    assert (
        "Unpinned 2027-01-15 grid-4x4-2"
        in desk.on("unpin", "2027-01-15", "--slot", "grid-4x4-2").out
    )


def git(folder, *arguments, code=0):
    settings = "user.name=An editor", "user.email=editor@example.org", "init.defaultBranch=main"
    done = subprocess.run(
        [tool("git"), *(part for each in settings for part in ("-c", each)), *arguments],
        cwd=folder,
        env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done


def commit(desk):
    git(desk.root, "add", "configs", "curated")
    git(desk.root, "commit", "-m", "An edit")


@pytest.fixture
def repository(desk):
    shutil.copy(PACKAGE.parent / "curated/.gitattributes", desk.root / "curated")
    git(desk.root, "init")
    commit(desk)
    return desk


@pytest.mark.parametrize("side", ["HEAD", "MERGE_HEAD"])
def test_the_advice_on_a_merge_conflict_works(repository, side):
    desk, before = repository, released(repository)
    ours, theirs = (desk.day(day)["ladders"][0]["start"] for day in ("2027-01-09", "2027-01-15"))
    desk.on("mark", "bbb", "accepted")  # Both sides then drop a lexicon, and add one of their own.
    desk.run()
    commit(desk)
    git(desk.root, "branch", "other")
    for branch, word in (("other", theirs), ("main", ours)):
        git(desk.root, "checkout", branch)
        desk.on("mark", word, "hidden")
        desk.run()
        commit(desk)
    git(desk.root, "merge", "other", code=1)

    marks = desk.curated / "words.csv"
    assert re.search(r"words.csv, line \d+: .*conflict|conflict marker", desk.run(code=2).err)
    marks.write_bytes(re.sub(rb"(?m)^[<=>]{7}.*\n", b"", marks.read_bytes()))
    said = desk.run(code=2).err
    git(desk.root, *(part.replace("HEAD", side) for part in advice(said, "git checkout")))
    runs_and_is_proved(desk)
    commit(desk)
    git(desk.root, "diff", "--quiet", "HEAD")
    assert released(desk) == before
    assert {ours, theirs}.isdisjoint(
        word for day in desk.days()[3:] for ladder in day["ladders"] for word in ladder["solution"]
    )
    history = (desk.curated / "history.jsonl").read_text("utf-8")
    assert f"{ours} hidden" in history
    assert f"{theirs} hidden" in history


def test_the_advice_on_missing_lexicons_works(repository):
    desk = repository
    for word in ("bbb", "ddd"):
        desk.on("mark", word, "accepted")
        desk.run()
        commit(desk)
    git(desk.root, "checkout", "HEAD~", "--", "curated/no/calendar.jsonl")
    said = desk.run(code=2).err
    assert "is missing, and the calendar needs it" in said
    git(desk.root, *(part.replace("COMMIT", "HEAD~") for part in advice(said, "git checkout")))
    runs_and_is_proved(desk)


def test_a_clean_merge_cannot_change_a_released_day(repository, clock):
    desk = repository
    git(desk.root, "checkout", "-b", "late")
    desk("veto", desk.day("2027-01-05")["ladders"][0]["id"])
    desk.run()
    commit(desk)
    git(desk.root, "checkout", "main")
    shutil.rmtree(desk.root / "output")
    desk.run()
    clock("2027-01-04")
    desk.run(days=10)
    commit(desk)
    git(desk.root, "merge", "late", "-m", "A merge")
    shutil.rmtree(desk.root / "output")
    assert "released on 2027-01-05." in desk.run(code=2).err


# Checks that must be able to fail


@pytest.mark.parametrize("edit", ["mark", "veto", "pin", "setting"])
def test_export_refuses_a_calendar_that_is_behind_an_edit(desk, edit):
    ladder = desk.day("2027-01-10")["ladders"][0]
    {
        "mark": lambda: desk.on("mark", ladder["solution"][1], "blocked"),
        "veto": lambda: desk("veto", ladder["id"]),
        "pin": lambda: desk.on(
            "pin", "2027-01-17", "--word", planted(desk, "2027-01-18"), "--size", "4x4"
        ),
        "setting": lambda: desk.edit(DAY, "4x4", "5x5"),
    }[edit]()
    shutil.rmtree(desk.packs)
    assert "behind the latest edits" in desk("export", code=1).err
    assert not desk.packs.exists()
    desk.run()
    desk("export")
    desk("verify")


# Smaller losses


def test_a_users_own_files_among_the_packs_are_kept(desk):
    names = "notes.txt", "mine.json", "2030-01-01.json", "lexicons/mine.json", "schema/mine.json"
    for name in names:
        (desk.packs / name).write_text('{"mine": true}')
    desk.on("mark", "bbb", "accepted")
    desk.run("--through", "2027-01-05")
    desk.on("restart", "--yes")
    desk.run(days=2)
    assert [(desk.packs / name).read_text() for name in names] == ['{"mine": true}'] * len(names)


def test_threads_that_write_one_file_at_once_leave_it_whole(tmp_path, monkeypatch):
    threads = 4
    all_written = Barrier(threads, timeout=60)
    monkeypatch.setattr("os.fsync", lambda _: all_written.wait())

    def write(number):
        write_whole(tmp_path / "same.json", b"%d" % number * 1000)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(write, range(threads)))
    assert [path.name for path in tmp_path.iterdir()] == ["same.json"]
    assert (tmp_path / "same.json").read_bytes() in [b"%d" % n * 1000 for n in range(threads)]


def test_the_reason_for_taking_an_edit_back_is_kept(desk):
    ladder = desk.day("2027-01-10")["ladders"][0]
    pin = "2027-01-17", "--word", planted(desk, "2027-01-17"), "--size", "4x4"
    for action, arguments in {
        "mark": ("bbb", "accepted"),
        "veto": (ladder["id"],),
        "pin": pin,
    }.items():
        desk.on(action, *arguments, "--reason", f"why {action}")
        desk.on(f"un{action}", arguments[0], "--reason", f"why un{action}")
    lines = (desk.curated / "history.jsonl").read_text("utf-8").splitlines()
    assert [(event["action"], event["reason"]) for event in map(json.loads, lines[-6:])] == [
        (action, f"why {action}") for action in ("mark", "unmark", "veto", "unveto", "pin", "unpin")
    ]


@pytest.mark.parametrize("pattern", ["b(?=a)", "(?<!b)a", r"(b)a\1", r"ab\Z"])
def test_a_pattern_that_only_python_could_run_is_refused_with_its_line(toy, pattern):
    re.compile(pattern)
    toy.edit("configs/no.yaml", "endings", f"hidden_patterns: ['{pattern}']\nendings")
    assert "no.yaml, line 5: hidden_patterns[0]" in toy.run(code=2).err


def test_a_pattern_that_only_polars_can_run_is_taken(desk):
    word = desk.day("2027-01-10")["ladders"][0]["start"]
    desk.edit(
        "configs/no.yaml", "endings", rf"hidden_patterns: ['^{word[:2]}\p{{L}}$']" "\nendings"
    )
    assert desk.on("explain", word, "--json").json()["tier"] == "hidden"


@pytest.mark.parametrize("has_attributes", [True, False])
def test_the_packs_survive_git_with_autocrlf(desk, tmp_path, has_attributes):
    packs = desk.packs.parent
    if not has_attributes:
        (packs / ".gitattributes").unlink()
    for command in (["init"], ["add", "."], ["commit", "-m", "Packs"]):
        git(packs, *command)
    git(tmp_path, "-c", "core.autocrlf=true", "clone", packs, "clone")
    said = puzzles("verify", tmp_path / "clone", code=int(not has_attributes)).out
    assert ("proved" if has_attributes else "its sha256 differs") in said


@pytest.mark.parametrize(
    ("form", "message"),
    [("? {}\n: 1", "a key must be a plain name"), ("seed: {}", "over the limit")],
)
def test_nested_yaml_aliases_are_refused(toy, form, message):
    nests = [f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(9)]
    nested = f"[&a0 [x], {', '.join(nests)}]"
    (toy.root / DAY).write_text(form.format(nested))
    said = toy.run(code=2).err
    assert "day.yaml" in said
    assert message in said


ENDLESS_SEARCH = """
import os, threading
import pipeline.stages.tables as tables
def endless(work):
    os.write(2, b"searching\\n")
    threading.Event().wait()
tables.ingest = endless
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_does_not_wait_for_the_stage_to_end(desk):
    before = desk.files()
    (desk.root / "output/stamps.json").unlink()
    with desk.spawn("run", prelude=ENDLESS_SEARCH) as process:
        try:
            assert "searching\n" in process.stderr
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, said.strip()) == (130, "Stopped. Run it again before you publish.")
    assert desk.files() == before
    runs_and_is_proved(desk)
