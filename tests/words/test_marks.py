import pytest
from conftest import Desk, puzzles, tiers_of


@pytest.mark.slow
def test_a_mark_covers_forms_and_spares_other_words(tmp_path):
    puzzles("init", tmp_path)
    desk = Desk(tmp_path, "en")
    said = desk.on("mark", "leaf", "blocked").out
    assert "leafs (blocked)" in said
    assert "leaves (blocked)" not in said  # It is a form of "leave" too.
    assert "boring (featured)" not in desk.on("mark", "bore", "hidden").out
    assert "mice (hidden)" in desk.on("mark", "mouse", "hidden").out
    assert "has no mark of yours" in desk.on("unmark", "spic", code=2).err
    norwegian = Desk(desk.root, "nb")
    assert "biler (blocked)" in norwegian.on("mark", "bil", "blocked").out


@pytest.mark.parametrize(
    "content",
    [
        "word,tier,reason\nblåse,hidden,x\n".encode("utf-8-sig"),
        "Våre ord;;\r\nWord;Tier;Reason\r\n BLÅSE ;Hidden;a, b\r\n;;\r\n".encode("cp1252"),
        'tier\tword\n"hidden"\t"bla\u030ase"\n'.encode("utf-16"),
    ],
)
def test_marks_from_a_spreadsheet(toy, content):
    toy.curated.mkdir(parents=True)
    (toy.curated / "words.csv").write_bytes(content)
    assert tiers_of(toy)["blåse"] == "hidden"
    toy.on("mark", "blåst", "blocked", "--reason", "one; two, three", "--non-word")
    assert (tiers_of(toy)["blåse"], tiers_of(toy)["blåst"]) == ("hidden", "blocked")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("word,tier\nbål,kjent", 'line 2: "kjent" is not a tier. Use blocked, hidden, accepted'),
        ("word,tier\nb4l,hidden", 'line 2: "b4l" holds "4"'),
        ("word,tier\nbål,hidden\nbål,featured", "line 3"),
        ('word,tier,reason\nbål,hidden,"oops\nmål,hidden,', "line 2: a quotation mark"),
        ("word,tier,form\nbål,hidden,no", 'Did you mean "forms"'),
        ("bål,hidden", "no header"),
        ("", "no header"),
        ("# format 2\nword,tier", "newer release"),
        ("word,tier\n<<<<<<< HEAD", "line 2: a git conflict"),
    ],
)
def test_bad_marks_name_file_and_line(toy, rows, message):
    toy.curated.mkdir(parents=True)
    (toy.curated / "words.csv").write_text(rows, "utf-8")
    said = toy.on("words", code=2).err
    assert message in said
    assert "curated/no/words.csv" in said


def test_commands_keep_comments_and_order_and_text_stays_text(toy):
    toy.curated.mkdir(parents=True)
    path = toy.curated / "words.csv"
    path.write_text(
        "# mine\nword,tier,reason,by\nrask,hidden,,Ed\n# next\nbask,hidden,,\n", "utf-8"
    )
    toy.on("mark", "rask", "familiar", "--reason", "=1+1")
    toy.on("mark", "mask", "hidden")
    toy.on("unmark", "bask")
    kept = "word,tier,reason,by\n# mine\nrask,familiar,'=1+1,Ed\n# next\nmask,hidden,,\n"
    assert path.read_text("utf-8") == kept
    assert ": =1+1" in toy.on("explain", "rask").out
