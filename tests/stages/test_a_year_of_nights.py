"""A year of nightly jobs from fresh clones, among crossing edits, kills and missed nights."""

import re
import signal
from collections import Counter
from datetime import timedelta
from functools import partial
from random import Random

import pytest
from conftest import jan, puzzles
from forked import fork, kill_at_swap
from slips import DAY, Remote, advice, published_days, publishing_at_most, push

# The edits that may be refused, and why.
REFUSALS = {
    "veto": "pinned",
    "swap": "released|Cannot pin",
    "redeal": "released",
    "approve": "released",
}


def die_while_writing(swap):
    publishing_at_most(21).start()
    kill_at_swap(swap)


def edit(desk, today, luck):
    """Make one random edit. Returns its command, and whether it was taken."""
    day, other = (today + timedelta(ahead) for ahead in luck.sample(range(1, 12), 2))
    puzzle = luck.choice(desk.edition.day(day).puzzles)
    commands = [
        ["veto", puzzle.id],
        ["veto", puzzle.id],
        ["swap", day, other, "--slot", puzzle.slot],
        ["redeal", day, day],
        ["approve", day, "--by", "desk"],
        ["clue", puzzle.solution[0], f"Thought of on {today}"],
        ["run", "--days", 21],
    ]
    said = desk.on(*(command := luck.choice(commands)), code=None)
    while said.code and command[0] in ("run", "redeal") and "puzzles unpin" in said.err:
        desk(*advice(said.err, "puzzles unpin"))  # Two editors' pins have clashed in a merge.
        said = desk.on(*command, code=None)
    assert said.code == 0 or (said.code == 2 and re.search(REFUSALS[command[0]], said.err)), said
    return command[0], said.code == 0


@pytest.mark.soak
def test_no_night_is_lost_and_no_byte_that_players_saw_moves(toy, tmp_path, clock, monkeypatch):
    monkeypatch.setattr("pipeline.api.site.days_to_hold", lambda today: 21)
    toy.edit(DAY, "publish_ahead_days: all\n", "")
    toy.edit(DAY, "[3, 3]", "[2, 3]")
    toy.edit(DAY, ", detour: true", "")
    toy.run(days=21)
    remote, luck, seen, site, late, kills = Remote(toy, tmp_path), Random(1), {}, {}, [], 0
    edits = Counter()
    for night in range(365):
        clock(str(today := jan(1) + timedelta(night)))
        if luck.random() < 0.25:
            edits[edit(editor := remote.clone(), today, luck)] += 1
            late.append((night + luck.randrange(3), editor))
        if night == 0 or luck.random() > 0.05:
            job = remote.clone()
            folder = job.root / "output/site"
            if luck.random() < 0.1:
                prepare = partial(die_while_writing, luck.randrange(40))
                process, errors = fork(job, "publish", folder, prepare=prepare)
                with errors:
                    errors.read()
                process.join()
                kills += process.exitcode == -signal.SIGKILL
            said = job("publish", folder, code=None)
            # Two editors' pins may clash once they are merged. That is told, and stops no night.
            assert said.code == 0 or (said.code == 1 and "puzzles unpin" in said.err), said
            puzzles("verify", folder / "packs")
            site = published_days(folder)["no"]
            push(job)
        for _, editor in (each for each in late if each[0] == night):
            push(editor)
        begun = {day: pack for day, pack in site.items() if day <= str(today + timedelta(1))}
        assert str(today + timedelta(1)) in begun
        assert seen.items() <= begun.items()
        seen = begun
    assert kills > 10
    taken = {name: times for (name, is_taken), times in edits.items() if is_taken}
    assert len(taken) == 6 and sum(taken.values()) > 0.75 * edits.total(), edits
