"""A rerun keeps what tables it can, and samples few batches. Neither may show in what it writes."""

import shutil
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from conftest import make_toy

from pipeline.kinds.ladders import maker
from pipeline.stages.span import Span, more_batches

DAYS = 200
DAY = "2027-03-09"


@pytest.fixture(scope="module", autouse=True)
def pool_in_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(maker, "LARGE_POOL", 1000)
        yield


@pytest.fixture(scope="module")
def long_toy(tmp_path_factory, fixed_today, pool_in_parts):
    desk = make_toy(tmp_path_factory.mktemp("long") / "toy")
    desk.edit("configs/day.yaml", "    - {level: 2, par: [4, 6], detour: true}\n", "")
    desk.edit("configs/day.yaml", "[3, 3]", "[3, 4]")
    desk.run(days=DAYS)
    return desk


def batches(desk):
    return desk.rows("SELECT count(DISTINCT batch), count(DISTINCT part) FROM grids, ladders")[0]


EDITS = {
    "a veto": lambda desk: desk("veto", desk.day(DAY)["grids"][0]["id"]),
    "a mark": lambda desk: desk.on("mark", desk.day(DAY)["ladders"][0]["solution"][1], "hidden"),
    "a setting": lambda desk: desk.edit("configs/day.yaml", "endpoint_days: 3", "endpoint_days: 4"),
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
    assert batches(desk) == ((4, 4) if edit == "a mark" else batches(long_toy))
    assert batches(long_toy) == (7, 7)


def test_and_so_it_does_on_real_words(english, tmp_path):
    desk = english.copy(tmp_path / "desk")
    ladder, *_, grid = desk.edition.day(date.fromisoformat(DAY)).puzzles
    desk.edition.veto(grid.id)
    desk.edition.veto(ladder.id)
    assert_reruns_as_from_nothing(desk, tmp_path)


def test_a_slot_that_runs_dry_on_the_few_batches_gets_more(long_toy, tmp_path):
    desk = long_toy.copy(tmp_path / "desk")
    desk.edit("configs/day.yaml", "[{size: 4x4}]", "[{size: 5x5}]")
    desk.edit("configs/day.yaml", "grids:\n", "grids:\n  designs_per_day: 1\n")
    desk.run(days=DAYS)
    sizes = [day["grids"][0]["size"] for day in desk.days()]
    assert sizes == ["4x4"] * 3 + ["5x5"] * (DAYS - 3)


@pytest.mark.parametrize(
    ("has_more_parts", "grows", "counts"),
    [(True, False, [4, 10, 24, 96]), (False, True, [4, 10, 20]), (False, False, [4, 10])],
)
def test_the_batches_widen_in_steps_and_then_stop(has_more_parts, grows, counts):
    first = date.fromordinal(32 * 23_000)
    books, tried = SimpleNamespace(today=first), [4]
    while tried[-1] and len(tried) < 9:
        span = Span(first, first + timedelta(319), range(23_010 - tried[-1], 23_010))
        tried.append(more_batches(books, span, has_more_parts, grows))
    assert tried == [*counts, None]
