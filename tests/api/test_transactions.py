import pytest
from conftest import jan

from pipeline import InputError, PuzzleError, Stale


def replace_one(edition, day, version=""):
    with edition.transaction(version) as held:
        held.veto(held.day(day).puzzles[0].id)
        return held.apply()


def test_a_transaction_is_undone_exactly_and_keeps_the_cut_off(desk):
    desk.run("--through", "2027-01-09")
    edition, before, packs = desk.edition, desk.ids(), desk.files("output/packs")
    version = edition.version()
    assert len(replace_one(edition, jan(8), version).changes) == 1
    assert len(desk.days()) == 9
    with pytest.raises(Stale):
        replace_one(edition, jan(9), version)
    replace_one(edition, jan(15))
    for _ in range(2):
        edition.undo()
    assert (desk.ids(), desk.files("output/packs"), edition.can_undo()) == (before, packs, False)


def test_a_change_that_has_been_released_is_not_undone(desk, monkeypatch):
    replace_one(desk.edition, jan(4))
    after = desk.ids()
    monkeypatch.setenv("PUZZLES_TODAY", "2027-01-03")
    with pytest.raises(InputError, match="cannot be undone"):
        desk.edition.undo()
    assert desk.ids() == after
    desk.run()


def test_an_edit_whose_run_is_refused_is_taken_back(desk):
    ladder = desk.edition.day(jan(9)).puzzles[0]
    desk.edition.pin(jan(9), id=ladder.id)
    with pytest.raises(PuzzleError), desk.edition.transaction() as held:
        held.mark(ladder.words[0], "hidden")
        held.apply()
    assert desk.edition.explain(ladder.words[0]).tier == "featured"
    desk.run()


def test_an_edition_kept_from_a_transaction_takes_the_lock_again(desk):
    with desk.edition.transaction() as kept:
        puzzle = kept.day(jan(9)).puzzles[0]
    with desk.edition.transaction(), pytest.raises(PuzzleError, match="already writing"):
        kept.veto(puzzle.id)


def test_a_pin_that_was_in_trouble_before_does_not_stop_an_undo(desk):
    desk.write("curated/no/pins.csv", "date,level,start,end\n2027-01-15,1,ooo,ååå\n")
    edition, before = desk.edition, desk.ids()
    with edition.transaction() as held:
        assert held.veto(held.day(jan(9)).puzzles[0].id, apply=True).obstacles
    edition.undo()
    assert desk.ids() == before
