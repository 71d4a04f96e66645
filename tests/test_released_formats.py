"""What a released commit wrote, and offered, keeps working. See released/README.md."""

import json
import re
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from conftest import Desk, jan, puzzles, tool

FORMAT_1 = Path(__file__).parent / "released" / "format-1"
OLD_PACKS = FORMAT_1 / "exported" / "packs"
TODAY, LAST_RELEASED = "2027-01-05", "2027-01-07"
LANGUAGES = "en", "nb"


@pytest.fixture(autouse=True)
def their_today(monkeypatch):
    monkeypatch.setenv("PUZZLES_TODAY", TODAY)


def old_workspace(root, with_output):
    shutil.copytree(FORMAT_1 / "workspace", root)
    if with_output:
        shutil.copytree(FORMAT_1 / "exported", root / "output")
    return Desk(root, "en")


def old_hashes():
    lines = (FORMAT_1 / "packs.sha256").read_text("utf-8").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def old_days(lang):
    return [json.loads(path.read_bytes()) for path in sorted((OLD_PACKS / lang).glob("2*.json"))]


def released_names(lang):
    days = [day for day in old_days(lang) if day["date"] <= LAST_RELEASED]
    assert len(days) == 7
    lexicons = {ladder["lexicon"] for day in days for ladder in day["ladders"]}
    return [f"{lang}/{name}" for name in (*(f"{day['date']}.json" for day in days), *lexicons)]


def assert_released_bytes(root):
    names, hashes = [name for lang in LANGUAGES for name in released_names(lang)], old_hashes()
    found = {n: sha256((root / "output/packs" / n).read_bytes()).hexdigest() for n in names}
    assert found == {name: hashes[name] for name in names}


def test_the_fixtures_are_as_they_were_made():
    hashes = old_hashes()
    assert {name: sha256((OLD_PACKS / name).read_bytes()).hexdigest() for name in hashes} == hashes


def test_the_workspace_opens(tmp_path):
    desk = old_workspace(tmp_path / "old", with_output=False)
    before = desk.files()
    status = desk("status", "--json").json()
    assert {
        lang: (s["released_through"], s["scheduled_through"]) for lang, s in status.items()
    } == dict.fromkeys(LANGUAGES, (LAST_RELEASED, "2027-01-14"))
    assert desk.files() == before


@pytest.mark.parametrize("with_output", [True, False])
@pytest.mark.slow
def test_an_upgrade_moves_nothing(tmp_path, with_output):
    desk = old_workspace(tmp_path / "old", with_output)
    runs = desk.run("--json", days=11).json()  # One day more, so the calendar is written anew.
    assert_released_bytes(desk.root)
    for lang in LANGUAGES:
        assert (runs[lang]["added"], runs[lang]["changes"]) == (1, [])
        for old, new in zip(old_days(lang), Desk(desk.root, lang).days()[:14], strict=True):
            for kind in ("ladders", "grids"):
                kept = [
                    {key: now[key] for key in was}
                    for was, now in zip(old[kind], new[kind], strict=True)
                ]
                assert kept == old[kind]
    desk("verify")

    shutil.rmtree(desk.root / "output/packs")  # The calendar as this release wrote it is as good.
    desk("export")
    assert_released_bytes(desk.root)


def test_the_old_packs_are_proved_on_their_own_and_in_their_workspace(tmp_path):
    assert puzzles("verify", OLD_PACKS).out.count("on 14 days proved") == 2
    desk = old_workspace(tmp_path / "old", with_output=True)
    assert desk("verify").out.count("14 days proved, against the workspace's") == 2


@pytest.mark.parametrize(
    "old", ["format-1/puzzles.js", "format-2/exported/packs/client/puzzles.js"]
)
@pytest.mark.slow
def test_the_old_client_plays_a_new_year(real, tmp_path, old):
    client = shutil.copy(FORMAT_1.parent / old, tmp_path / "puzzles.mjs")
    script = Path(__file__).with_name("old_client_plays.mjs")
    played = json.loads(subprocess.check_output([tool("node"), script, client, real.packs]))
    assert len(real.days()) == 365
    assert played == [puzzle["id"] for puzzle in real.slots().values()]


FORMAT_2 = FORMAT_1.with_name("format-2")


def second_workspace(root, with_output):
    shutil.copytree(FORMAT_2 / "workspace", root)
    shutil.copytree(FORMAT_1 / "workspace/raw_wordlists", root / "raw_wordlists")
    if with_output:
        shutil.copytree(FORMAT_2 / "exported", root / "output")
    return Desk(root, "en")


def second_hashes():
    lines = (FORMAT_2 / "packs.sha256").read_text("utf-8").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def hashes_in(packs, names):
    return {name: sha256((packs / name).read_bytes()).hexdigest() for name in names}


def test_the_second_fixtures_are_as_they_were_made_and_are_proved():
    assert hashes_in(FORMAT_2 / "exported/packs", second_hashes()) == second_hashes()
    assert puzzles("verify", FORMAT_2 / "exported/packs").out.count("20 days proved") == 3


@pytest.mark.parametrize("with_output", [True, False])
@pytest.mark.slow
def test_an_upgrade_from_the_second_release_moves_no_byte(tmp_path, with_output):
    desk = second_workspace(tmp_path / "old", with_output)
    editions = [Desk(desk.root, code) for code in ("en", "en-x", "nb")]
    before = [each.ids() for each in editions]
    approved = [day.date for day in desk.edition.days() if day.approval]
    runs = desk.run("--json", days=21).json()
    assert [(run["added"], run["changes"], run["warnings"]) for run in runs.values()] == [
        (1, [], [])
    ] * 3
    assert all(ids.items() < each.ids().items() for ids, each in zip(before, editions, strict=True))
    packs = {
        n: its for n, its in second_hashes().items() if re.search("/2027|lexicons|practice", n)
    }
    assert hashes_in(desk.root / "output/packs", packs) == packs
    desk("verify")
    assert [day.date for day in desk.edition.days() if day.approval] == approved != []


@pytest.mark.slow
def test_a_theme_of_the_second_release_carries_over_with_its_puzzles(tmp_path):
    desk = second_workspace(tmp_path / "old", with_output=True)
    assert desk.edition.apply().changes == ()
    for day in desk.edition.days(jan(12), jan(13)):
        assert (day.theme, [p.kind for p in day.puzzles if p.themed]) == (
            "At sea",
            ["ladders", "grids"],
        )
    desk.on("untheme", jan(8), jan(20))
    assert {day.date: day.title for day in desk.edition.days() if day.title} == {jan(17): "Thaw"}
    assert [p.date for day in desk.edition.days(jan(8)) for p in day.puzzles if p.pinned] == [
        jan(15),
        jan(17),
        jan(20),
    ]
