"""Both games in Firefox and WebKit, through WebDriver. The finer points are tested in Chromium."""

import os
import subprocess
from contextlib import ExitStack

import pytest
from conftest import tool
from hosts import hosting
from made_up import LADDER, PATH, TODAY, write_site
from playing import keys_along
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

KEYS = {f"Arrow{way}": getattr(Keys, way.upper()) for way in ("Up", "Down", "Left", "Right")} | {
    "Enter": Keys.RETURN
}


def firefox(stack, home):
    options = webdriver.FirefoxOptions()
    options.binary_location = tool("firefox-esr", "firefox")
    options.add_argument("-headless")
    # Firefox must not call home. It heeds the second setting only with that variable.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("services.settings.server", "data:,#remote-settings-dummy/v1")
    environment = home | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    service = webdriver.FirefoxService(tool("geckodriver"), env=environment)
    return webdriver.Firefox(options, service)


def webkit(stack, home):
    driver = tool("WebKitWebDriver")
    # WebKitGTK has no headless mode. Xvfb says which display it took.
    command = [tool("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    service = webdriver.WebKitGTKService(driver, env=home | display)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(params=[firefox, webkit])
def driver(request, tmp_path):
    with ExitStack() as stack:
        yield stack.enter_context(request.param(stack, os.environ | {"HOME": str(tmp_path)}))


@pytest.mark.slow
def test_both_games_can_be_played_and_then_offline(driver, desk, tmp_path):
    def until(expression):
        check = f"const $ = (selector) => document.querySelector(selector); return {expression}"
        return WebDriverWait(driver, 20, 0.05).until(lambda _: driver.execute_script(check), check)

    def go(slot, name, day=TODAY):
        driver.execute_script(f"location.hash = 'en/{day}/{slot}'")
        until(f"$('#name')?.textContent.startsWith('{name} ') && !$('.won')")
        # The tiles get their size just before they are painted, and a driver can aim sooner.
        painted = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        driver.execute_async_script(painted)

    def is_solved():
        until("$('#message').textContent.includes('on par!')")

    def cell(row, column):
        return driver.find_element("css selector", f'[data-cell="{row},{column}"]')

    def hands():
        return ActionChains(driver, duration=0)

    write_site(desk, tmp_path / "host/games")
    with hosting(tmp_path / "host/games") as host:
        driver.get(f"{host.address}#en/{TODAY}")
        until("$('dialog[open] .primary')").click()
        hands().send_keys("".join(word + Keys.RETURN for word in LADDER[1:])).perform()
        is_solved()

        go("grid-4x4", "Grid 4×4")
        until("$('dialog[open] .primary')").click()
        hands().send_keys(*map(KEYS.get, keys_along(PATH))).perform()
        is_solved()

        go("grid-8x8", "Grid 8×8")
        until("$('.spelt').getBoundingClientRect().bottom <= $('#message').offsetTop + 1")
        hands().click_and_hold(cell(7, 0)).move_to_element(cell(7, 3)).release().perform()
        hands().click_and_hold(cell(7, 3)).move_to_element(cell(7, 7)).release().perform()
        is_solved()
        until("$('html').dataset.offline === 'ready'")

    # Not `refresh`, which in Firefox is a forced one and passes the service worker by.
    driver.get(f"{host.address}?again#en/{TODAY}/grid-8x8")
    until("location.search && $('.won')")  # Firefox may answer before the old page has gone.
    is_solved()
    go("ladder-3", "Practice 2", "practice")
    for word in LADDER[-2::-1]:
        for key in [*word, "Enter"]:
            driver.find_element("css selector", f'[data-key="{key}"]').click()
    is_solved()
