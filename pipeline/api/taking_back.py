"""Taking back the decision in one event of the history, if no later one has replaced it."""

from datetime import date

from pipeline.api import approving, choosing, edits, marking
from pipeline.api.planning import Editing
from pipeline.api.results import Edit, Signed
from pipeline.calendar.history import Event
from pipeline.io.errors import InputError
from pipeline.words.marks import read_marks

SUPERSEDED = "A later decision has taken its place, so there is nothing of this one to take back."
# How many words of an event's subject name what it is about.
TARGET_WORDS = {"veto": 1, "mark": 1, "pin": 2}


def _target(event: Event) -> tuple[str, ...]:
    return event.action, *event.subject.split()[: TARGET_WORDS.get(event.action)]


def take_back(edit: Editing, number: int) -> Edit | Signed:
    books = edit.work.books
    if not 0 <= number < len(books.history):
        raise InputError(f"The history has no event {number}.")
    event, *later = books.history[number:]
    if _target(event) in map(_target, later):
        raise InputError(SUPERSEDED)
    day = date.fromisoformat
    match event.action, *event.subject.split(" ", 3):
        case "veto", puzzle:
            return edits.unveto(edit, puzzle)
        case "mark", word, tier:
            if (mark := read_marks(books.edition).get(word)) and mark.tier == tier:
                return marking.unmark(edit, word)
        case "pin", when, slot, *_:
            if (pin := books.pins.get((day(when), slot))) and edits.named([pin]) == event.subject:
                return edits.unpin(edit, pin.day, slot)
        case "theme", first, _, last, title:
            return choosing.untheme(edit, day(first), day(last), True, title)
        case "approve", first, _, last, by:
            return approving.unapprove(
                edit, day(first), day(last), lambda a: (f"by {a.by}", a.on) == (by, event.on)
            )
        case _:
            raise InputError(f"A {event.action} cannot be taken back from the history.")
    raise InputError(SUPERSEDED)
