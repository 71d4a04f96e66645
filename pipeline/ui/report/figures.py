"""An edition's charts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from pipeline import api
from pipeline.ui.report.views import Notes, puzzles_of

WIDTH = 4.6  # Inches, which is about a card.


def figures(edition: api.Edition, status: api.Status) -> Iterator[tuple[str, object]]:
    from pipeline.ui import charts  # No other page needs matplotlib.

    puzzles = puzzles_of(edition.days())
    notes = Notes(edition, puzzles)
    for kind, rows in groupby(status.funnel, key=lambda row: row[0]):
        outcomes = sorted(((o, n) for _, o, n in rows), key=lambda row: (row[0] == "kept", -row[1]))
        title = f"From {sum(count for _, count in outcomes):,} candidate {kind} to those kept"
        yield title, charts.bars(outcomes, width=WIDTH)
    if not puzzles:
        return
    by_slot, by_kind = defaultdict(list), defaultdict(list)
    for puzzle in puzzles:
        by_slot[puzzle.slot].append(puzzle.difficulty)
        by_kind[puzzle.kind].append((puzzle.difficulty, puzzle.obscurity))
    yield "Difficulty by slot", charts.spreads(by_slot, "difficulty", WIDTH)
    for kind, scores in by_kind.items():
        chart = charts.density(scores, ("difficulty", "obscurity"), size=(WIDTH, 3.6))
        yield f"Difficulty against obscurity: {kind}", chart
    plain = Counter(puzzle.slot for puzzle in puzzles if not puzzle.link)
    vivid = Counter(puzzle.slot for puzzle in puzzles if not puzzle.link and notes.is_vivid(puzzle))
    shares = [(slot, round(100 * vivid[slot] / plain[slot])) for slot in by_slot if plain[slot]]
    yield "The vivid share of the unlinked puzzles, in percent", charts.bars(shares, width=WIDTH)
    linked = Counter(puzzle.slot for puzzle in puzzles if puzzle.link)
    links = [*sorted(linked.items()), ("unused", status.links_left)]
    yield "The scheduled links, and the links left", charts.bars(links, width=WIDTH)
