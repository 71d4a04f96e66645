"""What the desk refuses. A browser would not send most of these requests, so a client does."""

import re
from html import unescape

import pytest
from conftest import jan, puzzles

from pipeline import Workspace
from pipeline.ui.desk import desk_app

VETO = "/no/edit/veto"


@pytest.fixture
def client(desk):
    return desk_app(Workspace(desk.root)).test_client()


def veto_form(client, desk, day=9):
    asked = {"id": desk.edition.day(jan(day)).puzzles[0].id, "day": jan(day)}
    page = client.get(VETO, query_string=asked).text
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def without(form, name):
    return {key: value for key, value in form.items() if key != name}


def test_only_its_own_forms_change_anything(client, desk):
    form, before = veto_form(client, desk), desk.files()
    for foreign in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ):
        for answer in (
            client.post(VETO, data=form, headers=foreign),
            client.get("/", headers=foreign),
        ):
            assert (answer.status_code, form["token"] in answer.text) == (403, False), foreign
    for address in (VETO, "/no/undo", "/no/apply", "/no/read"):
        for forged in (without(form, "token"), form | {"token": "blåbær"}):
            assert client.post(address, data=forged).status_code == 403
    assert client.post(VETO, data=form | {"version": ""}).status_code == 400
    assert desk.files() == before
    own = client.post(VETO, data=form, headers={"Origin": "http://localhost"})
    assert (own.status_code, desk.files() == before) == (200, False)
    assert "frame-ancestors 'self'" in own.headers["Content-Security-Policy"]


def test_no_link_changes_a_file(client, desk):
    desk.on("approve", jan(5), "--by", "Åse")
    form, before = veto_form(client, desk), desk.files(".")
    waiting, kinds = ["/", f"{VETO}?{'&'.join(map('='.join, form.items()))}"], set()
    while waiting:
        address = waiting.pop()
        kind = re.sub(r"\d|[?#].*", "", address)
        if kind not in kinds:
            kinds.add(kind)
            answer = client.get(address.partition("#")[0])
            assert answer.status_code in (200, 422), address
            waiting += map(unescape, re.findall(r'(?:href|src)="(/[^"]*)"', answer.text))
    assert {"/no/charts", "/no/edit/redeal", "/no/puzzle/--/grid-x", "/play/"} <= kinds
    assert client.get("/play/packs/no/2027-01-20.json").status_code == 200
    assert client.get("/no/undo").status_code == client.get("/no/apply").status_code == 405
    assert desk.files(".") == before


def test_it_serves_no_file_outside_its_own(client):
    assert client.get("/assets/desk.js").status_code == 200
    for address in (
        "/assets/../app.py",
        "/assets/..%2Fapp.py",
        "/assets/page.html",
        "/play/../../configs/no.yaml",
        "/play/packs/../../configs/no.yaml",
        "/play/packs/no/../../../curated/no/calendar.jsonl",
        "/curated/no/calendar.jsonl",
    ):
        assert client.get(address).status_code == 404, address


def test_a_released_day_needs_a_reason_and_a_form_that_knew(client, desk, monkeypatch):
    released, coming, before = veto_form(client, desk, 2), veto_form(client, desk, 4), desk.files()
    monkeypatch.setenv("PUZZLES_TODAY", "2027-01-03")  # The clock alone releases the 4th.
    for form in (released | {"reason": " "}, coming | {"reason": "dull"}):
        answer = client.post(VETO, data=form)
        assert (answer.status_code, "takes a reissue" in answer.text) == (422, True)
    assert desk.files() == before


def test_bad_input_gets_a_message(client, desk):
    for address, message in {
        "/xx/": "xx",
        "/no/week/soon": "not a clear date",
        "/no/week/2031-01-01": "Nothing is scheduled",
        "/no/puzzle/2027-01-05/ladder-9": "has no ladder-9",
        "/no/puzzle/2027-01-05/ladder-1?word=<b>": "&lt;b&gt; is not spelt",
        "/no/word?word=<b>": "&lt;b&gt;",
        "/no/edit/veto?id=1&day=2027-01-05": "not a puzzle id",
        "/no/edit/swap?day=2027-01-05&other=2027-01-02": "is released",
        "/no/edit/mark": "could not understand",
        "/no/edit/restart": "not found",
    }.items():
        assert message in client.get(address).text, address
    desk.write("curated/no/vetoes.csv", "id,reason\nnonsense,\n")
    assert "vetoes.csv, line 2" in client.get("/no/week/2027-01-04").text


def test_it_needs_a_workspace_but_no_run(toy, tmp_path):
    assert "puzzles init" in puzzles("-C", tmp_path, "desk", "--port", 0, code=2).err
    assert "Nothing is scheduled yet" in desk_app(Workspace(toy.root)).test_client().get("/").text


def test_the_desk_shows_the_terms_that_explain_gives(client, desk):
    for puzzle in desk.edition.days()[4].puzzles:
        page = client.get(f"/no/why/{puzzle.date}/{puzzle.slot}").text
        terms = desk.edition.explain_puzzle(puzzle.id).terms
        assert terms and all(f"<td>{each.points:.1f}</td>" in page for each in terms)
