import csv

from conftest import jan


def test_a_sheet_has_a_row_a_puzzle_and_text_stays_text(desk):
    grid = desk.edition.day(jan(9)).puzzles[2]
    desk.edition.pin(jan(9), id=grid.id, theme="=1+1", title="17.\x1b\x00\nmai")
    desk.run()
    text = desk.on("sheet", "2027-01-08", "2027-01-09").out
    assert text.startswith("\ufeffdate,number,slot,id,words,par,solution,")
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert [(row["date"], row["slot"], row["id"]) for row in rows] == [
        (str(p.date), p.slot, p.id)
        for day in desk.edition.days(jan(8), jan(9))
        for p in day.puzzles
    ]
    assert rows[0]["solution"].split() == desk.day("2027-01-08")["ladders"][0]["solution"]
    assert [rows[-1][name] for name in ("number", "theme", "title")] == ["9", "'=1+1", "'17. mai"]
    assert len(desk.on("sheet", "2027-01-08").out.splitlines()) == 4
    assert "runs from" in desk.on("sheet", "2028-01-08", code=2).err
