from collections import Counter

import pytest
from conftest import jan, moved

from pipeline import InputError

HEADER = "start,end,link,reason\n"


@pytest.fixture(scope="module")
def pairs(built_toy):
    """Pairs that fit a level, and that the plain calendar does not use."""
    return built_toy.rows(
        """SELECT start, "end" FROM no.ladders WHERE len(slots) > 0
        AND id NOT IN (SELECT id FROM no.calendar) ORDER BY id LIMIT 40"""
    )


def write_links(desk, pairs, link="related", name="links.csv"):
    desk.write(f"curated/no/{name}", HEADER + "".join(f"{a},{b},{link},\n" for a, b in pairs))


def links_by_day(desk):
    return [[p for p in day.puzzles if p.link] for day in desk.edition.days()]


def test_each_day_has_one_link_and_a_compound_reads_forward(toy, pairs):
    write_links(toy, pairs, "compound")
    toy.run()
    assert all(len(day) == 1 and day[0].words in pairs for day in links_by_day(toy))
    ladders = [ladder for day in toy.days() for ladder in day["ladders"]]
    assert Counter(ladder.get("link") for ladder in ladders) == {"compound": 20, None: 20}
    listed = set(map(frozenset, pairs))
    assert all(("link" in x) == ({x["start"], x["end"]} in listed) for x in ladders)
    toy("verify")


def test_days_are_plain_when_the_links_run_out_and_status_says_so(toy, pairs):
    write_links(toy, pairs[:8])
    toy.run()
    assert sum(map(len, links_by_day(toy))) == 8
    status = toy.edition.status()
    assert (status.links_left, jan(5) <= status.linked_through <= jan(8)) == (0, True)
    assert "more days at most" in toy("status").out


def test_a_vetoed_link_is_replaced_in_its_slot_by_another(toy, pairs):
    write_links(toy, pairs)
    toy.run(days=10)
    before, dull = toy.ids(), links_by_day(toy)[7][0]
    toy("veto", dull.id)
    toy.run(days=10)
    assert moved(before, toy.ids()) == {(dull.date, dull.slot)}
    (new,) = links_by_day(toy)[7]
    assert (new.slot, set(new.solution) & set(dull.solution)) == (dull.slot, set())


def test_a_theme_leaves_each_day_its_link(toy, pairs):
    write_links(toy, pairs)
    toy.run(days=12)
    words = [word.word for word in toy.edition.words() if word.tier == "featured"][::5]
    toy.edition.theme(jan(6), jan(11), words=words, title="Some")
    toy.run(days=12)
    assert all(links_by_day(toy))


def test_a_calendar_keeps_its_puzzles_until_it_is_redealt(desk, pairs):
    pinned = desk.edition.day(jan(12)).puzzles[2]
    desk.edition.pin(jan(12), id=pinned.id)
    before = desk.ids()
    write_links(desk, pairs)
    desk.run("--through", "2027-01-09")
    assert desk.ids() == before
    assert "puzzles redeal 2027-01-04" in desk("status").out
    files = desk.files()
    assert "replaced" in desk.on("redeal", "2027-01-01", "--dry-run").out
    assert desk.files() == files

    desk.on("redeal", "2027-01-01", "2027-01-15", "--reason", "links")
    stretch = {place for place in before if jan(4) <= place[0] <= jan(15)}
    assert moved(before, desk.ids()) == stretch - {(pinned.date, pinned.slot)}
    assert [len(day) for day in links_by_day(desk)] == [0] * 3 + [1] * 12 + [0] * 5
    assert desk.days()[-1]["date"] == "2027-01-09"
    desk("verify")
    assert "released" in desk.on("redeal", "2027-01-01", "2027-01-02", code=2).err


def test_an_editor_adds_and_strikes_pairs(toy, pairs):
    write_links(toy, pairs[1:])
    toy.run(days=10)
    struck, before = links_by_day(toy)[7][0], toy.ids()
    rows = f"{','.join(struck.words[::-1])},none,\n{','.join(pairs[0])},opposite,\nooo,ååå,,\n"
    toy.write("curated/no/pairs.csv", HEADER + rows)
    assert "no link on record" in toy("verify", code=1).out
    assert "no longer linked" in toy.run(days=30).out
    assert moved(before, toy.ids()) == {(struck.date, struck.slot)}
    assert "pairs.csv, line 4: ooo → ååå" in toy("status").out
    toy.edition.pin(jan(31), ladder=pairs[0], level=1, waive=["par", "endpoint-rest"])
    toy.run(days=31)
    assert toy.day("2027-01-31")["ladders"][0]["link"] == "opposite"


def test_bad_links_are_all_named(toy):
    toy.write("curated/no/pairs.csv", HEADER + "bad,bed,rhyme,\nbad,beds,related,\n")
    with pytest.raises(InputError, match=r"(?s)line 2.*rhyme.*line 3.*same length"):
        toy.edition.run(days=3)


def test_every_real_day_is_linked_and_the_lists_are_long_enough(real):
    for day in real.days():  # A holiday's own pair may be a second.
        assert 1 <= sum("link" in ladder for ladder in day["ladders"]) <= 1 + ("title" in day)
    assert 365 + real.edition.status().links_left >= {"en": 895, "nb": 540}[real.lang]
