import shutil
from pathlib import Path

import pytest
from conftest import puzzles

from pipeline.api.refreshing import RETIRED, row_hash, rows_of
from pipeline.api.shipped import DEFAULTS


@pytest.fixture
def newer_release(desk, tmp_path, monkeypatch):
    """A release that ships the toy language, and hides a word of its last day."""
    (desk.root / "raw_wordlists/no").mkdir()
    (desk.root / "raw_wordlists/toy.txt").rename(desk.root / "raw_wordlists/no/toy.txt")
    for _ in ("sources", "frequencies"):
        desk.edit("configs/no.yaml", "file: toy.txt", "file: no/toy.txt")
    release = tmp_path / "release"
    shutil.copytree(desk.root / "raw_wordlists", release / "raw_wordlists")
    (release / "curated/no").mkdir(parents=True)
    word = desk.days()[-1]["grids"][0]["solution"]["words"][0]
    (release / "curated/no/offensive.csv").write_text(f"word,tier\n{word},hidden\n", "utf-8")
    (desk.curated / "offensive.csv").write_text("word,tier\n", "utf-8")
    monkeypatch.setattr("pipeline.api.shipped.DEFAULTS", release)
    return word


def test_refresh_says_what_it_would_replace_and_spares_the_editors_files(desk, newer_release):
    desk.on("mark", "melk", "hidden")
    desk.run()
    last, before = desk.days()[-1], desk.files("configs", "curated", "raw_wordlists")
    forecast = puzzles("init", desk.root, "--refresh", "--dry-run").out
    assert f"{last['date']} grid-4x4" in forecast
    assert "curated/no/offensive.csv" in forecast
    assert desk.files("configs", "curated", "raw_wordlists") == before

    assert f"{last['date']} grid-4x4" in puzzles("init", desk.root, "--refresh").out
    after = desk.files("configs", "curated", "raw_wordlists")
    changed = {name for name in after if after[name] != before.get(name) and "history" not in name}
    assert {name for name in changed if name.endswith(".csv")} == {"curated/no/offensive.csv"}
    (kept,) = (desk.root / "output/replaced").rglob("offensive.csv")
    assert kept.read_bytes() == before["curated/no/offensive.csv"]

    assert desk.days()[-1]["grids"][0]["solution"]["words"] != [newer_release]
    assert "up to date" in puzzles("init", desk.root, "--refresh").out


def test_a_row_added_by_hand_to_a_shipped_sheet_survives(desk, newer_release):
    word = desk.day("2027-01-15")["ladders"][0]["start"]
    desk.write("curated/no/offensive.csv", f"word,tier,reason\n{word},hidden,a complaint\n")
    desk.run()
    assert f"line 2: {word} is now in" in puzzles("init", desk.root, "--refresh").out
    assert desk.edition.explain(word).tier == "hidden"
    assert "a complaint" in (desk.curated / "words.csv").read_text("utf-8")


@pytest.mark.parametrize("release", ["format-1", "format-2"])
@pytest.mark.parametrize("name", ["familiarity.csv", "offensive.csv", "links.csv"])
@pytest.mark.parametrize("code", ["en", "nb"])
def test_no_row_that_a_release_shipped_passes_for_an_editors_own(release, name, code):
    """If this fails after an edit to a shipped sheet, run tools/retired_rows.py."""
    name = Path("curated", code, name)
    old = Path(__file__).parents[1] / "released" / release / "workspace" / name
    sheets = [
        path.read_bytes() if path.exists() else b"word,tier,start,end"
        for path in (old, DEFAULTS / name)
    ]
    then, now = ({row_hash(name, row) for row in rows_of(name, each)} for each in sheets)
    assert then - now <= set(RETIRED.read_text("ascii").split())
