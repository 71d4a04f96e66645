"""`generate`: undated puzzles, dealt as the practice set is, and stored nowhere."""

import json
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path

from pipeline.api.call import Commands
from pipeline.api.choices import WordsOrFile, usable_words
from pipeline.api.notices import refuse_unscreened
from pipeline.api.planning import SCHEDULE, relatives_of
from pipeline.api.results import Generated, Printable
from pipeline.calendar.days import Entry, Exercise, easy_to_hard, pack_of
from pipeline.config.settings import DaySettings
from pipeline.io.errors import InputError, PuzzleError, one_of
from pipeline.io.files import shown, write_whole
from pipeline.io.text import label
from pipeline.kinds.base import Record, Slot
from pipeline.kinds.grids import GRIDS
from pipeline.kinds.grids.puzzle import parse_size_slot
from pipeline.kinds.ladders import LADDERS
from pipeline.kinds.ladders.puzzle import level_slot
from pipeline.kinds.ladders.rules import LadderSettings
from pipeline.publish.packs import heading_of, lexicons_for
from pipeline.publish.sheet import numbered, sheet_text
from pipeline.schedule.pool import Pool
from pipeline.schedule.practice import a_set_of, named_slots
from pipeline.schedule.seating import Seating
from pipeline.stages.cache import Progress
from pipeline.stages.tables import FILTER, Tables
from pipeline.words.clues import plain_and_further
from pipeline.words.tiers import compact_json

MAX_PUZZLES = 20_000
FORMATS = ".html", ".csv", ".json"


def _of_levels(slots: Sequence[Slot], typed: str) -> list[Slot]:
    """The ladder slots of a level, or of a range of levels such as 1-2."""
    ladders = [slot for slot in slots if slot.kind == LADDERS.name]
    if not typed:
        return ladders
    span = re.fullmatch(r"(\d{1,2})(?:[-–](\d{1,2}))?", typed.replace(" ", ""))
    ends = sorted(int(each) for each in span.groups(span[1])) if span else [0]
    names = [level_slot(level) for level in range(ends[0], ends[-1] + 1)]
    if not {names[0], names[-1]} <= {slot.name for slot in ladders}:
        levels = one_of(slot.name.partition("-")[2] for slot in ladders) if ladders else "none"
        raise InputError(f'"{typed}" is not a level, or a range such as 1-2. The levels: {levels}.')
    return [slot for slot in ladders if slot.name in names]


def _of_size(slots: Sequence[Slot], typed: str) -> list[Slot]:
    """The grid slots, or the one of this size. A size that the day lacks takes any difficulty."""
    grids = [slot for slot in slots if slot.kind == GRIDS.name]
    if not typed:
        return grids
    size, name = parse_size_slot(typed)
    return [slot for slot in grids if slot.name == name] or [Slot(name, GRIDS.name, size=size)]


def _with_length(rules: DaySettings, length: int | None) -> DaySettings:
    settings = LadderSettings.of(rules)
    if length is None or length in settings.lengths:
        return rules
    if not 2 <= length <= 15:
        raise InputError(f"A ladder's words have 2 to 15 letters, and not {length}.")
    longer = settings.model_copy(update={"lengths": [*settings.lengths, length]})
    return rules.model_copy(update={LADDERS.name: longer})


def _pack(tables: Tables, exercises: Sequence[Exercise], clues: bool) -> Record:
    """The set in the shape of a day's pack, with all that the index and its files would add."""
    lexicons = lexicons_for(tables, exercises)
    entries = ((slot, Entry(puzzle)) for slot, puzzle in exercises)
    pack: Record = json.loads(pack_of(tables.code, {}, entries, lexicons))
    if clues:
        known, wanted = tables.clues, {word for _, each in exercises for word in each.to_find}
        clued = {word: known[word] for word in sorted(wanted & known.keys())}
        pack["clues"], pack["more_clues"] = plain_and_further(clued)
    parts = {each.file: each.parts() for each in lexicons.values()}
    return pack | heading_of(tables.edition) | {"lexicons": parts}


def _too_few(kind: str, found: int, count: int, limits: dict[str, object]) -> PuzzleError:
    given = [f"--{name}" for name, value in limits.items() if value]
    more = f"change or drop {one_of(given)}" if given else "widen the slots in configs/day.yaml"
    advice = f"ask for --{kind} {found}, or {more}" if found else more
    return PuzzleError(f"Only {found:,} such {kind} exist, and not {count:,}. You can {advice}.")


class Sets(Commands, ABC):
    @abstractmethod
    def _worksheet(self, printable: Printable, clues: bool) -> str: ...

    def generate(
        self,
        *,
        ladders: int | None = None,
        grids: int | None = None,
        level: int | str | None = None,
        length: int | None = None,
        size: str = "",
        words: WordsOrFile | None = None,
        seed: int | str | None = None,
        clues: bool = False,
        out: str | PathLike[str] | None = None,
        progress: Progress | None = None,
    ) -> Generated:
        """Make undated puzzles, none of them scheduled, and write them to `out` if given.

        With no counts it makes one ladder of each level and one grid of each size.
        """
        if min(ladders or 0, grids or 0) < 0 or (ladders or 0) + (grids or 0) > MAX_PUZZLES:
            raise InputError(f"Ask for 1 to {MAX_PUZZLES:,} puzzles. That is the limit.")
        if (path := Path(out) if out else None) and path.suffix.lower() not in FORMATS:
            raise InputError(f"{shown(path)} must end in {one_of(FORMATS)}.")
        if path and isinstance(words, str | PathLike) and path.resolve() == Path(words).resolve():
            raise InputError(f"{shown(path)} holds the words. Write the puzzles to another file.")
        typed = "" if level is None else str(level)
        seed = label("" if seed is None else str(seed), "seed") or str(secrets.randbelow(10**8))
        with self._call(dry_run=True, progress=progress) as call:
            call.secret = seed
            books = call.books(self.code)
            slots = named_slots(rules := _with_length(books.edition.rules, length))
            asked: dict[str, tuple[int | None, list[Slot], Record]] = {
                LADDERS.name: (
                    ladders,
                    _of_levels(slots, typed),
                    {"level": typed, "length": length},
                ),
                GRIDS.name: (grids, _of_size(slots, size), {"size": size}),
            }
            named = [k for k, (n, _, limits) in asked.items() if n or any(limits.values())]
            tables = Tables(replace(books.edition, rules=rules), call.cache)
            tables.only_length = length or 0
            if not tables.stored(FILTER):
                call.cache.expect_makers()
            refuse_unscreened(books, tables)
            usable, unusable = ([], {}) if words is None else usable_words(tables, words)
            if words is not None and not usable:
                whys = "".join(f"\n  {word} {why}" for word, why in unusable.items())
                raise InputError(f"The list has no word that a puzzle can show.{whys}")
            relatives = list(relatives_of(call, self.code, {}))
            seating, dealt = Seating(books, Pool(tables), relatives, (), (), date.min), []
            for kind, (count, its, limits) in asked.items():
                if count == 0 or (named and kind not in named):
                    continue
                tables.get_all(tables.steps("score", kind) if not usable else ())
                call.cache.begin(self.code, SCHEDULE)
                dealt += (made := a_set_of(seating, its, count or len(its), usable) if its else [])
                if len(made) < (count or bool(named)):
                    raise _too_few(kind, len(made), count or 1, limits | {"words": usable})
            if not (exercises := easy_to_hard(dealt)):
                raise InputError("That makes no puzzle. Ask for some, or give other words.")
            result = Generated(
                seed=seed,
                printable=Printable.of(books, tables, (), exercises, clues),
                pack={"seed": seed} | _pack(tables, exercises, clues),
                unused=unusable,
            )
            if path and path.suffix.lower() == ".json":
                write_whole(path, compact_json(result.pack))
            elif path and path.suffix.lower() == ".csv":
                write_whole(path, sheet_text(numbered(exercises), tables.clues).encode())
            elif path:
                write_whole(path, self._worksheet(result.printable, clues).encode())
            return result
