"""The desk's edits. A GET shows what one would change, and a POST applies it as one step."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, abort, g, make_response, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import NotFound

from pipeline import api
from pipeline.ui.desk.serving import desk, note_version, opened, recalled, remember, render
from pipeline.ui.report import views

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


# Each edit that the desk offers, with the words on its button and those that say it is done.
ACTIONS = {
    "veto": ("Veto", "Vetoed"),
    "unveto": ("Take the veto back", "Unvetoed"),
    "pin": ("Pin", "Pinned"),
    "unpin": ("Unpin", "Unpinned"),
    "swap": ("Swap", "Swapped"),
    "mark": ("Mark", "Marked"),
    "unmark": ("Take the mark back", "Unmarked"),
    "clue": ("Set the clue", "The clue is set"),
    "theme": ("Set the theme", "The theme is set"),
    "untheme": ("Take the theme back", "The theme is gone"),
    "approve": ("Approve", "Approved"),
    "unapprove": ("Take the approval back", "Unapproved"),
    "take-back": ("Take back", "Taken back"),
    "redeal": ("Redeal", "Redealt"),
    "reissue": ("Reissue", "Reissued"),
}
MAY_REISSUE = "veto", "pin", "unpin", "reissue"  # They correct the form's day, if that is released.
MOST_CARDS = 24
editing = Blueprint("editing", __name__)


def status_of(error: Exception | None) -> HTTPStatus:
    if isinstance(error, api.InputError):
        return HTTPStatus.UNPROCESSABLE_ENTITY
    return HTTPStatus.CONFLICT if error else HTTPStatus.OK


def _version() -> str:
    """The form's version. It is required, since the API skips its check for an empty one."""
    version = request.form.get("version", "").partition("-")[0]
    return version or abort(HTTPStatus.BAD_REQUEST, "The form has no version.")


def _reissued(edition: api.Edition, name: str, form: Form) -> date | None:
    """The released day that the edit corrects, if it does."""
    is_dated = name in MAY_REISSUE and "day" in form  # A practice puzzle has no day.
    days = edition.days(day_in(form), day_in(form)) if is_dated else []
    return next((day.date for day in days if day.released), None)


def _changes(result: Result | None) -> tuple[api.Change, ...]:
    return result.changes if result else ()


def _made(edition: api.Edition, name: str, form: Form, reissue: bool, **how: Any) -> Result:
    """Carry out the action, or its dry run. A preview and its confirmation both use this."""
    how |= {"apply": True, "reissue": reissue}
    match name:
        case "veto":
            return edition.veto(form["id"], **how)
        case "unveto":
            return edition.unveto(form["id"], **how)
        case "pin":
            return edition.pin(
                day_in(form),
                slot=form["slot"],
                ladder=(form.get("start", ""), form.get("end", "")),
                word=form.get("word", ""),
                rows=form.getlist("rows"),
                theme=form.get("theme", ""),
                waive=form.getlist("waive"),
                bar_shortcuts="bar_shortcuts" in form,
                **how,
            )
        case "unpin":
            return edition.unpin(day_in(form), slot=form["slot"], **how)
        case "swap":
            slot, waive = form.get("slot", ""), form.getlist("waive")
            return edition.swap(day_in(form), day_in(form, "other"), slot=slot, waive=waive, **how)
        case "mark":
            only, non_word = "only" in form, "non_word" in form
            return edition.mark(form["word"], form["tier"], only=only, non_word=non_word, **how)
        case "unmark":
            return edition.unmark(form["word"], **how)
        case "clue":
            return edition.clue(form["word"], form["clue"], **how)
        case "theme":
            how |= {"words": re.findall(r"[^\s,;]+", form["words"]), "title": form["title"]}
            if "day" in form:
                return edition.retheme(day_in(form), **how)
            return edition.theme(*_days(form), every_year="every_year" in form, **how)
        case "untheme":
            return edition.untheme(*_days(form), **how)
        case "approve":
            return edition.approve(*_days(form), by=form.get("by", ""), **how)
        case "unapprove":
            return edition.unapprove(*_days(form), **how)
        case "take-back":
            return edition.take_back(form.get("event", -1, type=int), **how)
        case "redeal":
            last = day_in(form, "last") if "last" in form else None
            return edition.redeal(day_in(form, "first"), last, **how)
        case "reissue":
            return edition.reissue(day_in(form), **how)
    raise NotFound


def _replaces_pin(result: Result) -> bool:
    warnings = result.warnings if isinstance(result, api.Edit) else ()
    return any(each.code == "pin-replaced" for each in warnings)


def _days_touched(edition: api.Edition, form: Form, result: Result | None) -> list[api.Day]:
    """The days whose puzzles change, and the one that a run is aimed at."""
    dates = {change.date for change in _changes(result) if change.edition == edition.code}
    dates |= {day_in(form, "first")} if isinstance(result, api.Run) and "first" in form else set()
    days = edition.days(min(dates), max(dates)) if dates else []
    return [day for day in days if day.date in dates]


def _cards(result: Result | None) -> list[api.Puzzle]:
    """What will stand in the places that the edit names, and then in the others that it changes."""
    named = result.puzzles if isinstance(result, api.Edit) else ()
    incoming = result.incoming if isinstance(result, api.Edit | api.Run) else ()
    return list({(p.date, p.slot): p for p in (*named, *incoming) if p.date}.values())[:MOST_CARDS]


def _confirmation(
    edition: api.Edition, name: str, form: Form, failure: Exception | None = None
) -> tuple[str, HTTPStatus]:
    """The page that previews an edit and asks to confirm it. `failure` is why a try failed."""
    result, refusal = None, None
    reissued = _reissued(edition, name, form)
    # An approval needs a name, which this page has yet to ask for. Any will do for the preview.
    trial = Form([("by", "anyone"), *form.items(multi=True)])
    try:
        result = _made(edition, name, trial, bool(reissued), dry_run=True)
    except api.PuzzleError as error:
        refusal = error
    puzzles = _cards(result)
    objections = refusal.objections if isinstance(refusal, api.PinRefused) else ()
    page = render(
        "edit.html",
        name=name,
        verb=ACTIONS[name][0],
        form=form,
        result=result,
        puzzles=puzzles,
        notes=views.Notes(edition, puzzles) if puzzles else None,
        days=_days_touched(edition, form, result),
        reissued=reissued,
        failure=failure,
        refusal=refusal,
        objections=[(objection, answer_to(objection)) for objection in objections],
        by=form.get("by") or recalled("name"),
    )
    return page, status_of(failure or refusal)


@editing.get("/<code>/edit/<action>")
def preview(code: str, action: str) -> tuple[str, HTTPStatus]:
    edition = opened(code)
    is_stale = request.args.get("version", g.version) != g.version
    return _confirmation(edition, action, request.args, api.Stale() if is_stale else None)


@contextmanager
def _progress(code: str) -> Iterator[Callable[[str, str], None]]:
    stages = desk().stages
    try:
        yield stages.__setitem__
    finally:
        stages.pop(code, None)


@editing.get("/progress")
def progress() -> dict[str, str]:
    return dict(desk().stages)


def _carry_out(held: api.Edition, name: str, form: Form) -> Result:
    reason, reissued = form.get("reason", "").strip(), _reissued(held, name, form)
    # The day may have been released since the form was shown, so the form must say that it knows.
    if reissued and not (reason and "reissue" in form):
        raise api.InputError(f"{reissued} is released, so it takes a reissue, with a reason.")
    # An alternative is pinned with no preview, unless another pin stands in the slot.
    is_unseen = name == "pin" and "previewed" not in form
    if is_unseen and _replaces_pin(_made(held, name, form, bool(reissued), dry_run=True)):
        raise api.InputError("That slot is pinned already. Confirm below to replace the pin.")
    with _progress(held.code) as tell:
        return _made(held, name, form, bool(reissued), reason=reason, progress=tell)


@editing.post("/<code>/edit/<action>")
def apply(code: str, action: str) -> Response:
    edition, form = opened(code), request.form
    try:
        with edition.transaction(_version()) as held:
            result = _carry_out(held, action, form)
            note_version(held)
            undoable = held.undoable()
    except (api.PuzzleError, OSError) as error:
        return make_response(_confirmation(opened(code), action, form, error))
    # Undo is for this edit alone, whatever another editor has done by now.
    run = None if isinstance(result, api.Signed) else result
    undoable = undoable if g.version != form["version"] else []
    _, done = ACTIONS[action]
    page = render("done.html", said=f"{done}.", result=result, run=run, undoable=undoable)
    response = make_response(page)
    return remember(response, "name", form["by"].strip()) if "by" in form else response


@editing.post("/<code>/apply")
def apply_waiting(code: str) -> str:
    """Apply the edits that were only recorded, as in a spreadsheet or with --no-apply."""
    with opened(code).transaction() as held, _progress(code) as tell:
        run = held.apply(progress=tell)
        note_version(held)
    return render("done.html", said="The waiting edits are applied.", run=run)


@editing.post("/<code>/undo")
def undo(code: str) -> str:
    with _progress(code) as tell:
        undone = views.undo_name((edition := opened(code)).undoable())
        run = edition.undo(_version(), progress=tell)
    note_version(edition)
    return render("done.html", said=f"Undone: {undone}.", run=run)
