"""The desk's pages that change nothing."""

from collections.abc import Callable
from datetime import date
from http import HTTPStatus

from flask import Blueprint, Response, abort, g, make_response, request

from pipeline import api
from pipeline.ui.desk.serving import TO, desk, events_read, opened, remember, render
from pipeline.ui.report import views
from pipeline.ui.report.views import DAY, WEEK

ALTERNATIVES = 15
reading = Blueprint("reading", __name__)


def _brief(edition: api.Edition) -> views.Brief:
    status = edition.status()
    return views.Brief.of(edition, status, events_read(edition.code, len(status.history)))


@reading.get("/")
@reading.get("/<code>/")
def overview(code: str = "") -> str:
    editions = [opened(code)] if code else desk().workspace.editions()
    return render("overview.html", briefs=[_brief(edition) for edition in editions])


@reading.post("/<code>/read")
def mark_read(code: str) -> Response:
    page = make_response(render("done.html", edition=opened(code), said="Marked as read."))
    return remember(page, f"read-{code}", str(request.form.get("events", 0, type=int)))


def _stretch(
    code: str, span: str, first: date, last: date, address: Callable[[str, date], str]
) -> str:
    edition = opened(code)
    around = {day.date: day for day in edition.days(first - DAY, last + DAY)}
    if not (days := [day for day in around.values() if first <= day.date <= last]):
        abort(HTTPStatus.NOT_FOUND, f"Nothing is scheduled in {code} from {first} to {last}.")
    # Only released puzzles have warnings of their own, and `status` is slow.
    warnings = edition.status().warnings if days[0].released else ()
    news = g.history[events_read(code, len(g.history)) :]
    return render(
        "days.html",
        span=span,
        first=first,
        days=days,
        notes=views.Notes(edition, views.puzzles_of(days), warnings, news),
        earlier=first - DAY in around and address(code, first - DAY),
        later=last + DAY in around and address(code, last + DAY),
    )


@reading.get("/<code>/week/<day>")
def week(code: str, day: str) -> str:
    monday = views.monday_of(api.parse_date(day))
    return _stretch(code, "week", monday, monday + WEEK - DAY, TO.week)


@reading.get("/<code>/month/<day>")
def month(code: str, day: str) -> str:
    first = api.parse_date(day).replace(day=1)
    return _stretch(code, "month", first, (first + 31 * DAY).replace(day=1) - DAY, TO.month)


@reading.get("/<code>/<any(calendar, practice, words, history, charts):name>")
def page(code: str, name: str) -> str:
    return render(f"{name}.html", edition=opened(code))


@reading.get("/<code>/word")
def word(code: str) -> str:
    edition = opened(code)
    facts = edition.explain(request.args.get("word", ""))
    puzzles = [*views.puzzles_of(edition.days()), *edition.exercises()]
    shown = [puzzle for puzzle in puzzles if facts.word in puzzle.solution]
    traced = [p for p in puzzles if facts.word in p.details.get("traceable", ()) and p not in shown]
    return render("word.html", facts=facts, shown=shown, traced=traced, tiers=api.Tier)


def _scheduled(days: list[api.Day], when: date, slot: str) -> tuple[api.Day, api.Puzzle]:
    wanted = ((day, p) for day in days for p in day.puzzles if (day.date, p.slot) == (when, slot))
    return next(wanted, None) or abort(HTTPStatus.NOT_FOUND, f"{when} has no {slot}.")


@reading.get("/<code>/puzzle/<when>/<slot>")
def puzzle(code: str, when: str, slot: str) -> str:
    edition, asked, wanted = opened(code), request.args, api.parse_date(when)
    days = edition.days(wanted - WEEK, wanted + WEEK)
    day, puzzle = _scheduled(days, wanted, slot)
    limit, found, problem = asked.get("limit", ALTERNATIVES, type=int), [], ""
    try:
        found = edition.find(
            day.date,
            slot,
            word=asked.get("word", "").strip(),
            linked="linked" in asked,
            waive=asked.getlist("waive"),
            limit=limit,
            remember=False,
        )
    except api.InputError as error:
        problem = str(error)
    near = (each for each in days if not each.released)
    return render(
        "puzzle.html",
        day=day,
        puzzle=puzzle,
        found=found,
        problem=problem,
        more=len(found) == limit and limit + 2 * ALTERNATIVES,
        asked=asked,
        neighbours=[p for p in views.puzzles_of(near) if p.slot == slot and p.date != day.date],
        notes=views.Notes(edition, [puzzle, *found]),
    )


@reading.get("/<code>/play/<when>/<slot>")
def play(code: str, when: str, slot: str) -> str:
    day = opened(code).day(api.parse_date(when))
    return render("play.html", puzzle=_scheduled([day], day.date, slot)[1])


@reading.get("/<code>/why/<when>/<slot>")
def why(code: str, when: str, slot: str) -> str:
    day = opened(code).day(api.parse_date(when))
    scored = opened(code).explain_puzzle(_scheduled([day], day.date, slot)[1].id)
    return render("why.html", scored=scored)


@reading.get("/<code>/theme")
def theme(code: str) -> str:
    edition, asked = opened(code), request.args
    day = edition.day(api.parse_date(asked["day"])) if "day" in asked else None
    return render("theme.html", asked=asked, day=day)
