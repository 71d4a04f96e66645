"""`publish`, as a scheduled job meets it."""

import json
import os
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from conftest import Desk, jan, make_toy, puzzles, tool
from slips import DAY, Remote, commit, git, published_days, publishing_at_most, push

WORKFLOW = Path(__file__).parents[2] / "pipeline/api/publish.yml"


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


def test_a_fresh_clone_plans_again_only_after_an_edit(desk):
    first, _ = publish(desk)
    again, said = publish(desk)
    assert (again, "no: schedule" in said.err) == (first, False)
    desk("veto", desk.edition.day(jan(9)).puzzles[0].id, "--no-apply")
    edited, said = publish(desk)
    assert (edited != first, "1 puzzle replaced" in said.out) == (True, True)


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
    "a theme": ("curated/no/themes.csv", "first,title\nsoon,Spring\n", "themes.csv, line 2"),
    "a veto": ("curated/no/vetoes.csv", "id\nf01\n", "vetoes.csv, line 2"),
    "the practice set": ("curated/no/practice.jsonl", "{", "practice.jsonl, line 1"),
    "an edition": ("configs/nn.yaml", "alphabet: [", "nn is left out"),
    "a look": ("configs/site/site.yaml", "colours:\n  accent: #123456\n", "put it in quotes"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_trouble_elsewhere_costs_no_day(desk, clock, trouble):
    name, text, remedy = TROUBLES[trouble]
    if name.endswith(".jsonl"):  # Only an edition that has been live is published as it stands.
        publish(desk)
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
@pytest.mark.slow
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


def test_a_lost_or_damaged_calendar_leaves_the_published_days(desk):
    before, _ = publish(desk)
    (desk.curated / "calendar.jsonl").unlink()
    assert publish(desk, code=1)[0] == before
    desk.write("curated/no/calendar.jsonl", "{")
    assert publish(desk, code=1)[0] == before


def test_attributes_in_another_encoding_cost_no_day(desk):
    (desk.root / "curated/.gitattributes").write_bytes("# Våre\n".encode("cp1252"))
    assert len(publish(desk)[0]["no"]) == 15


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


def step(job, name, code=0, **variables):
    """Run a step of the workflow as GitHub would. Returns what it printed."""
    steps = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["publish"]["steps"]
    (script,) = (each["run"] for each in steps if each.get("name") == name)
    environment = os.environ | {
        "GITHUB_OUTPUT": str(job.root / "output/step"),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }
    done = subprocess.run(
        ["bash", "-ec", script], cwd=job.root, env=environment | variables, capture_output=True
    )
    assert done.returncode == code, done
    return done.stdout.decode()


def night_of(remote, code=0, is_deployed=True):
    """One nightly job. Returns the folder that it uploads."""
    publish(job := remote.clone(), code=code)
    step(job, "Commit the calendar")
    if not is_deployed:
        night = (job.root / "output/step").read_text().split("night=")[1].strip()
        step(job, "Take back the record of a failed deploy", NIGHT=night)
    return job.root / "output/site"


def open_pull_request(editor):
    commit(editor)
    git(editor.root, "push", "origin", "HEAD:refs/heads/request")


def merge_pull_request(remote):
    """As a host does, with neither the attributes nor the driver."""
    (host := remote.clone()).write(".git/info/attributes", "* !merge\n")
    git(host.root, "merge", "--no-edit", "origin/request")
    git(host.root, "push")


@pytest.mark.slow
def test_thirty_nights_of_ordinary_acts(desk, tmp_path, clock):
    hidden = [desk.edition.day(jan(day)).puzzles[2].words[0] for day in (18, 19, 20)]
    marks = ["word,tier", *(f"{word},hidden" for word in hidden)]
    desk.write("curated/no/offensive.csv", "\n".join(["# format 1", *marks]))
    desk.on("clue", desk.edition.day(jan(9)).puzzles[0].solution[1], "Our own")
    remote, seen, site, gone = Remote(desk, tmp_path), {}, {}, list(hidden)
    for night in range(30):
        clock(str(today := jan(1) + timedelta(night)))
        editor = remote.clone()
        soon = editor.edition.day(today + timedelta(5)).puzzles
        if night == 1:
            editor.write("curated/no/offensive.csv", "\n".join(["# format 1", *sorted(marks)]))
        if night in (8, 28):
            editor.write("curated/no/pairs.csv", "start,end\n" + "bbb,dddd\n" * (night == 8))
        if night in (2, 3):  # At the desk. The second does not reach the site in time.
            with editor.edition.transaction() as edition:
                edition.veto(soon[0].id, apply=True)
            gone += [soon[0].id] * (night == 2)
        if night == 7:
            (branch := remote.clone()).on("mark", soon[2].words[0], "hidden")
            open_pull_request(branch)
            gone.append(soon[2].words[0])
        if night == 15:  # Typed in good time, while the typo stands.
            gone.append(word := soon[2].words[0])
            sheet = editor.curated / "words.csv"
            editor.write(sheet, f"{sheet.read_text('utf-8')}{word},hidden\n")
        push(editor)
        if night == 9:
            merge_pull_request(remote)
        folder = night_of(remote, int(8 <= night < 28), is_deployed := not 3 <= night < 8)
        if is_deployed:
            site = published_days(folder)["no"]
            assert max(site) == str(today + timedelta(14))
            assert b"Our own" in next(folder.glob("packs/no/clues/*")).read_bytes()
        begun = {day: pack for day, pack in site.items() if day <= str(today + timedelta(1))}
        assert str(today + timedelta(1)) in begun
        assert seen.items() <= begun.items()
        seen = begun
    assert [each for each in gone if any(each.encode() in pack for pack in site.values())] == []


@pytest.mark.parametrize("edit", ["veto", "mark", "pin", "approve", "practice", "run"])
@pytest.mark.slow
def test_a_pull_request_merges_after_a_night_with_attributes_off(desk, tmp_path, clock, edit):
    night_of(remote := Remote(desk, tmp_path))
    editor, puzzle = remote.clone(), desk.edition.day(jan(9)).puzzles[0]
    arguments = {
        "veto": [puzzle.id],
        "mark": [puzzle.words[0], "hidden"],
        "pin": [jan(9), "--id", puzzle.id],
        "approve": [jan(9), "--by", "Kari"],
        "practice": ["--count", 3],
        "run": ["--days", 20],  # As in most of a month, the nights have scheduled further.
    }
    clock("2027-01-02")
    editor.on(edit, *arguments[edit])
    open_pull_request(editor)
    clock("2027-01-03")
    night_of(remote)
    merge_pull_request(remote)
    assert len(published_days(night_of(remote))["no"]) == 17


@pytest.mark.slow
def test_a_day_that_players_met_stands_after_failed_deploys(desk, tmp_path, clock):
    met = published_days(night_of(remote := Remote(desk, tmp_path)))["no"]
    (editor := remote.clone())("veto", desk.edition.day(jan(5)).puzzles[0].id)
    push(editor)
    for day in (2, 3, 5):
        clock(str(jan(day)))
        night_of(remote, is_deployed=False)
    clock("2027-01-06")
    assert published_days(night_of(remote))["no"]["2027-01-05"] == met["2027-01-05"]


def test_every_run_leaves_a_commit_and_a_refused_push_says_why(desk, tmp_path):
    remote, main = Remote(desk, tmp_path), tmp_path / "origin.git/refs/heads/main"
    assert len({night_of(remote) and main.read_text() for _ in range(2)}) == 2
    (hook := tmp_path / "origin.git/hooks/pre-receive").write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    publish(job := remote.clone())
    assert "If the branch is protected" in step(job, "Commit the calendar", code=1)


def test_the_workflow_passes_actionlint_and_can_be_run_again():
    steps = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["publish"]["steps"]
    actions = {each["uses"].split("/")[1]: each["with"] for each in steps if "uses" in each}
    assert list(actions)[:2] == ["checkout@v6", "setup-python@v6"]
    name = actions["upload-pages-artifact@v5"]["name"]
    assert name == actions["deploy-pages@v5"]["artifact_name"] and "run_attempt" in name
    subprocess.run([tool("actionlint"), WORKFLOW], check=True)


@pytest.mark.parametrize("has_trouble", [False, True])
@pytest.mark.slow
def test_the_workflows_steps_publish_and_commit(desk, tmp_path, has_trouble):
    desk.edit(DAY, "    - {level: 2, par: [4, 6], detour: true}\n", "")
    desk.edit(DAY, "[3, 3]", "[2, 5]")
    desk.edit(DAY, "[{size: 4x4}]", "[]")
    desk.write("configs/site/site.yaml", "nmae: Ours" if has_trouble else "name: Ours")
    job = (remote := Remote(desk, tmp_path)).clone()
    desk.write("notes.txt", "Pushed while the job runs.")
    push(desk)
    for name in ("Publish", "Commit the calendar"):  # .ci/try-wheel runs Install.
        step(job, name)
    assert ("trouble" in (job.root / "output/step").read_text()) == has_trouble
    assert len(published_days(job.root / "output/site")["no"]) == 15
    assert len(remote.clone().edition.days()) == 365
    git(job.root, "diff", "--quiet", "origin/main")


@pytest.mark.slow
def test_the_jobs_wheel_reads_the_sheets_as_the_editors_install_does(tmp_path):
    puzzles("init", tmp_path)
    (desk := Desk(tmp_path, "en")).write("configs/en-x.yaml", "extends: en\nmax_length: 12\n")
    ZipFile(next(tmp_path.glob(".github/puzzles/*.whl"))).extractall(wheel := tmp_path / "wheel")
    prelude = f"import sys; sys.path.insert(0, {str(wheel)!r})"
    job = desk.spawn("explain", "otter", "--lang", "en-x", prelude=prelude)
    said, errors = job.communicate()
    assert (job.returncode, ".csv" in errors) == (0, False), errors
    assert said == desk("explain", "otter", "--lang", "en-x").out
