from conftest import jan


def test_an_approval_holds_until_its_day_changes(desk):
    assert "Not approved" not in desk("status").out
    desk.on("approve", "2027-01-04", "2027-01-08", "--by", "Åse")
    status = desk("status", "--json").json()["no"]
    assert status["approved_through"] == "2027-01-08"
    assert any("2 of the days from 2027-01-09" in warning for warning in status["warnings"])
    day = desk.edition.day(jan(6))
    assert (day.approval.by, day.approval.on) == ("Åse", jan(1))

    desk("veto", day.puzzles[2].id)
    desk.on("mark", "ooo", "accepted")
    desk.run()
    assert [bool(each.approval) for each in desk.edition.days(jan(4), jan(8))] == [1, 1, 0, 1, 1]
    assert desk.edition.status().approved_through == jan(5)
    desk.on("unapprove", "2027-01-04")
    assert desk.edition.status().approved_through is None
    assert "None of those" in desk.on("unapprove", "2027-01-04", code=2).err
