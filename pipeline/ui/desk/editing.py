"""The desk's edits. A GET shows what one would change, and a POST applies it as one step."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, abort, g, make_response, request
from werkzeug.datastructures import MultiDict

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
    """An edit that the desk offers: a form's fields as one call of the API."""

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


MOST_CARDS = 24
editing = Blueprint("editing", __name__)


def status_of(error: Exception | None) -> HTTPStatus:
    if isinstance(error, api.InputError):
        return HTTPStatus.UNPROCESSABLE_ENTITY
    return HTTPStatus.CONFLICT if error else HTTPStatus.OK


def _action(name: str) -> Action:
    return ACTIONS.get(name) or abort(HTTPStatus.NOT_FOUND)


def _version() -> str:
    """The form's version. It is required, since the API skips its check for an empty one."""
    version = request.form.get("version", "").partition("-")[0]
    return version or abort(HTTPStatus.BAD_REQUEST, "The form has no version.")


def _reissued(edition: api.Edition, action: Action, form: Form) -> date | None:
    """The released day that the edit corrects, if it does."""
    is_dated = action.may_reissue and "day" in form  # A practice puzzle has no day.
    days = edition.days(day_in(form), day_in(form)) if is_dated else []
    return next((day.date for day in days if day.released), None)


def _changes(result: Result | None) -> tuple[api.Change, ...]:
    return result.changes if result else ()


def _made(edition: api.Edition, action: Action, form: Form, reissue: bool, **how: Any) -> Result:
    """Carry out the action, or its dry run. A preview and its confirmation both use this."""
    if not action.is_run:
        how |= {"apply": True, "reissue": reissue}
    return action.call(edition, form, **how)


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
    action, result, refusal = _action(name), None, None
    reissued = _reissued(edition, action, form)
    # An approval needs a name, which this page has yet to ask for. Any will do for the preview.
    trial = Form([("by", "anyone"), *form.items(multi=True)])
    try:
        result = _made(edition, action, trial, bool(reissued), dry_run=True)
    except api.PuzzleError as error:
        refusal = error
    puzzles = _cards(result)
    objections = refusal.objections if isinstance(refusal, api.PinRefused) else ()
    page = render(
        "edit.html",
        name=name,
        action=action,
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
    action = _action(name)
    reason, reissued = form.get("reason", "").strip(), _reissued(held, action, form)
    # The day may have been released since the form was shown, so the form must say that it knows.
    if reissued and not (reason and "reissue" in form):
        raise api.InputError(f"{reissued} is released, so it takes a reissue, with a reason.")
    # An alternative is pinned with no preview, unless another pin stands in the slot.
    is_unseen = name == "pin" and "previewed" not in form
    if is_unseen and _replaces_pin(_made(held, action, form, bool(reissued), dry_run=True)):
        raise api.InputError("That slot is pinned already. Confirm below to replace the pin.")
    with _progress(held.code) as tell:
        return _made(held, action, form, bool(reissued), reason=reason, progress=tell)


@editing.post("/<code>/edit/<action>")
def apply(code: str, action: str) -> Response:
    edition, form, chosen = opened(code), request.form, _action(action)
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
    page = render("done.html", said=f"{chosen.done}.", result=result, run=run, undoable=undoable)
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
