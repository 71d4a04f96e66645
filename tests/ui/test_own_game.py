"""A game of one's own: the manual's ladder in React, on the client as npm installs it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from browsers import browser  # noqa: F401
from conftest import tool
from hosts import hosting
from made_up import LADDER, write_packs
from playing import NOON, arrive  # noqa: F401
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / "node_modules"
TYPED = """
import { type LadderGame, loadGames } from "word-puzzle-client";
import { localDate } from "word-puzzle-client/puzzles.js";
const { games } = await loadGames("packs/en", localDate());
// @ts-expect-error: with no types, this would pass.
export const typed: number = (games[0] as LadderGame).typed;
"""


@pytest.mark.slow
def test_the_manuals_react_ladder_builds_and_plays(arrive, built_toy, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=app, check=True, env=os.environ | {"NODE_PATH": str(TOOLS)})

    esbuild, tsc = (tool(str(TOOLS / ".bin" / name)) for name in ("esbuild", "tsc"))
    app, manual = tmp_path / "app", (ROOT / "docs/games.md").read_text("utf-8")
    write_packs(app / "packs")
    shutil.copytree(built_toy.packs.parent / "client", app / "packs/client")
    for name, text in {
        "package.json": '{"type": "module"}',
        "ladder.jsx": manual.split("```jsx\n")[1].split("```")[0],
        "typed.ts": TYPED,
        "index.html": '<meta charset="utf-8"><div id="root"></div><script src="out.js"></script>',
    }.items():
        (app / name).write_text(text, "utf-8")
    run(tool("npm"), "install", "--offline", "--no-audit", "./packs/client")
    run(tsc, "--noEmit", "--strict", "--module", "nodenext", "typed.ts")
    run(esbuild, "ladder.jsx", "--bundle", "--jsx=automatic", "--outfile=out.js")

    with hosting(app) as host:
        player = arrive(host.address)
        page = player.page
        page.goto(host.address)
        player.press("Hint")
        expect(page.get_by_role("note")).to_have_text("Clue: Thin rope")
        page.get_by_label("Next word").click()
        player.enter("cord", "cold")
        expect(page.get_by_role("status")).to_have_text("COLD is already in your ladder.")
        player.enter(*LADDER[2:])
        expect(page.locator("pre")).to_contain_text("Solved in 4 steps: on par, with 1 hint.")
        page.clock.set_system_time(NOON.replace(2030))
        page.reload()
        expect(page.locator("#root")).to_have_text(
            "There are no puzzles for 2030-03-05 in packs/en"
        )
