"""Calendars that git has merged or restored."""

import re
import shutil

import pytest
from slips import advice, git, released, runs_and_is_proved

from pipeline.config.folders import PACKAGE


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
