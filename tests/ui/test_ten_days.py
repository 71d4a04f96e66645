"""One player's streak through all that can befall it, on a site that the commands make."""

import shutil
from datetime import UTC, datetime

import pytest
from browsers import browser  # noqa: F401
from hosts import hosting, upload_next_release
from playing import arrive  # noqa: F401
from playwright.sync_api import expect


def january(day, hour=8, minute=0):
    return datetime(2027, 1, day, hour, minute, tzinfo=UTC)


@pytest.mark.slow
def test_ten_days_in_a_row_end_with_a_streak_of_ten(arrive, desk, clock, tmp_path):
    def ladder(day):
        return desk.day(f"2027-01-{day:02}")["ladders"][0]

    def plays(player, day):
        player.solve(ladder(day)["solution"])
        expect(player.streak).to_have_text(str(day))

    def begins(player, day):
        """Returns the moves that are left."""
        start, first, *rest = ladder(day)["solution"]
        expect(player.rungs).to_have_text([start])
        player.enter(first)
        return rest

    def deploy_next_release():
        desk("site", tmp_path / "written")
        upload_next_release(shutil.copytree(tmp_path / "written", folder, dirs_exist_ok=True))

    folder = tmp_path / "games"
    desk("site", folder)
    with hosting(folder) as host:
        phone = arrive(host.address, now=january(1), service_workers="allow").go("")
        plays(phone.is_ready_for_offline(), 1)

        # Over midnight
        phone.come_back(january(2, 23, 59))
        rest = begins(phone, 2)
        phone.wait(80)
        expect(phone.banner).to_contain_text("Det er en ny dag")
        phone.enter(*rest)
        expect(phone.streak).to_have_text("2")
        phone.press("Dagens oppgaver")
        plays(phone, 3)

        # A deploy with a stale file
        old, stale = phone.version, (folder / "clock.js").read_bytes()
        phone.page.clock.set_system_time(january(4))
        with host.failing("clock.js", stale):
            deploy_next_release()
            assert phone.version_after_update() == old
            plays(phone, 4)
        phone.page.clock.set_system_time(january(5))
        assert phone.version_after_update() != old
        plays(phone, 5)

        # A reissue in the middle of the puzzle
        phone.come_back(january(6))
        begins(phone, 6)
        clock("2027-01-06")
        desk("veto", ladder(6)["id"])
        desk.on("reissue", "2027-01-06")
        deploy_next_release()
        phone.come_back(january(6, 9))
        phone.press("Åpne den nye")
        plays(phone, 6)

        # A day offline
        with phone.is_ready_for_offline().offline(host):
            phone.page.clock.set_system_time(january(7))
            plays(phone.reload(), 7)
        phone.come_back(january(8))
        plays(phone, 8)

        # A new device, on which the day is played before the file is loaded
        with phone.page.expect_download() as download:  # The long streak has been offered it.
            phone.press("Lagre fremgang")
        tablet = arrive(host.address, now=january(9), service_workers="allow").go("")
        tablet.solve(ladder(9)["solution"])
        tablet.press("Statistikk")
        tablet.page.set_input_files("[type=file]", download.value.path())
        expect(tablet.streak).to_have_text("9")
        tablet.press("Lukk")
        tablet.come_back(january(10))
        plays(tablet, 10)
        tablet.press("Statistikk")
        tablet.sees_figures(played=11, solved=10, at_par=10, streak=10, best=10)
