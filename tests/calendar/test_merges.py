"""Calendars that git has merged or restored."""

import shutil

import pytest
from conftest import books, jan
from slips import (
    Remote,
    advice,
    commit,
    git,
    published_days,
    publishing_at_most,
    push,
    released,
    runs_and_is_proved,
)

pytestmark = pytest.mark.slow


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


def decisions(desk, day):
    """For each kind of decision on that day: its command, its undoing, and a test of its force."""
    ladder, _, grid = desk.edition.day(jan(day)).puzzles
    word, on = ladder.words[0], (jan(day), "--lang", "no")
    listed = desk.write(f"../words-{day}.txt", " ".join([*ladder.words, *grid.words]))
    return {
        "pin": (
            ("pin", *on, "--id", ladder.id),
            ("unpin", *on),
            lambda merged: merged.edition.day(jan(day)).puzzles[0].pinned,
        ),
        "veto": (
            ("veto", grid.id, "--no-apply"),
            ("unveto", grid.id),
            lambda m: grid.id in books(m).vetoes,
        ),
        "mark": (
            ("mark", word, "hidden", "--lang", "no"),
            ("unmark", word, "--lang", "no"),
            lambda merged: merged.edition.explain(word).tier == "hidden",
        ),
        "theme": (
            ("theme", jan(day), *on, "--words", listed, "--title", "Ours"),
            ("untheme", jan(day), *on),
            lambda merged: merged.edition.day(jan(day)).title == "Ours",
        ),
        "approval": (
            ("approve", *on, "--by", "Kari"),
            ("unapprove", *on),
            lambda merged: bool(merged.edition.day(jan(day)).approval),
        ),
    }


@pytest.mark.parametrize("kind", ["pin", "veto", "mark", "theme", "approval"])
@pytest.mark.parametrize("is_made_again", [False, True])
def test_a_merge_undoes_no_taking_back_and_no_second_thought(desk, remote, kind, is_made_again):
    (make, undo, holds), (theirs, _, theirs_holds) = (decisions(desk, d)[kind] for d in (9, 18))
    for command in [make, undo][: 1 + is_made_again]:
        desk(*command)
    push(desk)
    other = remote.clone()
    desk(*(make if is_made_again else undo))
    other(*theirs)
    push(desk)
    push(other)
    runs_and_is_proved(other)
    assert (holds(other), theirs_holds(other)) == (is_made_again, True)


def test_a_removed_row_that_is_typed_again_counts(desk, remote):
    word = desk.edition.day(jan(9)).puzzles[0].words[0]
    sheet = desk.write("curated/no/words.csv", typed := f"word,tier\n{word},hidden\n")
    commit(desk)
    desk.on("unmark", word)
    assert sheet.read_text("utf-8") == "word,tier\n"
    sheet.write_text(typed, "utf-8")
    assert desk.edition.explain(word).tier == "hidden"


@pytest.mark.parametrize("is_both_sides", [False, True])
def test_two_tiers_for_a_word_cost_no_night(desk, remote, is_both_sides):
    word, unrelated = (desk.edition.day(jan(day)).puzzles[0].words[0] for day in (9, 18))
    desk.on("mark", word, "familiar")
    push(desk)
    other = remote.clone()
    desk.on("mark", word, "hidden")
    other.on("mark", word if is_both_sides else unrelated, "accepted")
    push(desk)
    push(other)
    with publishing_at_most(22):
        said = other("publish", other.root / "output/site", code=int(is_both_sides))
    assert ("Delete one of the rows" in said.err) == is_both_sides
    assert len(published_days(other.root / "output/site")["no"]) == 22
    assert word not in {
        w for day in other.days()[3:] for x in day["ladders"] for w in x["solution"]
    }
    other.on("mark", word, "blocked")
    runs_and_is_proved(other)
