import random
from itertools import product

import numpy as np
import polars as pl
import pytest
from conftest import puzzles

from pipeline.kinds.grids import plain, search
from pipeline.kinds.grids.maker import Speller, board_of


def par_by_the_rules(rows, words):
    """The rules as they are written, with no cleverness: try every path, shortest first."""
    height, width = len(rows), len(rows[0])
    prefixes = {word[:n] for word in words for n in range(len(word) + 1)}

    def crossed(path):
        (r0, c0), on_rows, on_columns = path[0], {r for r, _ in path}, {c for _, c in path}
        return any([
            r0 == 0 and height - 1 in on_rows, r0 == height - 1 and 0 in on_rows,
            c0 == 0 and width - 1 in on_columns, c0 == width - 1 and 0 in on_columns,
        ])  # fmt: skip

    cells = list(product(range(height), range(width)))
    paths = {
        (((r, c),), rows[r][c]) for r, c in cells if r in (0, height - 1) or c in (0, width - 1)
    }
    while paths := {(path, spelt) for path, spelt in paths if spelt in prefixes}:
        finished = {(path, "") for path, spelt in paths if spelt in words and len(spelt) >= 3}
        if wins := [path for path, _ in finished if crossed(path)]:
            return len(wins[0])
        paths = {
            ((*path, (r, c)), spelt + rows[r][c])
            for path, spelt in paths | finished
            for r, c in cells
            if (r, c) not in path and abs(r - path[-1][0]) + abs(c - path[-1][1]) == 1
        }
    return None


def compiled(rows, words, alphabet):
    table = pl.DataFrame({"word": sorted(words), "tier": "familiar", "offensive": False})
    speller = Speller(table.with_columns(length=pl.col("word").str.len_chars()), alphabet)
    grid, unplanted = speller.grids(pl.Series(["/".join(rows)])), np.full((1, 1), -1)
    board = board_of(len(rows), len(rows[0]))
    facts, tags = speller.solve(board, grid, unplanted, np.array([64]))
    return facts[0, 0] or None, sorted(table["word"][tags >> search.FLAG_BITS])


@pytest.mark.parametrize("seed", range(6))
def test_compiled_and_plain_searches_agree_with_the_rules(seed):
    luck, chains = random.Random(seed), 0
    for _ in range(40):
        height, width = luck.randint(3, 8), luck.randint(3, 8)
        rows = ["".join(luck.choices("abøå", k=width)) for _ in range(height)]
        words = {"".join(luck.choices("abøå", k=luck.randint(2, 5))) for _ in range(14)}
        found = plain.traces(rows, sorted(words))
        best, par = plain.Chains(rows, found).best(), par_by_the_rules(rows, words)
        assert (best and len(plain.path_of(best))) == par
        assert compiled(rows, words, "abøå") == (par, sorted(trace.word for trace in found))
        chains += bool(best and len(best) > 1)
    assert chains


@pytest.mark.parametrize("seed", range(3))
def test_the_crossings_that_a_player_could_find_are_those_of_the_plain_search(seed):
    luck, counts = random.Random(seed), []
    for _ in range(40):
        rows = ["".join(luck.choices("abøå", k=4)) for _ in range(5)]
        words = sorted({"".join(luck.choices("abøå", k=luck.randint(3, 5))) for _ in range(30)})
        tiers = luck.choices(["familiar", "accepted"], k=len(words))
        table = pl.DataFrame({"word": words, "tier": tiers, "offensive": False})
        speller = Speller(table.with_columns(length=pl.col("word").str.len_chars()), "abøå")
        grid, unplanted = speller.grids(pl.Series(["/".join(rows)])), np.full((1, 1), -1)
        facts, _ = speller.solve(board_of(5, 4), grid, unplanted, np.array([5]))
        familiar = plain.traces(rows, table.filter(tier="familiar")["word"].to_list())
        counts.append(len(list(plain.Chains(rows, familiar).within(5 + search.SLACK))))
        assert facts[0, 4] == 1 + counts[-1]  # The planted word is one more.
    assert max(counts) > 2


@np.errstate(over="ignore")  # It runs uncompiled, and counting bits overflows by design.
def test_tracing_only_what_changed_finds_what_the_plain_search_does():
    luck, board, room = random.Random(1), board_of(5, 4), search.new_room()
    words = sorted({"".join(luck.choices("abc", k=luck.randint(3, 6))) for _ in range(40)})
    table = pl.DataFrame({"word": words, "tier": "familiar", "offensive": False})
    speller = Speller(table.with_columns(length=pl.col("word").str.len_chars()), "abc")
    grid = np.array(luck.choices(range(3), k=20))
    search._follow(np.array([-1]), room)
    for _ in range(30):
        for cell in luck.sample(range(20), luck.randint(0, 3)):
            grid[cell] = luck.randrange(3)
        found = room.found[: search._trace(speller.trie, board, grid, room)]
        ours = found[:, [search.TRACED, search.FIRST, search.CELLS]].tolist()
        expected = [
            (word, 4 * cells[0][0] + cells[0][1], sum(1 << 4 * r + c for r, c in cells))
            for word, cells in plain.traces(speller.rows(grid[None], 4)[0].split("/"), words)
        ]
        assert sorted((words[tag >> search.FLAG_BITS], *at) for tag, *at in ours) == sorted(
            expected
        )
    assert expected


@pytest.mark.parametrize(
    ("rule", "rows", "words", "par"),
    [
        ("a corner aims down", "cxxx/axxx/txxx", "cat", 3),
        ("a corner aims across", "cat/xxx/xxx/xxx", "cat", 3),
        ("the side beside the start is no goal", "xcxx/taxx/xxxx/xxxx", "cat", None),
        ("the far side need only be touched", "xcxx/xasx/xrtx", "carts", 5),
        ("the path must end on a finished word", "xcx/xax/xrx", "cart", None),
        ("the start must be on an edge", "xxxx/xcxx/xaxx/xtxx", "cat", None),
        ("words chain", "xcxx/xaxx/xtdx/xxox/xxgx", "cat dog", 6),
        ("a chain can beat a word", "xcxx/xaxx/xtdx/xxox/xxgs", "cat dog catdogs", 6),
        ("chained words share no cell", "xcx/xax/xtx/xox/xpx", "cat top", None),
        ("no cell twice", "xpx/xax/xsx/xsx", "papass", None),
        ("no diagonals", "cxx/xax/xxt", "cat", None),
        ("two letters are no word", "xcx/xax/xtx/xox/xnx", "cat on", None),
        ("the last cell of 8x8", "/".join(["x" * 8] * 7 + ["elephant"]), "tnahpele", 8),
    ],
)
def test_the_rules_at_their_edges(word_file, rule, rows, words, par):
    solved = puzzles("grid", rows, "--words", word_file(words.replace(" ", "\n")), "--json").json()
    assert solved["par"] == par, rule
    assert (solved["solution"] and len(solved["solution"]["cells"])) == par
    assert compiled(rows.split("/"), words.split(), "abcdefghijklmnopqrstuvwxyz")[0] == par


def test_a_grid_prints_with_its_path(word_file):
    printed = puzzles("grid", "xcx/xax/xtx", "--words", word_file("cat")).out
    assert printed == "x   C1  x\nx   A2  x\nx   T3  x\npar 3: cat\n"


def test_a_letter_rich_grid_with_no_way_out(english):
    rows = "saretapj/apelarsj/tolesesj/arasetsj/tanepatj/erolestj/ntttrtnj/jjjjjjjj"
    assert english.on("grid", rows, "--json").json() == {"par": None, "solution": None}


def test_a_search_that_gives_up_says_so(word_file, monkeypatch):
    monkeypatch.setattr(plain, "BUDGET", 10_000)
    rows = "/".join(["a" * 8] * 8)
    assert "gave up" in puzzles("grid", rows, "--words", word_file("a" * 30), code=1).err


@pytest.mark.parametrize("rows", ["ab/cd", "abc/de/fgh", "a1c/def/ghi", ""])
def test_a_malformed_grid(word_file, rows):
    assert "grid" in puzzles("grid", rows, "--words", word_file("cat"), code=2).err


@pytest.mark.parametrize("word", ["a" * 8, "a" * 14 + "b"], ids=["words", "beginnings"])
def test_a_grid_with_too_much_to_trace_is_crowded_and_spoils_no_other(word):
    table = pl.DataFrame({"word": [word, "bbb"], "tier": "familiar", "offensive": False})
    speller = Speller(table.with_columns(length=pl.col("word").str.len_chars()), "abc")
    rows = pl.Series(["/".join(["a" * 8] * 8), "/".join(["bbbccccc"] + ["c" * 8] * 7)])
    facts, tags = speller.solve(
        board_of(8, 8), speller.grids(rows), np.full((2, 1), -1), np.full(2, 8)
    )
    assert facts[:, 1].tolist() == [-1, 2]
    assert table["word"][tags >> search.FLAG_BITS].to_list() == ["bbb", "bbb"]
