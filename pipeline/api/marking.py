"""Edits to the words: marks and clues."""

from collections.abc import Mapping

from pipeline.api.notices import exposure_notices
from pipeline.api.planning import Editing, carry_out
from pipeline.api.results import Edit, Marked
from pipeline.io.errors import InputError
from pipeline.io.sheets import Row
from pipeline.io.text import one_line
from pipeline.stages.request import Request
from pipeline.stages.runner import with_words
from pipeline.words.clues import Checker, words_in
from pipeline.words.families import WORD, Endings, among
from pipeline.words.marks import CLUES, MARKS, markable, read_marks, spelt
from pipeline.words.tiers import UNSHOWN_TIERS, Tier, Word, as_word


def _remark(edit: Editing, word: Word, cells: Mapping[str, str] | None) -> Marked:
    """Write the editor's mark for the word, or remove it if `cells` is None, and plan the edit."""
    edition = edit.work.edition
    before, sheet = with_words(edit.work).table("words"), edition.sheet(MARKS)
    if cells:
        sheet.put(cells, lambda row: spelt(edition, row["word"]) == word)
    elif not sheet.change(lambda row: spelt(edition, row["word"]) == word):
        # Repeating the command must never take a word off the offensive list.
        if other := read_marks(edition).get(word):
            raise InputError(
                f"{word} has no mark of yours. It is {other.tier} by {other.origin}: overrule that "
                "with `puzzles mark`."
            )
        raise InputError(f"{word} has no mark in {edition.code}. `puzzles explain` shows its tier.")
    after = with_words(edit.work).table("words")
    changed = dict(after.join(before, ["word", "tier", "offensive"], "anti")["word", "tier"].rows())
    tier = next(map(Tier, after.filter(word=word)["tier"]), None)
    alike = among(WORD, Endings(edition.language).forms([word])["word"])
    spared = after.filter(alike, ~after["tier"].is_in(UNSHOWN_TIERS))["word"]
    exposed = [
        notice
        for work in edit.call.family(edition.code, Request())
        for notice in exposure_notices(with_words(work), only=[word, *changed])
    ]
    action, subject = ("mark", f"{word} {cells['tier']}") if cells else ("unmark", word)
    return Marked(
        tier=tier,
        is_new=bool(tier) and word not in before["word"],
        forms={form: Tier(its) for form, its in changed.items() if form != word},
        spared=tuple(spared) if tier in UNSHOWN_TIERS else (),
        **carry_out(edit, action, subject, reaches_heirs=True, warnings=exposed),
    )


def mark(edit: Editing, typed: str, tier: Tier, only: bool, non_word: bool) -> Marked:
    word = markable(edit.work.edition, typed)
    if non_word and tier != Tier.BLOCKED:
        raise InputError("--non-word goes with the tier blocked.")
    cells = {"word": word, "tier": tier.value, "reason": edit.reason}
    cells |= {"forms": "no" if only else "", "slur": "no" if non_word else ""}
    return _remark(edit, word, cells)


def unmark(edit: Editing, typed: str) -> Marked:
    return _remark(edit, spelt(edit.work.edition, typed), None)


def clue(edit: Editing, typed: str, text: str) -> Edit:
    """Give the word the editor's own clue, or with no text take that off."""
    edition, text = edit.work.edition, one_line(text)
    word, used, sheet = spelt(edition, typed), words_in(text), edition.sheet(CLUES)

    def is_its(row: Row) -> bool:
        return as_word(row["word"], edition.language.alphabet) == word

    if text:
        checker = Checker(with_words(edit.work).table("words"), [word, *used])
        if fault := checker.fault(word, text, used):
            raise InputError(fault)
        for other in (each for each in used if each in checker.offensive):
            raise InputError(f'The clue for {word} holds "{other}", which is never shown.')
        sheet.put({"word": word, "clue": text}, is_its)
    elif not sheet.change(is_its):
        raise InputError(f"{word} has no clue of yours to take back.")
    return Edit(**carry_out(edit, "clue", f"{word} {text}".strip(), reaches_heirs=True))
