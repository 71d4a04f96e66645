"""Real processes, really killed."""

import json
import signal
import time

import pytest

from pipeline.api.call import locked
from pipeline.config.folders import Folders

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
KILL_AT_SWAP = """
import os, signal, sys
swaps = iter(range({}, -1, -1))
def kill(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[1]) and not next(swaps):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
"""
FULL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))
"""


@pytest.fixture
def edited(desk, tmp_path):
    """A desk with an edit waiting, and the files that an undisturbed run would leave."""
    desk.on("mark", desk.day("2027-01-09")["ladders"][0]["start"], "hidden")
    calm = desk.copy(tmp_path / "calm")
    calm.run(days=24)
    return desk, calm.files()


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


# In order, a run swaps in: the history, a lexicon, the calendar, a lexicon, 21 days, the index, the
# database and the stamps.
@pytest.mark.parametrize("swap", [0, 1, 2, 3, 4, 12, 25, 26, 27])
def test_a_kill_just_before_each_kind_of_swap(edited, swap):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    process = desk.spawn("run", "--days", 24, prelude=KILL_AT_SWAP.format(swap))
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert_whole_then_recovers(desk, expected, before)


@pytest.mark.parametrize(("stage", "delay"), [("graph", 0), ("score", 0.02), ("schedule", 0.05)])
def test_a_kill_from_outside(edited, stage, delay):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    with desk.spawn("run", "--days", 24) as process:
        assert f"no: {stage}\n" in process.stderr
        time.sleep(delay)
        process.kill()
    assert_whole_then_recovers(desk, expected, before)


@pytest.mark.parametrize("room", [2_000, 1_000_000])
def test_a_full_disk(edited, room):
    desk, expected = edited
    before = desk.files()["curated/no/calendar.jsonl"]
    process = desk.spawn("run", "--days", 24, prelude=FULL_DISK.format(room))
    said = process.communicate()[1]
    assert (process.returncode, "Traceback" in said) == (1, False), said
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
