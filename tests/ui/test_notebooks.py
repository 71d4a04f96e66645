from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted(path.name for path in (Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_new_workspaces_notebook_runs_and_draws(name, english, monkeypatch):
    monkeypatch.delenv("PUZZLES_WORKSPACE", raising=False)
    folder, before = english.root / "notebooks", english.files("curated")
    client = NotebookClient(
        nbformat.read(folder / name, 4), resources={"metadata": {"path": folder}}
    )
    shown = [
        out.get("data", {}) for cell in client.execute().cells for out in cell.get("outputs", ())
    ]
    assert sum("image/png" in data for data in shown) >= 2
    assert not any("shape: (0," in data.get("text/plain", "") for data in shown)
    assert english.files("curated") == before
    if "weeks" in name:
        tables = "".join(data.get("text/html", "") for data in shown)
        week = [english.day(f"2027-01-0{day}") for day in range(1, 8)]
        assert sum(p["id"] in tables for day in week for p in day["ladders"] + day["grids"]) == 56
        assert all("/".join(grid["rows"]) in tables for day in week for grid in day["grids"])
