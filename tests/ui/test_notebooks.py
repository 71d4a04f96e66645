from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from pipeline.ui import charts, notebook

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(path.name for path in FOLDER.glob("*.ipynb"))


@pytest.mark.parametrize("name", NOTEBOOKS)
@pytest.mark.slow
def test_a_new_workspaces_notebook_runs_and_draws(name, english, monkeypatch):
    monkeypatch.delenv("PUZZLES_WORKSPACE", raising=False)
    folder, before = english.root / "notebooks", english.files("curated", "configs")
    client = NotebookClient(
        nbformat.read(folder / name, 4), resources={"metadata": {"path": folder}}
    )
    shown = [
        out.get("data", {}) for cell in client.execute().cells for out in cell.get("outputs", ())
    ]
    assert sum("image/png" in data for data in shown) >= 2
    assert not any("shape: (0," in data.get("text/plain", "") for data in shown)
    assert english.files("curated", "configs") == before
    if "weeks" in name:
        tables = "".join(data.get("text/html", "") for data in shown)
        week = [english.day(f"2027-01-0{day}") for day in range(1, 8)]
        assert sum(p["id"] in tables for day in week for p in day["ladders"] + day["grids"]) == 56
        assert all("/".join(grid["rows"]) in tables for day in week for grid in day["grids"])
    if "calibration" in name:
        assert any("SIMULATED" in data.get("text/html", "") for data in shown)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_stores_no_output(name):
    assert not any(cell.get("outputs") for cell in nbformat.read(FOLDER / name, 4).cells)


@pytest.mark.parametrize("is_known", [True, False])
def test_a_named_file_of_few_plays_can_be_drawn(is_known, built_toy, tmp_path):
    edition = built_toy.edition
    played = edition.days()[0].puzzles[0].id if is_known else "f00000000000"
    rows = f"{played},a,yes,9,30\n{played},b,no,2,50\n"
    (file := tmp_path / "plays.csv").write_text(f"id,player,solved,moves,seconds\n{rows}")
    puzzles = notebook.calibration(edition, str(file)).ladders.puzzles
    assert notebook.solve_rates(puzzles) == [("ladder-1", 50)] * is_known
    scores = {puzzle.id: (puzzle.difficulty, puzzle.as_played) for puzzle in puzzles}
    assert charts.agreement(list(scores.values()), ("x", "y"), "").svg()
    assert charts.shifts(scores, ("scored", "played"), "").svg()
    assert charts.bars(notebook.solve_rates(puzzles)).svg()
