"""`--help`: its groups, and the example that each command ends with."""

import re
import shlex

import pytest
from conftest import Desk, jan, puzzles, with_small_pools

from pipeline import Workspace
from pipeline.ui.cli.help import EXAMPLES

SERVERS = {"desk", "preview"}  # They run until stopped, and have tests of their own.


def test_the_commands_are_grouped_and_each_has_an_example():
    said = puzzles("--help").out
    listed = re.findall(r"(?m)^  ([a-z]+)  ", said)
    assert (listed[:3], listed[-1], len(listed)) == (["generate", "init", "run"], "export", 45)
    for name in listed:
        assert f"Example: puzzles {name}" in puzzles(name, "--help").out


@pytest.mark.slow
def test_every_example_works_in_the_order_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    puzzles(*EXAMPLES["init"].split())
    monkeypatch.chdir(tmp_path := tmp_path / "my-game")
    (tmp_path / "configs/nb.yaml").unlink()  # One language is quicker.
    with_small_pools(Desk(tmp_path))
    (tmp_path / "sea.txt").write_text("ship boat wave sail reef anchor harbor island", "utf-8")
    (tmp_path / "old-puzzles.csv").write_text("date,start,end\n2026-01-01,lead,gold\n", "utf-8")
    puzzles(*EXAMPLES["run"].split())
    id = Workspace().edition("en").day(jan(20)).puzzles[1].id
    (tmp_path / "plays.csv").write_text(f"id,player,solved,moves,seconds\n{id},a,yes,9,30\n")
    for name, example in EXAMPLES.items():
        if name not in (*SERVERS, "init"):
            puzzles(*shlex.split(example.replace("f0123456789a", id)))


# With nothing scheduled, what each command that cannot work says. All others must succeed.
REFUSALS = {
    "Run `puzzles run`": "approve unapprove calibrate practice print redeal report sheet site swap "
    "verify",
    "Run `puzzles ingest` first": "filter graph sample solve score schedule",
    "Run `puzzles schedule` first": "export",
    "is not released yet": "reissue",
    "No scheduled puzzle has the id": "veto",
    "is not vetoed": "unveto",
    "Nothing is pinned": "unpin",
    "has a theme": "untheme",
    "no mark": "unmark",
}


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {*SERVERS, "init", "publish"}))
def test_with_nothing_scheduled_each_command_works_or_says_why_not(
    toy, built_toy, name, monkeypatch
):
    monkeypatch.chdir(toy.root)
    first, second = built_toy.edition.days(jan(1), jan(2))
    start, end = first.puzzles[0].words
    toy.write(
        "sea.txt", " ".join(w for day in (first, second) for p in day.puzzles for w in p.words)
    )
    toy.write("old-puzzles.csv", f"date,start,end\n2026-01-01,{start},{end}\n")
    toy.write("plays.csv", "id,player,solved,moves,seconds\nf0123456789a,a,yes,9,30\n")
    ours = dict.fromkeys(["cold", "cord", "head", "bait", "gout", "moon"], start)
    ours |= {"warm": end, "tail": end, "en": "no", "60": "3", "20": "3"}
    refusal = next((said for said, names in REFUSALS.items() if name in names.split()), "")
    done = toy(*(ours.get(part, part) for part in shlex.split(EXAMPLES[name])), code=None)
    assert (bool(done.code), refusal in done.err) == (bool(refusal), True), done
