"""The export stage: the calendar as static files."""

from datetime import date
from hashlib import sha256

from pipeline.config.language import Credited
from pipeline.files import read_text, remove_others, write_whole
from pipeline.kinds import KINDS
from pipeline.packs.schema import FORMAT, SCHEMAS
from pipeline.puzzle import Record
from pipeline.schedule.calendar import Calendar
from pipeline.words.lexicon import compact_json
from pipeline.workspace import Edition, Workspace

JSON_SCHEMA = "https://json-schema.org/draft/2020-12/schema"
WORDFREQ = Credited(
    credit="Word frequencies from wordfreq, by Robyn Speer. It draws on Wikipedia, OpenSubtitles, "
    "Google Books Ngrams, ParaCrawl, the Leeds Internet Corpus and other sources, and on the "
    "freely available SUBTLEX lists by Marc Brysbaert and others.",
    licence="CC BY-SA 4.0",
)


def packed_day(calendar: Calendar, when: date) -> Record:
    day = calendar.days[when]
    packed: Record = {
        "format": FORMAT,
        "language": calendar.language,
        "date": str(when),
        "number": (when - (calendar.first or when)).days + 1,
        "revision": day.revision,
    } | {kind: [] for kind in KINDS}
    for slot, entry in day.entries.items():
        theme = {"theme": entry.theme} if entry.theme else {}
        packed[entry.puzzle.kind].append(entry.puzzle.packed(slot, day.lexicons) | theme)
    return packed


def _credits(edition: Edition) -> list[Record]:
    frequencies = edition.language.frequencies
    return [
        {"credit": source.credit, "licence": source.licence}
        | (
            {"licence_text": read_text(edition.raw(source.licence_file))}
            if source.licence_file
            else {}
        )
        for source in (*edition.language.sources, frequencies if frequencies.file else WORDFREQ)
        if source.credit or source.licence or source.licence_file
    ]


def _indexed(when: date, content: bytes) -> Record:
    return {"date": str(when), "file": f"{when}.json", "sha256": sha256(content).hexdigest()}


def export(edition: Edition, calendar: Calendar, through: date | None) -> None:
    """Write lexicons, then days, then the index, so that nothing names a file that is not there."""
    days = {when: packed_day(calendar, when) for when in calendar.days if when <= (through or when)}
    names = {
        day.lexicons[length]
        for day in map(calendar.days.__getitem__, days)
        for entry in day.entries.values()
        for length in entry.puzzle.lexicon_lengths
    }
    files = {f"lexicons/{name}.json": calendar.lexicons[name].content for name in sorted(names)}
    files |= {f"{when}.json": compact_json(day) for when, day in days.items()}
    for name, model in SCHEMAS.items():
        schema = {"$schema": JSON_SCHEMA} | model.model_json_schema()
        files[f"schema/{name}.schema.json"] = compact_json(schema)
    index = {
        "format": FORMAT,
        "language": edition.code,
        "name": edition.language.name or edition.code,
        "alphabet": edition.language.alphabet,
        "credits": _credits(edition),
        "days": [_indexed(when, files[f"{when}.json"]) for when in days],
    }
    files["index.json"] = compact_json(index)
    for name, content in files.items():
        write_whole(edition.packs / name, content, scratch=edition.workspace.output)
    remove_others(edition.packs, "**/*.json", (edition.packs / name for name in files))


def exported_through(edition: Edition) -> date | None:
    """The last day in the packs."""
    last = max(edition.packs.glob("????-??-??.json"), default=None)
    return date.fromisoformat(last.stem) if last else None


def list_languages(workspace: Workspace) -> None:
    """Name the exported languages in one file, since a static host cannot list a folder."""
    codes = sorted(index.parent.name for index in workspace.packs.glob("*/index.json"))
    content = compact_json({"format": FORMAT, "languages": codes})
    write_whole(workspace.packs / "languages.json", content, scratch=workspace.output)
