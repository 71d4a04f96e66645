"""Rebuild the snapshots in raw_wordlists/ from their packages. `make wordlists` runs this."""

import gzip
import json
import lzma
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import files
from pathlib import Path

from pipeline.words.ingest import english_lemmas

RAW = Path(__file__).parent.parent / "raw_wordlists"
SCOWL = "scowl=2020.12.07-2"
ORDBANK = "spacy-lookups-data==1.0.5"
SPELLINGS = (
    "english", "american", "british", "british_z", "variant_1", "british_variant_1", "variant_2",
)  # fmt: skip
LONGEST = 15  # The longest word that an 8x8 grid can plant.


def is_plain(word: str) -> bool:
    return word.isalpha() and word.islower() and 2 <= len(word) <= LONGEST


def write_snapshot(path: Path, header: str, rows: Iterable[str]) -> None:
    path.write_bytes(lzma.compress("\n".join([header, *sorted(rows), ""]).encode(), preset=9))


def scowl_sizes(folder: Path, categories: Iterable[str], largest: int) -> dict[str, int]:
    """Each entry of the categories, with the smallest list size that holds it."""
    sizes: dict[str, int] = {}
    for category in categories:
        for spelling in SPELLINGS:
            for path in folder.glob(f"{spelling}-{category}.*"):
                if (size := int(path.suffix[1:])) <= largest:
                    for entry in path.read_text("utf-8").split():
                        sizes[entry] = min(size, sizes.get(entry, size))
    return sizes


def scowl_notice(readme: Path) -> bytes:
    """The README's copyright section. Debian's own copyright file is older, and lacks holders."""
    text = gzip.decompress(readme.read_bytes())
    return text[text.index(b"COPYRIGHT, SOURCES, and CREDITS:") : text.index(b"\nFUTURE PLANS:")]


def snapshot_english(scratch: Path) -> None:
    subprocess.run(["apt-get", "download", SCOWL], cwd=scratch, check=True)
    subprocess.run(["dpkg-deb", "-x", next(scratch.glob("scowl*.deb")), scratch], check=True)
    lists = scratch / "usr/share/dict/scowl"
    others = scowl_sizes(lists, ["upper", "proper-names", "abbreviations"], 70)
    names = {entry.lower() for entry in others}
    rows = (
        f"{word}\t{size}\t{'|'.join(english_lemmas(word))}\t{'yes' if word in names else ''}"
        for word, size in scowl_sizes(lists, ["words"], 80).items()
        if is_plain(word) and (size <= 70 or word not in names)
    )
    write_snapshot(RAW / "en/scowl.tsv.xz", "word\tsize\tlemma\talso_name", rows)
    notice = scowl_notice(scratch / "usr/share/doc/scowl/README.gz")
    licence = next(file for file in files("lemminflect") or () if file.name.startswith("LICENSE"))
    (RAW / "en/scowl.LICENCE.txt").write_bytes(
        notice + b"\n\nThe lemmas come from the lemminflect package:\n\n" + licence.read_binary()
    )


def snapshot_norwegian(scratch: Path) -> None:
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "-d", str(scratch), ORDBANK]
    subprocess.run(download, check=True)
    with zipfile.ZipFile(next(scratch.glob("spacy*.whl"))) as wheel:
        data = zipfile.Path(wheel, "spacy_lookups_data/data/")
        inflected, uninflected = (
            json.loads(gzip.decompress((data / f"nb_lemma_{name}.json.gz").read_bytes()))
            for name in ("exc", "lookup")
        )
        notice = (data / "nb_license.txt").read_bytes()
        package_licence = wheel.read(next(n for n in wheel.namelist() if n.endswith("/LICENSE")))
    lemmas: dict[str, set[str]] = defaultdict(set)
    for word_class in inflected.values():
        for form, its_lemmas in word_class.items():
            lemmas[form].update(filter(is_plain, its_lemmas))
    for form, lemma in uninflected.items():
        lemmas[form].update(filter(is_plain, [lemma]))
    names = {form.lower() for form in lemmas if not form.islower()}
    rows = (
        f"{form}\t{'|'.join(sorted(its_lemmas)) or form}\t{'yes' if form in names else ''}"
        for form, its_lemmas in lemmas.items()
        if is_plain(form)
    )
    write_snapshot(RAW / "nb/ordbank.tsv.xz", "word\tlemma\talso_name", rows)
    (RAW / "nb/ordbank.LICENCE.txt").write_bytes(
        notice + b"\n\nThe tables come from the spacy-lookups-data package:\n\n" + package_licence
    )


if __name__ == "__main__":
    for snapshot in (snapshot_english, snapshot_norwegian):
        with tempfile.TemporaryDirectory() as folder:
            snapshot(Path(folder))
