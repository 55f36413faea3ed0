"""Which forms of a translation and of its source a glossary shows, and how it writes them."""

from collections import Counter, defaultdict
from itertools import takewhile
from os.path import commonprefix

from lexspark.exports.glossary.inflection import LONGEST_ENDING
from lexspark.exports.glossary.language import LONGEST_CASE_ENDING, Language
from lexspark.exports.glossary.pairs import MOSTLY, SEEN, Pair, core
from lexspark.exports.glossary.particles import without_particle
from lexspark.review.decisions import PRECEDENCE, REJECTED

# Of the source form's links, and half that of the target's: data goes with données, not donnée.
_USUAL_PAIRING = 0.2
_STRAY_FORM = 0.1  # of all the links; under this a form is a slip, unless a dictionary has it
_STRAY_LEMMA = 0.03  # the same for a dictionary's form, which may be the rarest of a dozen
_SLIP = 0.005  # and in a language without cases, under which not even that form is believed
_RIVAL = 1 / 3  # of that form's links, for a shorter one to take its place
_AGREEING_FORMS = 3  # one source form with so many is an adjective, or has no cases


def head_of(pairs: list[Pair], source: Language, target: Language) -> Pair:
    """To reject the base form is to reject all that are not accepted; to reject a plural is not."""
    by_source: dict[str, float] = defaultdict(float)
    by_target: dict[str, float] = defaultdict(float)
    lengths: dict[int, float] = defaultdict(float)
    for pair in pairs:
        by_source[pair.source] += pair.links
        by_target[pair.target] += pair.links
        lengths[len(target.words(pair.target_spelling))] += pair.links
    links, best = sum(lengths.values()), max(pairs, key=lambda pair: pair.links)
    commonest, forms = best.target_spelling, Counter(p.source for p in pairs if p.links >= SEEN)
    is_noun, is_verb = target.word_class(commonest) > 0, target.has_many_forms(commonest)
    # The base form of a verb, or of a noun that has cases, may be the rarest of them.
    lemma, distance = target.lemma(commonest), target.distance(commonest) * target.has_cases

    listed = _dictionary_form(pairs, source, target)

    def order(pair: Pair) -> tuple:
        text, translation = pair.source_spelling, pair.target_spelling
        ours, theirs = source.distance(text), target.distance(translation)
        agrees = forms[pair.source] >= _AGREEING_FORMS and not is_noun
        is_base = theirs < distance or (pair.target == lemma and (agrees or is_verb))
        is_base |= pair.links > 1 and _has_shorter_adjectives(translation, commonest, target)
        most = max(by_source[pair.source], by_target[pair.target] / 2)
        is_stray = by_target[pair.target] < _STRAY_FORM * links
        is_slip = is_stray and not _is_listed(translation, target)
        # vedlikehold is maintenance, beside the unlisted vedlikeholderen.
        is_near = commonest.startswith(translation)
        is_near &= len(commonest) - len(translation) <= LONGEST_ENDING
        is_base &= bool(lemma or not is_stray or is_near or len(target.words(translation)) > 1)
        # One slip does not make telemarket the base of telemarketing.
        is_base &= target.has_cases or pair.links >= _SLIP * links
        is_common = pair.links >= _USUAL_PAIRING * most and not is_slip
        is_root = translation == commonest and not is_verb and _is_root(text, best, source)
        is_usual = pair.decision or (pair.links >= SEEN and (is_base or is_common) and not is_root)
        # A plural keeps the translation that it mostly has, or the sides would differ in number.
        wants_base = not ours or is_base or agrees or source.word_class(text) < 0
        words, front = target.words(translation), _before_joint(translation, target)
        return (
            min(PRECEDENCE[pair.decision], PRECEDENCE[None]),
            pair is not listed,
            not is_usual,
            # finding, and not find. In a phrase, such neighbours are only those of another case.
            is_noun and not words[1:] and target.word_class(translation) < 0,
            _is_padded(pair, target) and lengths[len(words)] < MOSTLY * links,
            ours,
            sum(map(str.isalpha, pair.source)),
            not wants_base,
            theirs * (wants_base and _is_listed(commonest, target) and len(front) == len(words)),
            sum(map(str.isalpha, "".join(front))) * wants_base,
            pair.decision != REJECTED,
            -target.general.of(translation) if agrees and target.general else 0,  # the masculine
            -pair.links,
            -by_target[pair.target],
        )

    return min(pairs, key=order)


def _dictionary_form(pairs: list[Pair], source: Language, target: Language) -> Pair | None:
    """In a language with cases, the translation that most of the others have for their lemma.

    Any one form may be taken for another word's: wiersza has an entry of its own, beside wiersz.
    """
    plain = [p for p in pairs if target.has_cases and not source.distance(p.source_spelling)]
    votes = Counter(map(target.lemma, {pair.target_spelling for pair in plain}))
    least = max(_STRAY_LEMMA * sum(pair.links for pair in plain), SEEN)
    named = [p for p in plain if p.links >= least and votes[p.target_spelling] > 1]
    best = max(named, key=lambda p: (votes[p.target_spelling], p.links), default=None)
    # hozama, its yield, has an entry too, and more forms here than hozam.
    shorter = (
        p
        for p in plain
        if best and best.target.startswith(p.target) and p.links >= _RIVAL * best.links
    )
    listed = (p for p in shorter if target.lemma(p.target_spelling) == p.target_spelling)
    return min(listed, key=lambda p: (len(p.target), -p.links), default=best)


def _is_root(word: str, best: Pair, language: Language) -> bool:
    """Of a noun that is made from this verb: logging → journalisation says nothing of log."""
    other = best.source_spelling
    is_verb = language.number_of_forms(word) > language.commonest_number_of_forms
    ending = len(other) - len(commonprefix([word, other]))
    return is_verb and len(word) < len(other) and ending > LONGEST_CASE_ENDING


def _has_shorter_adjectives(phrase: str, other: str, language: Language) -> bool:
    """lokale Netzwerk beside lokalen Netzwerk. The nominative tends to be shortest."""
    ours, theirs = language.words(phrase), language.words(other)
    if len(ours) != len(theirs) or not ours[1:] or len(phrase) >= len(other):
        return False
    return all(a == b or language.has_many_forms(a) for a, b in zip(ours, theirs, strict=True))


def _before_joint(text: str, language: Language) -> list[str]:
    """The words that inflect with a phrase: type, in type de données."""
    first, *others = language.words(text)
    return [first, *takewhile(lambda word: word not in language.edge_words, others)]


def _is_listed(text: str, language: Language) -> bool:
    return " " in text or language.lemma(text) is not None


def _is_padded(pair: Pair, target: Language) -> bool:
    return core(pair.target_spelling, target) != target.stems(pair.target_spelling)


def as_written(
    head: Pair, pairs: list[Pair], source: Language, target: Language
) -> tuple[str, str]:
    """A reviewer's spelling stands."""
    ours, theirs = head.source_spelling, head.target_spelling
    if head.decision:
        return ours, theirs
    if source.distance(ours) or target.distance(theirs):
        ours, theirs = _base_forms(head, pairs, source, target)
    if source.word_class(head.source_spelling) >= 0:
        theirs = without_particle(theirs, target.vocabulary)
    if target.word_class(head.target_spelling) >= 0:
        ours = without_particle(ours, source.vocabulary)
    if ours != theirs and " " in ours and ours[1:].islower() and theirs[1:].islower():
        return source.uncapitalised(ours), target.uncapitalised(theirs)
    if ours[0].islower() and theirs.lower() == theirs.upper():  # status Bar, beside Japanese
        return source.uncapitalised(ours), theirs
    # A capital on one side alone is a heading's or a menu's.
    if ours.islower() == theirs.islower():
        return ours, theirs
    if theirs.islower():
        return source.uncapitalised(ours), theirs
    return ours, target.uncapitalised(theirs)


def _base_forms(
    head: Pair, pairs: list[Pair], source: Language, target: Language
) -> tuple[str, str]:
    """Of a pair with an inflected side, where that leaves both in the same number."""
    ours, theirs = head.source_spelling, head.target_spelling
    our_base = source.base_form(ours, {pair.source_spelling for pair in pairs}, head.links)
    their_base = target.base_form(theirs, {pair.target_spelling for pair in pairs}, head.links)
    if not source.distance(ours):
        # A source that no dictionary lists may be a plural itself.
        return ours, their_base if source.lemma(ours) or target.has_cases else theirs
    if not target.distance(theirs):
        # klinische → clinical becomes klinisch, but parsed → analysé stays.
        is_safe = source.has_many_forms(ours) or source.word_class(ours) >= 0
        return our_base if is_safe and target.lemma(theirs) else ours, theirs
    return (our_base, their_base) if our_base != ours and their_base != theirs else (ours, theirs)
