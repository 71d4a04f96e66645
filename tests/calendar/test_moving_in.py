import json
import shutil

import pytest
from conftest import jan, moved


def test_an_import_keeps_old_pairs_out_and_rests_their_words(desk):
    released, coming, other = (desk.edition.day(jan(day)).puzzles for day in (2, 15, 4))
    rows = [
        "Date;Start;End;Word",
        f"24.12.2025;{coming[0].words[1].upper()};{coming[0].words[0]}\0;",
        f"1/13/2026;{';'.join(released[1].words)};",
        f"2026-12-31;;;{other[2].words[0].title()}",
        "3 Jan 2026;café;z;",
    ]
    file, before = desk.write("old.csv", "\r\n".join(rows)), desk.ids()
    said = desk.on("import", file, "--no-apply").out
    assert "Imported 4 puzzles" in said
    assert "Released 2027-01-02 ladder-2 has" in said
    assert "published before" in desk("verify", code=1).out
    desk.run()
    assert moved(before, desk.ids()) == {(jan(15), "ladder-1"), (jan(4), "grid-4x4")}
    desk("verify")

    files = desk.files()
    assert "4 were on record" in desk.on("import", file).out
    assert desk.files() == files
    refusal = desk.on("pin", "2027-01-19", "--ladder", *coming[0].words, "--level", 1, code=2).err
    assert "was published on 2025-12-24" in refusal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,start,end\n03/04/2026,cold,warm\n", "ambiguous"),
        ("date,start,end\n2026-01-01,cold,\n", "line 2: A row takes"),
        ("cold,warm\n", "no header"),
        ("date,word\n", "no rows"),
        ("date,start,end\n2026-01-01,Cold.,warm\n", 'line 2: "cold." is not a word'),
    ],
)
def test_a_bad_import_changes_nothing(desk, text, message):
    before = desk.files()
    assert message in desk.on("import", desk.write("old.csv", text), code=2).err
    assert desk.files() == before


def test_an_import_says_how_it_took_each_column(desk):
    file = desk.write("old.csv", "index,date,word,par\n1,2026-01-01,cold,4\n")
    said = desk.on("import", file).out
    assert "Taken as grid words" in said and "columns named start and end" in said
    assert "passed over: index, par" in said
    file = desk.write("old.csv", "Date,From,To,Word\n2026-01-02,cold,warm,garden\n")
    assert desk.on("import", file, "--json").json()["kinds"] == {"grids": 1, "ladders": 1}


def test_first_number_holds_once_a_day_is_released(toy):
    toy.edit("configs/no.yaml", "name:", "first_number: 7\nname:")
    toy.run("--start", "2027-01-10", days=2)
    toy.edit("configs/no.yaml", "first_number: 7", "first_number: 301")
    toy.run(days=2)
    assert [day["number"] for day in toy.days()] == [301, 302]
    toy("verify")


def test_first_number_cannot_renumber_released_days(desk):
    desk.edit("configs/no.yaml", "name:", "first_number: 301\nname:")
    assert "Set `first_number: 1`" in desk.run(code=2).err
    assert desk.days()[0]["number"] == 1


def test_practice_stays_apart_from_the_calendar_for_good(desk):
    before = desk.ids()
    desk.run("--through", "2027-01-09")
    desk.on("practice", "--count", 30)
    pack = json.loads((desk.packs / "practice.json").read_bytes())
    assert [ladder["level"] for ladder in pack["ladders"]] == [1, 2] * 10
    assert (len(pack["grids"]), desk.ids(), len(desk.days())) == (10, before, 9)

    exercises = desk.edition.exercises()
    shutil.rmtree(desk.root / "output")
    desk.run(days=120)
    assert desk.edition.exercises() == exercises
    dated = {frozenset(p.words) for day in desk.edition.days() for p in day.puzzles}
    assert not dated & {frozenset(each.words) for each in exercises}
    assert "and 30 for practice" in desk("verify").out
    refusal = desk.on("pin", "2027-06-01", "--ladder", *exercises[0].words, "--level", 1, code=2)
    assert "practice set" in refusal.err


def test_practice_follows_marks_and_vetoes_and_takes_no_link(desk):
    links = desk.rows("""SELECT start, "end" FROM no.ladders WHERE len(slots) > 0 AND draw % 2""")
    desk.write("curated/no/links.csv", "start,end\n" + "\n".join(map(",".join, links)))
    desk.edition.practice(12)
    first, second, *_ = exercises = desk.edition.exercises()
    assert not set(map(frozenset, links)) & {frozenset(each.words) for each in exercises}
    desk.on("mark", first.solution[1], "hidden", "--no-apply")
    said = desk("veto", second.id, "--no-apply").out
    assert second.words[0] in said.partition("In the practice set, this replaces")[2]
    assert "no practice:" in desk("verify", code=1).out + "".join(desk.edition.verify().faults)
    desk.run()
    ids = {each.id for each in desk.edition.exercises()}
    assert (len(ids), ids & {first.id, second.id}) == (12, set())
    desk("verify")

    assert "ask for fewer" in desk.on("practice", "--count", 900, code=1).err
    desk.edition.practice(0)
    assert not (desk.packs / "practice.json").exists()
    desk("verify")


def test_a_typed_row_that_holds_no_word_is_named(desk):
    desk.write("curated/no/imported.csv", "date,word\n2026-05-01,maske.\n")
    assert 'imported.csv, line 2: "maske." is not a word' in desk("status").out
