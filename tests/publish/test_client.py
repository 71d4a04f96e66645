"""The client as a game's maker gets it: from the packs, in Node."""

import json
import shutil
import subprocess
from pathlib import Path

from conftest import tool

from pipeline.config.folders import CLIENT

PRELUDE = """
import { readFile } from "node:fs/promises";
import * as client from "./packs/client/puzzles.js";
const load = async (path) => JSON.parse(await readFile(path, "utf8"));
"""


def node(desk, program, *arguments):
    output = desk.root / "output"
    (output / "play.mjs").write_text(program, "utf-8")
    command = [tool("node"), "play.mjs", *arguments]
    return subprocess.check_output(command, cwd=output, encoding="utf-8")


def test_the_guides_example_runs(desk):
    guide = (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8")
    example = guide.split("```js\n")[1].split("```")[0]
    ladder = desk.day("2027-01-04")["ladders"][0]
    *steps, last = node(desk, example, "packs/no", "2027-01-04").splitlines()
    assert len(steps) == ladder["par"]
    assert steps[-1] == f"{ladder['end']} true"
    assert last == "the grid is won: true"


def test_the_client_is_exported_and_put_back(desk):
    folder = desk.packs.parent / "client"
    shutil.rmtree(folder)
    desk.run()
    for name in ("puzzles.js", "puzzles.d.ts"):
        assert (folder / name).read_bytes() == (CLIENT / name).read_bytes()
    desk("verify")


def test_a_barred_word_is_refused_as_barred_in_a_day_and_in_practice(desk):
    day = desk.day("2027-01-01")
    ladder = day["ladders"][0]
    lexicon = json.loads((desk.packs / ladder["lexicon"]).read_bytes())
    start, step = ladder["solution"][:2]
    barred, unknown = "s" + start[1:], start[:-1] + "s"
    assert {barred, unknown}.isdisjoint(lexicon["accepted"])
    ladder["barred"] = [barred]
    for name in ("2027-01-01.json", "practice.json"):
        (desk.packs / name).write_text(json.dumps(day))
    program = f"""
    const packs = [client.loadDay("packs/no", "2027-01-01", load)];
    for (const pack of await Promise.all([...packs, client.loadPractice("packs/no", load)])) {{
      const lexicon = pack.lexicons[pack.ladders[0].lexicon];
      for (const word of {json.dumps([barred, unknown, step])})
        console.log(client.checkLadderMove(lexicon, "{start}", word).reason);
    }}"""
    assert node(desk, PRELUDE + program).split() == ["barred", "not-a-word", "null"] * 2


def test_lexicons_can_still_be_made_with_map(desk):
    program = """
    const file = { accepted: ["cat"], familiar: [], hidden: [] };
    console.log([file, file].map(client.makeLexicon)[1].barred.size);"""
    assert node(desk, PRELUDE + program) == "0\n"
