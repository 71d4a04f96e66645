"""Small packs made by hand, and the game's site around them."""

import json
import shutil
from hashlib import sha256

from browsers import MARKUP

from pipeline import Workspace

TODAY = "2024-03-05"
DATES = ["2024-02-20", "2024-03-03", "2024-03-04", TODAY, "2024-03-06", "2024-03-07"]
ENGLISH = "abcdefghijklmnopqrstuvwxyz"
LADDER, NORWEGIAN_LADDER = ["cold", "cord", "card", "ward", "warm"], ["bål", "bår", "bær", "tær"]
DETOUR = ["bold", "bolt", "boat", "coat", "cost", "cast", "cart", "card", "ward", "warm"]
WHY = f"Two ends of a tap {MARKUP}"
# CAT and then NAP cross from left to right.
ROWS = ["caeo", "itrl", "snap", "oxen"]
PATH = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (2, 3)]
# MONSTER reaches the far side, and leaves it again.
HOOK = [(4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (3, 4), (3, 3)]
# RANCH can end on either H, and only one of them is on the far side.
TWIN_ROWS, TWIN = ["rana", "zzch", "zzhz", "zzzz"], [(0, 0), (0, 1), (0, 2), (1, 2), (1, 3)]
LONE = "en/2024-02-25"
CLUES = {
    "cold": "Like ice",
    "cord": "Thin rope",
    "card": "Ace or king",
    "ward": MARKUP,
    "cost": "The price",
    "cat": "It purrs",
    "nap": "Short sleep",
    "stream": "Small river",
    "bår": "En ledetråd på seksti tegn, som er så langt som den kan bli",
}

MORE_CLUES = {"card": ["Found in a ward", "It may be wild"], "cord": ["Warm trousers"]}


def put(folder, name, content):
    """Write a pack, and return its entry for the index."""
    data = json.dumps(content).encode()
    digest = sha256(data).hexdigest()
    path = folder / name.format(digest[:12])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return {"file": path.relative_to(folder).as_posix(), "sha256": digest}


def ladder(id, level, words, lexicon, **more):
    ends = {"start": words[0], "end": words[-1], "solution": words, "par": len(words) - 1}
    return {"id": id, "level": level, "lexicon": lexicon, "difficulty": 9} | ends | more


def grid(id, rows, cells, *words):
    solution = {"words": list(words), "cells": cells}
    shape = {"size": f"{len(rows)}x{len(rows[0])}", "rows": rows, "par": len(cells)}
    shape["difficulty"] = 30
    accepted = [*words, "snap", "oxen", "mount", "air"]
    return {"id": id, "solution": solution, "words": accepted} | shape


def square(id, word):
    """A grid with the word along its last row."""
    size = len(word)
    cells = [(size - 1, column) for column in range(size)]
    return grid(id, ["z" * size] * (size - 1) + [word], cells, word)


def write_clues(folder, clues):
    by_length = {
        len(word): {w: c for w, c in clues.items() if len(w) == len(word)} for word in clues
    }
    return {length: put(folder, "clues/{}.json", its)["file"] for length, its in by_length.items()}


def write_edition(folder, words, others, **fields):
    accepted = {"accepted": words + others, "familiar": words + others[1:], "hidden": []}
    lexicon = put(folder, "lexicons/{}.json", accepted)["file"]

    def pack(name):
        id = f"{folder.name}{name}"
        barred = {"barred": ["wold", "colt"], "barred_hidden": ["colt"]}
        ladders = [
            ladder(f"{id}a", 1, words, lexicon, link="opposite", why=WHY, **barred),
            ladder(f"{id}b", 3, words[::-1], lexicon, **barred),
        ]
        grids = [grid(f"{id}c", ROWS, PATH, "cat", "nap"), square(f"{id}d", "crow")]
        grids += [grid(f"{id}e", [*["zzzzz"] * 3, "zzzre", "monst"], HOOK, "monster")]
        grids += [square(f"{id}{len(word)}", word) for word in ("cow", "stream", "mountain")]
        return {"format": 1, "language": folder.name, "ladders": ladders, "grids": grids}

    lone = ladder(f"{folder.name}lone", 6, words, lexicon, barred=["colt"], barred_hidden=["colt"])
    odd = {
        "2024-02-20": {"ladders": []},
        "2024-02-25": {"ladders": [lone], "grids": []},
        "2024-02-26": {"ladders": [], "grids": [grid("twin", TWIN_ROWS, TWIN, "ranch")]},
        "2024-03-03": {"grids": [], "title": MARKUP},
    }
    numbers = dict.fromkeys(odd, 1) | {date: n for n, date in enumerate(DATES, 1)}
    days = [
        put(folder, f"{date}.json", pack(date) | {"date": date, "number": n} | odd.get(date, {}))
        | {"date": date}
        for date, n in sorted(numbers.items())
    ]
    credits = [{"credit": "Made up", "licence": "CC0", "licence_text": "Do as you like."}]
    index = {"format": 1, "language": folder.name, "credits": credits, "days": days}
    index |= {"practice": put(folder, "practice.json", pack("practice"))}
    index |= {"clues": write_clues(folder, CLUES), "more_clues": write_clues(folder, MORE_CLUES)}
    put(folder, "index.json", index | fields)


def write_packs(packs):
    write_edition(packs / "en", LADDER, ["mold", *DETOUR[:-3]], name="English", alphabet=ENGLISH)
    norwegian = {"name": "Barn", "locale": "nb", "alphabet": ENGLISH + "æøå"}
    write_edition(packs / "barn", NORWEGIAN_LADDER, ["sær"], **norwegian)
    put(packs, "languages.json", {"format": 1, "languages": ["barn", "en"]})


def made_up_workspace(root):
    (root / "configs").mkdir(parents=True)
    for name in ("day", "en"):
        (root / f"configs/{name}.yaml").touch()
    write_packs(root / "output/packs")
    return Workspace(root)


def write_site(desk, folder, settings=""):
    """The game that `site` writes, around the made-up packs, which it would refuse as unproved."""
    desk.write("configs/site/site.yaml", f"format: 1\n{settings}")
    desk("site", folder)
    shutil.rmtree(folder / "packs")
    write_packs(folder / "packs")
    return folder


def with_packs(site, packs, folder):
    """A copy of a site's game, around other packs."""
    shutil.copytree(site, folder, ignore=shutil.ignore_patterns("packs"))
    shutil.copytree(packs, folder / "packs")
    return folder


def change_ladders(site, name, change):
    """Upload a new issue of an English pack, with `change(ladders)` as its ladders."""
    folder = site / "packs/en"
    pack, index = (json.loads((folder / f"{each}.json").read_bytes()) for each in (name, "index"))
    listed = put(folder, f"{name}.json", pack | {"ladders": change(pack["ladders"])})
    for entry in [*index["days"], index["practice"]]:
        if entry["file"] == listed["file"]:
            entry |= listed
    put(folder, "index.json", index)


def reissue(site):
    """Replace today's first English ladder with one from CORD."""

    def change(ladders):
        return [ladder("reissued", 1, LADDER[1:], ladders[0]["lexicon"]), *ladders[1:]]

    change_ladders(site, TODAY, change)
