import shutil

import pytest
from conftest import puzzles
from slips import DAY, git, planted


@pytest.mark.parametrize("edit", ["mark", "veto", "pin", "setting"])
def test_export_refuses_a_calendar_that_is_behind_an_edit(desk, edit):
    ladder = desk.day("2027-01-10")["ladders"][0]
    {
        "mark": lambda: desk.on("mark", ladder["solution"][1], "blocked", "--no-apply"),
        "veto": lambda: desk("veto", ladder["id"], "--no-apply"),
        "pin": lambda: desk.on(
            "pin",
            "2027-01-17",
            "--word",
            planted(desk, "2027-01-18"),
            "--size",
            "4x4",
            "--no-apply",
        ),
        "setting": lambda: desk.edit(DAY, "4x4", "5x5"),
    }[edit]()
    shutil.rmtree(desk.packs)
    assert "behind the latest edits" in desk("export", code=1).err
    assert not desk.packs.exists()
    desk.run()
    desk("export")
    desk("verify")


def test_a_users_own_files_among_the_packs_are_kept(desk):
    names = "notes.txt", "mine.json", "2030-01-01.json", "lexicons/mine.json", "schema/mine.json"
    for name in names:
        (desk.packs / name).write_text('{"mine": true}')
    desk.on("mark", "bbb", "accepted")
    desk.run("--through", "2027-01-05")
    desk.on("restart", "--yes")
    desk.run(days=2)
    assert [(desk.packs / name).read_text() for name in names] == ['{"mine": true}'] * len(names)


@pytest.mark.parametrize("has_attributes", [True, False])
def test_the_packs_survive_git_with_autocrlf(desk, tmp_path, has_attributes):
    packs = desk.packs.parent
    if not has_attributes:
        (packs / ".gitattributes").unlink()
    for command in (["init"], ["add", "."], ["commit", "-m", "Packs"]):
        git(packs, *command)
    git(tmp_path, "-c", "core.autocrlf=true", "clone", packs, "clone")
    said = puzzles("verify", tmp_path / "clone", code=int(not has_attributes)).out
    assert ("proved" if has_attributes else "its sha256 differs") in said
