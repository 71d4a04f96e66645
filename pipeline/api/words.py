"""The commands on words: looking them up, and giving them tiers and clues."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Unpack

import polars as pl

from pipeline.api.call import Call, Commands, How
from pipeline.api.choices import place_of
from pipeline.api.notices import exposure_notices, notice
from pipeline.api.planning import carry_out
from pipeline.api.results import Edit, Explanation, Marked, Notice, OnDay, Scored, Term, Word
from pipeline.api.solving import Solver, matching
from pipeline.calendar.books import Books
from pipeline.calendar.decisions import parse_id
from pipeline.io.dates import DAY
from pipeline.io.errors import InputError
from pipeline.io.sheets import Remarks, Row
from pipeline.io.text import one_line
from pipeline.kinds.base import BARRED, TAKEN, UNLISTED
from pipeline.schedule.pool import Pool
from pipeline.schedule.practice import named_slots
from pipeline.schedule.seating import slots_as_filled
from pipeline.stages.tables import CLUES as CLUE_STEP
from pipeline.stages.tables import Tables
from pipeline.words.clues import checked
from pipeline.words.families import WORD, Endings, among
from pipeline.words.marks import CLUES, MARKS, markable, read_marks, spelt
from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, as_tier, as_word

SINCE = "changed since"  # The term for words or weights that were changed after a puzzle's scoring.


def _matching(tables: Tables, pattern: str) -> pl.DataFrame:
    """The rows of the words that match the regular expression, sorted, with their clues."""
    clues = tables.get(CLUE_STEP)["clues"]["word", "clue"]
    clued = matching(tables.words, pattern).join(clues, "word", "left", maintain_order="left")
    return clued.with_columns(pl.col("clue").fill_null(""))


def _why_absent(tables: Tables, word: str) -> str:
    if tables.edition.locale == "nb" and word.endswith("s") and word[:-1] in tables.words["word"]:
        return f'it would be the genitive of "{word[:-1]}", and Norsk Ordbank lists none in -s'
    return "in no source"


def _verdicts(books: Books, word: str, when: dt.date) -> dict[str, str]:
    """By slot, what the day's puzzles make of the word, for those where it could be played."""
    day = books.calendar.days[when]
    lexicons = books.calendar.lexicons_of(day)
    verdicts = {slot: e.puzzle.verdict_on(word, lexicons) for slot, e in day.entries.items()}
    return {slot: verdict for slot, verdict in verdicts.items() if verdict}


def _on_day(books: Books, word: str, tier: Tier | None, when: dt.date) -> OnDay:
    verdicts, code = _verdicts(books, word, *books.stretch(when, None)), books.code
    applying = f"reissue {when}" if books.is_released(when) else "run"
    applied = f"`puzzles {applying} --lang {code}`"
    if not verdicts:
        remedy = "No ladder of that day has its length, and no grid spells it."
    elif UNLISTED in verdicts.values() and tier in (None, Tier.BLOCKED):
        remedy = f"If it is a word, `puzzles mark {word} accepted --lang {code}`, and {applied}."
    elif UNLISTED in verdicts.values():
        remedy = f"The day keeps the words that it was made with. {applied} gives it today's."
    elif BARRED in verdicts.values():
        remedy = f"It is a shortcut. To take it, unpin or veto that ladder, and {applied}."
    else:
        remedy = ""
    is_taken = set(verdicts.values()) == {TAKEN}
    return OnDay(date=when, is_taken=is_taken, verdicts=verdicts, remedy=remedy)


def _unreached(books: Books, word: str, tier: Tier | None) -> Iterator[Notice]:
    """Name the released days, from yesterday on, that go on treating the word as before."""
    wrong = TAKEN if tier in (None, Tier.BLOCKED) else UNLISTED
    live = (day for day in books.calendar.days if books.today - DAY <= day <= books.released)
    if days := [str(day) for day in live if wrong in _verdicts(books, word, day).values()]:
        yield notice(books, "unreached", word=word, days=", ".join(days), date=days[0])


def _remark(call: Call, books: Books, word: str, cells: Mapping[str, str] | None) -> Marked:
    """Write the editor's mark for the word, or remove it if `cells` is None, and plan the edit."""
    edition, sheet = books.edition, books.edition.sheet(MARKS)
    # The rows of a word with two tiers are bad ones, which this may be about to mend.
    before = Tables(replace(edition, remarks=Remarks(goes_on=True)), call.cache).words

    def is_its(row: Row) -> bool:
        return as_word(row["word"], edition.language.alphabet) == word

    if cells:
        sheet.put(cells, is_its)
    elif not sheet.change(is_its):
        # Repeating the command must never take a word off the offensive list.
        if other := read_marks(edition).get(word):
            raise InputError(
                f"{word} has no mark of yours. It is {other.tier} by {other.origin}: overrule that "
                "with `puzzles mark`."
            )
        raise InputError(f"{word} has no mark in {edition.code}. `puzzles explain` shows its tier.")
    call.cache.expect_makers()
    after = call.tables(books.code).words
    changed = dict(after.join(before, ["word", "tier", "offensive"], "anti")["word", "tier"].rows())
    tier = next(map(Tier, after.filter(word=word)["tier"]), None)
    alike = among(WORD, Endings(edition.language).forms([word])["word"])
    spared = after.filter(alike, ~after["tier"].is_in(UNSHOWN_TIERS))["word"]
    exposed = [
        each
        for its in map(call.books, (books.code, *call.heirs(books.code)))
        for each in exposure_notices(
            its, its.calendar, call.tables(its.code), only=[word, *changed]
        )
    ]
    warnings = [*exposed, *_unreached(books, word, tier)]
    action, subject = ("mark", f"{word} {cells['tier']}") if cells else ("unmark", word)
    return Marked(
        word=word,
        tier=tier,
        is_new=bool(tier) and word not in before["word"],
        forms={form: Tier(its) for form, its in changed.items() if form != word},
        spared=tuple(spared) if tier in UNSHOWN_TIERS else (),
        **vars(carry_out(call, books.code, action, subject, warnings=warnings)),
    )


class Words(Commands, Solver):
    def _spelt(self, typed: str) -> str:
        with self._reading() as (_, books):
            return as_word(typed, books.edition.language.alphabet)

    def words(self, pattern: str = "", *, scheduled: bool = False) -> list[Word]:
        """The words that match, sorted. Or those that the calendar shows, the most shown first."""
        with self._reading() as (call, books):
            rows = _matching(call.tables(self.code), pattern)
            if scheduled:
                puzzles = [
                    *(e.puzzle for _, _, e in books.calendar.entries()),
                    *(p for _, p in books.practice),
                ]
                uses = Counter(word for puzzle in puzzles for word in puzzle.printed)
                times = WORD.replace_strict(uses, default=0, return_dtype=pl.Int64)
                rows = rows.filter(among(WORD, list(uses))).sort(-times, maintain_order=True)
            listed = rows["word", "tier", "obscurity", "picture", "clue"].rows()
            return [Word(word, Tier(tier), *rest) for word, tier, *rest in listed]

    def explain_puzzle(self, id: str) -> Scored:
        """Why a scheduled, practice or pooled puzzle has its difficulty."""
        with self._reading() as (call, books):
            pool, wanted = Pool(call.tables(self.code)), parse_id(id)
            day, name, entry = place_of(books, pool, wanted, "`puzzles sheet` lists the ids")
            slots = slots_as_filled(books, day).values() if day else named_slots(pool.edition.rules)
            band = next((slot.difficulty for slot in slots if slot.name == name), None)
            maker, row = pool.maker(entry.puzzle.kind), pool.check([entry.puzzle])
            values = maker.terms(row).fill_null(0).row(0, named=True)
            terms = [Term(term, its, its * maker.weights[term]) for term, its in values.items()]
            total = sum(each.points for each in terms)
            if abs(min(100, max(0, total)) - entry.puzzle.difficulty) > 0.5:
                terms.append(Term(SINCE, 1, entry.puzzle.difficulty - total))
            appeal = maker.scored(row)["appeal"][0]
            return Scored.of(day, name, entry, terms=tuple(terms), band=band, appeal=appeal)

    def explain(self, word: str, *, date: dt.date | None = None) -> Explanation:
        """A word's tier, the rule or mark that gave it, its neighbours, and its fate on a day."""
        with self._reading() as (call, books):
            word = markable(books.edition, word)
            alike = "|".join(f"{word[:i]}.{word[i + 1 :]}" for i in range(len(word)))
            found = _matching(call.tables(self.code), f"^({alike})$")
            rows = {row["word"]: row for row in found.rows(named=True)}
            own = rows.pop(word, None)
            neighbours = {
                name: tuple(other for other, row in rows.items() if row["tier"] in tiers)
                for name, tiers in (("familiar", FAMILIAR_TIERS), ("accepted", (Tier.ACCEPTED,)))
            }
            day = _on_day(books, word, Tier(own["tier"]) if own else None, date) if date else None
            if not own:
                rule = _why_absent(call.tables(self.code), word)
                return Explanation(word=word, rule=rule, neighbours=neighbours, day=day)
            marked = books.edition.sheet(MARKS).parsed(
                lambda row: spelt(books.edition, row["word"])
            )
            facts = {each.name: own[each.name] for each in fields(Explanation) if each.name in own}
            facts["tier"] = Tier(own["tier"])
            return Explanation(**facts, neighbours=neighbours, is_marked=word in marked, day=day)

    def mark(
        self,
        word: str,
        tier: Tier | str,
        *,
        only: bool = False,
        non_word: bool = False,
        **how: Unpack[How],
    ) -> Marked:
        """Give a word a tier. `only` spares its forms, and `non_word` lets grids spell it."""
        if (tier := as_tier(tier)) != Tier.BLOCKED and non_word:
            raise InputError("--non-word goes with the tier blocked.")
        with self._editing(**how) as (call, books):
            cells = {
                "word": markable(books.edition, word),
                "tier": tier.value,
                "reason": call.reason,
            }
            cells |= {"forms": "no" if only else "", "slur": "no" if non_word else ""}
            return _remark(call, books, cells["word"], cells)

    def unmark(self, word: str, **how: Unpack[How]) -> Marked:
        with self._editing(**how) as (call, books):
            return _remark(call, books, spelt(books.edition, word), None)

    def clue(self, word: str, text: str, **how: Unpack[How]) -> Edit:
        """Give a word the editor's own clue. An empty text takes that back."""
        with self._editing(**how) as (call, books):
            edition, text = books.edition, one_line(text)
            word, sheet = spelt(edition, word), edition.sheet(CLUES)

            def is_its(row: Row) -> bool:
                return as_word(row["word"], edition.language.alphabet) == word

            if text:
                fault, shown = checked(call.tables(self.code).words, [(word, text)])[0]
                if fault or shown:
                    said = f'The clue for {word} holds "{shown}", which is never shown.'
                    raise InputError(fault or said)
                sheet.put({"word": word, "clue": text}, is_its)
            elif not sheet.change(is_its):
                raise InputError(f"{word} has no clue of yours to take back.")
            return carry_out(call, self.code, "clue", f"{word} {text}".strip())
