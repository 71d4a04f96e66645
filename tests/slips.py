"""What the tests of an editor's mistakes share."""

import os
import re
import shlex
import subprocess
from itertools import count
from unittest.mock import patch

from conftest import Desk, tool

DAY = "configs/day.yaml"


RELEASED = "2027-01-01", "2027-01-02", "2027-01-03"


def publishing_at_most(days):
    """`publish` asks for a year, which the toy language does not have."""
    return patch("pipeline.api.site.days_to_hold", lambda today: days)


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


def published_days(site):
    """For each edition of a site, the bytes of its packs by date."""
    return {
        folder.name: {
            path.stem: path.read_bytes() for path in sorted(folder.glob("????-??-??.json"))
        }
        for folder in sorted(index.parent for index in site.glob("packs/*/index.json"))
    }


class Remote:
    """A bare repository that holds a workspace, and its clones."""

    def __init__(self, desk, folder):
        self.folder, self.lang, self.clones = folder, desk.lang, count()
        desk.write(".gitignore", "/output/\n")
        git(folder, "init", "--bare", "origin.git")
        git(desk.root, "init")
        git(desk.root, "remote", "add", "origin", folder / "origin.git")
        commit(desk)
        git(desk.root, "push", "--set-upstream", "origin", "main")

    def clone(self):
        git(self.folder, "clone", "origin.git", name := f"clone-{next(self.clones)}")
        return Desk(self.folder / name, self.lang)


def commit(desk):
    git(desk.root, "add", "--all")
    git(desk.root, "commit", "--allow-empty", "--message", "An edit")


def push(desk):
    """Commit, merge what others have pushed, which must not conflict, and push."""
    commit(desk)
    git(desk.root, "pull", "--no-rebase", "--no-edit")
    git(desk.root, "push")
