import json

from slips import planted


def test_the_reason_for_taking_an_edit_back_is_kept(desk):
    ladder = desk.day("2027-01-10")["ladders"][0]
    pin = "2027-01-17", "--word", planted(desk, "2027-01-17"), "--size", "4x4"
    for action, arguments in {
        "mark": ("bbb", "accepted"),
        "veto": (ladder["id"],),
        "pin": pin,
    }.items():
        desk.on(action, *arguments, "--reason", f"why {action}")
        desk.on(f"un{action}", arguments[0], "--reason", f"why un{action}")
    lines = (desk.curated / "history.jsonl").read_text("utf-8").splitlines()
    assert [(event["action"], event["reason"]) for event in map(json.loads, lines[-6:])] == [
        (action, f"why {action}") for action in ("mark", "unmark", "veto", "unveto", "pin", "unpin")
    ]


def test_an_editors_text_stays_text(desk):
    grid = desk.day("2027-01-09")["grids"][0]
    desk.on("pin", "2027-01-09", "--id", grid["id"], "--title", "Café week\u200b")
    desk("veto", desk.day("2027-01-10")["grids"][0]["id"], "--reason", "Café\u200b \x1b[2J")
    desk.write("curated/no/words.csv", "word,tier,reason\nbbb,hidden,\x1b[2J\n")
    said = desk.run().out + desk("history").out + desk.on("explain", "bbb").out
    said += desk.on("mark", "bbb", "\x1b[2J", code=2).err
    assert desk.day("2027-01-09")["title"] == "Café week"
    assert "Café [2J" in said and "\x1b" not in said


def test_an_argument_that_is_not_utf_8_is_refused(desk):
    before, grid = desk.files(), desk.day("2027-01-09")["grids"][0]
    assert "not UTF-8" in desk("veto", grid["id"], "--reason", "bl\udce5", code=2).err
    assert desk.files() == before
