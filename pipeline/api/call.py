"""One call of the API: the clock is read once, and a writer holds the lock."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from pipeline.calendar.books import Books
from pipeline.calendar.decisions import draft_upgrades
from pipeline.calendar.secret import secret_of
from pipeline.config.edition import load_edition
from pipeline.config.folders import Folders
from pipeline.io.dates import read_clock
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import PARTIAL, Draft, remove_others
from pipeline.io.merging import register_driver
from pipeline.kinds import day_model
from pipeline.stages.request import Request
from pipeline.stages.store import Store
from pipeline.stages.work import Progress, Work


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


@dataclass(frozen=True)
class Call:
    """The state of one API call. Each edition is loaded once, and all share one draft."""

    folders: Folders
    today: date
    system_date: date
    store: Store
    progress: Progress | None = None
    is_publishing: bool = False
    skips_bad_rows: bool = False
    draft: Draft = field(default_factory=Draft)
    _works: dict[str, Work] = field(default_factory=dict)

    @cached_property
    def secret(self) -> str:
        return secret_of(self.folders)

    def _loaded(self, code: str) -> Work:
        if code not in self._works:
            edition = load_edition(self.folders, code, day_model(), self.draft, self.skips_bad_rows)
            books = Books(edition, self.today, self.secret, self.is_publishing)
            self._works[code] = Work(books, self.store, self.progress)
        return self._works[code]

    def work(self, code: str, request: Request | None = None) -> Work:
        """The edition's work, with its `relatives` filled in, and this request if one is given."""
        work = self._loaded(code)
        work.relatives = []
        for other in self.folders.codes():
            with suppress(InputError):  # A fault in one edition must not stop another.
                if other != code and (
                    other in work.edition.lineage or code in self._loaded(other).edition.lineage
                ):
                    work.relatives.append(self._loaded(other))
        work.request = request or work.request
        return work

    def family(self, code: str, request: Request) -> list[Work]:
        """The works of the edition and of those that extend it, which inherit its words."""
        work = self.work(code, request)
        heirs = (other.edition for other in work.relatives if code in other.edition.lineage)
        return [work, *(self.work(heir.code, request) for heir in heirs)]

    def reloaded(self) -> "Call":
        """A copy of the call that loads the editions again, for a draft with new settings."""
        return replace(self, _works={})

    def without_draft(self) -> "Call":
        """A call that sees the files as they are on the disk, and writes nothing."""
        return Call(
            self.folders,
            self.today,
            self.system_date,
            Store(self.folders),
            draft=self.draft.unedited(),
        )


@dataclass(frozen=True)
class Home:
    """A workspace's folders, and the date to use as today; None to read the clock."""

    folders: Folders
    today: date | None
    holds_lock: bool = False

    def clock(self) -> tuple[date, date]:
        """Today, and the system's own date."""
        return (self.today, self.today) if self.today else read_clock()

    @contextmanager
    def call(
        self,
        writes: bool = False,
        progress: Progress | None = None,
        is_publishing: bool = False,
        skips_bad_rows: bool = False,
    ) -> Iterator[Call]:
        """Begin a call. One that `writes` holds the lock, and any other is a dry run."""
        with ExitStack() as stack:
            if writes and not self.holds_lock:
                stack.enter_context(locked(self.folders))
            store = stack.enter_context(closing(Store(self.folders, writes=writes)))
            call = Call(self.folders, *self.clock(), store, progress, is_publishing, skips_bad_rows)
            draft_upgrades(self.folders, call.draft)
            yield call
