"""Note where a pair of units stood, and how good an example it makes there."""

import math
from typing import NamedTuple

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.scoring.linking.alignment import ANCHOR, CERTAIN, STRENGTH
from lexspark.scoring.linking.sentences import Sentences, hash_of_two
from lexspark.scoring.linking.table import ONE_LINK
from lexspark.scoring.phrases.credits import (
    EXAMPLES_KEPT,
    LINKS,
    NO_EXAMPLE,
    OCCURRENCES,
    PLACE_BITS,
    ROW_BITS,
    SUMS,
    TOKEN_LINKS,
    Credits,
    offer,
    summed,
    units_of,
)
from lexspark.scoring.phrases.roles import LONGEST

_RECENT_BITS = 19
_COST_BITS = 63 - PLACE_BITS
_NO_COST = (1 << _COST_BITS) - 1
# An example costs its distance from this length on both sides, and more for a weak link.
_IDEAL_TOKENS, _FIRM, _WEAKNESS_COST, _MOST_COST = 9, 0.9, 60, 1900
OPENING_COST = 12  # the first word of a sentence does not show how a phrase is spelt


class Occurrences(NamedTuple):
    """`Credits` before they are summed."""

    keys: np.ndarray
    starts: np.ndarray
    sums: np.ndarray
    examples: np.ndarray
    neighbours: np.ndarray
    # By hash of two words: those words; and their latest row, with the cost of its worst example.
    # So most links need no look at the row itself, which is seldom in the processor's cache.
    recent: np.ndarray

    @classmethod
    def room(cls, rows: int) -> "Occurrences":
        return cls(
            np.empty(2 * LONGEST * rows, np.uint32),
            np.zeros(rows + 1, np.int64),
            np.empty((rows, SUMS), np.int64),
            np.empty((rows, EXAMPLES_KEPT), np.int64),
            np.zeros((rows, EXAMPLES_KEPT), np.uint32),
            np.zeros(2 << _RECENT_BITS, np.int64),
        )

    def credits(self, rows: int) -> Credits:
        columns = self.sums, self.examples, self.neighbours, np.empty(rows, np.uint8)
        units = units_of(self.keys, self.starts[: rows + 1])
        return summed(Credits(units, *(column[:rows] for column in columns)))


@inline
def note(
    sentences: Sentences,
    pair: int,
    spans: np.ndarray,
    strength: float,
    is_piece: bool,
    found: Occurrences,
    n: int,
) -> None:
    keys, offsets, at = sentences.keys, sentences.offsets, np.uint64(found.starts[n])
    cost, recased = _cost(sentences, pair, spans, strength), 0
    for side in range(2):
        for place in range(spans[side, 0], spans[side, 1] + 1):
            token = offsets[side, pair] + place
            found.keys[at] = keys[np.uint64(token)]
            at += np.uint64(1)
            bit = is_recased(sentences, token) * (place > 0)
            recased |= bit << LONGEST * side + place - spans[side, 0]
    found.starts[n + 1] = at
    found.sums[n, LINKS] = 0 if is_piece else strength * sentences.weights[pair] * ONE_LINK
    for column in range(TOKEN_LINKS, SUMS):
        found.sums[n, column] = column == OCCURRENCES
    found.examples[n, 0] = (
        NO_EXAMPLE if is_piece else cost << PLACE_BITS | place_of(sentences, pair)
    )
    for k in range(1, EXAMPLES_KEPT):
        found.examples[n, k] = NO_EXAMPLE
    before, after = offsets[0, pair] + spans[0, 0] - 1, offsets[0, pair] + spans[0, 1] + 1
    left = keys[before] if before >= offsets[0, pair] else 0
    right = keys[after] if after < offsets[0, pair + 1] else 0
    has_phrase = at - np.uint64(found.starts[n]) > 2
    found.neighbours[n, 0] = neighbours_digest(left, right, recased * has_phrase)


@inline
def is_recased(sentences: Sentences, token: Int) -> Int:
    return sentences.recased[np.uint64(token >> 3)] >> (token & 7) & 1


@inline
def place_of(sentences: Sentences, pair: int) -> Int:
    return sentences.block << ROW_BITS | sentences.rows[pair]


@inline
def neighbours_digest(left: Int, right: Int, recased: Int) -> Int:
    return np.uint32((left * 40503 + right << 2 * LONGEST) + recased)


@inline
def slot_of(source: Int, target: Int) -> Int:
    """Where `Occurrences.recent` has this pair of words, if it has."""
    return hash_of_two(source, target, _RECENT_BITS) << np.uint64(1)


@inline
def is_news(found: Occurrences, source: Int, target: Int, cost: Int, is_shown: bool) -> bool:
    """Whether these two words lack a recent row, or would give it a better example.

    Of two examples with the same cost, the earlier is the better.
    """
    slot = slot_of(source, target)
    is_better = is_shown & (cost < found.recent[slot + np.uint64(1)] & _NO_COST)
    return (found.recent[slot] != np.int64(source) << 32 | target) | is_better


@inline
def note_words(
    sentences: Sentences,
    pair: int,
    spans: np.ndarray,
    strength: float,
    is_shown: bool,
    found: Occurrences,
    n: int,
) -> int:
    """Give two words this example, in row n if they have no recent one. Gives the next free row."""
    note(sentences, pair, spans, strength, not is_shown, found, n)
    source, target = found.keys[found.starts[n]], found.keys[found.starts[n] + 1]
    words, slot = np.int64(source) << 32 | target, slot_of(source, target)
    about = slot + np.uint64(1)
    if found.recent[slot] != words:
        found.sums[n, LINKS] = found.sums[n, OCCURRENCES] = 0
        found.recent[slot], found.recent[about] = words, n << _COST_BITS | _NO_COST
        return n + 1
    row = found.recent[about] >> _COST_BITS
    offer(found.examples, found.neighbours, row, found.examples[n, 0], found.neighbours[n, 0])
    found.recent[about] = row << _COST_BITS | found.examples[row, -1] >> PLACE_BITS
    return n


@inline
def row_of(found: Occurrences, source: Int, target: Int) -> Int:
    """Of two words that have a recent one."""
    return np.uint64(found.recent[slot_of(source, target) + np.uint64(1)] >> _COST_BITS)


@inline
def _cost(sentences: Sentences, pair: int, spans: np.ndarray, strength: float) -> Int:
    cost = length_cost(sentences, pair) + weakness_cost(strength)
    for side in range(2):
        cost += OPENING_COST * (spans[side, 0] == 0 < spans[side, 1])
    return cost


@inline
def weakness_cost(strength: float) -> int:
    return max(int(_WEAKNESS_COST * (_FIRM - strength)), 0)


@inline
def length_cost(sentences: Sentences, pair: int) -> Int:
    cost = 0
    for side in range(2):
        cost += abs(
            sentences.offsets[side, pair + 1] - sentences.offsets[side, pair] - _IDEAL_TOKENS
        )
    return min(cost, _MOST_COST)


@inline
def firmest(best: np.ndarray, units: np.ndarray, unit: int) -> float:
    """A phrase's words share their partner, so no one link of theirs says how sure it is."""
    strength = 0
    for i in range(units[unit, 0, 0], units[unit, 0, 1] + 1):
        strength = max(strength, best[0, i, STRENGTH] * (best[0, i, ANCHOR] > 0))
    return math.sqrt(strength / (2 * CERTAIN))
