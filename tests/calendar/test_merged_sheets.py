"""Sheets that two clones edit, by command and by hand, and that git then merges."""

import csv
import io
import re
from random import Random

import pytest
from conftest import books, config, jan
from slips import Remote, commit, git, push, runs_and_is_proved

from pipeline.words.marks import read_marks


@pytest.fixture
def remote(desk, tmp_path):
    return Remote(desk, tmp_path)


class Spreadsheet:
    """A sheet as a spreadsheet holds it. It shares no code with the product."""

    def __init__(self, path, first_column):
        data, self.path, self.first = path.read_bytes(), path, first_column
        self.encoding = "utf-8-sig" if "\ufffd" not in data.decode(errors="replace") else "cp1252"
        text = data.decode(self.encoding)
        self.delimiter = max(",;\t", key=text.count)
        self.table = list(csv.reader(io.StringIO(text), delimiter=self.delimiter))
        self.header = next(row for row in self.table if first_column in row)

    def add(self, cells):
        self.header += [name for name in cells if name not in self.header]
        self.table.append([cells.get(name, "") for name in self.header])

    def lines_with(self, key):
        keys = {key, ".".join(key.split("-")[::-1])}
        place = self.header.index(self.first)
        return [n for n, row in enumerate(self.table, 1) if keys.intersection(row[place:][:1])]

    def delete(self, key):
        for line in reversed(self.lines_with(key)):
            del self.table[line - 1]

    def upset(self, luck):
        """One of the things that people do to a sheet, none of which is a decision."""
        self.table = [row + [""] * (len(self.header) - len(row)) for row in self.table]
        self.header = next(row for row in self.table if self.first in row)
        match luck.randrange(5):
            case 0 | 1:
                column = luck.randrange(len(self.header))
                self.table.sort(key=lambda row: row[column], reverse=luck.random() < 0.5)
            case 2:
                self.delimiter, self.encoding = luck.choice(",;;\t"), "cp1252"
                for row in self.table:
                    row[:] = [re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\3.\2.\1", c) for c in row]
            case 3 if "Remarks" not in self.header:
                place = luck.choice([0, len(self.header)])
                for row in self.table:
                    row.insert(place, "Remarks" if row is self.header else "Spør Åse")
            case _:
                for row in self.table:
                    row.reverse()

    def save(self):
        with self.path.open("w", encoding=self.encoding, errors="replace", newline="") as file:
            csv.writer(file, delimiter=self.delimiter).writerows(self.table)


class Marks:
    name, first, values = "words.csv", "word", ("accepted", "hidden")

    def __init__(self, desk):
        self.keys = [word.word for word in desk.edition.words("^.*å.*$") if word.word[5:]][:4]

    def cells(self, key, value):
        return {"word": key, "tier": value}

    def put(self, edition, key, value, **how):
        edition.mark(key, value, **how)

    def remove(self, edition, key):
        edition.unmark(key)

    def in_force(self, desk):
        tiers = {word.word: word.tier for word in desk.edition.words()}
        return {(key, tiers[key]) for key in self.keys if tiers[key] in self.values}


class Clues(Marks):
    name, values = "my-clues.csv", ("Blåbær, på fat", 'En 9" mark')

    def __init__(self, desk):
        self.keys = desk.edition.day(jan(9)).puzzles[0].solution

    def cells(self, key, value):
        return {"word": key, "clue": value}

    def put(self, edition, key, value, **how):
        edition.clue(key, value, **how)

    remove = None  # No command does.

    def in_force(self, desk):
        return {(key, clue) for key in self.keys if (clue := desk.edition.explain(key).clue)}


class Vetoes:
    name, first, values = "vetoes.csv", "id", ("",)

    def __init__(self, desk):
        self.keys = [day.puzzles[0].id for day in desk.edition.days(jan(17))]

    def cells(self, key, value):
        return {"id": key}

    def put(self, edition, key, value, **how):
        edition.veto(key, **how)

    def remove(self, edition, key):
        edition.unveto(key)

    def in_force(self, desk):
        return {(id, "") for id in books(desk).vetoes}


class Pins:
    name, first, values = "pins.csv", "date", ("Blåbær", "Sjø")

    def __init__(self, desk):
        self.ends = {str(d.date): d.puzzles[0].words for d in desk.edition.days(jan(11), jan(14))}
        self.keys = list(self.ends)

    def cells(self, key, value):
        start, end = self.ends[key]
        return {"date": key, "level": "1", "start": start, "end": end, "theme": value}

    def put(self, edition, key, value, **how):
        edition.pin(jan(int(key[-2:])), ladder=self.ends[key], level=1, theme=value, **how)

    def remove(self, edition, key):
        edition.unpin(jan(int(key[-2:])))

    def in_force(self, desk):
        return {(str(pin.day), pin.theme) for pin in books(desk).pins.values()}


def edit_at_random(desk, kind, rows, luck):
    """Make one edit, and return the rows that the sheet should then have."""
    key, value = luck.choice(kind.keys), luck.choice(kind.values)
    others = {row for row in rows if row[0] != key}
    removes, by_hand = others != rows and luck.random() < 0.5, luck.random() < 0.5
    if by_hand or (removes and not kind.remove):
        sheet = Spreadsheet(desk.curated / kind.name, kind.first)
        if luck.random() < 0.7:
            sheet.delete(key)
            if not removes:
                sheet.add(kind.cells(key, value))
            rows = others if removes else others | {(key, value)}
        sheet.upset(luck)
        sheet.save()
        return rows
    if removes:
        kind.remove(desk.edition, key)
        return others
    kind.put(desk.edition, key, value, reason=luck.choice(["", "på tur", "too dull; really"]))
    return others | {(key, value)}


def seeds(kind, count=4):
    return [pytest.param(kind, n, marks=[pytest.mark.slow] * bool(n)) for n in range(count)]


@pytest.mark.parametrize(
    ("kind", "seed"), [each for kind in (Marks, Clues, Vetoes, Pins) for each in seeds(kind)]
)
def test_random_edits_merge_as_sets_do(desk, tmp_path, kind, seed):
    kind, luck, base = kind(desk), Random(seed), set()
    desk.write(desk.curated / kind.name, ",".join(kind.cells(kind.keys[0], "")) + "\n")
    for _ in range(4):
        base = edit_at_random(desk, kind, base, luck)
    other = Remote(desk, tmp_path).clone()
    for each in (desk, other):
        each.on("approve", jan(4), "--by", "Kari")  # Any command that writes registers the driver.
    for _ in range(3 if seed else 1):
        ours = theirs = base
        for _ in range(4):
            ours = edit_at_random(desk, kind, ours, luck)
            theirs = edit_at_random(other, kind, theirs, luck)
        push(desk)
        push(other)
        base = (ours & theirs) | ((ours | theirs) - base)
        for key in sorted({key for key, value in base if dict(sorted(base))[key] != value}):
            sheet = Spreadsheet(other.curated / kind.name, kind.first)
            said = other("status", code=None)
            assert len(lines := sheet.lines_with(key)) == 2
            assert all(f"{kind.name}, line {line}" in said.out + said.err for line in lines)
            sheet.delete(key)
            sheet.save()
            base = {row for row in base if row[0] != key}
        assert kind.in_force(other) == base
        push(other)
        git(desk.root, "pull", "--no-rebase")


def merged(desk, other):
    push(desk)
    push(other)
    runs_and_is_proved(other)
    return other


def test_two_new_columns_keep_their_meanings(desk, remote):
    desk.write("curated/no/words.csv", "word,tier,reason\n")
    push(desk)
    other = remote.clone()
    desk.on("mark", "bbb", "blocked", "--non-word")
    other.on("mark", "ddd", "blocked", "--only")
    marks = read_marks(config(merged(desk, other)))
    assert {word: (mark.slur, mark.covers_forms) for word, mark in marks.items()} == {
        "bbb": (False, True),
        "ddd": (True, False),
    }


def test_a_typed_sheet_of_themes_and_a_command_s(desk, remote):
    other = remote.clone()
    desk.write("curated/no/themes.csv", "first,last,title\n2027-01-09,2027-01-09,Typed\n")
    ladder, _, grid = other.edition.day(jan(15)).puzzles
    words = desk.write("../words.txt", " ".join([*ladder.words, *grid.words]))
    other.on("theme", jan(15), jan(15), "--words", words, "--title", "Commanded")
    titles = {day.date: day.title for day in merged(desk, other).edition.days() if day.title}
    assert titles == {jan(9): "Typed", jan(15): "Commanded"}


def test_a_mark_that_one_side_made_and_took_back_stands_for_the_other(desk, remote):
    other, word = remote.clone(), desk.edition.day(jan(9)).puzzles[2].words[0]
    desk.on("mark", word, "hidden")
    commit(desk)
    # Made in the same second with the same message, the two sides' commits would be one.
    git(desk.root, "commit", "--amend", "--message", "Hide a word")
    desk.on("unmark", word)
    other.on("mark", word, "hidden")
    assert merged(desk, other).edition.explain(word).tier == "hidden"


def test_a_pin_with_a_typed_date_stays_gone(desk, remote):
    start, end = desk.edition.day(jan(15)).puzzles[0].words
    desk.write("curated/no/pins.csv", f"date,level,start,end\n15.01.2027,1,{start},{end}\n")
    push(desk)
    other = remote.clone()
    desk.on("pin", jan(9), "--id", desk.edition.day(jan(9)).puzzles[0].id)
    other.on("unpin", jan(15))
    days = merged(desk, other).edition.days()
    assert [day.date for day in days if day.puzzles[0].pinned] == [jan(9)]


def test_an_undo_stands_after_its_veto_was_pushed(desk, remote):
    undone, kept = (desk.edition.day(jan(day)).puzzles[0].id for day in (9, 15))
    with desk.edition.transaction() as edition:
        edition.veto(undone, apply=True)
    push(desk)
    other = remote.clone()
    desk.edition.undo()
    other("veto", kept)
    assert list(books(merged(desk, other)).vetoes) == [kept]


def test_one_of_two_practice_sets_counts(desk, remote):
    other = remote.clone()
    desk.on("practice", "--count", 4)
    other.on("practice", "--count", 6)
    sets = [each.edition.exercises() for each in (desk, other)]
    assert merged(desk, other).edition.exercises() in sets


def test_without_the_driver_a_conflict_is_visible(desk, remote):
    desk.write("curated/no/words.csv", "word,tier\n")
    desk.edition.apply()
    push(desk)
    other = remote.clone()
    desk.on("mark", "bbb", "hidden")
    other.write("curated/no/words.csv", "word,tier\nddd,hidden\n")
    push(desk)
    commit(other)
    git(other.root, "pull", "--no-rebase", code=1)
    assert "words.csv, line 2: a git conflict marker" in other.run(code=2).err


def test_the_driver_is_registered_and_told_of_once(desk, remote, caplog):
    desk("status")
    assert "row by row" not in caplog.text
    for _ in range(2):
        desk.run()
    assert caplog.text.count("row by row") == 1
