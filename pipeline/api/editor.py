"""An edition's editing commands. They load polars when called, which an idle run does without."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from os import PathLike
from pathlib import Path

from pipeline.api import approving
from pipeline.api.call import Home, config_of
from pipeline.api.results import Edit, Found, Imported, Marked, Signed, Themed
from pipeline.calendar.decisions import parse_pin, parse_waivers
from pipeline.io.errors import InputError
from pipeline.kinds import slot_named
from pipeline.stages.work import Work
from pipeline.words.tiers import Tier, as_tier

SHOWN_LETTERS = 40  # Of a line that is no word.
WordList = Sequence[str] | str | PathLike[str]  # The words, or the path of a file with them.


class Editor:
    def __init__(self, home: Home, code: str) -> None:
        config = config_of(home.folders, code)
        self._home, self._alphabet = home, config.language.alphabet
        self.code, self.name, self.locale = code, config.name, config.locale

    @contextmanager
    def _work(self, writes: bool = False) -> Iterator[Work]:
        with self._home.call(writes) as call:
            yield call.work(self.code)

    def _listed(self, words: WordList) -> list[str]:
        from pipeline.words.lists import read_list

        if not isinstance(words, str | PathLike):
            return list(words)
        listed = read_list(Path(words), self._alphabet)
        return [*listed.words["word"], *listed.unusable.str.slice(0, SHOWN_LETTERS)]

    def mark(
        self,
        word: str,
        tier: Tier | str,
        *,
        reason: str = "",
        only: bool = False,
        non_word: bool = False,
        dry_run: bool = False,
    ) -> Marked:
        """Give a word a tier. `only` spares its forms, and `non_word` lets grids spell it."""
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.mark(work, word, as_tier(tier), reason, only, non_word)

    def unmark(self, word: str, *, reason: str = "", dry_run: bool = False) -> Marked:
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.unmark(work, word, reason)

    def veto(self, id: str, *, reason: str = "", dry_run: bool = False) -> Edit:
        """Replace one scheduled puzzle on the next run, and never use it again."""
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.veto(work, id, reason)

    def unveto(self, id: str, *, reason: str = "", dry_run: bool = False) -> Edit:
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.unveto(work, id, reason)

    def find(
        self,
        day: date | None = None,
        slot: str = "",
        *,
        word: str = "",
        words: WordList | None = None,
        linked: bool = False,
        waive: Sequence[str] = (),
        limit: int = 20,
        remember: bool = True,
    ) -> list[Found]:
        """Puzzles to choose from, best first. Their ids are remembered in output/, for `pin`."""
        from pipeline.api import choosing

        typed = [*filter(None, [word]), *self._listed(words or ())] if word or words else None
        place = day, slot_named(slot)
        with self._work() as work:
            return choosing.find(work, place, typed, linked, parse_waivers(waive), limit, remember)

    def pin(
        self,
        day: date,
        *,
        id: str = "",
        ladder: tuple[str, str] | None = None,
        word: str = "",
        rows: Sequence[str] = (),
        level: int | None = None,
        size: str = "",
        slot: str = "",
        theme: str = "",
        title: str = "",
        waive: Sequence[str] = (),
        bar_shortcuts: bool = False,
        reason: str = "",
        dry_run: bool = False,
    ) -> Edit:
        """Put a puzzle, a pair or a planted word in a slot. `PinRefused` has all against it."""
        from pipeline.api import edits, found

        (start, end), name = ladder or ("", ""), slot_named(slot, level, size)
        cells = {"start": start, "end": end, "word": word, "rows": "/".join(rows)}
        if id and any(cells.values()):
            raise InputError("Give either --id or the puzzle's words, not both.")
        with self._work(not dry_run) as work:
            cells, name = found.cells_of_id(work, id, name) if id else (cells, name)
            cells |= {"date": str(day), "theme": theme, "title": title}
            cells |= {"waive": " ".join([cells.get("waive", ""), *waive])}
            cells |= {"bar_shortcuts": "yes"} if bar_shortcuts else {}
            return edits.pin(work, parse_pin(work.edition, cells, slot=name), reason)

    def unpin(
        self,
        day: date,
        *,
        level: int | None = None,
        size: str = "",
        slot: str = "",
        reason: str = "",
        dry_run: bool = False,
    ) -> Edit:
        """Take back the day's pin for one slot, or all of the day's pins."""
        from pipeline.api import edits

        name = slot_named(slot, level, size)
        with self._work(not dry_run) as work:
            going = [p for p in work.books.pins.values() if p.day == day and name in ("", p.slot)]
            if not going:
                what = f"{name} is not" if name else "Nothing is"
                raise InputError(f"{what} pinned on {day} in {self.code}.")
            return edits.unpin(work, going, reason)

    def swap(
        self,
        one: date,
        other: date,
        *,
        slot: str = "",
        waive: Sequence[str] = (),
        reason: str = "",
        dry_run: bool = False,
    ) -> Edit:
        """Exchange two unreleased days, or one slot of them, by pinning each puzzle."""
        from pipeline.api import choosing

        with self._work(not dry_run) as work:
            return choosing.swap(work, one, other, slot_named(slot), parse_waivers(waive), reason)

    def theme(
        self,
        first: date,
        last: date,
        *,
        words: WordList,
        title: str,
        waive: Sequence[str] = (),
        reason: str = "",
        dry_run: bool = False,
    ) -> Themed:
        """Give each day a ladder and a grid from the words, and the title."""
        from pipeline.api import choosing

        typed, waived = self._listed(words), parse_waivers(waive)
        with self._work(not dry_run) as work:
            return choosing.theme(work, (first, last), typed, title, waived, reason)

    def untheme(
        self, first: date, last: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Edit:
        """Take back those of the days' pins that have a title."""
        from pipeline.api import choosing

        with self._work(not dry_run) as work:
            return choosing.untheme(work, first, last or first, reason)

    def import_(
        self, file: str | PathLike[str], *, reason: str = "", dry_run: bool = False
    ) -> Imported:
        """Record what was published before this calendar."""
        from pipeline.api import edits

        with self._work(not dry_run) as work:
            return edits.import_past(work, Path(file), reason)

    def approve(
        self,
        first: date,
        last: date | None = None,
        *,
        by: str,
        reason: str = "",
        dry_run: bool = False,
    ) -> Signed:
        """Sign the days off as they are scheduled. A change to a day clears its approval."""
        with self._work(not dry_run) as work:
            return approving.approve(work, first, last, by, reason)

    def unapprove(
        self, first: date, last: date | None = None, *, reason: str = "", dry_run: bool = False
    ) -> Signed:
        with self._work(not dry_run) as work:
            return approving.unapprove(work, first, last, reason)
