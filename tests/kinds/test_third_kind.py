import pytest
from conftest import jan
from riddles import RIDDLES, RiddleProof
from slips import released, runs_and_is_proved

from pipeline.kinds import KINDS
from pipeline.verify.packs import PROOFS


@pytest.fixture
def add_riddles(monkeypatch):
    def add():
        monkeypatch.setitem(KINDS, RIDDLES.name, RIDDLES)
        monkeypatch.setitem(PROOFS, RIDDLES.name, RiddleProof)

    return add


def test_a_kind_is_one_file_and_two_lines(toy, add_riddles):
    add_riddles()
    toy.edit("configs/day.yaml", "rests:", "riddles: {slots: [6]}\nrests:")
    toy.run(days=8)
    (vetoed,), (hidden,) = (toy.day(f"2027-01-0{day}")["riddles"] for day in (5, 6))
    toy("veto", vetoed["id"])
    toy.on("mark", hidden["word"], "hidden")
    chosen = toy.edition.find(jan(7), "riddle-6")[-1]
    toy.on("pin", "2027-01-07", "--id", chosen.id)
    toy.run(days=8)
    riddles = [day["riddles"][0] for day in toy.days()]
    assert (vetoed in riddles, hidden in riddles, riddles[6]["id"]) == (False, False, chosen.id)
    assert "32 puzzles on 8 days proved" in toy("verify").out
    toy("report")
    pages = (toy.root / "output/report").glob("no-*.html")
    assert any(chosen.id in page.read_text("utf-8") for page in pages)


def test_a_new_kind_changes_no_byte_of_a_released_day(desk, add_riddles):
    before = released(desk)
    add_riddles()
    desk.edit("configs/day.yaml", "rests:", "riddles: {slots: [6]}\nrests:")
    runs_and_is_proved(desk)
    assert released(desk) == before
    assert len(desk.day("2027-01-04")["riddles"]) == 1
