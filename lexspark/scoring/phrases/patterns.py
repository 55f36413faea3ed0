"""Learn which neighbours belong to a word when it has a certain translation.

Where fer is linked to railway, "chemin de" stands before it and has no link of its own. Where
nouveau is linked to again, "de" stands before it far oftener than where it is linked to new. Each
is a pattern. It grows a word at a time, and ends at the last word that has a reason to be in it.
"""

import math
from typing import NamedTuple

import numpy as np

from lexspark.arrays import paired, run_starts, stable_order, take
from lexspark.compiled import Int, inline, kernel
from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import votes_of
from lexspark.scoring.phrases.contexts import SPAN, Contexts
from lexspark.scoring.phrases.neighbours import commonest, elsewhere, has_neighbours
from lexspark.scoring.phrases.reasons import (
    COMPLETES,
    FEWEST_OCCURRENCES,
    FRAME_WORDS,
    PASSED,
    UNLESS_ARTICLE,
    Step,
    is_of_a_frame,
    of_anchored_content,
    of_free_content,
    of_little,
    share_of_text,
)
from lexspark.scoring.phrases.roles import CONTENT, LITTLE, LONGEST

_PATTERNS_FOR_A_PAIR = 4
# A neighbour is followed if it stands in this share of the occurrences that are still in question.
_FOLLOWED = 0.34
# Content words and free words come first: each step leaves fewer occurrences to judge by.
_CONTENT_APPEAL, _FREE_APPEAL = 2.0, 2.5
_MOSTLY = 0.5
_Neighbour = tuple[Int, float, float, float]  # as `commonest` gives it


class Patterns(NamedTuple):
    """Filed under the rarer word of the anchor. The last two are by direction and distance."""

    owner: np.ndarray
    word: np.ndarray
    partner: np.ndarray
    leader: np.ndarray  # the family that often stands before the word, or 0
    families: np.ndarray
    reasons: np.ndarray


def learn(contexts: Contexts, role: np.ndarray, traits: Traits) -> tuple[Patterns, np.ndarray]:
    """From all the contexts of some words. Also gives their votes, for `Manners`."""
    order = stable_order(numbers := paired(contexts.word, contexts.partner))
    contexts = take(contexts, order)
    room = len(order) + 1
    owner, word, partner, leader = np.zeros((4, room), np.uint32)
    families, reasons = (np.zeros((room, 2, SPAN), kind) for kind in (np.uint32, np.uint8))
    found = Patterns(owner, word, partner, leader, families, reasons)
    sums = np.zeros((len(role), 3), np.int64)
    words = run_starts(contexts.word)
    pairs = run_starts(numbers[order])
    scratch = sums, np.zeros(len(order), np.int64), np.zeros(len(order), np.int64)
    n = _learn(contexts, words, pairs, role, traits, *scratch, found)
    patterns = take(found, np.flatnonzero((found.reasons[:n] % COMPLETES).any((1, 2))))
    return patterns, votes_of(contexts, words, role, sums)


@kernel
def _learn(
    contexts: Contexts,
    words: np.ndarray,
    pairs: np.ndarray,
    role: np.ndarray,
    traits: Traits,
    sums: np.ndarray,
    rest: np.ndarray,
    rows: np.ndarray,
    found: Patterns,
) -> int:
    n = group = 0
    for w in range(len(words) - 1):
        first, stop, word = words[w], words[w + 1], contexts.word[words[w]]
        while pairs[group] < stop:
            begin, end, group = pairs[group], pairs[group + 1], group + 1
            partner = np.int64(contexts.partner[begin])
            left, is_fair = end - begin, True
            for k in range(left):
                rest[k] = begin + k
            for _ in range(_PATTERNS_FOR_A_PAIR):
                if left < 2:
                    break
                for k in range(left):
                    rows[k] = rest[k]
                leader = commonest(contexts, rows, left, 0, 0, sums)
                found.leader[n] = leader[0] * (leader[1] >= _FOLLOWED)
                families, reasons = found.families[n], found.reasons[n]
                known = leader, partner, is_fair, role, traits, sums
                if not _grow(contexts, first, stop, rows, left, *known, families, reasons):
                    break
                found.owner[n], found.word[n], found.partner[n] = max(word, partner), word, partner
                is_fair &= _has_reason(reasons)
                n, kept = n + 1, 0
                for k in range(left):
                    rest[kept] = rest[k]
                    kept += not has_neighbours(contexts.around, rest[k], families)
                left = kept
    return n


@inline
def _grow(
    contexts: Contexts,
    first: int,
    stop: int,
    rows: np.ndarray,
    size: int,
    leader: _Neighbour,
    partner: int,
    is_fair: bool,
    role: np.ndarray,
    traits: Traits,
    sums: np.ndarray,
    families: np.ndarray,
    reasons: np.ndarray,
) -> bool:
    """Follow the commonest neighbours of `rows`. The word's contexts are from `first` to `stop`,
    and `leader` is the commonest of those before it.

    `rows` are no fair sample once a dead end has been taken out: without "l'investissement", any
    other little word seems to belong to the noun.
    """
    left: Int = 0
    right: Int = 0
    framing: Int = 0
    word, has_content, reached = contexts.word[first], False, 1.0
    while left + right + 1 < LONGEST:
        before = commonest(contexts, rows, size, 0, left, sums) if left + right else leader
        after = commonest(contexts, rows, size, 1, right, sums)
        direction: Int = np.int64(_appeal(after, role) > _appeal(before, role))
        (family, share, worth, free), distance = (after, right) if direction else (before, left)
        reached *= share
        if reached < _FOLLOWED or worth < FEWEST_OCCURRENCES + has_content:
            break
        families[direction, distance] = family
        surprise = worth * math.log(share / share_of_text(family, traits))
        evidence = share, reached, worth, surprise
        step = Step(np.int64(word), partner, family, direction == 1, distance, *evidence)
        is_content, is_free = role[family] == CONTENT, free > _MOSTLY
        if is_content and is_free:
            reason = of_free_content(step, traits)
        elif is_content or (role[family] == LITTLE and is_free and is_fair):
            is_conditional = has_content and not is_content
            known = traits.sounds, families, direction, is_conditional
            seen = elsewhere(contexts, first, stop, partner, *known)
            if is_content:
                reason = of_anchored_content(step, seen, traits)
            else:
                reason = of_little(step, seen, has_content, role, traits)
        else:
            reason = PASSED
        reasons[direction, distance] = reason
        framing += role[family] == LITTLE and is_fair and is_of_a_frame(step, is_free)
        has_content |= is_content and (is_free or reason != PASSED)
        left, right = left + 1 - direction, right + direction
        kept: Int = 0
        for k in range(size):
            rows[kept] = rows[k]
            kept += contexts.around[rows[k], direction, distance] >> 1 == family
        size = kept
    is_preposition = framing == FRAME_WORDS and not has_content
    if is_preposition and reasons[0, 1] % COMPLETES < UNLESS_ARTICLE:
        reasons[0, 1] = UNLESS_ARTICLE
    # A dead end is kept whole, so that the search goes on among the occurrences that lack it.
    for direction in range(2 * _has_reason(reasons)):
        is_inside = False
        for distance in range(SPAN - 1, -1, -1):
            is_inside |= reasons[direction, distance] != PASSED
            families[direction, distance] *= is_inside
    return left + right > 0


@inline
def _has_reason(reasons: np.ndarray) -> bool:
    found = False
    for direction in range(2):
        for distance in range(SPAN):
            found |= reasons[direction, distance] % COMPLETES != PASSED
    return found


@inline
def _appeal(neighbour: _Neighbour, role: np.ndarray) -> float:
    family, share, _, free = neighbour
    appeal = _CONTENT_APPEAL if role[family] == CONTENT else 1.0
    return share * appeal * (_FREE_APPEAL if free > _MOSTLY else 1.0)
