"""Editors' sheets, as spreadsheets save them."""

import subprocess
from datetime import date

import pytest
from conftest import books, config, tool

from pipeline.calendar.decisions import VETOES
from pipeline.calendar.pins import pin_form
from pipeline.io.dates import parse_date
from pipeline.io.errors import InputError
from pipeline.io.files import Draft
from pipeline.io.sheets import Form, Sheet
from pipeline.words.marks import MARKS, read_marks

TEXTS = [
    "17. mai", "May 17", "1/2", "3-4", "007", "1e5", "12:30", "50%", "1,5", "kr 5", "TRUE", "sann",
    "=1+1", "-5", "+47", "@home", "blåbær, øl; og «sånt»", 'a "quoted" word', "'tis",
]  # fmt: skip
# Each locale's LibreOffice language number, and the character that its spreadsheets part by.
LOCALES = {"en-US": (1033, ","), "en-GB": (2057, ","), "nb-NO": (1044, ";")}
LOCALE_SETTING = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item></oor:items>"""


def dates_of(word_file, *typed):
    path = word_file("\n".join(["date", *typed]), "pins.csv")
    sheet = Sheet(path, Form(path.name, ("date",), 1), Draft())
    return sheet.parsed(lambda row: str(parse_date(row["date"])))


def test_comma_rows_that_were_saved_as_one_cell_each(toy):
    toy.write("curated/no/words.csv", '"word,tier,reason";;\n"slask,accepted,rare";;\n')
    toy.on("mark", "maske", "hidden", "--reason", "one, two; three")
    marks = {word: (mark.tier, mark.reason) for word, mark in read_marks(config(toy)).items()}
    assert marks == {"slask": ("accepted", "rare"), "maske": ("hidden", "one, two; three")}


@pytest.mark.parametrize(
    "typed",
    ["24/12/2027", "12/24/2027", "24.12.27", "12/24/27", "24. des. 2027", "2027-12-24 00:00:00"],
)
def test_a_date_as_a_spreadsheet_rewrites_it(word_file, typed):
    assert dates_of(word_file, typed) == ["2027-12-24"]


def test_an_ambiguous_date_is_refused_unless_its_column_shows_the_order(word_file):
    with pytest.raises(InputError, match="line 2: .* ambiguous between 2027-03-04 and 2027-04-03"):
        dates_of(word_file, "03/04/2027")
    assert dates_of(word_file, "03/04/2027", "24/12/2027")[0] == "2027-04-03"
    assert dates_of(word_file, "03/04/2027", "12/24/2027")[0] == "2027-03-04"
    with pytest.raises(InputError, match="ambiguous"):
        dates_of(word_file, "03/04/2027", "12/24/2027", "24/12/2027")


@pytest.mark.parametrize(
    ("name", "header", "good", "bad"),
    [
        ("pins.csv", "date,size,word", "2027-02-01,4x4,maske",
         ["soon,4x4,maske", "2027-02-02,9x9,maske", "2027-02-03,4x4,m4ske"]),
        ("words.csv", "word,tier", "maske,hidden", ["melk,kjent", "m4ske,hidden", "a,b,c"]),
        ("vetoes.csv", "id", "f0123456789a", ["one", "two", "three"]),
    ],
)  # fmt: skip
def test_all_of_a_files_errors_come_at_once(toy, name, header, good, bad):
    toy.write(f"curated/no/{name}", "\n".join([header, bad[0], good, *bad[1:]]))
    said = toy.run(code=2).err
    assert [line for line in range(1, 6) if f"{name}, line {line}:" in said] == [2, 4, 5]


def open_and_save(paths, locale, scratch):
    """As a person would, with the spreadsheet guessing at dates and running formulas."""
    language, delimiter = LOCALES[locale]
    profile = scratch / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(LOCALE_SETTING.format(locale))
    options = f"34,76,1,,{language},false,true,true,false,false,0,true"
    command = [
        tool("soffice"),
        f"-env:UserInstallation={profile.as_uri()}",
        "--headless",
        f"--infilter=Text - txt - csv (StarCalc):{ord(',')},{options}",
        "--convert-to",
        f"csv:Text - txt - csv (StarCalc):{ord(delimiter)},34,76,1,,{language},false,true,true",
        *("--outdir", scratch, *paths),
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    for path in paths:
        path.write_bytes((scratch / path.name).read_bytes())


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.slow
def test_sheets_survive_libreoffice(toy, tmp_path, locale):
    edition = config(toy)
    for number, text in enumerate(TEXTS):
        day = str(date(2027, 3, 1 + number))
        pin = {"date": day, "size": "4x4", "word": "månes", "theme": text, "reason": text}
        edition.sheet(pin_form()).put(pin, lambda row: False)
        edition.sheet(VETOES).put({"id": f"f12e{number:08}", "reason": text}, lambda row: False)
        mark = {"word": "bå" + "l" * number, "tier": "hidden", "reason": text, "forms": "no"}
        edition.sheet(MARKS).put(mark, lambda row: False)
    edition.draft.save()
    toy.write("curated/no/unguarded.csv", "17. mai,May 17,007\n")

    def decisions():
        return books(toy).pins, books(toy).vetoes, read_marks(config(toy))

    before = decisions()
    assert [pin.theme for pin in before[0].values()] == TEXTS
    open_and_save(sorted(toy.curated.glob("*.csv")), locale, tmp_path)
    assert decisions() == before
    # The spreadsheet did rewrite what was not guarded.
    rewritten = (toy.curated / "unguarded.csv").read_text("utf-8")
    assert ("17. mai" if locale == "nb-NO" else "May 17") not in rewritten
