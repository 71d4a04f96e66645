"""The default workspace, on the real word lists."""

import gzip
import json
from collections import Counter, defaultdict
from datetime import date
from itertools import groupby, pairwise
from statistics import mean

import jsonschema
import pytest
from conftest import Desk, moved, puzzles

from benchmarks import quality


def assert_varied(days):
    """The variety rules, counted afresh from the packs."""
    ends, planted, middles, pairs = defaultdict(list), defaultdict(list), defaultdict(list), []
    for number, day in enumerate(days):
        for ladder in day["ladders"]:
            pairs.append(frozenset((ladder["start"], ladder["end"])))
            for step, word in enumerate(ladder["solution"]):
                (middles if 0 < step < ladder["par"] else ends)[word].append(number)
        for grid in day["grids"]:
            planted[grid["solution"]["words"][0]].append(number)
    lengths = [[len(ladder["start"]) for ladder in day["ladders"]] for day in days]
    assert all(len(set(day)) > 1 for day in lengths)
    for level in zip(*lengths, strict=True):
        assert max(len(list(run)) for _, run in groupby(level)) <= 14
    assert len(set(pairs)) == len(pairs)
    assert all(b - a > 30 for used in ends.values() for a, b in pairwise(used))
    assert all(b - a > 365 for used in planted.values() for a, b in pairwise(used))
    assert all(
        b - a >= 30 for used in middles.values() for a, b in zip(used, used[5:], strict=False)
    )


@pytest.mark.slow
def test_the_year_is_proved(real_root):
    assert puzzles("-C", real_root, "verify").out.count("2,920 puzzles on 365 days proved") == 2


def test_the_year_has_the_promised_shape(real):
    days = real.days()
    assert_varied(days)
    for place, (low, high) in enumerate([(4, 4), (4, 5), (5, 6), (5, 7), (6, 8)]):
        ladders = [day["ladders"][place] for day in days]
        assert all(low <= ladder["par"] <= high for ladder in ladders)
    assert {len(ladder["start"]) for day in days for ladder in day["ladders"]} == {3, 4, 5}
    for place, (low, high) in enumerate([(15, 30), (31, 44), (45, 60)]):
        grids = [day["grids"][place] for day in days]
        assert all(low <= grid["difficulty"] <= high for grid in grids)
        assert max(Counter(grid["par"] for grid in grids).values()) <= 0.7 * 365
        side, paths = 4 + place, [grid["solution"]["cells"] for grid in grids]
        for axis in (0, 1):
            assert all(max(Counter(cell[axis] for cell in path).values()) < side for path in paths)
            assert all(sum(path[0][axis] == edge for path in paths) > 50 for edge in (0, side - 1))


@pytest.mark.slow
def test_levels_get_harder_for_a_player_that_the_score_was_not_fitted_to(real):
    ladders = quality.played(real.root, real.lang, "ASC", 120)
    assert quality.rank_correlation(ladders, "difficulty", "effort") >= 0.8
    gain = [quality.rank_correlation(ladders, name, "effort") for name in ("difficulty", "par")]
    assert gain[0] >= gain[1] + 0.05
    assert all(b >= 1.1 * a for a, b in pairwise(quality.effort_by_level(ladders)))


def test_the_year_is_vivid_and_wears_out_no_step(real):
    vivid = {each.word for each in real.edition.words() if each.picture}
    puzzles = [puzzle for day in real.edition.days() for puzzle in day.puzzles]
    ladders = [each for each in puzzles if each.kind == "ladders"]
    assert mean(vivid.issuperset(each.words) for each in ladders if not each.link) >= 0.85
    assert mean(each.words[0] in vivid for each in puzzles if each.kind == "grids") >= 0.93
    assert max(Counter(word for each in ladders for word in each.to_find).values()) <= 26
    trios = (zip(p.solution, p.solution[1:], p.solution[2:], strict=False) for p in ladders)
    assert max(Counter(min(t, t[::-1]) for each in trios for t in each).values()) <= 4


def test_links_fill_every_level_and_no_ladder_bars_a_word(real):
    links = [x for day in real.days() for x in day["ladders"] if "link" in x]
    assert min(Counter(x["level"] for x in links)[level] for level in range(1, 6)) >= 20
    assert all(x["why"] for x in links)
    assert not any("barred" in x for day in real.days() for x in day["ladders"])
    assert len(list(real.curated.glob("lexicons/*"))) == 3


@pytest.mark.slow
def test_every_file_fits_its_schema(real):
    schemas = {
        p.name.split(".")[0]: json.loads(p.read_bytes()) for p in real.packs.glob("schema/*")
    }
    validators = {name: jsonschema.Draft202012Validator(schema) for name, schema in schemas.items()}
    further = json.loads((real.packs / "index.json").read_bytes())["more_clues"].values()
    for path in [*real.packs.rglob("*.*"), real.packs.parent / "languages.json"]:
        content = json.loads(path.read_bytes())
        if path.parent.name == "schema":
            jsonschema.Draft202012Validator.check_schema(content)
        else:
            name = {"lexicons": "lexicon", "clues": "clues"}.get(path.parent.name, path.stem)
            name = "more_clues" if f"clues/{path.name}" in further else name
            validators.get(name, validators["day"]).validate(content)
    assert not validators["day"].is_valid(real.days()[0] | {"number": "1"})


def test_packs_are_small_and_credited(real):
    def size(path):
        return len(gzip.compress(path.read_bytes()))

    assert max(map(size, real.packs.glob("????-??-??.json"))) <= 5_000
    ladders = [ladder for day in real.days() for ladder in day["ladders"]]
    lexicons = {real.packs / ladder["lexicon"] for ladder in ladders}
    assert sum(map(size, [*real.packs.glob("2027-01-*"), *lexicons])) <= 200_000
    source, frequencies = json.loads((real.packs / "index.json").read_bytes())["credits"]
    assert {"en": "Kevin Atkinson", "nb": "Norsk Ordbank"}[real.lang] in source["licence_text"]
    assert "SUBTLEX" in frequencies["credit"]


@pytest.mark.soak
@pytest.mark.parametrize("lang", ["en", "nb"])
def test_ten_years_fill_and_stay_as_hard(real_root, tmp_path, lang):
    desk = Desk(real_root, lang).copy(tmp_path / "decade")
    desk.on("run", "--days", 3653, "--through", "2040-01-01")
    days = desk.days()
    assert len(days) == 3653
    assert_varied(days)
    linked = days[: {"en": 800, "nb": 470}[lang]]
    assert all(any("link" in ladder for ladder in day["ladders"]) for day in linked)
    for place in range(5):
        first, last = (
            sum(d["ladders"][place]["difficulty"] for d in y) for y in (days[:365], days[-365:])
        )
        assert last == pytest.approx(first, rel=0.1)
    assert len(gzip.compress((desk.curated / "calendar.jsonl").read_bytes())) < 3_000_000


@pytest.mark.parametrize("lang", ["en", "nb"])
@pytest.mark.slow
def test_other_sizes_fill_a_year(tmp_path, lang):
    puzzles("init", tmp_path)
    (tmp_path / "configs/day.yaml").write_text(
        "grids: {slots: [{size: 3x3}, {size: 5x6}, {size: 8x8}]}"
    )
    desk = Desk(tmp_path, lang)
    desk.on("run", "--through", "2040-01-01")
    assert "1,095 puzzles" in desk("verify").out
    assert [grid["size"] for grid in desk.days()[-1]["grids"]] == ["3x3", "5x6", "8x8"]


@pytest.mark.slow
def test_the_whole_year_can_be_redealt(real, tmp_path):
    desk = real.copy(tmp_path / "desk")
    before = desk.ids()
    desk.on("redeal", "2027-01-10")
    assert len(moved(before, desk.ids())) == 356 * 8


@pytest.mark.slow
def test_the_british_edition_fills_a_year_beside_its_parent(english, tmp_path):
    desk = Desk(english.root, "en-gb").copy(tmp_path / "desk")
    desk.write("configs/en-gb.yaml", (desk.root / "configs/examples/en-gb.yaml").read_text("utf-8"))
    desk.on("run")
    assert len(desk.edition.days()) == 365


@pytest.mark.slow
def test_a_holiday_plants_other_words_the_next_year(english, tmp_path):
    desk = english.copy(tmp_path / "desk")
    desk.on("run", "--days", 520)
    first, second = (
        {p.words for p in desk.edition.day(date(year, 6, 1)).puzzles if p.themed}
        for year in (2027, 2028)
    )
    assert len(first) == len(second) == 4 and not first & second


@pytest.mark.slow
def test_an_editors_theme_takes_a_scheduled_holidays_day(english, tmp_path):
    desk, words = english.copy(tmp_path / "desk"), "ship boat wave sail anchor harbor island"
    listed = desk.write("sea.txt", words)
    desk.on("theme", "2027-02-14", "2027-02-14", "--words", listed, "--title", "At sea")
    day = desk.edition.day(date(2027, 2, 14))
    themed = [p for p in day.puzzles if p.themed]
    assert (day.title, [p.kind for p in themed]) == ("At sea", ["ladders", "grids"])
    assert all(set(p.words) & set(words.split()) for p in themed)
