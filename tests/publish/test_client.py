"""The client as a game's maker gets it: from the packs, in Node."""

import json
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from conftest import tool

TESTS = Path(__file__).parents[1]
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
    guide = (TESTS.parent / "docs/games.md").read_text("utf-8")
    example = guide.split("```js\n")[1].split("```")[0]
    ladder = desk.day("2027-01-04")["ladders"][0]
    *steps, last = node(desk, example, "packs/no", "2027-01-04").splitlines()
    assert len(steps) == ladder["par"]
    assert steps[-1] == f"{ladder['end']} true"
    assert last == "the grid is won: true"


def test_the_client_is_exported_and_put_back(desk):
    folder = desk.packs.parent / "client"
    exported = desk.files(folder)
    shutil.rmtree(folder)
    desk.run()
    assert desk.files(folder) == exported != {}
    desk("verify")


def test_the_practice_set_has_a_schema(desk):
    desk.on("practice", "--count", 3)
    schema, practice = (
        json.loads((desk.packs / name).read_bytes())
        for name in ("schema/practice.schema.json", "practice.json")
    )
    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid(practice)
    assert not validator.is_valid(practice | {"ladders": [{"id": "only"}]})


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


def test_clues_are_loaded_by_length_and_an_index_may_have_none(english):
    index = json.loads((english.packs / "index.json").read_bytes())
    clues = json.loads((english.packs / index["clues"]["4"]).read_bytes())
    program = """
    const [module, folder] = process.argv.slice(1);
    const { loadClues } = await import(module);
    const load = async (path) => JSON.parse((await import("node:fs")).readFileSync(path, "utf8"));
    const index = await load(`${folder}/index.json`);
    const asked = [[index, 4], [index, 99], [{}, 4]];
    const maps = await Promise.all(asked.map((each) => loadClues(folder, ...each, load)));
    console.log(JSON.stringify(maps.map(Object.fromEntries)));"""
    module = (english.packs.parent / "client/puzzles.js").as_uri()
    command = [tool("node"), "--input-type=module", "-e", program, module, english.packs]
    assert json.loads(subprocess.check_output(command)) == [clues, {}, {}]
    assert "cold" in clues


def test_a_word_gets_the_clue_that_paper_gives_it(desk):
    def ladder(level, id="c"):  # The code unit of c is 99, which three clues divide.
        return {"id": id, "level": level, "solution": ["cold", "cord", "bål"]}

    more = ["A", "B", "C"]
    cases = [
        (ladder(3), "Plain", more, "Plain"),
        (ladder(4), "Plain", more, "A"),
        (ladder(4, "d"), "Plain", more, "B"),
        (ladder(5, "😀"), "Plain", more, more[(0xD83D + 0xDE00) % 3]),
        (ladder(4), "Plain", [], "Plain"),
        (ladder(1, "e"), None, more, "C"),
        (ladder(1), "Not COLD!", more, "A"),
        (ladder(4), "Plain", ["Et BÅL-sted", "cold's", "2cold"], "Plain"),
        (ladder(4), "Plain", ["Scolding a cord"], "Scolding a cord"),
        (ladder(4), "Cold", ["Bål"], "Bål"),
        (ladder(4), None, [], None),
        ({"id": "c", "solution": {"words": ["cord"]}}, "Plain", more, "Plain"),
        ({"id": "c", "solution": {"words": ["cord"]}}, None, more, None),
    ]
    program = f"""
    const chosen = {json.dumps(cases)}.map(([puzzle, plain, more]) => client.clueFor(
      puzzle, "cord", new Map(plain ? [["cord", plain]] : []), new Map([["cord", more]])));
    console.log(JSON.stringify(chosen));"""
    assert json.loads(node(desk, PRELUDE + program)) == [case[-1] for case in cases]


def test_a_missing_day_says_so_whatever_the_host_answers(desk):
    program = """
    const report = (error) => console.log(`${error.name}: ${error.message}`);
    await client.loadDay("packs/no", "1999-01-01", load).catch(report);
    for (const [body, status] of [["", 404], ["<!doctype html>", 200], ["{}", 200], ["", 503]]) {
      globalThis.fetch = async () => new Response(body, { status });
      await client.loadDay("packs/no", "1999-01-01").catch(report);
    }"""
    assert node(desk, PRELUDE + program).splitlines() == [
        *["MissingPackError: There are no puzzles for 1999-01-01 in packs/no"] * 4,
        "Error: packs/no/1999-01-01.json answered 503",
    ]


@pytest.mark.parametrize("edition", ["format-1/en", "format-1/nb", "format-2/en", "format-2/nb"])
def test_todays_client_plays_the_packs_of_each_release(built_toy, edition):
    release, code = edition.split("/")
    packs = TESTS / "released" / release / "exported/packs" / code
    days = [json.loads(path.read_bytes()) for path in sorted(packs.glob("2*.json"))]
    client = built_toy.packs.parent / "client/puzzles.js"
    command = [tool("node"), TESTS / "old_client_plays.mjs", client, packs]
    won = json.loads(subprocess.check_output(command))
    assert won == [puzzle["id"] for day in days for puzzle in day["ladders"] + day["grids"]] != []
