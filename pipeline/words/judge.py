"""The rules that give a word its tier, and how an editor's mark spreads to the word's forms.

Each rule is worked out for all words at once. tests/words/plain_judge.py has them word by word.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import polars as pl

from pipeline.config.settings import Language
from pipeline.words.families import LEMMA, PAIR, WORD, Families, among
from pipeline.words.marks import Mark
from pipeline.words.tiers import FAMILIAR_TIERS, UNSHOWN_TIERS, Tier, Word

RANKS = {tier: rank for rank, tier in enumerate(Tier)}
SHORT = 3  # Abbreviations and fragments lend their frequency to words this short.
TOO_RARE = "too rare to be familiar"
ZIPF = pl.col("zipf")
BORROWED = pl.col("also_name") | pl.col("loan")  # Also a name, or as frequent in another language.
VERDICTS = {"word": str, "tier": str, "rule": str, "offensive": bool}


class Ruling(NamedTuple):
    tier: Tier
    rule: str
    offensive: bool = False


def _by_mark(mark: Mark, word: Word) -> Ruling:
    subject = "mark" if word == mark.word else f'form of "{mark.word}", mark'
    reason = f": {mark.reason}" if mark.reason else ""
    return Ruling(mark.tier, f"{subject} at {mark.origin}{reason}", mark.offensive)


def _first_that_holds(*cases: tuple[pl.Expr, str]) -> pl.Expr:
    return pl.coalesce(pl.when(holds).then(pl.lit(str(text))) for holds, text in cases)


class Judge:
    """Decides each word's tier. `verdicts` gives the result."""

    def __init__(
        self,
        entries: pl.DataFrame,
        families: Families,
        marks: Mapping[Word, Mark],
        language: Language,
    ) -> None:
        self.families, self.marks, self.language = families, marks, language
        self.rules, self.entries = language.tiers, entries
        self.entries = entries.with_columns(doubt=self._doubt())

    def _words(self, *conditions: pl.Expr) -> pl.Series:
        return self.entries.filter(*conditions)["word"]

    @property
    def _is_attested(self) -> pl.Expr:
        """Whether a word reaches `inflection_zipf`, and not thanks to a name or foreign word."""
        return (self.rules.inflection_zipf <= ZIPF) & ~BORROWED

    def _has_attested_relative(self) -> pl.Expr:
        lemmas, attested = self.families.lemmas, self._words(self._is_attested)
        theirs = pl.concat([attested, lemmas.filter(among(WORD, attested))["lemma"]])
        return among(WORD, lemmas.filter(among(LEMMA, theirs))["word"])

    def _doubt(self) -> pl.Expr:
        """Why a word's own frequency does not make it familiar, if it does not."""
        rules, is_short = self.rules, WORD.str.len_chars() <= SHORT
        needed = pl.when(is_short).then(rules.short_familiar_zipf).otherwise(rules.familiar_zipf)
        return _first_that_holds(
            (needed > ZIPF, TOO_RARE),
            (pl.col("size").fill_null(0) > rules.familiar_size, "only in the larger dictionaries"),
            (
                BORROWED & ~self._has_attested_relative(),
                "frequency borrowed from a name or another language",
            ),
        )

    @cached_property
    def common(self) -> pl.Series:
        """The words whose own frequency makes them familiar, before any mark."""
        return self._words(pl.col("doubt").is_null())

    @cached_property
    def known(self) -> pl.Series:
        """The words that are familiar in their own right, by a mark or by their frequency."""
        lifted = [word for word, mark in self.marks.items() if mark.tier in FAMILIAR_TIERS]
        unmarked = among(WORD, self.common) & ~among(WORD, list(self.marks))
        return self._words(unmarked | among(WORD, lifted))

    @cached_property
    def bases(self) -> pl.Series:
        """The words that are dictionary forms.

        "Rose" is a form of "rise", but counts too, since it has a frequent form of its own,
        "roses".
        """
        families = self.families
        # Hiding a lemma must not turn its forms into base forms, so its frequency counts too.
        rivals = families.forms.filter(among(LEMMA, pl.concat([self.known, self.common])))
        in_doubt = rivals.filter(~LEMMA.str.starts_with(WORD))["word"]
        frequent = self._words(self.rules.familiar_zipf <= ZIPF)
        witnesses = families.forms.filter(among(LEMMA, in_doubt), among(WORD, frequent))
        shared = witnesses.join(rivals.select(lemma="word", rival="lemma"), "lemma").join(
            families.stated.rename({"lemma": "rival"}), ["word", "rival"]
        )
        shown = witnesses.join(shared, PAIR, "anti")["lemma"]
        is_settled = ~among(WORD, in_doubt) | among(WORD, shown)
        return families.lemmas.filter(WORD == LEMMA, is_settled)["word"]

    def _is_form_of_known(self) -> pl.Expr:
        """Whether a word is a regular form of a familiar one.

        Irregular forms do not count: the frequency of "solo" says nothing about "soli".
        """
        lone = [word for word, mark in self.marks.items() if not mark.covers_forms]
        lending = self.families.lemmas.filter(among(LEMMA, self.known), ~among(LEMMA, lone))
        return among(WORD, lending.join(self.families.regular, PAIR, "semi")["word"])

    def _by_rules(self) -> pl.DataFrame:
        """Each word's tier before any mark, and the rule that gave it."""
        doubt, is_base = pl.col("doubt"), among(WORD, self.bases)
        cases = (
            (
                doubt.is_null() & (self.rules.featured_zipf <= ZIPF) & is_base,
                Ruling(Tier.FEATURED, "a frequent base form"),
            ),
            (doubt.is_null(), Ruling(Tier.FAMILIAR, "frequent")),
            (
                self._is_attested & self._is_form_of_known(),
                Ruling(Tier.FAMILIAR, "a regular form of a familiar word"),
            ),
        )
        tier = _first_that_holds(*((holds, its.tier) for holds, its in cases)).fill_null("accepted")
        rule = _first_that_holds(*((holds, its.rule) for holds, its in cases)).fill_null(doubt)
        return self.entries.select(WORD, tier=tier, rule=rule, offensive=False)

    def _innocent(self, forms: pl.DataFrame) -> pl.DataFrame:
        """The forms that a mark must spare, since another familiar word has them too.

        For example, "spices" also belongs to "spice".
        """
        stated, other = self.families.stated, pl.col("other")
        guessed = self.families.lemmas.filter(~among(WORD, stated["word"]))
        owners = pl.concat([stated, guessed]).filter(among(LEMMA, self.known))
        shared = (
            forms.join(owners.rename({"lemma": "other"}), "word")
            .join(stated.with_columns(is_stated=True), PAIR, "left")
            .filter(other != LEMMA)
        )
        return shared.filter(
            (other != WORD) | pl.col("is_stated").is_null() | among(WORD, self.bases)
        )

    def _by_marks(self, by_rules: pl.DataFrame) -> dict[Word, Ruling]:
        """The verdicts on the marked words, and on the forms that their marks lower."""
        marks = self.marks
        lowering = [w for w, m in marks.items() if m.covers_forms and m.tier not in FAMILIAR_TIERS]
        forms = self.families.all_forms(lowering)
        reached = (
            pl.DataFrame({"lemma": lowering}, {"lemma": pl.String})
            .join(forms.join(self._innocent(forms), PAIR, "anti"), "lemma", maintain_order="left")
            .join(by_rules, "word", maintain_order="left")
        )
        verdicts = {word: _by_mark(mark, word) for word, mark in marks.items()}
        for lemma, form, tier, rule in reached["lemma", "word", "tier", "rule"].rows():
            mark, own, now = marks[lemma], marks.get(form), verdicts.get(form, Ruling(tier, rule))
            is_lower = RANKS[mark.tier] < RANKS[now.tier] or (mark.offensive and not now.offensive)
            if is_lower and not (own and own.layer >= mark.layer):
                # Blocking a lemma as a non-word must not let grids spell an offensive form of it.
                guard = now.offensive and mark.tier in UNSHOWN_TIERS
                verdicts[form] = _by_mark(mark, form)._replace(offensive=mark.offensive or guard)
        return verdicts

    def _kin(self) -> pl.DataFrame:
        """Each word's most frequent `lemma`, whether it is a `plural`, and its `family_zipf`.

        That is the highest frequency among the word, its lemma and its forms.
        """
        zipfs, forms = self.entries["word", "zipf"], self.families.forms
        lemmas = (
            forms.filter(~among(WORD, self.bases))
            .join(zipfs.rename({"word": "lemma"}), "lemma", "left", maintain_order="left")
            .sort(ZIPF.fill_null(0), descending=True, maintain_order=True)
            .unique("word", keep="first")
            .rename({"zipf": "lemma_zipf"})
        )
        of_forms = forms.join(zipfs, "word").group_by(word=LEMMA).agg(form_zipf=ZIPF.max())
        plural = pl.any_horizontal(False, *map(WORD.str.ends_with, self.language.plural_endings))
        return (
            zipfs.join(lemmas, "word", "left")
            .join(of_forms, "word", "left")
            .select(
                WORD,
                LEMMA.fill_null(WORD),
                plural=LEMMA.is_not_null() & plural,
                family_zipf=pl.max_horizontal("zipf", "lemma_zipf", "form_zipf"),
            )
        )

    def verdicts(self) -> pl.DataFrame:
        """Each word's `tier`, `rule`, `offensive`, `lemma`, `plural` and `family_zipf`."""
        by_rules = self._by_rules()
        rows = [
            (word, str(tier), *rest) for word, (tier, *rest) in self._by_marks(by_rules).items()
        ]
        by_marks = pl.DataFrame(rows, VERDICTS, orient="row")
        return by_rules.update(by_marks, on="word").join(self._kin(), "word")
