"""The commands for looking at what is scheduled."""

from typing import Any

import typer

from pipeline import api
from pipeline.ui.cli.app import (
    Json,
    Lang,
    Langs,
    MaybeFrom,
    Practice,
    To,
    app,
    date_if,
    edition_of,
    plain,
    print_json,
    workspace_of,
)
from pipeline.ui.wording import change_line, counted, event_line, skipped_line, warning

SHOWN_EVENTS, SHOWN_CHANGES = 5, 10


def _print_events(events: "list[api.Event]", most_changes: int | None) -> None:
    for event in events:
        print(f"  {event_line(event)}")
        for change in event.changes[:most_changes]:
            print(f"    {change_line(change)}")


def _print_figures(status: "api.Status") -> None:
    if not status.first:
        print("  Nothing is scheduled yet. Run `puzzles run`.")
        return
    ahead = counted(status.days_ahead, "day")
    print(f"  Scheduled from {status.first} to {status.scheduled_through}, {ahead} ahead.")
    reaches = {
        "Released": status.released_through,
        "Exported": status.exported_through,
        "Approved": status.approved_through,
        "Every day is linked": status.linked_through,
    }
    for name, day in reaches.items():
        if day:
            print(f"  {name} through {day}.")
    if status.links_left:
        print(f"  The unused links last {counted(status.links_left, 'day')} at most.")
    if words := status.unclued:
        print(
            f"  No clue yet for {counted(len(words), 'scheduled word')}, such as "
            f"{', '.join(words[:3])}: "
            f"`puzzles clue WORD TEXT --lang {status.edition}`."
        )
    print("  Unused ladders, and words left to plant:")
    for slot, count in status.supply.items():
        print(f"    {slot:<12}{count:>7,}")


def _print_status(status: "api.Status") -> None:
    """Print what needs doing, each with its command, and then the figures."""
    print(f"{status.edition}: {'to do' if status.warnings else 'nothing needs doing'}")
    for notice in status.warnings:
        print(f"  ! {warning(notice)}")
        for change in status.waiting[:SHOWN_CHANGES] if notice.code == "behind" else ():
            print(f"    {change.date} {change.slot}: {change.before} waits to go; {change.why}")
    _print_figures(status)
    _print_events(list(status.history[-SHOWN_EVENTS:]), SHOWN_CHANGES)
    for skipped in status.skipped:
        print(f"  {skipped_line(skipped)}")


def _status_json(status: "api.Status") -> dict[str, Any]:
    latest = next((event.changes for event in reversed(status.history) if event.changes), ())
    changes = [
        {"day": c.date, "slot": c.slot, "before": str(c.before), "after": str(c.after or "nothing")}
        | {"reason": c.why}
        for c in latest
    ]
    facts = {k: v for k, v in vars(status).items() if k not in ("history", "funnel", "skipped")}
    return {**plain(facts), "changes": changes}


@app.command()
def status(context: typer.Context, lang: Langs = None, as_json: Json = False) -> None:
    """Show what needs doing, how far the calendar reaches, and the supply left."""
    results = workspace_of(context).status(lang)
    if as_json:
        print_json({each.edition: _status_json(each) for each in results})
    else:
        for each in results:
            _print_status(each)


@app.command()
def history(context: typer.Context, lang: Langs = None, as_json: Json = False) -> None:
    """List every edit, and what each run changed."""
    histories = {each.code: each.history() for each in workspace_of(context).editions(lang)}
    if as_json:
        print_json(plain(histories))
    else:
        for code, events in histories.items():
            print(f"{code}:")
            _print_events(events, None)


@app.command()
def sheet(
    context: typer.Context,
    lang: Lang,
    first: MaybeFrom = None,
    last: To = None,
    practice: Practice = False,
) -> None:
    """Print days, or the practice set, as CSV: a row a puzzle."""
    print(edition_of(context, lang).sheet(date_if(first), date_if(last), practice=practice), end="")
