import re
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest
from conftest import jan
from typer.main import get_command

import pipeline
from pipeline.schedule import planner
from pipeline.ui.cli.app import app

PAGE = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")


@pytest.mark.slow
def test_the_examples_run(english, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(english.copy(tmp_path / "desk").root)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {})
    assert "2027-01-04 ladder-3" in capsys.readouterr().out


def test_every_public_name_exists_and_is_documented():
    assert [name for name in pipeline.__all__ if f"`{name}" not in PAGE] == []
    assert all(getattr(pipeline, name) for name in pipeline.__all__)


def test_every_command_is_a_method(built_toy):
    methods = {name.rstrip("_") for name in dir(built_toy.edition) + dir(pipeline.Workspace)}
    assert {name for name, its in get_command(app).commands.items() if not its.hidden} <= methods


def test_results_are_frozen(built_toy):
    with pytest.raises(FrozenInstanceError):
        built_toy.edition.day(jan(4)).puzzles[0].par = 1


def test_edits_take_json_dry_run_and_reason_and_the_history_keeps_them(desk):
    ladder = desk.edition.day(jan(9)).puzzles[0]
    edits = [
        ("mark", ladder.solution[1], "accepted"),
        ("unmark", ladder.solution[1]),
        ("veto", ladder.id),
        ("unveto", ladder.id),
        ("pin", "2027-01-09", "--id", ladder.id),
        ("unpin", "2027-01-09"),
        ("swap", "2027-01-12", "2027-01-18"),
        ("approve", "2027-01-09", "--by", "Kim"),
        ("unapprove", "2027-01-09"),
    ]
    for edit in edits:
        before, later = desk.files(), [] if "approve" in edit[0] else ["--no-apply"]
        assert desk.on(*edit, "--dry-run", "--json").json()["dry_run"] is True
        assert desk.files() == before
        assert (
            desk.on(*edit, *later, "--reason", f"to {edit[0]}", "--json").json()["action"]
            == edit[0]
        )
    before = desk.files()
    foreseen = desk.run("--dry-run", "--json").json()["no"]["changes"]
    assert desk.files() == before
    assert desk.run("--json").json()["no"]["changes"] == foreseen != []
    desk.run(days=22)
    history = desk.edition.history()
    assert [event.reason for event in history if event.reason] == [
        f"to {edit[0]}" for edit in edits
    ]
    assert len(history[-2].changes) == len(foreseen)


@pytest.fixture
def plannings(monkeypatch):
    """A list that gets an item each time that a calendar is seated from scratch."""
    calls, fill = [], planner._fill
    monkeypatch.setattr(planner, "_fill", lambda *given: calls.append(fill(*given)))
    return calls


def test_a_previewed_edit_is_not_planned_again(desk, tmp_path, plannings):
    other, workspace = desk.copy(tmp_path / "other"), pipeline.Workspace(desk.root)
    id = desk.day("2027-01-09")["ladders"][0]["id"]
    workspace.edition().veto(id, apply=True, dry_run=True)
    edit = workspace.edition().veto(id, apply=True, reason="dull")
    assert len(plannings) == 1
    assert edit.changes[0].why == "vetoed: dull"
    assert other.edition.veto(id, apply=True, reason="dull") == edit
    assert other.files() == desk.files()


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda desk, coming: desk.on("mark", coming.solution[1], "accepted", "--no-apply"),
        lambda desk, coming: desk.write("curated/no/vetoes.csv", f"id\n{coming.id}\n"),
        lambda desk, coming: desk.edit("configs/day.yaml", "seed: ", "seed: 1"),
        lambda desk, coming: desk.on("redeal", "2027-01-10"),
    ],
)
def test_a_preview_is_not_trusted_after_a_change(desk, tmp_path, plannings, meanwhile):
    edition, id = desk.edition, desk.day("2027-01-09")["ladders"][0]["id"]
    meanwhile(desk, edition.veto(id, apply=True, dry_run=True).incoming[0])
    other = desk.copy(tmp_path / "other")
    plannings.clear()
    assert edition.veto(id, apply=True) == other.edition.veto(id, apply=True)
    assert len(plannings) == 2
