"""What the tests of an editor's mistakes share."""

import os
import re
import shlex
import subprocess

from conftest import tool

DAY = "configs/day.yaml"


RELEASED = "2027-01-01", "2027-01-02", "2027-01-03"


def advice(said, beginning):
    """The arguments of the command that a message gives in backticks."""
    return shlex.split(re.search(rf"`({beginning}[^`]*)`", said)[1])[1:]


def released(desk):
    return {day: (desk.packs / f"{day}.json").read_bytes() for day in RELEASED}


def planted(desk, day, place=0):
    return desk.day(day)["grids"][place]["solution"]["words"][0]


def runs_and_is_proved(desk, days=20):
    desk.run(days=days)
    desk("verify")


def git(folder, *arguments, code=0):
    settings = "user.name=An editor", "user.email=editor@example.org", "init.defaultBranch=main"
    done = subprocess.run(
        [tool("git"), *(part for each in settings for part in ("-c", each)), *arguments],
        cwd=folder,
        env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done
