import shutil
from pathlib import Path

import pytest
from conftest import puzzles

from pipeline import Workspace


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


def test_a_refresh_knows_the_rows_that_it_shipped(desk, newer_release, tmp_path):
    puzzles("init", desk.root, "--refresh")
    (tmp_path / "release/curated/no/offensive.csv").write_text("word,tier\nbbb,hidden\n", "utf-8")
    assert Workspace(desk.root).refresh().kept == ()
    assert desk.edition.explain(newer_release).tier == "featured"


def test_init_ignores_output_beside_a_gitignore_and_writes_every_sheet(tmp_path):
    (tmp_path / ".gitignore").write_text("notes.txt")
    puzzles("init", tmp_path)
    assert (tmp_path / ".gitignore").read_text().split() == ["notes.txt", "/output/", "*.partial"]
    assert (tmp_path / "curated/nb/words.csv").read_text() == "word,tier,reason,forms,slur\n"
    for path in tmp_path.glob("curated/*/*.csv"):
        assert not path.read_text("utf-8-sig").startswith("#"), path


def test_line_ends_that_git_has_changed_are_no_news(tmp_path):
    puzzles("init", tmp_path)
    for path in tmp_path.rglob("*.*"):
        if path.suffix in (".csv", ".txt", ".yml"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert Workspace(tmp_path).refresh().files == ()


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_older_workflow_is_replaced_unless_it_was_edited(desk, is_edited):
    old = Path(__file__).parents[1] / "released/format-3/workspace/.github"
    workflow = shutil.copytree(old, desk.root / ".github") / "workflows/publish.yml"
    workflow.write_bytes(before := workflow.read_bytes() + b"# Ours\n" * is_edited)
    said = puzzles("init", desk.root, "--refresh").out
    new = (desk.root / ".github/puzzles/publish.yml").read_bytes()
    assert workflow.read_bytes() == (before if is_edited else new) and new != before
    assert ("The new one is .github/puzzles/publish.yml" in said) == is_edited
