"""A preview is the result, and no decision is lost."""

import pytest
from conftest import books, jan, moved
from slips import advice

from pipeline import InputError


def puzzle(desk, day, place=0):
    return desk.edition.day(jan(day)).puzzles[place]


def theme_over(desk, first, last, title="At sea", code=0):
    words = [word.word for word in desk.edition.words() if word.tier == "featured"][::4]
    listed = desk.write("sea.txt", "\n".join(words))
    return desk.on("theme", jan(first), jan(last), "--words", listed, "--title", title, code=code)


def test_an_edit_applies_at_once_and_says_what_it_replaced(desk):
    old, before = puzzle(desk, 9), desk.ids()
    foreseen = desk("veto", old.id, "--reason", "dull", "--dry-run", "--json").json()["changes"]
    (change,) = desk("veto", old.id, "--reason", "dull", "--json").json()["changes"]
    assert [change] == foreseen
    assert (change["date"], change["slot"], change["why"]) == (
        "2027-01-09",
        "ladder-1",
        "vetoed: dull",
    )
    assert (change["before"]["id"], change["after"]["id"]) == (
        old.id,
        desk.day("2027-01-09")["ladders"][0]["id"],
    )
    assert moved(before, desk.ids()) == {(jan(9), "ladder-1")}


def test_a_recorded_edit_waits_in_plain_view(desk):
    before, edit = desk.ids(), desk.edition.veto(puzzle(desk, 9).id)
    assert (edit.applied, desk.ids()) == (False, before)
    assert desk.edition.status().waiting == edit.changes
    assert "2027-01-09 ladder-1" in desk("status").out
    assert desk.edition.apply().changes == edit.changes
    assert desk.edition.status().waiting == ()


def test_an_edit_that_cannot_be_applied_writes_nothing(desk):
    desk.edit("configs/day.yaml", "[4, 6]", "[40, 41]")
    before = desk.files("curated", "output")
    assert "Nothing is changed" in desk("veto", puzzle(desk, 9).id, code=1).err
    assert desk.files("curated", "output") == before


def test_a_theme_and_an_untheme_leave_the_editors_own_pin(desk):
    pinned = puzzle(desk, 19)
    desk.on("pin", jan(19), "--id", pinned.id, "--title", "Thaw", "--reason", "sponsor")
    theme_over(desk, 18, 20)
    assert [day.title for day in desk.edition.days(jan(18))] == ["At sea", "Thaw", "At sea"]
    desk.on("untheme", jan(18), jan(20))
    assert [day.title for day in desk.edition.days(jan(18))] == ["", "Thaw", ""]
    assert [(pin.reason, puzzle(desk, 19).id) for pin in books(desk).pins.values()] == [
        ("sponsor", pinned.id)
    ]


def test_a_vetoed_themed_puzzle_is_replaced_from_the_theme(desk):
    theme_over(desk, 12, 13)
    old = puzzle(desk, 12, 2)
    desk("veto", old.id)
    assert old.themed and puzzle(desk, 12, 2).themed and puzzle(desk, 12, 2).id != old.id
    assert desk.edition.run(days=20).changes == ()
    desk("verify")


def test_a_swap_moves_a_pins_reason_and_a_theme(desk):
    desk.on("pin", jan(9), "--id", puzzle(desk, 9).id, "--reason", "sponsor")
    theme_over(desk, 9, 9)
    desk.on("swap", jan(9), jan(17), "--waive", "endpoint-rest")
    assert books(desk).pins[jan(17), "ladder-1"].reason == "sponsor"
    assert [desk.edition.day(jan(day)).title for day in (9, 17)] == ["", "At sea"]
    assert "of 2027-01-09 is pinned" in theme_over(desk, 8, 10, code=2).err


def test_a_mark_that_would_undo_a_pin_is_refused_with_the_way_forward(desk):
    pinned = puzzle(desk, 19)
    desk.on("pin", jan(19), "--id", pinned.id)
    before = desk.files()
    said = desk.on("mark", pinned.words[1], "hidden", code=2).err
    assert desk.files() == before
    desk(*advice(said, "puzzles unpin"))
    desk.on("mark", pinned.words[1], "hidden")
    desk("verify")


def test_a_pin_that_is_in_trouble_already_bars_no_other_edit(desk):
    desk.write("curated/no/pins.csv", "date,level,start,end\n2027-01-19,1,bbb,ddd\n")
    edit = desk.edition.veto(puzzle(desk, 9).id, apply=True)
    assert len(edit.changes) == len(edit.obstacles) == 1
    assert "pins.csv, line 2" in desk("status").out


def test_what_is_redealt_or_replaced_stays_away(desk):
    gone = [puzzle(desk, 11, 2)]
    desk.edition.pin(jan(11), id=desk.edition.find(jan(11), "grid-4x4", limit=9)[-1].id, apply=True)
    for _ in range(2):
        gone += desk.edition.day(jan(15)).puzzles
        assert len(desk.edition.redeal(jan(15), jan(15)).changes) == 3
    desk.edition.redeal(jan(12))
    desk.run(days=60)
    coming = {frozenset(p.words) for day in desk.edition.days(jan(12)) for p in day.puzzles}
    assert coming.isdisjoint(frozenset(each.words) for each in gone)


def test_the_first_approval_keeps_its_name(desk):
    desk.edition.approve(jan(6), by="Åse")
    assert desk.edition.approve(jan(5), jan(7), by="Kim").days == (jan(5), jan(7))
    assert desk.edition.day(jan(6)).approval.by == "Åse"
    desk.edition.take_back(len(desk.edition.history()) - 1)
    assert [day.approval and day.approval.by for day in desk.edition.days(jan(5), jan(7))] == [
        None,
        "Åse",
        None,
    ]


@pytest.mark.parametrize("kind", ["mark", "pin", "theme"])
def test_taking_back_removes_no_later_decision(desk, kind):
    number = len(desk.edition.history())
    for turn in (0, 1):
        {
            "mark": lambda n: desk.on("mark", "bbb", ["accepted", "hidden"][n]),
            "pin": lambda n: desk.on(
                "pin", jan(9), "--id", desk.edition.find(jan(9), "ladder-1")[n].id
            ),
            "theme": lambda n: theme_over(desk, 9, 10, f"Theme {n}"),
        }[kind](turn)
    before = desk.files()
    with pytest.raises(InputError):
        desk.edition.take_back(number, apply=True)
    assert desk.files() == before
    assert desk.edition.take_back(number + 1, apply=True).action == f"un{kind}"


@pytest.mark.parametrize("command", [["sheet"], ["print", "--out", "never.html"]])
def test_days_past_the_calendars_end_are_not_passed_over(desk, command):
    said = desk.on(command[0], jan(18), jan(25), *command[1:], code=2).err
    assert "ends on 2027-01-20" in said
    desk(*advice(said, "puzzles run"))
    assert len(desk.days()) == 25


def test_paper_waits_for_an_edit_to_its_days(desk):
    desk.edition.veto(puzzle(desk, 9).id)
    assert "behind" in desk.on("print", jan(9), "--out", desk.root / "a.html", code=1).err
    desk.on("print", jan(10), "--out", desk.root / "a.html")


def test_one_command_reads_the_settings_and_the_calendar_once(desk, monkeypatch):
    from pipeline.api import call
    from pipeline.calendar import releases

    wanted, reads = puzzle(desk, 9).id, []
    for module, name in ((call, "load_edition"), (releases, "read_lines")):
        read = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, read=read: reads.append(read) or read(*a))
    desk("veto", wanted)
    assert len(reads) == len(set(reads)) == 2
