"""Ladders in plain Python, for one puzzle at a time: the twin of the compiled search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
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


def distances(neighbours: Neighbours, end: Word, avoid: Iterable[Word] = ()) -> dict[Word, int]:
    """The fewest steps to the end from each word that can reach it, nearest first."""
    avoided, found, queue = set(avoid), {end: 0}, [end]
    for word in queue:
        for neighbour in neighbours[word]:
            if neighbour not in found and neighbour not in avoided:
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
    away = distances(neighbours, end, avoid=hidden - {start})
    if start not in away:
        return None
    cost, onward = {end: (0, 0)}, {}
    for word, steps_left in away.items():
        if 0 < steps_left <= away[start]:
            closer = (n for n in neighbours[word] if away.get(n) == steps_left - 1)
            (unfamiliar, rarity), onward[word] = min((cost[n], n) for n in closer)
            unfamiliar += tiers[word] not in FAMILIAR_TIERS
            cost[word] = (unfamiliar, rarity + (obscurity[word] ** 2 if obscurity else 0))
    way = [start]
    while way[-1] != end:
        way.append(onward[way[-1]])
    return way
