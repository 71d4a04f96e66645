"""A rerun keeps what tables it can. That must show neither in them nor in what it writes."""

import shutil
from datetime import date
from unittest.mock import patch

import pytest
from conftest import jan, make_toy

from pipeline.kinds.grids.maker import GridMaker

DAYS = 200
DAY = "2027-03-09"
POOL = 'SELECT start, "end", difficulty FROM no.ladders WHERE draw IS NOT NULL ORDER BY ALL'


@pytest.fixture(scope="module")
def long_toy(tmp_path_factory, fixed_today):
    desk = make_toy(tmp_path_factory.mktemp("long") / "toy")
    desk.edit("configs/day.yaml", "    - {level: 2, par: [4, 6], detour: true}\n", "")
    desk.edit("configs/day.yaml", "[3, 3]", "[3, 4]")
    desk.run(days=DAYS)
    return desk


EDITS = {
    "a veto": lambda desk: desk.edition.veto(desk.day(DAY)["grids"][0]["id"]),
    "a mark": lambda desk: desk.edition.mark(desk.day(DAY)["ladders"][0]["solution"][1], "hidden"),
    "a setting": lambda desk: desk.edit("configs/day.yaml", "endpoint_days: 3", "endpoint_days: 4"),
    "another size": lambda desk: desk.edit("configs/day.yaml", "4x4", "5x5"),
}


def assert_reruns_as_from_nothing(desk, tmp_path):
    bare, before = desk.copy(tmp_path / "bare"), desk.ids()
    shutil.rmtree(bare.root / "output")
    for each in (desk, bare):
        each.on("run", "--days", DAYS)
    assert desk.ids() != before
    assert desk.files("curated", desk.packs) == bare.files("curated", bare.packs)


@pytest.mark.parametrize("edit", EDITS)
def test_a_rerun_writes_what_a_run_from_nothing_would(long_toy, tmp_path, edit):
    EDITS[edit](desk := long_toy.copy(tmp_path / "desk"))
    assert_reruns_as_from_nothing(desk, tmp_path)


@pytest.mark.slow
def test_and_so_it_does_on_real_words(english, tmp_path):
    desk = english.copy(tmp_path / "desk")
    ladder, *_, grid = desk.edition.day(date.fromisoformat(DAY)).puzzles
    desk.edition.veto(grid.id)
    desk.edition.veto(ladder.id)
    assert_reruns_as_from_nothing(desk, tmp_path)


def test_the_ladder_pool_is_the_same_whatever_the_calendar(desk, toy):
    toy.run("--start", "2029-05-01", days=2)
    assert toy.rows(POOL) == desk.rows(POOL) != []


def test_a_mark_redoes_only_the_ladders_of_its_own_length(desk):
    desk.edition.mark(desk.edition.day(jan(9)).puzzles[2].words[0], "accepted")
    made = desk.edition.run(days=20).stages
    assert "ladders" not in {*made.get("score", ()), *made.get("solve", ())}
    desk.write("curated/no/words.csv", "word,tier\nbbb,accepted\n")
    assert "ladders" in desk.edition.run(days=20).stages["score"]


def test_every_scheduled_pinned_and_imported_puzzle_has_one_row(desk, clock):
    desk.on("mark", desk.edition.day(jan(2)).puzzles[0].solution[1], "blocked")
    word = desk.edition.day(jan(9)).puzzles[2].words[0]
    (pinned,) = desk.edition.pin(date(2028, 1, 1), word=word, size="4x4").puzzles
    desk.on("import", desk.write("old.csv", "date,start,end\n2020-01-01,bbb,ddd\n"))
    shutil.rmtree(desk.root / "output")
    clock("2027-03-01")
    desk.run(days=5)
    rows = "(SELECT id FROM ladders UNION ALL SELECT id FROM grids)"
    assert desk.rows(
        f"SELECT count(*), count(DISTINCT id) FROM calendar JOIN {rows} USING (id)"
    ) == [(192, 192)]
    assert desk.rows(f"SELECT count(*) FROM grids WHERE id = '{pinned.id}'") == [(1,)]
    assert desk.rows("SELECT count(*) FROM ladders WHERE start = 'bbb'") == [(1,)]


def test_status_counts_the_same_in_a_fresh_clone(desk):
    built = desk.edition.status()
    unused = "FROM ladders WHERE 'ladder-1' IN slots AND id NOT IN (SELECT id FROM calendar)"
    assert built.supply["ladder-1"] == len(desk.rows(unused))
    assert built.supply["grid-4x4"] == len(desk.rows("FROM words WHERE length > 4")) - 20
    shutil.rmtree(desk.root / "output")
    assert desk.edition.status() == built


def test_a_released_grid_with_outdated_words_is_not_solved_at_every_edit(desk):
    released = (day.puzzles[2] for day in desk.edition.days() if day.released)
    word = next(w for grid in released for w in grid.details["traceable"] if w not in grid.words)
    desk.on("mark", word, "blocked", "--non-word")
    ladder = desk.edition.day(jan(15)).puzzles[0]
    with patch.object(GridMaker, "recheck", side_effect=AssertionError):
        assert desk.edition.veto(ladder.id, apply=True).changes
