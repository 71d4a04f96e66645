"""Where a workspace keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from pipeline.io.errors import InputError, suggest

PACKAGE = Path(__file__).parents[1]
# A wheel carries the shipped files inside the package; a checkout has them beside it.
DEFAULTS = PACKAGE / "defaults" if (PACKAGE / "defaults").is_dir() else PACKAGE.parent
CLIENT = PACKAGE / "publish" / "client"


@dataclass(frozen=True)
class Folders:
    root: Path
    elsewhere: Path | None = None  # In place of output/, where the root is not to be written to.

    @property
    def output(self) -> Path:
        return self.elsewhere or self.root / "output"

    @property
    def packs(self) -> Path:
        return self.output / "packs"

    @property
    def database(self) -> Path:
        return self.output / "puzzles.duckdb"

    @property
    def tables(self) -> Path:
        return self.output / "tables"

    @property
    def secret(self) -> Path:
        return self.root / "curated" / "secret"

    @property
    def site_config(self) -> Path:
        return self.root / "configs" / "site"

    @property
    def day_config(self) -> Path:
        return self.config("day")

    def curated(self, code: str) -> Path:
        return self.root / "curated" / code

    def config(self, name: str) -> Path:
        return self.root / "configs" / f"{name}.yaml"

    def require_edition(self, code: str, origin: str = "") -> None:
        if code not in (known := self.codes()):
            raise InputError(f"{origin}There is no configs/{code}.yaml. {suggest(code, known)}")

    def codes(self) -> list[str]:
        """The codes of the configured editions."""
        if not self.day_config.is_file():
            raise InputError(
                f"{self.root.absolute()} is not a workspace: it has no configs/day.yaml. "
                "Name one with -C, or make one with `puzzles init DIR`."
            )
        configs = (path for path in self.root.glob("configs/*.yaml") if path != self.day_config)
        if codes := sorted(path.stem for path in configs if not path.name.startswith(".")):
            return codes
        raise InputError("configs/ has no language. Add one as configs/<code>.yaml.")
