"""Whether a neighbour has a reason to be in a pattern, and how good a reason."""

from typing import NamedTuple

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.scoring.linking.spelling import is_same_word, likeness
from lexspark.scoring.linking.traits import USES_AT_LEVEL, Traits
from lexspark.scoring.phrases.neighbours import Elsewhere
from lexspark.scoring.phrases.roles import CONTENT

# Why a word is in a pattern: only to reach a farther one; unless it goes with many words, as "of"
# does; unless it is an article; unless it would dangle; or in any case, as "un" is after quelqu'.
PASSED, UNLESS_SOCIABLE, UNLESS_ARTICLE, NEEDED, NEVER_LACKING = range(5)
# A flag beside those. Where other words make an idiom, this little one nearly always stands with
# them, and needs no contrast: il y a is "ago", though it is "there is" too.
COMPLETES = 8


class _Test(NamedTuple):
    share: float  # of the pair's occurrences that have the neighbour
    occurrences: float
    contrast: float  # how many times likelier it is here than with the word's other senses


class Step(NamedTuple):
    """The next neighbour of a pattern, and what speaks for it."""

    word: Int
    partner: int
    family: int
    is_after: bool
    distance: int
    share: float  # of the occurrences that have the pattern so far
    reached: float  # of all the pair's occurrences
    worth: float  # its occurrences
    surprise: float  # their log-likelihood ratio against its share of the text


# A content word with no anchor of its own belongs on little evidence; its surprise stands in for
# the contrast. One with an anchor belongs where the word means something else without it, as point
# does without floating.
_FREE_CONTENT, _BOUND = _Test(0.4, 2.7, 11.0), _Test(0.88, 4.7, 6.0)
_TWICE = _Test(0.6, 1.7, 11.0)  # for a next-door neighbour: two sentences are often near copies
FEWEST_OCCURRENCES = _TWICE.occurrences
# So few occurrences must also be most of the rarer word's uses, or one speech about an eminent
# person would decide what éminente means. They never do for a name that the other side copies.
_MOST_USES, _NO_COINCIDENCE = 0.45, 4.7
# Two words that each have this share of the text make no idiom with a particle, which is so many
# times as common again: she is 彼女, and not 彼女は. But a content word may be as common as that,
# and in a manual data is dữ liệu.
_GRAMMAR, _PARTICLE_TIMES = 0.004, 3
# A little word with an anchor translates for itself, and never belongs. For a free one, the more
# other words it goes with, the more it has to show: one test for each reason.
_LITTLE = _Test(0.55, 5.7, 3.5), _Test(0.66, 9.7, 5.5), _Test(0.85, 19.7, 12.0)
_ONE_OF_TWO = _Test(0.34, 14.7, 6.0)  # de nouveau, beside à nouveau
# Or else the word hardly occurs without it, in any sense: parce que, d'abord.
_FIXED = _Test(0.9, 11.7, 0.0), _Test(0.97, 24.7, 0.0)
_CUT_APART = _Test(0.9, 2.7, 0.0)  # the same where a word breaker may have cut a word: 预 后
_ALWAYS_AFTER = _Test(0.98, 11.7, 0.0)  # todos has los nearly as often
# Or it cut off an affix, which only this partner needs: 打印 机 is printer, and 打印 is print.
_AFFIX = _Test(0.75, 2.7, 0.0)
# Or two words are never seen apart, so that nothing but spelling can say which means what.
_INSEPARABLE, _INSEPARABLE_LEVELS, _SPELLING_DECIDES = _Test(0.9, 2.7, 0.0), 4, 0.6
_COMPLETING = _Test(0.9, 9.7, 0.0)
# Two free little words before a word and any one after it make a preposition: au sujet de. That
# needs no contrast, which its synonyms would spoil.
_FRAME, FRAME_WORDS = _Test(0.75, 14.7, 0.0), 3
_UNSEEN_OTHERS = 1.5  # contexts with other senses are taken to have half of these more


@inline
def of_free_content(step: Step, traits: Traits) -> Int:
    evidence = step.reached, step.worth, step.surprise
    if not (_passes(_FREE_CONTENT, *evidence) or step.distance == 0 and _passes(_TWICE, *evidence)):
        return PASSED
    uses = USES_AT_LEVEL[min(traits.level[step.word], traits.level[step.partner])]
    is_most = step.worth >= _MOST_USES * uses
    is_most &= not is_same_word(traits.sounds, step.word, step.partner)
    return NEEDED * (is_most or step.worth >= _NO_COINCIDENCE)


@inline
def of_anchored_content(step: Step, seen: Elsewhere, traits: Traits) -> Int:
    is_bound = _passes(_BOUND, step.reached, step.worth, _contrast(step, seen)) or (
        _passes(_INSEPARABLE, _overall(step, seen) * step.reached, step.worth, 0.0)
        and _are_inseparable(step.word, step.family, step.partner, traits)
    )
    return NEEDED * is_bound


@inline
def of_little(
    step: Step, seen: Elsewhere, has_content: bool, role: np.ndarray, traits: Traits
) -> Int:
    share = share_of_text(step.word, traits)
    is_particle = share_of_text(step.family, traits) > _PARTICLE_TIMES * share
    is_grammar = is_particle or role[step.partner] != CONTENT
    if is_grammar and min(share, share_of_text(step.partner, traits)) > _GRAMMAR:
        return PASSED
    reason, evidence = PASSED, (step.share, step.worth, _contrast(step, seen))
    for k in range(len(_LITTLE)):
        reason = k + 1 if _passes(_LITTLE[k], *evidence) else reason
    if _passes(_ONE_OF_TWO, *evidence):
        reason = max(reason, UNLESS_ARTICLE)
    in_any_sense = _overall(step, seen), seen.others_with + step.worth, 0.0
    for k in range(len(_FIXED) * (step.distance == 0)):
        if _passes(_FIXED[k], *in_any_sense):
            reason = max(reason, k + 1)
    if traits.is_unspaced[step.word] and traits.is_unspaced[step.family]:
        reason = max(reason, _of_a_cut(step, seen, has_content, traits))
    reason = max(reason - has_content, PASSED)
    is_always = step.is_after and step.distance == 0 and _passes(_ALWAYS_AFTER, *in_any_sense)
    reason = NEVER_LACKING if is_always and reason > PASSED else reason
    return reason + COMPLETES * _passes(_COMPLETING, *evidence)


@inline
def is_of_a_frame(step: Step, is_free: bool) -> bool:
    """Of a little word."""
    is_in_place = step.distance == 0 if step.is_after else is_free and step.distance <= 1
    return is_in_place and _passes(_FRAME, step.reached, step.worth, 0.0)


@inline
def _of_a_cut(step: Step, seen: Elsewhere, has_content: bool, traits: Traits) -> Int:
    """Whether a word breaker has cut this little word from the one before it in the pattern."""
    is_usual = _passes(_AFFIX, step.reached, step.worth, 0.0)
    is_fixed = _passes(_CUT_APART, _overall(step, seen), seen.others_with + step.worth, 0.0)
    is_grammar = share_of_text(step.family, traits) > _GRAMMAR
    if step.distance == 0:
        return UNLESS_ARTICLE if is_usual and not is_grammar else UNLESS_SOCIABLE * is_fixed
    is_ending = not has_content and step.worth >= _NO_COINCIDENCE  # 死 ん だ
    return UNLESS_ARTICLE * (is_usual and is_fixed and (is_ending or not is_grammar))


@inline
def _contrast(step: Step, seen: Elsewhere) -> float:
    """How many times likelier the neighbour is here than with the word's other senses."""
    senses = seen.senses + _UNSEEN_OTHERS
    likelier = step.reached * senses / (seen.senses_with + _UNSEEN_OTHERS / 2)
    # Or the word lacks it far less often here: of course, beside a golf course.
    lacking = (seen.senses - seen.senses_with) / senses / (1 - step.reached + 1 / step.worth) / 2
    return max(likelier, lacking)


@inline
def _overall(step: Step, seen: Elsewhere) -> float:
    """The share of the word's contexts that have the neighbour, whatever the partner."""
    return (seen.others_with + step.worth) / (seen.others + step.worth / step.share)


@inline
def _are_inseparable(word: Int, neighbour: Int, partner: Int, traits: Traits) -> bool:
    """Given that the word always has this neighbour."""
    alike = likeness(traits.sounds, word, partner)
    levels: Int = np.int64(traits.level[neighbour]) - np.int64(traits.level[word])
    return abs(levels) <= _INSEPARABLE_LEVELS and alike < _SPELLING_DECIDES


@inline
def share_of_text(key: Int, traits: Traits) -> float:
    return USES_AT_LEVEL[traits.level[key]] / traits.tokens[key & 1]


@inline
def _passes(test: _Test, share: float, occurrences: float, contrast: float) -> bool:
    return share >= test.share and occurrences >= test.occurrences and contrast >= test.contrast
