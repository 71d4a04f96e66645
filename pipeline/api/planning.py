"""Plan and apply: the one way in which any command changes the calendar.

An edit changes the draft of the decisions. The scheduler plans the next calendar from that. The
difference is then shown, or saved and exported.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any, TypedDict

from pipeline.api.call import Call, Home
from pipeline.api.notices import decision_notices, practice_notices
from pipeline.api.results import Notice
from pipeline.io.errors import InputError, PinRefused, PuzzleError
from pipeline.io.text import one_line
from pipeline.stages import runner
from pipeline.stages.request import Request, start_of
from pipeline.stages.saving import save
from pipeline.stages.work import Progress, Work

if TYPE_CHECKING:
    from pipeline.schedule.planner import Plan


class How(TypedDict, total=False):
    """The keywords that every editing method takes."""

    reason: str  # It is kept in the history.
    dry_run: bool  # Write nothing.
    apply: bool  # Change the calendar and the packs now. Otherwise the edit is only recorded.
    reissue: bool  # Apply it, and reissue the released days that it names.
    progress: Progress | None


@dataclass(frozen=True)
class Editing:
    """One edit under way."""

    call: Call
    work: Work
    reason: str
    apply: bool
    reissue: bool


@contextmanager
def editing(
    home: Home,
    edition_in: Callable[[Call], str],
    *,
    reason: str = "",
    dry_run: bool = False,
    apply: bool = False,
    reissue: bool = False,
    progress: Progress | None = None,
) -> Iterator[Editing]:
    """Begin an edit of the edition whose code `edition_in` gives."""
    with home.call(not dry_run, progress) as call:
        yield Editing(call, call.work(edition_in(call)), one_line(reason), apply, reissue)


def planned(work: Work) -> "Plan":
    """The plan for the work's request, under the draft as it now stands."""
    runner.schedule(work)
    return work.latest_plan


def trouble_text(work: Work, trouble: PuzzleError) -> str:
    """The trouble's message.

    For an empty slot on a new day, it adds how many days can be filled.
    """
    if (plan := work.plan) and plan.empty_slot is trouble:
        start = start_of(work.books, work.request)
        if plan.empty_slot.day > max(work.books.calendar.last or date.min, start):
            days = (plan.empty_slot.day - start).days
            return f"{trouble} As it is, the words support {days:,} days: --days {days}."
    return str(trouble)


def refuse_troubles(work: Work) -> None:
    """Raise the plan's first trouble.

    A reissue ignores the refused pins of other days, since it may be what makes them possible.
    """
    reissue, refused = work.request.reissue, work.plan.seating.refused if work.plan else {}
    elsewhere = [each for (day, _), each in refused.items() if reissue and day not in reissue]
    for trouble in work.plan.troubles if work.plan else ():
        if isinstance(trouble, PinRefused):
            if trouble not in elsewhere:
                raise trouble
        else:
            raise PuzzleError(trouble_text(work, trouble))


def refuse_broken_pins(call: Call, work: Work, plan: "Plan") -> None:
    """Refuse a draft whose new pin cannot be seated, or that breaks a pin that worked before.

    A pin that was refused already is ignored, or it could block the edit that mends it.
    """
    refused, pins = plan.seating.refused, work.books.pins
    for place in (place for place in refused if not pins[place].origin):
        raise refused[place]
    if refused:
        earlier = planned(call.without_draft().work(work.edition.code)).seating.refused
        for place in (place for place in refused if place not in earlier):
            raise InputError(f"Nothing is changed, since it would undo a pin.\n{refused[place]}")


def plan_edit(call: Call, works: Sequence[Work], applies: bool) -> None:
    """Plan each edition under the draft, and make its packs if the edit `applies`. May refuse."""

    def plan(work: Work) -> None:
        refuse_broken_pins(call, work, its := planned(work))
        if applies:
            if its.empty_slot:
                raise PuzzleError(f"{its.empty_slot} Nothing is changed.")
            runner.export(work)

    runner.for_each(works, plan)


def carry_out(
    edit: Editing,
    action: str,
    subject: str,
    *,
    aimed_at: Iterable[date] = (),
    reaches_heirs: bool = False,
    warnings: Iterable[Notice] = (),
) -> dict[str, Any]:
    """Plan the draft, and save it unless this is a dry run. Returns the fields of an `Edit`.

    `aimed_at` has the days that the edit names. `reaches_heirs` is for a change to what the
    editions that extend this one inherit.
    """
    call, work = edit.call, edit.work
    request = Request(action=action, subject=subject, reason=edit.reason)
    works = call.family(work.edition.code, request) if reaches_heirs else [work]
    released = tuple(sorted(set(filter(work.books.is_released, aimed_at))))
    work.request = replace(request, reissue=released if edit.reissue else ())
    applies = edit.apply or edit.reissue

    plan_edit(call, works, applies)
    facts = _facts(works, applies and call.store.writes) | {"action": action, "subject": subject}
    facts["warnings"] = (*warnings, *facts["warnings"])
    save(call.store, works, edited=[work], applies=applies)
    return facts | {"dry_run": not call.store.writes}


def _facts(works: Sequence[Work], is_applied: bool) -> dict[str, Any]:
    plans = [work.latest_plan for work in works]
    changes = tuple(change for plan in plans for change in plan.changes)
    warnings = [
        each for work in works for each in (*practice_notices(work), *decision_notices(work))
    ]
    return {
        "edition": works[0].edition.code,
        "applied": is_applied,
        "changes": changes,
        "displaces": () if is_applied else changes,
        "revisions": plans[0].revisions,
        "obstacles": tuple(str(trouble) for plan in plans for trouble in plan.troubles),
        "warnings": tuple(warnings),
    }
