"""Each game has its own puzzles, and no year replays the last."""

import shutil
from collections import Counter
from datetime import timedelta

import pytest
from conftest import jan, make_toy, moved, puzzles
from slips import DAY, Remote, push, runs_and_is_proved


@pytest.fixture
def unknown_secret(monkeypatch):
    monkeypatch.delenv("PUZZLES_SECRET")


def share_in_common(ours, theirs):
    return 1 - len(moved(ours, theirs)) / len(ours)


def subjects(desk):
    """What each place holds, as an outsider would want to know it: a grid by its word alone."""
    days = (day for day in desk.edition.days() if not day.title)
    return {(p.date, p.slot): frozenset(p.words) for day in days for p in day.puzzles}


@pytest.mark.slow
def test_two_secrets_share_hardly_a_place_and_no_ladder_bars_a_word(real, tmp_path):
    other = real.copy(tmp_path / "other")
    for name in ("output/packs", "output/releases", f"curated/{real.lang}/lexicons"):
        shutil.rmtree(other.root / name)
    for path in other.curated.glob("*.jsonl"):
        path.unlink()
    other.write("curated/secret", "another\n")
    other.on("run")
    ours, theirs = subjects(real), subjects(other)
    assert share_in_common(ours, theirs) < 0.02
    linked = [(p.date, p.slot) for d in real.edition.days() for p in d.puzzles if p.link]
    for places in (linked, [place for place in ours if place[1].startswith("grid")]):
        assert share_in_common({p: ours[p] for p in places if p in ours}, theirs) < 0.02
    assert not any(ladder.get("barred") for day in real.days() for ladder in day["ladders"])


def test_a_secret_shapes_the_deal_and_not_the_pool(toy, built_toy, monkeypatch):
    monkeypatch.setenv("PUZZLES_SECRET", "another")
    toy.run()
    assert share_in_common(subjects(toy), subjects(built_toy)) < 0.1  # The toy has few words.
    pool = "SELECT id, par, difficulty, slots FROM no.ladders ORDER BY id"
    assert toy.rows(pool) == built_toy.rows(pool)


def test_each_workspace_draws_one_secret_and_a_copy_gives_the_same_bytes(
    toy, tmp_path, unknown_secret
):
    toy.run("--dry-run", days=5)
    assert not (toy.root / "curated/secret").exists()
    toy.run(days=5)
    secret = (toy.root / "curated/secret").read_text()
    shutil.rmtree((copy := toy.copy(tmp_path / "copy")).root / "output")
    for each in (toy, copy):
        each.run(days=12)
    assert toy.files() == copy.files()
    for name in "ab":
        puzzles("init", tmp_path / name)
    drawn = [(root / "curated/secret").read_text() for root in (tmp_path / "a", tmp_path / "b")]
    assert len({secret, *drawn}) == 3 and (toy.root / "curated/secret").read_text() == secret
    assert not any(secret.strip().encode() in data for data in toy.files("output/packs").values())


def test_a_dry_run_without_a_secret_shows_the_result(desk, unknown_secret):
    (desk.root / "curated/secret").unlink()
    foreseen = desk.edition.redeal(jan(10), dry_run=True).changes
    assert desk.edition.redeal(jan(10)).changes == foreseen != ()


def test_two_clones_that_each_drew_a_secret_come_to_agree(desk, tmp_path, unknown_secret):
    (desk.root / "curated/secret").unlink()
    other = Remote(desk, tmp_path).clone()
    for each in (desk, other):
        each.run(days=21)
    for each in (desk, other, desk):
        push(each)
    for each in (desk, other):
        runs_and_is_proved(each, days=24)
    assert desk.ids() == other.ids()


@pytest.mark.parametrize("where", [[], ["--from", "2027-01-06"]])
def test_a_restart_deals_anew(desk, where):
    before = {place: its for place, its in subjects(desk).items() if place[0] >= jan(6)}
    desk.on("restart", "--yes", *where)
    desk.run()
    assert share_in_common(before, subjects(desk)) < 0.1


def planted(desk):
    days = (day for day in desk.edition.days() if not day.title)
    return [p.words[0] for day in days for p in day.puzzles if p.kind == "grids"]


def test_a_word_returns_only_when_all_have_been_planted_however_the_calendar_grows(tmp_path):
    whole, grown = (make_toy(tmp_path / name) for name in ("whole", "grown"))
    for each in (whole, grown):
        each.edit(DAY, "    - {level: 2, par: [4, 6], detour: true}\n", "")
        each.edit(DAY, "[3, 3]", "[2, 5]")
    whole.run(days=110)
    for days in (1, 2, 3, 10, 31, 32, 70, 110):
        grown.run(days=days)
    words = planted(grown)
    assert words == planted(whole)
    assert len(set(words[: len(set(words))])) == len(set(words)) < len(words)


@pytest.mark.slow
def test_a_calendar_grown_through_a_second_year_plants_no_word_twice(real, tmp_path, clock):
    desk = real.copy(tmp_path / "grown")
    for ahead in (1, 2, *range(30, 366, 67)):
        clock(str(jan(1) + timedelta(ahead)))
        desk.on("run")
    assert len(desk.edition.days()) == 730
    assert [word for word, times in Counter(planted(desk)).items() if times > 1] == []
