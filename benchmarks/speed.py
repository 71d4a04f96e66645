"""Speed and memory, as ratios from one run. `make bench` runs this. It needs Linux."""

import lzma
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from time import perf_counter
from typing import NamedTuple
from unittest.mock import patch

import networkx as nx
import numpy as np

from benchmarks.quality import table
from pipeline import Workspace
from pipeline.kinds.grids import plain
from pipeline.kinds.grids.maker import Speller, board_of
from pipeline.kinds.ladders.graph import WordGraph, shortest
from pipeline.ui.desk import desk_app

ROUNDS = 3  # A shared machine's speed drifts, so the peer and the commands take turns.
TARGETS = {
    "a year": 0.45,
    "a veto": 0.1,
    "a mark": 0.2,
    "verify": 0.25,
    "a night": 0.2,
    "a night, fresh clone": 0.4,
    "status after a pull": 0.1,
    "generate 3,650, no cache": 0.25,
    "generate 20": 0.1,
}
PEER = """
import time, reasoning_gym
started = time.perf_counter()
list(reasoning_gym.create_dataset("word_ladder", size=3650, seed=1, min_word_length=4,
     max_word_length=4, min_chain_length=5, max_chain_length=9))
print(time.perf_counter() - started)
"""
# A child's peak memory starts from its parent's, so a small process in between measures it.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def puzzles(root: Path, *arguments: str) -> Cost:
    command = [sys.executable, "-m", "pipeline", "-C", str(root), *arguments]
    seconds, kibibytes = subprocess.check_output([sys.executable, "-c", MEASURE, *command]).split()
    return Cost(float(seconds), int(kibibytes) * 1024 / 1e9)


def fresh(root: Path) -> Path:
    return Workspace.init(root).root


def rate(work: Callable[[], object], count: int) -> float:
    """Items a second, after a first call that loads the compiled code."""
    work()
    started = perf_counter()
    work()
    return count / (perf_counter() - started)


def show(measure: str, figures: str, ratio: float, low: float = 0, high: float = 1e9) -> None:
    target = f"at least {low:,}" if low else f"at most {high}" if high < 1e9 else ""
    verdict = target and f"{target}: {'met' if low <= ratio <= high else 'MISSED'}"
    print(f"{measure:<30}{figures:<34}{ratio:>9,.2f}  {verdict}", flush=True)


def ladder_rates(root: Path) -> tuple[float, float]:
    """Pairs a second over the accepted four-letter English words: ours, then networkx."""
    graph = WordGraph.of(table(root, "FROM en.words"), 4)
    pairs = table(root, 'FROM en.solved_ladders WHERE length = 4 AND par > 0 ORDER BY "end"')
    starts, ends = graph.nodes(pairs["start"]), graph.nodes(pairs["end"])
    reference: nx.Graph[int] = nx.Graph(graph.edges["node", "other"].rows())
    some = random.Random(1).sample(list(zip(starts.tolist(), ends.tolist(), strict=True)), 5000)
    return (
        rate(lambda: shortest(graph.edge_arrays, starts, ends), len(starts)),
        rate(lambda: [nx.shortest_path_length(reference, *pair) for pair in some], len(some)),
    )


def grid_rates(root: Path) -> tuple[float, float]:
    """5x5 grids a second, each searched up to its par: compiled, then the plain twin."""
    words, grids = table(root, "FROM en.words"), table(root, "FROM en.grids WHERE size = '5x5'")
    speller = Speller(words, ascii_lowercase)
    accepted = plain.Beginning(words.filter(words["tier"] != "blocked")["word"].to_list())
    letters, limits = speller.grids(grids["rows"]), np.array(grids["par"], np.int64)
    unplanted = np.full((grids.height, 1), -1, np.int64)

    def plainly() -> object:
        boards = [(rows.split("/"), par) for rows, par in grids["rows", "par"].rows()]
        return [list(plain.Chains(r, plain.traces(r, accepted)).within(par)) for r, par in boards]

    def compiled() -> object:
        return speller.solve(board_of(5, 5), letters, unplanted, limits)

    return rate(compiled, grids.height), rate(plainly, grids.height)


def desk_veto(root: Path) -> Cost:
    """From the click that confirms it to the changed week, in a desk that is already open."""
    workspace, client = Workspace(root), desk_app(Workspace(root)).test_client()
    for day in (date(2027, 7, 1), date(2027, 7, 2)):
        asked = {"id": workspace.edition("en").day(day).puzzles[1].id, "day": day}
        page = client.get("/en/edit/veto", query_string=asked).text
        form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
        started = perf_counter()
        answers = client.post("/en/edit/veto", data=form), client.get(f"/en/week/{day}")
        assert [answer.status_code for answer in answers] == [200, 200]
    return Cost(perf_counter() - started, 0)


def tenfold_english(root: Path) -> Path:
    """A workspace whose English list has nine made-up long words for each real one."""
    source = fresh(root) / "raw_wordlists/en/scowl.tsv.xz"
    lines = lzma.decompress(source.read_bytes()).decode().splitlines()
    stems = [word for line in lines if 5 <= len(word := line.split("\t")[0]) <= 12]
    luck = random.Random(1)
    made_up = (
        f"{stem}{''.join(luck.choices('abcdefghijklmnopqrstuvwxyz', k=3))}\t80\t"
        for stem in islice(cycle(stems), 9 * len(lines))
    )
    source.write_bytes(lzma.compress("\n".join([*lines, *made_up]).encode(), preset=1))
    return root


def with_pins(year: Path, root: Path, count: int) -> Cost:
    """A run of English in which this many of the scheduled puzzles have newly been pinned."""
    shutil.copytree(year, root)
    days = (day for day in Workspace(root).edition("en").days() if not day.released)
    rows = [
        f"{p.date},{p.slot.removeprefix('ladder-')},{','.join(p.words)},,"
        if p.kind == "ladders"
        else f"{p.date},,,,{p.slot.removeprefix('grid-')},{p.words[0]}"
        for day in days
        for p in day.puzzles
        if not p.themed
    ]
    header = "date,level,start,end,size,word"
    (root / "curated/en/pins.csv").write_text("\n".join([header, *rows[:count]]), "utf-8")
    return puzzles(root, "run", "--lang", "en")


def calibrating(root: Path, count: int) -> Cost:
    """`calibrate` on this many made-up plays of the English year."""
    luck, days = random.Random(1), Workspace(root).edition("en").days()
    played = luck.choices([puzzle for day in days for puzzle in day.puzzles], k=count)
    rows = (
        f"{p.id},{luck.randrange(count // 50)},{luck.random() < 0.8},{p.par},"
        f"{luck.lognormvariate(3 + p.difficulty / 40, 0.6):.0f}\n"
        for p in played
    )
    (plays := root / "plays.csv").write_text(f"id,player,solved,moves,seconds\n{''.join(rows)}")
    return puzzles(root, "calibrate", str(plays), "--lang", "en")


def nights(root: Path, scratch: Path) -> Iterator[tuple[str, Cost]]:
    """A night in the editor's workspace and in fresh clones, and `status` after pulling one."""

    def night(folder: Path, day: str) -> Cost:
        with patch.dict(os.environ, PUZZLES_TODAY=day):
            return puzzles(folder, "publish", str(folder / "output/site"))

    def clone(name: str) -> Path:
        return shutil.copytree(root, scratch / name, ignore=shutil.ignore_patterns("output"))

    night(root, "2027-01-02")
    yield "a night", night(root, "2027-01-03")
    yield "a night, fresh clone", night(job := clone("job"), "2027-01-04")
    yield "a night that adds a month", night(clone("monthly"), "2027-02-02")
    shutil.copytree(job / "curated", root / "curated", dirs_exist_ok=True)
    with patch.dict(os.environ, PUZZLES_TODAY="2027-01-04"):
        cost = puzzles(root, "status")
    yield "status after a pull", cost


def commands(scratch: Path) -> Iterator[tuple[str, Cost]]:
    """Each whole command once, from a cold compile cache on."""
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "compiled")
    yield "first run, cold compile cache", puzzles(fresh(scratch / "cold"), "run")
    root = fresh(scratch / "year")
    yield "a year", puzzles(root, "run")
    yield "verify", puzzles(root, "verify")
    yield "rerun, nothing changed", puzzles(root, "run")
    english = Workspace(root).edition("en")
    ladder, *_, grid = english.day(date(2027, 6, 8)).puzzles
    yield "a veto", puzzles(root, "veto", grid.id)
    place = "--date", "2027-06-02", "--slot", "ladder-3"
    yield "find", puzzles(root, "find", "--lang", "en", *place)
    yield "a veto at the desk", desk_veto(root)
    yield "a mark", puzzles(root, "mark", ladder.solution[1], "accepted", "--lang", "en")
    yield from nights(root, scratch)
    os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
    (empty := scratch / "empty").mkdir()
    for name, count in (("generate 3,650, no cache", "3650"), ("generate 20", "20")):
        yield name, puzzles(empty, "generate", "--ladders", count, "--length", "4", "--json")
    for command in ("--help", "ladder cold warm", "hint cold warm", "grid plxq/zaxq/znxq/ztxq"):
        language = [] if command == "--help" else ["--lang", "en"]
        yield command.split()[0], puzzles(root, *command.split(), *language)


def stolen_seconds() -> float:
    """How long the host has kept this virtual machine's cores waiting, since it started."""
    return int(Path("/proc/stat").read_text("ascii").split()[8]) / os.sysconf("SC_CLK_TCK")


def beside_peer(peer_python: str, scratch: Path) -> float:
    """Show each command's median time against the peer's. Returns that of a year."""
    seconds, started, stolen = defaultdict(list), perf_counter(), stolen_seconds()
    peaks = defaultdict(list)
    for turn in range(ROUNDS):
        seconds["peer"].append(float(subprocess.check_output([peer_python, "-c", PEER])))
        for name, cost in commands(scratch / str(turn)):
            seconds[name].append(cost.seconds)
            peaks[name].append(cost.gigabytes)
    peer = median(seconds["peer"])
    for name, times in seconds.items():
        figures = f"{median(times):.2f} s ({min(times):.1f} to {max(times):.1f})"
        show(name, figures, median(times) / peer, high=TARGETS.get(name, 1e9))
    show("a year, peak memory", "GB", median(peaks["a year"]), high=1.0)
    # It slows our two busy cores more than the peer's one, so it skews the ratios.
    figures = f"{stolen_seconds() - stolen:.0f} s in {perf_counter() - started:.0f} s"
    print(f"{'stolen by the host':<30}{figures}")
    return median(seconds["a year"])


def measure(peer_python: str, scratch: Path) -> None:
    os.environ.update(PUZZLES_TODAY="2027-01-01", PUZZLES_SECRET="benchmark")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    year = beside_peer(peer_python, scratch)
    decade = puzzles(fresh(scratch / "decade"), "run", "--days", "3653")
    figures = f"{decade.seconds:.1f} s, a year {year:.1f} s"
    show("ten years", figures, decade.seconds / year, high=10)
    show("ten years, peak memory", "GB", decade.gigabytes)
    few, many = (with_pins(scratch / "0/cold", scratch / f"pins-{n}", n) for n in (700, 2800))
    figures = f"{many.seconds:.1f} s, 700 pins {few.seconds:.1f} s"
    show("2,800 pins", figures, many.seconds / few.seconds, high=4)
    few, many = (calibrating(scratch / "0/cold", count) for count in (250_000, 1_000_000))
    figures = f"{many.seconds:.1f} s, a quarter {few.seconds:.1f} s"
    show("calibrate, a million plays", figures, many.seconds / few.seconds, high=4)
    show("calibrate, peak memory", "GB", many.gigabytes, high=1.0)
    usual = puzzles(fresh(scratch / "usual"), "run", "--lang", "en")
    tenfold = puzzles(tenfold_english(scratch / "tenfold"), "run", "--lang", "en")
    figures = f"{tenfold.seconds:.1f} s and {tenfold.gigabytes:.1f} GB, usual {usual.seconds:.1f} s"
    show("English, a list ten times over", figures, tenfold.seconds / usual.seconds)

    ours, theirs = ladder_rates(scratch / "0/cold")
    show("ladder pairs a second", f"{ours:,.0f}, networkx {theirs:,.0f}", ours / theirs, low=1000)
    ours, theirs = grid_rates(scratch / "0/cold")
    show("grids a second", f"{ours:,.0f}, plain twin {theirs:,.0f}", ours / theirs, low=20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(sys.argv[1], Path(folder))
