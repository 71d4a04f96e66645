"""Proving a packed ladder."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain, pairwise

from pipeline.kinds.base import Slot
from pipeline.kinds.ladders.puzzle import MAX_BARRED, PackedLadder, ladder_id
from pipeline.publish.schema import PackedLexicon
from pipeline.verify.proof import Proof, TodaysWords


def _differing(one: str, other: str) -> int:
    return sum(a != b for a, b in zip(one, other, strict=False)) + abs(len(one) - len(other))


class _Steps:
    """Each word's one-letter neighbours. All lexicons share one, since they are nearly alike."""

    def __init__(self) -> None:
        self.groups: dict[str, list[list[str]]] = {}  # For each letter, the words alike but for it.
        self._alike: dict[str, list[str]] = defaultdict(list)

    def add(self, words: set[str]) -> None:
        for word in words.difference(self.groups):
            self.groups[word] = [
                self._alike[f"{word[:i]} {word[i + 1 :]}"] for i in range(len(word))
            ]
            for group in self.groups[word]:
                group.append(word)


class _Graph:
    def __init__(self, lexicon: PackedLexicon, steps: _Steps) -> None:
        self.accepted = set(lexicon.accepted)
        self.familiar, self.hidden = set(lexicon.familiar), set(lexicon.hidden)
        self.held_to: list[str] | None = None
        steps.add(self.accepted)
        self.near = cache(lambda word: self.accepted.intersection(chain(*steps.groups[word])))

    def meeting(self, start: str, end: str, steps: int) -> set[str]:
        """The words halfway along the ways of at most this many steps; empty if there is none."""
        near_start, near_end = {start}, {end}
        for _ in range(steps):
            near_start, near_end = sorted([near_start, near_end], key=len)
            near_start = set().union(*map(self.near, near_start))
        return near_start & near_end


class LadderProof(Proof[PackedLadder]):
    def __init__(self, language: str, lexicon: Callable[[str], PackedLexicon | None]) -> None:
        super().__init__(language, lexicon)
        steps = _Steps()
        # A ladder with barred words has a lexicon to itself, so only the latest few are kept.
        self._graph = lru_cache(128)(lambda file: (its := lexicon(file)) and _Graph(its, steps))

    def headwords(self, puzzle: PackedLadder) -> tuple[str, ...]:
        return puzzle.start, puzzle.end

    def letters(self, puzzle: PackedLadder) -> str:
        return "".join(puzzle.solution)

    def faults(self, puzzle: PackedLadder) -> Iterator[str]:
        solution, ends = puzzle.solution, (puzzle.start, puzzle.end)
        if puzzle.id != ladder_id(self.language, *ends):
            yield "its id does not match its words"
        if (solution[0], solution[-1]) != ends:
            yield "its solution does not lead from its start to its end"
        for one, other in pairwise(solution):
            if len(one) != len(other) or _differing(one, other) != 1:
                yield f"{one} to {other} is not one step"
        if len(solution) - 1 != puzzle.par:
            yield f"its solution takes {len(solution) - 1} steps, and its par is {puzzle.par}"
        if not (graph := self._graph(puzzle.lexicon)):
            return
        for word in dict.fromkeys([*ends, *solution]):
            if word not in graph.accepted:
                yield f"{word} is not an accepted word"
            elif word not in graph.familiar or word in graph.hidden:
                yield f"{word} is {'hidden' if word in graph.hidden else 'not familiar'}"
        for word in graph.accepted.intersection(puzzle.barred):
            yield f"{word} is barred, but its lexicon has it"
        if len(puzzle.barred) > MAX_BARRED or not set(puzzle.barred) >= set(puzzle.barred_hidden):
            yield f"it may bar {MAX_BARRED} words at most, and barred_hidden must be among them"
        steps = min(puzzle.par, len(solution)) - 1
        if graph.accepted >= set(ends) and (halfway := graph.meeting(*ends, steps)):
            yield f"its par of {puzzle.par} is beaten by a way through {min(halfway)}"

    def order_faults(self, puzzles: list[PackedLadder]) -> Iterator[str]:
        if (levels := [ladder.level for ladder in puzzles]) != sorted(set(levels)):
            yield "its ladders are not in level order"

    def word_faults(
        self, puzzle: PackedLadder, words: TodaysWords, waived: Collection[str]
    ) -> Iterator[str]:
        # A link's ends need only be familiar.
        yield from words.faults(
            puzzle.solution, () if puzzle.link else self.headwords(puzzle), waived
        )
        if puzzle.link and {puzzle.start, puzzle.end} in words.struck and "link" not in waived:
            yield f"no link on record says that it is {puzzle.link}"
        for word in puzzle.barred:
            tier = "hidden" if word in puzzle.barred_hidden else "accepted"
            if words.tier(word) != tier:
                yield f"{word} is barred as {tier}, but is {words.tier(word)}"
        # Compare the lexicon with today's words only once for each set of barred words.
        if (graph := self._graph(puzzle.lexicon)) and graph.held_to != puzzle.barred:
            graph.held_to = puzzle.barred
            packed = graph.accepted, graph.familiar, graph.hidden
            if packed != tuple(
                part.difference(puzzle.barred) for part in words.lexicon(len(puzzle.start))
            ):
                yield f"its lexicon of {len(puzzle.start)} letters is out of date"

    def pin_faults(self, puzzle: PackedLadder, asked: Mapping[str, str]) -> Iterator[str]:
        if puzzle.barred and not asked.get("bar_shortcuts"):
            yield "it bars words, and no pin lets it"

    def misfits(self, puzzle: PackedLadder, slot: Slot) -> Iterator[tuple[str, str]]:
        yield from super().misfits(puzzle, slot)
        if slot.detour and puzzle.par <= _differing(puzzle.start, puzzle.end):
            yield "detour", "it needs no detour"

    def uses(self, puzzle: PackedLadder) -> Iterator[tuple[str, str]]:
        solution = puzzle.solution
        for step, word in enumerate(solution):
            yield "middle-rest" if 0 < step < len(solution) - 1 else "endpoint-rest", word
            yield "once-a-day", word
        for before, word, after in zip(solution, solution[1:], solution[2:], strict=False):
            yield "passage-rest", f"{min(before, after)} {word} {max(before, after)}"
