"""The stages from `ingest` to `score`. Each declares its inputs, and its cache key follows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pipeline.calendar.themes import own_theme_words
from pipeline.config.edition import EditionConfig
from pipeline.io.files import affix_file
from pipeline.io.seeds import digest
from pipeline.io.sheets import Remarks
from pipeline.io.threads import side_by_side
from pipeline.kinds import KINDS, rules_of, weeks_slots
from pipeline.kinds.base import KindSettings, Slot
from pipeline.kinds.maker import Maker
from pipeline.kinds.rules import On, passes, rejections
from pipeline.stages import cache
from pipeline.stages.cache import Cache, Made
from pipeline.words.clues import Clues, clue_files, clue_table
from pipeline.words.ingest import read_sources
from pipeline.words.lists import tally
from pipeline.words.marks import read_marks, word_files
from pipeline.words.table import word_notes, words_of

KEPT = "kept"
UNREAD_BY_POOLS = ("zipf", "rank", "rule", "sources")  # Columns of `words`.
NO_TIER_SETTINGS = {"name", "first_number", "sources", "frequencies", "day", "publish"}
POOL_STAGES = ("graph", "sample", "solve", "score")


class Step(NamedTuple):
    """One stage's work on one pool, such as solving the ladders of four letters."""

    stage: str
    kind: str = ""
    length: int = 0  # 0 where the pool draws on words of every length.

    def __str__(self) -> str:
        return "-".join(str(part) for part in self if part)


INGEST, FILTER, CLUES = Step("ingest"), Step("filter"), Step("clues")


class Stage(NamedTuple):
    command: str  # The one that runs it.
    # All that it reads: earlier steps, paths of files, and settings.
    inputs: Callable[["Tables", Step], Sequence[object]]
    make: Callable[["Tables", EditionConfig, Step], Made]


class Tables:
    """An edition's tables under the draft as it stands now. Each is made when first needed."""

    def __init__(self, edition: EditionConfig, cache: Cache, slots: Sequence[Slot] = ()) -> None:
        """The pools serve today's slots, and any further `slots`, as of a day being reissued."""
        self.edition, self.cache, self.code = edition, cache, edition.code
        self._slots = list(dict.fromkeys([*weeks_slots(edition.rules), *slots]))
        self._keys: dict[Step, str] = {}
        self.only_length = 0  # If set, the pools of other lengths are left out.

    def hash_of(self, inputs: Sequence[object]) -> str:
        def stamp(each: object) -> object:
            if isinstance(each, Step):
                return self.key(each)
            return self.edition.draft.stamp(each) if isinstance(each, Path) else each

        return digest(cache.code_stamp(), *map(stamp, inputs))

    def key(self, step: Step) -> str:
        if step not in self._keys:
            self._keys[step] = self.hash_of([*step, *STAGES[step.stage].inputs(self, step)])
        return self._keys[step]

    def stored(self, step: Step) -> Made | None:
        return self.cache.get(self.code, str(step), self.key(step))

    def make(self, step: Step) -> Made:
        """Run the step, whether it is stored or not."""
        stage, remarks = STAGES[step.stage], Remarks(goes_on=True)
        for earlier in (each for each in stage.inputs(self, step) if isinstance(each, Step)):
            self.get(earlier)
        rows = self.cache.begin(self.code, stage.command)
        made = stage.make(self, replace(self.edition, remarks=remarks), step)
        made.facts["remarks"] = remarks.faults, remarks.warnings
        self.cache.put(self.code, str(step), self.key(step), made)
        with self.cache.lock:
            rows.update({name: made[name].height for name in made.tables})
        return made

    def get(self, step: Step) -> Made:
        """The step's tables. Its remarks on the sheets that it read are made again each time."""
        made = self.stored(step) or self.make(step)
        self.edition.remarks.add(*made.facts["remarks"])
        return made

    @property
    def words(self) -> pl.DataFrame:
        return self.get(FILTER)["words"]

    @property
    def clues(self) -> Clues:
        return dict(self.get(CLUES)["clues"].select("word", pl.concat_list("clue", "more")).rows())

    def settings(self, kind: str) -> KindSettings:
        return KINDS[kind].settings.of(self.edition.rules)

    def slots(self, kind: str) -> list[Slot]:
        return [slot for slot in self._slots if slot.kind == kind]

    def steps(self, stage: str, kind: str = "") -> list[Step]:
        """A pool stage's steps, for one kind or for all."""
        kinds = [kind] if kind else KINDS
        steps = (Step(stage, k, n) for k in kinds for n in self.settings(k).pool_lengths())
        return [step for step in steps if self.only_length in (0, step.length)]

    def all_steps(self) -> Iterator[Step]:
        yield from (INGEST, FILTER, CLUES)
        yield from (step for stage in POOL_STAGES for step in self.steps(stage))

    def get_all(self, steps: Sequence[Step]) -> list[Made]:
        """Get the steps side by side. The last pools take longest, so they start first."""
        self.get(FILTER)
        return side_by_side(self.get, steps[::-1])[::-1]

    def table(self, stage: str, name: str, kind: str = "") -> pl.DataFrame:
        """The rows that all the pools have given a table."""
        parts = [made[name] for made in self.get_all(self.steps(stage, kind))]
        return pl.concat(parts, rechunk=False)

    def has_pool(self, kind: str) -> bool:
        """Whether the kind has a pool that need not be made first."""
        return bool(steps := self.steps("score", kind)) and all(map(self.stored, steps))

    def maker_key(self, kind: str) -> str:
        """A hash of all that a kind's maker reads."""
        settings = self.settings(kind)
        return self.hash_of([self.code, FILTER, settings, *settings.files(self.edition)])

    def maker(self, kind: str) -> Maker:
        key, words, load = self.maker_key(kind), self.words, KINDS[kind].maker()
        with self.cache.lock:
            if key not in self.cache.makers:
                self.cache.makers[key] = load(self.edition, words)
            return self.cache.makers[key]


def _ingest_inputs(tables: Tables, step: Step) -> Sequence[object]:
    edition, language = tables.edition, tables.edition.language
    sources = [(source.file, source.capitals_are_names) for source in language.sources]
    origin = language.frequencies.wordfreq, language.frequencies.file
    paths = [edition.raw(name) for name in (*dict(sources), origin[1]) if name]
    settings = language.alphabet, language.lemmatizer, language.tiers.borrows_from
    return edition.locale, sources, origin, settings, *paths, *map(affix_file, paths)


def _ingest(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    return Made(dict(read_sources(edition)))


def _word_settings(edition: EditionConfig) -> object:
    return edition.language.model_dump(exclude=NO_TIER_SETTINGS)


def _filter_inputs(tables: Tables, step: Step) -> Sequence[object]:
    edition = tables.edition
    return INGEST, _word_settings(edition), own_theme_words(edition), *word_files(edition)


def _filter(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    lists, marks = tables.get(INGEST), read_marks(edition)
    themed = own_theme_words(edition)
    words, misfits = words_of(edition, lists["entries"], lists["unlisted"], marks, themed)
    notes = word_notes(misfits, lists["sources"], lists["skipped_lines"])
    rows = words.select("length", row=words.drop(UNREAD_BY_POOLS).hash_rows())
    by_length = rows.group_by("length").agg(pl.col("row").sum()).sort("length").rows()
    facts = {
        "notes": notes.rows(),
        "hashes": {str(length): its for length, its in by_length},
        "has_offensive_marks": any(mark.offensive for mark in marks.values()),
    }
    return Made({"words": words, "skipped_words": tally(misfits), "word_notes": notes}, facts)


def _clues_inputs(tables: Tables, step: Step) -> Sequence[object]:
    return FILTER, *clue_files(tables.edition)


def _clues(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    return Made({"clues": clue_table(edition, tables.words)})


def _graph_inputs(tables: Tables, step: Step) -> Sequence[object]:
    """Only the words of its length count, so a mark spares the other pools."""
    hashes = tables.get(FILTER).facts["hashes"]
    return _word_settings(tables.edition), hashes.get(str(step.length)) if step.length else hashes


def _graph(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    return Made(dict(tables.maker(step.kind).graph(step.length)))


def _pool_inputs(tables: Tables, step: Step) -> Sequence[object]:
    earlier = step._replace(stage=POOL_STAGES[POOL_STAGES.index(step.stage) - 1])
    own = tables.settings(step.kind).read_by(step.stage, tables.edition, tables.slots(step.kind))
    return earlier, tables.edition.rules.seed, *own


def _sample(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    sampled = tables.maker(step.kind).sample(tables.slots(step.kind), step.length)
    return Made({f"sampled_{step.kind}": sampled})


def _judged(tables: Tables, kind: str, candidates: pl.DataFrame, on: On) -> pl.DataFrame:
    rules = [rules_of(slot, tables.edition, on) for slot in tables.slots(kind)]
    return candidates.with_columns(rejections(rules, candidates))


def _solve(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    sampled = tables.get(step._replace(stage="sample"))[f"sampled_{step.kind}"]
    solved = tables.maker(step.kind).solve(sampled)
    return Made({f"solved_{step.kind}": _judged(tables, step.kind, solved, On.SOLVED)})


def _score(tables: Tables, edition: EditionConfig, step: Step) -> Made:
    kind, solved = step.kind, tables.get(step._replace(stage="solve"))[f"solved_{step.kind}"]
    fair = solved.filter(pl.col("rejection").is_null()).drop("rejection")
    judged = _judged(tables, kind, tables.maker(kind).score(fair), On.SCORED)
    fits = (
        pl.when(passes(rules_of(slot, edition, On.SCORED))).then(pl.lit(slot.name))
        for slot in tables.slots(kind)
    )
    scored = judged.with_columns(
        slots=pl.concat_str(*fits, pl.lit(""), separator=" ", ignore_nulls=True).str.extract_all(
            r"\S+"
        ),
        linked=pl.col("link_rank").is_not_null() if "link_rank" in judged.columns else False,
    )
    outcomes = pl.concat([solved["rejection"].drop_nulls(), scored["rejection"].fill_null(KEPT)])
    counts = outcomes.rename("outcome").value_counts(name="candidates")
    counts = counts.cast({"outcome": pl.String}).sort("outcome")
    pool = pl.lit(kind).alias("kind"), pl.lit(step.length or None, pl.Int8).alias("length")
    return Made({kind: scored, "funnel": counts.select(*pool, pl.all())})


STAGES = {
    "ingest": Stage("ingest", _ingest_inputs, _ingest),
    "filter": Stage("filter", _filter_inputs, _filter),
    "clues": Stage("filter", _clues_inputs, _clues),
    "graph": Stage("graph", _graph_inputs, _graph),
    "sample": Stage("sample", _pool_inputs, _sample),
    "solve": Stage("solve", _pool_inputs, _solve),
    "score": Stage("score", _pool_inputs, _score),
}
