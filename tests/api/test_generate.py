"""`generate`, the presets of `init`, and `explain`."""

import csv
import json
from datetime import date

import pytest
from conftest import Desk, jan, puzzles

import pipeline
from pipeline.kinds.ladders.plain import distances, neighbours_of


def generated(desk, *arguments):
    return desk("generate", "--json", *arguments).json()


def test_a_seed_repeats_a_set_and_each_call_without_one_differs(toy):
    one, other = (generated(toy, "--ladders", 6, "--grids", 2) for _ in range(2))
    assert one["ladders"] != other["ladders"]
    assert generated(toy, "--ladders", 6, "--grids", 2, "--seed", one["seed"]) == one
    assert f"--seed {one['seed']} repeats" in toy("generate", "--seed", one["seed"]).out


def test_a_set_gives_away_no_puzzle_in_use_and_reserves_nothing(toy):
    toy.run()
    toy.on("practice", "--count", 9)
    used = [*(p for day in toy.edition.days() for p in day.puzzles), *toy.edition.exercises()]
    before, made = toy.files(), toy.edition.generate(ladders=300, grids=30)
    assert (len(made.ladders), len(made.grids)) == (300, 30)
    subjects = {frozenset(each.words) for each in (*made.ladders, *made.grids)}
    assert len(subjects) == 330 and subjects.isdisjoint(frozenset(p.words) for p in used)
    assert toy.files() == before


def test_a_set_of_200_keeps_the_promises_and_shares_no_passage(english):
    pack = generated(english, "--ladders", 200, "--length", 4, "--seed", 1)
    (lexicon,) = pack["lexicons"].values()
    neighbours, familiar, passages = neighbours_of(lexicon["accepted"]), lexicon["familiar"], []
    for ladder in pack["ladders"]:
        words = ladder["solution"]
        assert distances(neighbours, words[0])[words[-1]] == ladder["par"]
        assert set(words) <= set(familiar) and ladder["lexicon"] in pack["lexicons"]
        passages += (min(t, t[::-1]) for t in zip(words, words[1:], words[2:], strict=False))
    assert len(pack["ladders"]) == 200 and len(set(passages)) == len(passages)


def test_the_options_choose_the_kind_level_and_size(toy):
    pack = generated(toy)
    assert ([x["level"] for x in pack["ladders"]], len(pack["grids"])) == ([1, 2], 1)
    pack = generated(toy, "--ladders", 4, "--level", 2)
    assert ([x["level"] for x in pack["ladders"]], pack["grids"]) == ([2] * 4, [])
    pack = generated(toy, "--grids", 2, "--size", "5x6")
    assert ([x["size"] for x in pack["grids"]], pack["ladders"]) == (["5x6"] * 2, [])


def test_each_puzzle_has_one_of_the_given_words(toy):
    words = [each.words[0] for each in toy.edition.generate(ladders=4, seed=1).ladders]
    listed = toy.write("spelling.txt", "\n".join([*words, "ooo"]))
    result = toy("generate", "--ladders", 4, "--words", listed, "--json")
    ends = [{x["start"], x["end"]} for x in result.json()["ladders"]]
    assert len(ends) == 4 and all(each.intersection(words) for each in ends)
    assert "ooo is no word" in result.err


def test_too_few_says_how_many_exist_and_that_many_can_be_had(toy):
    said = toy("generate", "--ladders", 20_000, "--level", 1, code=1).err
    count = int(said.partition("--ladders ")[2].partition(",")[0])
    assert "--level" in said
    assert len(generated(toy, "--ladders", count, "--level", 1)["ladders"]) == count


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ladders", 20_001], "20,000"),
        (["--grids", -1], "20,000"),
        (["--level", "1-9"], "The levels: 1 or 2"),
        (["--size", "9x9"], "not a size"),
        (["--length", 40], "2 to 15"),
        (["--words", "week.csv", "--out", "week.csv"], "another file"),
        (["--out", "set.pdf"], ".html, .csv or .json"),
    ],
)
def test_a_bad_request_names_its_cause(toy, arguments, cause):
    assert cause in toy("generate", *arguments, code=2).err


def test_the_three_kinds_of_file_hold_the_same_set(toy):
    for name in ("set.json", "set.csv", "set.html"):
        toy("generate", "--ladders", 3, "--seed", 5, "--out", toy.root / name)
    ladders = json.loads((toy.root / "set.json").read_bytes())["ladders"]
    with (toy.root / "set.csv").open(encoding="utf-8-sig") as file:
        assert [row["id"] for row in csv.DictReader(file)] == [x["id"] for x in ladders]
    assert "@page" in (toy.root / "set.html").read_text("utf-8")


def test_an_unscreened_edition_makes_no_set(toy):
    toy.edit("configs/no.yaml", "needs_offensive_marks: false", "")
    assert "not screened" in toy("generate", code=1).err


@pytest.mark.slow
def test_an_empty_folder_has_the_shipped_words_and_stays_empty(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.chdir(empty)
    made = pipeline.generate(clues=True)
    assert (made.pack["language"], len(made.ladders), len(made.grids)) == ("en", 5, 3)
    assert set(made.ladders[0].to_find) <= made.pack["clues"].keys()
    assert puzzles("ladder", "cold", "warm", "--json").json()["par"] == 4
    assert 'genitive of "båten"' in puzzles("explain", "båtens", "--lang", "nb").out
    assert list(empty.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "count"), [("ladders", 5), ("grids", 3), ("one-a-day", 1)])
def test_a_preset_gives_a_year_as_it_stands(tmp_path, preset, count):
    puzzles("init", tmp_path, "--lang", "nb", "--preset", preset)
    (run,) = pipeline.Workspace(tmp_path).run()
    assert (run.edition, run.days, run.puzzles) == ("nb", 365, 365 * count)
    if preset == "one-a-day":
        week = [day.puzzles[0] for day in Desk(tmp_path, "nb").edition.days(jan(4), jan(9))]
        assert [each.slot[-1] for each in week] == list("123345")
        assert {len(each.words[0]) for each in week} == {4}


def test_init_names_the_presets_and_editions_that_exist(tmp_path):
    assert "one-a-day" in puzzles("init", tmp_path, "--preset", "daily", code=2).err
    assert "en or nb" in puzzles("init", tmp_path, "--lang", "sv", code=2).err
    assert list(tmp_path.iterdir()) == []


def test_the_terms_add_up_to_the_difficulty(toy):
    toy.run(days=4)
    for puzzle in (p for day in toy.edition.days() for p in day.puzzles):
        facts = toy("explain", puzzle.id, "--json").json()
        points = {each["term"]: each["points"] for each in facts["terms"]}
        assert min(100, max(0, round(sum(points.values())))) == facts["difficulty"]
        assert "base" in points and "changed since" not in points


def test_the_terms_own_up_to_weights_that_have_changed(toy):
    toy.run(days=2)
    toy.edit("configs/day.yaml", "  lengths: [3]", "  lengths: [3]\n  weights: {base: 0}")
    scored = toy.edition.explain_puzzle(toy.edition.day(jan(1)).puzzles[1].id)
    assert scored.terms[-1].term == "changed since"
    assert sum(each.points for each in scored.terms) == pytest.approx(scored.difficulty)


def test_a_word_that_a_released_day_refuses_is_explained_and_the_remedy_works(toy):
    toy.run(days=6)
    assert "puzzles mark ooo accepted" in toy("explain", "ooo", "--date", jan(2)).out
    marked = toy("mark", "ooo", "accepted")
    assert "2027-01-01, 2027-01-02, 2027-01-03" in marked.out + marked.err
    assert toy.edition.explain("ooo", date=date(2027, 1, 5)).day.is_taken
    assert "puzzles reissue 2027-01-02" in toy.edition.explain("ooo", date=jan(2)).day.remedy
    toy("reissue", jan(2))
    assert toy.edition.explain("ooo", date=jan(2)).day.is_taken
