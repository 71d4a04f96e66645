import pytest
from conftest import outside, tiers_of

from benchmarks.quality import prevalence_figures, table

EXPECTED = {
    "en": {
        "featured familiar": "fake fare bare app cafe wifi hiker pimple spices spicy god church",
        "familiar": "kill the",
        "accepted": "gay mike harry peter maria shes whats sera mas dos soli genii "
        "moot grad grads bling",
        "hidden": "rape raped rapes fucking shitty porno whores",
        "blocked": "spic spics niggers faggots retarded taig taigs crip crips",
        "hidden blocked": "jailbait butthole buttholes fisting rimming pegging fack",
        "familiar featured": "fist rim peg script offer",
        "accepted familiar featured": "bot bio morph leant maths mishit",
    },
    "nb": {
        "featured familiar": "ski mai museum golf gutta chat båt hus huset pult slutt kikke",
        "accepted": "harry jensen arne city house tron mysen kvm dvd abc "
        "sid val pers sten stod ide støl",
        "accepted familiar featured": "gåtur gåturen date",
        "hidden": "hore horer horene fitta knuller voldtekten barnepornografi transe soper",
        "blocked": "neger negeren negrene",
    },
}


def test_known_words_have_their_tiers(real):
    tiers = dict(table(real.root, f"SELECT word, tier FROM {real.lang}.words").rows())
    for allowed, words in EXPECTED[real.lang].items():
        assert {w: tiers.get(w) for w in words.split() if tiers.get(w) not in allowed.split()} == {}


def test_tiers_agree_with_what_people_know(real_root):
    figures = prevalence_figures(
        table(real_root, "FROM en.words"), outside("prevalence-sample.csv")
    )
    assert figures["familiar words that are known"] >= 0.986
    assert figures["known words that are familiar"] >= 0.811
    assert figures["obscurity against prevalence"] >= 0.882


def test_explain(english):
    text = english.on("explain", "Spics").out
    assert 'spics is blocked: form of "spic", mark at curated/en/offensive.csv, line' in text
    facts = english.on("explain", "hiking", "--json").json()
    assert (facts["lemma"], facts["sources"]) == ("hike", "en/scowl.tsv.xz")
    assert facts["rank"] > 1000
    assert "biking" in facts["neighbours"]["familiar"]
    assert "not a word" in english.on("explain", "zzzqx").out


@pytest.mark.parametrize(
    ("code", "lemmatizer", "form", "lemma"),
    [("en", "lemminflect", "men", "man"), ("nb", "simplemma", "bøker", "bok")],
)
def test_a_lemmatizer_fills_in_what_a_source_lacks(toy, code, lemmatizer, form, lemma):
    toy.edit("raw_wordlists/toy.txt", "\n", f"\n{form}\t500000\n{lemma}\t600000\n")
    toy.edit("configs/no.yaml", "name: Toy", f"lemmatizer: {lemmatizer}")
    (toy.root / "configs/no.yaml").rename(toy.root / f"configs/{code}.yaml")
    assert toy("explain", form, "--lang", code, "--json").json()["lemma"] == lemma


def test_a_language_never_borrows_frequencies_silently(toy):
    toy.edit("configs/no.yaml", "frequencies: {file: toy.txt}\n", "")
    (toy.root / "configs/no.yaml").rename(toy.root / "configs/nn.yaml")
    assert 'wordfreq has no "nn"' in toy.run(code=2).err


def test_a_list_in_rank_order_gives_frequencies(toy):
    words = [
        line.split()[0]
        for line in (toy.root / "raw_wordlists/toy.txt").read_text("utf-8").splitlines()
    ]
    (toy.root / "raw_wordlists/toy.txt").write_text("\n".join(words), "utf-8")
    assert toy.on("explain", words[9], "--json").json()["rank"] == 10
    (toy.root / "raw_wordlists/toy.txt").write_text("\n".join(sorted(words)), "utf-8")
    assert "alphabetical order" in toy.on("words", code=2).err


def test_each_hidden_pattern_stands_alone(toy):
    toy.edit(
        "configs/no.yaml",
        "endings:",
        'hidden_patterns: ["^(?P<a>b)", "^(?P<a>d)", ^k, ^l|^m]\nendings:',
    )
    assert {word[0] for word, tier in tiers_of(toy).items() if tier == "hidden"} == set("bdklm")


def test_a_language_with_no_words_names_the_empty_slot(desk):
    desk.edit("configs/no.yaml", "endings:", "min_length: 12\nendings:")
    assert "Cannot fill" in desk.run(code=1).err
