"""A pin that was taken never leaves a workspace stuck."""

import pytest
from slips import DAY, planted, runs_and_is_proved


def test_a_waiver_still_holds_when_its_day_is_released(desk, clock):
    word = planted(desk, "2027-01-16")
    desk.on("pin", "2027-01-16", "--word", word, "--size", "4x4")
    second = "pin", "2027-01-12", "--word", word, "--size", "4x4"
    assert "--waive planted-rest" in desk.on(*second, code=2).err
    desk.on(*second, "--waive", "planted-rest")
    for today in ("2027-01-01", "2027-01-10", "2027-01-14"):
        clock(today)
        desk.edit(DAY, "seed: ", "seed: 1")  # So that nothing is taken as proved.
        runs_and_is_proved(desk, days=8)
        assert planted(desk, "2027-01-12") == planted(desk, "2027-01-16") == word


@pytest.mark.parametrize("day", ["2027-01-03", "2027-01-06"])
def test_a_pin_then_tighter_rests_then_a_reissue(desk, clock, day):
    ladder = desk.day(day)["ladders"][0]
    desk.on("pin", day, "--ladder", ladder["start"], ladder["end"], "--level", 1, "--theme", "Thaw")
    desk.run()
    clock("2027-01-10")
    desk.edit(DAY, "endpoint_days: 3", "endpoint_days: 9")
    desk.edit(DAY, "middle_uses: 3", "middle_uses: 2")
    desk("veto", desk.day(day)["ladders"][1]["id"])
    desk.on("reissue", day)
    assert desk.day(day)["ladders"][0] == ladder | {"theme": "Thaw"}
    desk("verify")
    runs_and_is_proved(desk, days=12)


def test_two_slots_of_one_size_have_a_name_each(desk):
    first, second = planted(desk, "2027-01-19"), planted(desk, "2027-01-20")
    desk.edit(DAY, "{size: 4x4}", "{size: 4x4}, {size: 4x4}")
    desk.on("pin", "2027-01-15", "--word", first, "--slot", "grid-4x4")
    desk.on("pin", "2027-01-15", "--word", second, "--slot", "grid-4x4-2", "--theme", "Second")
    runs_and_is_proved(desk)
    assert [planted(desk, "2027-01-15", place) for place in (0, 1)] == [first, second]
    assert (
        "Unpinned 2027-01-15 grid-4x4-2"
        in desk.on("unpin", "2027-01-15", "--slot", "grid-4x4-2").out
    )
