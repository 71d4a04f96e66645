"""The settings in configs/site/: the publisher's name, colours, logo and interface text."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from pipeline.config.documents import Document, checked
from pipeline.config.folders import Folders
from pipeline.config.settings import Format, Settings
from pipeline.io.errors import InputError
from pipeline.io.files import MIB, Draft, at, read_bytes, read_text, shown
from pipeline.io.text import MAX_LABEL, one_line

SETTINGS, MAX_LOGO_BYTES = "site.yaml", 2 * MIB


def _colour(text: str) -> str:
    from PIL import ImageColor

    if not text:
        raise ValueError('it is empty. YAML reads # as a comment, so put it in quotes: "#12756a"')
    try:
        red, green, blue, *_ = ImageColor.getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text.strip()))
    except ValueError:
        raise ValueError(f'"{text}" is not a colour. Write one such as "#12756a" or teal') from None
    return f"#{red:02x}{green:02x}{blue:02x}"


def _by_locale(value: Any) -> dict[str, str]:
    names = value if isinstance(value, dict) else {"": value}
    if not all(isinstance(name, str) and len(name) <= MAX_LABEL for name in names.values()):
        raise ValueError(f"give a name of at most {MAX_LABEL} characters, or one for each locale")
    return {
        locale.lower().replace("_", "-"): one_line(name)
        for locale, name in names.items()
        if name.strip()
    }


def _web_address(text: str) -> str:
    if text and not re.fullmatch(r"https?://[\w.\-\[\]:]+([/?][^\s\"'<>]*)?", text, re.ASCII):
        raise ValueError(f'"{text}" is not a web address. Write it whole, from https:// on')
    return text


def _isbn(text: str) -> str:
    code = re.sub(r"[- ]", "", text.upper())
    weights, modulus = (range(10, 0, -1), 11) if len(code) == 10 else ([1, 3] * 7, 10)
    total = sum("0123456789X".find(d) * weight for d, weight in zip(code, weights, strict=False))
    if text and (not re.fullmatch(r"[0-9]{9}[0-9X]|97[89][0-9]{10}", code) or total % modulus):
        raise ValueError(f'"{text}" is not an ISBN. Check each of its 13 digits, or 10')
    return text


def _web_or_mail_address(text: str) -> str:
    is_mail = re.fullmatch(r"mailto:[^\s@?]+@[\w.\-]+(\?\S*)?", text)
    return text if is_mail else _web_address(text)


Colour = Annotated[str, AfterValidator(_colour)]
Line = Annotated[str, Field(max_length=MAX_LABEL), AfterValidator(one_line)]


class Book(Settings):
    title: Line = ""
    author: Line = ""
    publisher: Line = ""
    isbn: Annotated[Line, AfterValidator(_isbn)] = ""


class Colours(Settings):
    accent: Colour = "#12756a"  # Right letters, paths and buttons.
    highlight: Colour = "#f2b544"  # The goal.
    paper: Colour = "#f8f4ec"  # The background, by day.


class SiteSettings(Settings):
    format: Format = 1
    name: Annotated[dict[str, str], BeforeValidator(_by_locale)] = {}  # By locale; "" is any.
    book: Book = Book()
    colours: Colours = Colours()
    logo: str = ""
    results_url: Annotated[str, AfterValidator(_web_address)] = ""
    report_url: Annotated[str, AfterValidator(_web_or_mail_address)] = ""
    url: Annotated[str, AfterValidator(_web_address)] = ""  # The game's own, for a link's card.


@dataclass(frozen=True)
class Branding:
    """All that configs/site/ holds. The defaults give the game as it ships."""

    settings: SiteSettings = SiteSettings()
    logo: tuple[Path, bytes] | None = None
    strings: Mapping[Path, Mapping[str, Any]] = field(default_factory=dict)  # By their files.
    name_origin: str = ""  # The file and line of `name`, for a message about its keys.


def _logo(folders: Folders, name: str, document: Document) -> tuple[Path, bytes]:
    # The path may be relative to configs/site/ or to the workspace.
    places = folders.site_config / name, folders.root / name
    path, origin = next(filter(Path.is_file, places), None), document.origin(("logo",))
    if not path:
        raise InputError(f"{origin}: there is no {shown(places[0])}. Put the logo there.")
    if path.stat().st_size > MAX_LOGO_BYTES:
        raise InputError(f"{origin}: the logo is over the limit of {MAX_LOGO_BYTES // MIB} MiB.")
    return path, read_bytes(path)


def _strings(path: Path) -> dict[str, Any]:
    try:
        strings = json.loads(read_text(path, MIB))
    except json.JSONDecodeError as error:
        raise InputError(f"{at(path, error.lineno)}: this is not JSON. {error.msg}.") from error
    except RecursionError:
        strings = None  # Nested far deeper than any file of strings is.
    if not isinstance(strings, dict):
        raise InputError(f'{at(path, 1)}: expected a flat object, such as {{"hint": "Help me"}}.')
    return strings


def _branding(folders: Folders, settings: str | None, strings: Sequence[Path]) -> Branding:
    """The branding, were this the text of site.yaml, and these the files of strings."""
    texts, draft = {path: _strings(path) for path in strings}, Draft()
    if settings is None:
        return Branding(strings=texts)
    draft.adopt(path := folders.site_config / SETTINGS, settings.encode())
    document = Document(path, draft)
    checks = checked(SiteSettings, document.values, document)
    logo = _logo(folders, checks.logo, document) if checks.logo else None
    return Branding(checks, logo, texts, document.origin(("name",)))


def _files(folders: Folders) -> tuple[str | None, list[Path]]:
    strings, path = folders.site_config.glob("strings/[!.]*.json"), folders.site_config / SETTINGS
    return read_text(path, MIB) if path.exists() else None, sorted(strings)


def load_branding(folders: Folders) -> Branding:
    return _branding(folders, *_files(folders))


def sound_branding(folders: Folders, use: Callable[[Branding], object]) -> Branding:
    """The branding without each setting and file that cannot be read, or that `use` refuses."""
    sound, settings, strings = Branding(), "", list[Path]()
    with suppress(InputError):
        text, paths = _files(folders)
        for setting in re.split(r"(?m)^(?=\w)", text or ""):
            with suppress(InputError):
                use(tried := _branding(folders, settings + setting, strings))
                sound, settings = tried, settings + setting
        for path in paths:
            with suppress(InputError):
                use(tried := _branding(folders, settings or None, [*strings, path]))
                sound, strings = tried, [*strings, path]
    return sound
