"""What the shipped lists and marks show to a player, and whom they credit."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import tool

import pipeline
from pipeline.config.folders import CLIENT


@pytest.mark.slow
def test_no_hint_from_any_first_move_of_the_year_is_unfamiliar(real, tmp_path):
    module = shutil.copy(CLIENT / "puzzles.js", tmp_path / "puzzles.mjs")
    command = [tool("node"), Path(__file__).with_name("first_moves.mjs"), module, real.packs]
    seen = json.loads(subprocess.check_output(command))
    assert seen["moves"] > 10_000
    assert seen["unfamiliar"] == seen["stuck"] == []
    assert seen["unfamiliarOnShortestWays"]  # So such words do lie on the way.


@pytest.mark.parametrize(("start", "end"), [("tail", "song"), ("drip", "corn"), ("face", "luck")])
def test_hints_lead_all_the_way_by_familiar_words(real_root, start, end):
    english = pipeline.Workspace(real_root).edition("en")
    tiers = {word.word: word.tier for word in english.words("^....$")}
    way = [start]
    while step := english.hint(way[-1], end).next:
        way.append(step)
    assert way[-1] == end
    assert {tiers[word] for word in way} <= {"familiar", "featured"}


def test_the_packs_state_their_licence_and_credit_their_sources(real):
    index = json.loads((real.packs / "index.json").read_bytes())
    assert index["licence"].startswith("CC BY-SA 4.0, https://creativecommons.org/")
    source, frequencies = index["credits"]
    assert "https://github.com/rspeer/wordfreq" in frequencies["credit"]
    assert "The data was changed" in frequencies["credit"]
    credit, notice = {
        "en": ("Copyright (c) J Ross Beresford 1993-1999.", "Copyright 2016 by Benjamin Titze"),
        "nb": ("Språkbanken", "https://creativecommons.org/licenses/by/4.0/"),
    }[real.lang]
    assert credit in source["credit"]
    assert notice in source["licence_text"]
