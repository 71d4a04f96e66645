"""Real processes, really killed."""

import json
import os
import shutil
import signal
import time
from functools import partial

import pytest
from forked import fork, kill_at_swap
from slips import runs_and_is_proved

from pipeline.api.call import locked
from pipeline.config.folders import Folders

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")


def limit_files_to(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def run_apart(desk, prepare):
    """The exit code and standard error of a run in a process of its own."""
    process, errors = fork(desk, "run", "--days", 24, prepare=prepare)
    with errors:
        said = errors.read()
    process.join()
    return process.exitcode, said


@pytest.fixture(scope="module")
def waiting_edit(built_toy, tmp_path_factory):
    desk = built_toy.copy(tmp_path_factory.mktemp("waiting") / "desk")
    word = desk.day("2027-01-09")["ladders"][0]["start"]
    desk.write("curated/no/words.csv", f"word,tier\n{word},hidden\n")
    calm = desk.copy(desk.root.with_name("calm"))
    calm.run(days=24)
    return desk, calm.files()


@pytest.fixture
def edited(waiting_edit, tmp_path):
    """A desk with an edit waiting, and the files that an undisturbed run would leave."""
    desk, expected = waiting_edit
    return desk.copy(tmp_path / "desk"), expected


def assert_whole_then_recovers(desk, expected, calendar_before):
    name = "curated/no/calendar.jsonl"
    assert desk.files()[name] in (calendar_before, expected[name])
    for content in desk.files("output/packs/no").values():
        for ladder in json.loads(content).get("ladders", ()):
            assert (desk.packs / ladder["lexicon"]).exists()
    for listed in json.loads((desk.packs / "index.json").read_bytes())["days"]:
        assert (desk.packs / listed["file"]).exists()
    desk.run(days=24)
    assert desk.files() == expected


# In order, a run swaps in: the history, a lexicon, the calendar, the record of releases, a lexicon,
# 21 days, the index, the copy of the record, the tables and the stamps.
@pytest.mark.parametrize("swap", [0, 1, 2, 3, 4, 12, 26, 27, 30])
def test_a_kill_just_before_each_kind_of_swap(edited, swap):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    code, said = run_apart(desk, partial(kill_at_swap, swap))
    assert code == -signal.SIGKILL, said
    assert_whole_then_recovers(desk, expected, before)


@pytest.mark.parametrize(("stage", "delay"), [("graph", 0), ("score", 0.02), ("schedule", 0.05)])
def test_a_kill_from_outside(edited, stage, delay):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    process, errors = fork(desk, "run", "--days", 24)
    with errors:
        assert f"no: {stage}\n" in errors
        time.sleep(delay)
        process.kill()
    process.join()
    assert_whole_then_recovers(desk, expected, before)


@pytest.mark.parametrize("room", [2_000, 20_000])
def test_a_full_disk(edited, room):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    code, said = run_apart(desk, partial(limit_files_to, room))
    assert (code, "Traceback" in said) == (1, False), said
    assert_whole_then_recovers(desk, expected, before)


def test_a_disk_that_fills_while_the_calendar_is_written(edited, monkeypatch):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]

    def no_space(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr("os.fsync", no_space)
        assert "No space left" in desk.run(days=24, code=1).err
    assert_whole_then_recovers(desk, expected, before)


def test_a_second_run_is_told_so(desk):
    with locked(Folders(desk.root)):
        process = desk.spawn("run")
        assert "Another run" in process.communicate()[1]
    assert process.returncode == 1


ENDLESS_SEARCH = """
import os, threading
import pipeline.stages.tables as tables
def endless(*_):
    os.write(2, b"searching\\n")
    threading.Event().wait()
tables.read_sources = endless
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_does_not_wait_for_the_stage_to_end(desk):
    before = desk.files()
    shutil.rmtree(desk.root / "output/cache")
    with desk.spawn("run", prelude=ENDLESS_SEARCH) as process:
        try:
            assert "searching\n" in process.stderr
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, said.strip()) == (130, "Stopped. Run it again before you publish.")
    assert desk.files() == before
    runs_and_is_proved(desk)
