import re

import pytest
from conftest import config
from slips import DAY


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "day",
            "lengths",
            "lenghts",
            'line 3: ladders.lenghts: no such setting. Did you mean "lengths"',
        ),
        (
            "day",
            "par: [4, 6]",
            "pars: [4, 6]",
            'ladders.levels[1].pars: no such setting. Did you mean "par"',
        ),
        ("day", "[4, 6]", "[6, 4]", "line 6: ladders.levels[1].par: the range [6, 4] is empty"),
        ("day", "[4, 6]", "[2, 2]", "level 2: a detour takes 3 steps"),
        ("day", "size: 4x4", "size: 4x4, par: [9, 9]", "Try par: [5, 7]"),
        ("day", "4x4", "9x9", "each 3 to 8"),
        ("day", "seed: 1", "seed: 1\nseed: 2", 'line 2: "seed" is set twice'),
        ("day", "seed: 1", "format: 2", "reads format 1"),
        ("day", "[3]", "[3", "Indent with spaces"),
        (
            "day",
            "endpoint_days: 3",
            "endpoint_days: soon",
            "rests.endpoint_days: the value should be",
        ),
        ("no", "alphabet", "alfabet", 'Did you mean "alphabet"'),
        ("no", "name: Toy", "day: {rests: {midle_uses: 1}}", "line 1: day.rests.midle_uses"),
    ],
)
def test_a_bad_setting_gets_file_key_and_suggestion(toy, file, old, new, message):
    toy.edit(f"configs/{file}.yaml", old, new)
    said = toy.run(code=2).err
    assert f"configs/{file}.yaml" in said
    assert message in said


def test_yaml_leaves_words_as_text(toy):
    toy.edit("configs/no.yaml", "[s]", "[no, on, off, yes, null]\ntiers: {borrows_from: no}")
    language = config(toy).language
    assert language.endings == ["no", "on", "off", "yes", "null"]
    assert language.tiers.borrows_from == "no"


def test_a_language_overrides_the_day(toy):
    toy.edit("configs/no.yaml", "name: Toy", "day: {grids: {slots: []}}")
    toy.run(days=2)
    assert [(len(day["ladders"]), day["grids"]) for day in toy.days()] == [(2, [])] * 2


def test_a_day_of_grids_alone(toy):
    toy.edit("configs/no.yaml", "name: Toy", "day: {ladders: {levels: []}}")
    toy.run(days=2)
    toy("verify")
    assert [(day["ladders"], len(day["grids"])) for day in toy.days()] == [([], 1)] * 2


@pytest.mark.parametrize("pattern", ["b(?=a)", "(?<!b)a", r"(b)a\1", r"ab\Z"])
def test_a_pattern_that_only_python_could_run_is_refused_with_its_line(toy, pattern):
    re.compile(pattern)
    toy.edit("configs/no.yaml", "endings", f"hidden_patterns: ['{pattern}']\nendings")
    assert "no.yaml, line 5: hidden_patterns[0]" in toy.run(code=2).err


def test_a_pattern_that_only_polars_can_run_is_taken(desk):
    word = desk.day("2027-01-10")["ladders"][0]["start"]
    desk.edit(
        "configs/no.yaml", "endings", rf"hidden_patterns: ['^{word[:2]}\p{{L}}$']" "\nendings"
    )
    assert desk.on("explain", word, "--json").json()["tier"] == "hidden"


@pytest.mark.parametrize(
    ("form", "message"),
    [("? {}\n: 1", "a key must be a plain name"), ("seed: {}", "over the limit")],
)
def test_nested_yaml_aliases_are_refused(toy, form, message):
    nests = [f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(9)]
    nested = f"[&a0 [x], {', '.join(nests)}]"
    (toy.root / DAY).write_text(form.format(nested))
    said = toy.run(code=2).err
    assert "day.yaml" in said
    assert message in said
