"""What a released commit wrote, and offered, keeps working. See released/README.md."""

import json
import re
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from conftest import Desk, books, config, jan, moved, puzzles, tool
from slips import advice, publishing_at_most

from pipeline import Workspace
from pipeline.words.marks import read_marks

PROJECT = Path(__file__).parents[1]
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


FORMAT_3 = FORMAT_1.with_name("format-3")
THIRD_EDITIONS = "en", "en-x", "nb", "xx"


def third_workspace(root, with_output=False):
    shutil.copytree(FORMAT_3 / "workspace", root)
    shutil.copytree(
        FORMAT_1 / "workspace/raw_wordlists", root / "raw_wordlists", dirs_exist_ok=True
    )
    if with_output:
        shutil.copytree(FORMAT_3 / "exported", root / "output")
    return Desk(root, "en")


def third_hashes(pattern=""):
    lines = (FORMAT_3 / "packs.sha256").read_text("utf-8").splitlines()
    return {name: digest for digest, name in map(str.split, lines) if re.search(pattern, name)}


def test_the_third_fixtures_are_as_they_were_made_and_are_proved():
    assert hashes_in(FORMAT_3 / "exported/packs", third_hashes()) == third_hashes()
    assert puzzles("verify", FORMAT_3 / "exported/packs").out.count("19 days proved") == 4


@pytest.mark.parametrize("with_output", [True, False])
@pytest.mark.slow
def test_an_upgrade_from_the_third_release_moves_no_byte(tmp_path, with_output):
    desk = third_workspace(tmp_path / "old", with_output)
    editions = [Desk(desk.root, code) for code in THIRD_EDITIONS]
    before = [each.ids() for each in editions]
    runs = desk.run("--json", days=43).json()
    assert [(run["added"], run["changes"], run["warnings"]) for run in runs.values()] == [
        (1, [], [])
    ] * 4
    assert all(ids.items() < each.ids().items() for ids, each in zip(before, editions, strict=True))
    packs = third_hashes("/2027|lexicons|practice")
    assert hashes_in(desk.root / "output/packs", packs) == packs
    desk("verify")
    assert [day.date for day in desk.edition.days() if day.approval] == list(map(jan, range(8, 14)))
    assert [day.theme for day in desk.edition.days(jan(18), jan(19))] == ["At sea"] * 2
    desk("site", desk.root / "www")
    assert hashes_in(desk.root / "www/packs", packs) == packs


@pytest.mark.slow
def test_removal_notes_are_honoured_once(tmp_path):
    desk = third_workspace(tmp_path / "old")
    flower = "2027-01-27,,,,,4x4,flower,,,,,\n"

    def in_force():
        return "feed" in read_marks(config(desk)), (jan(27), "grid-4x4") in books(desk).pins

    assert desk.edition.explain("feed").tier != "hidden"
    assert desk.edition.apply().changes == ()
    assert in_force() == (False, False)
    assert [
        path for path in desk.curated.glob("*.csv") if b"was removed" in path.read_bytes()
    ] == []
    assert (len(books(desk).pins), len(books(desk).vetoes)) == (2, 2)
    for name, row in (("words.csv", "feed,hidden,,,\n"), ("pins.csv", flower)):
        desk.write(desk.curated / name, (desk.curated / name).read_text("utf-8") + row)
    desk.edition.apply()
    assert in_force() == (True, True)
    assert ("flower",) in [puzzle.words for puzzle in desk.edition.day(jan(27)).puzzles]


def own_language(root):
    """The third release's workspace with only its made-up language, which is quick to run."""
    desk = third_workspace(root)
    for code in THIRD_EDITIONS[:-1]:
        (root / f"configs/{code}.yaml").unlink()
    return Desk(desk.root, "xx")


def test_status_leads_with_the_redeal_that_renews_the_unexported_days(tmp_path):
    desk = own_language(tmp_path / "old")
    files, before = desk.files(), desk.ids()
    assert desk.edition.status().warnings[0].code == "guessable"
    said = desk("status").out
    assert desk.files() == files
    desk(*advice(said, "puzzles"))
    changed = {day for day, _ in moved(before, desk.ids())}
    assert min(changed) >= jan(20) and len(changed) > 24
    assert "puzzles redeal" not in desk("status").out


def test_an_own_language_that_was_published_stays_live(tmp_path, clock):
    desk = own_language(tmp_path / "old")
    clock("2027-01-09")
    with publishing_at_most(40):
        assert desk("publish", desk.root / "www", "--json").json()["days"] == {"xx": 23}
    packs = third_hashes("xx/2027")
    assert hashes_in(desk.root / "www/packs", packs) == packs


def test_a_refresh_replaces_the_unedited_workflow_and_attributes(tmp_path):
    desk = own_language(tmp_path / "old")
    puzzles("init", desk.root, "--refresh")
    workflow = (desk.root / ".github/workflows/publish.yml").read_bytes()
    assert workflow == (PROJECT / "pipeline/api/publish.yml").read_bytes()
    name = "curated/.gitattributes"
    assert (desk.root / name).read_text().split("\n")[1:] == (
        (PROJECT / name).read_text().split("\n")[1:]
    )
    assert Workspace(desk.root).refresh().files == ()


@pytest.mark.parametrize("make", [old_workspace, second_workspace, third_workspace])
@pytest.mark.slow
def test_a_refresh_takes_no_shipped_row_for_the_editors(tmp_path, make):
    """If this fails, add the `row_hash` of the rows that it names to shipped-before.txt."""
    desk = make(tmp_path / "old", with_output=False)
    sheet = desk.curated / "offensive.csv"
    desk.write(sheet, sheet.read_text("utf-8") + "otter,hidden\n")
    before = desk.files("output/packs"), desk.ids()
    assert [line.split(": ")[1][:12] for line in Workspace(desk.root).refresh().kept] == [
        "otter is now"
    ]
    assert (desk.files("output/packs"), desk.ids()) == before
