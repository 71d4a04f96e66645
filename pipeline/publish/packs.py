"""Turning a plan into packs, and how far ahead they reach. Nothing here writes."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel

from pipeline import upgrade
from pipeline.calendar.books import Books
from pipeline.calendar.days import Calendar, Entry, Exercise, pack_of
from pipeline.calendar.releases import RELEASED_AHEAD, Outgoing, Records
from pipeline.config.edition import EditionConfig
from pipeline.config.folders import CLIENT
from pipeline.config.settings import Credited
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.io.journal import Journal
from pipeline.kinds.base import PACK_FORMAT, Record
from pipeline.publish.schema import INDEX, PRACTICE, schemas
from pipeline.schedule.planner import Horizon, Plan
from pipeline.stages.tables import FILTER, Tables
from pipeline.words.clues import Clues, plain_and_further, words_in
from pipeline.words.tiers import NAME_LENGTH, Lexicon, compact_json

Files = dict[str, bytes]  # By their paths in an edition's folder.

DEFAULT_AHEAD = 14  # Days.
JSON_SCHEMA = "https://json-schema.org/draft/2020-12/schema"
GITATTRIBUTES = b"# The index holds each file's hash, so git must not change line ends.\n* -text\n"
SHARE_ALIKE = "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"
WORDFREQ = Credited(
    credit="Word frequencies from wordfreq, by Robyn Speer (https://github.com/rspeer/wordfreq). "
    "It draws on Wikipedia, OpenSubtitles, Google Books Ngrams, ParaCrawl, the Leeds Internet "
    "Corpus and other sources, and on the freely available SUBTLEX lists by Marc Brysbaert and "
    "others. The data was changed: it was filtered, and turned into tiers and scores.",
    licence=SHARE_ALIKE,
)


def _uses_wordfreq(edition: EditionConfig) -> bool:
    return not edition.language.frequencies.file or bool(edition.language.tiers.borrows_from)


def credits_of(edition: EditionConfig) -> list[Record]:
    frequencies = edition.language.frequencies
    credited = [*edition.language.sources, *([frequencies] if frequencies.file else [])]
    credited += [WORDFREQ] if _uses_wordfreq(edition) else []
    return [
        {"credit": each.credit, "licence": each.licence}
        | (
            {"licence_text": edition.draft.read(edition.raw(each.licence_file))}
            if each.licence_file
            else {}
        )
        for each in credited
        if each.credit or each.licence or each.licence_file
    ]


def licence_of(edition: EditionConfig) -> str:
    """The packs' own licence. What derives from wordfreq's data must be shared alike."""
    if _uses_wordfreq(edition):
        return f"{SHARE_ALIKE}, with the notices under credits."
    return "The terms of the sources under credits."


def heading_of(edition: EditionConfig) -> Record:
    """The index's fields that describe the edition: its name, alphabet, credits and so on."""
    return {
        "name": edition.name,
        "locale": edition.locale,
        "alphabet": edition.language.alphabet,
        "licence": licence_of(edition),
        "credits": credits_of(edition),
    }


@cache
def _schema_bytes(model: type[BaseModel]) -> bytes:
    return compact_json({"$schema": JSON_SCHEMA} | model.model_json_schema())


def schema_files() -> dict[str, bytes]:
    return {f"schema/{name}.schema.json": _schema_bytes(model) for name, model in schemas().items()}


def root_files(codes: Iterable[str]) -> dict[str, bytes]:
    """The files above the editions' folders: the client, and the list of the editions."""
    client = {f"client/{path.name}": path.read_bytes() for path in sorted(CLIENT.glob("[!.]*"))}
    languages = compact_json({"format": PACK_FORMAT, "languages": sorted(codes)})
    return client | {".gitattributes": GITATTRIBUTES, "languages.json": languages}


def _listed(name: str, content: bytes) -> Record:
    return {"file": name, "sha256": sha256(content).hexdigest()}


def _by_length(clues: Mapping[str, object]) -> dict[int, tuple[str, bytes]]:
    """For each word length, the path and content of its clue file.

    A file holds every clued word, scheduled or not, so it gives no answer away.
    """
    files = {}
    for length, words in groupby(sorted(clues, key=lambda word: (len(word), word)), len):
        content = compact_json({word: clues[word] for word in words})
        files[length] = f"clues/{sha256(content).hexdigest()[:NAME_LENGTH]}.json", content
    return files


def practice_files(
    code: str, exercises: Sequence[Exercise], lexicons: Mapping[int, Lexicon]
) -> Files:
    used = (lexicon for _, puzzle in exercises for lexicon in puzzle.lexicons(lexicons))
    pack = pack_of(code, {}, ((slot, Entry(puzzle)) for slot, puzzle in exercises), lexicons)
    return {each.file: each.content for each in used} | {PRACTICE: pack} if exercises else {}


def lexicons_for(tables: Tables, exercises: Sequence[Exercise]) -> dict[int, Lexicon]:
    lengths = {length for _, puzzle in exercises for length in puzzle.lexicon_lengths}
    return {length: Lexicon.of(tables.words, length) for length in sorted(lengths)}


def pack_files(
    heading: Record, calendar: Calendar, through: date, practice: Files, clues: Clues
) -> Files:
    """An edition's files, with the days up to `through`.

    They come in the order in which to write them, so that none names a file that is not there yet.
    """
    days = {when: calendar.pack(when) for when in calendar.days if when <= through}
    files = {
        lexicon.file: lexicon.content
        for day in map(calendar.days.__getitem__, days)
        for entry in day.entries.values()
        for lexicon in entry.puzzle.lexicons(calendar.lexicons_of(day))
    }
    files |= {f"{when}.json": content for when, content in days.items()}
    index = {"format": PACK_FORMAT, "language": calendar.language, **heading}
    index["first_number"] = calendar.first_number
    index["days"] = [{"date": str(d)} | _listed(f"{d}.json", pack) for d, pack in days.items()]
    if practice:
        index["practice"] = _listed(PRACTICE, practice[PRACTICE])
    plain, further = plain_and_further(clues)
    for name, by_length in (("clues", _by_length(plain)), ("more_clues", _by_length(further))):
        index |= {name: {n: path for n, (path, _) in by_length.items()}} if by_length else {}
        files |= dict(by_length.values())
    return files | practice | schema_files() | {INDEX: compact_json(index)}


def files_through(books: Books, tables: Tables, last: date) -> Files:
    """The packs of the stored calendar up to this day."""
    practice = practice_files(books.code, books.practice, lexicons_for(tables, books.practice))
    return pack_files(heading_of(books.edition), books.calendar, last, practice, tables.clues)


def moves(records: Records, horizon: Horizon, setting: str) -> bool:
    """Whether a command may change the last exported day."""
    last = records.log.last_export()
    is_new_setting = not last or last.setting != setting
    return is_new_setting if horizon is Horizon.FOLLOW_SETTING else horizon is not Horizon.KEEP


def cut_off(records: Records, horizon: Horizon, setting: str) -> date:
    """The last day to export, where publish_ahead_days is `setting`. Only that moves it back."""
    log = records.log
    if not moves(records, horizon, setting):
        return log.exported
    if setting == "all":
        return date.max
    ahead = int(setting or DEFAULT_AHEAD)
    if horizon is not Horizon.PUBLISH:
        return max(records.today + timedelta(ahead), date.min if setting else log.exported)
    # Only its own clock counts. A job runs once a night, so the site must have tomorrow.
    last = log.last_export(is_published=True)
    is_lowered = setting and last and last.setting != setting
    return max(records.clock + timedelta(max(ahead, 1)), log.reach(None if is_lowered else last))


def is_screened(books: Books, tables: Tables) -> bool:
    """Whether someone has read the edition's words. One that has been published stays live."""
    language = books.edition.language
    is_read = books.edition.has_shipped_words and tables.get(FILTER).facts["has_offensive_marks"]
    is_vouched_for = language.screened or not language.needs_offensive_marks
    return bool(is_read or is_vouched_for or books.log.on_site)


class Packs(NamedTuple):
    files: Files
    sent: Outgoing
    heading: Record
    clues: Clues


def packs_of(plan: Plan, last_sound: date = date.max) -> Packs | None:
    """The planned calendar's packs, checked against what has gone out. None if there are none."""
    books, request, calendar = plan.books, plan.request, plan.calendar
    books.refuse_departures(calendar)
    if request.through:
        _refuse_cut_off(books, request.through)
    wanted = request.through or cut_off(books, request.horizon, books.ahead_setting)
    dry_from = plan.empty_slot.day if plan.empty_slot else date.max
    through = min(wanted, last_sound, dry_from - DAY, calendar.last or date.min)
    if not calendar.days or not (request.releases or through > date.min):
        return None  # An edit exports nothing where nothing was exported.
    # An edit ignores the setting, so it records the old value, and a new one still counts as new.
    last = books.log.last_export()
    setting = last.setting if last and request.horizon is Horizon.KEEP else books.ahead_setting
    screened = is_screened(books, plan.tables)
    due = min(books.today + RELEASED_AHEAD, through) if request.releases and screened else date.min
    heading, clues = heading_of(books.edition), plan.tables.clues
    practice = practice_files(books.code, plan.practice, lexicons_for(plan.tables, plan.practice))
    files = pack_files(heading, calendar, through, practice, clues)
    sent = Outgoing(through, setting, max(books.released, due), screened)
    return Packs(files, sent, heading, clues)


def _refuse_cut_off(books: Books, through: date) -> None:
    """Refuse a --through that would remove the pack of today or of an earlier day."""
    last = min(books.log.exported, books.today)
    if live := [day for day in books.calendar.days if through < day <= last]:
        raise InputError(
            f"A cut-off at {through} would remove {books.code} packs that are live, from "
            f"{live[0]} to {live[-1]}. Give --through {books.today} or later."
        )


def published_journal(records: Records) -> Journal:
    """What the site last had beside its days: the index's heading, clues, and its plan's key."""
    return Journal(records.folder / "published.jsonl", 1)


def as_published(records: Records) -> Record:
    return dict(ChainMap(*reversed(published_journal(records).records())))


def as_it_stands(records: Records) -> Packs | None:
    """The packs of the stored calendar, for a night on which no setting or sheet can be read."""
    kept = {"heading": upgrade.last_heading(records.journal.records()), "clues": {}}
    kept |= as_published(records)
    calendar, last = records.calendar, records.log.last_export()
    if not (kept["heading"] and last and calendar.last):
        return None
    through = min(cut_off(records, Horizon.PUBLISH, last.setting), calendar.last)
    released = max(records.released, min(records.today + RELEASED_AHEAD, through))
    lexicons = calendar.lexicons_of(calendar.days[calendar.last])  # The latest edits are in these.
    hidden = {word for lexicon in lexicons.values() for word in lexicon.hidden}
    clues = {
        word: its
        for word, its in kept["clues"].items()
        if hidden.isdisjoint(words_in(" ".join([word, *its])))
    }
    practice: Files = {}
    with suppress(InputError):  # A damaged set costs no day.
        exercises = [e for e in records.practice if set(e.puzzle.lexicon_lengths) <= set(lexicons)]
        practice = practice_files(records.code, exercises, lexicons)
    files = pack_files(kept["heading"], calendar, through, practice, clues)
    return Packs(files, Outgoing(through, last.setting, released), kept["heading"], kept["clues"])
