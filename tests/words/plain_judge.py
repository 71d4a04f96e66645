"""The tier rules word by word: the plain twin of pipeline/words/judge.py."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import polars as pl

from pipeline.config.settings import Language, TierSettings
from pipeline.words.judge import Ruling, _by_mark
from pipeline.words.marks import Mark
from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, Word


class Endings:
    """A language's regular endings. "ed" is added; "y>ied" replaces; "+ed" doubles a consonant."""

    def __init__(self, language: Language) -> None:
        consonants = [letter for letter in language.alphabet if letter not in language.vowels]
        self.stems_by_ending: dict[str, list[str]] = defaultdict(list)
        self.endings_by_stem: dict[str, list[str]] = defaultdict(list)
        for rule in language.endings:
            old, _, new = rule.rpartition(">")
            doubled = [(letter, letter * 2 + new[1:]) for letter in consonants]
            for stem_end, ending in doubled if new.startswith("+") else [(old, new)]:
                self.stems_by_ending[ending].append(stem_end)
                self.endings_by_stem[stem_end].append(ending)
        self.longest = max(map(len, [*self.stems_by_ending, *self.endings_by_stem]), default=0)

    def _swapped(self, word: Word, swaps: Mapping[str, list[str]]) -> Iterator[Word]:
        for cut in range(max(len(word) - self.longest, 2), len(word) + 1):
            for tail in swaps.get(word[cut:], ()):
                yield word[:cut] + tail

    def stems(self, form: Word) -> Iterator[Word]:
        return self._swapped(form, self.stems_by_ending)

    def forms(self, stem: Word) -> Iterator[Word]:
        return self._swapped(stem, self.endings_by_stem)


class Families:
    """The lemmas and forms of a set of words."""

    def __init__(self, stated: Mapping[Word, str | None], endings: Endings) -> None:
        """`stated` has each word's lemmas as its source gives them, parted by "|"."""
        self.endings = endings
        self.stated = {word: text.split("|") if text else [] for word, text in stated.items()}
        self.lemmas = {word: self._lemmas(word) for word in stated}
        self.forms: dict[Word, list[Word]] = defaultdict(list)
        for word, lemmas in self.lemmas.items():
            for lemma in lemmas:
                if lemma != word:
                    self.forms[lemma].append(word)

    def _lemmas(self, word: Word) -> list[Word]:
        stated = self.stated[word]
        if stated == [word]:
            return stated
        # Sources miss lemmas: Ordbank's table has "biler" under the verb "bile", not under "bil".
        regular = [
            stem
            for stem in self.endings.stems(word)
            if (its := self.stated.get(stem)) is not None and (not its or stem in its)
        ]
        return list(dict.fromkeys([*stated, *regular])) or [word]

    def all_forms(self, lemma: Word) -> Iterable[Word]:
        regular = (form for form in self.endings.forms(lemma) if form in self.stated)
        return dict.fromkeys([*self.forms.get(lemma, ()), *regular])


RANKS = {tier: rank for rank, tier in enumerate(Tier)}
SHORT = 3  # Abbreviations and fragments lend their frequency to words this short.


class Entry(NamedTuple):
    zipf: float
    size: int | None
    borrowed: bool  # Also a name, or as frequent in another language.


class Judge:
    def __init__(
        self,
        entries: Mapping[Word, Entry],
        families: Families,
        marks: Mapping[Word, Mark],
        rules: TierSettings,
    ) -> None:
        self.entries, self.families, self.marks, self.rules = entries, families, marks, rules
        self.doubts = {word: self._doubt(word) for word in entries}

    def _is_frequent(self, word: Word, zipf: float) -> bool:
        return word in self.entries and self.entries[word].zipf >= zipf

    def _has_own_frequent_form(self, word: Word) -> bool:
        relatives = (
            form
            for lemma in self.families.lemmas[word]
            for form in (lemma, *self.families.forms.get(lemma, ()))
        )
        return any(
            self._is_frequent(form, self.rules.inflection_zipf) and not self.entries[form].borrowed
            for form in relatives
        )

    def _doubt(self, word: Word) -> str | None:
        """Why the word's own frequency does not make it familiar, if it does not."""
        entry, rules = self.entries[word], self.rules
        needed = rules.short_familiar_zipf if len(word) <= SHORT else rules.familiar_zipf
        if entry.zipf < needed:
            return "too rare to be familiar"
        if (entry.size or 0) > rules.familiar_size:
            return "only in the larger dictionaries"
        if entry.borrowed and not self._has_own_frequent_form(word):
            return "frequency borrowed from a name or another language"
        return None

    def _is_common(self, word: Word) -> bool:
        return word in self.doubts and self.doubts[word] is None

    def is_known(self, word: Word) -> bool:
        """Whether the word is familiar in its own right, by a mark or by its frequency."""
        if mark := self.marks.get(word):
            return mark.tier in FAMILIAR_TIERS
        return self._is_common(word)

    def is_base(self, word: Word) -> bool:
        """Whether it is a dictionary form. "Rose" is one, beside "rise", as "roses" shows."""
        lemmas = self.families.lemmas[word]
        if word not in lemmas:
            return False
        # Hiding a lemma must not turn its forms into base forms, so its frequency counts too.
        others = [x for x in lemmas if x != word and (self.is_known(x) or self._is_common(x))]
        stem_of_others = all(other.startswith(word) for other in others)
        return stem_of_others or any(
            self._is_frequent(form, self.rules.familiar_zipf)
            and not set(others) & set(self.families.stated[form])
            for form in self.families.forms.get(word, ())
        )

    def _by_rules(self, word: Word) -> Ruling:
        entry, doubt = self.entries[word], self.doubts[word]
        if doubt is None:
            if entry.zipf >= self.rules.featured_zipf and self.is_base(word):
                return Ruling(Tier.FEATURED, "a frequent base form")
            return Ruling(Tier.FAMILIAR, "frequent")
        if entry.zipf >= self.rules.inflection_zipf and not entry.borrowed:
            for lemma in self.families.lemmas[word]:
                # Only regular forms: the frequency of "solo" says nothing about "soli".
                passes_on = lemma not in self.marks or self.marks[lemma].covers_forms
                if (
                    passes_on
                    and self.is_known(lemma)
                    and lemma in self.families.endings.stems(word)
                ):
                    return Ruling(Tier.FAMILIAR, "a regular form of a familiar word")
        return Ruling(Tier.ACCEPTED, doubt)

    def _is_innocent(self, form: Word, marked: Word) -> bool:
        """Whether the form also belongs to another familiar word, as "spices" does to "spice"."""
        stated = self.families.stated[form]
        for lemma in stated or self.families.lemmas[form]:
            if lemma != marked and self.is_known(lemma):
                if lemma != form:
                    return True
                if marked not in stated or self.is_base(form):
                    return True
        return False

    def _lowered_forms(self, mark: Mark) -> Iterator[Word]:
        for form in self.families.all_forms(mark.word):
            own = self.marks.get(form)
            if not (own and own.layer >= mark.layer) and not self._is_innocent(form, mark.word):
                yield form

    def verdicts(self) -> dict[Word, Ruling]:
        verdicts = {word: self._by_rules(word) for word in self.entries}
        verdicts |= {word: _by_mark(mark, word) for word, mark in self.marks.items()}
        for mark in self.marks.values():
            if mark.covers_forms and mark.tier not in FAMILIAR_TIERS:
                for form in self._lowered_forms(mark):
                    now = verdicts[form]
                    # Striking a non-word must not lift the guard from a form that is offensive.
                    guard = now.offensive and mark.tier in UNSHOWN_TIERS
                    if RANKS[mark.tier] < RANKS[now.tier] or (mark.offensive and not now.offensive):
                        lowered = _by_mark(mark, form)
                        verdicts[form] = lowered._replace(offensive=lowered.offensive or guard)
        return verdicts


def verdict_rows(playing, language, marks):
    endings = Endings(language)
    words = playing["word"].to_list()
    facts = playing.select("zipf", "size", pl.col("also_name") | pl.col("loan")).rows()
    known = dict(zip(words, map(Entry._make, facts), strict=True))
    families = Families(dict(zip(words, playing["lemma"], strict=True)), endings)
    judge = Judge(known, families, marks, language.tiers)
    plural_endings = tuple(language.plural_endings)

    def zipf(word: Word) -> float:
        return known[word].zipf if word in known else 0

    rows = []
    for word, (tier, rule, offensive) in judge.verdicts().items():
        lemma = (
            word
            if judge.is_base(word)
            else max((x for x in families.lemmas[word] if x != word), key=zipf, default=word)
        )
        plural = lemma != word and word.endswith(plural_endings)
        family_zipf = max(map(zipf, (word, lemma, *families.forms.get(word, ()))))
        rows.append((word, lemma, tier.value, rule, offensive, plural, family_zipf))
    return sorted(rows)
