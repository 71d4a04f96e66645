"""Small packs made by hand, a static host for them, and a player's hands."""

import json
import shutil
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
from browsers import MARKUP, serving
from playwright.sync_api import expect

from pipeline import Workspace
from pipeline.ui.player.files import site_files

TODAY, NOON = "2024-03-05", datetime(2024, 3, 5, 12, tzinfo=UTC)
DATES = ["2024-02-20", "2024-03-03", "2024-03-04", TODAY, "2024-03-06", "2024-03-07"]
PHONE, SIDEWAYS, DESKTOP, SMALL_PHONE, LOW_WINDOW = (
    {"width": width, "height": height}
    for width, height in [(360, 640), (640, 320), (1280, 800), (320, 480), (1280, 540)]
)
ARROWS = {(-1, 0): "ArrowUp", (1, 0): "ArrowDown", (0, -1): "ArrowLeft", (0, 1): "ArrowRight"}
ENGLISH = "abcdefghijklmnopqrstuvwxyz"
LADDER = ["cold", "cord", "card", "ward", "warm"]
DETOUR = ["bold", "bolt", "boat", "coat", "cost", "cast", "cart", "card", "ward", "warm"]
# CAT and then NAP cross from left to right.
ROWS = ["caeo", "itrl", "snap", "oxen"]
PATH = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (2, 3)]
RULES_READ = "for (const k of ['ladder', 'grid']) localStorage['puzzles:rules:' + k] = 'true';"


def put(folder, name, content):
    """Write a pack, and return its entry for the index."""
    data = json.dumps(content).encode()
    digest = sha256(data).hexdigest()
    path = folder / name.format(digest[:12])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return {"file": path.relative_to(folder).as_posix(), "sha256": digest}


def ladder(id, level, words, lexicon, **more):
    ends = {"start": words[0], "end": words[-1], "solution": words, "par": len(words) - 1}
    return {"id": id, "level": level, "lexicon": lexicon, "difficulty": 9} | ends | more


def grid(id, rows, cells, *words):
    solution = {"words": list(words), "cells": cells}
    shape = {"size": f"{len(rows)}x{len(rows[0])}", "rows": rows, "par": len(cells)}
    return {"id": id, "solution": solution, "words": [*words, "snap", "oxen"]} | shape


def square(id, word):
    """A grid with the word along its last row."""
    size = len(word)
    cells = [(size - 1, column) for column in range(size)]
    return grid(id, ["z" * size] * (size - 1) + [word], cells, word)


def write_edition(folder, words, others, **fields):
    accepted = {"accepted": words + others, "familiar": words + others[1:], "hidden": []}
    lexicon = put(folder, "lexicons/{}.json", accepted)["file"]

    def pack(name):
        id = f"{folder.name}{name}"
        notes = {"link": "opposite", "barred": ["wold", "colt"], "barred_hidden": ["colt"]}
        ladders = [ladder(f"{id}a", 1, words, lexicon), ladder(f"{id}b", 3, words[::-1], lexicon)]
        ladders[0] |= notes
        grids = [grid(f"{id}c", ROWS, PATH, "cat", "nap"), square(f"{id}d", "crow")]
        grids += [square(f"{id}{len(word)}", word) for word in ("cow", "stream", "mountain")]
        return {"format": 1, "language": folder.name, "ladders": ladders, "grids": grids}

    odd = {"2024-02-20": {"ladders": []}, "2024-03-03": {"grids": [], "title": MARKUP}}
    days = [
        put(folder, f"{date}.json", pack(date) | {"date": date, "number": n} | odd.get(date, {}))
        | {"date": date}
        for n, date in enumerate(DATES, 1)
    ]
    credits = [{"credit": "Made up", "licence": "CC0", "licence_text": "Do as you like."}]
    index = {"format": 1, "language": folder.name, "credits": credits, "days": days}
    practice = put(folder, "practice.json", pack("practice"))
    put(folder, "index.json", index | {"practice": practice} | fields)


def made_up_workspace(root):
    (root / "configs").mkdir(parents=True)
    for name in ("day", "en"):
        (root / f"configs/{name}.yaml").touch()
    packs = root / "output/packs"
    write_edition(packs / "en", LADDER, ["mold", *DETOUR[:-3]], name="English", alphabet=ENGLISH)
    norwegian = {"name": "Barn", "locale": "nb", "alphabet": ENGLISH + "æøå"}
    write_edition(packs / "barn", ["bål", "bår", "bær", "tær"], ["sær"], **norwegian)
    put(packs, "languages.json", {"format": 1, "languages": ["barn", "en"]})
    return Workspace(root)


def write_site(workspace, folder):
    """The game around the made-up packs, which `site` itself would refuse as unproved."""
    shutil.copytree(workspace.packs, folder / "packs", dirs_exist_ok=True)
    for name, content in site_files(workspace.branding()).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


class QuietHost(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for all its modules at once.


@contextmanager
def hosting(folder, port=0):
    """A plain static host with the folder under a sub-path. Yields the folder's address."""
    with serving(Host(("127.0.0.1", port), partial(QuietHost, directory=folder.parent))) as server:
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    write_site(made_up_workspace(root), root / "host/games")
    with hosting(root / "host/games") as address:
        yield address


class Player:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.message, self.dialog = page.locator("#message"), page.get_by_role("dialog")
        self.rungs, self.path = page.locator("#board .rung .spoken"), page.locator("#board .path")

    def go(self, place):
        """Open an address, and wait for its puzzle or its notice."""
        self.page.evaluate("""() => {
            document.querySelectorAll("#board > *, #notice > *").forEach((each) => each.remove());
            if (location.host) history.replaceState(null, "", "#leaving");
        }""")
        self.page.goto(f"{self.address}#{place}")
        self.page.locator("#board > *, #notice > p").first.wait_for()
        return self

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

    def is_told(self, text):
        expect(self.message).to_contain_text(text)

    def sees_whole(self, selector):
        expect(self.page.locator(selector)).to_be_in_viewport(ratio=0.99)


def keys_along(cells):
    keys = ["ArrowDown"] * cells[0][0] + ["ArrowRight"] * cells[0][1] + ["Enter"]
    return keys + [ARROWS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(cells)]


@contextmanager
def watched(context, address):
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
    assert [url for url in urls if not url.startswith((address, "data:"))] == []


def new_context(browser, **options):
    settings = {"has_touch": True, "service_workers": "block", "timezone_id": "UTC"}
    return browser.new_context(viewport=PHONE, reduced_motion="reduce", **settings | options)


@pytest.fixture
def arrive(browser):
    """Makes a player with a browser and a clock of their own, who has read the rules."""

    def new_player(address, now=NOON, **options):
        context = stack.enter_context(new_context(browser, **options))
        stack.enter_context(watched(context, address))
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
        page.goto(site)
        # Still starting up, it would draw the first test's address twice, the second time late.
        page.locator("#board > *").first.wait_for(state="attached")
        yield page


@pytest.fixture
def player(tab, site):
    """On a phone at noon on TODAY, with the rules read and nothing played."""
    tab.set_viewport_size(PHONE)
    tab.evaluate(f"localStorage.clear(); {RULES_READ}")
    with watched(tab.context, site):
        yield Player(tab, site).go("en/nowhere")  # Which drops the games that it has in memory.
