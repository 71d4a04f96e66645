"""`verify` fails on damaged folders, and on calendars that a faulty scheduler could have made."""

import json
import re
import shutil
from dataclasses import replace
from datetime import date

import pytest
from conftest import books, config, puzzles

from pipeline.calendar.days import Rest
from pipeline.calendar.files import save_calendar
from pipeline.publish.commit import write_packs
from pipeline.publish.packs import heading_of, pack_files

RELEASED, OPEN, LATER = date(2027, 1, 2), date(2027, 1, 10), date(2027, 1, 11)


def drop_first_day(desk):
    index = json.loads((desk.packs / "index.json").read_bytes())
    (desk.packs / index["days"].pop(0)["file"]).unlink()
    (desk.packs / "index.json").write_text(json.dumps(index), "utf-8")


def writing(name, text):
    return lambda desk: (desk.packs / name).write_text(text, "utf-8")


def copying(pattern, name):
    return lambda desk: shutil.copy(min(desk.packs.glob(pattern)), desk.packs / name)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_first_day, "2027-01-02.json: the index starts with it, and not with number 1"),
        (writing("../languages.json", "{"), "languages.json: the file breaks the schema"),
        (writing("../languages.json", '{"format":1,"languages":["en"]}'), "it should list no"),
        (lambda desk: (desk.packs / "../languages.json").unlink(), "languages.json: No such file"),
        (writing("schema/day.schema.json", "{"), "day.schema.json: it is not the schema"),
        (writing("schema/index.schema.json", "{}"), "index.schema.json: it is not the schema"),
        (copying("schema/day*", "schema/lexicon.schema.json"), "lexicon.schema.json: it is not"),
        (copying("2027*", "2026-12-31.json"), "2026-12-31.json: the index does not list it"),
        (copying("2027*", "2027-01-01 (copy).json"), "(copy).json: the index does not list it"),
        (copying("lexicons/*", "lexicons/0123456789.json"), "6789.json: the index does not list"),
    ],
)
def test_a_damaged_folder_fails_in_its_workspace_and_outside(desk, tmp_path, damage, message):
    damage(desk)
    assert message in desk("verify", code=1).out
    copy = shutil.copytree(desk.packs.parent, tmp_path / "copy")
    assert message in puzzles("verify", copy, code=1).out


def test_a_workspace_misses_the_first_day_of_an_index_that_gives_no_first_number(desk):
    desk.edit(desk.packs / "index.json", '"first_number":1,', "")
    drop_first_day(desk)
    assert (
        "2027-01-01: the calendar starts here, but the packs do not" in desk("verify", code=1).out
    )


def faults_after(desk, damage):
    """What verify says of a damaged calendar whose seals and packs are all in order."""
    edition = config(desk)
    calendar = books(desk).calendar
    # Parsed days are shared between calls, so it damages copies.
    calendar.days = {
        when: replace(its, entries={**its.entries}) for when, its in calendar.days.items()
    }
    damage(calendar.days)
    save_calendar(desk.curated, calendar)
    write_packs(edition.folders, "no", pack_files(heading_of(edition), calendar, date.max, {}, {}))
    for path in (desk.curated / "releases.jsonl", desk.root / "output/releases/no.jsonl"):
        path.write_text(re.sub(r'(?m)^.*"sha256".*\n', "", path.read_text("utf-8")), "utf-8")
    return desk("verify", code=1).out


def changing(when, slot, **changes):
    def damage(days):
        entries = days[when].entries
        days[when] = replace(
            days[when], entries=entries | {slot: replace(entries[slot], **changes)}
        )

    return damage


def on_terms(**changes):
    def damage(days):
        for when, day in days.items():
            days[when] = replace(day, terms=replace(day.terms, **changes))

    return damage


def sharing(days, slot, rule):
    """Two unreleased days whose puzzles in the slot use the same thing under the rule."""
    seen = {}
    for when, day in list(days.items())[4:]:
        for use in day.entries[slot].puzzle.uses():
            if use[0] == rule and seen.setdefault(use, when) != when:
                return seen[use], when
    raise AssertionError(f"No two days share anything under {rule}.")


def test_a_calendar_that_brings_a_word_back_too_soon(desk):
    desk.run(days=60)

    def damage(days):
        first, second = sharing(days, "ladder-1", "endpoint-rest")
        near, far = days[first + date.resolution].entries, days[second].entries
        near["ladder-1"], far["ladder-1"] = far["ladder-1"], near["ladder-1"]

    assert "against endpoint-rest" in faults_after(desk, damage)


@pytest.mark.parametrize(
    ("rule", "tight"),
    [
        ("endpoint-rest", "endpoint_days: 60"),
        ("middle-rest", "middle_uses: 1, middle_days: 60"),
        ("passage-rest", "passage_days: 60"),
        ("planted-rest", "planted_days: 60"),
        ("once-a-day", "ladder_word_once_a_day: true"),
    ],
)
def test_each_rest_is_checked_by_the_settings_and_once_released_by_the_terms(
    restless, tmp_path, monkeypatch, rule, tight
):
    desk = restless.copy(tmp_path / "desk")
    settings = dict(part.split(": ") for part in f"{NO_RESTS}, {tight}".split(", "))
    desk.edit("configs/day.yaml", NO_RESTS, ", ".join(map(": ".join, settings.items())))
    assert rules_broken(desk("verify", code=1).out) == {rule}

    monkeypatch.setenv("PUZZLES_TODAY", "2027-06-01")
    desk("verify")
    rest = Rest(1, 1 if rule == "once-a-day" else 60)
    assert rules_broken(faults_after(desk, on_terms(rests={rule: rest}))) == {rule}


NO_RESTS = (
    "endpoint_days: 0, planted_days: 0, middle_uses: 99, middle_days: 1, passage_days: 0, "
    "ladder_word_once_a_day: false"
)


def rules_broken(said):
    return {line.rpartition(" against ")[2] for line in said.splitlines()}


@pytest.fixture(scope="module")
def restless(built_toy, tmp_path_factory):
    """Sixty days filled with no rests at all, and one word planted twice."""
    desk = built_toy.copy(tmp_path_factory.mktemp("restless") / "toy")
    day = desk.root / "configs/day.yaml"
    day.write_text(f"{day.read_text('utf-8').partition('rests:')[0]}rests: {{{NO_RESTS}}}\n")
    word = desk.day("2027-01-10")["grids"][0]["solution"]["words"][0]
    desk.on("pin", "2027-01-25", "--word", word, "--size", "4x4")
    desk.run("--through", "2027-12-31", days=60)
    desk("verify")
    return desk


def levels_exchanged(when):
    def damage(days):
        entries = days[when].entries
        entries["ladder-1"], entries["ladder-2"] = entries["ladder-2"], entries["ladder-1"]

    return damage


@pytest.mark.parametrize("when", [RELEASED, OPEN])
def test_a_calendar_with_puzzles_in_the_wrong_slots(desk, when):
    said = faults_after(desk, levels_exchanged(when))
    assert said.count(f"{when}: ladder-") >= said.count("par is outside") == 2


@pytest.mark.parametrize("when", [RELEASED, OPEN])
def test_a_calendar_with_a_slot_unfilled(desk, when):
    said = faults_after(desk, lambda days: days[when].entries.pop("ladder-2"))
    assert said == f"no {when}: its slots should be ladder-1, ladder-2, grid-4x4\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("par: [3, 3]", "par: [3, 3], detour: true", "it needs no detour"),
        ("par: [3, 3]", "par: [3, 3], difficulty: [99, 100]", "difficulty is outside"),
        ("4x4", "4x4, par: 7", "par is outside"),
    ],
)
def test_a_calendar_that_misses_what_a_slot_asks(desk, old, new, message):
    desk.edit("configs/day.yaml", old, new)
    said = desk("verify", code=1).out
    assert message in said
    assert "2027-01-03" not in said


@pytest.fixture
def pinned(desk):
    ladder = desk.day(OPEN)["ladders"][0]
    ends = ladder["start"], ladder["end"]
    desk.on("pin", OPEN, "--ladder", *ends, "--level", 1, "--theme", "Thaw")
    desk.run()
    return desk


def test_a_calendar_that_ignores_a_pin(pinned):
    def damage(days):
        one, other = days[OPEN].entries, days[LATER].entries
        one["ladder-1"], other["ladder-1"] = other["ladder-1"], one["ladder-1"]

    said = faults_after(pinned, damage)
    assert said.count("another puzzle is pinned there") == 1
    assert said.count("its theme is not that of its pin") == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"theme": ""}, "its theme is not that of its pin"),
        ({"waived": ("par",)}, "it has a waiver that no pin or theme gives it"),
    ],
)
def test_a_calendar_that_bends_a_pin(pinned, changes, message):
    assert faults_after(pinned, changing(OPEN, "ladder-1", **changes)).endswith(f"{message}\n")


def test_a_calendar_that_keeps_a_vetoed_puzzle(desk):
    vetoed = books(desk).calendar.days[OPEN].entries["ladder-1"]
    desk("veto", vetoed.puzzle.id)
    desk.run()
    desk("verify")
    said = faults_after(desk, changing(OPEN, "ladder-1", puzzle=vetoed.puzzle))
    assert f"({vetoed.puzzle.id}): it is vetoed" in said


def test_a_released_pack_that_differs_from_the_record(desk):
    edition = config(desk)
    calendar = books(desk).calendar
    changing(RELEASED, "ladder-1", theme="Quietly added")(calendar.days)
    save_calendar(desk.curated, calendar)
    write_packs(edition.folders, "no", pack_files(heading_of(edition), calendar, date.max, {}, {}))
    assert f"{RELEASED}: the pack differs from what was released" in desk("verify", code=1).out
