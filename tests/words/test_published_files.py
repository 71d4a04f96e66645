"""Word lists as people publish them, and languages other than the shipped ones."""

import pytest
from conftest import make_toy, puzzles

UNSCREENED = "is NOT SCREENED"
PUBLISHED = {
    "hunspell": ("3\nlamp/SM\nrope/DSG\ntent\n", "lamp rope tent"),
    "hunspell with fields": ("3\nlamp/12,7 po:noun\nrope/8\ntent\tpo:noun\n", "lamp rope tent"),
    "one line": ("lamp, rope, tent, fork", "fork lamp rope tent"),
    "one line of spaces": ("lamp rope tent fork\n", "fork lamp rope tent"),
    "wrapped lines": ("lamp, rope, tent,\nfork, bell, drum\n", "bell drum fork lamp rope tent"),
    "javascript": ('export const WORDS = ["lamp", \'rope\',\n"tent"];\n', "lamp rope tent"),
    "python": ("# don't sort\nWORDS = (\n  'lamp',  # 'fork'\n  'rope',\n)\n", "lamp rope"),
    "definitions": ("LAMP a device that gives light\nROPE a thick cord\n", "lamp rope"),
    "definitions in one case": ("lamp a device that gives light\nrope a thick cord\n", "lamp rope"),
    "definitions after a tab": ("lamp\ta light, or a torch\nrope\tthick cord\n", "lamp rope"),
    "id, lemma and form": ("17\tlampe\tlampen\tsubst\n17\tlampe\tlamper\tsubst\n", "lampen lamper"),
    "a heading as a word": ("cat,noun\ndog,noun\nform,noun\nbird,noun\n", "bird cat dog form"),
    "a heading as the first word": ("form,noun\ncat,noun\ndog,noun\n", "cat dog form"),
    "turkish": ("KIZ\nİNCİ\n", "inci kız"),
    "sharp s": ("Straße\nGROẞ\n", "groß straße"),
}


def words_of(result):
    return [row["word"] for row in result.json()]


def add_source(desk, content):
    (desk.root / "raw_wordlists/more.txt").write_text(content, "utf-8")
    desk.edit("configs/no.yaml", "sources: [", "sources: [{file: more.txt}, ")


def edition(root, code, alphabet, words):
    """An edition that takes its frequencies from wordfreq."""
    desk = make_toy(root)
    (root / "configs/no.yaml").unlink()
    (root / "raw_wordlists/own.txt").write_text(words, "utf-8")
    settings = f"alphabet: {alphabet}\nsources: [{{file: own.txt}}]\n"
    (root / f"configs/{code}.yaml").write_text(settings, "utf-8")
    desk.lang = code
    return desk


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize("shape", PUBLISHED)
def test_a_list_gives_its_words_and_nothing_else(word_file, shape, name):
    content, words = PUBLISHED[shape]
    result = puzzles("words", "--words", word_file(content, name), "--json")
    assert words_of(result) == words.split()


def test_a_dictionary_with_flags_says_that_they_are_not_expanded(word_file, toy):
    note = "affixes are not expanded"
    assert note in puzzles("words", "--words", word_file(PUBLISHED["hunspell"][0])).err
    assert note not in puzzles("words", "--words", word_file("lamp\nrope\n")).err
    add_source(toy, "2\nmaske/AB\nmelk\n")
    assert f"more.txt: Hunspell's {note}" in toy.run().err


def test_forms_keep_the_lemma_beside_them(toy):
    add_source(toy, "17\tmaske\tmasken\tsubst\n17\tmaske\tmasker\tsubst\n")
    for form in ("masken", "masker"):
        assert toy.on("explain", form, "--json").json()["lemma"] == "maske"


@pytest.mark.parametrize(
    ("lost", "reason"), [("r2d2 b4 a1 k9", "not only letters"), ("wax fix zip cup", "outside the")]
)
def test_every_run_says_when_most_of_a_source_is_lost(toy, lost, reason):
    add_source(toy, "\n".join(["maske", *lost.split()]))
    for said in (toy.run().err, toy.run().err):
        assert f"more.txt: 80% of its lines were skipped, mostly as {reason}" in said
        assert lost.split()[0] in said
        assert "toy.txt" not in said


def test_a_few_lost_lines_are_no_warning(desk):
    desk.edit("raw_wordlists/toy.txt", "\n", "\nr2d2\t5\nwax\t5\n")
    assert "skipped" not in desk.run().err


def test_turkish_capitals_follow_the_alphabet(tmp_path):
    desk = edition(tmp_path, "tr", "abcçdefgğhıijklmnoöprsştuüvyz", "KIZ\nİNCİ\nILIK\n")
    assert words_of(desk.on("words", "--json")) == ["inci", "kız", "ılık"]
    assert desk.on("explain", "KIZ", "--json").json()["zipf"] > 4
    desk.on("mark", "ILIK", "hidden")
    assert desk.on("explain", "ılık", "--json").json()["tier"] == "hidden"


def test_a_stray_turkish_name_does_not_change_another_alphabet(toy):
    add_source(toy, "İzmir\nLIME\n")
    toy.edit("configs/no.yaml", "alphabet: ", "alphabet: i")
    assert "lime" in words_of(toy.on("words", "--json"))


def test_a_word_with_sharp_s_has_its_real_frequency(tmp_path):
    from wordfreq import zipf_frequency

    words = ["straße", "groß", "weiß", "haus"]
    desk = edition(tmp_path, "de", "abcdefghijklmnopqrstuvwxyzäöüß", "\n".join(words))
    for word in words:
        zipf = desk.on("explain", word, "--json").json()["zipf"]
        assert zipf == pytest.approx(zipf_frequency(word, "de"), abs=0.01)
        assert zipf > 4


def test_an_edition_is_warned_of_until_its_editor_has_screened_it(desk):
    assert UNSCREENED not in desk.run().err  # Its file says that it needs none.
    # A copied language file brings patterns along, and those are no screening.
    desk.edit("configs/no.yaml", "needs_offensive_marks: false", "hidden_patterns: [fuck]")
    for _ in ("a run with work to do", "an idle run"):
        assert UNSCREENED in desk.run().err
    assert UNSCREENED in desk("status").out
    assert UNSCREENED in " ".join(desk("status", "--json").json()["no"]["warnings"])
    desk("report")
    assert UNSCREENED in (desk.root / "output/report/index.html").read_text("utf-8")
    desk.on("mark", "maske", "hidden")
    assert UNSCREENED in desk.run().err
    desk.edit("configs/no.yaml", "name: Toy", "name: Toy\nscreened: true")
    assert UNSCREENED not in desk.run().err + desk("status").out
