"""One call of the API: the clock is read once, and a writer holds the lock."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date

from pipeline.config.edition import EditionConfig, load_edition
from pipeline.config.folders import Folders
from pipeline.io.dates import read_clock
from pipeline.io.errors import InputError, PuzzleError
from pipeline.io.files import PARTIAL, remove_others
from pipeline.kinds import day_model
from pipeline.stages.definitions import STAGES
from pipeline.stages.span import Request
from pipeline.stages.store import Store
from pipeline.stages.work import Work


@contextmanager
def locked(folders: Folders) -> Iterator[None]:
    """Be the workspace's only writer. The system frees the lock if the process dies."""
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
        yield


@dataclass(frozen=True)
class Call:
    folders: Folders
    today: date
    system_date: date
    store: Store

    def work(self, code: str, request: Request = Request()) -> Work:  # noqa: B008  It is frozen.
        return Work(config_of(self.folders, code), self.today, self.store, STAGES, request)

    def works(self, codes: Sequence[str], request: Request) -> list[Work]:
        """The editions' works, each knowing those of its ancestors and descendants."""
        works = {code: self.work(code, request) for code in codes}
        known = dict(works)
        for code in set(self.folders.codes()) - set(works):
            with suppress(InputError):  # A fault in one edition must not stop the run of another.
                known[code] = self.work(code)
        for code, work in works.items():
            work.kin = [
                other
                for its, other in sorted(known.items())
                if its != code and (its in work.edition.lineage or code in other.edition.lineage)
            ]
        return list(works.values())


def config_of(folders: Folders, code: str) -> EditionConfig:
    return load_edition(folders, code, day_model())


@dataclass(frozen=True)
class Home:
    """Where a workspace is, and what day it is there; None for the clock's."""

    folders: Folders
    today: date | None
    holds_lock: bool = False

    def clock(self) -> tuple[date, date]:
        return (self.today, self.today) if self.today else read_clock()

    @contextmanager
    def call(self, writes: bool = False) -> Iterator[Call]:
        with ExitStack() as stack:
            if writes and not self.holds_lock:
                stack.enter_context(locked(self.folders))
            store = stack.enter_context(closing(Store(self.folders, is_kept=writes)))
            yield Call(self.folders, *self.clock(), store)
