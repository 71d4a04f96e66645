"""How `--help` groups the commands, and the example that each one's help ends with."""

from typing import Any

from typer.core import TyperGroup

STAGES = {
    "ingest": "read the word lists and rank them by frequency",
    "filter": "give each word its tier, picture and clue",
    "graph": "build the word graphs",
    "sample": "list the pairs of words",
    "solve": "find true pars, and reject unfair candidates",
    "score": "score difficulty and obscurity",
    "schedule": "fill the calendar, and design its grids",
    "export": "write the calendar as packs",
}
# Each example starts with its command's name.
GROUPS = {
    "Puzzles now": ("generate --ladders 20 --level 1-2 --clues --out class.html",),
    "Every day": ("init my-game", "run --lang en --days 60", "status", "desk", "publish www"),
    "Choose puzzles": (
        "find --lang en --date 2027-02-10 --word moon",
        "pin 2027-02-10 --lang en --ladder cold warm --level 1 --title Thaw",
        "unpin 2027-02-10 --lang en",
        'veto f0123456789a --reason "too like last week"',
        "unveto f0123456789a",
        "swap 2027-01-12 2027-01-13 --lang en --slot grid-5x5",
        'theme 2027-02-01 2027-02-02 --lang en --words sea.txt --title "At sea"',
        "untheme 2027-02-01 2027-02-02 --lang en",
        "approve 2027-01-04 2027-01-10 --lang en --by desk",
        "unapprove 2027-01-04 --lang en",
    ),
    "Words and clues": (
        "explain otter --lang en",
        'mark gout accepted --lang en --reason "too grim to show"',
        "unmark gout --lang en",
        'clue bait "Worm on a hook" --lang en',
        "words --lang en",
        "ladder head tail --lang en",
        "hint cord warm --lang en",
        "grid caeo/itrl/snap/oxen --lang en",
    ),
    "Read, play and print": (
        "report",
        "preview",
        "history --lang en",
        "sheet 2027-01-04 2027-01-10 --lang en",
        "print 2027-01-04 2027-01-10 --lang en --clues --out week.html",
        "site www",
        "verify",
    ),
    "Now and then": (
        "practice --lang en --count 160",
        "calibrate plays.csv --lang en",
        "import old-puzzles.csv --lang en",
        "reissue 2027-01-02 --lang en",
        "redeal 2027-01-20 2027-01-21 --lang en",
        "restart --lang en --from 2027-02-20 --dry-run",
    ),
    "The stages of a run, one at a time": (
        *(f"{stage} --lang en" for stage in ("ingest", "filter", "graph")),
        "sample --lang en --days 60",
        *(f"{stage} --lang en" for stage in ("solve", "score")),
        "schedule --lang en --days 60",
        "export --lang en",
    ),
}
EXAMPLES = {example.split()[0]: example for group in GROUPS.values() for example in group}


class Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, examples in GROUPS.items():
            names = (example.split()[0] for example in examples)
            rows = [(f"{name:<9}", self.commands[name].get_short_help_str(100)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)
