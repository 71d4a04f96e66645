import random
from itertools import pairwise, product

import networkx as nx
import numpy as np
import polars as pl
import pytest
from conftest import config, outside, puzzles

from pipeline.kinds.ladders import measures, plain
from pipeline.kinds.ladders.graph import WordGraph, shortest
from pipeline.kinds.ladders.maker import LadderMaker
from pipeline.words.tiers import Tier


def word_table(tiers, luck=None):
    rows = [
        (w, len(w), t, luck.randrange(50) if luck else 0, False) for w, t in sorted(tiers.items())
    ]
    table = pl.DataFrame(rows, ["word", "length", "tier", "obscurity", "plural"], orient="row")
    return table.with_columns(lemma="word", picture=0, scenes=pl.lit(None, pl.String))


def random_tiers(luck):
    words = luck.sample(["".join(w) for w in product("abeåk", repeat=4)], 190)
    return {
        word: luck.choice(["featured"] * 6 + ["accepted", "hidden", "blocked"]) for word in words
    }


def reference(words):
    graph = nx.Graph((a, b) for a in words for b in words if plain.differing_letters(a, b) == 1)
    graph.add_nodes_from(words)
    return graph


@pytest.mark.parametrize("seed", range(4))
def test_the_compiled_search_agrees_with_networkx(toy, seed):
    luck = random.Random(seed)
    words = word_table(tiers := random_tiers(luck), luck)
    obscurity = dict(words["word", "obscurity"].rows())
    accepted = reference([w for w in tiers if tiers[w] != "blocked"])
    familiar = reference([w for w in tiers if tiers[w] == "featured"])
    maker = LadderMaker(config(toy), words)
    pairs = [luck.sample(sorted(familiar), 2) for _ in range(400)]
    solved = maker.solve(pl.DataFrame(pairs, ["start", "end"], orient="row").with_columns(length=4))
    for row in solved.iter_rows(named=True):
        for graph, par in ((accepted, row["par"]), (familiar, row["familiar_par"])):
            assert par == nx.single_source_shortest_path_length(graph, row["start"]).get(
                row["end"], -1
            )
    scored = maker.score(solved)
    assert scored.height > 50
    for row in scored.iter_rows(named=True):
        start, end = row["start"], row["end"]
        ways = list(nx.all_shortest_paths(familiar, start, end))
        cost = {" ".join(w): (max(map(obscurity.get, w)), sum(map(obscurity.get, w))) for w in ways}
        layers = [set(layer) for layer in zip(*ways, strict=True)]
        goal = end if row["starts_easy"] else start  # The traps are met from the easier end.
        away = nx.single_source_shortest_path_length(familiar, goal)
        wrong = {word: plain.differing_letters(word, goal) for word in away}
        traps = sum(
            (wrong[other] < wrong[word] and away[other] >= away[word]) / len(layer)
            for layer in layers
            for word in layer
            for other in familiar[word]
        )
        vowels = [sum(letter in "aeå" for letter in word) for word in row["solution"].split()]
        assert row["switches"] == sum(one != other for one, other in pairwise(vowels))
        assert row["ways"] == len(ways)
        assert cost[row["solution"]] == min(cost.values())
        assert row["rarest"] == min(cost.values())[0]
        assert row["bottlenecks"] == sum(len(layer) == 1 for layer in layers[1:-1])
        assert row["traps"] == pytest.approx(traps)
        assert row["detour"] == row["par"] - plain.differing_letters(start, end)
        assert row["effort"] >= row["par"]
    # A score must not depend on what else was sampled.
    scores = ["start", "end", "difficulty", "obscurity"]
    assert set(maker.score(solved[::7])[scores].rows()) < set(scored[scores].rows())
    # Nor on the end that is shown first.
    turned = maker.score(solved.with_columns(start="end", end="start"))
    assert turned["difficulty", "obscurity"].equals(scored["difficulty", "obscurity"])


@pytest.mark.parametrize("seed", range(3))
def test_a_word_looks_half_a_letter_nearer_if_a_familiar_step_puts_one_right(seed):
    luck = random.Random(seed)
    graph = WordGraph.of(word_table(random_tiers(luck)), 4).familiar_part
    words, familiar = graph.words["word"].to_list(), reference(graph.familiar_words)
    found, looks = np.empty(len(words), np.int32), np.empty(len(words))
    for end in luck.sample(sorted(familiar), 5):
        measures._survey(*measures._as_bits(graph), words.index(end), found, looks)
        wrong = {word: plain.differing_letters(word, end) for word in words}
        assert found.tolist() == list(wrong.values())
        assert looks[words.index(end)] < -measures.UNSEEN
        for word in set(familiar) - {end}:
            leads_nearer = any(wrong[other] < wrong[word] for other in familiar[word])
            assert looks[words.index(word)] == measures.LETTER * (wrong[word] - leads_nearer / 2)


@pytest.mark.parametrize("seed", range(4))
def test_a_hint_takes_the_shortest_showable_way_with_most_familiar_words(seed):
    luck = random.Random(seed)
    tiers = {w: Tier(t) for w, t in random_tiers(luck).items() if t != "blocked"}
    neighbours, graph = plain.neighbours_of(tiers), reference(tiers)
    for _ in range(60):
        start, end = (
            luck.choice(list(tiers)),
            luck.choice([w for w in tiers if tiers[w] == "featured"]),
        )
        showable = graph.subgraph(w for w in tiers if tiers[w] != "hidden" or w == start)
        way = plain.shown_way(neighbours, tiers, start, end)
        if not nx.has_path(showable, start, end):
            assert way is None
            continue
        ways = list(nx.all_shortest_paths(showable, start, end))
        unfamiliar = [sum(tiers[w] == "accepted" for w in other) for other in ways]
        assert unfamiliar[ways.index(way)] == min(unfamiliar)


def test_par_from_the_small_list_is_no_candidate(toy):
    tiers = dict.fromkeys(["gold", "cold", "cord", "card", "hard", "hand", "band"], "featured")
    edition = config(toy)
    maker = LadderMaker(edition, word_table(tiers | {"bold": "accepted", "bond": "accepted"}))
    solved = maker.solve(pl.DataFrame({"start": "gold", "end": "band", "length": 4}))
    assert solved["par", "familiar_par"].rows() == [(3, 6)]
    assert maker.score(solved).is_empty()


def test_knuths_figures(word_file):
    lines = outside("words.dat").read_text().splitlines()
    words = [line[:5] for line in lines if not line.startswith("*")]
    graph = WordGraph.of(word_table(dict.fromkeys(words, "familiar")), 5)
    assert graph.statistics()[0]["words", "edges", "components"].row(0) == (5757, 14135, 853)
    starts, ends = pl.Series(["chaos", "nodes", "pound"]), pl.Series(["order", "graph", "marks"])
    steps = shortest(graph.edge_arrays, graph.nodes(starts), graph.nodes(ends))
    assert np.array_equal(steps, [12, 9, -1])
    path = word_file("\n".join(words))
    assert puzzles("ladder", "chaos", "order", "--words", path, "--json").json()["par"] == 12


def test_the_ladder_and_hint_commands(word_file):
    words = "--words", word_file("bot\nbåt\nbat\nmat\nelg\n")
    solved = puzzles("ladder", "BOT", "ba\u030at", *words, "--json").json()
    assert solved == {"par": 1, "solution": ["bot", "båt"]}
    assert puzzles("ladder", "bot", "elg", *words, "--json").json() == {
        "par": None,
        "solution": None,
    }
    assert puzzles("hint", "bot", "mat", *words, "--json").json() == {"next": "bat", "remaining": 2}
    assert puzzles("hint", "mat", "mat", *words, "--json").json() == {"next": None, "remaining": 0}
    assert "dead end" in puzzles("hint", "elg", "mat", *words).out
    assert '"zzz" is not an accepted word' in puzzles("ladder", "bot", "zzz", *words, code=2).err
    assert "length" in puzzles("ladder", "bot", "bots", *words, code=2).err


def test_a_hidden_word_counts_for_par_but_is_never_shown(english):
    solved = english.on("ladder", "head", "tail", "--json").json()
    assert solved["par"] == 4
    assert "heil" not in solved["solution"]
    assert all(plain.differing_letters(*step) == 1 for step in pairwise(solved["solution"]))


def test_two_ends_share_a_scene_however_many_scenes_there_are():
    luck, table = random.Random(1), word_table(random_tiers(random.Random(1)))
    scenes = [{f"s{luck.randrange(150)}" for _ in range(luck.randrange(9))} for _ in table["word"]]
    texts = pl.Series([" ".join(each) or None for each in scenes])
    graph = WordGraph.of(table.with_columns(scenes=texts, tier=pl.lit("familiar")), 4)
    one, other = np.triu_indices(len(scenes), 1)
    expected = [bool(scenes[a] & scenes[b]) for a, b in zip(one, other, strict=True)]
    assert (len(graph.scenes), any(expected)) == (3, True)
    assert measures.ends_of(graph, one, other)["scene"].tolist() == expected
