"""Results as sentences, for the command line and the pages alike."""

import re
import shlex
import shutil
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.api import Change, Event, Notice, Puzzle, Skipped

SHOWN_CHANGES = 200
REISSUE = " It changes only with `puzzles reissue {date} --lang {edition}`."
RESTART = "`puzzles restart --lang {edition}`"
NOTICES = {
    "unscreened": "{edition} is NOT SCREENED, so no day of it is released, published or printed. "
    "Read `puzzles words --lang {edition} --scheduled`, mark its slurs and vulgar words hidden or "
    "blocked, and then set `screened: true` in configs/{edition}.yaml.",
    "guessable": "The days from {date} were dealt without a secret, so anyone with the package can "
    "work them out. `puzzles redeal {date} {last} --lang {edition}` renews those never exported.",
    "unreached": "The released days {days} keep their words, so {word} stays as it was there. "
    "`puzzles reissue {date} --lang {edition}` gives a day today's words.",
    "unpublished": "Edits to {days} of the published days have not gone out, the first on {date}. "
    "Commit curated/ and push it, or publish, before {by}. Later, the day stands as it went out.",
    "lost-lines": "{source}: {percent}% of its lines were skipped, mostly as {reason}, such as "
    "{examples}. Check the file and the alphabet.",
    "affixes": "{source}: Hunspell's affixes are not expanded, so inflected forms are missing, and "
    "players will be refused them. Expand the list first, with Hunspell's `unmunch`.",
    "clock-behind": "The clock says {clock}, which is behind the {edition} calendar: that is "
    "released through {released}, and stays so. If an earlier run had the wrong date, "
    "`puzzles restart --lang {edition} --from {date}` gives those days up.",
    "clock-leap": "The clock says {clock}, {days:,} days on from the last run, so the {edition} "
    "days after {recorded} up to then are now released. If the date is wrong, "
    "`puzzles restart --lang {edition} --from DATE` gives them up.",
    "clock-ahead": "The {edition} calendar starts by PUZZLES_TODAY, {clock}, but this computer "
    f"says {{system}}. If that is a slip, {RESTART} starts again.",
    "late-start": "The {edition} calendar starts on {first}, {days:,} days from today. If that is "
    f"a slip, {RESTART} starts again.",
    "no-pack-today": "The {edition} packs end on {through}, so players have no puzzle today.",
    "departed": "The calendar differs from what was released, first on {date}. `puzzles run` "
    "names the ways out.",
    "released-word": "Released {date} {slot} shows {words}." + REISSUE,
    "released-veto": "Released {date} {slot} is vetoed, but that came too late." + REISSUE,
    "released-pin": "Released {date} {slot} has a newer pin." + REISSUE,
    "released-unpinned": "Released {date} {slot} is no longer pinned." + REISSUE,
    "released-theme": 'Released {date} lacks the title "{title}".' + REISSUE,
    "overruled": "An edit to {date} came too late, and the day stands as it was released. To "
    "change it, veto or pin its puzzles, and then run `puzzles reissue {date} --lang {edition}`.",
    "practice-replaced": "In the practice set, this replaces {gone}.",
    "early-pin": "{place}: {date} is before the calendar's first day, so this pin does nothing. "
    "`puzzles unpin {date} --lang {edition} --slot {slot}` takes it away.",
    "row": "{text}",
    "spoiler": "{what} is pinned on {date}, and {other} has it on {on}, so one gives the other "
    "away. `puzzles veto {id} --lang {other}` replaces it there.",
    "fixed-spoiler": "{what} is pinned on {date}, and {other} has it on {on}, where it is released "
    "or pinned, so one gives the other away. `puzzles unpin {date} --lang {edition}` mends that.",
    "swap-exposes": "{date} is held back, but {to} is in the packs, so anyone can then read the "
    "puzzles that move there.",
    "swap-leaves-title": 'The title "{title}" stays on {date}, while the swapped puzzles leave it.',
    "no-clues": "This workspace lacks the clues that this release ships. "
    "`puzzles init . --refresh` brings them.",
    "pin-replaced": "It takes the place of the pin {pin}{reason}.",
    "trouble": "The next run will stop. {text}",
    "released-import": "Released {date} {slot} has {what}, which was also published on {on}. It "
    "stays, unless you veto it and reissue the day.",
    "unapproved": "Not approved, and released within a week: {days} of the days from {first} to "
    "{last}. Read them, then `puzzles approve {first} {last} --lang {edition} --by NAME`.",
    "unlinked": "No coming day has a linked ladder, though {links:,} links are unused. "
    "`puzzles redeal {date} --lang {edition}` deals the days anew, with links.",
    "low-links": "The links last for {days} more days at most, scheduled ones included, and then "
    "days are plain. Add pairs to curated/{edition}/pairs.csv.",
    "unfit-link": "{place}: {start} → {end} is unfair or fits no level, so it is never dealt. "
    "`puzzles pin` says why, and may take it all the same.",
    "behind": "The calendar and packs are behind the latest edits. Run `puzzles run`.",
    "short-reach": "The calendar reaches only {days} days ahead. Run `puzzles run`.",
    "low-supply": "{slot} has only {days} days of supply. Widen {setting}.",
}
# What a puzzle has that breaks each rule.
RULES = {
    "no-familiar-way": "no way of familiar words",
    "beatable-par": "a shortcut through unfamiliar words",
    "featured": "a word that is not featured",
    "length": "words of another length",
    "par": "a par out of range",
    "detour": "no detour",
    "difficulty": "a difficulty out of range",
    "aim": "a difficulty that no level aims for",
    "plurals": "many plurals",
    "obscurity": "obscure words",
    "glue": "many small words, such as “the”",
    "inflected": "many inflected words",
    "link": "ends that are no longer linked",
    "inside-word": "a hidden word inside the planted one",
    "endpoint-rest": "an end that comes back too soon",
    "planted-rest": "a planted word that comes back too soon",
    "middle-rest": "a step that is used too often",
    "passage-rest": "a run of steps that comes back too soon",
    "once-a-day": "a word twice in one day",
}
# What each outcome in the funnel of candidates means.
OUTCOMES = RULES | {"kept": "fits a slot", "surplus": "fair, but enough others came first"}


def command_for(root: Path) -> str:
    """The `puzzles -C ...` command for this workspace, with full paths to work anywhere."""
    program = shutil.which("puzzles", path=sysconfig.get_path("scripts")) or "puzzles"
    return shlex.join([program, "-C", str(root.absolute())])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warning(notice: "Notice") -> str:
    return NOTICES[notice.code].format_map(notice.facts)


def warning_without_commands(notice: "Notice") -> str:
    """The warning less its sentences that name a command, for a page that offers a button."""
    sentences = re.split(r"(?<=\.) ", NOTICES[notice.code])
    return " ".join(each for each in sentences if "`" not in each).format_map(notice.facts)


def in_plain_words(text: str) -> str:
    """The text with each "(rule NAME)" spelt out."""
    return re.sub(r"\(rule ([\w-]+)\)", lambda named: f"({RULES.get(named[1], named[1])})", text)


def difference(change: "Change") -> str:
    """What differs between a puzzle and the one that replaced it."""
    before, after = change.before, change.after
    if after is None:
        return f"{before} is gone"
    if before.name != after.name:
        return f"{before} is now {after}"
    if before.letters != after.letters:
        return f"{before} has other letters, {after.letters}"
    return (
        f'{before} now has the theme "{after.theme}"' if after.theme else f"{before} has no theme"
    )


def change_line(change: "Change") -> str:
    return f"{change.date} {change.slot}: {difference(change)}; {change.why}"


def news(added: int, replaced: int, reworded: int) -> str:
    """A run's effects as a phrase, such as "3 days added"; "" if it had none."""
    parts = {
        f"{counted(added, 'day')} added": added,
        f"{counted(replaced, 'puzzle')} replaced": replaced,
        f"word lists or titles renewed on {counted(reworded, 'day')}": reworded,
    }
    return ", ".join(part for part, number in parts.items() if number)


def event_line(event: "Event") -> str:
    what = f"{event.action} {event.subject}".strip()
    effects = news(event.added, len(event.changes), event.reworded)
    reason = f" ({event.reason})" if event.reason else ""
    line = ": ".join(filter(None, [str(event.on), what + reason, effects]))
    return f"{line} [undone]" if event.undone else line


def skipped_line(skipped: "Skipped") -> str:
    source = f"{skipped.source}: " if skipped.source else ""
    such_as = f", such as {skipped.examples}" if skipped.examples.strip(", ") else ""
    return f"{source}{skipped.lines:,} skipped: {skipped.reason}{such_as}"


def puzzle_line(puzzle: "Puzzle") -> str:
    """A puzzle's solution, and all that sets it apart."""
    barred = (*puzzle.details.get("barred", ()), *puzzle.details.get("barred_hidden", ()))
    facts = [
        " → ".join(puzzle.solution),
        "/".join(puzzle.details.get("rows", ())),
        f"par {puzzle.par}, difficulty {puzzle.difficulty}",
        puzzle.link,
        f"barring {' '.join(barred)}" if barred else "",
        f"waiving {' '.join(puzzle.waived)}" if puzzle.waived else "",
    ]
    return ", ".join(filter(None, facts))


def changes_lines(changes: "Sequence[Change]", is_done: bool, code: str = "") -> Iterator[str]:
    """List the changes. Those of an edition other than `code` are prefixed with theirs."""
    heading = "Replaced" if is_done else "To be replaced"
    yield f"{heading}: {counted(len(changes), 'puzzle') if changes else 'no puzzle'}."
    for change in changes[:SHOWN_CHANGES]:
        yield f"  {'' if change.edition == code else f'{change.edition} '}{change_line(change)}"
