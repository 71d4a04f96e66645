"""`calibrate`, on simulated plays by players of mixed skill."""

import json
from datetime import date

import numpy as np
import pytest
from conftest import Desk, jan

from pipeline.config.documents import with_setting

HEADER = "id,player,solved,moves,seconds,hints"
PATIENCE = 150  # Seconds, after which a simulated player gives up.


@pytest.fixture(scope="module")
def game(real_root, tmp_path_factory):
    """The real year of English alone."""
    desk = Desk(real_root, "en").copy(tmp_path_factory.mktemp("game") / "desk")
    (desk.root / "configs/nb.yaml").unlink()
    return desk


def simulated(desk, log_seconds, seed, each=12):
    """Plays of the first ladders. `log_seconds` is SQL for how long each takes most players."""
    luck, rows = np.random.default_rng(seed), []
    ladders = desk.rows(
        f"""SELECT id, l.par, {log_seconds} FROM {desk.lang}.ladders l
        JOIN {desk.lang}.calendar c USING (id) WHERE title IS NULL
        ORDER BY date, slot LIMIT 400"""
    )
    slowness = np.sort(luck.normal(0, 0.6, 300))
    for id, par, took in ladders:
        # Only the quick try the long ladders, which makes those look easy in a plain average.
        for player in luck.choice(300 if par < 6 else 120, each, replace=False):
            seconds = np.exp(float(took) + slowness[player] + luck.normal(0, 0.35))
            solved, seconds = seconds < PATIENCE, min(seconds, PATIENCE)
            seconds = 40_000 if luck.random() < 0.02 else seconds  # Left open overnight.
            rows.append(f"{id},p{player},{'yes' if solved else 'no'},{par},{seconds:.1f},0")
    return rows


def calibrated(desk, rows, *flags, header=HEADER, name="plays.csv"):
    plays = desk.write(name, "\n".join([header, *rows, ""]))
    return desk.on("calibrate", plays, "--json", *flags).json()


@pytest.mark.slow
def test_a_planted_bias_is_recovered_and_governs_only_new_days(game, tmp_path):
    desk = game.copy(tmp_path / "desk")
    # These players find a switch of vowel and consonant 8 points harder than the score does.
    plays, before = simulated(desk, "3 + (points + 8 * switches) / 40", seed=1), desk.ids()
    files = desk.files("configs", "curated")
    found = calibrated(desk, plays)
    ladders, weights = found["ladders"], found["ladders"]["weights"]
    assert ladders["better"] and ladders["after"] > max(0.95, ladders["before"] + 0.02)
    assert weights["switches"] / weights["effort"] == pytest.approx(9.5 / 13, rel=0.2)
    assert weights["par"] / weights["effort"] == pytest.approx(6 / 13, rel=0.3)
    assert (ladders["plays"], found["grids"]["better"]) == (len(plays), False)
    assert found["left_open"] == sum("40000" in play for play in plays)
    assert len(ladders["misplaced"]) == 10
    assert desk.files("configs", "curated") == files

    assert calibrated(desk, plays, "--apply")["applied"]
    assert desk.ids() == before
    assert desk.edition.history()[-1].action == "calibrate"
    desk.on("run", "--days", 366)
    new = {p.id: p.difficulty for p in desk.edition.day(date(2028, 1, 1)).puzzles[:5]}
    query = f"SELECT id, difficulty FROM en.ladders WHERE id IN {tuple(new)}"
    assert dict(desk.rows(query)) == new != dict(game.rows(query))
    desk("verify")
    assert not calibrated(desk, plays)["ladders"]["better"]


@pytest.mark.parametrize("truth", ["4", "3 + points / 40"], ids=["noise", "the score itself"])
@pytest.mark.slow
def test_nothing_is_better_where_there_is_nothing_to_learn(game, truth):
    files = game.files("configs", "curated")
    found = calibrated(game, simulated(game, truth, seed=2), "--apply")
    assert (found["ladders"]["better"], found["applied"]) == (False, False)
    assert game.files("configs", "curated") == files


def test_too_few_plays_say_how_many_are_needed(desk):
    plays = desk.write("plays.csv", "\n".join([HEADER, *simulated(desk, "4", seed=3, each=2)[:10]]))
    assert "It needs about 500" in desk.on("calibrate", plays).out


def test_any_way_of_saving_gives_the_same_result(desk):
    plays = simulated(desk, "3 + points / 40", seed=4, each=4)
    clean = calibrated(desk, plays)
    assert clean["ladders"]["before"] > 0.5
    for separator, yes, no in ((";", "TRUE", "FALSE"), ("\t", "1", "0")):
        rows = (p.replace(",", separator).replace(".", ",") for p in plays)
        rows = [row.replace("yes", yes).replace("no", no) + "\r" for row in rows]
        header = "\ufeff" + HEADER.upper().replace(",", separator)
        assert calibrated(desk, rows, header=header) == clean
    names = HEADER.title().split(",")[:-1]
    lines = [json.dumps(dict(zip(names, play.split(","), strict=False))) for play in plays]
    assert calibrated(desk, lines, header="", name="plays.jsonl") == clean


@pytest.mark.parametrize("seconds", ["1234", "1 234,0", "1,234.0", "1.234,0", "1,234"])
def test_thousands_may_be_grouped(desk, seconds):
    plays = f'{HEADER}\n{desk.edition.day(jan(1)).puzzles[0].id},a,yes,9,"{seconds}"\n'
    (played,) = desk.edition.calibrate(desk.write("plays.csv", plays)).ladders.puzzles
    assert played.seconds == 1234


def test_unknown_and_impossible_rows_are_counted(desk):
    id = desk.edition.day(jan(1)).puzzles[0].id
    impossible = [f"{id},a,yes,1,30", f"{id},a,yes,9,-4", f"{id},a,maybe,9,30", f"{id},,no,9,30"]
    found = calibrated(desk, [f"{id},a,yes,9,30", "f00000000000,a,yes,9,30", *impossible])
    assert (found["ladders"]["plays"], found["unknown"], found["impossible"]) == (1, 1, 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,player,solved,moves\n", 'line 1: the column "seconds" is missing'),
        ('{"id": "f", "solved": true}\n', 'line 1: the column "player" is missing'),
        ("", "holds no plays"),
    ],
)
def test_a_bad_file_is_refused(desk, content, message):
    assert message in desk.on("calibrate", desk.write("plays.csv", content), code=2).err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name: X  # Ours.\n", "name: X  # Ours.\nday:\n  weights: {a: 1.5}\n"),
        ("day:\n  seed: 2\n", "day:\n  weights: {a: 1.5}\n  seed: 2\n"),
        ("day: {seed: 2}\n", "day: {weights: {a: 1.5}, seed: 2}\n"),
        ("day:\n  weights:\n    a: 9\n# End.\n", "day:\n  weights:\n    {a: 1.5}\n# End.\n"),
        ("day:\nname: X\n", "day: {weights: {a: 1.5}}\nname: X\n"),
    ],
)
def test_writing_weights_keeps_the_rest_of_the_file(before, after):
    assert with_setting(before, ("day", "weights"), {"a": 1.5}) == after


@pytest.mark.slow
def test_weights_that_fewer_grids_fit_still_fill_a_later_year(game, tmp_path):
    desk, luck = game.copy(tmp_path / "desk"), np.random.default_rng(5)
    grids = desk.rows(
        "SELECT id, g.par, turns FROM en.grids g JOIN en.calendar USING (id) ORDER BY 1"
    )
    plays = [
        f"{id},p{luck.integers(100)},yes,{par},{np.exp(3 + turns / 4 + luck.normal(0, 0.3)):.1f},0"
        for id, par, turns in grids
        for _ in range(4)
    ]
    assert calibrated(desk, plays, "--apply")["applied"]
    desk.on("run", "--days", 730)
