"""Calendars that git has merged or restored."""

import shutil

import pytest
from conftest import jan
from slips import Remote, advice, commit, git, push, released, runs_and_is_proved


@pytest.fixture
def remote(desk, tmp_path):
    return Remote(desk, tmp_path)


def test_two_editors_edits_merge_and_all_take_effect(desk, remote):
    other, before = remote.clone(), released(desk)
    gone = []
    for editor, day in ((desk, 9), (other, 15)):
        ladder, shared = (
            editor.edition.day(jan(day)).puzzles[0],
            editor.edition.day(jan(12)).puzzles,
        )
        editor("veto", (vetoed := shared[day % 2 + (day == 15)]).id)
        editor.on("mark", ladder.words[0], "hidden")
        editor.run(days=20 + day)
        gone += [ladder.id, vetoed.id]
    push(desk)
    push(other)
    runs_and_is_proved(other)
    assert released(other) == before
    assert (len(other.days()), set(gone) & set(other.ids().values())) == (35, set())
    assert [event.action for event in other.edition.history()].count("mark") == 2


@pytest.mark.parametrize("is_published", [True, False])
def test_a_late_veto_leaves_the_released_day_and_is_reported(desk, remote, clock, is_published):
    colleague, seen = remote.clone(), desk.day("2027-01-04")
    colleague("veto", seen["ladders"][0]["id"])
    clock("2027-01-02")
    desk(*(["site", desk.root / "output/site"] if is_published else ["run", "--days", 20]))
    push(desk)
    # Where nothing is published the earlier release stands, so this one must come later.
    clock("2027-01-02" if is_published else "2027-01-03")
    colleague.run(days=22)
    push(colleague)
    for clone in (colleague, remote.clone()):
        said = clone.run().err
        assert clone.day("2027-01-04") == seen
        clone("verify")
        clone(*advice(said, "puzzles reissue"))
        assert clone.day("2027-01-04")["ladders"][0] != seen["ladders"][0]


def test_the_advice_on_a_conflict_marker_works(desk, remote):
    desk.edit(
        "curated/no/calendar.jsonl", '{"day": "2027-01-09"', '<<<<<<< HEAD\n{"day": "2027-01-09"'
    )
    git(desk.root, *advice(desk.run(code=2).err, "git checkout"))
    runs_and_is_proved(desk)


def test_the_advice_on_missing_lexicons_works(desk, remote):
    desk.on("mark", "bbb", "accepted")
    commit(desk)
    shutil.rmtree(desk.curated / "lexicons")
    said = desk.run(code=2).err
    assert "is missing, and the calendar needs it" in said
    git(desk.root, *(part.replace("COMMIT", "HEAD") for part in advice(said, "git checkout")))
    runs_and_is_proved(desk)
