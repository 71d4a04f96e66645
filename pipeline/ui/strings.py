"""The interface text of the game and of paper: what ships, and the publisher's own over it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pipeline import api

Strings = dict[str, Any]  # By key: a text, or one for each plural form.
UI = Path(__file__).parent
FOLDERS = UI / "player/page/strings", api.CLIENT, UI / "paper/strings"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
PLURAL_FORMS = {"zero", "one", "two", "few", "many", "other"}
WORD_COUNTS = {"paper.weekdays": 7, "paper.months": 12}
# Texts of earlier releases. A publisher's file may still have them, and must not stop the site.
RETIRED = {
    "allDone", "result.hintsLabel", "ladder.unit", "grid.unit", "ladder.hintClueAndLetter",
    "grid.hintWord",
}  # fmt: skip
NORWEGIAN = ("nn", "no")


def _shipped(locale: str) -> Strings:
    paths = filter(Path.exists, (folder / f"{locale}.json" for folder in FOLDERS))
    return {key: text for path in paths for key, text in json.loads(path.read_bytes()).items()}


def _texts(string: Any) -> list[Any]:
    return list(string.values()) if isinstance(string, dict) else [string]


def _fault(key: str, string: Any, english: Strings) -> str:
    """What is wrong with a publisher's text for this key; "" if nothing is."""
    if key not in english:
        return f"there is no such text. {api.suggest(key, english)}"[:200]
    is_plural = isinstance(string, dict) and "other" in string and string.keys() <= PLURAL_FORMS
    if not all(isinstance(text, str) for text in (_texts(string) if is_plural else [string])):
        return 'give a text, or its forms, as in {"one": "1 step", "other": "{count} steps"}.'
    known = set(PLACEHOLDER.findall(" ".join(_texts(english[key]))))
    for name in sorted(set(PLACEHOLDER.findall(" ".join(_texts(string)))) - known):
        return f"{{{name}}} has no value here. It has {', '.join(sorted(known)) or 'none'}."
    if key in WORD_COUNTS and len(str(string).split()) != WORD_COUNTS[key]:
        return f"give {WORD_COUNTS[key]} names, with spaces between them."
    return ""


def nearest(locale: str, known: Mapping[str, Strings]) -> str:
    """The locale itself if it has strings, or else its language, or else English."""
    language = (tag := locale.lower().replace("_", "-")).partition("-")[0]
    return next((t for t in (tag, language) if t in known), "nb" if language in NORWEGIAN else "en")


def strings_by_locale(branding: "api.Branding") -> dict[str, Strings]:
    """All the text of each locale. What a publisher's file lacks comes from the nearest one."""
    known = {path.stem: _shipped(path.stem) for path in sorted(FOLDERS[0].glob("*.json"))}
    for path in sorted(branding.strings, key=lambda path: len(path.stem)):
        tag = path.stem.lower().replace("_", "-")
        own = {key: text for key, text in branding.strings[path].items() if key not in RETIRED}
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", tag):
            raise api.InputError(f"{api.shown(path)}: name the file by a locale, like sv.json.")
        for key, string in own.items():
            if fault := _fault(key, string, known["en"]):
                raise api.InputError(f'{api.shown(path)}: "{key}": {fault}')
        dates = {} if tag in known else {"locale": tag}
        known[tag] = known[nearest(tag, known)] | dates | own
    return _titled(known, branding)


def _titled(known: dict[str, Strings], branding: "api.Branding") -> dict[str, Strings]:
    """Each locale's strings, with the publisher's name for that locale as their title."""
    names, usable = branding.settings.name, sorted({*known, "no"})
    if unknown := [key for key in names if key and key not in usable]:
        raise api.InputError(
            f'{branding.name_origin}: name: the game has no language "{unknown[0]}". '
            f"Use {', '.join(usable)}, or add a language's file to configs/site/strings/."
        )

    def title(tag: str) -> str:
        language = tag.partition("-")[0]
        norwegian = ("no", "nb") if language in ("nb", *NORWEGIAN) else ()
        fitting = (names[key] for key in (tag, language, *norwegian, "") if key in names)
        return next(fitting, known[tag]["title"])

    return {tag: strings | {"title": title(tag)} for tag, strings in known.items()}


def filled(string: Any, values: Mapping[str, object]) -> str:
    """The text with its {names} filled in. The value `count` picks among plural forms."""
    if isinstance(string, dict):
        string = string.get("one" if values.get("count") == 1 else "other", string["other"])
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], "")), string)
