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
