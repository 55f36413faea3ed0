"""Count exactly the sentence pairs that hold a phrase, or a pair of units."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexspark.arrays import stable_order, take
from lexspark.compiled import Int, inline, kernel
from lexspark.compiled.instructions import bit_count, lowest_bit, prefetch
from lexspark.corpus.reasons import MAX_TOKENS
from lexspark.scoring.linking.sentences import Sentences, hash_of_two
from lexspark.scoring.linking.table import spans_of
from lexspark.scoring.phrases.credits import owners_of, unit_keys
from lexspark.scoring.phrases.sides import Units, distinct_phrases

_AT_ONCE = 64  # sentence pairs: one to a bit
_AHEAD = 6
_BIGRAM_BITS = 14  # a clash costs only a look at the sentence


class Questions(NamedTuple):
    """Units of one side or of both, filed under their rarest word."""

    owner: np.ndarray
    units: pa.Array
    shard: np.ndarray  # who asks
    number: np.ndarray  # which of that shard's questions it is


class Answers(NamedTuple):
    shard: np.ndarray
    number: np.ndarray
    count: np.ndarray  # type: ignore[assignment]


class _Phrases(NamedTuple):
    """Phrase n has the number `keys + n`. They are listed by their rarest word."""

    spans: np.ndarray
    number: np.ndarray
    bigrams: np.ndarray  # the slots of its first two words, and of its last two
    words: np.ndarray
    starts: np.ndarray


def answer(sentences: Sentences, questions: Questions, keys: int) -> Answers:
    """Only those questions that this block has a sentence for."""
    looked_for = np.zeros(keys, bool)
    looked_for[sentences.keys] = True
    questions = take(questions, looked_for[questions.owner])
    sides = Units.of_both_sides(questions.units)
    found, numbers = distinct_phrases(sides)
    source, target = (side.rarest for side in sides)
    for units, side, number in zip((source, target), sides, numbers, strict=True):
        units[side.is_phrase] = keys + number
    # A question is now two numbers, and is listed by the greater: a phrase, or the rarer word.
    owner = np.maximum(source, target)
    other = np.where(np.minimum(source, target) > 0, np.minimum(source, target), owner)
    order, size = stable_order(owner), keys + len(found)
    counts, held = np.zeros(len(order), np.uint32), np.zeros(size, np.uint64)
    present = np.zeros(2 * MAX_TOKENS * _AT_ONCE + len(found) + 1, np.uint32)
    lists = spans_of(owner[order], size), other[order]
    _count(sentences, _listed(found, keys), *lists, held, present, counts)
    return take(Answers(questions.shard[order], questions.number[order], counts), counts > 0)


def _listed(phrases: pa.Array, keys: int) -> _Phrases:
    owners = owners_of(phrases)
    order = stable_order(owners)
    words, starts = unit_keys(phrases.take(order))
    numbers = (order + keys).astype(np.uint32)
    return _Phrases(spans_of(owners[order], keys), numbers, _bigrams(words, starts), words, starts)


@kernel
def _bigrams(words: np.ndarray, starts: np.ndarray) -> np.ndarray:
    found = np.zeros((len(starts) - 1, 2), np.uint16)
    for row in range(len(found)):
        for end, at in enumerate((starts[row] + 1, starts[row + 1] - 1)):
            found[row, end] = hash_of_two(words[at - 1], words[at], _BIGRAM_BITS)
    return found


@kernel
def _count(
    sentences: Sentences,
    phrases: _Phrases,
    spans: np.ndarray,
    others: np.ndarray,
    held: np.ndarray,
    present: np.ndarray,
    counts: np.ndarray,
) -> None:
    """`held` has, for each word and phrase, a bit for each of the pairs at hand that holds it."""
    keys, offsets, one = sentences.keys, sentences.offsets, np.uint64(1)
    bigrams = np.zeros(1 << _BIGRAM_BITS, np.uint64)
    for first in range(0, len(sentences.weights), _AT_ONCE):
        n = np.uint64(0)
        for pair in range(first, min(first + _AT_ONCE, len(sentences.weights))):
            bit = one << np.uint64(pair - first)
            for side in range(2 * (sentences.weights[pair] > 0)):
                previous = np.uint32(0)
                for at in range(np.uint64(offsets[side, pair]), np.uint64(offsets[side, pair + 1])):
                    present[n] = key = keys[at]
                    n += np.uint64(held[key] == 0)
                    held[key] |= bit
                    bigrams[hash_of_two(previous, key, _BIGRAM_BITS)] |= bit
                    previous = key
        words = n
        for k in range(words):
            word, row = present[k], _row_ahead(phrases.spans, present, k, words)
            prefetch(phrases.bigrams, 2 * row)
            prefetch(phrases.number, row)
            prefetch(phrases.starts, row)
            for row in range(phrases.spans[word, 0], phrases.spans[word, 1]):
                likely = bigrams[phrases.bigrams[row, 0]] & bigrams[phrases.bigrams[row, 1]]
                if likely & held[word]:
                    present[n] = phrase = phrases.number[row]
                    held[phrase] = _holding(sentences, first, likely & held[word], phrases, row)
                    n += one
        for k in range(n):
            row = _row_ahead(spans, present, k, n)
            prefetch(others, row)
            prefetch(counts, row)
            pairs = held[present[k]]
            for row in range(spans[present[k], 0], spans[present[k], 1]):
                counts[row] += np.uint32(bit_count(pairs & held[others[row]]))
        for k in range(n):
            held[present[k]] = 0
        bigrams[:] = 0


@inline
def _row_ahead(spans: np.ndarray, present: np.ndarray, k: Int, n: Int) -> Int:
    """The first row of a word that will soon have its turn. Starts to load a later one's span."""
    last = n - np.uint64(1)
    prefetch(spans, 2 * present[min(k + np.uint64(2 * _AHEAD), last)])
    return np.int64(spans[present[min(k + np.uint64(_AHEAD), last)], 0])


@inline
def _holding(sentences: Sentences, first: int, likely: Int, phrases: _Phrases, row: Int) -> Int:
    """Of the bits in `likely`, those whose pair has the phrase."""
    start, length = phrases.starts[row], phrases.starts[row + 1] - phrases.starts[row]
    side, found, keys = phrases.words[start] & 1, np.uint64(0), sentences.keys
    while likely:
        bit = lowest_bit(likely)
        pair, likely = first + np.int64(bit), likely & likely - np.uint64(1)
        begin, end = sentences.offsets[side, pair], sentences.offsets[side, pair + 1]
        for at in range(begin, end - length + 1):
            k = 0
            while k < length and keys[np.uint64(at + k)] == phrases.words[np.uint64(start + k)]:
                k += 1
            if k == length:
                found |= np.uint64(1) << bit
                break
    return found
