"""Cut a linked sentence pair into pairs of units, each word in one at most."""

from typing import NamedTuple

import numpy as np

from lexspark.arrays import stable_order, take
from lexspark.compiled import Int, inline
from lexspark.scoring.linking.alignment import ANCHOR, CERTAIN, FIRM, OWN_POSTERIOR, PARTNER
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.spelling import Sounds, is_same_word
from lexspark.scoring.linking.table import spans_of
from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import Manners
from lexspark.scoring.phrases.edges import reach_of
from lexspark.scoring.phrases.patterns import Patterns
from lexspark.scoring.phrases.roles import CONTENT, LITTLE, LONGEST, STOP, Roles

# A content word with no anchor joins the one beside it if it is this sure of the same partner.
_LEANING = 0.55 * CERTAIN
_LITTLE_WORDS_BETWEEN = 2


class PatternTable(NamedTuple):
    spans: np.ndarray  # by key of owner
    word: np.ndarray
    partner: np.ndarray
    families: np.ndarray
    reach: np.ndarray  # by direction
    sounds: Sounds

    @classmethod
    def of(
        cls, patterns: Patterns, manners: Manners, roles: Roles, traits: Traits
    ) -> "PatternTable":
        patterns = take(patterns, stable_order(patterns.owner))
        reach = reach_of(patterns, manners, roles, traits)
        (owner, word, partner, _, families, _), used = patterns, reach.any(1)
        spans = spans_of(owner[used], len(traits.level))
        return cls(spans, word[used], partner[used], families[used], reach[used], traits.sounds)


@inline
def find_units(
    sentences: Sentences,
    pair: int,
    best: np.ndarray,
    roles: Roles,
    patterns: PatternTable,
    units: np.ndarray,
    unit_of: np.ndarray,
    is_leant_on: np.ndarray,
) -> None:
    """Fill `unit_of[side, place]` with the source place of a unit's anchor, or -1, and
    `units[anchor, side]` with the unit's first and last place. `is_leant_on` is scratch."""
    keys, offsets = sentences.keys, sentences.offsets
    lengths = offsets[0, pair + 1] - offsets[0, pair], offsets[1, pair + 1] - offsets[1, pair]
    for side in range(2):
        for place in range(np.uint64(lengths[side])):
            anchor = best[1, place, PARTNER] if side else np.int16(place)
            unit_of[side, place] = anchor if best[side, place, ANCHOR] == FIRM else -1
            is_leant_on[side, place] = False
    for side in range(2):
        for place in range(np.uint64(lengths[side])):
            leans = (best[side, place, ANCHOR] == 0) & (best[side, place, OWN_POSTERIOR] > _LEANING)
            is_leant_on[1 - side, np.uint16(best[side, place, PARTNER] * leans)] |= leans
    for i in range(np.uint64(lengths[0])):
        units[i, 0, 0] = units[i, 0, 1] = i
        units[i, 1, 0] = units[i, 1, 1] = best[0, i, PARTNER]
    wanted = units[-1]
    for kind in range(FIRM, 0, -1):  # a loose anchor stands only where no phrase has taken it
        for i in range(np.uint64(lengths[0])):
            if best[0, i, ANCHOR] != kind:
                continue
            j = np.uint64(np.uint16(best[0, i, PARTNER]))
            if kind != FIRM and max(unit_of[0, i], unit_of[1, j]) < 0:
                unit_of[0, i] = unit_of[1, j] = i
            if unit_of[0, i] < 0 or unit_of[0, i] != unit_of[1, j]:
                best[0, i, ANCHOR] = best[1, j, ANCHOR] = 0
                continue
            words = keys[np.uint64(offsets[0, pair]) + i], keys[np.uint64(offsets[1, pair]) + j]
            owner, leant_on = max(words[0], words[1]), (is_leant_on[1, j], is_leant_on[0, i])
            if not (patterns.spans[owner, 1] > 0) | leant_on[0] | leant_on[1]:
                continue
            places: tuple[Int, Int] = np.int64(i), np.int64(j)
            grows = False
            for side in range(2 * (min(roles.role[words[0]], roles.role[words[1]]) != STOP)):
                first, length, place = offsets[side, pair], lengths[side], places[side]
                left, right = _reach_here(
                    keys, first, length, place, words[1 - side], roles, patterns
                )
                may_lean = leant_on[side] and roles.role[words[1 - side]] == CONTENT
                if may_lean and not is_same_word(patterns.sounds, words[0], words[1]):
                    left = max(left, _leaning(keys, first, length, place, -1, side, best, roles))
                    right = max(right, _leaning(keys, first, length, place, 1, side, best, roles))
                wanted[side, 0], wanted[side, 1] = place - left, place + right
                grows |= left + right > 0
            if grows and _close(sentences, pair, roles, wanted, units, unit_of, places[0]):
                _claim(wanted, units, unit_of, places[0])


@inline
def _claim(spans: np.ndarray, units: np.ndarray, unit_of: np.ndarray, anchor: int) -> None:
    for side in range(2):
        for place in range(spans[side, 0], spans[side, 1] + 1):
            old = unit_of[side, place]
            if old >= 0 and unit_of[1 - side, units[old, 1 - side, 0]] == old:
                unit_of[1 - side, units[old, 1 - side, 0]] = -1  # a little word loses its partner
    for side in range(2):
        units[anchor, side, 0], units[anchor, side, 1] = spans[side, 0], spans[side, 1]
        for place in range(spans[side, 0], spans[side, 1] + 1):
            unit_of[side, place] = anchor


@inline
def is_phrase(units: np.ndarray, unit: Int) -> bool:
    return (units[unit, 0, 0] < units[unit, 0, 1]) | (units[unit, 1, 0] < units[unit, 1, 1])


@inline
def _reach_here(
    keys: np.ndarray,
    first: int,
    length: int,
    place: int,
    partner: Int,
    roles: Roles,
    patterns: PatternTable,
) -> tuple[int, int]:
    """How far a word's patterns for this partner reach here, to the left and to the right."""
    left = right = 0
    word = keys[np.uint64(first + place)]
    owner = max(word, partner)
    for row in range(patterns.spans[owner, 0], patterns.spans[owner, 1]):
        if patterns.word[row] != word or patterns.partner[row] != partner:
            continue
        before, after = patterns.reach[row, 0], patterns.reach[row, 1]
        fits = before <= place and place + after < length
        for direction in range(2 * fits):
            for distance in range(patterns.reach[row, direction]):
                key = keys[first + place + (2 * direction - 1) * (distance + 1)]
                fits &= roles.family[key] == patterns.families[row, direction, distance]
        if fits:
            left, right = max(left, before), max(right, after)
    return left, right


@inline
def _leaning(
    keys: np.ndarray,
    first: int,
    length: int,
    place: int,
    step: int,
    side: int,
    best: np.ndarray,
    roles: Roles,
) -> int:
    """How far this way there are content words that chose the anchor's partner too."""
    reach, at = 0, place + step
    while 0 <= at < length and best[side, at, ANCHOR] != FIRM:
        role, distance = roles.role[keys[first + at]], abs(at - place)
        if role == CONTENT:
            is_same = best[side, at, PARTNER] == best[side, place, PARTNER]
            if not is_same or best[side, at, OWN_POSTERIOR] < _LEANING:
                break
            reach = distance
        elif role == STOP or distance - reach > _LITTLE_WORDS_BETWEEN:
            break
        at += step
    return reach


@inline
def _close(
    sentences: Sentences,
    pair: int,
    roles: Roles,
    spans: np.ndarray,
    units: np.ndarray,
    unit_of: np.ndarray,
    anchor: int,
) -> bool:
    """Widen two spans until no unit is partly in them. False if they are then no phrases.

    A little word brings its partner only from an edge, and from right beside the other span.
    """
    is_closed = False
    while not is_closed:
        is_closed = True
        for side in range(2):
            if spans[side, 1] - spans[side, 0] >= LONGEST:
                return False
            for place in range(spans[side, 0], spans[side, 1] + 1):
                role = roles.role[sentences.keys[sentences.offsets[side, pair] + place]]
                if role == STOP:
                    return False
                unit = unit_of[side, place]
                if unit < 0:
                    continue
                if role <= LITTLE and unit != anchor and not is_phrase(units, unit):
                    there = units[unit, 1 - side, 0]
                    gap = max(spans[1 - side, 0] - there, there - spans[1 - side, 1])
                    is_inside = min(place - spans[side, 0], spans[side, 1] - place) > 0
                    if gap > 1 or is_inside:
                        continue
                for either in range(2):
                    first, last = units[unit, either, 0], units[unit, either, 1]
                    is_closed &= spans[either, 0] <= first and last <= spans[either, 1]
                    spans[either, 0] = min(spans[either, 0], first)
                    spans[either, 1] = max(spans[either, 1], last)
    return True
