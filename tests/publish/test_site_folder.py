"""What `site` writes, removes and leaves alone."""

import json
from unittest.mock import patch

import pytest

from pipeline.publish import commit
from pipeline.publish.commit import RECORD


@pytest.fixture
def folder(desk):
    return desk.root / "www"


def days_in(folder):
    return sorted(path.stem for path in folder.glob("packs/no/????-??-??.json"))


def test_the_site_holds_the_packs_and_they_can_be_proved(desk, folder):
    desk.on("practice", "--count", 2)
    desk.run()
    exported = desk.files("output/packs")
    (desk.packs / "notes.txt").write_text("private")
    assert "20 days of no" in desk("site", folder).out
    written = desk.files("www")
    assert {name.replace("output", "www"): data for name, data in exported.items()}.items() <= (
        written.items()
    )
    assert {
        "www/index.html",
        "www/packs/no/practice.json",
        "www/packs/client/puzzles.d.ts",
    } < written.keys()
    assert not [name for name, data in written.items() if data == b"private"]
    assert not [name for name, data in written.items() if bytes(desk.root) in data]
    desk("verify", folder / "packs")
    desk("site", folder)
    assert desk.files("www") == written


def test_withheld_days_go_and_other_files_stay(desk, folder):
    desk("site", folder)
    own = [folder / "CNAME", folder / "packs/no/notes.json", folder / "packs/no/1999-01-01.json"]
    for path in own:
        path.write_text("mine")
    desk.run("--through", "2027-01-05")
    result = desk("site", folder)
    assert days_in(folder) == ["1999-01-01", *(f"2027-01-0{day}" for day in range(1, 6))]
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert "Removed 15" in result.out


def test_a_day_that_something_else_left_in_the_folder_is_refused(desk, folder):
    desk.write("www/old/no/2027-01-20.json", (desk.packs / "2027-01-20.json").read_text("utf-8"))
    assert "anyone could read it" in desk("site", folder, code=2).err


@pytest.mark.parametrize("name", ["index.html", "packs/no/2027-01-20.json"])
def test_a_changed_file_is_neither_replaced_nor_removed(desk, folder, name):
    desk("site", folder)
    desk.run("--through", "2027-01-05")
    (folder / name).write_text("mine")
    before = desk.files("www")
    assert name in desk("site", folder, code=2).err
    assert desk.files("www") == before
    (folder / name).unlink()
    desk("site", folder)


def test_a_record_cannot_reach_outside_the_folder_and_may_be_damaged(desk, folder):
    desk("site", folder)
    record = json.loads((folder / RECORD).read_bytes())
    (desk.root / "index.html").write_bytes((folder / "index.html").read_bytes())
    for text in (json.dumps(record | {"../index.html": record["index.html"]}), "[1", "[1]"):
        (folder / RECORD).write_text(text)
        desk("site", folder)
        assert (desk.root / "index.html").exists()
        assert json.loads((folder / RECORD).read_bytes()) == record


def test_a_stopped_run_is_finished_by_the_next(desk, folder):
    def fail_late(path, *arguments, **options):
        if path.name == "index.html":
            raise OSError(28, "No space left on device")
        return write_whole(path, *arguments, **options)

    write_whole = commit.write_whole
    with patch.object(commit, "write_whole", fail_late):
        desk("site", folder, code=1)
    assert len(days_in(folder)) == 20
    desk.run("--through", "2027-01-05")
    desk("site", folder)
    assert len(days_in(folder)) == 5


def test_bad_folders_are_refused(desk):
    before = desk.files()
    for name in (".", "output", "output/packs", "output/packs/no/site", "configs/day.yaml"):
        assert "folder" in desk("site", desk.root / name, code=2).err
    assert desk.files() == before


def test_damaged_packs_never_reach_the_site(desk, folder):
    for path in (next(desk.packs.glob("lexicons/*")), desk.packs / "2027-01-01.json"):
        path.write_bytes(path.read_bytes() + b" ")
    desk("site", folder)
    desk("verify", folder / "packs")
