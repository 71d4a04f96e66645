"""Word lists as people publish them, and languages other than the shipped ones."""

import shutil

import pytest
from conftest import make_toy, puzzles

import pipeline

UNSCREENED = "has NO OFFENSIVE MARKS"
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


def test_an_edition_without_offensive_marks_is_warned_of_until_it_has_one(desk):
    assert UNSCREENED not in desk.run().err  # Its file says that it needs none.
    # A copied language file brings patterns along, and those are no screening.
    desk.edit("configs/no.yaml", "needs_offensive_marks: false", "hidden_patterns: [fuck]")
    for _ in ("a run with work to do", "an idle run"):
        assert UNSCREENED in desk.run().err
    assert UNSCREENED in desk("status").out
    assert UNSCREENED in " ".join(desk("status", "--json").json()["no"]["warnings"])
    desk("report")
    assert UNSCREENED in (desk.root / "output/report/index.html").read_text("utf-8")
    desk.on("mark", "maske", "familiar")
    assert UNSCREENED in desk.run().err
    desk.on("mark", "maske", "hidden")
    assert UNSCREENED not in desk.run().err + desk("status").out


@pytest.fixture
def newer_release(desk, tmp_path, monkeypatch):
    """A release that ships the toy language, and hides a word of its last day."""
    (desk.root / "raw_wordlists/no").mkdir()
    (desk.root / "raw_wordlists/toy.txt").rename(desk.root / "raw_wordlists/no/toy.txt")
    for _ in ("sources", "frequencies"):
        desk.edit("configs/no.yaml", "file: toy.txt", "file: no/toy.txt")
    release = tmp_path / "release"
    shutil.copytree(desk.root / "raw_wordlists", release / "raw_wordlists")
    (release / "curated/no").mkdir(parents=True)
    word = desk.days()[-1]["grids"][0]["solution"]["words"][0]
    (release / "curated/no/offensive.csv").write_text(f"word,tier\n{word},hidden\n", "utf-8")
    (desk.curated / "offensive.csv").write_text("word,tier\nmaske,hidden\n", "utf-8")
    monkeypatch.setattr("pipeline.api.shipped.DEFAULTS", release)
    return word


def test_refresh_says_what_it_would_replace_and_spares_the_editors_files(desk, newer_release):
    desk.on("mark", "melk", "hidden")
    desk.run()
    last, before = desk.days()[-1], desk.files("configs", "curated", "raw_wordlists")
    forecast = puzzles("init", desk.root, "--refresh", "--dry-run").out
    assert f"{last['date']} grid-4x4" in forecast
    assert "curated/no/offensive.csv" in forecast
    assert desk.files("configs", "curated", "raw_wordlists") == before

    assert f"{last['date']} grid-4x4" in puzzles("init", desk.root, "--refresh").out
    after = desk.files("configs", "curated", "raw_wordlists")
    changed = {name for name in after if after[name] != before.get(name) and "history" not in name}
    assert changed == {"curated/no/offensive.csv"}
    (kept,) = (desk.root / "output/replaced").rglob("offensive.csv")
    assert kept.read_bytes() == before["curated/no/offensive.csv"]

    desk.run()
    assert desk.days()[-1]["grids"][0]["solution"]["words"] != [newer_release]
    assert "up to date" in puzzles("init", desk.root, "--refresh").out


def test_a_new_connection_sees_the_new_tables_while_an_older_one_is_open(desk):
    query = "SELECT count(DISTINCT date) FROM calendar"
    with pipeline.connect(desk.root) as older:
        assert older.execute(query).fetchone() == (20,)
        desk.run(days=22)
        with pipeline.connect(desk.root) as newer:
            assert newer.execute(query).fetchone() == (22,)
        assert older.execute(query).fetchone() == (20,)
