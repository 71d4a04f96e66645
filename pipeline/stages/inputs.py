"""What each stage reads, and the names of the tables that depend on the kinds."""

from pipeline.calendar.decisions import decision_files
from pipeline.calendar.file import calendar_files
from pipeline.calendar.practice import practice_path
from pipeline.calendar.releases import release_files
from pipeline.io.files import affix_file, touch_stamp
from pipeline.kinds import KINDS
from pipeline.stages.work import Work
from pipeline.words.marks import mark_files

NO_TIER_SETTINGS = {"name", "first_number", "sources", "frequencies", "day"}


def lists(work: Work) -> object:
    edition, language = work.edition, work.edition.language
    sources = [(source.file, source.capitals_are_names) for source in language.sources]
    origin = language.frequencies.wordfreq, language.frequencies.file
    paths = [edition.raw(name) for name in (*dict(sources), origin[1]) if name]
    files = edition.draft.stamps([*paths, *map(affix_file, paths)])
    settings = language.alphabet, language.lemmatizer, language.tiers.borrows_from
    return edition.locale, sources, origin, settings, files


def marks(work: Work) -> object:
    edition = work.edition
    settings = edition.language.model_dump(exclude=NO_TIER_SETTINGS)
    shown = [edition.raw(name) for name in [edition.language.only_words] if name]
    return settings, edition.draft.stamps([*mark_files(edition), *shown])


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
    files.append(practice_path(edition))
    dates = work.books.released, work.span and work.span.last
    asked = request.reissue, request.redeal, work.practice_count
    return edition.rules, edition.language.first_number, dates, asked, edition.draft.stamps(files)


def packs(work: Work) -> object:
    edition, language = work.edition, work.edition.language
    credited = (*language.sources, language.frequencies)
    files = [edition.raw(each.licence_file) for each in credited if each.licence_file]
    written = [*edition.packs.rglob("*.json"), *edition.folders.packs.glob("*.*")]
    written += edition.folders.packs.glob("client/*")
    untouched = sorted((path.name, touch_stamp(path)) for path in written)
    return language, work.cut_off, edition.draft.stamps(files), untouched


def graph_tables() -> list[str]:
    return [name for kind in KINDS.values() for name in kind.tables]


def kind_tables(pattern: str, *others: str) -> list[str]:
    return [*map(pattern.format, KINDS), *others]
