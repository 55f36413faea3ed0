"""All that is known about the words of one side of a lexicon."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from math import fsum, log
from os.path import commonprefix

import regex

from lexspark.exports.glossary.contexts import PRIOR_USES, Usage
from lexspark.exports.glossary.frequencies import (
    Frequencies,
    corpus_frequencies,
    general_frequencies,
    reference_frequencies,
)
from lexspark.exports.glossary.function_words import function_words_by_corpus
from lexspark.exports.glossary.inflection import Inflection
from lexspark.lexicon.reader import Lexicon

# No letter, a number with an ending such as 2nd, one letter of an alphabet, or a clitic.
_NO_WORD = regex.compile(r"\PL*|\pN[\pN.,]*\pL{1,3}|[\p{Latin}\p{Greek}\p{Cyrillic}]|'\pL*|\pL*'")
# Shares of general text. Over the first, a word is a function word unless it is used as a noun
# or is typical of this corpus. Over the second it cannot start or end a term either.
_COMMON, _VERY_COMMON, _ALWAYS_FUNCTION = 3e-4, 9e-4, 3e-3
_TYPICAL = 2.0  # keyness
_MOST_KEYNESS = 6.0
_CLEARLY, _RUNS_ON = 0.25, 0.45
_NO_HEAD = -0.1  # under this likeness, a word is too seldom a noun to head a phrase
_SURE_NOUN = 0.6, 0.6  # what a common noun's neighbours say
LONGEST_CASE_ENDING, _SUFFIX = 2, 3  # letters; the second are what tells a word's class
_LINKS_TO_SHOW_A_BASE = 15  # among so many, a base form that is in use would have been linked too
_FORMS_OF_A_BASE, _NEARLY_ALL = 2, 0.7  # the base form starts more of a word's forms than these
_LEMMA_IN_USE = 0.5  # as a share of the uses of its inflected form
_WORDS_SAMPLED, _CAPITALISED_NOUNS = 500, 0.25


class Language(Inflection):
    def __init__(
        self,
        lexicon: Lexicon,
        reverse: bool,
        code: str | None,
        spellings: Collection[str],
        reference: Lexicon | None,
    ) -> None:
        super().__init__(replace(lexicon.manifest.tokenizer(reverse), lang=code), spellings)
        self._lexicon, self._reverse = lexicon, reverse
        self.sentences = lexicon.manifest.sentence_pairs
        words = self.vocabulary.union(filter(None, map(self.lemma, self.vocabulary)))
        self.here = corpus_frequencies(lexicon, reverse, words)
        self.general: Frequencies | None = (
            reference_frequencies(reference, self._tokenizer.language, words)
            if reference
            else general_frequencies(self._tokenizer.language, words)
        )
        # See `nouns`. Function words must not be asked for until these are known.
        self.usages: dict[str, Usage] = {}
        self._endings: dict[tuple[bool, str], Usage] = {}
        self._likenesses: dict[tuple[str, ...], tuple[float, float]] = {}
        self.trust = 1.0
        self._vouched_for: set[str] = set()

    def keyness(self, words: Collection[str], least_uses: int = 0) -> float:
        """The log of how much commoner these forms of a word are here than in general language.

        A standard error is taken off their uses, since any word that a small corpus happens to
        hold twice would look typical of it.
        """
        assert self.general
        use = 2 * self.here.unlisted
        uses = max(sum(map(self.here.of, words)) / use, least_uses)
        ratio = max(uses - uses**0.5, 0.1) * use / sum(map(self.general.of, words))
        return min(log(ratio), _MOST_KEYNESS)

    def uses_of_stem(self, word: str) -> float:
        """Of all its forms together."""
        return self._uses_of_stems[self.stem(word)]

    @cached_property
    def _uses_of_stems(self) -> dict[str, float]:
        uses: dict[str, float] = defaultdict(float)
        for _, word in sorted({word.lower(): word for word in sorted(self.vocabulary)}.items()):
            uses[self.stem(word)] += self.here.of(word) / (2 * self.here.unlisted)
        return uses

    def like_a_noun(self, texts: Collection[str]) -> tuple[float, float]:
        """By what stands before these forms and by what follows; 0 where the examples say nothing.

        A rare word is supposed to be used as others with its ending are, and a rare phrase to start
        as its first word does and to end as its last one does.
        """
        if (key := tuple(texts)) not in self._likenesses:
            self._likenesses[key] = self._like_a_noun(key)
        return self._likenesses[key]

    def _like_a_noun(self, texts: Collection[str]) -> tuple[float, float]:
        words = self.words(min(texts))
        if self.usages and not words[1:] and self._has_a_nouns_capital(words[0]):
            return _SURE_NOUN
        uses = before = after = 0.0
        for text in texts:
            if usage := self.usages.get(text.lower()):
                uses += usage.uses
                before, after = before + usage.uses * usage.before, after + usage.uses * usage.after
        if words[1:]:
            before += PRIOR_USES * self.like_a_noun(words[:1])[0]
            after += PRIOR_USES * self.like_a_noun(words[-1:])[1]
        elif alike := self._endings.get(_ending(words[0])):
            before, after = before + PRIOR_USES * alike.before, after + PRIOR_USES * alike.after
        return before / (uses + PRIOR_USES), after / (uses + PRIOR_USES)

    def _has_a_nouns_capital(self, word: str) -> bool:
        """In German, which says more than its neighbours can."""
        return not self.capitals_mark_names and (self.lemma(word) or word)[0].isupper()

    def learn(self, usages: dict[str, Usage]) -> None:
        """Take these usages, and from them what each ending says of a word."""
        alike: dict[tuple[bool, str], list[Usage]] = defaultdict(list)
        for word in self.vocabulary:
            if usage := usages.get(word.lower()):
                alike[_ending(word)].append(usage)
        self.usages, self._endings, self._likenesses = usages, {}, {}
        for ending, its in alike.items():
            _, befores, afters = zip(*its, strict=True)
            words = len(its) + PRIOR_USES
            self._endings[ending] = Usage(len(its), fsum(befores) / words, fsum(afters) / words)

    def word_class(self, text: str) -> int:
        """1 for what is clearly used as a noun, -1 for what is clearly not, or else 0."""
        if not self.usages:
            return 0
        value = likeness(*self.like_a_noun([text]))
        return (value > _CLEARLY) - (value < -_CLEARLY)

    def runs_on(self, text: str) -> bool:
        """Whether what follows it shows that it is seldom the end of a noun phrase."""
        return self.like_a_noun([text])[1] < -_RUNS_ON

    def lacks_a_head(self, text: str) -> bool:
        """Whether it is a phrase with no noun at the end where this language mostly has one."""
        words = self.words(text)
        if not words[1:] or not self.lemma(head := words[self._head]):  # Arteria subclavia
            return False
        return likeness(*self.like_a_noun([head])) < _NO_HEAD

    @cached_property
    def _head(self) -> int:
        """0 in French, and -1 in English."""
        phrases = sorted(p for p in self._words.values() if p[1:] and self.edge_words.isdisjoint(p))
        phrases = phrases[:: len(phrases) // _WORDS_SAMPLED + 1]
        return max((-1, 0), key=lambda end: sum(self.word_class(words[end]) for words in phrases))

    def is_modifier(self, text: str) -> bool:
        """By its neighbours; it takes less to believe of a word that no dictionary inflects."""
        is_unlike_a_noun = self.word_class(text) < 0 and self.like_a_noun([text])[1] < 0
        return self.runs_on(text) or (is_unlike_a_noun and self.number_of_forms(text) <= 1)

    def content(self, text: str) -> int:
        """The number of its words that are no function words."""
        return sum(word not in self.edge_words for word in self.words(text))

    def is_function(self, text: str) -> bool:
        """Whether it holds nothing but numbers and the commonest function words."""
        return self._empty_words.issuperset(self.words(text))

    @cached_property
    def _empty_words(self) -> set[str]:
        return self.edge_words.union(filter(_NO_WORD.fullmatch, self.vocabulary))

    def takes_endings(self, word: str, fellows: Collection[str]) -> bool:
        """Whether it starts nearly all of these forms, in a language with cases."""
        extended = sum(fellow.startswith(word) for fellow in fellows)
        return self.has_cases and extended > max(_FORMS_OF_A_BASE, _NEARLY_ALL * len(fellows))

    def base_form(self, word: str, fellows: Collection[str], links: float) -> str:
        """For a translation that was linked in other cases: modelu gives model.

        It stays where the inflected form may be a word of its own, as finding and données are.
        `fellows` are the forms that translate the same source, and `links` are this one's.
        """
        lemma = self.lemma(word)
        if not lemma or self._tokenizer.lemmas:
            return word
        if any(self.lemma(fellow) == word for fellow in fellows):
            return word  # tjener is a server, as tjeneren shows, though also a form of a verb
        if self.has_many_forms(word):
            # klinische gives klinisch. Not so éternué, nor sekme, a noun that is made from a verb.
            is_a_noun = self.takes_endings(word, fellows) and lemma not in fellows
            return lemma if word.startswith(lemma) and not is_a_noun else word
        has_endings = (
            sum(f.startswith(word) and not self.lemma(f) for f in fellows) > _FORMS_OF_A_BASE
        )
        if lemma.istitle() != word.istitle() or has_endings:
            return word
        if links >= _LINKS_TO_SHOW_A_BASE and lemma not in fellows:
            return word
        if len(word) - len(commonprefix([word, lemma])) > LONGEST_CASE_ENDING:
            return word
        if self.has_cases:  # any one of a dozen forms may be rare
            return lemma
        is_in_use = any(
            shares.listed.get(lemma, 0) >= _LEMMA_IN_USE * shares.of(word)
            for shares in filter(None, (self.here, self.general))
        )
        return lemma if is_in_use and len(lemma) < len(word) else word  # selles, and not seller

    def uncapitalised(self, text: str) -> str:
        """In lower case, if it is made of ordinary words."""
        words = self.words(text)
        if text.islower() or not self.capitals_mark_names:
            return text
        is_ordinary = (
            w.islower() or (w.istitle() and (self.lemma(w) or "").islower()) for w in words
        )
        return self._tokenizer.lower([text])[0] if all(is_ordinary) else text

    @cached_property
    def capitals_mark_names(self) -> bool:
        """Not so in German."""
        words = self.vocabulary & self._words.keys()  # a phrase may have a heading's capitals
        commonest = sorted(words, key=lambda w: (-self.here.of(w), w))[:_WORDS_SAMPLED]
        return sum(map(str.istitle, commonest)) <= _CAPITALISED_NOUNS * len(commonest)

    def take_word_of(self, other: "Language", translations: Iterable[tuple[str, str]]) -> None:
        """With no list of its own, a word is no function word if it translates a typical one."""
        if other.general and not self.general:
            typical = {w for w in other.vocabulary if other.keyness([w]) >= _TYPICAL}
            typical -= other.function_words
            self._vouched_for = {ours for ours, theirs in translations if theirs in typical}

    @cached_property
    def function_words(self) -> set[str]:
        if not self.general:
            found = function_words_by_corpus(self._lexicon, self._reverse)
            return {word for word in self.vocabulary if word.lower() in found} - self._vouched_for
        share = self.general.of
        return {
            word
            for word in self.vocabulary
            if share(word) >= _COMMON and not (len(word) > 1 and word.isupper())
            if share(word) >= _ALWAYS_FUNCTION
            or (self.keyness([word]) < _TYPICAL and not self._is_noun(word))
        }

    @cached_property
    def edge_words(self) -> set[str]:
        """The commonest function words, which no term starts or ends with."""
        general = self.general
        return {w for w in self.function_words if not general or general.of(w) >= _VERY_COMMON}

    def _is_noun(self, word: str) -> bool:
        if self.usages:
            return (
                self.word_class(word) > 0
                and min(self.like_a_noun([word])) > 0
                and self.number_of_forms(word) != 1
            )
        assert self.general
        inflects = self.number_of_forms(word) != 1 and not self.has_many_forms(word)
        return inflects and len(word) > 3 and self.general.of(word) < _VERY_COMMON


def _ending(word: str) -> tuple[bool, str]:
    """A name or a German noun is not used as a lower-case word with the same ending is."""
    return word[0].isupper(), word[-_SUFFIX:]


def likeness(before: float, after: float) -> float:
    """The worse end counts twice: an adjective starts as a noun phrase does."""
    return (before + after + min(before, after)) / 3
