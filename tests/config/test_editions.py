import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Desk, jan, puzzles

SUNDAY = """weekdays:
  sun: {grids: {slots: [{size: 4x4}, {size: 5x5}]}}
  mon: {ladders: {levels: [{level: 1, par: [2, 2]}]}}
rests:"""


def child_of(desk, more=""):
    desk.write("configs/no-barn.yaml", f"extends: no\nname: Barn\n{more}")
    return Desk(desk.root, "no-barn")


def test_an_edition_takes_its_parents_words_and_has_its_own_calendar(desk):
    links = desk.rows("""SELECT start, "end" FROM no.ladders WHERE len(slots) > 0 LIMIT 60""")
    desk.write("curated/no/links.csv", "start,end\n" + "\n".join(map(",".join, links)))
    desk.on("redeal", "2027-01-04")
    child = child_of(desk, "day: {rests: {planted_days: 2}}")
    desk.run()
    assert all(any(puzzle.link for puzzle in day.puzzles) for day in child.edition.days(jan(4)))
    index = json.loads((child.packs / "index.json").read_bytes())
    assert (index["name"], index["locale"]) == ("Barn", "no")

    one, other = child.edition.day(jan(10)).puzzles[0].words
    for word in (one, other):
        desk.on("mark", word, "hidden")
    child.on("mark", other, "featured")
    desk.run()
    assert [child.edition.explain(word).tier for word in (one, other)] == ["hidden", "featured"]
    assert desk.edition.explain(other).tier == "hidden"
    desk("verify")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"aa": "extends: xx"}, "aa.yaml, line 1: extends: There is no configs/xx.yaml"),
        ({"aa": "extends: bb", "bb": "extends: aa"}, "aa extends bb extends aa"),
        ({"aa": "extends: no\nonly_words: lost.txt"}, "lost.txt"),
        ({"aa": "extends: no\nmarks: [lost.csv]"}, "no raw_wordlists/lost.csv"),
        ({"aa": "extends: no\nday: {weekdays: {sunday: {}}}"}, 'Did you mean "sun"'),
        ({"aa": "extends: no\nday: {weekdays: {sun: {ladders: {lengths: [4]}}}}"}, "nothing else"),
    ],
)
def test_a_bad_edition_is_named(toy, files, message):
    for code, text in files.items():
        toy.write(f"configs/{code}.yaml", text)
    assert message in toy.run("--lang", "aa", code=2).err


def test_only_words_limits_what_is_shown_and_says_how_long_it_lasts(desk):
    known = [word.word for word in desk.edition.words()]
    listed = set(known[::3] + known[1::3])
    desk.write("raw_wordlists/school.txt", "\n".join(sorted(listed)))
    child = child_of(desk, "only_words: school.txt")
    said = child.on("run", "--days", 600, code=1).err
    assert re.search(r"in configs/day.yaml, or add words to only_words", said)
    days = int(re.search(r"support (\d+) days", said)[1])
    child.on("run", "--days", days)
    assert {
        word for day in child.edition.days() for p in day.puzzles for word in p.solution
    } <= listed
    ours, theirs = (
        json.loads(next(each.packs.glob("lexicons/*")).read_bytes()) for each in (child, desk)
    )
    assert ours["accepted"] == theirs["accepted"]
    desk("verify")


def test_a_weekday_has_its_own_slots(desk):
    released = desk.day("2027-01-03")
    desk.edit("configs/day.yaml", "rests:", SUNDAY)
    desk.run()
    slots = {day.date.day: [puzzle.slot for puzzle in day.puzzles] for day in desk.edition.days()}
    assert slots[10] == ["ladder-1", "ladder-2", "grid-4x4", "grid-5x5"]
    assert (slots[11], desk.day("2027-01-11")["ladders"][0]["par"]) == (["ladder-1", "grid-4x4"], 2)
    assert (slots[12], desk.day("2027-01-03")) == (slots[3], released)
    assert "different slots" in desk.on("swap", "2027-01-10", "2027-01-12", code=2).err
    assert desk.edition.find(jan(17), "grid-5x5")
    assert "grid-5x5" in desk.edition.status().supply
    desk("verify")
    desk("report")


def test_the_british_edition_is_one_step_away(english, tmp_path):
    assert not (english.packs.parent / "en-gb").exists()
    puzzles("init", tmp_path)
    shutil.copy(tmp_path / "configs/examples/en-gb.yaml", tmp_path / "configs")
    words = Desk(tmp_path, "en-gb").edition.words("^(colou?r|gr[ae]y)$")
    assert {word.word: word.tier for word in words} == {
        **dict.fromkeys(["colour", "grey"], "featured"),
        **dict.fromkeys(["color", "gray"], "accepted"),
    }


@pytest.mark.skipif(not Path("/usr/share/dict/nynorsk").exists(), reason="needs wnorwegian")
@pytest.mark.slow
def test_the_documented_steps_make_nynorsk(tmp_path):
    page = (Path(__file__).parents[2] / "docs/editions.md").read_text("utf-8")
    steps = re.search(r"## Nynorsk.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    puzzles("init", tmp_path)
    script = f'puzzles() {{ "{sys.executable}" -m pipeline "$@"; }}\n{steps}'
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "nn: 240 puzzles on 30 days proved" in done.stdout


@pytest.mark.slow
def test_the_childrens_example_gives_a_year_and_refuses_hidden_words(english, tmp_path):
    desk = Desk(english.root, "en-kids").copy(tmp_path / "kids")
    desk.write("configs/en-kids.yaml", (desk.root / "configs/examples/en-kids.yaml").read_text())
    desk.on("run", "--through", "2027-12-31")
    listed = set((desk.root / "raw_wordlists/en/children.txt").read_text("utf-8").split())
    days = desk.edition.days()
    assert len(days) == 365
    assert {word for day in days for p in day.puzzles for word in p.solution} <= listed
    assert desk.edition.verify().faults == ()
    assert desk.edition.status().unclued == ()
    hidden = {word for (word,) in desk.rows("SELECT word FROM en.words WHERE tier = 'hidden'")}
    for path in desk.packs.glob("lexicons/*"):
        assert hidden.isdisjoint(json.loads(path.read_bytes())["accepted"])
    assert english.edition.ladder("heal", "hail").par == 2  # Through a hidden word.
    assert desk.edition.ladder("heal", "hail").par == 3
