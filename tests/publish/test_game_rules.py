"""The ES module that games copy, held against the Python side on a real month."""

import json
import random
import re
import shutil
import subprocess
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from conftest import tool

from pipeline.config.folders import CLIENT
from pipeline.kinds.grids import plain as grids
from pipeline.kinds.ladders import plain as ladders


@cache
def lexicon(path):
    parts = json.loads(path.read_bytes())
    tiers = {word: tier for tier, words in parts.items() for word in words}
    return tiers, ladders.neighbours_of(tiers)


@cache
def familiar_part(path):
    known = {word: tier for word, tier in lexicon(path)[0].items() if tier == "familiar"}
    return known, ladders.neighbours_of(known)


def familiar_way(path, word, end):
    """The shown way by familiar words, from a word of any tier."""
    (tiers, neighbours), (known, near) = lexicon(path), familiar_part(path)
    if word not in known:
        steps = [other for other in neighbours[word] if other in known]
        near = defaultdict(list, near) | {word: steps} | {s: [*near[s], word] for s in steps}
        known = known | {word: tiers[word]}
    return ladders.shown_way(near, known, word, end)


def ladder_cases(folder, index, ladder, luck):
    tiers, neighbours = lexicon(folder / ladder["lexicon"])
    words = list(tiers)
    for word in ladder["solution"]:
        garbled = luck.choice("aeøxq") + word[1:]
        for move in (word, garbled, word + "s", luck.choice(words), *neighbours[word][:2]):
            typed = unicodedata.normalize("NFD", f" {move.upper()}")
            yield "moves", [index, word, typed], move in neighbours[word]
    hidden = [word for word in words if tiers[word] == "hidden"]
    for word in (ladder["start"], ladder["end"], luck.choice(words), luck.choice(hidden)):
        way = familiar_way(folder / ladder["lexicon"], word, ladder["end"])
        hint = {"next": way[1] if way and way[1:] else None, "remaining": way and len(way) - 1}
        yield "hints", [index, word], hint


def grid_cases(index, grid, luck):
    rows, answer = grid["rows"], grid["solution"]["cells"]
    chains = grids.Chains(rows, grids.traces(rows, grid["words"]))
    yield "paths", [index, answer], True
    for wrong in ([], answer[:-1], answer[:1] + answer[2:], answer + answer[-2:-1], [[9, 9]]):
        yield "paths", [index, wrong], False
    for _ in range(40):  # Chains of real words, which may overlap, start inside or fall short.
        chain = [luck.choice(chains.found)]
        while luck.random() < 0.7 and (following := chains.after[chain[-1].cells[-1]]):
            chain.append(luck.choice(following))
        cells = grids.path_of(chain)
        won = len(set(cells)) == len(cells) and not grids.goal(rows, cells[0]).isdisjoint(cells)
        yield "paths", [index, cells], won


@pytest.mark.slow
def test_the_module_agrees_with_python(real, tmp_path):
    luck, questions, expected = random.Random(1), [], []
    for day in real.days()[:31]:
        cases = [
            c for i, x in enumerate(day["ladders"]) for c in ladder_cases(real.packs, i, x, luck)
        ]
        cases += [c for i, x in enumerate(day["grids"]) for c in grid_cases(i, x, luck)]
        kinds = "moves", "hints", "paths"
        questions.append(
            {"date": day["date"]} | {k: [c[1] for c in cases if c[0] == k] for k in kinds}
        )
        expected.append({k: [c[2] for c in cases if c[0] == k] for k in kinds})
    module = shutil.copy(CLIENT / "puzzles.js", tmp_path / "puzzles.mjs")
    command = [tool("node"), Path(__file__).with_name("rules_check.mjs"), module, real.packs]
    assert (
        json.loads(subprocess.check_output(command, input=json.dumps(questions).encode()))
        == expected
    )


def test_every_export_is_declared():
    exported, declared = (
        sorted(re.findall(r"export (?:async )?function (\w+)", (CLIENT / name).read_text("utf-8")))
        for name in ("puzzles.js", "puzzles.d.ts")
    )
    assert exported == declared != []
