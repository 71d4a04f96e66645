"""Random weeks of an editor's commands and mishaps, on the toy language.

A step is a few moves and then a run. No command may change a released byte unasked, every edit must
change what its dry run said, no decision may vanish, and the run must work, if need be after the
cures that its refusals name. To add a command, add a `@move`.
PUZZLES_SEQUENCES sets the number of sequences in `make soak`, and a failure prints its commands.
"""

import json
import os
import re
import shlex
import shutil
from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
import yaml
from conftest import TODAY, Result, books, make_toy, puzzles
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from slips import git, published_days, publishing_at_most

import pipeline

SEQUENCES = int(os.environ.get("PUZZLES_SEQUENCES", 300))
SHARE = 6  # Sequences in one test, so that xdist can spread them.
SHARES = [
    pytest.param(first, marks=pytest.mark.soak if first else pytest.mark.slow)
    for first in range(0, SEQUENCES, SHARE)
]
STEPS, DAYS, MOST_CURES = 3, 6, 12
RELEASED_AHEAD = timedelta(2)
EASY, HARD = {"level": 1, "par": [3, 3]}, {"level": 2, "par": [4, 6], "detour": True}
SETTINGS = {  # The first value of each is the one at the start, and the loosest.
    "seed": [1, 2],
    "publish_ahead_days": [None, 0, 3, "all"],
    "ladders.lengths": [[3]],
    "ladders.levels": [[EASY, HARD], [EASY], [EASY | {"par": [2, 3]}, HARD | {"par": [5, 6]}]],
    "grids.slots": [[{"size": "4x4"}], [{"size": "5x5"}], [{"size": "4x4"}] * 2, []],
    "rests.endpoint_days": [1, 3, 6],
    "rests.planted_days": [3, 10],
    "rests.middle_uses": [4, 2],
    "rests.middle_days": [5],
    "rests.passage_days": [1, 4],
}
FIRST_SETTINGS = {key: values[0] for key, values in SETTINGS.items()}
WAIVERS = "par", "detour", "endpoint-rest", "middle-rest", "passage-rest", "planted-rest"
RECORDED = "mark", "veto", "pin", "swap", "theme", "import"
MOVES = []


class Killed(BaseException):
    """Nothing in the product catches this, as nothing can catch a kill."""


def move(method):
    """Add a move. One that is added twice is made twice as often."""
    MOVES.append(method)
    return method


def write_settings(desk, chosen):
    tree = {}
    for key, value in chosen.items():
        part, _, name = key.rpartition(".")
        if value is not None:
            (tree.setdefault(part, {}) if part else tree)[name] = value
    (desk.root / "configs/day.yaml").write_text(yaml.safe_dump(tree), "utf-8")


def curated(desk):
    return {
        name.removeprefix("curated/no/"): data for name, data in desk.files("curated/no").items()
    }


class Players:
    """What players have met. It is known from the packs alone, never from the product's records."""

    def __init__(self, desk):
        self.desk, self.clock = desk, date.fromisoformat(TODAY)
        self.met = {}  # For each day, the bytes of its pack and of its lexicons.
        self.on_site = {}  # The packs that were last published, by date.
        self.is_behind = False  # Whether curated/, which is the truth, is newer than the packs.
        self.reissued = set()  # The days that may get a new revision.

    def packs(self):
        found = {}
        for path in self.desk.packs.glob("????-??-??.json"):
            content = path.read_bytes()
            lexicons = (self.desk.packs / x["lexicon"] for x in json.loads(content)["ladders"])
            found[date.fromisoformat(path.stem)] = content, *map(Path.read_bytes, lexicons)
        return found

    @property
    def today(self):
        return max([self.clock, *(day - RELEASED_AHEAD for day in self.met)])

    def out(self, ahead=1):
        """The packs of the days that are released, or that may have begun somewhere."""
        last = max([self.clock + timedelta(ahead), *self.met])
        return {day: pack for day, pack in self.packs().items() if day <= last}

    def give_up(self, first):
        self.met = {day: pack for day, pack in self.met.items() if day < first}
        self.is_behind = True

    def check(self, before):
        """`before` has the released packs that were out before the command."""
        now, today = self.packs(), self.today
        for day, old in (self.met if self.is_behind else before | self.met).items():
            if day not in now:
                assert day not in before or day > today, f"the live pack of {day} is gone"
            elif now[day][0] == self.on_site.get(str(day)):  # What the site has, players have met.
                self.met |= {day: now[day]} if day in self.met else {}
            elif now[day] != old:
                assert day in self.reissued, f"{day} changed unasked"
                assert json.loads(now[day][0])["revision"] > json.loads(old[0])["revision"], day
                self.met[day] = now[day]

    def meet(self):
        out = self.out(RELEASED_AHEAD.days)
        self.met, self.is_behind = self.met | out, False
        self.reissued -= out.keys()


class Editor(RuleBasedStateMachine):
    def __init__(self, template, first_commit, folders):
        super().__init__()
        self.desk, self.folders, self.is_sound = template.copy(folders[0]), folders, True
        self.players = Players(self.desk)
        self.players.meet()
        self.true_day, self.settings = self.players.clock, dict(FIRST_SETTINGS)
        self.commits = [first_commit]  # What git has of curated/, oldest first.
        self.wanted = {}  # The decisions at which no later command has been aimed.
        self.fuse = None  # How many more writes the next command gets.
        self.marked, self.vetoed, self.pinned = ["bbb"], ["0" * 12], [self.true_day]
        self.commit()

    def teardown(self):
        shutil.rmtree(self.desk.root)
        if self.is_sound:  # The folder's name seeds the luck, so a failure replays in the same one.
            self.folders.append(self.folders.pop(0))

    # Commands

    def attempt(self, *arguments):
        """Any command, which may be refused or killed, but may not crash."""
        arguments, players = list(map(str, arguments)), self.players
        before, fuse, self.fuse = players.out(), self.fuse, None
        writes = count()

        def fused(write):
            def write_or_die(*parts, **named):
                if next(writes) == fuse:
                    raise Killed
                return write(*parts, **named)

            return write_or_die

        note(f"PUZZLES_TODAY={players.clock} puzzles {shlex.join(arguments)}")
        result = Result(137, "", f"Killed before write {fuse}.")
        with (
            patch.dict(os.environ, PUZZLES_TODAY=str(players.clock)),
            publishing_at_most(2 * DAYS),
            patch.multiple(Path, replace=fused(Path.replace), unlink=fused(Path.unlink)),
            suppress(Killed),
        ):
            every_edition = arguments[0] in ("publish", "site")
            result = (self.desk if every_edition else self.desk.on)(*arguments, code=None)
        result.err = re.sub(r"(?m)^no: \w+\n", "", result.err)
        if result.code:
            note(f"  exit {result.code}: {result.err}")
        if result.code in (0, 137):
            days = [date.fromisoformat(a) for a in arguments if re.fullmatch(r"\d+-\d+-\d+", a)]
            if arguments[0] == "reissue" and "--dry-run" not in arguments:
                players.reissued.update(days)
            if arguments[0] == "restart":
                players.give_up(first := min(days, default=date.min))
                before = {day: pack for day, pack in before.items() if day < first}
        if every_edition and result.code in (0, 1, 137):
            players.on_site |= published_days(self.desk.root / "www").get("no", {})
        players.check(before)
        if arguments[0].startswith(("un", "swap", "theme")) and "--dry-run" not in arguments:
            self.aimed_at(arguments)
        return result

    def aimed_at(self, arguments):
        """Stop expecting the decisions that this command may remove or move."""
        action, *named = arguments
        days = [each for each in named if re.fullmatch(r"\d+-\d+-\d+", each)] or named[:1]
        kinds = ("pin", "theme") if action == "swap" else (action.removeprefix("un"),)
        for key in [k for k in self.wanted if k[0] in kinds and min(days) <= k[1] <= max(days)]:
            del self.wanted[key]

    def files(self):
        """All but what a kill has left, which any writer clears away."""
        return {n: data for n, data in self.desk.files().items() if not n.endswith(".partial")}

    def edit(self, *arguments, wants=()):
        """An edit, as a dry run and then for real. `wants` is its decision: a key and a value."""
        fuse, self.fuse, files = self.fuse, None, self.files()
        later = ["--no-apply"] * (arguments[0] in RECORDED and self.luck.random() < 0.3)
        foreseen = self.attempt(*arguments, *later, "--json", "--dry-run")
        assert self.files() == files
        self.fuse = fuse
        done = self.attempt(*arguments, *later, "--json")
        if done.code == 137:
            self.wanted.pop(wants[0] if wants else None, None)
            return
        assert done.code == foreseen.code
        if done.code:
            assert self.files() == files
        else:
            assert done.json()["changes"] == foreseen.json()["changes"]
            self.wanted |= dict([wants] if wants else ())

    def check_decisions(self):
        """Each is in force, or its day has yet to come, or it is reported as too late."""
        edition = pipeline.Workspace(self.desk.root, today=self.players.clock).edition("no")
        days, ours = {str(day.date): day for day in edition.days()}, books(self.desk)
        told = {str(notice.facts.get("date")) for notice in edition.status().warnings}
        for (kind, name, *slot), value in self.wanted.items():
            if kind == "mark":
                assert edition.explain(name).tier == value
            elif kind == "veto":
                having = {d for d, day in days.items() for p in day.puzzles if p.id == name}
                assert name in ours.vetoes and having <= told
            elif kind == "theme":
                assert ours.theme_on(date.fromisoformat(name)).title == value
            else:
                assert ours.pins[date.fromisoformat(name), *slot].wish.headwords == value
                standing = (
                    [p.words for p in days[name].puzzles if [p.slot] == slot]
                    if name in days
                    else []
                )
                assert standing in ([], [value]) or name in told

    def cure(self, said, preference):
        """Do as a refusal says. A step sticks to one of the ways out, so a false one goes round."""
        commands = [shlex.split(found) for found in re.findall(r"`puzzles ([^`]+)`", said)]
        if "from git" in said and self.newest and preference == "git":
            names = re.findall(r"\w+\.jsonl|lexicons", re.search(r".*from git", said)[0])
            self.check_out(self.newest, *names)
            self.newest = None
        elif "git checkout COMMIT" in said:
            note("git brings back the lexicons of the commits that the calendar came from")
            for name, content in ((self.older or {}) | self.merged).items():
                if name.startswith("lexicons"):
                    self.desk.write(self.desk.curated / name, content.decode())
        elif "Cannot fill" in said:
            named = [key for key in SETTINGS if key in said]
            self.configure({key: FIRST_SETTINGS[key] for key in named})
        else:
            assert commands, f"no way out is named in: {said}"
            command = next((c for c in commands if c[0] == preference), commands[0])
            return self.attempt(*command, *["--yes"] * (command[0] == "restart"))
        return None

    def run_with_cures(self):
        preference, result = self.pick(["git", "reissue", "restart"]), None
        for _ in range(MOST_CURES):
            if not (result and result.code):
                result = self.attempt("run", "--days", DAYS, "--json")
                if not result.code:
                    return result.json()["no"]
            result = self.cure(result.err, preference)
        raise AssertionError("The cures go round in a circle.")

    # What moves are made of

    def pick(self, choices):
        return self.luck.choice(list(choices))

    def day(self, earliest, latest):
        return self.players.clock + timedelta(self.luck.randint(earliest, latest))

    def puzzle(self):
        """One that was scheduled when the step began."""
        return self.pick(self.scheduled)

    def file(self, lines):
        (path := self.desk.root / "given.csv").write_text("\n".join(lines), "utf-8")
        note(f"given.csv: {path.read_text('utf-8').split()}")
        return path

    def configure(self, changes):
        note(f"settings: {changes}")
        self.settings |= changes
        write_settings(self.desk, self.settings)

    def commit(self):
        self.commits.append(curated(self.desk))
        self.committed_on = self.players.clock
        days = pipeline.Workspace(self.desk.root).edition("no").days()
        self.scheduled = [puzzle for day in days for puzzle in day.puzzles]
        self.older, self.newest, self.merged = None, None, {}
        self.has_lost_a_record = False

    def check_out(self, commit, *names):
        note(f"git brings back {names} of commit {[*self.commits, commit].index(commit)}")
        if "" in names:  # Git has taken the later decisions away too.
            self.wanted.clear()
        for name in curated(self.desk):
            if name.startswith(names):
                (self.desk.curated / name).unlink()
        for name, content in commit.items():
            if name.startswith(names):
                (self.desk.curated / name).write_bytes(content)
        # A calendar from before a restart can bring a reissue of its own.
        lines = commit.get("calendar.jsonl", b"").decode()
        reissued = re.findall(r'"day": "(\S+)", "number": \d+, "revision": [^1]', lines)
        self.players.reissued.update(map(date.fromisoformat, reissued))

    def may_lose_a_record(self):
        """With both curated/ older and output/ gone, nothing could know what was released."""
        may, self.has_lost_a_record = not self.has_lost_a_record, True
        return may

    # Moves

    @move
    @move
    def days_pass(self):
        self.players.clock = self.true_day = self.true_day + timedelta(self.pick([1, 1, 2, 3, 8]))

    @move
    def clock_is_wrong(self):
        self.players.clock = self.true_day + timedelta(self.pick([-20, -3, -1, 2, 9]))

    @move
    def mark(self):
        self.marked.append(word := self.pick(self.puzzle().solution))
        tier = self.pick(["blocked", "hidden", "accepted", "familiar"])
        self.edit("mark", word, tier, wants=(("mark", word), tier))

    @move
    def veto(self):
        self.vetoed.append(self.puzzle().id)
        self.edit("veto", self.vetoed[-1], wants=(("veto", self.vetoed[-1]), True))

    @move
    @move
    def pin(self):
        puzzle, day = self.puzzle(), self.day(0, DAYS + 2)
        day = self.pick([day, day, puzzle.date])
        wish = "--ladder" if puzzle.kind == "ladders" else "--word", *puzzle.words
        waivers = [f"--waive={name}" for name in WAIVERS if self.luck.random() < 0.5]
        waivers = [w for w in waivers if puzzle.kind == "ladders" or "rest" in w]
        self.pinned.append(day)
        wants = ("pin", str(day), puzzle.slot), puzzle.words
        self.edit(
            "pin",
            day,
            *wish,
            "--slot",
            puzzle.slot,
            "--theme",
            self.pick("AB"),
            *waivers,
            wants=wants,
        )

    @move
    def pin_by_id(self):
        puzzle = self.puzzle()
        self.pinned.append(day := self.day(1, DAYS))
        self.wanted.pop(("pin", str(day), puzzle.slot), None)
        self.edit("pin", day, "--id", puzzle.id, "--slot", puzzle.slot, "--title", "A title")

    @move
    def swap(self):
        slot = self.pick([[], ["--slot", self.puzzle().slot]])
        self.edit("swap", self.day(2, 4), self.day(4, DAYS), *slot)

    @move
    def redeal(self):
        self.edit("redeal", self.day(0, DAYS))

    @move
    def theme(self):
        words = self.file(word for _ in range(12) for word in self.puzzle().solution)
        self.pinned.append(first := self.day(2, DAYS))
        days, wants = (first, first + timedelta(1)), (("theme", str(first)), "A theme")
        self.edit("theme", *days, "--words", words, "--title", "A theme", wants=wants)

    @move
    def import_the_past(self):
        words = self.puzzle().words
        header = "date,start,end" if words[1:] else "date,word"
        self.edit("import", self.file([header, ",".join(["2026-12-31", *words])]))

    @move
    def practice(self):
        self.edit("practice", "--count", self.pick([0, 2, 4]))

    @move
    def approve(self):
        self.edit("approve", self.day(0, 3), self.day(3, DAYS), "--by", "Kari")

    @move
    def take_back(self):
        edits = {"unmark": self.marked, "unveto": self.vetoed, "unapprove": [self.day(0, 3)] * 2}
        edits |= {"unpin": self.pinned, "untheme": self.pinned}
        command = self.pick([name for name, made in edits.items() if made[1:]] or edits)
        self.edit(command, edits[command][-1])

    @move
    def reissue(self):
        self.edit("reissue", self.day(-1, 2))

    @move
    def veto_and_reissue(self):
        puzzle = self.pick(self.scheduled[:9])
        fuse, self.fuse = self.fuse, None
        self.attempt("veto", puzzle.id)
        self.fuse = fuse
        self.attempt("reissue", puzzle.date)

    @move
    def restart(self):
        self.attempt("restart", "--yes", *self.pick([[], *[["--from", self.day(-1, 4)]] * 3]))

    @move
    def change_a_setting(self):
        key = self.pick(key for key, values in SETTINGS.items() if values[1:])
        self.configure({key: self.pick(v for v in SETTINGS[key] if v != self.settings[key])})

    @move
    def cut_off(self):
        command = self.pick([["export"], ["run", "--days", DAYS]])
        self.attempt(*command, "--through", self.day(-2, 4))

    @move
    @move
    def publish(self):
        site = self.desk.root / "www"
        if self.attempt(self.pick(["publish", "site"]), site).code == 0:
            exported = {str(day): pack[0] for day, pack in self.players.packs().items()}
            assert published_days(site)["no"] == exported

    @move
    @move
    def merge(self):
        """A colleague edits and runs in a clone of the last commit, and git merges the two."""
        clone, base = self.desk.copy(self.desk.root.with_suffix(".clone")), self.commits[-1]
        for folder in (clone.root / "output", clone.curated):
            shutil.rmtree(folder, ignore_errors=True)
        for name, content in base.items():
            clone.write(f"curated/no/{name}", content.decode())
        with patch.dict(os.environ, PUZZLES_TODAY=str(self.committed_on)):
            note(f"a colleague vetoes {(puzzle := self.puzzle()).id}, runs, and is merged")
            clone("veto", puzzle.id, code=None)
            clone("run", "--days", DAYS + 1, code=None)
        self.merged |= curated(clone)
        for name, theirs in curated(clone).items():
            sides = [self.desk.curated / name, clone.root / "base", clone.curated / name]
            if not sides[0].exists() and name not in base:
                self.desk.write(sides[0], theirs.decode())
            elif sides[0].exists():
                sides[1].write_bytes(base.get(name, b""))
                if name.endswith(".csv"):
                    puzzles("merge-sheet", sides[1], sides[0], sides[2], name)
                else:
                    git(clone.root, "merge-file", "--union", *sides)
        shutil.rmtree(clone.root)
        self.players.is_behind = True

    @move
    def run_further(self):
        self.attempt(self.pick(["run", "schedule"]), "--days", DAYS + self.pick([1, 3]))

    @move
    @move
    def older_calendar(self):
        self.newest, self.older = self.newest or curated(self.desk), self.pick(self.commits[:-1])
        names = self.pick([["calendar.jsonl"], ["calendar.jsonl", "lexicons"], [""]])
        if names != [""] or self.may_lose_a_record():
            self.check_out(self.older, *names)

    @move
    def delete_output(self):
        name = self.pick(["output", "output", "output/packs", "output/packs/no/index.json"])
        if self.may_lose_a_record() and (path := self.desk.root / name).exists():
            note(f"rm -r {name}")
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    @move
    @move
    def kill(self):
        self.pick([self.veto, self.mark, self.days_pass])()
        self.fuse = self.luck.randrange(12)
        writers = self.cut_off, self.veto_and_reissue, self.restart, self.run_further
        self.pick([*writers, self.swap, self.redeal, self.practice])()

    @rule(dice=st.integers(0, 2**64))
    def step(self, dice):
        # Hypothesis likes to repeat its own draws, and a sequence costs too much to repeat.
        self.luck = Random(f"{self.desk.root.name} {len(self.commits)} {dice}")
        self.is_sound = False
        for each in self.luck.choices(MOVES, k=self.luck.randint(1, 4)):
            each(self)
        through = self.run_with_cures()["through"] or "9999"
        out = self.players.packs()
        assert [day for day in self.players.met if str(day) <= through and day not in out] == []
        self.players.meet()
        with patch.dict(os.environ, PUZZLES_TODAY=str(self.players.clock)):
            assert pipeline.Workspace(self.desk.root).edition("no").verify().faults == ()
        self.check_decisions()
        self.commit()
        self.is_sound = True


@pytest.fixture(scope="module")
def template(tmp_path_factory, fixed_today):
    """A workspace with a past, so that even a first move has something to upset."""
    desk = make_toy(tmp_path_factory.mktemp("template") / "toy")
    write_settings(desk, FIRST_SETTINGS)
    desk.run(days=DAYS)
    first_commit = curated(desk)
    for day in ("2027-01-02", "2027-01-04"):
        desk("veto", desk.day(day)["ladders"][0]["id"])
    word = desk.day("2027-01-05")["grids"][0]["solution"]["words"][0]
    desk.on("pin", "2027-01-07", "--word", word, "--size", "4x4")
    desk.on("pin", "2027-01-05", "--word", word, "--size", "4x4", "--waive", "planted-rest")
    desk.on("reissue", "2027-01-02")
    return desk, first_commit


@pytest.mark.parametrize("share", SHARES)
def test_no_slip_changes_a_released_day_or_leaves_a_workspace_stuck(template, tmp_path, share):
    folders = [tmp_path / str(number) for number in range(share, share + SHARE)]
    run_state_machine_as_test(
        seed(share)(lambda: Editor(*template, folders)),
        settings=settings(
            max_examples=SHARE,
            stateful_step_count=STEPS,
            phases=[Phase.generate],  # A sequence is short as it is, and shrinking takes minutes.
            report_multiple_bugs=False,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
