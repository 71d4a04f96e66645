import shutil

import pytest
from conftest import Desk, jan, moved, with_small_pools

from pipeline import InputError, PinRefused, Workspace


@pytest.mark.parametrize("slot", ["ladder-2", "grid-4x4"])
def test_a_found_puzzle_is_pinned_exactly_and_outlives_the_output(desk, slot):
    before = desk.ids()
    found = desk.on("find", "--date", "2027-01-10", "--slot", slot, "--json").json()
    harm = [len(each["displaces"]) for each in found]
    assert (len(found), harm[:5], sorted(harm)) == (20, [0] * 5, harm)
    desk.on("pin", "2027-01-10", "--id", found[1]["id"], "--slot", slot)
    shutil.rmtree(desk.root / "output")
    desk.run()
    assert moved(before, desk.ids()) == {(jan(10), slot)}
    assert desk.ids()[jan(10), slot] == found[1]["id"]
    desk("verify")


def test_what_find_says_is_displaced_is_what_a_pin_displaces(desk):
    desk.edit("configs/day.yaml", "endpoint_days: 3", "endpoint_days: 9")
    desk.run()
    edition = desk.edition
    word = edition.day(jan(14)).puzzles[0].words[0]
    found = edition.find(jan(9), "ladder-2", word=word, limit=4)
    found += edition.find(jan(9), "ladder-1", limit=500)[::-45]
    assert len({len(each.displaces) for each in found}) > 2
    for each in found:
        edit = edition.pin(jan(9), id=each.id, dry_run=True)
        going = {(change.date, change.slot) for change in edit.changes} - {(jan(9), each.slot)}
        assert going == {(other.date, other.slot) for other in each.displaces}
        assert edit.puzzles[0].words == each.words


def test_a_ladder_that_fits_two_slots_is_found_once(desk):
    desk.edit("configs/day.yaml", "[3, 3]", "[3, 6]")
    word = desk.edition.day(jan(14)).puzzles[1].words[0]
    found = [each.words for each in desk.edition.find(jan(9), word=word, limit=200)]
    assert len(set(found)) == len(found) > 20


def test_find_by_words_makes_grids_that_an_id_brings_back(desk):
    word = desk.edition.day(jan(20)).puzzles[2].words[0]
    listed = desk.write("theme.txt", f"{word.upper()}\nzzz\n")
    found = desk.edition.find(words=listed)
    assert {each.words for each in found} == {(word,)}
    desk.edition.pin(jan(20), id=found[0].id)
    desk.run()
    assert tuple(desk.day("2027-01-20")["grids"][0]["rows"]) == found[0].details["rows"]
    assert "Unpin it first" in desk("veto", found[0].id, code=2).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("find --slot ladder-7", "has no ladder-7"),
        ("find --word ooo", "ooo is no word"),
        ("find --waive beatable-par", "cannot be waived"),
        ("find --limit 0", "between 1 and"),
        ("pin 2027-01-10 --id f00000000000", "`puzzles find`"),
        ("swap 2027-01-02 2027-01-10", "is released"),
        ("swap 2027-01-10 2027-01-10", "two different days"),
        ("swap 2027-01-10 2027-03-10", "not in the no calendar"),
        ("untheme 2027-01-10", "has a theme"),
    ],
)
def test_bad_choices_change_nothing(desk, arguments, message):
    before = desk.files()
    assert message in desk.on(*arguments.split(), code=2).err
    assert desk.files() == before


def test_a_swap_exchanges_the_very_puzzles(desk):
    one, other = desk.day("2027-01-09"), desk.day("2027-01-17")
    desk.edit("configs/day.yaml", "grids:\n", "grids:\n  weights: {base: 0}\n")
    before, edit = desk.ids(), desk.edition.swap(jan(9), jan(17))
    desk.run()
    for kind in ("ladders", "grids"):
        assert desk.day("2027-01-09")[kind] == other[kind]
        assert desk.day("2027-01-17")[kind] == one[kind]
    assert moved(before, desk.ids()) == {(change.date, change.slot) for change in edit.changes}

    desk.on("swap", "2027-01-09", "2027-01-17", "--slot", "grid-4x4")
    desk.run()
    assert [desk.day("2027-01-09")[k] for k in ("ladders", "grids")] == [
        other["ladders"],
        one["grids"],
    ]
    desk("verify")


def theme_words(desk, short=9):
    query = "SELECT word FROM no.words WHERE tier = 'featured' AND length {} ORDER BY hash(word)"
    return [
        word
        for (word,) in desk.rows(query.format("= 3"))[:short] + desk.rows(query.format("> 3"))[:12]
    ]


def test_a_theme_serves_each_day_and_is_taken_back(desk):
    words, odd = theme_words(desk), [f"r{n}d{n}" for n in range(7)]
    listed = desk.write("theme.txt", "\n".join([*words, "ooo", "two words", *odd]))
    said = desk.on("theme", "2027-01-11", "2027-01-17", "--words", listed, "--title", "17. mai").out
    assert "Not used: ooo is no word" in said
    assert all(f"{line} is not spelt" in said for line in odd)
    desk.run()
    themed = [
        [len(set(words) & set(p.words)) for p in d.puzzles]
        for d in desk.edition.days(jan(11), jan(17))
    ]
    assert all(max(ladders) and grid for *ladders, grid in themed)
    assert any(2 in day for day in themed)
    assert [day.get("title") for day in desk.days()[9:18]] == [None, *["17. mai"] * 7, None]
    desk("verify")

    desk.edition.theme(jan(11), jan(12), words=words, title="Other")
    assert "its title is not that of its pins" in desk("verify", code=1).out
    desk.on("untheme", "2027-01-11", "2027-01-17")
    desk.run()
    assert not any(day.title or any(p.pinned for p in day.puzzles) for day in desk.edition.days())


def test_a_theme_that_cannot_serve_a_day_changes_nothing(desk):
    before = desk.files()
    with pytest.raises(InputError, match="no ladder left for 2027-01-1"):
        desk.edition.theme(jan(11), jan(17), words=theme_words(desk, short=2), title="Thin")
    assert desk.files() == before


@pytest.fixture(scope="module")
def chosen(tmp_path_factory):
    """A real month with a barred ladder and a grid that holds a hidden word."""
    desk = Desk(Workspace.init(tmp_path_factory.mktemp("chosen") / "desk").root, "en")
    with_small_pools(desk).edition.run(days=30, through=jan(30))
    desk.edition.pin(
        jan(20), ladder=("head", "tail"), level=3, bar_shortcuts=True, waive=["difficulty"]
    )
    desk.edition.pin(jan(20), word="passion", size="5x5", waive=["inside-word"])
    desk.edition.run(days=30, through=jan(30))
    return desk


def test_a_refusal_has_every_reason_with_its_flag(english):
    with pytest.raises(PinRefused) as refused:
        english.edition.pin(jan(20), ladder=("head", "tail"), level=1, dry_run=True)
    flags = {objection.flag for objection in refused.value.objections}
    assert flags >= {"--bar-shortcuts", "--waive par", "--waive difficulty"}
    assert refused.value.fits == ("ladder-3",)
    with pytest.raises(PinRefused, match="inside midnight itself") as refused:
        english.edition.pin(jan(20), word="midnight", size="5x5", dry_run=True)
    assert [objection.flag for objection in refused.value.objections] == ["--waive inside-word"]


def test_bars_and_inside_words_reach_the_pack_and_are_proved(chosen):
    day = chosen.day("2027-01-20")
    ladder, grid = day["ladders"][2], day["grids"][1]
    assert ladder["par"] == 5
    assert "heil" in ladder["barred"] and len(ladder["barred"]) <= 2
    lexicon = (chosen.packs / ladder["lexicon"]).read_text("utf-8")
    assert not any(f'"{word}"' in lexicon for word in ladder["barred"])
    assert ("passion" in grid["words"], "ass" in grid["words"]) == (True, False)
    assert chosen.edition.verify().faults == ()

    unbarred = chosen.copy(chosen.root.with_name("unbarred"))
    unbarred.edit("curated/en/pins.csv", ",yes,", ",,")
    unbarred.edit("curated/en/pins.csv", "inside-word", "")
    faults = " ".join(unbarred.edition.verify().faults)
    assert "no pin lets it" in faults
    assert "a waiver that no pin or theme gives" in faults
