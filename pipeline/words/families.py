"""Which words are forms of which: what the sources say, and what regular endings suggest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from pipeline.config.language import Language
from pipeline.words.tiers import Word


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
