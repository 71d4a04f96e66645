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


@cache
def lexicon(path):
    """Each word's tier, and the words that fit each pattern such as c_t."""
    tiers = {word: tier for tier, words in json.loads(path.read_bytes()).items() for word in words}
    fitting = defaultdict(list)
    for word in tiers:
        for pattern in patterns_of(word):
            fitting[pattern].append(word)
    return tiers, fitting


def patterns_of(word):
    return [f"{word[:at]}_{word[at + 1 :]}" for at in range(len(word))]


def ladder_cases(desk, index, ladder, luck):
    tiers, fitting = lexicon(desk.packs / ladder["lexicon"])
    words = list(tiers)
    for word in ladder["solution"]:
        near = [other for each in patterns_of(word) for other in fitting[each] if other != word]
        garbled = luck.choice("aeøxq") + word[1:]
        for move in (word, garbled, word + "s", luck.choice(words), *near[:2]):
            typed = unicodedata.normalize("NFD", f" {move.upper()}")
            yield "moves", [index, word, typed], move in near


def hint_cases(desk, index, ladder, luck):
    if "barred" in ladder:  # Python's hints go by the edition's words, not by this puzzle's.
        return
    tiers = lexicon(desk.packs / ladder["lexicon"])[0]
    words = list(tiers)
    hidden = [word for word in words if tiers[word] == "hidden"]
    for word in (ladder["start"], ladder["end"], luck.choice(words), luck.choice(hidden)):
        hint = desk.edition.hint(word, ladder["end"])
        yield "hints", [index, word], {"next": hint.next, "remaining": hint.remaining}


def are_beside(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def traces_in(grid):
    """Every path that spells one of the grid's words."""
    letters = {(r, c): each for r, row in enumerate(grid["rows"]) for c, each in enumerate(row)}

    def spelling(rest, path):
        if not rest:
            yield path
        for cell, letter in letters.items():
            if letter == rest[:1] and cell not in path and (not path or are_beside(path[-1], cell)):
                yield from spelling(rest[1:], [*path, cell])

    return [path for word in grid["words"] for path in spelling(word, [])]


def crosses(rows, cells):
    return any(
        (cells[0][axis], cell[axis]) in ((0, last), (last, 0))
        for axis, last in enumerate((len(rows) - 1, len(rows[0]) - 1))
        for cell in cells
    )


def grid_cases(index, grid, luck):
    answer, traces = grid["solution"]["cells"], traces_in(grid)
    yield "paths", [index, answer], True
    for wrong in ([], answer[:-1], answer[:1] + answer[2:], answer + answer[-2:-1], [[9, 9]]):
        yield "paths", [index, wrong], False
    for _ in range(40):  # Chains of real words, which may overlap, start inside or fall short.
        cells = luck.choice(traces)
        while luck.random() < 0.7 and (on := [t for t in traces if are_beside(cells[-1], t[0])]):
            cells = cells + luck.choice(on)
        yield (
            "paths",
            [index, cells],
            len(set(cells)) == len(cells) and crosses(grid["rows"], cells),
        )


@pytest.mark.slow
def test_the_module_agrees_with_python(real, tmp_path):
    luck, questions, expected = random.Random(1), [], []
    for day in real.days()[:31]:
        ladders = list(enumerate(day["ladders"]))
        cases = [c for i, x in ladders for c in ladder_cases(real, i, x, luck)]
        if day["number"] <= 5:  # Each of Python's hints reads the workspace anew.
            cases += [c for i, x in ladders for c in hint_cases(real, i, x, luck)]
        cases += [c for i, x in enumerate(day["grids"]) for c in grid_cases(i, x, luck)]
        kinds = "moves", "hints", "paths"
        questions.append(
            {"date": day["date"]} | {k: [c[1] for c in cases if c[0] == k] for k in kinds}
        )
        expected.append({k: [c[2] for c in cases if c[0] == k] for k in kinds})
    module = shutil.copy(real.packs.parent / "client/puzzles.js", tmp_path / "puzzles.mjs")
    command = [tool("node"), Path(__file__).with_name("rules_check.mjs"), module, real.packs]
    assert (
        json.loads(subprocess.check_output(command, input=json.dumps(questions).encode()))
        == expected
    )


def test_every_export_is_declared(built_toy):
    client = built_toy.packs.parent / "client"
    types = "".join(path.read_text("utf-8") for path in client.glob("*.d.ts"))
    program = "console.log(Object.keys(await import('./index.js')).join(' '))"
    command = [tool("node"), "--input-type=module", "-e", program]
    exported = subprocess.check_output(command, cwd=client, text=True).split()
    assert sorted(exported) == sorted(re.findall(r"export (?:function|const|class) (\w+)", types))


@pytest.mark.slow
def test_following_the_hints_wins_every_grid_of_a_month_from_any_wrong_path(real):
    script = Path(__file__).with_name("follow_hints.mjs")
    seen = json.loads(subprocess.check_output([tool("node"), script, real.packs]))
    grids = sum(len(day["grids"]) for day in real.days()[:31])
    assert seen == {"plays": grids * 20, "lost": []} and grids
