"""One call of the API: its clock, its lock and its draft."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TypedDict, Unpack

from pipeline.calendar.books import Books, secret_of
from pipeline.calendar.decisions import draft_upgrades
from pipeline.config.edition import load_edition
from pipeline.config.folders import Folders
from pipeline.io.dates import read_clock
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import PARTIAL, Draft, remove_others
from pipeline.io.merging import register_driver
from pipeline.io.text import one_line
from pipeline.kinds import day_model
from pipeline.kinds.base import Slot
from pipeline.schedule.seating import Placing
from pipeline.stages.cache import Cache, Progress
from pipeline.stages.tables import Tables

# How the latest dry runs came out, each after its inputs. Confirming one need not plan it again.
Previews = deque[tuple[Sequence[object], Placing]]
KEPT_PREVIEWS = 4


class How(TypedDict, total=False):
    """The keywords that every editing method takes."""

    reason: str  # It is kept in the history.
    dry_run: bool  # Write nothing.
    apply: bool  # Change the calendar and the packs now. Otherwise the edit is only recorded.
    reissue: bool  # Apply it, and reissue the released days that it names.
    progress: Progress | None


@contextmanager
def locked(folders: Folders) -> Iterator[None]:
    """Hold the workspace's lock, or refuse if another has it. A dead process loses it."""
    from filelock import FileLock, Timeout

    folders.codes()  # Refuses a folder that is no workspace, before the lock writes to it.
    folders.output.mkdir(exist_ok=True)
    try:
        lock = FileLock(folders.output / ".lock").acquire(blocking=False)
    except Timeout:
        raise PuzzleError(
            "Another run is already writing to this workspace. Try again when it ends."
        ) from None
    with lock:
        for folder in ("output", "output/releases", "curated/**"):  # What a killed writer left.
            remove_others(folders.root, f"{folder}/{PARTIAL}")
        register_driver(folders.root)
        yield


@dataclass
class Call:
    """The state of one call. Each edition is loaded once, and all share one draft."""

    folders: Folders
    today: date
    system_date: date
    cache: Cache
    writes: bool  # If so it holds the lock. Any other call is a dry run.
    reason: str = ""
    applies: bool = False
    reissues: bool = False
    is_publishing: bool = False
    goes_on: bool = False  # Whether a bad row costs that row alone.
    transaction: tuple[str, int] | None = None  # Its edition, and the length of its history before.
    previews: Previews = field(default_factory=deque)
    draft: Draft = field(default_factory=Draft)
    _books: dict[str, Books] = field(default_factory=dict)

    @cached_property
    def secret(self) -> str:
        return secret_of(self.folders)

    def books(self, code: str) -> Books:
        if code not in self._books:
            edition = load_edition(self.folders, code, day_model(), self.draft, self.goes_on)
            self._books[code] = Books(edition, self.today, self.secret, self.is_publishing)
        return self._books[code]

    def tables(self, code: str, slots: Sequence[Slot] = ()) -> Tables:
        """The edition's tables under the draft as it stands. Ask again after changing that."""
        return Tables(self.books(code).edition, self.cache, slots)

    def relatives(self, code: str) -> list[Books]:
        """The published editions that this one extends, or that extend it."""
        found, lineage = [], self.books(code).edition.lineage
        for other in self.folders.codes():
            with suppress(InputError):  # A fault in one edition must not stop another.
                theirs = self.books(other).edition
                if other != code and (other in lineage or code in theirs.lineage):
                    found += [self.books(other)] if theirs.language.publish else []
        return found

    def heirs(self, code: str) -> list[str]:
        return [other.code for other in self.relatives(code) if code in other.edition.lineage]

    def reloaded(self) -> "Call":
        """A copy of the call that loads the editions again, for a draft with new settings."""
        return replace(self, _books={})

    def without_edits(self) -> "Call":
        """A call that sees the files as they are on the disk, and writes nothing."""
        return replace(self, _books={}, draft=self.draft.unedited(), writes=False)


class Opened:
    """What a workspace and an edition share: the folders, and how to begin a call."""

    def __init__(
        self, folders: Folders, today: date | None, previews: Previews | None = None
    ) -> None:
        self.folders, self.root, self._today = folders, folders.root, today
        self._previews = deque(maxlen=KEPT_PREVIEWS) if previews is None else previews
        self._transaction: tuple[str, int] | None = None

    def _clock(self) -> tuple[date, date]:
        """Today, and the system's own date."""
        return (self._today, self._today) if self._today else read_clock()

    @contextmanager
    def _call(self, **how: Unpack[How]) -> Iterator[Call]:
        """Begin a call, which writes unless it is a dry run."""
        writes, reissues = not how.get("dry_run"), how.get("reissue", False)
        with ExitStack() as stack:
            if writes and not self._transaction:
                stack.enter_context(locked(self.folders))
            call = Call(
                self.folders,
                *self._clock(),
                stack.enter_context(closing(Cache(self.folders, how.get("progress")))),
                writes,
                reason=one_line(how.get("reason", "")),
                applies=how.get("apply", False) or reissues,
                reissues=reissues,
                transaction=self._transaction,
                previews=self._previews,
            )
            draft_upgrades(self.folders, call.draft)
            yield call


class Commands(Opened):
    """The base of `Edition`. Each subject's file adds its own commands."""

    code: str

    @contextmanager
    def _editing(self, **how: Unpack[How]) -> Iterator[tuple[Call, Books]]:
        with self._call(**how) as call:
            yield call, call.books(self.code)

    def _reading(self) -> AbstractContextManager[tuple[Call, Books]]:
        return self._editing(dry_run=True)
