"""The credits and the licence that the packs carry."""

from pipeline.config.edition import EditionConfig
from pipeline.config.language import Credited
from pipeline.kinds.base import Record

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
