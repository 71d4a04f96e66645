import bz2
import gzip
import io
import json
import lzma
import math
import unicodedata
import zipfile

import pytest
from conftest import puzzles

from pipeline import InputError, WordFile
from pipeline.io import files
from pipeline.words import lists

WORDS = ["blåbær", "løse", "nan", "no", "none", "null", "off", "true", "word"]
COUNTS = dict(zip(WORDS, [9876543, 1234567, 234567, 34567, 4567, 1001, 567, 67, 7], strict=True))
PLAIN = "\n".join(WORDS) + "\n"


def table(line, header=""):
    rows = (line.format(w=w, n=n, rank=i) for i, (w, n) in enumerate(COUNTS.items(), 1))
    return header + "\n".join(rows) + "\n"


def zipped(text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("words.txt", text)
    return content.getvalue()


def listed(path, *flags):
    return puzzles("words", "--words", path, "--json", *flags).json()


PLAIN_FORMS = {
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "latin-1": PLAIN.encode("latin-1"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "upper": PLAIN.upper(),
    "decomposed": unicodedata.normalize("NFD", PLAIN),
    "blank rows and padding": "\n" + PLAIN.replace("\n", " \t\n\n  "),
    "title": "My word list (2027)\n\n" + PLAIN,
    "duplicates": PLAIN + PLAIN.title(),
    "word comes first": "\n".join(reversed(WORDS)),
    "json": json.dumps(WORDS),
    "json under a comment": f"# Mine\n{json.dumps(WORDS)}",
    "json objects": json.dumps({"words": [{"word": word} for word in WORDS]}),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),
    "xz": lzma.compress(PLAIN.encode()),
    "bzip2": bz2.compress(PLAIN.encode()),
    "zip": zipped(PLAIN),
}
COUNTED_FORMS = {
    "space": table("{w} {n}"),
    "comma": table("{w},{n}"),
    "semicolon and header": table("{w};{n}", "Ordform;Hyppighet\n"),
    "title above header": table("{w},{n}", "Export,\n\nWord,Count\n"),
    "count first": table("  {n} {w}"),
    "rank column": table("{rank},{w},{n}", "rank,word,frequency\n"),
    "rank column, no header": table("{rank}\t{w}\t{n}"),
    "quoted thousands": table('"{w}","{n:,}"', "word,count\n"),
    "bare thousands": table("{w},{n:,}"),
    "thousands after a space": table("{w} {n:,}"),
    "dots": table("{w};{n:,}").replace(",", "."),
    "spaces": table("{w} {n:,}").replace(",", " "),
    "hard spaces": table("{w}\t{n:,}").replace(",", "\xa0"),
    "decimals": table("{w};{n},00"),
    "repeated line": table("{w}\t{n}") + "word\t7\n",
    "total row": table("{w},{n}") + f"Total,{sum(COUNTS.values())}\n",
    "zipf column": "word,zipf\n" + "".join(f"{w},{math.log10(n):.4f}\n" for w, n in COUNTS.items()),
    "json pairs": json.dumps(list(COUNTS.items())),
}


@pytest.mark.parametrize("form", PLAIN_FORMS)
def test_a_list_as_people_save_it_gives_the_same_words(word_file, form):
    assert [row["word"] for row in listed(word_file(PLAIN_FORMS[form]))] == WORDS


@pytest.mark.parametrize("form", COUNTED_FORMS)
def test_counts_as_people_save_them_give_the_same_obscurity(word_file, form):
    clean = listed(word_file(table("{w}\t{n}")))
    assert clean[0]["obscurity"] < clean[-1]["obscurity"]
    assert listed(word_file(COUNTED_FORMS[form], "list.csv")) == clean


def test_four_latin_1_bytes(word_file):
    assert listed(word_file(bytes.fromhex("6CF87365")))[0]["word"] == "løse"


def test_a_dictionary_can_declare_names(word_file):
    path = word_file("Oslo\nrose\nRose\n")
    assert [row["word"] for row in listed(path, "--capitals-are-names")] == ["rose"]
    assert [row["word"] for row in listed(path)] == ["oslo", "rose"]


def test_skipped_lines_are_counted_with_examples(word_file):
    result = puzzles("words", "--words", word_file("cat\ndon't\nr2d2\ncat\ndog\ncow\n"))
    assert "2 skipped: not only letters, such as don't, r2d2" in result.err
    assert "1 skipped: duplicate, such as cat" in result.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no words"),
        ("Word,Count\n", "holds no words (lines skipped: 1 title or header)"),
        ("cat\t1\ndog\tmany\ncow\t3\n", 'line 2: "many" is not a count'),
        ('["cat",\n"dog"', "line 2: not valid JSON"),
        ('["cat", null]', "entry 2"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "Cannot read"),
        ("cat\n" + "x" * 10_001, "line 2: over the limit of 10,000 characters"),
    ],
)
def test_a_bad_list_is_refused_by_name(word_file, content, message):
    result = puzzles("words", "--words", word_file(content), code=2)
    assert message in result.err
    assert "words.txt" in result.err


def test_the_size_limit_is_on_the_unpacked_bytes(word_file):
    bomb = gzip.compress(b"a\n" * 2**19) * (files.MAX_BYTES // 2**20 + 1)
    assert "64 MiB" in puzzles("words", "--words", word_file(bomb), code=2).err


def test_too_many_words(word_file):
    path = word_file(b"ab\n" * (lists.MAX_ENTRIES + 1))
    assert "2,500,000" in puzzles("words", "--words", path, code=2).err


FINNISH = "JÄÄ KYLMÄ TAKKA TÄHTI PIMEÄ SÄÄ HANKI PIPO PAKKANEN REKI"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", [FINNISH, "HÄÄT SÄÄ JÄÄ"])
def test_an_encoding_is_not_judged_by_how_likely_its_text_looks(word_file, words, encoding):
    path = word_file(words.replace(" ", "\n").encode(encoding))
    assert [row["word"] for row in listed(path)] == sorted(words.lower().split())


def test_a_comment_does_not_make_a_list_source_code(word_file):
    path = word_file("lamp\nrope\n# x = ['a']\ntent\n")
    assert [row["word"] for row in listed(path)] == ["lamp", "rope", "tent"]


@pytest.mark.parametrize(
    "content",
    [
        "ice cream\nhot dog\nsnow\n",
        "ice cream, hot dog, snow",
        "ice cream 12\nhot dog 9\nsnow 5\n",
        "word count\nice cream 12\nhot dog 9\nsnow 5\n",
        "12 ice cream\n9 hot dog\n5 snow\n",
        "ice cream;12\nhot dog;9\nsnow;5\n",
        "3\nsnow/S\nice cream/S\nhot dog\n",
    ],
)
def test_a_phrase_is_skipped_whole(word_file, content):
    result = puzzles("words", "--words", word_file(content), "--json")
    assert [row["word"] for row in result.json()] == ["snow"]
    assert "2 skipped: not only letters, such as ice cream, hot dog" in result.err


@pytest.mark.parametrize(
    ("affixes", "flags"),
    [
        ("FORBIDDENWORD !\nNEEDAFFIX n\nONLYINCOMPOUND c\n", ["S", "S!", "nS", "c"]),
        ("FLAG long\nFORBIDDENWORD Fw\nNEEDAFFIX Na\nONLYINCOMPOUND Oc\n",
         ["xFwy", "Fw", "Na", "Oc"]),
        ("FLAG num\nFORBIDDENWORD 1\nNEEDAFFIX 2\nONLYINCOMPOUND 3\n", ["12,31", "9,1", "2", "3"]),
        ("FORBIDDENWORD !\nNEEDAFFIX n\nAF 3\nAF S\nAF S!\nAF n\n", ["1", "2", "3", "3"]),
    ],
)  # fmt: skip
def test_hunspells_non_words_are_left_out(word_file, affixes, flags):
    word_file(affixes, "xx.aff")
    entries = map("/".join, zip(["lamp", "lampz", "scissor", "pseudo"], flags, strict=True))
    path = word_file("\n".join(["6", *entries, "lampz", "tent"]), "xx.dic")
    assert [row["word"] for row in listed(path)] == ["lamp", "tent"]


def test_a_learners_list_loses_its_endings(word_file):
    path = word_file("fjell/-et\nhytte/-a el. -en\n")
    assert [row["word"] for row in listed(path)] == ["fjell", "hytte"]


def test_a_hunspell_dictionary_has_the_encoding_that_its_affixes_name(word_file):
    word_file("SET ISO8859-2\n", "pl.aff")
    path = word_file("2\nręka/A\nnoga\n".encode("iso8859-2"), "pl.dic")
    assert [row["word"] for row in listed(path)] == ["noga", "ręka"]


def test_a_bad_pattern_is_named(tmp_path):
    (path := tmp_path / "words.txt").write_text(PLAIN, "utf-8")
    with pytest.raises(InputError, match="regular expression"):
        WordFile(path).words("(")
