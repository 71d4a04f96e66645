import random
from itertools import combinations, product

import networkx as nx
import polars as pl
import pytest

from pipeline.kinds.ladders.graph import WordGraph
from pipeline.kinds.ladders.plain import steps
from pipeline.kinds.ladders.shortcuts import Shortcuts


@pytest.mark.parametrize("seed", range(6))
def test_the_bars_are_as_few_as_trying_every_set_finds(seed):
    luck = random.Random(seed)
    words = sorted(luck.sample(["".join(w) for w in product("abcdef", repeat=3)], 48))
    rare = set(luck.sample(words, 11))
    tiers = ["accepted" if word in rare else "familiar" for word in words]
    graph = WordGraph.of(pl.DataFrame({"word": words, "tier": tiers}).with_columns(length=3), 3)
    whole = nx.Graph(steps(words))
    familiar = dict(nx.all_pairs_shortest_path_length(whole.subgraph(set(words) - rare)))
    beaten = [
        (start, end, par)
        for start in sorted(familiar)
        for end, par in sorted(familiar[start].items())
        if nx.shortest_path_length(whole, start, end) < par
    ]
    assert beaten
    for start, end, par in luck.sample(beaten, min(6, len(beaten))):

        def is_fair(barred, start=start, end=end, par=par):
            return nx.shortest_path_length(nx.restricted_view(whole, barred, []), start, end) == par

        sets = (barred for size in range(6) for barred in combinations(sorted(rare), size))
        fewest, found = (
            next(filter(is_fair, sets), None),
            Shortcuts(graph, start, end, par).fewest_bars(),
        )
        assert found is None if fewest is None else len(found) == len(fewest) and is_fair(found)
        assert set(found or ()) <= rare
