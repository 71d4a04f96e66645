"""Cleaning the text that an editor types, such as a reason or a title, to store and to show."""

import re

from pipeline.io.errors import InputError

MAX_LABEL = 200
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A terminal would obey these.
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")  # Pasting brings these along.


def printable(text: str) -> str:
    """The text with each control character spelt out, as in \\x1b. Lines and tabs stay."""
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def require_utf_8(text: str) -> None:
    """Refuse text with bytes that Python could not decode, as a terminal in Latin-1 sends them."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{text!a} is not UTF-8 text. Set your terminal to UTF-8.") from None


def one_line(text: str) -> str:
    """The text on one line, without control characters or invisible ones."""
    if not text.isprintable():
        require_utf_8(text)
        text = INVISIBLE.sub("", CONTROL.sub(" ", text))
    return " ".join(text.split())


def label(text: str, what: str) -> str:
    """A title or name cleaned to one line. If it is too long, the error calls it `what`."""
    if len(line := one_line(text)) > MAX_LABEL:
        raise InputError(f"The {what} is over the limit of {MAX_LABEL} characters.")
    return line
