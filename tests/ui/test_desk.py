"""The desk, as an editor uses it in a real browser."""

import json
import re
import shlex
from datetime import UTC, datetime
from threading import Event

import pytest
from browsers import MARKUP, browser, fits, serving  # noqa: F401
from conftest import books, jan, moved
from filelock import FileLock
from hosts import hosting
from playwright.sync_api import expect
from slips import Remote, git, published_days, publishing_at_most, push

from pipeline import Edition, Workspace

pytestmark = pytest.mark.slow

PATIENCE = 60_000  # Milliseconds. The first search of a process may have to be compiled.


class Editor:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.panel, self.toast = page.locator("#panel"), page.locator("#toast")

    def go(self, path="/no/week/2027-01-04"):
        self.page.goto(self.address + path)

    def day(self, day):
        return self.page.locator(f'[id="{jan(day)}"] > header')

    def card(self, day, slot="ladder-1"):
        return self.page.locator(f'[id="{jan(day)}-{slot}"]')

    def press(self, text, within=None):
        controls = (within or self.panel).locator("a, button")
        controls.filter(has_text=re.compile(f"^{re.escape(text)}…?$")).first.click()
        self.wait()

    def wait(self):
        self.page.wait_for_selector("body:not([aria-busy=true])")

    def fill(self, **fields):
        for name, text in fields.items():
            self.panel.locator(f"[name={name}]:visible").first.fill(str(text))

    def look_up(self, word):
        self.page.get_by_role("searchbox").fill(word)
        self.page.keyboard.press("Enter")
        self.wait()


@pytest.fixture
def editor(browser, desk):
    """At a laptop, on the first unreleased week. A script's error fails the test."""
    page, errors = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("response", lambda answer: answer.status >= 500 and errors.append(answer.url))
    with serving(Workspace(desk.root).desk(0)) as server:
        editor = Editor(page, f"http://127.0.0.1:{server.port}")
        editor.go()
        yield editor
        page.close()
    assert errors == []


def puzzle_on(desk, day, place=0):
    return desk.edition.day(jan(day)).puzzles[place]


def test_a_veto_is_shown_then_applied_in_place_and_undone(editor, desk):
    desk.run("--through", "2027-01-06")
    editor.go()
    before, files, old = desk.ids(), desk.files(), puzzle_on(desk, 9)
    editor.press("Veto", editor.card(9))
    expect(editor.panel).to_contain_text("This will replace 1 puzzle")
    foreseen = editor.panel.locator(".card").get_attribute("data-puzzle")
    assert desk.files() == files
    place = editor.card(9).bounding_box()
    assert editor.page.evaluate("scrollY") > 500
    editor.fill(reason="dull")
    editor.press("Veto")
    new = puzzle_on(desk, 9)
    assert new.id == foreseen
    assert moved(before, desk.ids()) == {(jan(9), "ladder-1")}
    assert f"{old.id},dull" in (desk.curated / "vetoes.csv").read_text("utf-8")
    expect(editor.card(9)).to_have_attribute("data-puzzle", new.id)
    expect(editor.toast).to_contain_text(f"{old} is now {new}")
    assert editor.card(9).bounding_box()["y"] == pytest.approx(place["y"], abs=1)
    assert len(desk.days()) == 6

    editor.press(f"Undo the veto of {old}", editor.toast)
    expect(editor.toast).to_contain_text(f"Undone: the veto of {old}")
    expect(editor.card(9)).to_have_attribute("data-puzzle", old.id)
    assert (desk.ids(), len(desk.days())) == (before, 6)


@pytest.mark.parametrize("place", [0, 2], ids=["ladder", "grid"])
def test_an_alternative_is_chosen_and_unpinned(editor, desk, place):
    slot = puzzle_on(desk, 6, place).slot
    editor.press("Replace", editor.card(6, slot))
    offer = editor.panel.locator("#alternatives .card:has(button)").nth(1)
    chosen = offer.get_attribute("data-puzzle")
    editor.press("Choose", offer)
    assert (puzzle_on(desk, 6, place).id, puzzle_on(desk, 6, place).pinned) == (chosen, True)
    expect(editor.card(6, slot)).to_contain_text("pinned")
    editor.press("Unpin", editor.card(6, slot))
    editor.press("Unpin")
    assert not puzzle_on(desk, 6, place).pinned


def test_an_own_pair_is_refused_with_reasons_and_taken_with_waivers(editor, desk):
    hard = desk.edition.find(jan(8), "ladder-2", limit=1)[0]
    editor.press("Replace", editor.card(8))
    editor.fill(start="ab", end="abd", theme=MARKUP)
    editor.press("Try it")
    expect(editor.panel).to_contain_text("two words of the same length")
    editor.press("← Back")
    editor.fill(start=hard.words[0], end=hard.words[1])
    editor.press("Try it")
    expect(editor.panel).to_contain_text(f"Its par is {hard.par}, and ladder-1 takes 3 to 3")
    expect(editor.panel).to_contain_text("fit ladder-2")
    expect(editor.panel.get_by_label("Allow a par out of range")).to_be_visible()
    expect(editor.panel).not_to_contain_text("(rule ")
    for waiver in editor.panel.get_by_role("checkbox").all():
        waiver.check()
    editor.press("Try again")
    editor.press("Pin")
    pinned = puzzle_on(desk, 8)
    assert (pinned.words, pinned.theme, "par" in pinned.waived) == (hard.words, MARKUP, True)
    expect(editor.card(8)).to_contain_text(MARKUP)
    expect(editor.page.locator("img")).to_have_count(0)


def test_two_puzzles_are_swapped(editor, desk):
    one, other = puzzle_on(desk, 5, 2), puzzle_on(desk, 7, 2)
    editor.press("Replace", editor.card(5, one.slot))
    editor.fill(other=jan(7))
    editor.press("Swap")
    expect(editor.panel).to_contain_text(f"will replace {one}")
    editor.press("Swap")
    assert (puzzle_on(desk, 5, 2).id, puzzle_on(desk, 7, 2).id) == (other.id, one.id)


def test_a_word_is_explained_marked_and_unmarked(editor, desk):
    grid = puzzle_on(desk, 9, 2)
    editor.press(word := grid.words[0], editor.card(9, grid.slot))
    expect(editor.panel).to_contain_text(desk.edition.explain(word).rule)
    expect(editor.panel).to_contain_text("2027-01-09 grid-4x4")
    expect(editor.panel).not_to_contain_text("Take the mark back")
    editor.panel.locator("[value=hidden]").check()
    editor.press("Preview")
    expect(editor.panel).to_contain_text(f"2027-01-09 grid-4x4: {word}")
    editor.press("Mark")
    assert desk.edition.explain(word).tier == "hidden"
    expect(editor.card(9, grid.slot)).to_contain_text(f"new: was {word}")
    editor.look_up(word.upper())
    editor.press("Take the mark back")
    editor.press("Take the mark back")
    assert desk.edition.explain(word).tier == "featured"


def test_a_theme_is_set_and_taken_back_from_the_history(editor, desk):
    spare = desk.edition.find(jan(9), "grid-4x4", limit=4) + desk.edition.find(jan(9), "ladder-1")
    words = sorted({word for each in spare for word in each.words})
    editor.press("Theme", editor.page)
    editor.fill(first=jan(9), last=jan(10), title=MARKUP, words=", ".join(words) + "\nxyz")
    editor.press("Preview")
    expect(editor.panel).to_contain_text("xyz")
    editor.press("Set the theme")
    assert [day.title for day in desk.edition.days(jan(8), jan(10))] == ["", MARKUP, MARKUP]
    expect(editor.day(9)).to_contain_text(MARKUP)
    editor.go("/no/history")
    expect(editor.page.locator("img")).to_have_count(0)
    editor.press("Take back", editor.page)
    expect(editor.panel).to_contain_text("taken back: 2027-01-01: theme 2027-01-09 to 2027-01-10")
    editor.press("Take back")
    assert not desk.edition.day(jan(9)).title


def test_days_are_approved_and_a_change_clears_that(editor, desk):
    editor.press("Approve all", editor.page)
    editor.fill(by=f"Åse {MARKUP}")
    editor.press("Approve")
    assert desk.edition.status().approved_through == jan(10)
    expect(editor.day(4)).to_contain_text(f"approved by Åse {MARKUP}, 2027-01-01")
    editor.press("Redeal", editor.day(6))
    expect(editor.panel).to_contain_text("will clear the approval of Wed 6 Jan")
    editor.press("Redeal")
    assert desk.edition.status().approved_through == jan(5)
    editor.day(6).get_by_text("Approve as Åse").click()
    editor.wait()
    editor.press("Unapprove", editor.day(9))
    assert desk.edition.status().approved_through == jan(8)

    editor.go("/")
    expect(editor.page.locator(".warning").first).to_contain_text("Not approved")
    expect(editor.page.locator(".next").first).to_contain_text("1 day to approve, from Sat 9 Jan")
    expect(editor.page.locator(".events")).to_contain_text("2027-01-06 ladder-1")
    expect(editor.page.locator("img")).to_have_count(0)
    editor.press("Mark as read", editor.page)
    desk.on("unapprove", jan(10))
    editor.go("/")
    expect(editor.page.locator(".events > li")).to_have_text([re.compile("unapprove 2027-01-10")])


def test_a_released_day_offers_only_a_reissue(editor, desk):
    editor.go("/no/week/2027-01-02")
    old = puzzle_on(desk, 2)
    expect(editor.card(2).locator(".tools > *")).to_have_text(["Play", "Reissue…"])
    editor.press("Reissue", editor.card(2))
    expect(editor.panel).not_to_contain_text("Swap")
    editor.press("Veto")
    editor.press("Veto and reissue")
    assert puzzle_on(desk, 2) == old
    editor.fill(reason="unfair")
    editor.press("Veto and reissue")
    expect(editor.day(2)).to_contain_text("revision 2")
    assert desk.day("2027-01-02")["ladders"][0]["id"] != old.id
    expect(editor.toast).not_to_contain_text("Undo")

    editor.press("Reissue", editor.card(3))
    chosen = editor.panel.locator("#alternatives .card").first.get_attribute("data-puzzle")
    editor.press("Choose")
    editor.fill(reason="better")
    editor.press("Pin and reissue")
    assert (puzzle_on(desk, 3).id, desk.day("2027-01-03")["revision"]) == (chosen, 2)

    desk("veto", (grid := puzzle_on(desk, 1, 2)).id)
    editor.go("/no/week/2027-01-01")
    expect(editor.card(1, grid.slot)).to_contain_text("is vetoed")
    editor.press("Reissue", editor.day(1))
    expect(editor.panel).to_contain_text(f"grid-4x4: {grid} will give way to")
    editor.fill(reason="as vetoed")
    editor.press("Reissue")
    expect(editor.day(1)).to_contain_text("revision 2")


def test_a_stale_page_and_another_run_lose_nothing(editor, desk):
    old, waiting = puzzle_on(desk, 5), puzzle_on(desk, 4)
    editor.press("Veto", editor.card(5))
    editor.fill(reason="a long thought")
    desk.edition.veto(waiting.id)
    files = desk.files()
    editor.press("Veto")
    expect(editor.panel).to_contain_text("has changed since you read")
    expect(editor.panel.locator(".warning .events > li")).to_have_text(
        [re.compile(f"veto {waiting.id}.*{waiting}")]
    )
    expect(editor.panel).to_contain_text("This will replace 2 puzzles")
    expect(editor.card(4)).to_contain_text("veto waiting")
    with FileLock(desk.root / "output/.lock"):
        editor.press("Veto")
    expect(editor.panel).to_contain_text("Another run")
    expect(editor.panel.locator("[name=reason]")).to_have_value("a long thought")
    assert desk.files() == files
    editor.press("Veto")
    assert {old.id, waiting.id}.isdisjoint(desk.ids().values())


def test_a_waiting_veto_is_taken_back_or_applied_with_progress_shown(editor, desk, monkeypatch):
    kept, going = puzzle_on(desk, 4), puzzle_on(desk, 5)
    desk.edition.veto(kept.id)
    editor.go()
    editor.press("Unveto", editor.card(4))
    editor.press("Take the veto back")
    desk.edition.veto(going.id)
    editor.go()
    seen, apply = Event(), Edition.apply

    def slow_apply(edition, progress):
        return apply(edition, progress=lambda *stage: (progress(*stage), seen.wait(60)))

    monkeypatch.setattr(Edition, "apply", slow_apply)
    editor.card(5).get_by_text("Apply now").click()
    expect(editor.page.locator("body > .working")).to_have_text(
        re.compile(r"Working: \w+"), timeout=PATIENCE
    )
    seen.set()
    editor.wait()
    assert (puzzle_on(desk, 4).id, puzzle_on(desk, 5).id == going.id) == (kept.id, False)


def test_a_withheld_puzzle_is_played_on_the_spot_at_a_tablet(editor, desk):
    desk.run("--through", "2027-01-05")
    editor.page.set_viewport_size({"width": 768, "height": 1024})
    editor.go()
    assert fits(editor.page)
    ladder = puzzle_on(desk, 9, 1)
    editor.press("Play", editor.card(9, ladder.slot))
    game = editor.page.frame_locator("iframe")
    expect(game.locator("#review")).to_contain_text(ladder.id, timeout=PATIENCE)
    game.locator("#dialog").press("Escape")  # The rules, on a first visit.
    for word in ladder.solution[1:]:
        for key in [*word, "Enter"]:
            game.locator(f'[data-key="{key}"]').click()
    expect(game.locator("#result")).to_be_visible()


def test_the_preview_of_a_veto_and_reissue_is_its_result(editor, desk):
    editor.go("/no/week/2027-01-02")
    editor.press("Reissue", editor.card(2))
    editor.press("Veto")
    foreseen = editor.panel.locator(".card").get_attribute("data-puzzle")
    editor.fill(reason="unfair")
    editor.press("Veto and reissue")
    assert foreseen == puzzle_on(desk, 2).id


def test_a_pin_made_elsewhere_is_shown_before_it_is_replaced(editor, desk):
    own = puzzle_on(desk, 6)
    desk.on("pin", jan(6), "--id", own.id, "--reason", "sponsor")
    editor.press("Replace", editor.card(6))
    editor.press("Choose", editor.panel.locator("#alternatives .card:has(button)").first)
    expect(editor.panel).to_contain_text(
        f"the place of the pin 2027-01-06 ladder-1 {own} (sponsor)"
    )
    assert puzzle_on(desk, 6).id == own.id
    editor.press("Pin")
    assert puzzle_on(desk, 6).id != own.id


def test_each_day_says_where_it_stands_and_a_swap_what_it_exposes(editor, desk):
    desk.run("--through", "2027-01-06")
    editor.go()
    expect(editor.day(6).locator(".tag")).to_have_text(["in the packs"])
    expect(editor.day(7).locator(".tag")).to_have_text(["held back"])
    editor.press("Replace", editor.card(5))
    editor.fill(other=jan(9))
    editor.press("Swap")
    expect(editor.panel).to_contain_text("2027-01-09 is held back, but 2027-01-05 is in the packs")
    editor.go("/no/calendar")
    for day, standing in ((3, "released"), (6, "in the packs"), (7, "held back")):
        expect(editor.page.get_by_title(f"{jan(day)}, {standing}")).to_be_visible()


def test_a_holiday_opens_with_its_title_and_words_and_either_is_changed(editor, desk):
    old, new = (each.words[0] for each in desk.edition.find(jan(9), "grid-4x4", limit=2))
    row = f"2000-01-09,2000-01-09,Feast,{old},yearly"
    holidays = desk.write("curated/no/holidays.csv", f"first,last,title,words,repeats\n{row}\n")
    desk.on("redeal", jan(9), jan(9))
    before = desk.ids()
    editor.go()
    expect(editor.day(9).locator(".tag").last).to_have_text("holiday")
    editor.press("Edit the holiday", editor.day(9))
    expect(editor.panel.locator("[name=title]")).to_have_value("Feast")
    expect(editor.panel.locator("[name=words]")).to_have_value(old)
    editor.fill(title=MARKUP)
    editor.press("Preview")
    editor.press("Set the theme")
    assert (desk.day("2027-01-09")["title"], desk.ids()) == (MARKUP, before)

    editor.press("Edit the holiday", editor.day(9))
    editor.fill(words=new)
    editor.press("Preview")
    editor.press("Set the theme")
    assert (puzzle_on(desk, 9, 2).words, puzzle_on(desk, 9, 2).themed) == ((new,), True)
    assert f"{new},yearly" in holidays.read_text("utf-8")
    editor.press("Replace", editor.card(9, "grid-4x4"))
    editor.fill(other=jan(8))
    editor.press("Swap")
    expect(editor.panel).to_contain_text(f'The title "{MARKUP}" stays on 2027-01-09')
    expect(editor.page.locator("img")).to_have_count(0)


def test_one_switch_shows_all_clues_and_stays_on(editor, desk):
    words = {day: puzzle_on(desk, day, 2).words[0] for day in (4, 9, 11)}
    for word in words.values():
        desk.on("clue", word, "Something <i>quite</i> other")
    editor.go()
    shown = editor.page.locator(".clues p:visible")
    expect(shown).to_have_count(0)
    editor.page.get_by_label("Show all clues").check()
    expect(shown).to_have_count(2)
    editor.press("Veto", editor.card(5))
    editor.press("Veto")
    expect(shown).to_have_count(2)
    editor.go("/no/week/2027-01-11")
    expect(shown).to_have_text([f"{words[11]} Something <i>quite</i> other"])
    editor.press(words[11], shown)
    expect(editor.panel.locator("[name=clue]")).to_have_value("Something <i>quite</i> other")


def test_a_reissue_or_a_redeal_that_would_do_nothing_says_why(editor, desk):
    desk.on("swap", jan(5), jan(6))
    desk.on("pin", jan(7), "--id", puzzle_on(desk, 7).id)
    editor.go()
    editor.press("Redeal", editor.day(5))
    expect(editor.panel).to_contain_text("Pins hold this day")
    expect(editor.panel.locator(".confirm")).to_have_count(0)
    editor.press("Close")
    editor.press("Redeal", editor.day(7))
    expect(editor.panel).to_contain_text("Pins hold ladder-1, which will stay")
    expect(editor.panel.locator(".card")).to_have_count(2)
    editor.go("/no/week/2027-01-02")
    editor.press("Reissue", editor.day(2))
    expect(editor.panel).to_contain_text("There is nothing to correct")
    expect(editor.panel.locator(".confirm")).to_have_count(0)


def test_a_warning_offers_a_button_and_no_command(editor, desk):
    desk.on("approve", jan(4), "--by", "Åse")
    desk("veto", (old := puzzle_on(desk, 2)).id)
    desk.edition.veto(puzzle_on(desk, 15).id)
    editor.go("/")
    for text in ("is vetoed", "Not approved", "behind the latest edits"):
        warning = editor.page.locator(".warning", has_text=text)
        expect(warning).not_to_contain_text("puzzles ")
        expect(warning.locator("[data-panel]")).to_have_count(1)
    editor.press("Reissue", editor.page.locator(".warning", has_text="is vetoed"))
    editor.fill(reason="as vetoed")
    editor.press("Reissue")
    assert puzzle_on(desk, 2).id != old.id
    expect(editor.page.locator(".warning", has_text="is vetoed")).to_have_count(0)


def test_escape_closes_the_panel_unless_something_is_typed(editor):
    editor.press("Theme", editor.page)
    editor.page.keyboard.press("Escape")
    expect(editor.panel).to_be_hidden()
    editor.press("Theme", editor.page)
    editor.fill(words="a long list")
    for _ in range(3):
        editor.page.keyboard.press("Escape")
    expect(editor.panel.locator("[name=words]")).to_have_value("a long list")
    editor.press("Close")
    expect(editor.panel).to_be_hidden()


def test_there_is_no_undo_after_a_reissue(editor, desk):
    editor.press("Veto", editor.card(9))
    editor.press("Veto")
    editor.go("/no/week/2027-01-02")
    editor.press("Reissue", editor.card(2))
    editor.press("Veto")
    editor.fill(reason="unfair")
    editor.press("Veto and reissue")
    editor.go("/no/history")
    expect(editor.page.locator(".events")).to_contain_text("unfair")
    expect(editor.page.get_by_role("button", name="Undo")).to_have_count(0)


def test_each_undo_is_named_and_listed_and_its_edit_reads_as_undone(editor, desk):
    before, vetoed = desk.ids(), {day: puzzle_on(desk, day) for day in (5, 9)}
    for day in vetoed:
        editor.press("Veto", editor.card(day))
        editor.press("Veto")
    editor.go("/no/history")
    for puzzle in reversed(vetoed.values()):
        editor.press(f"Undo the veto of {puzzle}", editor.page.locator("body > main"))
        expect(editor.toast).to_contain_text(f"Undone: the veto of {puzzle}.")
    assert desk.ids() == before
    events = editor.page.locator(".events > li")
    expect(events.filter(has_text="undo veto").locator("b")).to_have_text(
        [str(puzzle) for puzzle in vetoed.values()]
    )
    expect(events.filter(has_text="[undone]")).to_have_count(2)
    expect(
        editor.page.locator("body > main").get_by_text(re.compile("^(Take back|Undo )"))
    ).to_have_count(0)


def test_an_undone_redeal_is_as_if_it_had_not_happened(editor, desk):
    before, dealt = desk.ids(), []
    for _ in range(2):
        editor.press("Redeal", editor.day(6))
        editor.press("Redeal")
        dealt.append(desk.ids())
        editor.press("Undo the redeal of 2027-01-06 to 2027-01-06", editor.toast)
    assert dealt[0] == dealt[1] != before == desk.ids()
    assert books(desk).turned_down == []


def test_a_swap_and_a_clue_are_taken_back_from_the_history(editor, desk):
    before, word = desk.ids(), puzzle_on(desk, 9, 2).words[0]
    desk.on("swap", jan(5), jan(6))
    desk.on("clue", word, "Something else")
    editor.go("/no/history")
    for action in ("swap", "clue"):
        editor.press("Take back", editor.page.locator(".events > li", has_text=f": {action} "))
        editor.press("Take back")
    assert (desk.ids(), desk.edition.explain(word).clue) == (before, "")
    expect(editor.page.locator(".events > .undone")).to_have_count(2)


def test_a_week_at_the_desk_goes_through_git_to_the_next_nights_site(editor, desk, clock, tmp_path):
    remote = Remote(desk, tmp_path)

    def night(day):
        clock(str(jan(day)))
        job = remote.clone()
        with publishing_at_most(18):
            job("publish", site := job.root / "output/site")
        push(job)
        git(desk.root, "pull", "--no-rebase", "--no-edit")
        return site

    night(1)
    editor.go("/")
    expect(editor.page.locator(".unpublished")).to_have_count(0)
    editor.page.locator(".next").first.click()
    before = desk.ids()
    editor.press("Veto", editor.card(6))
    editor.press("Veto")
    editor.press("Replace", editor.card(8, "grid-4x4"))
    editor.press("Choose", editor.panel.locator("#alternatives .card:has(button)").first)
    editor.press("Approve all", editor.page)
    editor.fill(by="Åse")
    editor.press("Approve")
    cards = editor.page.locator("body > main .card")
    read = cards.evaluate_all("cards => cards.map(card => card.dataset.puzzle)")
    assert moved(before, desk.ids()) == {(jan(6), "ladder-1"), (jan(8), "grid-4x4")}

    editor.go("/")
    first = editor.page.locator("body > main > .heading + *")
    expect(first).to_contain_text("Publish your edits before 4 January 2027")
    for command in first.locator("pre").inner_text().splitlines():
        git(desk.root, *shlex.split(command)[1:])
    site = night(2)
    packs = [json.loads(published_days(site)["no"][str(jan(day))]) for day in range(4, 11)]
    assert [puzzle["id"] for day in packs for puzzle in day["ladders"] + day["grids"]] == read
    editor.go("/")
    expect(editor.page.locator(".unpublished")).to_have_count(0)
    assert desk.edition.status().approved_through == jan(10)

    with hosting(site) as host:
        editor.page.clock.set_fixed_time(datetime(2027, 1, 6, 12, tzinfo=UTC))
        editor.page.goto(f"{host.address}#no/2027-01-06/ladder-1")
        editor.page.locator("#dialog[open]").press("Escape")  # The rules, on a first visit.
        for word in puzzle_on(desk, 6).solution[1:]:
            for key in [*word, "Enter"]:
                editor.page.locator(f'[data-key="{key}"]').click()
        expect(editor.page.locator("#result")).to_be_visible()


def test_a_practice_puzzle_is_found_by_its_word_and_vetoed(editor, desk):
    desk.on("practice", "--count", 3)
    grid = next(each for each in desk.edition.exercises() if each.kind == "grids")
    editor.look_up(grid.words[0])
    editor.press("practice grid-4x4")
    editor.press("Veto", editor.page.locator(".card:target"))
    expect(editor.panel).to_contain_text(f"In the practice set, this replaces {grid}")
    editor.press("Veto")
    assert grid.id not in [each.id for each in desk.edition.exercises()]
    expect(editor.page.locator("body > main .card")).to_have_count(3)
