"""Clues: the shipped ones, an editor's own, and where they appear."""

import csv
import json
import re
from collections import defaultdict

import pytest
from conftest import Desk, jan, puzzles
from slips import released

from pipeline.kinds.ladders.plain import neighbours_of

FORMULA = "=SUM(1;2) <b>& co</b>"


def packed_clues(desk):
    index = json.loads((desk.packs / "index.json").read_bytes())
    files = (desk.packs / path for path in index.get("clues", {}).values())
    return {word: clue for path in files for word, clue in json.loads(path.read_bytes()).items()}


def rung(desk, day=10):
    return desk.edition.day(jan(day)).puzzles[0].solution[1]


def test_every_word_that_can_be_shown_has_a_clue(real):
    words, clues = real.edition.words(), packed_clues(real)
    steps = neighbours_of(w.word for w in words if len(w.word) <= 5 and w.tier != "blocked")
    shown = {
        each.word
        for each in words
        if each.tier == "featured" or (each.tier == "familiar" and each.word in steps)
    }
    assert len(shown) > 7000
    assert shown - set(clues) == set()
    assert real.edition.status().unclued == ()
    assert max(map(len, clues.values())) <= 60
    unshown = {each.word for each in words if each.tier == "hidden"}
    assert [c for c in clues.values() if unshown & set(re.findall(r"\w+", c.lower()))] == []


def test_words_that_can_follow_the_same_word_have_different_clues(real):
    clues = packed_clues(real)
    for following in neighbours_of(word for word in clues if len(word) <= 5).values():
        by_clue = defaultdict(list)
        for word in following:
            by_clue[clues[word].lower()].append(word)
        assert [words for words in by_clue.values() if len(words) > 1] == []


def test_a_clue_reaches_released_days_and_changes_none_of_their_bytes(desk):
    word, before = rung(desk, 1), released(desk)
    assert word in desk.edition.status().unclued
    assert desk.on("clue", word.upper(), "Shut in a vault", "--json").json()["changes"] == []
    assert packed_clues(desk) == {word: "Shut in a vault"}
    assert released(desk) == before
    assert word not in desk.edition.status().unclued
    desk("verify")

    desk.on("clue", word, "")
    assert packed_clues(desk) == {}
    assert list(desk.packs.glob("clues/*")) == []


def test_hint_explain_and_sheet_show_the_clue_as_text(desk):
    ladder = desk.edition.day(jan(10)).puzzles[0]
    word = desk.on("hint", *ladder.words, "--json").json()["next"]
    for each in {word, ladder.solution[1]}:
        desk.on("clue", each, FORMULA)
    assert FORMULA in desk.on("hint", *ladder.words).out
    assert FORMULA in desk.on("explain", word).out
    assert f",'{FORMULA}" in (desk.curated / "my-clues.csv").read_text("utf-8")
    rows = csv.DictReader(desk.on("sheet", jan(10)).out.splitlines())
    assert next(rows)["clues"].startswith(f"'{FORMULA}")
    assert packed_clues(desk)[word] == FORMULA


def test_an_own_clue_overrules_the_shipped_one_and_a_child_inherits_it(desk):
    one, other = desk.edition.day(jan(10)).puzzles[0].words
    desk.write("curated/no/clues.csv", f"word,clue\n{one},Shipped first\n{other},Shipped next\n")
    desk.write("configs/no-x.yaml", 'extends: "no"\n')
    desk.run(days=3)
    desk.on("clue", one, "Quite my own")
    for lang in ("no", "no-x"):
        assert packed_clues(Desk(desk.root, lang)) == {one: "Quite my own", other: "Shipped next"}


def test_an_own_clue_survives_a_refresh_even_if_typed_into_the_shipped_sheet(tmp_path):
    puzzles("init", tmp_path)
    desk = Desk(tmp_path, "en")
    (tmp_path / "configs/nb.yaml").unlink()
    desk.write("curated/en/my-clues.csv", "word,clue\nbait,Worm on a hook\n")
    shipped = (desk.curated / "clues.csv").read_text("utf-8")
    desk.write("curated/en/clues.csv", re.sub(r"(?m)^otter,.*", "otter,Typed by hand", shipped))
    puzzles("init", tmp_path, "--refresh")
    assert (desk.curated / "clues.csv").read_text("utf-8") == shipped
    clues = [desk.edition.explain(word).clue for word in ("bait", "otter")]
    assert clues == ["Worm on a hook", "Typed by hand"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{word}," + "x" * 61, "61 characters, and 60 is the limit"),
        ("{word},Not {word}!", "gives it away"),
        ("ooo,Nobody knows it", '"ooo" is not a word'),
    ],
)
def test_a_bad_clue_is_refused_with_its_line_and_nothing_is_lost(desk, row, message):
    row, before = row.format(word=rung(desk)), desk.files()
    assert message in desk.on("clue", *row.split(","), code=2).err
    assert desk.files() == before
    desk.write("curated/no/my-clues.csv", f"word,clue\n{rung(desk, 11)},Quite good\n{row}\n")
    before = desk.files()
    said = desk.run(code=2).err
    assert "my-clues.csv, line 3" in said and message in said
    assert desk.files() == before


@pytest.mark.parametrize(
    ("word", "clue"),
    [("ran", "Did some running"), ("mice", "More than one mouse"), ("sunshine", "See it shine")],
)
def test_a_clue_may_hold_no_relative_of_its_word(english, word, clue):
    assert "gives it away" in english.on("clue", word, clue, "--dry-run", code=2).err


def test_hiding_a_word_takes_away_its_clue_and_each_clue_that_holds_it(desk):
    hidden, other = rung(desk, 10), rung(desk, 12)
    desk.on("clue", hidden, "Plain enough")
    desk.on("clue", other, f"Like {hidden}")
    assert "my-clues.csv, line 3: this clue holds" in desk.on("mark", hidden, "hidden").out
    assert "Reword it" in desk("status").out
    assert packed_clues(desk) == {}
    assert "never shown" in desk.on("clue", other, f"Like {hidden}", code=2).err


def test_verify_finds_a_changed_or_missing_file_of_clues(desk):
    desk.on("clue", word := rung(desk), "Plain enough")
    (path,) = desk.packs.glob("clues/*")
    path.write_text(json.dumps({word: f"It is {word}"}))
    faults = desk("verify", code=1).out
    assert "does not match its name" in faults and "holds it" in faults
    path.unlink()
    assert "No such file" in desk("verify", code=1).out


def test_a_bad_clue_costs_a_nightly_job_no_day(desk, tmp_path):
    good, bad = rung(desk, 10), rung(desk, 12)
    desk.write("curated/no/my-clues.csv", f"word,clue\n{good},Quite good\n{bad},It is {bad}\n")
    said = desk("publish", tmp_path / "www", code=1).err
    assert said.count("my-clues.csv, line 3") == 1
    assert (tmp_path / "www/packs/no/2027-01-21.json").is_file()
    assert packed_clues(desk) == {good: "Quite good"}
    assert "my-clues.csv, line 3" in desk.run(code=2).err
