from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(path, real_root, monkeypatch):
    monkeypatch.setenv("PUZZLES_WORKSPACE", str(real_root))
    notebook = NotebookClient(nbformat.read(path, 4)).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 2
    assert not any(
        "shape: (0," in output.get("data", {}).get("text/plain", "") for output in outputs
    )
