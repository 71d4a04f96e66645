"""A player's hands and eyes, and the fixtures that put one in front of the game."""

import shutil
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hosts import DOWN, hosting
from made_up import LADDER, TODAY, write_site
from playwright.sync_api import expect

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)
LAST_MINUTE = NOON + timedelta(hours=11, minutes=59)
PHONE, SIDEWAYS, DESKTOP, SMALL_PHONE, LOW_WINDOW = (
    {"width": width, "height": height}
    for width, height in [(360, 640), (640, 320), (1280, 800), (320, 480), (1280, 540)]
)
COLD, CAT = f"en/{TODAY}/ladder-1", f"en/{TODAY}/grid-4x4"
ARROWS = {(-1, 0): "ArrowUp", (1, 0): "ArrowDown", (0, -1): "ArrowLeft", (0, 1): "ArrowRight"}
RULES_READ = "for (const k of ['ladder', 'grid']) localStorage['puzzles:rules:' + k] = 'true';"
PATIENCE_MS = 20_000  # Only a failing test waits this long, so a busy machine fails none.
expect.set_options(timeout=PATIENCE_MS)


class Player:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.message, self.dialog = page.locator("#message"), page.get_by_role("dialog")
        self.rungs = page.locator("#board :is(.ladder > ol, .own-way) .spoken")
        self.path = page.locator("#board .maze > :first-child .path")
        self.clue, self.typed = page.locator("#clue"), page.locator(".typing .filled")
        self.banner, self.alert = page.locator(".banner:visible"), page.get_by_role("alert")
        self.when, self.streak = page.locator("#when"), page.locator("#streak")

    def go(self, place):
        """Open an address, and wait for its puzzle or its notice."""
        self.page.evaluate("""() => {
            document.querySelectorAll("#board > *, #notice > *").forEach((each) => each.remove());
            if (location.host) history.replaceState(null, "", "#leaving");
        }""")
        self.page.goto(f"{self.address}#{place}")
        return self.has_arrived()

    def reload(self):
        self.page.reload()
        return self.has_arrived()

    def has_arrived(self):
        self.page.locator("#board > *, #notice > p").first.wait_for()
        return self

    def in_new_tab(self):
        return Player(self.page.context.new_page(), self.address)

    # Hands

    def resize(self, size):
        self.page.set_viewport_size(size)
        return self

    def forget_the_rules(self):
        self.page.evaluate("localStorage.clear()")
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def enter(self, *words):
        self.page.keyboard.type("".join(f"{word}\n" for word in words))

    def tap_out(self, word):
        for key in [*word, "Enter"]:
            self.page.touchscreen.tap(*self.centre(f'[data-key="{key}"]'))

    def centre(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def points(self, cells):
        return [self.centre(f'[data-cell="{row},{column}"]') for row, column in cells]

    def tap(self, *cells):
        for point in self.points(cells):
            self.page.touchscreen.tap(*point)

    def drag(self, *cells):
        """With a mouse that reports no point between these."""
        first, *rest = self.points(cells)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def swipe(self, *cells):
        """With a finger that reports no point between these."""
        touch = self.page.context.new_cdp_session(self.page)
        for step, (x, y) in enumerate(self.points(cells)):
            event = {"type": "touchMove" if step else "touchStart"}
            touch.send("Input.dispatchTouchEvent", event | {"touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def steer(self, cells):
        for key in keys_along(cells):
            self.page.keyboard.press(key)

    def erase(self, letters):
        for _ in range(letters):
            self.page.keyboard.press("Backspace")

    def solve(self, words=LADDER):
        expect(self.rungs).to_have_text(words[:1])
        self.enter(*words[1:])
        self.is_told(" par")

    def reveal(self):
        self.press("Reveal")
        self.press("Show the answer")

    def download(self, name):
        """The file from a button of the statistics."""
        self.press("Statistics")
        with self.page.expect_download() as download:
            self.press(name)
        self.press("Close")
        return download.value

    def load_progress(self, content):
        """With the statistics open. Returns where the game says how it went."""
        with self.page.expect_file_chooser() as chooser:
            self.press("Load progress")
        chooser.value.set_files({"name": "my.json", "mimeType": "text/plain", "buffer": content})
        return self.dialog.get_by_role("status")

    # Time and the network

    def stop_the_clock(self, at=NOON + timedelta(hours=1)):
        """Before the game is opened. From here on, only `wait` moves the time."""
        self.page.clock.pause_at(at)

    def wait(self, seconds):
        """On the page's clock, with the game on screen or not as it was."""
        self.page.clock.fast_forward(seconds * 1000)

    def look(self, *, away):
        """A headless browser hides no tab, so the page is told that it has."""
        self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            away,
        )

    def come_back(self, when):
        self.look(away=True)
        self.page.clock.set_system_time(when)
        self.look(away=False)

    @contextmanager
    def offline(self, host):
        """The host is down too, since the browser's switch does not reach a service worker."""
        self.page.context.set_offline(True)
        with host.failing("*", DOWN):
            yield
        self.page.context.set_offline(False)

    def is_ready_for_offline(self):
        expect(self.page.locator("html")).to_have_attribute("data-offline", "ready")
        return self

    def version_after_update(self):
        """Let the browser try the host's service worker, and reload. Returns the game's version."""
        self.page.evaluate("""async () => {
            const registration = await navigator.serviceWorker.ready;
            const { installing, waiting, active } = await registration.update();
            const worker = installing ?? waiting ?? active;
            while (!["activated", "redundant"].includes(worker.state))
                await new Promise((changed) => (worker.onstatechange = changed));
        }""")
        return self.reload().version

    # Eyes

    @property
    def version(self):
        return self.page.locator("html").get_attribute("data-version")

    def is_told(self, text):
        expect(self.message).to_contain_text(text)

    def sees_whole(self, selector):
        expect(self.page.locator(selector)).to_be_in_viewport(ratio=0.99)

    def sees_figures(self, *, played, solved, at_par, streak, best):
        """With the statistics open."""
        figures = played, solved, at_par, streak, best
        expect(self.dialog.locator(".figures dd")).to_have_text([str(each) for each in figures])


def keys_along(cells):
    keys = ["ArrowDown"] * cells[0][0] + ["ArrowRight"] * cells[0][1] + ["Enter"]
    return keys + [ARROWS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(cells)]


@contextmanager
def watched(context, *addresses):
    """A script's error or a request to anywhere else fails the test."""
    errors, urls = [], []
    listeners = {
        "weberror": lambda error: errors.append(error.error),
        "request": lambda request: urls.append(request.url),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert errors == []
    assert [url for url in urls if not url.startswith((*addresses, "data:"))] == []


def new_context(browser, **options):
    settings = {"has_touch": True, "service_workers": "block", "timezone_id": "UTC"}
    context = browser.new_context(viewport=PHONE, reduced_motion="reduce", **settings | options)
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture(scope="module")
def site(built_toy, tmp_path_factory):
    """The host of the made-up packs. A test that changes its files takes `own_site`."""
    root = tmp_path_factory.mktemp("site")
    with hosting(write_site(built_toy.copy(root / "toy"), root / "host/games")) as host:
        yield host


@pytest.fixture
def own_site(site, tmp_path):
    with hosting(shutil.copytree(site.folder, tmp_path / "host/games")) as host:
        yield host


@pytest.fixture
def arrive(browser):
    """Makes a player with a browser and a clock of their own, who has read the rules."""

    def new_player(address, now=NOON, may_reach=(), **options):
        context = stack.enter_context(new_context(browser, **options))
        stack.enter_context(watched(context, address, *may_reach))
        context.clock.install(time=now)
        context.add_init_script(f"if (location.host) {{ {RULES_READ} }}")
        return Player(context.new_page(), address)

    with ExitStack() as stack:
        yield new_player


@pytest.fixture(scope="module")
def tab(browser, site):
    """Shared, because opening a window costs more than most tests do."""
    with new_context(browser, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.clock.set_fixed_time(NOON)
        page = context.new_page()
        page.goto(site.address)
        # Still starting up, it would draw the first test's address twice, the second time late.
        page.locator("#board > *").first.wait_for(state="attached")
        yield page


@pytest.fixture
def player(tab, site):
    """On a phone at noon on TODAY, with the rules read and nothing played."""
    with watched(tab.context, site.address):
        player = Player(tab, site.address).resize(PHONE)
        player.go("en/nowhere")  # Which drops the games that it has in memory.
        tab.evaluate(f"""
            document.querySelector("dialog").replaceChildren();
            document.activeElement.blur();
            localStorage.clear();
            {RULES_READ}""")
        yield player
