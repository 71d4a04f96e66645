"""What each stage reads, and the names of the tables that depend on the kinds."""

from pipeline.calendar.decisions import decision_files
from pipeline.calendar.file import calendar_files
from pipeline.calendar.releases import release_files
from pipeline.kinds import KINDS
from pipeline.stages.work import Work
from pipeline.words.marks import mark_files

PACK_SETTINGS = {"name", "sources", "frequencies", "day"}  # No word's tier depends on these.


def lists(work: Work) -> object:
    edition, language = work.edition, work.edition.language
    sources = [(source.file, source.capitals_are_names) for source in language.sources]
    origin = language.frequencies.wordfreq, language.frequencies.file
    files = edition.draft.stamps(edition.raw(name) for name in (*dict(sources), origin[1]) if name)
    settings = language.alphabet, language.lemmatizer, language.tiers.borrows_from
    return sources, origin, settings, files


def marks(work: Work) -> object:
    edition = work.edition
    settings = edition.language.model_dump(exclude=PACK_SETTINGS)
    return settings, edition.draft.stamps(mark_files(edition))


def kinds(stage: str, work: Work) -> object:
    return [
        kind.settings.of(work.edition.rules).read_by(stage, work.edition, work.slots(name))
        for name, kind in KINDS.items()
    ]


def draws(work: Work) -> object:
    return work.edition.rules.seed, work.pool_batches, kinds("sample", work)


def books(work: Work) -> object:
    edition, request = work.edition, work.request
    files = [*calendar_files(edition), *decision_files(edition), *release_files(edition)]
    dates = work.books.released, work.span and work.span.last, request.reissue, request.redeal
    return edition.rules, dates, edition.draft.stamps(files)


def packs(work: Work) -> object:
    edition, language = work.edition, work.edition.language
    credited = (*language.sources, language.frequencies)
    files = [edition.raw(each.licence_file) for each in credited if each.licence_file]
    files += [*edition.packs.rglob("*.json"), *edition.folders.packs.glob("*.*")]
    return language, work.cut_off, edition.draft.stamps(files)


def graph_tables() -> list[str]:
    return [name for kind in KINDS.values() for name in kind.tables]


def kind_tables(pattern: str, *others: str) -> list[str]:
    return [*map(pattern.format, KINDS), *others]
