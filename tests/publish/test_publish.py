"""`publish`, as a scheduled job meets it."""

import json
import os
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest
import yaml
from conftest import jan, make_toy, puzzles, tool
from slips import DAY, Remote, git, published_days, publishing_at_most, push


@pytest.fixture(autouse=True)
def short_runs():
    with publishing_at_most(21):
        yield


@pytest.fixture(scope="module")
def built(tmp_path_factory, fixed_today):
    desk = make_toy(tmp_path_factory.mktemp("job") / "toy")
    desk.edit(DAY, "publish_ahead_days: all\n", "")
    desk.run(days=21)
    return desk


@pytest.fixture
def desk(built, tmp_path):
    return built.copy(tmp_path / "desk")


def publish(desk, *flags, code=0):
    """The days that a job publishes from a fresh clone, and what it said."""
    shutil.rmtree(desk.root / "output", ignore_errors=True)
    said = desk("publish", site := desk.root / "output/site", *flags, code=code)
    puzzles("verify", site / "packs")
    return published_days(site), said


def test_only_the_packs(desk):
    result = desk("publish", desk.root / "www", "--packs-only", "--json").json()
    assert (result["days"], result["troubles"]) == ({"no": 15}, [])
    assert "15 days proved" in puzzles("verify", desk.root / "www").out
    assert not list(desk.root.glob("www/*.html"))


TROUBLES = {
    "a pin": (
        "curated/no/pins.csv",
        "date,level,start,end\n2027-03-01,1,bbb,ddd\n",
        "puzzles unpin",
    ),
    "a row": ("curated/no/pins.csv", "date,level,start,end\nsoon,1,bbb,ddd\n", "pins.csv, line 2"),
    "a mark": ("curated/no/words.csv", "word,tier\nbbb,kjent\n", "words.csv, line 2"),
    "a pair": ("curated/no/pairs.csv", "start,end\nbbb,dddd\n", "pairs.csv, line 2"),
    "a picture": ("curated/no/my-pictures.csv", "word,picture\nooo,1\n", "my-pictures.csv, line 2"),
    "an import": ("curated/no/imported.csv", "date,word\nsoon,maske\n", "imported.csv, line 2"),
    "an edition": ("configs/nn.yaml", "alphabet: [", "nn is left out"),
    "a look": ("configs/site/site.yaml", "colours:\n  accent: #123456\n", "put it in quotes"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_trouble_elsewhere_costs_no_day(desk, clock, trouble):
    name, text, remedy = TROUBLES[trouble]
    desk.write(name, text)
    clock("2027-01-03")
    days, said = publish(desk, code=1)
    assert (len(days["no"]), remedy in said.err) == (17, True)


def test_a_dry_slot_costs_only_the_days_from_there_on(desk, clock):
    before, _ = publish(desk)
    desk.edit(DAY, "planted_days: 10", "planted_days: 0")
    kept = [day.puzzles[2].words[0] for day in desk.edition.days(last=jan(9))]
    words = [word.word for word in desk.edition.words("^.{5,}$") if word.word not in kept]
    desk.edit(DAY, "planted_days: 0", "planted_days: 300")
    desk.write("curated/no/words.csv", "word,tier\n" + "".join(f"{w},accepted\n" for w in words))
    days, said = publish(desk, code=1)
    assert "Cannot fill grid-4x4 on 2027-01-10" in said.err
    assert list(days["no"]) == list(before["no"])[:9]


@pytest.mark.parametrize("broken", ["configs/no.yaml", "configs/day.yaml", "curated/no/words.csv"])
def test_an_edition_that_cannot_be_read_is_published_as_it_stands(desk, clock, broken):
    desk.on("clue", word := desk.edition.day(jan(9)).puzzles[0].solution[1], "Our own")
    desk.on("practice", "--count", 4)
    publish(desk)
    desk.on("mark", hidden := desk.edition.day(jan(9)).puzzles[2].words[0], "hidden")
    stored = desk.edition.pack_files()
    desk.write(broken, "[no header")
    for night, last in ((4, "2027-01-18"), (7, "2027-01-21")):
        clock(str(jan(night)))
        days, said = publish(desk, code=1)
        assert days["no"] == {day: stored[f"{day}.json"] for day in days["no"]}
        assert (max(days["no"]), broken in said.err) == (last, True)
    packs = desk.root / "output/site/packs/no"
    assert (packs / "practice.json").read_bytes() == stored["practice.json"]
    assert [json.loads(path.read_bytes()) for path in packs.glob("clues/*")] == [{word: "Our own"}]
    assert hidden.encode() not in days["no"]["2027-01-09"]


def test_a_damaged_calendar_leaves_the_published_days(desk):
    before, _ = publish(desk)
    desk.write("curated/no/calendar.jsonl", "{")
    assert publish(desk, code=1)[0] == before


def test_a_day_that_fails_its_proof_is_held_back(desk, monkeypatch):
    faulty = desk.day("2027-01-09")["grids"][0]["id"]
    with monkeypatch.context() as patch:
        patch.setattr(
            "pipeline.verify.grids._path_faults", lambda grid: ["a fault"] * (grid.id == faulty)
        )
        days, said = publish(desk, code=1)
    assert (max(days["no"]), "a fault" in said.err) == ("2027-01-08", True)


@pytest.mark.slow
def test_thirty_nights(desk, tmp_path, clock):
    remote, seen, site = Remote(desk, tmp_path), {}, {}
    for night in range(30):
        clock(str(today := jan(1) + timedelta(night)))
        if night in (5, 17):  # A colleague's clone, which will be a night old.
            colleague, late = remote.clone(), today + timedelta(2)
            colleague("veto", colleague.edition.day(late).puzzles[0].id)
            colleague.on(
                "mark",
                colleague.edition.day(late + timedelta(4)).puzzles[1].solution[1],
                "accepted",
            )
            colleague.run(days=21)
        if night in (9, 12):
            editor = remote.clone()
            editor.write(
                "curated/no/pins.csv",
                "date,level,start,end\n" + "2027-03-01,1,bbb,ddd\n" * (night == 9),
            )
            push(editor)
        if night not in (13, 22, 23):  # Those are missed.
            job = remote.clone()
            days, said = publish(job, code=int(9 <= night < 12))
            site = days["no"]
            push(job)
            assert (f"puzzles reissue {today + timedelta(1)}" in said.err) == (night in (6, 18))
        if night in (5, 17):
            push(colleague)
        begun = {day: pack for day, pack in site.items() if day <= str(today + timedelta(1))}
        assert str(today + timedelta(1)) in begun
        assert seen.items() <= begun.items()
        seen = begun
    assert max(site) == str(date(2027, 1, 30) + timedelta(14))


@pytest.fixture(scope="module")
def workflow(tmp_path_factory):
    puzzles("init", root := tmp_path_factory.mktemp("workflow"))
    return root / ".github/workflows/publish.yml"


def test_the_workflow_passes_actionlint(workflow):
    subprocess.run([tool("actionlint"), workflow], check=True)


@pytest.mark.parametrize("has_trouble", [False, True])
def test_the_workflows_steps_publish_and_commit(desk, tmp_path, workflow, has_trouble):
    desk.edit(DAY, "    - {level: 2, par: [4, 6], detour: true}\n", "")
    desk.edit(DAY, "[3, 3]", "[2, 5]")
    desk.edit(DAY, "[{size: 4x4}]", "[]")
    desk.write("configs/site/site.yaml", "nmae: Ours" if has_trouble else "name: Ours")
    job = (remote := Remote(desk, tmp_path)).clone()
    desk.write("notes.txt", "Pushed while the job runs.")
    push(desk)
    outputs, path = tmp_path / "outputs", f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {
        "GITHUB_OUTPUT": str(outputs),
        "PATH": path,
        "GIT_CONFIG_GLOBAL": os.devnull,
    }
    steps = {
        s.get("name"): s.get("run")
        for s in yaml.safe_load(workflow.read_bytes())["jobs"]["publish"]["steps"]
    }
    for name in ("Publish", "Commit the calendar"):  # .ci/try-wheel runs Install.
        subprocess.run(["bash", "-ec", steps[name]], cwd=job.root, env=environment, check=True)
    assert ("trouble" in outputs.read_text()) == has_trouble
    assert len(published_days(job.root / "output/site")["no"]) == 15
    assert len(remote.clone().edition.days()) == 365
    git(job.root, "diff", "--quiet", "origin/main")
