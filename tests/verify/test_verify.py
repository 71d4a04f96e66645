import json
import shutil
from hashlib import sha256

import pytest
from conftest import puzzles

from pipeline.kinds.grids.puzzle import grid_id
from pipeline.kinds.ladders.puzzle import ladder_id

WORDS = ["cat", "cog", "cot", "dog", "dot", "hog"]


def write_packs(folder, ladder=(), grid=(), lexicon=()):
    """One day, with true hashes, so that only the planted fault can fail it."""
    words = json.dumps(
        {"accepted": WORDS, "familiar": WORDS, "hidden": []} | dict(lexicon)
    ).encode()
    name = f"lexicons/{sha256(words).hexdigest()[:10]}.json"
    scores = {"difficulty": 1, "obscurity": 1}
    ladder = (
        {"level": 1, "start": "cat", "end": "dog", "par": 3, "lexicon": name}
        | {"solution": ["cat", "cot", "cog", "dog"]}
        | scores
        | dict(ladder)
    )
    cells = [[0, 0], [0, 1], [1, 1], [2, 1], [3, 1]]
    grid = (
        {"size": "4x4", "rows": ["plxq", "zaxq", "znxq", "ztxq"], "par": 5}
        | {"solution": {"words": ["plant"], "cells": cells}, "words": ["ant", "plan", "plant"]}
        | scores
        | dict(grid)
    )
    ladder["id"], grid["id"] = ladder_id("en", "cat", "dog"), grid_id("en", grid["rows"])
    head = {"format": 1, "language": "en"}
    day = head | {
        "date": "2027-01-04",
        "number": 4,
        "revision": 1,
        "ladders": [ladder],
        "grids": [grid],
    }
    content = json.dumps(day).encode()
    listed = {
        "date": "2027-01-04",
        "file": "2027-01-04.json",
        "sha256": sha256(content).hexdigest(),
    }
    index = head | {"name": "", "alphabet": "acdghlnopqtxz", "credits": [], "days": [listed]}
    (folder / "lexicons").mkdir()
    for file, data in {
        name: words,
        listed["file"]: content,
        "index.json": json.dumps(index).encode(),
    }.items():
        (folder / file).write_bytes(data)
    return folder


def path(*cells):
    return {"solution": {"words": ["plant"], "cells": [[int(r), int(c)] for r, c in cells]}}


def test_sound_packs_need_no_workspace(tmp_path):
    assert "2 puzzles on 1 day proved" in puzzles("verify", write_packs(tmp_path)).out


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (
            {"ladder": {"solution": ["cat", "cot", "dog"], "par": 2}},
            f"({ladder_id('en', 'cat', 'dog')}): cot to dog is not one step",
        ),
        (
            {"ladder": {"solution": ["cat", "cot", "cog", "hog", "dog"], "par": 4}},
            "par of 4 is beaten",
        ),
        ({"ladder": {"par": 4}}, "takes 3 steps"),
        ({"ladder": {"par": "3"}}, "breaks the schema"),
        ({"ladder": {"lexicon": "../../secret.json"}}, "breaks the schema"),
        (
            {"lexicon": {"accepted": WORDS[:3], "familiar": WORDS[:3]}},
            "dog is not an accepted word",
        ),
        ({"lexicon": {"familiar": ["cat", "cog", "dog"], "hidden": ["cot"]}}, "cot is hidden"),
        ({"lexicon": {"familiar": ["cat", "cog", "dog"]}}, "cot is not familiar"),
        ({"grid": {"words": ["lant", "plant"]}}, "par of 5 is beaten by lant"),
        ({"grid": {"words": ["plant", "xlant"]}}, "xlant is a second answer"),
        ({"grid": {"words": ["dog", "plant"]}}, "dog is among its words, but cannot be traced"),
        ({"grid": {"words": ["ant"]}}, "plant is not among its words"),
        ({"grid": {"size": "4x5"}}, "do not make a 4x5 grid"),
        ({"grid": path("00", "01", "11", "21", "32")}, "skips a cell"),
        ({"grid": path("00", "01", "11", "21", "11")}, "uses a cell twice"),
        ({"grid": path("00", "01", "11", "21", "22")}, "opposite"),
        ({"grid": path("00", "01", "11", "21", "71")}, "leaves the grid"),
    ],
)
def test_each_fault_is_named(tmp_path, fault, message):
    assert message in puzzles("verify", write_packs(tmp_path, **fault), code=1).out


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda desk: desk.edit(desk.packs / "2027-01-02.json", '"revision":1', '"revision":2'),
            "sha256",
        ),
        (
            lambda desk: desk.edit(desk.packs / "2027-01-02.json", '"number":2', '"number":3'),
            "number",
        ),
        (lambda desk: (desk.packs / "2027-01-02.json").unlink(), "No such file"),
        (
            lambda desk: shutil.copy(
                desk.packs / "2027-01-02.json", desk.packs / "2030-01-01.json"
            ),
            "not list",
        ),
        (lambda desk: desk.edit(next(desk.packs.glob("lexicons/*")), "{", "{ "), "match its name"),
        (lambda desk: (desk.curated / "calendar.jsonl").unlink(), "differs from the calendar"),
        (
            lambda desk: desk.on(
                "mark", desk.day("2027-01-09")["grids"][0]["rows"][1][:3], "featured", "--no-apply"
            ),
            "word list is wrong",
        ),
        (
            lambda desk: desk.on(
                "mark", desk.day("2027-01-09")["grids"][0]["rows"][1][:3], "blocked", "--no-apply"
            ),
            "hidden or blocked",
        ),
        (lambda desk: desk.edit("configs/day.yaml", "[3, 3]", "[4, 4]"), "par is outside"),
    ],
)
def test_faults_in_a_workspace(desk, damage, message):
    damage(desk)
    assert message in desk("verify", code=1).out


def test_the_proofs_use_no_compiled_search(desk):
    check = "import atexit, sys; atexit.register(lambda: print('numba' in sys.modules))"
    assert desk.spawn("verify", prelude=check).communicate()[0].endswith("calendar.\nFalse\n")


def test_the_days_held_back_are_proved_too(desk):
    ladder = desk.day("2027-01-19")["ladders"][0]
    desk.run("--through", "2027-01-05")
    assert "60 puzzles on 20 days proved" in desk("verify").out
    desk("veto", ladder["id"], "--no-apply")
    assert "2027-01-19: ladder-1" in desk("verify", code=1).out


@pytest.mark.parametrize(
    ("tier", "fault"), [("featured", "word list is wrong"), ("blocked", "hidden or blocked")]
)
def test_a_grid_held_back_is_held_to_todays_words(desk, tier, fault):
    grid = desk.day("2027-01-19")["grids"][0]
    word = next(row[:3] for row in grid["rows"] if row[:3] not in grid["words"])
    desk.run("--through", "2027-01-05")
    desk.on("mark", word, tier, "--no-apply")
    faults = desk("verify", code=1).out.splitlines()
    assert any(grid["id"] in line and fault in line and word in line for line in faults)
