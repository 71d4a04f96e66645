import shutil

import pytest
from conftest import puzzles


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
    (desk.curated / "offensive.csv").write_text("word,tier\nmaske,hidden\n", "utf-8")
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
    assert changed == {"curated/no/offensive.csv"}
    (kept,) = (desk.root / "output/replaced").rglob("offensive.csv")
    assert kept.read_bytes() == before["curated/no/offensive.csv"]

    desk.run()
    assert desk.days()[-1]["grids"][0]["solution"]["words"] != [newer_release]
    assert "up to date" in puzzles("init", desk.root, "--refresh").out
