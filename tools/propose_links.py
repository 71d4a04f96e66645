"""Propose fair ladders whose ends may belong together, as CSV on standard output.

A proposal is no link until it has been read: compounds include accidents (sad, den), and
vectors also rank look-alikes highly. Those that hold go in curated/LANG/links.csv.

First run a new workspace for ten years, with a very high `kept_per_par`, so that every pair is
sampled and no fair one is left as surplus.
The vectors come from conda-forge's spacy-model-en_core_web_lg and spacy-model-nb_core_news_md,
and the English antonyms from Debian's wordnet-base. spaCy itself is not needed.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import msgpack  # type: ignore[import-untyped]  # wordfreq brings it.
import numpy as np

import pipeline

Pair = tuple[str, str]
Proposal = tuple[str, str, str, str]  # start, end, link, evidence

PAIRS = """
    SELECT l.start, l."end"
    FROM ladders l
    JOIN words a ON (a.language, a.word) = (l.language, l.start)
    JOIN words b ON (b.language, b.word) = (l.language, l."end")
    WHERE l.language = $lang AND l.rejection IS NULL
      AND coalesce(a.lemma, a.word) <> coalesce(b.lemma, b.word)
    ORDER BY ALL
"""
ACCEPTED = """
    SELECT word FROM words
    WHERE language = $lang AND tier IN ('accepted', 'familiar', 'featured')
"""


def compounds(pairs: list[Pair], accepted: set[str]) -> Iterator[Proposal]:
    """The pairs that spell an accepted word, in reading order."""
    for start, end in pairs:
        for first, second in (start, end), (end, start):
            if first + second in accepted:
                yield first, second, "compound", first + second


def opposites(pairs: list[Pair], wordnet: Path) -> Iterator[Proposal]:
    """The pairs that WordNet lists as antonyms."""
    antonyms: set[frozenset[str]] = set()
    for part in "noun", "verb", "adj", "adv":
        lines = (wordnet / f"data.{part}").read_text(encoding="utf-8").splitlines()
        rows = [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
        # An adjective may carry its position, as in "ajar(p)".
        synsets = {
            row[0]: [word.partition("(")[0] for word in row[4 : 4 + 2 * int(row[3], 16) : 2]]
            for row in rows
        }
        for row in rows:
            for at in (at for at, field in enumerate(row) if field == "!"):
                # The pointer's last field numbers one word of each synset, from 1, in hex.
                target, _, numbers = row[at + 1 : at + 4]
                here, there = bytes.fromhex(numbers)
                antonyms.add(frozenset((synsets[row[0]][here - 1], synsets[target][there - 1])))
    return ((*pair, "opposite", "WordNet") for pair in pairs if frozenset(pair) in antonyms)


def spacy_key(word: str) -> int:
    """The word's MurmurHash64A with seed 1, which spaCy files its vector under."""
    factor, mask, data = 0xC6A4A7935BD1E995, 2**64 - 1, word.encode()
    key = 1 ^ (len(data) * factor & mask)
    for at in range(0, len(data), 8):
        block = int.from_bytes(data[at : at + 8], "little")
        if at + 8 <= len(data):
            block = block * factor & mask
            block = (block ^ block >> 47) * factor & mask
        key = (key ^ block) * factor & mask
    key = (key ^ key >> 47) * factor & mask
    return key ^ key >> 47


def closest(pairs: list[Pair], model: Path, limit: int) -> Iterator[Proposal]:
    """The `limit` pairs with the most similar vectors, closest first."""
    vectors = np.load(model / "vocab" / "vectors", mmap_mode="r")
    key2row = msgpack.unpackb((model / "vocab" / "key2row").read_bytes(), strict_map_key=False)
    rows = {word: key2row.get(spacy_key(word)) for word in set().union(*pairs)}
    units = {w: vectors[r] / np.linalg.norm(vectors[r]) for w, r in rows.items() if r is not None}
    cosines = {(a, b): float(units[a] @ units[b]) for a, b in pairs if a in units and b in units}
    for pair in sorted(cosines, key=lambda pair: -cosines[pair])[:limit]:
        yield *pair, "related", f"cosine {cosines[pair]:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--lang", required=True)
    parser.add_argument("--vectors", type=Path, required=True, help="the folder that has vocab/")
    parser.add_argument("--wordnet", type=Path, help="the folder that has data.noun")
    parser.add_argument("--limit", type=int, default=12_000, help="pairs to propose by vectors")
    args = parser.parse_args()
    if not (args.vectors / "vocab" / "vectors").is_file():
        parser.error(f"{args.vectors} has no vocab/vectors. Name the model's versioned folder.")
    if args.wordnet and not (args.wordnet / "data.noun").is_file():
        parser.error(f"{args.wordnet} has no data.noun. Debian puts it in /usr/share/wordnet.")

    with pipeline.connect(args.workspace) as tables:
        pairs: list[Pair] = tables.execute(PAIRS, {"lang": args.lang}).fetchall()
        accepted = {word for (word,) in tables.execute(ACCEPTED, {"lang": args.lang}).fetchall()}
    if not pairs:
        parser.error(f"{args.workspace} has no ladders in {args.lang}. Run that language first.")

    # A pair is read once, under the first evidence for it.
    proposals: dict[frozenset[str], Proposal] = {}
    for proposal in (
        *compounds(pairs, accepted),
        *(opposites(pairs, args.wordnet) if args.wordnet else ()),
        *closest(pairs, args.vectors, args.limit),
    ):
        proposals.setdefault(frozenset(proposal[:2]), proposal)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([("start", "end", "link", "evidence"), *proposals.values()])


if __name__ == "__main__":
    main()
