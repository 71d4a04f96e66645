"""Every line of a sheet takes effect, or the editor is told that it did not."""

import pytest
from conftest import books, config, jan

from pipeline.kinds.ladders.links import read_links


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_sort_cancels_no_mark_veto_or_pin(desk, is_reversed):
    days = desk.edition.days(jan(8), jan(13))
    hidden = [day.puzzles[2].words[0] for day in days]
    desk.write(
        "curated/no/offensive.csv", "\n".join(["word,tier", *map("{},hidden".format, hidden)])
    )
    for day in days[:3]:
        desk.edition.veto(day.puzzles[1].id)
        desk.edition.pin(day.date, id=day.puzzles[0].id)
    (unsorted := desk.copy(desk.root.with_name("unsorted"))).run()
    for path in desk.curated.glob("*.csv"):
        lines = sorted(path.read_text("utf-8-sig").splitlines(), reverse=is_reversed)
        desk.write(path, "\n".join(["# format 1", *lines]))
    desk.run()
    assert desk.files("output/packs") == unsorted.files("output/packs")
    assert {desk.edition.explain(word).tier for word in hidden} == {"hidden"}


def test_a_sort_keeps_the_order_of_the_links(toy):
    rows = ["start,end,rank", "mor,bok,1", "bal,lam,2", "tak,ord,10"]
    toy.write("curated/no/pairs.csv", "\n".join(sorted(rows)))
    assert [link.start for link in read_links(config(toy))] == ["mor", "bal", "tak"]


def test_a_stray_quotation_mark_swallows_no_row(desk):
    rope, card, bait, _ = desk.edition.day(jan(9)).puzzles[0].solution
    rows = f'word,clue\n{rope},"Thick string\n{card},Ace or king\n{bait},A 9" worm\n'
    desk.write("curated/no/my-clues.csv", rows)
    assert "my-clues.csv, line 2: a quotation mark" in desk.run(code=2).err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pairs.csv", "start,end,Remarks\nmor,bok,Ask Kari"),
        ("themes.csv", "first,last,title,Remarks\n2027-03-01,2027-03-01,Spring,Ask Kari"),
        ("holidays.csv", "first,title,repeats,Remarks\n2027-03-01,Spring,yearly,Ask Kari"),
    ],
)
def test_a_column_of_remarks_is_no_misspelling(desk, name, text):
    desk.write(f"curated/no/{name}", text)
    desk.run()
    assert books(desk).theme_on(jan(1).replace(month=3)) or read_links(config(desk))


@pytest.mark.parametrize("typed", ["3 Feb 2028", "03/02/2028", "3. feb. 2028", '"Feb 3, 2028"'])
def test_exceptions_are_read_as_other_dates_are(toy, typed):
    rows = f"first,last,title,repeats,except\n01/02/2027,13/02/2027,Winter,yearly,{typed}"
    toy.write("curated/no/themes.csv", rows)
    assert list(map(str, books(toy).themes[0].skipped)) == ["2028-02-03"]


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("words.csv", "word,tier", "blå bær,hidden"),
        ("my-clues.csv", "word,clue", "ma ske,A cover"),
        ("pins.csv", "date,size,word", "next friday,4x4,maske"),
        ("themes.csv", "first,last,title", "17 mai,17 mai,Flags"),
        ("vetoes.csv", "id,reason", "f01234 56789a,dull"),
    ],
)
def test_a_bad_row_above_the_header_is_no_title(desk, name, header, row):
    desk.write(f"curated/no/{name}", f"{row}\n{header}\n")
    said = desk.run(code=None)
    assert f"{name}, line 1" in said.out + said.err


def test_no_command_deletes_a_sheet(desk):
    desk.edition.veto(id := desk.edition.day(jan(9)).puzzles[0].id)
    desk.edition.unveto(id)
    assert (desk.curated / "vetoes.csv").read_text("utf-8-sig") == "id,reason,puzzle\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [("pairs.csv", "start,end,rank\nmor,bok,1.000"), ("my-pictures.csv", "word,picture\n{},1.5")],
)
def test_no_number_is_cut_short(desk, name, text):
    desk.write(f"curated/no/{name}", text.format(desk.edition.words()[0].word))
    assert f"{name}, line 2" in desk.run(code=2).err


def test_scenes_may_be_parted_by_commas(desk):
    one, other = (word.word for word in desk.edition.words()[:2])
    rows = f'word,picture,scenes\n{one},2.0,"camp, night"\n{other},2,night camp'
    desk.write("curated/no/my-pictures.csv", rows)
    desk.run()
    assert desk.rows("SELECT scenes FROM no.words WHERE picture = 2") == [("camp night",)] * 2
