"""A small made-up language for quick tests, and a real month for those that need real words."""

import io
import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

import pytest
import typer.main
from filelock import FileLock

from pipeline import Workspace, connect
from pipeline.calendar.books import Books
from pipeline.config.edition import load_edition
from pipeline.config.folders import Folders
from pipeline.io.files import Draft
from pipeline.kinds import day_model
from pipeline.ui.cli import main

os.environ.setdefault("POLARS_MAX_THREADS", "1")  # The tests themselves fill the cores.
typer.main.get_command = cache(typer.main.get_command)  # Or each call builds all commands anew.
TODAY = "2027-01-01"
OUTSIDE_DATA = Path(__file__).parents[2] / "shared" / "data"
TOY_LANGUAGE = """\
name: Toy
alphabet: abdeklmnorstæøå
sources: [{file: toy.txt, credit: Made up, licence: CC0}]
frequencies: {file: toy.txt}
endings: [s]
needs_offensive_marks: false
"""
TOY_DAY = """\
seed: 1
ladders:
  lengths: [3]
  levels:
    - {level: 1, par: [3, 3]}
    - {level: 2, par: [4, 6], detour: true}
grids:
  slots: [{size: 4x4}]
rests: {endpoint_days: 3, planted_days: 10, middle_uses: 3, middle_days: 5, passage_days: 2}
publish_ahead_days: all
"""


@dataclass
class Result:
    code: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


def puzzles(*arguments, code=0):
    """Run the command in this process, and check its exit code unless that is None."""
    out, err = io.StringIO(), io.StringIO()
    argv = ["puzzles", *map(str, arguments)]
    with (
        patch("sys.argv", argv),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    result = Result(stop.value.code or 0, out.getvalue(), err.getvalue())
    assert code in (None, result.code), result
    return result


class Desk:
    """A workspace, as an editor uses it."""

    def __init__(self, root, lang="no"):
        self.root, self.lang = root, lang

    def __call__(self, *arguments, code=0):
        return puzzles("-C", self.root, *arguments, code=code)

    def on(self, *arguments, code=0):
        """A command for the desk's language."""
        return self(*arguments, "--lang", self.lang, code=code)

    def run(self, *arguments, days=20, code=0):
        return self("run", "--days", days, *arguments, code=code)

    def spawn(self, *arguments, prelude="", **environment):
        program = f"{prelude}\nfrom pipeline.ui.cli import main\nmain()"
        return subprocess.Popen(
            [sys.executable, "-c", program, "-C", self.root, *map(str, arguments)],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    @property
    def packs(self):
        return self.root / "output" / "packs" / self.lang

    @property
    def curated(self):
        return self.root / "curated" / self.lang

    @property
    def edition(self):
        return Workspace(self.root).edition(self.lang)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")
        return self.root / name

    def rows(self, query):
        with connect(self.root) as tables:
            return tables.sql(query).fetchall()

    def ids(self):
        """Each scheduled puzzle's id by its date and slot."""
        return {(p.date, p.slot): p.id for day in self.edition.days() for p in day.puzzles}

    def day(self, date):
        return json.loads((self.packs / f"{date}.json").read_bytes())

    def days(self):
        return [self.day(path.stem) for path in sorted(self.packs.glob("????-??-??.json"))]

    def slots(self):
        """Each scheduled puzzle by its date and place."""
        return {
            (day["date"], place): puzzle
            for day in self.days()
            for place, puzzle in enumerate(day["ladders"] + day["grids"])
        }

    def files(self, *folders):
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for folder in folders or ("curated", "output/packs")
            for path in (self.root / folder).rglob("*")
            if path.is_file() and "output/cache/" not in path.as_posix()
        }

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1), "utf-8")

    def copy(self, root):
        return Desk(shutil.copytree(self.root, root), self.lang)


def jan(day):
    return date(2027, 1, day)


def moved(before, after):
    return {place for place in before if before[place] != after.get(place)}


def tiers_of(desk):
    return {row["word"]: row["tier"] for row in desk.on("words", "--json").json()}


def config(desk):
    return load_edition(Folders(desk.root), desk.lang, day_model(), Draft())


def books(desk):
    return Books(config(desk), Workspace(desk.root).today, "")


def make_toy(root):
    """The language's code is "no", which YAML would like to read as false."""
    luck = random.Random(7)
    short = luck.sample(["".join(w) for w in product("bdklmnrt", "aeoæøå", "bdklmnrt")], 110)
    long = ["".join(luck.choices("abdeklmnorstæøå", k=luck.randint(5, 7))) for _ in range(90)]
    counts = {word: 1 if i % 9 == 0 else luck.randint(10**5, 10**6) for i, word in enumerate(short)}
    counts |= {word: luck.randint(10**5, 10**6) for word in long}
    for folder in ("configs", "raw_wordlists"):
        (root / folder).mkdir(parents=True)
    lines = [f"{word}\t{count}\n" for word, count in counts.items()]
    (root / "raw_wordlists/toy.txt").write_text("".join(lines), "utf-8")
    (root / "configs/no.yaml").write_text(TOY_LANGUAGE, "utf-8")
    (root / "configs/day.yaml").write_text(TOY_DAY, "utf-8")
    return Desk(root)


def with_small_pools(desk):
    """Cut a real workspace's ladder pools to what a year needs, so that edits are quick."""
    desk.edit("configs/day.yaml", "pairs_per_length: 400000", "pairs_per_length: 100000")
    desk.edit("configs/day.yaml", "kept_per_par: 13000", "kept_per_par: 2500")
    return desk


@pytest.fixture(scope="session", autouse=True)
def fixed_today():
    with patch.dict(os.environ, PUZZLES_TODAY=TODAY, PUZZLES_SECRET="for tests"):
        yield


@pytest.fixture
def clock(monkeypatch):
    return lambda day: monkeypatch.setenv("PUZZLES_TODAY", day)


@pytest.fixture
def toy(tmp_path):
    return make_toy(tmp_path / "toy")


@pytest.fixture(scope="session")
def built_toy(tmp_path_factory, fixed_today):
    desk = make_toy(tmp_path_factory.mktemp("built") / "toy")
    desk.run()
    return desk


@pytest.fixture
def desk(built_toy, tmp_path):
    """The toy language with twenty days scheduled, of which the first three are released."""
    return built_toy.copy(tmp_path / "desk")


@pytest.fixture(scope="session")
def real_root(tmp_path_factory, fixed_today):
    """The default workspace with its year, all exported. Tests that change it work on a copy."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with FileLock(shared / "real.lock"):
        if not (root := shared / "blå bær").exists():
            puzzles("init", root)
            puzzles("-C", root, "run", "--through", "2027-12-31")
    return root


@pytest.fixture(params=["en", "nb"])
def real(real_root, request):
    return Desk(real_root, request.param)


@pytest.fixture
def english(real_root):
    return Desk(real_root, "en")


@pytest.fixture
def word_file(tmp_path):
    def write(content, name="words.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def outside(name):
    if not (OUTSIDE_DATA / name).exists():
        pytest.skip(f"{name} is not ours to redistribute, and is not in ../shared/data")
    return OUTSIDE_DATA / name


def tool(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    stop = pytest.fail if os.environ.get("PUZZLES_REQUIRE_TOOLS") else pytest.skip
    return stop(f"{names[0]} is not installed")
