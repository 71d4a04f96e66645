"""Ladders in plain Python, for one puzzle at a time: the twin of the compiled search."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import combinations

from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, Word

Neighbours = Mapping[Word, list[Word]]


def differing_letters(one: Word, other: Word) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True))


def steps(words: Iterable[Word]) -> Iterator[tuple[Word, Word]]:
    """Each pair of words that differ in exactly one letter, once."""
    alike = defaultdict(list)
    for word in words:
        for place in range(len(word)):
            alike[word[:place], word[place + 1 :]].append(word)
    for group in alike.values():
        yield from combinations(group, 2)


def neighbours_of(words: Iterable[Word]) -> Neighbours:
    neighbours = defaultdict(list)
    for one, other in steps(words):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def distances(
    neighbours: Neighbours, end: Word, avoid: Container[Word] = (), until: Word | None = None
) -> dict[Word, int]:
    """The fewest steps to the end from each word that can reach it, nearest first.

    The search stops once it has found `until`, and so every word that is nearer.
    """
    found, queue = {end: 0}, [end]
    for word in queue:
        if until in found:
            break
        for neighbour in neighbours[word]:
            if neighbour not in found and neighbour not in avoid:
                found[neighbour] = found[word] + 1
                queue.append(neighbour)
    return found


def shown_way(
    neighbours: Neighbours,
    tiers: Mapping[Word, Tier],
    start: Word,
    end: Word,
    obscurity: Mapping[Word, int] | None = None,
) -> list[Word] | None:
    """The shortest way that shows no hidden word, with the most familiar words among equals.

    Ties go to the least obscure words where obscurity is given, and then to the first in order.
    """
    hidden = {word for word, tier in tiers.items() if tier in UNSHOWN_TIERS}
    away = distances(neighbours, end, avoid=hidden - {start}, until=start)
    if start not in away:
        return None
    closer: dict[Word, list[Word]] = {}
    on_ways = [start]
    for word in on_ways:
        if word != end and word not in closer:
            closer[word] = [n for n in neighbours[word] if away.get(n) == away[word] - 1]
            on_ways += closer[word]
    cost, onward = {end: (0, 0)}, {}
    for word in reversed(closer):
        (unfamiliar, rarity), onward[word] = min((cost[n], n) for n in closer[word])
        unfamiliar += tiers[word] not in FAMILIAR_TIERS
        cost[word] = (unfamiliar, rarity + (obscurity[word] ** 2 if obscurity else 0))
    way = [start]
    while way[-1] != end:
        way.append(onward[way[-1]])
    return way
