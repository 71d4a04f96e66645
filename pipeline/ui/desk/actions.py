"""Each edit that the desk offers: a form's fields as one call of the API."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from werkzeug.datastructures import MultiDict

from pipeline import api

Form = MultiDict[str, str]
Result = api.Edit | api.Signed | api.Run


def day_in(form: Form, name: str = "day") -> date:
    return api.parse_date(form.get(name, ""))


def _days(form: Form) -> tuple[date, date]:
    return day_in(form, "first"), day_in(form, "last")


def answer_to(objection: api.Objection) -> tuple[str, str] | None:
    """The form field that overrides the objection, if any: `--waive par` is waive=par."""
    flag, _, value = objection.flag.removeprefix("--").partition(" ")
    return (flag.replace("-", "_"), value or "yes") if flag else None


def _pin(edition: api.Edition, form: Form, **common: Any) -> api.Edit:
    return edition.pin(
        day_in(form),
        slot=form["slot"],
        ladder=(form.get("start", ""), form.get("end", "")),
        word=form.get("word", ""),
        rows=form.getlist("rows"),
        theme=form.get("theme", ""),
        waive=form.getlist("waive"),
        bar_shortcuts="bar_shortcuts" in form,
        **common,
    )


def _swap(edition: api.Edition, form: Form, **common: Any) -> api.Edit:
    slot, waive = form.get("slot", ""), form.getlist("waive")
    return edition.swap(day_in(form), day_in(form, "other"), slot=slot, waive=waive, **common)


def _mark(edition: api.Edition, form: Form, **common: Any) -> api.Edit:
    only, non_word = "only" in form, "non_word" in form
    return edition.mark(form["word"], form["tier"], only=only, non_word=non_word, **common)


def _theme(edition: api.Edition, form: Form, **common: Any) -> api.Edit:
    common |= {"words": re.findall(r"[^\s,;]+", form["words"]), "title": form["title"]}
    if "day" in form:
        return edition.retheme(day_in(form), **common)
    return edition.theme(*_days(form), every_year="every_year" in form, **common)


def _redeal(edition: api.Edition, form: Form, **common: Any) -> api.Run:
    last = day_in(form, "last") if "last" in form else None
    return edition.redeal(day_in(form, "first"), last, **common)


@dataclass(frozen=True)
class Action:
    verb: str  # On its button.
    done: str
    call: Callable[..., Result]  # Takes the edition, the form, and the keywords of `api.How`.
    may_reissue: bool = False  # Whether it corrects the form's day, if that is released.
    is_run: bool = False  # If so it always applies, and takes neither `apply` nor `reissue`.


ACTIONS = {
    "veto": Action("Veto", "Vetoed", lambda e, f, **k: e.veto(f["id"], **k), may_reissue=True),
    "unveto": Action("Take the veto back", "Unvetoed", lambda e, f, **k: e.unveto(f["id"], **k)),
    "pin": Action("Pin", "Pinned", _pin, may_reissue=True),
    "unpin": Action(
        "Unpin",
        "Unpinned",
        lambda e, f, **k: e.unpin(day_in(f), slot=f["slot"], **k),
        may_reissue=True,
    ),
    "swap": Action("Swap", "Swapped", _swap),
    "mark": Action("Mark", "Marked", _mark),
    "unmark": Action("Take the mark back", "Unmarked", lambda e, f, **k: e.unmark(f["word"], **k)),
    "clue": Action(
        "Set the clue", "The clue is set", lambda e, f, **k: e.clue(f["word"], f["clue"], **k)
    ),
    "theme": Action("Set the theme", "The theme is set", _theme),
    "untheme": Action(
        "Take the theme back", "The theme is gone", lambda e, f, **k: e.untheme(*_days(f), **k)
    ),
    "approve": Action(
        "Approve", "Approved", lambda e, f, **k: e.approve(*_days(f), by=f.get("by", ""), **k)
    ),
    "unapprove": Action(
        "Take the approval back", "Unapproved", lambda e, f, **k: e.unapprove(*_days(f), **k)
    ),
    "take-back": Action(
        "Take back", "Taken back", lambda e, f, **k: e.take_back(f.get("event", -1, type=int), **k)
    ),
    "redeal": Action("Redeal", "Redealt", _redeal, is_run=True),
    "reissue": Action(
        "Reissue",
        "Reissued",
        lambda e, f, **k: e.reissue(day_in(f), **k),
        may_reissue=True,
        is_run=True,
    ),
}
