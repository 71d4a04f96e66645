"""Each rule of taste, seen to bind: a test here fails when its rule is taken away."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from conftest import config, jan

from pipeline import PinRefused, connect
from pipeline.io.sql import fetch, scored
from pipeline.kinds.grids import maker, plain
from pipeline.kinds.grids.puzzle import parse_path
from pipeline.kinds.grids.rules import GridWeights
from pipeline.kinds.ladders.maker import LadderMaker
from pipeline.kinds.ladders.puzzle import Ladder


def ladders(desk):
    return [(n, x["solution"]) for n, day in enumerate(desk.days()) for x in day["ladders"]]


def nearest(desk, parts):
    """The fewest days between two ladders that share a part."""
    seen = defaultdict(list)
    for number, solution in ladders(desk):
        for part in parts(solution):
            seen[part].append(number)
    return min(b - a for days in seen.values() for a, b in pairwise(days))


def passages(solution):
    return (frozenset(solution[i : i + 3]) for i in range(len(solution) - 2))


def with_rests(toy, tmp_path, rests):
    desk = toy.copy(tmp_path)
    day = (desk.root / "configs/day.yaml").read_text("utf-8").partition("rests:")[0]
    desk.write("configs/day.yaml", day + f"rests: {{endpoint_days: 0, middle_uses: 99, {rests}}}")
    desk.run(days=50)
    return desk


@pytest.mark.parametrize(
    ("parts", "loose", "tight", "days"),
    [
        (passages, "passage_days: 0", "passage_days: 9", 10),
        (passages, "passage_days: 0", "passage_days: 0, corridor_days: 12", 13),
        (set, "ladder_word_once_a_day: false", "ladder_word_once_a_day: true", 1),
    ],
)
def test_a_rest_keeps_ladders_apart(toy, tmp_path, parts, loose, tight, days):
    assert nearest(with_rests(toy, tmp_path / "a", loose), parts) < days
    assert nearest(with_rests(toy, tmp_path / "b", tight), parts) >= days


def test_rules_of_freshness_replace_nothing(desk):
    before = desk.ids()
    middles = {word for _, solution in ladders(desk)[::4] for word in solution[1:2]}
    desk.edit("configs/no.yaml", "endings:", f"glue_words: [{', '.join(middles)}]\nendings:")
    desk.edit("configs/day.yaml", "  levels:", "  max_glue_percent: 0\n  levels:")
    desk.edit("configs/day.yaml", "detour: true", "detour: true, aim: [20, 35]")
    desk.edit("configs/day.yaml", "rests: {", "rests: {corridor_days: 9, headword_days: 9, ")
    desk.run(days=30)
    assert before.items() <= desk.ids().items()
    assert not any(middles & set(solution[1:-1]) for n, solution in ladders(desk) if n >= 20)
    scores = [day["ladders"][1]["difficulty"] for day in desk.days()]
    assert [all(20 <= s <= 35 for s in part) for part in (scores[:20], scores[20:])] == [
        False,
        True,
    ]
    desk("verify")


def test_the_real_year_is_fresh(real):
    assert nearest(real, passages) > 30
    planted = {
        g["solution"]["words"][0]: n for n, day in enumerate(real.days()) for g in day["grids"]
    }
    ends = [(n, word) for n, solution in ladders(real) for word in (solution[0], solution[-1])]
    assert min(abs(planted[word] - n) for n, word in ends if word in planted) > 14
    assert max(day["ladders"][4]["difficulty"] for day in real.days()) <= 78
    facts = {
        w: rest
        for w, *rest in real.rows(
            f"SELECT word, plural, lemma FROM {real.lang}.words WHERE length < 6"
        )
    }
    for _, solution in ladders(real):
        middle = solution[1:-1]
        assert 2 * sum(facts[word][0] for word in middle) <= len(middle)
        assert 100 * sum(facts[word][1] != word for word in middle) <= 67 * len(middle)
    assert max(x["obscurity"] for day in real.days() for x in day["ladders"]) <= 42


@pytest.mark.parametrize("rule", ["plurals", "obscurity"])
def test_a_pin_is_refused_by_a_rule_of_taste_until_it_is_waived(english, rule):
    ((*ends,),) = english.rows(
        f"""SELECT start, "end" FROM en.ladders WHERE rejection = '{rule}' ORDER BY id LIMIT 1"""
    )
    day, others = jan(1).replace(year=2030), ["par", "detour", "difficulty"]
    with pytest.raises(PinRefused) as refused:
        english.edition.pin(day, ladder=ends, level=3, waive=others, dry_run=True)
    broken = [objection.rule for objection in refused.value.objections]
    assert rule in broken
    edit = english.edition.pin(day, ladder=ends, level=3, waive=[*others, *broken], dry_run=True)
    assert rule in edit.puzzles[0].waived


def test_plurals_are_counted_alike_when_made_and_when_rechecked(english):
    with connect(english.root) as tables:
        words = fetch(tables, "FROM en.words WHERE length = 4")
    ladder_maker = LadderMaker(config(english), words)
    pairs = pl.DataFrame({"start": ["cats", "cats"], "end": ["dogs", "cold"], "length": 4})
    made = ladder_maker.score(ladder_maker.solve(pairs))
    again = ladder_maker.recheck([Ladder.from_record("en", row) for row in made.rows(named=True)])
    assert made["plurals"][0] == 2
    assert made["plurals"].to_list() == again["plurals"].to_list()


def test_decoys_are_the_familiar_words_off_the_path(real):
    shown = f"SELECT word FROM {real.lang}.words WHERE tier IN ('familiar', 'featured') ORDER BY 1"
    familiar = [word for (word,) in real.rows(shown)]
    for rows, path, decoys in real.rows(
        f"SELECT rows, path, decoys FROM {real.lang}.grids LIMIT 40"
    ):
        cells = parse_path(path)
        along = {cells[i:j] for i in range(len(cells)) for j in range(len(cells) + 1)}
        assert decoys == sum(t.cells not in along for t in plain.traces(rows.split("/"), familiar))


def test_decoys_make_a_grid_harder_and_other_crossings_easier():
    features = pl.DataFrame({"decoys": [0, 9, 9], "crossings": [1, 1, 4], "chains": [1, 1, 4]})
    features = features.with_columns(turns=4, false_starts=0, word_obscurity=20, picture=0)
    script = Path(maker.__file__).with_name("score.sql")
    assert scored(script, features, GridWeights().model_dump())["difficulty"].to_list() == [
        8,
        23,
        17,
    ]
